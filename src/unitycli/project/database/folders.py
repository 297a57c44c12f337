"""What the file index has on record: the names in each folder, and the GUIDs of those whose `.meta` file was read."""

from collections.abc import Callable, Iterable, Iterator

import msgspec

from unitycli.storage.index_file import PathTable

KINDS = ("prefab", "other", "script")


def kind_of(name: str) -> str:
    name = name.lower()
    return "script" if name.endswith((".cs", ".dll")) else "prefab" if name.endswith(".prefab") else "other"


class Names(msgspec.Struct, array_like=True, gc=False):
    entries: dict[str, bool] = {}  # whether each is a folder; without .meta files
    guids: dict[str, str | None] = {}  # for each name that has a .meta file; None until that is read

    def files(self, suffix: str) -> list[str]:
        """Those that end in `suffix`, or whose `.meta` files would."""
        entries = self.entries
        return [name for name in entries | self.guids if name.lower().endswith(suffix) and not entries.get(name)]

    def folders(self) -> list[str]:
        return [name for name, is_folder in self.entries.items() if is_folder]

    def keys(self) -> set[tuple[str, str]]:
        """What each name is looked up by."""
        return {(guid, name) for name, guid in self.guids.items() if guid} | {
            (name, name) for name in self.files(".cs")
        }


class Folder(msgspec.Struct, array_like=True, gc=False):
    stamp: int  # 0 if it cannot be relied on
    listed: int  # when
    metas: int  # where files have no time of their last change: the stamps of its .meta files
    names: bytes = b""


_decode = msgspec.msgpack.Decoder(Names).decode
_encode = msgspec.msgpack.Encoder().encode


class Records(msgspec.Struct, dict=True):
    mounts: dict[str, str] = {}
    folders: dict[str, Folder] = {}
    # By GUID, and for scripts by file name.
    paths: PathTable = msgspec.field(default_factory=PathTable)
    # For each kind of asset, the folders that may have `.meta` files of it that were not read.
    unread: dict[str, set[str]] = msgspec.field(default_factory=lambda: {kind: set() for kind in KINDS})

    def __post_init__(self) -> None:
        self._by_suffix: dict[str, str] = {}

    def names(self, path: str) -> Names:
        """A copy; empty for a folder that is not on record."""
        folder = self.folders.get(path)
        return _decode(folder.names) if folder else Names()

    def walk(self, top: str) -> Iterator[str]:
        waiting = [top]
        while waiting:
            path = waiting.pop()
            names = self.names(path)
            yield from map(f"{path}/".__add__, names.entries)
            waiting += map(f"{path}/".__add__, names.folders())

    def files(self, suffix: str) -> list[str]:
        if suffix not in self._by_suffix:
            ending = suffix.encode()
            likely = sorted(path for path, folder in self.folders.items() if ending in folder.names.lower())
            found = (f"{path}/{name}\0" for path in likely for name in self.names(path).files(suffix))
            self._by_suffix[suffix] = "".join(found)
        return self._by_suffix[suffix].split("\0")[:-1]

    def put(self, path: str, folder: Folder | None, names: Names) -> bool:
        """None takes the folder off the record. Says whether any name has come or gone."""
        old = self.names(path)
        before, after = old.keys(), names.keys()
        for key, name in before - after:
            self.paths.remove(key, f"{path}/{name}")
        for key, name in after - before:
            self.paths.add(key, f"{path}/{name}")
        unread = {kind_of(name) for name, guid in names.guids.items() if guid is None}
        for kind, folders in self.unread.items():
            (folders.add if kind in unread else folders.discard)(path)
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
        names = self.names(path)
        if known := [name for name in doubtful if names.guids.get(name) is not None]:
            names.guids |= dict.fromkeys(known)
            self.put(path, self.folders[path], names)

    def learn_guids(self, path: str, kind: str, guid_of: Callable[[str], str]) -> int:
        """Of all the unread names of one kind in a folder. Gives their number."""
        names = self.names(path)
        found = {name: guid_of(name) for name, guid in names.guids.items() if guid is None and kind_of(name) == kind}
        for name, guid in found.items():
            if guid:
                self.paths.add(guid, f"{path}/{name}")
        names.guids.update(found)
        self.folders[path].names = _encode(names)
        self.unread[kind].discard(path)
        return len(found)
