"""Says which packages a project asks for, and which of those are not on disk."""

from typing import Any

from msgspec import Struct

from unitycli.analysis.index import Lookup
from unitycli.engine.manifest_entries import EMPTY_PACKAGES
from unitycli.engine.modules import usual_dependencies
from unitycli.formats.json_files import json_object
from unitycli.project import Project
from unitycli.storage.package_folders import MANIFEST, PACKAGE_LOCK, dependencies_in


def declared_packages(project: Project, source: str = MANIFEST) -> dict[str, Any]:
    """Returns the `dependencies` of the manifest or of the lock file, by package name."""
    return project.workspace.derive(source, dependencies_in) or {}


def absent_packages(project: Project) -> list[str]:
    """Lists the packages that the project uses and that are not on disk. Any unknown GUID could be theirs."""
    declared = {*declared_packages(project), *declared_packages(project, PACKAGE_LOCK)}
    layout = project.workspace.layout
    absent = (declared | layout.package_search().origins.keys()) - layout.packages().keys()
    return sorted(name for name in absent if not name.startswith(EMPTY_PACKAGES))


class InstalledPackages(Struct, frozen=True):
    """The packages that the manifest and the embedded ones bring. It is not complete if one's needs are not known."""

    names: frozenset[str]
    is_complete: bool
    has_manifest: bool

    def has(self, name: str) -> bool | None:
        """Says whether Unity would install a package; None if that is not known. With no manifest it makes one."""
        if name in self.names or not self.has_manifest:
            return True
        return False if self.is_complete else None


def installed_packages(lookup: Lookup) -> InstalledPackages:
    """Follows the dependencies from the manifest. The lock file and the cache may still have what has left it."""
    workspace = lookup.project.workspace
    locked, on_disk = declared_packages(lookup.project, PACKAGE_LOCK), workspace.layout.packages()
    embedded = [name for name, package in on_disk.items() if package.source == "Embedded"]
    names, is_complete = list(dict.fromkeys([*declared_packages(lookup.project), *embedded])), True
    for name in names:
        about = workspace.derive(f"Packages/{name}/package.json", json_object) if name in on_disk else locked.get(name)
        needs = about.get("dependencies", {}) if isinstance(about, dict) else usual_dependencies(name)
        if isinstance(needs, dict | list):
            names += [each for each in needs if isinstance(each, str) and each not in names]
        else:
            is_complete = False
    has_manifest = "dependencies" in (workspace.derive(MANIFEST, json_object) or {})
    return InstalledPackages(frozenset(names), is_complete, has_manifest)
