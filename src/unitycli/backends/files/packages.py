"""The port's `Packages` on files, where every request is finished at once."""

from unitycli.errors import editor_required
from unitycli.port import FinishedRequest, PackageRequest
from unitycli.project.settings.packages import ProjectPackages


class FilesPackages:
    def __init__(self, packages: ProjectPackages) -> None:
        self._packages = packages

    def installed(self) -> PackageRequest:
        return FinishedRequest(self._packages.installed())

    def search(self, query: str) -> PackageRequest:
        raise editor_required("Searching the package registry")

    def add(self, package: str) -> PackageRequest:
        return FinishedRequest([self._packages.add(package)])

    def remove(self, name: str) -> PackageRequest:
        self._packages.remove(name)
        return FinishedRequest([])
