"""Keeps track of which files the project has, and of their GUIDs.

Folders are listed once and again when they change. A `.meta` file is read only when a GUID is sought that could be in
it. A long-lived process on Linux hears of changes from the kernel; otherwise a refresh compares each folder's stamp.
"""

import os
import sys
import time
from collections.abc import Collection, Iterable, Set
from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from unitycli.engine.asset_names import is_indexed
from unitycli.formats.meta_files import guid_in_meta
from unitycli.project.database.index_records import FolderNames, FolderRecord, IndexRecords
from unitycli.storage import disk
from unitycli.storage.index_file import IndexFile
from unitycli.storage.layout import Layout
from unitycli.storage.package_folders import PACKAGE_CACHE

if TYPE_CHECKING:
    from unitycli.storage.watcher import Watcher

VERSION = 2
_WORTH_SAVING = 200
# Windows has no time that a program which unpacks or copies files cannot set back.
_HAS_CHANGE_TIMES = sys.platform != "win32"


def _within(folders: Iterable[str], mounts: Collection[str]) -> list[str]:
    prefixes = tuple(f"{mount}/" for mount in mounts)
    return [path for path in folders if path.startswith(prefixes) or path in mounts]


def _package_of(path: str) -> str:
    """The first two names of a path, which for a folder in a package are `Packages/<name>`."""
    return "/".join(path.split("/", 2)[:2])


def _guid_at(folder: str, name: str) -> str:
    return guid_in_meta(disk.head(f"{folder}{os.sep}{name}.meta", 1024))


def _stamp_of_metas(folder: str) -> int:
    """One stamp for all `.meta` files of a folder; 0 if it cannot be relied on. Listing gives the times on Windows."""
    with suppress(OSError), os.scandir(folder) as entries:
        found = [entry.stat() for entry in entries if entry.name.endswith(".meta")]
        if all(disk.Stamp(status.st_mtime_ns, 0, 0, 0, 0).is_settled() for status in found):
            return hash(tuple((status.st_mtime_ns, status.st_ctime_ns, status.st_size) for status in found))
    return 0


class FileIndex:
    """The project's files and GUIDs as of the last `refresh`. It outlives calls, and is saved for later processes.

    A mount is a top folder of asset paths: `Assets`, or `Packages/<name>`.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._root = layout.absolute("")
        self._file = IndexFile(layout, "files", VERSION)
        self._watcher: Watcher | None = None
        self._unwatched: set[str] = set()
        self._inodes: dict[str, int] = {}
        self._generations: dict[str, int] = {}
        self._refreshes = 0
        self._unsaved = 0

    @cached_property
    def records(self) -> IndexRecords:
        """What is known so far. A caller that has not refreshed it must check what it finds."""
        return self._file.load(IndexRecords) or IndexRecords()

    def generation(self, folder: str) -> int | None:
        """A number that changes when any file in the folder does; None where nothing reports that."""
        return None if folder in self._polled() else self._generations.get(folder)

    def refresh(self) -> None:
        """Brings the names in every folder up to date with the disk. It reads no `.meta` file."""
        records = self.records
        self._refreshes += 1
        changes = self._watcher.changes() if self._watcher else set()
        if changes is None or self._refreshes == 2:
            self._start_watching()
        mounts = {f"Packages/{name}": package.place for name, package in self._layout.packages().items()}
        mounts["Assets"] = "Assets"
        for path in [path for path, place in records.mounts.items() if mounts.get(path) != place]:
            self._drop(path)
        records.mounts = mounts
        for path, changed in groupby(sorted(changes or ()), key=itemgetter(0)):
            names = [name for _, name in changed]
            if "" in names and path in mounts:
                self._drop(path)
            self._touch(path, [name for name in names if name])
        if self._watcher:
            for path in mounts:
                self._check_mount(path)
        # Unity replaces a package in its cache as a whole, and undoes any change within one.
        cached = {path for path, place in mounts.items() if place.startswith(PACKAGE_CACHE)}
        polled = [path for path in self._polled() if not cached or _package_of(path) not in cached]
        unlisted = mounts.keys() - records.folders.keys()
        for path in [*unlisted, *(cached & self._polled()), *polled]:
            self._check(path)

    def _polled(self) -> Set[str]:
        """The folders whose changes no watcher reports, so that their stamps must be compared."""
        return self._unwatched if self._watcher else self.records.folders.keys()

    def _absolute(self, path: str) -> str:
        if path.startswith("Assets"):  # the quick way, since it is taken for every folder
            return self._root + path.replace("/", os.sep)
        return self._layout.absolute(self._layout.place(path))

    def _check_mount(self, path: str) -> None:
        """Forgets a mount that was moved away and replaced. Nothing watches the folder that it is in."""
        stamp = disk.stamp(self._absolute(path))
        inode = stamp.inode if stamp else 0
        if self._inodes.setdefault(path, inode) != inode:
            self._inodes[path] = inode
            self._drop(path)

    def _start_watching(self) -> None:
        """Starts a new watcher. The first refresh does not: a process that makes one call would gain nothing."""
        from unitycli.storage.watcher import Watcher

        self.close()
        try:
            self._watcher = Watcher()
        except OSError:
            return
        self._inodes = {}
        folders = list(self.records.folders)
        self._generations = dict.fromkeys(folders, self._refreshes)
        self._unwatched = {path for path in folders if not self._watcher.watch(self._absolute(path), path)}
        for path in folders:
            self._check(path)
            self._doubt(path)

    def doubt(self, mounts: Collection[str]) -> None:
        """Notices `.meta` files rewritten in place, which leaves their folder's stamp alone. Call `refresh` first."""
        cached = [mount for mount in mounts if self.records.mounts[mount].startswith(PACKAGE_CACHE)]
        for path in _within(self._polled(), cached):
            self._check(path)
        for path in _within(self._polled(), mounts):
            self._doubt(path)

    def _doubt(self, path: str) -> None:
        folder = self.records.folders.get(path)
        if folder is None:
            return
        absolute = self._absolute(path)
        if not _HAS_CHANGE_TIMES:
            if not folder.metas or folder.metas != _stamp_of_metas(absolute):
                self._list(path)
            return
        since, folder.listed = folder.listed, time.time_ns()
        long_before, rewritten = since - disk.tick(0), []
        for name, guid in self.records.names(path).guids.items():
            try:
                if guid is not None:
                    status = os.stat(f"{absolute}/{name}.meta")
                    modified, changed = status.st_mtime_ns, status.st_ctime_ns
                    is_recent = modified > long_before or changed > long_before
                    if is_recent and max(modified, changed) + disk.tick(modified) > since:
                        rewritten.append(name)
            except OSError:
                continue
        if rewritten:
            self.records.forget_guids(path, rewritten)

    def read_metas(self, group: str, mounts: Collection[str]) -> None:
        """Reads the unread `.meta` files of one of `META_GROUPS` within these mounts."""
        if unread := self.records.unread[group]:
            for path in _within(unread, mounts):
                self._unsaved += self.records.learn_guids(path, group, partial(_guid_at, self._absolute(path)))

    def _check(self, path: str) -> None:
        """Lists a folder again if its stamp has changed."""
        folder = self.records.folders.get(path)
        if folder is None:
            if path in self.records.mounts:
                self._list(path)
            return
        try:
            stamp = disk.stamp(self._absolute(path))
        except OSError:
            stamp = None
        if not stamp or hash(stamp) != folder.stamp:
            self._list(path)

    def _list(self, top: str) -> None:
        """List a folder again, and all the folders in it that are new."""
        records, waiting = self.records, [top]
        while waiting:
            path = waiting.pop()
            absolute = self._absolute(path)
            if self._watcher and not self._watcher.watch(absolute, path):
                self._unwatched.add(path)
            folder, names = FolderRecord(stamp=0, listed=time.time_ns(), metas=0), FolderNames()
            if not _HAS_CHANGE_TIMES:
                folder.metas = _stamp_of_metas(absolute)
            with suppress(OSError):  # a folder that cannot be read has no assets for Unity either
                stamp = disk.stamp(absolute)
                folder.stamp = hash(stamp) if stamp and stamp.is_settled() else 0
                for name, is_folder in disk.listing(absolute).items():
                    if name.endswith(".meta") and not is_folder:
                        if is_indexed(name[:-5]):
                            names.guids[name[:-5]] = None
                    elif is_indexed(name):
                        names.entries[name] = is_folder
            for name in records.names(path).folders():
                if not names.entries.get(name):
                    self._drop(f"{path}/{name}")
            self._unsaved += records.put(path, folder, names)
            self._generations[path] = self._refreshes
            inner = (f"{path}/{name}" for name in names.folders())
            waiting += [child for child in inner if child not in records.folders and self._leads_on(child)]

    def _leads_on(self, path: str) -> bool:
        """Whether to go into a folder. A symbolic link inside another, or into its own tree, could loop."""
        absolute = self._absolute(path)
        if not disk.is_link(absolute):
            return True
        mount = next(mount for mount in self.records.mounts if path.startswith(mount + "/"))
        home = os.path.realpath(self._absolute(mount))
        parent = os.path.join(home, *path[len(mount) + 1 :].split("/")[:-1])
        target, home = os.path.join(os.path.realpath(absolute), ""), os.path.join(home, "")
        return os.path.realpath(parent) == parent and not (target.startswith(home) or home.startswith(target))

    def _drop(self, top: str) -> None:
        """Forgets a folder and all that is under it."""
        waiting = [top]
        while waiting:
            path = waiting.pop()
            self._unwatched.discard(path)
            self._generations.pop(path, None)
            if path in self.records.folders:
                waiting += [f"{path}/{name}" for name in self.records.names(path).folders()]
                self.records.put(path, None, FolderNames())

    def _touch(self, parent: str, changed: list[str]) -> None:
        """Take in changes to some names without listing their folder."""
        folder = self.records.folders.get(parent)
        changed = [name for name in changed if is_indexed(name.removesuffix(".meta"))]
        if folder is None or not changed:
            return
        self._generations[parent] = self._refreshes
        names = self.records.names(parent)
        for name in changed:
            path, absolute = f"{parent}/{name}", os.path.join(self._absolute(parent), name)
            if name.endswith(".meta"):
                names.guids.pop(name[:-5], None)
                if os.path.lexists(absolute):
                    names.guids[name[:-5]] = None
                continue
            self._drop(path)
            names.entries.pop(name, None)
            if os.path.lexists(absolute):
                names.entries[name] = os.path.isdir(absolute)
                if names.entries[name] and self._leads_on(path):
                    self._list(path)
        if names != self.records.names(parent):
            self.records.put(parent, folder, names)

    def save(self) -> None:
        """Writes the index to disk if enough has been learnt since the last time."""
        if self._unsaved >= _WORTH_SAVING:
            self._unsaved = 0
            self._file.save(self.records)

    def close(self) -> None:
        """Stops watching for changes."""
        if self._watcher:
            self._watcher.close()
            self._watcher = None
