"""What each write answered, by request id, so that a repeat gets the same answer instead of running again."""

import os
from contextlib import suppress
from typing import Any

import msgspec

from unitycli.storage import disk
from unitycli.storage.layout import STATE, Layout
from unitycli.storage.records import Versioned, decode

VERSION = 1
KEPT_OUTCOMES = 5000
KEPT_BYTES = 64 * 2**20
_LARGE_BYTES = 2**18


class StoredOutcome(Versioned):
    fingerprint: str = ""
    response: dict[str, Any] | None = None
    note: Any = None


def place_of(request_id: str) -> str:
    return f"{STATE}/outcomes/{disk.digest(request_id.encode(errors='surrogatepass'))}.json"


def encode(fingerprint: str, response: dict[str, Any] | None, note: Any) -> bytes:
    return msgspec.json.encode(StoredOutcome(VERSION, fingerprint, response, note))


def load(layout: Layout, request_id: str) -> StoredOutcome | None:
    data = disk.read(layout.absolute(place_of(request_id)))
    if data is None:
        return None
    # If a power failure has cut it short, the write ran, but its answer is lost.
    return decode(msgspec.json, data, StoredOutcome, VERSION, "The outcome of this request") or StoredOutcome(VERSION)


def trim(layout: Layout, request_id: str, size: int) -> None:
    """Counting them takes a while, so it is done after one write in 256, and after each large answer."""
    if size < _LARGE_BYTES and not place_of(request_id).endswith("00.json"):
        return
    with os.scandir(layout.state_folder("outcomes")) as entries:
        files = [(status.st_mtime_ns, status.st_size, entry.path) for entry in entries for status in [entry.stat()]]
    total = 0
    for rank, (_, file_size, path) in enumerate(sorted(files, reverse=True)):
        total += file_size
        if rank >= KEPT_OUTCOMES or (rank and total > KEPT_BYTES):
            with suppress(OSError):
                disk.remove(path)
