"""What the file index has on record: the names in each folder, and the GUIDs of those whose `.meta` file was read."""

from collections.abc import Callable, Iterable, Iterator

import msgspec

from unitycli.storage.index_file import PathTable

# The .meta files are read one group at a time, so that a search for a script's GUID reads only those of scripts.
META_GROUPS = ("prefab", "other", "script")


def _group_of(name: str) -> str:
    name = name.lower()
    if name.endswith((".cs", ".dll")):
        return "script"
    return "prefab" if name.endswith(".prefab") else "other"


class FolderNames(msgspec.Struct, array_like=True, gc=False):
    """The files and folders directly in one folder."""

    entries: dict[str, bool] = {}  # whether each is a folder; without .meta files
    guids: dict[str, str | None] = {}  # for each name that has a .meta file; None until that is read

    def files(self, suffix: str) -> list[str]:
        """The files that end in `suffix`, including those that only a `.meta` file shows."""
        entries = self.entries
        return [name for name in entries | self.guids if name.lower().endswith(suffix) and not entries.get(name)]

    def folders(self) -> list[str]:
        return [name for name, is_folder in self.entries.items() if is_folder]

    def keys(self) -> set[tuple[str, str]]:
        """Pairs of a key and the name that it finds. The keys are GUIDs, and the file names of scripts."""
        by_guid = {(guid, name) for name, guid in self.guids.items() if guid}
        return by_guid | {(name, name) for name in self.files(".cs")}


class FolderRecord(msgspec.Struct, array_like=True, gc=False):
    """One folder as it was last listed."""

    stamp: int  # 0 if it cannot be relied on
    listed: int  # when it was last compared with the disk, in nanoseconds
    metas: int  # where files have no time of their last change: the stamps of its .meta files
    names: bytes = b""  # its encoded FolderNames


_decode = msgspec.msgpack.Decoder(FolderNames).decode
_encode = msgspec.msgpack.Encoder().encode


class IndexRecords(msgspec.Struct, dict=True):
    """All that the file index knows, in the form in which it is saved."""

    mounts: dict[str, str] = {}  # the place on disk of `Assets` and of each `Packages/<name>`
    folders: dict[str, FolderRecord] = {}
    # By GUID, and for scripts by file name.
    paths: PathTable = msgspec.field(default_factory=PathTable)
    # For each group of asset, the folders that may have `.meta` files of it that were not read.
    unread: dict[str, set[str]] = msgspec.field(default_factory=lambda: {group: set() for group in META_GROUPS})

    def __post_init__(self) -> None:
        self._by_suffix: dict[str, str] = {}

    def names(self, path: str) -> FolderNames:
        """A copy of the names in a folder; empty for one that is not on record."""
        folder = self.folders.get(path)
        return _decode(folder.names) if folder else FolderNames()

    def walk(self, top: str) -> Iterator[str]:
        """The paths of all files and folders under `top`."""
        waiting = [top]
        while waiting:
            path = waiting.pop()
            names = self.names(path)
            yield from map(f"{path}/".__add__, names.entries)
            waiting += map(f"{path}/".__add__, names.folders())

    def files(self, suffix: str) -> list[str]:
        """The paths of all files that end in `suffix`, which is in lower case."""
        if suffix not in self._by_suffix:
            ending = suffix.encode()
            likely = sorted(path for path, folder in self.folders.items() if ending in folder.names.lower())
            found = (f"{path}/{name}\0" for path in likely for name in self.names(path).files(suffix))
            self._by_suffix[suffix] = "".join(found)
        return self._by_suffix[suffix].split("\0")[:-1]

    def put(self, path: str, folder: FolderRecord | None, names: FolderNames) -> bool:
        """Records a folder's names, or with None forgets the folder. Says whether any name has come or gone."""
        old = self.names(path)
        before, after = old.keys(), names.keys()
        for key, name in before - after:
            self.paths.remove(key, f"{path}/{name}")
        for key, name in after - before:
            self.paths.add(key, f"{path}/{name}")
        unread = {_group_of(name) for name, guid in names.guids.items() if guid is None}
        for group, folders in self.unread.items():
            if group in unread:
                folders.add(path)
            else:
                folders.discard(path)
        if folder:
            folder.names = _encode(names)
            self.folders[path] = folder
        else:
            del self.folders[path]
        is_changed = old.entries != names.entries or old.guids.keys() != names.guids.keys()
        if is_changed:
            self._by_suffix = {}
        return is_changed

    def forget_guids(self, path: str, doubtful: Iterable[str]) -> None:
        """Marks the `.meta` files of these names in a folder as unread."""
        names = self.names(path)
        known = [name for name in doubtful if names.guids.get(name) is not None]
        if known:
            names.guids |= dict.fromkeys(known)
            self.put(path, self.folders[path], names)

    def learn_guids(self, path: str, group: str, guid_of: Callable[[str], str]) -> int:
        """Reads the unread `.meta` files of one group in a folder, and gives their number."""
        names = self.names(path)
        found = {name: guid_of(name) for name, guid in names.guids.items() if guid is None and _group_of(name) == group}
        for name, guid in found.items():
            if guid:
                self.paths.add(guid, f"{path}/{name}")
        names.guids.update(found)
        self.folders[path].names = _encode(names)
        self.unread[group].discard(path)
        return len(found)
