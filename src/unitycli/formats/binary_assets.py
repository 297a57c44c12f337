"""Reads the list of other assets from the header of an asset that Unity saved as binary, such as baked lighting."""

_LONG_HEADER_BYTES = 48
# The versions of the format, from Unity 5.5 on, and those in which its layout changed.
_VERSIONS = range(17, 24)
_LONG_NODES, _TYPE_DEPENDENCIES, _LONG_SIZES = 19, 21, 22
_MONO_BEHAVIOUR = 114
_MOST_BYTES = 2**26


def metadata_size(header: bytes) -> int:
    """Returns how many bytes of a file come before its objects; 0 if it is no serialized file that we know."""
    version = int.from_bytes(header[8:12])
    size = int.from_bytes(header[32:40] if version >= _LONG_SIZES else header[12:16])
    return size if version in _VERSIONS and size <= _MOST_BYTES else 0


class _Reader:
    def __init__(self, data: bytes, at: int) -> None:
        self._data, self._at = data, at

    def take(self, size: int) -> bytes:
        if self._at + size > len(self._data):
            raise ValueError("the header is cut short")
        self._at += size
        return self._data[self._at - size : self._at]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def skip_text(self) -> None:
        self._at = self._data.index(b"\0", self._at) + 1

    def skip_records(self, size: int) -> None:
        if count := self.number():
            self.take(-self._at % 4 + count * size)


def external_guids(metadata: bytes) -> list[str] | None:
    """Lists the GUIDs of the assets that the file's objects point into. None if the header cannot be read."""
    version = int.from_bytes(metadata[8:12])
    reader = _Reader(metadata, _LONG_HEADER_BYTES if version >= _LONG_SIZES else 20)
    try:
        reader.skip_text()  # Unity's version
        reader.take(4)  # the platform
        has_type_trees = reader.take(1) != b"\0"
        for _ in range(reader.number()):
            is_script = reader.number() == _MONO_BEHAVIOUR
            reader.take(35 if is_script else 19)
            if has_type_trees:
                nodes, text_bytes = reader.number(), reader.number()
                reader.take(nodes * (32 if version >= _LONG_NODES else 24) + text_bytes)
                reader.take(4 * reader.number() if version >= _TYPE_DEPENDENCIES else 0)
        reader.skip_records(24 if version >= _LONG_SIZES else 20)  # the objects
        reader.skip_records(12)  # the scripts
        guids = []
        for _ in range(reader.number()):
            reader.skip_text()
            # Each byte has its two digits the other way round.
            guids.append(reader.take(16)[::-1].hex()[::-1])
            reader.take(4)
            reader.skip_text()
    except ValueError:
        return None
    return guids
