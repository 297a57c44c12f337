"""Decodes a source file, and encodes it again as it was stored."""

import codecs
from typing import NamedTuple

BYTES = "latin-1"
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}


class SourceText(NamedTuple):
    """A file's text, with the byte order mark and the encoding that it was stored with."""

    text: str
    mark: bytes
    encoding: str

    @classmethod
    def decode(cls, data: bytes) -> "SourceText":
        """Decodes a file. One in an old code page is read one character to a byte, so that its bytes last."""
        mark = next(mark for mark in _MARKS if data.startswith(mark))
        try:
            return cls(data[len(mark) :].decode(_MARKS[mark]), mark, _MARKS[mark])
        except UnicodeDecodeError:
            return cls(data[len(mark) :].decode(BYTES), mark, BYTES)

    def encode(self) -> bytes:
        return self.mark + self.text.encode(self.encoding)


def newline_of(text: str) -> str:
    """Returns the line ending that most lines have."""
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def with_newlines(text: str, newline: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", newline)
