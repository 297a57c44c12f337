"""Gathers the few facts that orient someone who is new to a project."""

from collections import Counter
from typing import Any

from unitycli.analysis.own_files import own_roots
from unitycli.analysis.packages import absent_packages, declared_packages
from unitycli.engine.settings import BUILT_IN_TAGS
from unitycli.project import Project

_PLAYER_SETTINGS = "ProjectSettings/ProjectSettings.asset"
_INPUT_HANDLERS = {"0": "input_manager", "1": "input_system", "2": "both"}
_COUNTED = {"unity": "scenes", "prefab": "prefabs", "cs": "scripts", "mat": "materials"}
_LISTED = 40


def overview(project: Project) -> dict[str, Any]:
    """Returns the result of `project.info`."""
    settings, player = project.settings, _player_settings(project)
    files = _files_by_extension(project)
    build_scenes = settings.build_scenes()
    other_scenes = sorted(set(files["unity"]) - {scene.path for scene in build_scenes})
    return {
        "name": player.get("productName") or project.root.name,
        "unityVersion": settings.unity_version(),
        "renderPipeline": settings.pipeline(),
        "inputSystem": _input_system(player),
        "colorSpace": "linear" if player.get("m_ActiveColorSpace") == "1" else "gamma",
        "counts": {label: len(files[extension]) for extension, label in _COUNTED.items()},
        "packages": _package_versions(project),
        "packagesNotOnDisk": len(absent_packages(project)),
        **_listed("buildScenes", [{"path": scene.path, "enabled": scene.enabled} for scene in build_scenes]),
        **_listed("otherScenes", other_scenes),
        **_listed("assemblies", _assemblies(project, files["cs"])),
        "tags": [tag for tag in settings.tags() if tag not in BUILT_IN_TAGS],
        "layers": {str(index): name for index, name in enumerate(settings.layers()) if name},
    }


def _player_settings(project: Project) -> dict[str, Any]:
    if not project.workspace.exists(_PLAYER_SETTINGS):
        return {}
    return project.workspace.parsed(_PLAYER_SETTINGS).file.main.data


def _files_by_extension(project: Project) -> dict[str, list[str]]:
    """Lists the project's own files of each counted kind."""
    files: dict[str, list[str]] = {extension: [] for extension in _COUNTED}
    for root in own_roots(project):
        for path in project.database.walk(root):
            extension = path.rpartition(".")[2].lower()
            if extension in files:
                files[extension].append(path)
    return files


def _package_versions(project: Project) -> dict[str, Any]:
    versions = {name: version for name, version in declared_packages(project).items() if "unity.modules." not in name}
    for name, package in project.workspace.layout.packages().items():
        if package.source == "Embedded":
            versions[name] = "embedded"
    return dict(sorted(versions.items()))


def _listed(name: str, items: list[Any]) -> dict[str, Any]:
    """Gives the first items under `name`, and the number of the others under `nameOmitted`."""
    if len(items) <= _LISTED:
        return {name: items}
    return {name: items[:_LISTED], f"{name}Omitted": len(items) - _LISTED}


def _input_system(player: dict[str, Any]) -> str:
    handler = player.get("activeInputHandler")
    if handler is None and player.get("enableNativePlatformBackendsForNewInputSystem") == "1":
        handler = "1" if player.get("disableOldInputManagerSupport") == "1" else "2"
    return _INPUT_HANDLERS.get(str(handler), "input_manager")


def _assemblies(project: Project, scripts: list[str]) -> list[dict[str, Any]]:
    """Lists the assemblies that have scripts, the largest first."""
    folders = Counter(path.rpartition("/")[0] for path in scripts)
    sizes: Counter[Any] = Counter()
    for folder, count in sorted(folders.items()):
        sizes[project.types.assemblies.of(f"{folder}/Any.cs")] += count
    return [
        {"name": assembly.name, "scripts": count} | ({"editorOnly": True} if assembly.editor_only else {})
        for assembly, count in sizes.most_common()
    ]
