"""The port's `Packages` in the Editor, through its Package Manager."""

from typing import Any

from unitycli.backends.live.link.turn import Turn
from unitycli.errors import ToolError, not_allowed
from unitycli.port import FinishedRequest, PackageRequest, Packages
from unitycli.storage.package_folders import MANIFEST, PACKAGE_LOCK

_TEXT_FIELDS = (
    "name", "displayName", "version", "description", "source", "packageId", "resolvedPath", "assetPath", "category",
    "type",
)  # fmt: skip
_ACTIONS = {"search": "search", "add": "add_package", "remove": "remove_package"}


class LivePackages:
    def __init__(self, turn: Turn, changed_files: set[str], *, atomic: bool) -> None:
        """The files that the Package Manager is asked to write are added to `changed_files`."""
        self._changed_files = changed_files
        self.turn = turn
        self._atomic = atomic

    def installed(self) -> PackageRequest:
        return FinishedRequest([_info(package, installed=True) for package in self.turn.call("packages.installed")])

    def search(self, query: str) -> PackageRequest:
        return self._start("search", query)

    def add(self, package: str) -> PackageRequest:
        return self._start("add", package)

    def remove(self, name: str) -> PackageRequest:
        return self._start("remove", name)

    def _start(self, verb: str, package: str) -> PackageRequest:
        if self._atomic:
            raise not_allowed("The Package Manager's work cannot be rolled back. Run it outside the atomic batch.")
        if verb != "search":
            self._changed_files.update((MANIFEST, PACKAGE_LOCK))
        return _RunningRequest(verb, self.turn.call("packages.start", verb=verb, package=package))


class _RunningRequest:
    def __init__(self, verb: str, request: str) -> None:
        self._verb = verb
        self._request = request

    def poll(self, packages: Packages) -> list[dict[str, Any]] | None:
        assert isinstance(packages, LivePackages), "a call never moves from the Editor to the files"
        answer = packages.turn.call("packages.poll", id=self._request)
        if answer is None:
            return None
        if "packages" in answer:
            return [_info(package, installed=self._verb == "add") for package in answer["packages"]]
        if self._verb == "search" and answer.get("errorCode") == "NotFound":
            return []
        message = f"The Package Manager failed: {answer['message']}"
        raise ToolError("tool_execution_failed", message, {"action": _ACTIONS[self._verb], **answer})


def _info(package: dict[str, Any], *, installed: bool) -> dict[str, Any]:
    """Gives a package in the shape of `packages get_info`, with empty values for what the Editor left out."""
    versions, author = package.get("versions", {}), package.get("author", {})
    return {
        **{field: package.get(field, "") for field in _TEXT_FIELDS},
        "isDirectDependency": package["isDirectDependency"],
        "isInstalled": installed,
        "versions": {
            "installed": package.get("version", "") if installed else "",
            **{field: versions.get(field, "") for field in ("latest", "latestCompatible", "recommended")},
            "verified": versions.get("recommended", ""),
            **{field: versions.get(field, []) for field in ("all", "compatible", "deprecated")},
        },
        **{field: package.get(field, []) for field in ("dependencies", "resolvedDependencies", "keywords")},
        "author": {field: author.get(field, "") for field in ("name", "email", "url")},
    }
