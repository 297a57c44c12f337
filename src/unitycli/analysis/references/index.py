"""Knows which GUIDs each of the project's files holds. Every use compares it with the disk, so it is never stale."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

import msgspec

from unitycli.analysis.guid_search import SNIFFED_BYTES, FileGuids, file_guids_of, is_text
from unitycli.analysis.own_files import SETTINGS, own_roots
from unitycli.analysis.visiting import ReportProgress
from unitycli.engine.asset_names import is_indexed
from unitycli.project import Project
from unitycli.storage import disk
from unitycli.storage.index_file import IndexFile
from unitycli.storage.layout import Layout

VERSION = 2
# The index is saved once the work of reading this many small files would otherwise be lost.
_WORTH_SAVING = 50
_SMALL_BYTES = 2**16
_PIECE_BYTES = 2**21
# Large, and never hold a GUID: not even opened.
_MEDIA = (
    ".png", ".jpg", ".jpeg", ".tga", ".psd", ".tif", ".tiff", ".exr", ".hdr", ".fbx", ".obj", ".blend", ".glb", ".wav",
    ".mp3", ".ogg", ".mp4", ".ttf", ".otf", ".dll", ".so", ".a",
)  # fmt: skip

_decode = msgspec.msgpack.Decoder(dict[str, FileGuids]).decode


class _Folder(msgspec.Struct, array_like=True, gc=False):
    """One folder's part of the index. Its files stay packed, beside what tells whether a search must look at them."""

    packed: bytes
    guids: str
    unsearched: list[str]

    @classmethod
    def of(cls, files: dict[str, FileGuids]) -> "_Folder":
        guids = " ".join({guid for contents in files.values() if contents.guids for guid in contents.guids.split()})
        return cls(msgspec.msgpack.encode(files), guids, [name for name in files if files[name].unsearched])

    def files(self) -> dict[str, FileGuids]:
        return _decode(self.packed)


_EMPTY = _Folder.of({})


class _Store:
    """What outlives a call: the files as last seen on disk, by folder."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._file = IndexFile(layout, "references", VERSION)
        self.folders = self._file.load(dict[str, _Folder]) or {}
        # For each folder that a watcher vouches for, the mark that it had when its files were last compared.
        self._marks: dict[str, int] = {}
        self._unsaved = 0 if self.folders else _WORTH_SAVING

    def keep_only(self, folders: Collection[str]) -> None:
        for gone in self.folders.keys() - folders:
            self._unsaved += len(self.folders.pop(gone).files())
            self._marks.pop(gone, None)

    def refresh(self, marks: dict[str, int | None], report: ReportProgress) -> None:
        for done, (folder, mark) in enumerate(marks.items()):
            if mark is not None and self._marks.get(folder) == mark:
                continue
            self._marks.pop(folder, None)
            unsaved = self._unsaved
            if self._compare(folder) and mark is not None:
                self._marks[folder] = mark
            if self._unsaved != unsaved:
                report({"step": "Indexing references", "done": done, "total": len(marks)})
        if self._unsaved >= _WORTH_SAVING or not self._file.exists():
            self._unsaved = 0
            self._file.save(self.folders)

    def _compare(self, folder: str) -> bool:
        """Reads the files that have changed. False if a watcher of the folder could miss the next change."""
        known, now = self.folders.get(folder, _EMPTY).files(), {}
        is_plain = True
        absolute = self._layout.absolute(self._layout.place(folder))
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(absolute) as entries:
            for entry in entries:
                name = entry.name
                contents = known.get(name)
                if contents is None and not is_indexed(name.removesuffix(".meta")):
                    continue
                try:
                    if entry.is_symlink():
                        is_plain = False
                    if not entry.is_file():
                        continue
                    status = entry.stat()
                except OSError:
                    continue
                stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
                if contents is None or contents.stamp != stamp:
                    contents = _read(entry.path, status, stamp)
                    is_plain &= contents.unsearched != "unreadable"
                    self._unsaved += 1 + (status.st_size // _SMALL_BYTES if contents.guids else 0)
                now[name] = contents
        if now != known or folder not in self.folders:
            self.folders[folder] = _Folder.of(now)
        return is_plain


def _read(path: str, status: os.stat_result, stamp: int) -> FileGuids:
    if path.lower().endswith(_MEDIA):
        return FileGuids(stamp)
    if not disk.Stamp(status.st_mtime_ns, 0, 0, 0, 0).is_settled():
        stamp = 0
    data = disk.head(path, _SMALL_BYTES if status.st_size < _SMALL_BYTES else SNIFFED_BYTES)
    if status.st_size >= _SMALL_BYTES and data and is_text(data):
        if status.st_size > disk.MAX_FILE_BYTES:
            return FileGuids(stamp, unsearched="too_large")
        with suppress(OSError), open(path, "rb") as file:
            pieces = iter(lambda: file.read(_PIECE_BYTES) + file.readline(), b"")
            return file_guids_of(path, next(pieces, b""), stamp, pieces)
        data = b""
    return file_guids_of(path, data, stamp) if data or not status.st_size else FileGuids(unsearched="unreadable")


class ReferenceIndex:
    """The project's own files and `.meta` files as one call sees them, its pending writes included.

    A folder is compared with the disk when it is first needed.
    """

    def __init__(self, project: Project, report: ReportProgress = lambda progress: None) -> None:
        workspace = project.workspace
        self._database, self._report = project.database, report
        self._store: _Store = workspace.memo.get(_Store) or workspace.memo.setdefault(_Store, _Store(workspace.layout))
        self._roots = tuple(f"{root}/" for root in (*own_roots(project), SETTINGS))
        self._current: dict[str, _Folder] = {}
        self._written: dict[str, dict[str, FileGuids | None]] = {}
        self._unpacked = lru_cache(16)(_decode)
        for place in workspace.overlay.pending:
            path = workspace.layout.asset_path(place)
            if path.startswith(self._roots) and all(map(is_indexed, path.split("/"))):
                folder, _, name = path.rpartition("/")
                data = workspace.read(path)
                self._written.setdefault(folder, {})[name] = None if data is None else file_guids_of(path, data)

    def _has_folder(self, path: str) -> bool:
        is_on_disk = path in self._database.folders() and f"{path}/".startswith(self._roots)
        return is_on_disk or path in self._written or path == SETTINGS

    def _folders(self, prefixes: tuple[str, ...]) -> list[str]:
        own = (path for path in self._database.folders() if f"{path}/".startswith(self._roots))
        return [path for path in dict.fromkeys([*own, *self._written, SETTINGS]) if f"{path}/".startswith(prefixes)]

    def _compare(self, folders: list[str]) -> None:
        if marks := {path: self._database.generation(path) for path in folders if path not in self._current}:
            self._store.refresh(marks, self._report)
            self._current |= {path: self._store.folders[path] for path in marks}
            for path in marks.keys() & self._written.keys():
                files = self._current[path].files() | self._written[path]
                self._current[path] = _Folder.of({name: contents for name, contents in files.items() if contents})

    @cached_property
    def _all(self) -> dict[str, _Folder]:
        folders = self._folders(self._roots)
        self._store.keep_only(folders)
        self._compare(folders)
        return self._current

    def __iter__(self) -> Iterator[tuple[str, FileGuids]]:
        return self._files_in(list(self._all))

    def _files_in(self, folders: list[str]) -> Iterator[tuple[str, FileGuids]]:
        for folder in folders:
            for name, contents in self._current[folder].files().items():
                yield f"{folder}/{name}", contents

    def within(self, tops: Collection[str]) -> Iterator[tuple[str, FileGuids]]:
        """Yields these files and folders with their `.meta` files, and all that is in the folders."""
        prefixes = tuple(f"{top}/" for top in tops if self._has_folder(top) or "/" not in top)
        folders = self._folders(prefixes) if prefixes else []
        self._compare([*folders, *filter(self._has_folder, {top.rpartition("/")[0] for top in tops})])
        yield from self._files_in(folders)
        for path in (path for top in sorted(tops) for path in (top, f"{top}.meta")):
            if contents := self.get(path):
                yield path, contents

    def get(self, path: str) -> FileGuids | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._current and self._has_folder(folder):
            self._compare([folder])
        return self._unpacked(self._current.get(folder, _EMPTY).packed).get(name)

    def users(self, guids: Collection[str]) -> list[str]:
        """Lists the files that hold any of the GUIDs. Import settings count under the name of their `.meta` file."""
        wanted = frozenset(guids)
        only = next(iter(wanted)) if len(wanted) == 1 else ""

        def is_wanted(held: str) -> bool:
            return only in held if only else not wanted.isdisjoint(held.split())

        folders = [path for path, folder in self._all.items() if is_wanted(folder.guids)] if wanted else []
        return sorted(path for path, contents in self._files_in(folders) if is_wanted(contents.guids))

    def unsearched(self) -> list[str]:
        """Lists the files whose references cannot be seen, such as binary assets."""
        return sorted(f"{path}/{name}" for path, folder in self._all.items() for name in folder.unsearched)
