"""Finds out whether a project has our Unity package, and in which version."""

from pathlib import Path

from unitycli.formats.json_files import json_object
from unitycli.storage.package_folders import MANIFEST, dependencies_in

PACKAGE = "com.unitycli.bridge"


def installed_version(root: Path) -> str | None:
    """Gives the embedded package's version, else what the manifest asks for, such as a Git URL, else None."""
    if folder := embedded_packages(root).get(PACKAGE):
        return str(json_object(_read(folder / "package.json")).get("version"))
    return manifest_dependencies(root).get(PACKAGE)


def embedded_packages(root: Path) -> dict[str, Path]:
    """Gives the folder of each embedded package by the package's name, since the folder may be called anything."""
    manifests = sorted((root / "Packages").glob("[!.]*/package.json"))
    return {str(json_object(_read(manifest)).get("name")): manifest.parent for manifest in manifests}


def manifest_dependencies(root: Path) -> dict[str, str]:
    return dependencies_in(_read(root / MANIFEST))


def _read(path: Path) -> bytes:
    """Reads a file. One that cannot be read counts as empty: that is for Unity to report."""
    try:
        return path.read_bytes()
    except OSError:
        return b""
