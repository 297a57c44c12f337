"""Reads, from the symbols that Roslyn writes beside an assembly, what the assembly was compiled from.

The format is "Portable PDB v1.0" in the dotnet/runtime repository, on top of ECMA-335 II.24.
"""

import re
import struct

_DOCUMENT_TABLE = 0x30
# A reference is its name, its aliases, then flags, time stamp and size in this many bytes, and its MVID.
_BEFORE_MVID = 1 + 4 + 4


class PortablePdb:
    """One .pdb file. Bytes that are none raise `ValueError`."""

    def __init__(self, data: bytes) -> None:
        try:
            streams = _streams(data)
            self._blobs = streams[b"#Blob"]
            self.checksums = dict(self._documents(streams[b"#~"]))  # by the source's path; empty for a `#line` name
        except (struct.error, LookupError) as error:
            raise ValueError("This is no portable PDB.") from error

    def defines(self) -> set[str]:
        """Gives the preprocessor symbols."""
        _, _, rest = self._blobs.partition(b"\0define\0")
        return set(filter(None, rest.partition(b"\0")[0].decode(errors="replace").split(",")))

    def mvids(self, reference: str) -> list[bytes]:
        """Gives the module version id of each referenced assembly whose file name ends so."""
        pattern = re.escape(reference.encode()) + rb"\0\0.{%d}(.{16})" % _BEFORE_MVID
        return re.findall(pattern, self._blobs, re.DOTALL)

    def _documents(self, tables: bytes) -> list[tuple[str, str]]:
        heap_sizes, present = struct.unpack_from("<6xBxQ", tables)
        if present & -present != 1 << _DOCUMENT_TABLE:  # it is the first table, if the file has it
            return []
        blob, guid = ("I" if heap_sizes & wide else "H" for wide in (4, 2))
        row = struct.Struct(f"<{blob}{guid}{blob}{guid}")
        (count,) = struct.unpack_from("<I", tables, 24)
        rows = row.iter_unpack(tables[24 + 4 * present.bit_count() :][: count * row.size])
        return [(self._path(name), self._blob(checksum).hex()) for name, _, checksum, _ in rows]

    def _path(self, index: int) -> str:
        """Puts together a path, which is kept as a separator and the blob of each part."""
        coded, at, parts = self._blob(index), 1, []
        while at < len(coded):
            part, at = _compressed(coded, at)
            parts.append(self._blob(part).decode(errors="replace"))
        return "/".join(parts).replace("\\", "/")

    def _blob(self, index: int) -> bytes:
        size, start = _compressed(self._blobs, index)
        return self._blobs[start : start + size]


def _streams(data: bytes) -> dict[bytes, bytes]:
    signature, version_size = struct.unpack_from("<4s8xI", data)
    if signature != b"BSJB":
        return {}
    (count,) = struct.unpack_from("<2xH", data, 16 + version_size)
    streams, at = {}, 20 + version_size
    for _ in range(min(count, 8)):
        start, size = struct.unpack_from("<II", data, at)
        name = data[at + 8 : at + 40].partition(b"\0")[0]
        streams[name] = data[start : start + size]
        at += 8 + (len(name) // 4 + 1) * 4
    return streams


def _compressed(data: bytes, at: int) -> tuple[int, int]:
    """Reads an integer of one, two or four bytes, and gives it with the position after it."""
    if data[at] < 0x80:
        return data[at], at + 1
    if data[at] < 0xC0:
        return int.from_bytes(data[at : at + 2]) & 0x3FFF, at + 2
    return int.from_bytes(data[at : at + 4]) & 0x1FFFFFFF, at + 4
