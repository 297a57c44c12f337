"""The primitives that list, search, add and remove packages."""

from typing import Any, Protocol

from msgspec import Struct


class PackageRequest(Protocol):
    """Work that the Package Manager does over many turns; on files it is done at once."""

    def poll(self, packages: "Packages") -> list[dict[str, Any]] | None:
        """The packages that it concerns, each with the fields of `packages get_info`'s `info`; None while it runs.

        `packages` belongs to the turn that polls.
        """


class FinishedRequest(Struct, frozen=True):
    rows: list[dict[str, Any]]

    def poll(self, packages: "Packages") -> list[dict[str, Any]]:
        return self.rows


class Packages(Protocol):
    def installed(self) -> PackageRequest: ...

    def search(self, query: str) -> PackageRequest: ...

    def add(self, package: str) -> PackageRequest: ...

    def remove(self, name: str) -> PackageRequest: ...
