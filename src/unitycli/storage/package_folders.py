"""Finds the folder in which each of a project's packages lies."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from unitycli.engine.manifest_entries import (
    EMPTY_PACKAGES,
    TARBALLS,
    is_git_url,
    is_known_built_in,
    is_package_name,
    is_version,
    version_order,
)
from unitycli.engine.settings import VERSION_FILE, version_in
from unitycli.errors import ToolError
from unitycli.formats.json_files import json_object
from unitycli.storage import disk, installed_editors
from unitycli.storage.package_origins import RESTORED, UNITY_REGISTRY, Origin, Registries, restored_folder

MANIFEST = "Packages/manifest.json"
PACKAGE_LOCK = "Packages/packages-lock.json"
PACKAGE_CACHE = "Library/PackageCache"
MOST_PACKAGES = 2000
_BUILT_IN = "BuiltInPackages"


class PackageFolder(Struct, frozen=True):
    place: str
    source: str  # `Embedded`, `Local`, or `Cached` for one in Unity's cache, in ours or inside the Editor


def is_downloaded(place: str) -> bool:
    """Whether a package's place is that of a `Cached` one, which is only ever replaced as a whole."""
    return place.startswith(PACKAGE_CACHE) or os.path.basename(os.path.dirname(place)) in (RESTORED, _BUILT_IN)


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
        self._manifest = disk.read(self._watched(MANIFEST))
        self.registries = Registries(json_object(self._manifest))
        # A package that is embedded wins over a local one, and that over a cached one, as in Unity.
        found = self._cached() | self._local() | self._embedded()
        self.found = {name: package for name, package in found.items() if "/" not in name}
        # Where each package that is neither embedded nor a local folder comes from, whether or not it is on disk.
        self.origins: dict[str, Origin] = {}
        # Those of them that are not on disk as the project asks for them.
        self.lacking: dict[str, Origin] = {}
        self._follow_dependencies()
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
        for name, version in dependencies_in(self._manifest).items():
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

    @cached_property
    def unity_version(self) -> str:
        return version_in(disk.read(self._watched(VERSION_FILE)) or b"")

    @cached_property
    def editor_packages(self) -> str | None:
        """The Package Manager's folder in the project's Editor; None if that is not installed."""
        self._watched(VERSION_FILE)
        try:
            for folder in installed_editors.hub_folders():
                self._watched(str(folder))
            program = installed_editors.find_editor(Path(self._root))
        except (ToolError, OSError):
            return None
        return disk.native(str(installed_editors.contents_folder(program) / "Resources" / "PackageManager"))

    def built_in_version(self, name: str) -> str:
        """The version of a package inside the project's Editor; empty if that lacks it or is not installed."""
        if not (self.editor_packages and is_package_name(name)):
            return ""
        return str(self._about(os.path.join(self.editor_packages, _BUILT_IN, name)).get("version", ""))

    def _about(self, place: str) -> dict[str, Any]:
        return json_object(disk.read(os.path.join(self._root, place.replace("/", os.sep), "package.json")))

    def _follow_dependencies(self) -> None:
        """Finds each package that the manifest, the lock file or another package asks for.

        The manifest decides a version, then the lock file. Where neither does, the highest that is asked for wins.
        """
        entries = dependencies_in(disk.read(self._watched(PACKAGE_LOCK)))
        locks = {name: entry for name, entry in entries.items() if isinstance(entry, dict)}
        decided = {name: lock.get("version") for name, lock in locks.items()} | dependencies_in(self._manifest)
        own = {name: package for name, package in self.found.items() if package.source != "Cached"}
        waiting = list(decided.items())
        for name, package in own.items():
            if name not in locks:
                waiting += self._needs(package)
        for name, version in waiting:
            is_known = name in self.origins and (
                name in decided or version_order(str(version)) <= version_order(self.origins[name].version)
            )
            if is_known or name in own or name.startswith(EMPTY_PACKAGES) or len(self.origins) > MOST_PACKAGES:
                continue
            lock = locks.get(name, {})
            origin = self.origins[name] = self._origin(name, str(version), lock, is_decided=name in decided)
            if located := self._locate(origin, lock):
                self.found[name] = located
                self.lacking.pop(name, None)
                waiting += self._needs(located)
            else:
                self.lacking[name] = origin

    def _needs(self, package: PackageFolder) -> list[tuple[str, Any]]:
        needs = self._about(package.place).get("dependencies")
        return list(needs.items()) if isinstance(needs, dict) else []

    def _origin(self, name: str, version: str, lock: dict[str, Any], *, is_decided: bool) -> Origin:
        if not is_package_name(name):
            return Origin(name, "Invalid", version)
        # As in Unity, a package cannot bring in a repository or a file: only the project can.
        if is_decided and is_git_url(version):
            commit = lock.get("hash") if lock.get("version") == version else ""
            return Origin(name, "Git", str(commit or ""), version)
        if is_decided and (path := local_folder(self._root, version)):
            if not version.endswith(TARBALLS):
                return Origin(name, "Local", "", path)
            stamp = disk.stamp(self._watched(path))
            return Origin(name, "LocalTarball", f"{stamp.size} {stamp.modified}" if stamp else "", path)
        if not is_version(version):
            return Origin(name, "Invalid", version)
        if lock.get("source") == "builtin":
            return Origin(name, "BuiltIn", str(lock.get("version")))
        registry = self.registries.serving(name)
        may_be_built_in = registry == UNITY_REGISTRY and not lock
        if may_be_built_in and (is_known_built_in(name, self.unity_version) or self.built_in_version(name)):
            # Unity takes its own version, whichever is asked for.
            return Origin(name, "BuiltIn", self.built_in_version(name) or version)
        return Origin(name, "Registry", version, registry)

    def _locate(self, origin: Origin, lock: dict[str, Any]) -> PackageFolder | None:
        """Finds a package in Unity's cache unless that has another version, else in the Editor or in our cache."""
        cached = self.found.get(origin.name)
        if cached and cached.place.startswith(PACKAGE_CACHE):
            # Unity raises a version that is below its minimum, and the lock file then has the higher one.
            raised = max(origin.version, str(lock.get("version", "")), key=version_order)
            if origin.source != "Registry" or self._about(cached.place).get("version") in (origin.version, raised):
                return cached
        if origin.source == "BuiltIn":
            if self.editor_packages and self.built_in_version(origin.name) == origin.version:
                return PackageFolder(os.path.join(self.editor_packages, _BUILT_IN, origin.name), "Cached")
        elif origin.is_restorable and origin.name in self._restored_names:
            place = os.path.join(self._restored, origin.folder_name())
            return PackageFolder(place, "Cached") if os.path.isdir(place) else None
        return None

    @cached_property
    def _restored(self) -> str:
        return self._watched(restored_folder())

    @cached_property
    def _restored_names(self) -> set[str]:
        return {folder.partition("@")[0] for folder in disk.listing(self._restored)}
