"""Reads the records that we store. Each has a `version`, so that an older release never misreads a newer one's."""

from types import ModuleType
from typing import TypeVar

import msgspec

from unitycli.errors import not_allowed


class Versioned(msgspec.Struct):
    version: int


RecordT = TypeVar("RecordT", bound=Versioned)


def decode(codec: ModuleType, data: bytes, kind: type[RecordT], known: int, what: str) -> RecordT | None:
    """Returns a record, or None if it is damaged, as after a power cut. One newer than `known` is refused.

    `codec` is `msgspec.json` or `msgspec.msgpack`, and `what` names the record in the refusal.
    """
    try:
        if codec.decode(data, type=Versioned).version > known:
            raise not_allowed(f"{what} was written by a newer release of unitycli. Upgrade unitycli to go on.")
        record: RecordT = codec.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return record
