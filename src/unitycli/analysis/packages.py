"""Says which packages a project asks for, and which of those are not on disk."""

from typing import Any

from unitycli.project import Project
from unitycli.storage.package_folders import MANIFEST, PACKAGE_LOCK, dependencies_in

# Neither kind has assets of its own.
_EMPTY_PACKAGES = ("com.unity.modules.", "com.unity.feature.")


def declared_packages(project: Project, source: str = MANIFEST) -> dict[str, Any]:
    """Returns the `dependencies` of the manifest or of the lock file, by package name."""
    return project.workspace.derive(source, dependencies_in) or {}


def absent_packages(project: Project) -> list[str]:
    """Lists the packages that the project uses and that are not on disk. Any unknown GUID could be theirs."""
    declared = {*declared_packages(project), *declared_packages(project, PACKAGE_LOCK)}
    absent = declared - project.workspace.layout.packages().keys()
    return sorted(name for name in absent if not name.startswith(_EMPTY_PACKAGES))
