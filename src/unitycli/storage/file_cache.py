"""Keeps parsed files, and what was worked out from them, from one call to the next."""

import gc
import sys
from collections.abc import Callable
from typing import Any

from unitycli.formats.unityyaml import Rope, UnityFile
from unitycli.storage import disk

# The memory of files that stay although the last call did not use them, beside the largest one.
IDLE_BYTES = 12 * 2**20
_GARBAGE_BYTES = 6 * 2**20
_OVERHEAD_BYTES = 1024
_PARSED_FILE_BYTES = 6 * 1024
_OBJECT_BYTES = 340


class Parsed:
    """A file's documents. `derived` is for whoever builds on them; a file that changes on disk gets a new `Parsed`."""

    # The weight of all in this process, and of those with a hierarchy that have gone since the last sweep.
    alive = dropped = 0

    def __init__(self, file: UnityFile, size: int) -> None:
        self.file = file
        self.derived: dict[Any, Any] = {}
        self.weight = 0
        self._size = size
        self._had_hierarchy = False
        self.weigh(0)

    def weigh(self, derived_objects: int) -> None:
        """Estimates its memory. A small file of prefab instances can stand for a great many objects."""
        weight = _PARSED_FILE_BYTES + self._size + _OBJECT_BYTES * (len(self.file) + derived_objects)
        Parsed.alive += weight - self.weight
        self.weight = weight
        self._had_hierarchy |= derived_objects > 0

    def __del__(self) -> None:
        type(self).alive -= self.weight
        if self._had_hierarchy:
            type(self).dropped += self.weight


def count_garbage(objects: int) -> None:
    """Counts objects towards the next `sweep` that went without a file, as when a hierarchy is built again."""
    Parsed.dropped += _OBJECT_BYTES * objects


def sweep() -> None:
    """Frees what was built on dropped files. It is full of cycles, and the collector by itself comes far too late."""
    if Parsed.dropped > max(_GARBAGE_BYTES, Parsed.alive // 4):
        Parsed.dropped = 0
        gc.collect()


def give_back() -> None:
    """Returns freed memory to the system before a long answer is sent.

    glibc would keep what this thread has freed, out of reach of the thread that sends the answer.
    """
    Parsed.dropped = 0
    gc.collect()
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)


class FileVersion:
    """One version of a file. `stamp` is None until the version is on disk."""

    def __init__(self, data: Rope, stamp: disk.Stamp | None, settled: bool) -> None:
        self.data: Rope | None = data
        self.size = data.size
        self.stamp = stamp
        self.settled = settled
        self.parsed: Parsed | None = None
        self.values: dict[Callable[[bytes], Any], Any] = {}
        self._digest = ""

    @property
    def digest(self) -> str:
        if not self._digest:
            assert self.data is not None
            self._digest = disk.digest(*self.data.pieces)
        return self._digest

    def drop_data(self) -> None:
        """Lets go of the bytes, and keeps their digest."""
        self._digest, self.data = self.digest, None

    def rewritten(self, data: Rope, digest: str, sighting: disk.Sighting) -> None:
        """Notes that the documents, as edited, are now what the disk holds."""
        self.data, self.size, self._digest = data, data.size, digest
        self.stamp, self.settled = sighting
        self.values = {}

    def is_current(self, path: str, stamp: disk.Stamp) -> bool:
        """Whether the disk still holds this version. For one seen in the tick of its last write, the bytes decide."""
        if stamp == self.stamp and self.settled:
            return True
        settled = stamp.is_settled()
        if stamp.size != self.size or disk.file_digest(path) != self.digest:
            return False
        self.stamp, self.settled = stamp, settled
        return True

    @property
    def weight(self) -> int:
        """An estimate of its memory, in bytes."""
        held = self.size // 8 if self.data is None else self.size
        if self.parsed:
            held += self.parsed.weight
        return _OVERHEAD_BYTES + held


class FileCache:
    """Holds what the last call used, the largest other file, and the most recent `IDLE_BYTES` of the rest."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[FileVersion, int]] = {}
        self._weight = 0

    def get(self, place: str) -> FileVersion | None:
        found = self._entries.get(place)
        return found[0] if found else None

    def keep(self, place: str, entry: FileVersion) -> None:
        self.evict(place)
        self._entries[place] = (entry, entry.weight)
        self._weight += entry.weight

    def evict(self, place: str) -> None:
        if found := self._entries.pop(place, None):
            self._weight -= found[1]

    def end_call(self, used: dict[str, FileVersion]) -> None:
        """Keeps the files that a call has used, and drops the oldest others that do not fit."""
        for place, entry in used.items():
            self.keep(place, entry)
        allowed = IDLE_BYTES + sum(entry.weight for entry in used.values())
        if self._weight <= allowed:
            return
        largest = max(self._entries.keys() - used.keys(), key=lambda place: self._entries[place][1])
        allowed += self._entries[largest][1]
        for place in list(self._entries):
            if self._weight <= allowed:
                break
            if place != largest:
                self.evict(place)
