"""Finds the folder in which each of a project's packages lies."""

import os
from typing import Any

from msgspec import Struct

from unitycli.formats.json_files import json_object
from unitycli.storage import disk

MANIFEST = "Packages/manifest.json"
PACKAGE_LOCK = "Packages/packages-lock.json"
PACKAGE_CACHE = "Library/PackageCache"


class PackageFolder(Struct, frozen=True):
    place: str
    source: str  # `Embedded`, `Local` or `Cached`


def dependencies_in(data: bytes | None) -> dict[str, Any]:
    """Returns the dependencies that a manifest or a lock file lists, by package name."""
    listed = json_object(data).get("dependencies")
    return listed if isinstance(listed, dict) else {}


def local_folder(root: str, version: object) -> str | None:
    """Returns where a `file:` dependency points. A share is left alone: Windows would sign in to its host."""
    if not isinstance(version, str) or not version.startswith("file:") or "\0" in version:
        return None
    target = version.removeprefix("file:").replace("\\", "/")
    if target.startswith("//"):
        return None
    # A long-form Windows path would take `..` literally.
    return disk.native(os.path.normpath(os.path.join(root.removeprefix("\\\\?\\"), "Packages", target)))


class PackageSearch:
    """Looks once for the packages on disk, and can tell later whether the result still holds."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._seen: dict[str, disk.Stamp | None] = {}
        # A package that is embedded wins over a local one, and that over a cached one, as in Unity.
        found = self._cached() | self._local() | self._embedded()
        self.found = {name: package for name, package in found.items() if "/" not in name}
        self._is_settled = all(stamp is None or stamp.is_settled() for stamp in self._seen.values())

    def is_current(self) -> bool:
        return self._is_settled and all(disk.stamp(path) == stamp for path, stamp in self._seen.items())

    def _watched(self, place: str) -> str:
        """Returns the absolute path of a place on which the result depends."""
        path = os.path.join(self._root, place.replace("/", os.sep))
        self._seen[path] = disk.stamp(path)
        return path

    def _cached(self) -> dict[str, PackageFolder]:
        cache = self._watched(PACKAGE_CACHE)
        folders = [name for name, is_folder in disk.listing(cache).items() if is_folder and not name.startswith(".")]
        # Where an upgrade has left two versions, the one unpacked last is in use.
        folders.sort(key=lambda name: disk.stamp(os.path.join(cache, name)) or ())
        return {name.partition("@")[0]: PackageFolder(f"{PACKAGE_CACHE}/{name}", "Cached") for name in folders}

    def _local(self) -> dict[str, PackageFolder]:
        found = {}
        for name, version in dependencies_in(disk.read(self._watched(MANIFEST))).items():
            place = local_folder(self._root, version)
            if place and os.path.isdir(self._watched(place)):
                found[name] = PackageFolder(place, "Local")
        return found

    def _embedded(self) -> dict[str, PackageFolder]:
        found = {}
        for folder, is_folder in sorted(disk.listing(self._watched("Packages")).items()):
            if is_folder:
                name = json_object(disk.read(self._watched(f"Packages/{folder}/package.json"))).get("name")
                if name and isinstance(name, str):
                    found[name] = PackageFolder(f"Packages/{folder}", "Embedded")
        return found
