"""Says which files are the project's own, and so are looked at by a project-wide tool, and of what kind each is."""

from unitycli.project import Project

SETTINGS = "ProjectSettings"
HIERARCHY_SUFFIXES = (".unity", ".prefab")
_CODE_SUFFIXES = (".cs", ".dll", ".asmdef", ".asmref", ".rsp", "manifest.json", "packages-lock.json", "package.json")
_STAMPS_AT_ONCE = 4096


def own_roots(project: Project) -> list[str]:
    """Lists `Assets`, and the embedded and local packages. Downloaded packages are not the project's own work."""
    packages = project.workspace.layout.packages()
    return ["Assets", *(f"Packages/{name}" for name in sorted(packages) if packages[name].source != "Cached")]


def is_writable(project: Project, path: str) -> bool:
    """Says whether a file lies outside all packages, or in an embedded one."""
    package = project.workspace.layout.package_of(path)
    return package is None or package.source == "Embedded"


def is_structured(project: Project, path: str) -> bool:
    """Says whether a file can be parsed into documents: a `.meta` file, or an asset that Unity saved as text."""
    return path.endswith(".meta") or project.workspace.is_yaml(path)


def is_used_by_name_alone(path: str) -> bool:
    """Says whether files can depend on this one with no chain of uses leading to it, as on a script or a setting."""
    asset = path.lower().removesuffix(".meta")
    return asset.endswith(_CODE_SUFFIXES) or path.startswith(f"{SETTINGS}/")


def has_hierarchy(path: str) -> bool:
    """Says whether the path is that of a scene or a prefab."""
    return path.lower().endswith(HIERARCHY_SUFFIXES)


def hierarchy_files(project: Project) -> list[str]:
    """Lists the project's own scenes and prefabs, sorted."""
    roots = tuple(f"{root}/" for root in own_roots(project))
    found = []
    for number, path in enumerate(project.database.files(*HIERARCHY_SUFFIXES), 1):
        if path.startswith(roots) and project.workspace.exists(path):
            found.append(path)
        if number % _STAMPS_AT_ONCE == 0:
            project.workspace.overlay.pack_stamps()
    return sorted(found)
