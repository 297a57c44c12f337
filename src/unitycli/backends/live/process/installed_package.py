"""Whether a project has our Unity package, and in which version."""

from pathlib import Path

from unitycli.formats.json_files import json_object
from unitycli.storage.package_folders import MANIFEST, dependencies_in

PACKAGE = "com.unitycli.bridge"


def installed_version(root: Path) -> str | None:
    """The embedded package's version, else what the manifest asks for, such as a Git URL; None if it has neither."""
    if folder := embedded_packages(root).get(PACKAGE):
        return str(json_object(_read(folder / "package.json")).get("version"))
    return manifest_dependencies(root).get(PACKAGE)


def embedded_packages(root: Path) -> dict[str, Path]:
    """By package name, since the folder may be called anything."""
    manifests = sorted((root / "Packages").glob("[!.]*/package.json"))
    return {str(json_object(_read(manifest)).get("name")): manifest.parent for manifest in manifests}


def manifest_dependencies(root: Path) -> dict[str, str]:
    return dependencies_in(_read(root / MANIFEST))


def _read(path: Path) -> bytes:
    """Empty if it cannot be read: that is for Unity to report, and does not stand in our way."""
    try:
        return path.read_bytes()
    except OSError:
        return b""
