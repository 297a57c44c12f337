"""Holds and saves the indexes, as a few large strings: many small objects are bulky and slow to load."""

import os
from contextlib import suppress
from typing import TypeVar

import msgspec
import xxhash

from unitycli.errors import ToolError
from unitycli.storage import disk
from unitycli.storage.layout import STATE, Layout

T = TypeVar("T")

_BUCKETS = 4096
_SEAL_BYTES = 16


class PathTable(msgspec.Struct, array_like=True):
    """Finds paths by a key that has no slash, such as a GUID or a file name."""

    buckets: dict[int, str] = {}  # each is a run of NUL, key, slash, path, NUL

    def get(self, key: str) -> list[str]:
        _, *after_key = self.buckets.get(_bucket(key), "").split(f"\0{key}/")
        return [text.partition("\0")[0] for text in after_key]

    def add(self, key: str, path: str) -> None:
        number = _bucket(key)
        self.buckets[number] = f"{self.buckets.get(number, '')}\0{key}/{path}\0"

    def remove(self, key: str, path: str) -> None:
        number = _bucket(key)
        self.buckets[number] = self.buckets[number].replace(f"\0{key}/{path}\0", "")


def _bucket(key: str) -> int:
    return xxhash.xxh32_intdigest(key.encode(errors="replace")) % _BUCKETS


class IndexFile:
    """A saved index. It is believed only whole, in this version, and in the folder where it was made."""

    def __init__(self, layout: Layout, name: str, version: int) -> None:
        self._layout, self._name, self._version = layout, name, version
        self._path = layout.absolute(f"{STATE}/index/{name}")

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def load(self, kind: type[T]) -> T | None:
        """Returns the saved value, or None if there is none that can be believed."""
        with suppress(OSError, ToolError, msgspec.DecodeError):
            data = memoryview(disk.read(self._path) or b"")
            body = data[:-_SEAL_BYTES]
            if data[-_SEAL_BYTES:] == self._seal(body):
                return msgspec.msgpack.decode(body, type=kind)
        return None

    def save(self, value: object) -> None:
        """Saves a value if it can. It is only a cache, so a project that cannot be written to goes without."""
        with suppress(OSError, ToolError, UnicodeError):
            body = msgspec.msgpack.encode(value)
            disk.put(os.path.join(self._layout.state_folder("index"), self._name), body, self._seal(body))

    def _seal(self, body: bytes | memoryview) -> bytes:
        stamp = disk.stamp(self._layout.root)
        inode = stamp.inode if stamp else None
        state = xxhash.xxh3_128(os.fsencode(f"{self._version} {self._layout.root} {inode}"))
        state.update(body)
        return state.digest()
