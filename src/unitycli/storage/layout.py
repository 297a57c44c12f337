"""Where things are on disk: the project's own folders, its packages, and our state.

An *asset path* is what Unity calls a file. A *place* is where that file is: relative to the project's root, or absolute
for a package that lies elsewhere. The two differ only within packages.
"""

import os
from itertools import accumulate
from typing import Any, NamedTuple

import msgspec

from unitycli.errors import ToolError
from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.state.allowlist import ALLOWLIST_FILE
from unitycli.storage import disk

STATE = STATE_FOLDER.replace(os.sep, "/")
MANIFEST = "Packages/manifest.json"
PACKAGE_LOCK = "Packages/packages-lock.json"
PACKAGE_CACHE = "Library/PackageCache"
_AREAS = {"Assets": "assets", "Packages": "assets", "ProjectSettings": "settings"}


class Package(NamedTuple):
    place: str
    source: str  # `Embedded`, `Local` or `Cached`


def violation(path: str, reason: str) -> ToolError:
    return ToolError("path_violation", f"'{path[:300]}' {reason}", {"path": path[:300]})


def is_hidden(name: str) -> bool:
    """Whether Unity leaves a file or folder of this name out of its database."""
    return name.startswith(".") or name.endswith(("~", ".tmp")) or name.lower() == "cvs"


def is_state(place: str) -> bool:
    return place.startswith(STATE + "/")


def _area(place: str) -> str | None:
    """Which of the parts that we write to a place is in. No link may lead from one to another."""
    return STATE if is_state(place) else _AREAS.get(place.partition("/")[0])


def json_object(data: bytes | None) -> dict[str, Any]:
    """The members of a JSON file; none if it is absent or malformed."""
    try:
        return msgspec.json.decode((data or b"").decode("utf-8-sig"), type=dict[str, Any])
    except (ValueError, RecursionError):
        return {}


def dependencies_in(data: bytes | None) -> dict[str, Any]:
    """Those of a manifest or a lock file, by package name."""
    listed = json_object(data).get("dependencies")
    return listed if isinstance(listed, dict) else {}


def is_asset_path(path: str) -> bool:
    """For a path that a project's file names, which may be anything."""
    return path.startswith(("Assets/", "Packages/")) and ".." not in path.split("/")


class Layout:
    def __init__(self, root: str) -> None:
        self.root = disk.native(os.path.realpath(root))
        self._prefix = os.path.join(self.root, "")
        self._packages: dict[str, Package] = {}
        self._evidence: dict[str, disk.Stamp | None] | None = None
        self._checked = False

    def begin_call(self) -> None:
        self._checked = False

    def absolute(self, place: str) -> str:
        return place if os.path.isabs(place) else self._prefix + place.replace("/", os.sep)

    def package_of(self, path: str) -> Package | None:
        return self.packages().get(path.split("/", 2)[1]) if path.startswith("Packages/") else None

    def place(self, path: str) -> str:
        if package := self.package_of(path):
            inner = path.split("/", 2)[2:]
            return disk.native(joined) if os.path.isabs(joined := "/".join([package.place, *inner])) else joined
        return path

    def asset_path(self, place: str) -> str:
        if place.startswith("Packages/"):
            _, folder, *inner = place.split("/", 2)
            for name, package in self.packages().items():
                if package.place == f"Packages/{folder}":
                    return "/".join(["Packages", name, *inner])
        return place

    def real(self, place: str) -> str | None:
        """The place with its links followed; None if that is outside the project."""
        # On Windows, `~` and `:` can make another name for a file.
        is_direct = not (os.path.isabs(place) or "~" in place or ":" in place or "\\" in place or ".." in place)
        steps = accumulate(place.split("/"), lambda folder, name: folder + os.sep + name)
        if is_direct and not any(disk.is_link(self._prefix + step) for step in steps):
            return place
        resolved = os.path.realpath(self.absolute(place))
        if not resolved.startswith(self._prefix):
            return None
        real = resolved[len(self._prefix) :].replace(os.sep, "/")
        # Windows gives the letter case that is on disk, which would cancel a rename from `a` to `A`.
        return place if real.lower() == place.lower() else real

    def writable(self, place: str) -> str:
        """Where a write to `place` lands. Every write passes here, also one that a journal or the history asks for."""
        plain = "\0" not in place and {"", ".", ".."}.isdisjoint(place.replace("\\", "/").split("/"))
        real = self.real(place) if plain and not os.path.isabs(place) else None
        if real is None:
            raise violation(place, "lies outside the project, or leads there through a link. Nothing is written there.")
        if real.lower() == ALLOWLIST_FILE.lower():
            raise violation(place, "is the list of enabled tools. Change it with `unitycli tools enable` or `disable`.")
        area = _area(real)
        if not area or area != _area(place) or (area == STATE and real != place) or ".git" in real.lower().split("/"):
            raise violation(place, f"leads to '{real}', where nothing is written.")
        return real

    def state_folder(self, name: str) -> str:
        """The absolute path of one of our own folders, which is made if need be."""
        path = self.absolute(self.writable(f"{STATE}/{name}"))
        if not os.path.isdir(path):
            os.makedirs(path, exist_ok=True)
        return path

    def packages(self) -> dict[str, Package]:
        """The packages that are on disk, by name. One that is embedded wins, as in Unity."""
        if not self._checked:
            evidence = self._evidence
            if evidence is None or any(disk.stamp(path) != stamp for path, stamp in evidence.items()):
                self._find_packages()
            self._checked = True
        return self._packages

    def _find_packages(self) -> None:
        evidence: dict[str, disk.Stamp | None] = {}

        def watched(place: str) -> str:
            path = self.absolute(place)
            evidence[path] = disk.stamp(path)
            return path

        found = {}
        cached = [name for name, is_folder in disk.listing(watched(PACKAGE_CACHE)).items() if is_folder]
        # Where an upgrade has left two versions, the one unpacked last is in use.
        for name in sorted(cached, key=lambda name: disk.stamp(self.absolute(f"{PACKAGE_CACHE}/{name}")) or ()):
            if not name.startswith("."):
                found[name.partition("@")[0]] = Package(f"{PACKAGE_CACHE}/{name}", "Cached")
        for name, version in dependencies_in(disk.read(watched(MANIFEST))).items():
            if (place := self.local_folder(version)) and os.path.isdir(watched(place)):
                found[name] = Package(place, "Local")
        for folder, is_folder in sorted(disk.listing(watched("Packages")).items()):
            about = json_object(disk.read(watched(f"Packages/{folder}/package.json"))) if is_folder else {}
            if about.get("name") and isinstance(about["name"], str):
                found[about["name"]] = Package(f"Packages/{folder}", "Embedded")
        self._packages = {name: package for name, package in found.items() if "/" not in name}
        self._evidence = evidence if all(not stamp or stamp.is_settled() for stamp in evidence.values()) else None

    def local_folder(self, version: object) -> str | None:
        """Where a manifest's `file:` dependency points. A share is left alone: Windows would sign in to its host."""
        if not isinstance(version, str) or not version.startswith("file:") or "\0" in version:
            return None
        target = version.removeprefix("file:").replace("\\", "/")
        if target.startswith("//"):
            return None
        # A long-form Windows path would take `..` literally.
        return disk.native(os.path.normpath(os.path.join(self.root.removeprefix("\\\\?\\"), "Packages", target)))


def is_text(name: str) -> bool:
    """A name that is not valid Unicode cannot be put in JSON, and Unity cannot import it either."""
    return name.isascii() or not any("\ud800" <= letter <= "\udfff" for letter in name)


def is_indexed(name: str) -> bool:
    return not is_hidden(name) and is_text(name)
