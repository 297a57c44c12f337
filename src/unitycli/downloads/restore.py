"""Brings the packages that a project lacks into our cache. Each appears there whole, by one rename, or not at all."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from gzip import GzipFile
from io import BufferedIOBase
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

from unitycli.downloads.background import failure, for_each, stop_if
from unitycli.downloads.unpacking import Budget, delete, unpack
from unitycli.errors import ToolError
from unitycli.formats.json_files import json_object
from unitycli.storage import disk
from unitycli.storage.package_folders import MANIFEST, MOST_PACKAGES, PACKAGE_LOCK, PackageSearch
from unitycli.storage.package_origins import UNITY_REGISTRY, Origin, restored_folder, without_secrets
from unitycli.system.files import patiently

if TYPE_CHECKING:
    from unitycli.downloads.registry import RegistryClient

_ABANDONED_SECONDS = 24 * 3600


class Restore:
    """One restore of one project. A package that fails does not stop the others."""

    def __init__(self, root: str, *, offline: bool, force: bool) -> None:
        self._root, self._offline, self._force = disk.native(os.path.realpath(root)), offline, force
        self.cache = restored_folder()
        self._drafts = os.path.join(os.path.dirname(self.cache), "drafts")
        self.progress: dict[str, Any] = {"waitingFor": "the downloads", "restored": 0}
        self.failures: dict[str, str] = {}  # the cause, by the package's name
        self.warnings: list[str] = []
        self._outcomes: dict[Origin, str | ToolError] = {}
        self._budget = Budget()
        self._client: RegistryClient | None = None
        self._lock = Lock()

    def run(self, cancelled: Event) -> list[tuple[Origin, str]]:
        """Gives each package with its status. It goes in rounds, since only a package may show what it needs."""
        self._check_readable()
        try:
            while True:
                stop_if(cancelled)
                project = PackageSearch(self._root)
                if max(len(project.origins), len(self._outcomes)) > MOST_PACKAGES:
                    raise failure(f"The project needs more than {MOST_PACKAGES} packages, which is the limit.")
                wanted = [each for each in project.origins.values() if self._is_wanted(each, project)]
                if not wanted:
                    break
                self._restore_all(wanted, project, cancelled)
        finally:
            if self._client:
                self._client.close()
        outcomes = [(origin, self._outcomes.get(origin, "present")) for _, origin in sorted(project.origins.items())]
        self.failures = {origin.name: each.message for origin, each in outcomes if isinstance(each, ToolError)}
        return [(origin, each if isinstance(each, str) else "failed") for origin, each in outcomes]

    def _check_readable(self) -> None:
        """A broken file would pass for an empty one, and the restore for a success."""
        for path in (MANIFEST, PACKAGE_LOCK):
            data = disk.read(os.path.join(self._root, *path.split("/")))
            if data is None:
                continue
            content = json_object(data)
            is_broken = not content and b"".join(data.split()) != b"{}"
            if is_broken or not isinstance(content.get("dependencies", {}), dict):
                message = f"Cannot read '{path}': it is not valid. Correct it, or restore it from version control."
                raise ToolError("unreadable_asset", message, {"path": path, "reason": "syntax"})

    def _is_wanted(self, origin: Origin, project: PackageSearch) -> bool:
        if origin in self._outcomes:
            return False
        return origin.name in project.lacking or (
            self._force and project.found[origin.name].place.startswith(self.cache)
        )

    def _restore_all(self, origins: list[Origin], project: PackageSearch, cancelled: Event) -> None:
        def attempt(origin: Origin) -> None:
            stop_if(cancelled)
            try:
                self._outcomes[origin] = self._restore(origin, project, cancelled)
            except ToolError as error:
                self._outcomes[origin] = error
            except OSError as error:
                self._outcomes[origin] = failure(f"It cannot be unpacked into {self.cache}: {error}")

        for_each(origins, attempt)

    def _restore(self, origin: Origin, project: PackageSearch, cancelled: Event) -> str:
        if origin.source == "BuiltIn":
            return "needs_editor"
        if origin.source == "Invalid":
            entry = without_secrets(f"{origin.name}@{origin.version}")[:300]
            raise failure(f"'{entry}' is no package name with an exact version, or with the project's Git URL or path.")
        if origin.source == "Local" or (origin.source == "LocalTarball" and not os.path.isfile(origin.address)):
            raise failure(f"{origin.shown_address} does not exist. Is it in a Git submodule that is not checked out?")
        tarball = _tarball_on_disk(origin, project)
        if self._offline and not tarball:
            return "needs_download" if origin.name in project.lacking else "present"
        with self._draft() as draft:
            folder = os.path.join(draft, "package")
            with self._tar(origin, tarball, draft, cancelled) as tar:
                left_out = unpack(tar, folder, self._budget, cancelled)
            _check_identity(origin, folder)
            self._publish(folder, os.path.join(self.cache, origin.folder_name()), draft)
        if left_out:
            self.warnings.append(f"{origin.name}: {len(left_out)} links or odd files were left out, as {left_out[0]}.")
        if origin.source == "Git" and not origin.version:
            self.warnings.append(
                f"{origin.name} has no commit in the lock file. It stays as it is now until `--force`."
            )
        with self._lock:
            self.progress["restored"] += 1
        return "restored"

    @contextmanager
    def _draft(self) -> Iterator[str]:
        """Gives an empty folder beside the cache. Those that a killed process has left are deleted a day later."""
        for folder in (self.cache, self._drafts):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        for name in disk.listing(self._drafts):
            stamp = disk.stamp(os.path.join(self._drafts, name))
            if stamp and time.time() - stamp.modified / 1e9 > _ABANDONED_SECONDS:
                delete(os.path.join(self._drafts, name))
        draft = tempfile.mkdtemp(dir=self._drafts)
        try:
            yield draft
        finally:
            delete(draft)

    @contextmanager
    def _tar(self, origin: Origin, tarball: str | None, draft: str, cancelled: Event) -> Iterator[BufferedIOBase]:
        with ExitStack() as files:
            if tarball:
                yield files.enter_context(GzipFile(tarball))
            elif origin.source == "Git":
                from unitycli.downloads import git

                yield files.enter_context(open(git.export(origin, draft, cancelled), "rb"))
            else:
                file = files.enter_context(open(os.path.join(draft, "package.tgz"), "w+b"))
                self._registries(cancelled).download(origin.address, origin.name, origin.version, file)
                yield files.enter_context(GzipFile(fileobj=file, mode="rb"))

    def _registries(self, cancelled: Event) -> "RegistryClient":
        from unitycli.downloads.registry import RegistryClient

        with self._lock:
            self._client = self._client or RegistryClient(cancelled)
            return self._client

    def _publish(self, folder: str, place: str, draft: str) -> None:
        if self._force:
            with suppress(FileNotFoundError):
                patiently(lambda: os.rename(place, os.path.join(draft, "replaced")))
        try:
            patiently(lambda: os.rename(folder, place))
        except OSError:
            if not os.path.isdir(place):  # Otherwise another restore was faster.
                raise


def _tarball_on_disk(origin: Origin, project: PackageSearch) -> str | None:
    """The project's own tarball, or the copy that the Editor has of many packages in Unity's registry."""
    if origin.source == "LocalTarball":
        return origin.address
    if origin.address != UNITY_REGISTRY or not project.editor_packages:
        return None
    path = os.path.join(project.editor_packages, "Editor", f"{origin.name}-{origin.version}.tgz")
    return path if os.path.isfile(path) else None


def _check_identity(origin: Origin, folder: str) -> None:
    about = json_object(disk.read(os.path.join(folder, "package.json")))
    if not about:
        raise failure("It has no package.json that can be read.")
    is_other_version = origin.source == "Registry" and about.get("version") != origin.version
    if about.get("name") != origin.name or is_other_version:
        found = f"{about.get('name')}@{about.get('version')}"
        raise failure(f"Its package.json says that it is {found[:300]}.")
