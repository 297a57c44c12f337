"""Reads the records of an ASCII FBX file. A record's values stay text until they are asked for."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from unitycli.formats.fbx.records import MAX_RECORDS, Record, damaged, too_many_records

_NAME = rb"[A-Za-z_][\w|-]*+:"
# Values go on over the next line, unless that starts something else.
_VALUES = rb'(?:[^"{};\n]++|"[^"\n]*+"|\n(?![ \t]*+(?:%s|[};])))*+' % _NAME
_TOKEN = re.compile(
    rb"(?:\s++|;[^\n]*+)*+(?:(?P<name>%s)(?P<values>%s)(?P<open>\{)?|(?P<close>\})|\Z)" % (_NAME, _VALUES)
)
_VALUE = re.compile(rb'"([^"]*+)"|([^,\s"]++)')


def _number_or_word(word: bytes) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(word)
    return word.decode(errors="replace")


class _TextRecord(Record):
    __slots__ = ("_data", "_span", "inner", "name")

    def __init__(self, name: str, data: bytes, span: tuple[int, int]) -> None:
        self.name, self._data, self._span = name, data, span
        self.inner: list[Record] = []

    def values(self) -> list[Any]:
        return [
            _number_or_word(word) if word else text.decode(errors="replace").replace("&quot;", '"')
            for text, word in _VALUE.findall(self._data, *self._span)
        ]

    def children(self) -> Sequence[Record]:
        return self.inner

    def array(self, kind: type[int] | type[float], most: int | None = None) -> Sequence[Any]:
        # Version 7 wraps the numbers in a record called `a`.
        if wrapped := next(self.named("a"), None):
            return wrapped.array(kind, most)
        words = self._data[slice(*self._span)].replace(b",", b" ").split(None, most or -1)[:most]
        try:
            return [] if words == [b"*0"] else list(map(kind, words))
        except ValueError:
            raise damaged(f"an array holds something else than {kind.__name__}") from None


def read_text(data: bytes) -> Record:
    """Gives a record that stands for the whole file."""
    open_records = [_TextRecord("", data, (0, 0))]
    at = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0
    for _ in range(MAX_RECORDS):
        token = _TOKEN.match(data, at)
        if token is None or (token["close"] and len(open_records) == 1):
            raise damaged("it does not read as FBX")
        at = token.end()
        if token["name"]:
            record = _TextRecord(token["name"][:-1].decode(), data, token.span("values"))
            open_records[-1].inner.append(record)
            if token["open"]:
                open_records.append(record)
        elif token["close"]:
            open_records.pop()
        elif len(open_records) > 1:
            raise damaged("it is cut short")
        else:
            return open_records[0]
    raise too_many_records()
