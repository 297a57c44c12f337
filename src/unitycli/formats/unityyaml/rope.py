"""Bytes in pieces, so that an edit to a large file costs no copy of the rest."""

from collections.abc import Iterable


class Rope:
    """A file's bytes as a tuple of pieces. Where two versions of a file agree, they hold the very same piece."""

    __slots__ = ("pieces", "size")

    def __init__(self, pieces: Iterable[bytes | memoryview]) -> None:
        self.pieces = tuple(pieces)
        self.size = sum(map(len, self.pieces))

    def __bytes__(self) -> bytes:
        return b"".join(self.pieces)
