"""Finds packages and their versions in a project's registries."""

from contextlib import closing
from threading import Event
from typing import Any

from unitycli.downloads.background import failure, for_each
from unitycli.downloads.registry import MOST_HITS, RegistryClient, members
from unitycli.engine.catalog import parse_version
from unitycli.engine.manifest_entries import is_known_built_in, is_package_name, is_version, version_order
from unitycli.errors import ToolError, not_found
from unitycli.storage import disk
from unitycli.storage.package_folders import PackageSearch
from unitycli.storage.package_origins import UNITY_REGISTRY, registry_address, without_secrets


def search(root: str, query: str, cancelled: Event) -> tuple[list[dict[str, Any]], list[str]]:
    """Gives the packages that a name, an id or a word finds, and why any registry gave no answer.

    A name with a dot goes only to the registry that serves it, so that no other learns the names of private packages.
    """
    project = PackageSearch(disk.native(root))
    registries = project.registries
    name, _, version = query.lower().partition("@")
    rows: list[dict[str, Any]] = []
    failures: list[str] = []
    with closing(RegistryClient(cancelled)) as client:

        def describe(name: str, version: str = "") -> None:
            metadata = client.metadata(registries.serving(name), name)
            if metadata and (row := _row(name, version, metadata, project.unity_version)):
                rows.append(row)

        def search_in(registry: str) -> None:
            try:
                hits = dict.fromkeys(filter(is_package_name, client.names_matching(registry, query)))
                for_each([hit for hit in hits if registries.serving(hit) == registry][:MOST_HITS], describe)
            except ToolError as error:
                failures.append(error.message)

        if "." in name and is_package_name(name):
            describe(name, query.partition("@")[2] if version else "")
        else:
            for_each(registries.all(), search_in)
    if len(failures) == len(registries.all()):
        raise failure(" ".join(sorted(failures)))
    return sorted(rows, key=lambda row: row["name"]), sorted(failures)


def version_to_add(root: str, name: str, cancelled: Event) -> str:
    """Chooses the version of a package for the project's version of Unity."""
    project = PackageSearch(disk.native(root))
    registry = project.registries.serving(name)
    if registry == UNITY_REGISTRY:
        if version := project.built_in_version(name):
            return version
        if is_known_built_in(name, project.unity_version):
            message = f"{name} ships inside Unity, which is not installed here. Give its version, as in {name}@1.2.3."
            raise ToolError("editor_required", message)
    with closing(RegistryClient(cancelled)) as client:
        metadata = client.metadata(registry, name)
    row = _row(name, "", metadata or {}, project.unity_version)
    if row is None:
        where = without_secrets(registry_address(registry))
        raise not_found(f"{where} has no package '{name}'. Another registry needs an entry in 'scopedRegistries'.")
    if not row["versions"]["latestCompatible"]:
        raise not_found(f"No version of {name} is for Unity {project.unity_version}. The latest is {row['version']}.")
    return str(row["versions"]["latestCompatible"])


def _row(name: str, wanted: str, metadata: dict[str, Any], unity_version: str) -> dict[str, Any] | None:
    """Describes the wanted version, or else the best one. None if the registry does not have it."""
    listed = {version: members(about) for version, about in members(metadata.get("versions")).items()}
    versions = sorted(filter(is_version, listed), key=version_order)
    if not versions or (wanted and wanted not in versions):
        return None
    compatible = [each for each in versions if _runs_on(listed[each], unity_version)]
    deprecated = [each for each in versions if listed[each].get("deprecated")]
    tagged = members(metadata.get("dist-tags")).get("latest")

    def merit(version: str) -> tuple[bool, bool, bool]:
        return "-" not in version.partition("+")[0], not listed[version].get("deprecated"), version == tagged

    best = max(reversed(compatible), key=merit, default="")
    version = wanted or best or versions[-1]
    about = listed[version]
    return {
        "name": name,
        **{key: about[key] if isinstance(about.get(key), str) else "" for key in ("displayName", "description")},
        "version": version,
        "source": "Registry",
        "packageId": f"{name}@{version}",
        "versions": {
            "installed": "",
            "latest": versions[-1],
            "latestCompatible": best,
            "recommended": "",
            "verified": "",
            "all": versions,
            "compatible": compatible,
            "deprecated": deprecated,
        },
    }


def _runs_on(about: dict[str, Any], unity_version: str) -> bool:
    """Whether a version's `unity` and `unityRelease`, such as `2022.3` and `11f1`, allow that Editor."""
    if not about.get("unity"):
        return True
    oldest = f"{about['unity']}.{about.get('unityRelease') or 0}"[:40]
    return parse_version(oldest) <= parse_version(unity_version)
