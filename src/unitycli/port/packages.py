"""The primitives that list, search, add and remove packages."""

from typing import Any, Protocol

from msgspec import Struct


class PackageRequest(Protocol):
    """Work that the Package Manager does over many turns; on files it is done at once."""

    def poll(self, packages: "Packages") -> list[dict[str, Any]] | None:
        """Gives None while the work runs, and then the packages that it concerns. Work that failed raises.

        Each has the fields of `packages get_info`'s `info`. `packages` belongs to the turn that polls.
        """


class FinishedRequest(Struct, frozen=True):
    """A `PackageRequest` whose answer is there at once."""

    rows: list[dict[str, Any]]

    def poll(self, packages: "Packages") -> list[dict[str, Any]]:
        return self.rows


class Packages(Protocol):
    """The project's packages. The Editor's Package Manager takes many turns, so each method gives a request to poll."""

    def installed(self) -> PackageRequest:
        """Lists the packages that the project has."""

    def search(self, query: str) -> PackageRequest:
        """Looks a package up in the registry. On files it raises `editor_required`."""

    def add(self, package: str) -> PackageRequest:
        """Adds a package, given as the Package Manager takes it, such as `name@version` or a Git URL."""

    def remove(self, name: str) -> PackageRequest:
        """Removes a package from the manifest."""
