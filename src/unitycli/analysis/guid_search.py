"""Finds every GUID in a file, whatever its format: in a reference, or bare as in Addressables and asmdefs."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from unitycli.engine.asset_types import extension_of
from unitycli.engine.builtin_assets import is_built_in
from unitycli.formats.meta_files import guid_in_meta
from unitycli.formats.unityyaml import conflict_line, is_unity_yaml

_LENGTH = 32
_PIECE_BYTES = 2**18
_RUN = b"x" * _LENGTH
_HEX_AS_X = bytes(ord("x" if chr(code) in "0123456789abcdefABCDEF" else " ") for code in range(256))
_LFS_POINTER = b"version https://git-lfs"
# What Unity may save as binary. Such a file can hold references that no search of its text finds.
_SERIALIZED = frozenset(
    "unity prefab asset mat anim controller overridecontroller playable spriteatlas terrainlayer preset".split()  # noqa: SIM905
)
SNIFFED_BYTES = 1024


class FileGuids(Struct, array_like=True, gc=False, omit_defaults=True):
    """What the index keeps about one version of a file."""

    stamp: int = 0  # 0 if it cannot be relied on
    guids: str = ""  # joined by spaces; without a .meta file's own
    own_guid: str = ""
    is_yaml: bool = False
    conflict: int = 0  # the line of a merge conflict
    unsearched: str = ""  # why its references cannot be seen


def is_text(start: bytes) -> bool:
    """Says whether a file that starts with these bytes is text."""
    return b"\0" not in start[:SNIFFED_BYTES]


def guid_offsets(data: bytes) -> Iterator[int]:
    """Yields the offset of each run of exactly 32 hex digits. A regular expression would take twenty times as long."""
    start = 0
    while start < len(data):
        # In pieces of whole lines, or the mask of a huge scene would take as much memory again.
        stop = data.find(b"\n", start + _PIECE_BYTES) + 1 or len(data)
        find = (data[start:stop].translate(_HEX_AS_X) + b" ").find
        at = find(_RUN)
        while at >= 0:
            end = find(b" ", at + _LENGTH)
            if end - at == _LENGTH:
                yield start + at
            at = find(_RUN, end)
        start = stop


def guids_in(data: bytes) -> set[str]:
    found = {data[at : at + _LENGTH] for at in guid_offsets(data)}
    return {guid.decode().lower() for guid in found}


def file_guids_of(path: str, data: bytes, stamp: int = 0, rest: Iterable[bytes] = ()) -> FileGuids:
    """Searches one file for GUIDs.

    `data` may be only the start of a file that is not text. A large file goes on in `rest`, in whole lines.
    """
    if not is_text(data) or data.startswith(_LFS_POINTER):
        reason = "lfs_pointer" if is_text(data) else "binary"
        return FileGuids(stamp, unsearched=reason if extension_of(path) in _SERIALIZED else "")
    own = guid_in_meta(data) if path.endswith(".meta") else ""
    found, conflict, lines, previous = guids_in(data), conflict_line(data), 0, data
    for piece in rest:
        found |= guids_in(piece)
        lines, previous = lines + previous.count(b"\n"), piece
        if not conflict and (line := conflict_line(piece)):
            conflict = lines + line
    guids = " ".join(sorted(guid for guid in found if guid != own and not is_built_in(guid)))
    return FileGuids(stamp, guids, own, is_unity_yaml(data[:16]), conflict or 0)


def lines_with(data: bytes, guid: str) -> Iterator[int]:
    """Yields the line of each occurrence of a GUID."""
    line, counted = 1, 0
    for at in guid_offsets(data):
        if data[at : at + _LENGTH].lower() == guid.encode():
            line += data.count(b"\n", counted, at)
            counted = at
            yield line


def pattern_of(guid: str) -> str:
    """Returns a regular expression for a GUID in any letter case that is not part of a longer hex number."""
    return f"(?i)(?<![0-9a-f]){re.escape(guid)}(?![0-9a-f])"
