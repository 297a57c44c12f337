"""Edits text by line and column."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from unitycli.errors import invalid
from unitycli.formats.csharp.source import newline_of, with_newlines

LineColumn = tuple[int, int]  # line and column from 1; columns count UTF-16 code units


class RangeEdit(NamedTuple):
    start: LineColumn
    end: LineColumn  # exclusive
    text: str


def apply_ranges(text: str, edits: Sequence[RangeEdit]) -> str:
    """Returns the text with all edits made. Their positions refer to `text` as it is given, and must not overlap."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(position: LineColumn, index: int) -> int:
        line, column = position
        if not 1 <= line <= len(lines):
            raise invalid("edits", f"edits[{index}] names line {line}, but the file has {len(lines)}.", index=index)
        units = lines[line - 1].removesuffix("\r").encode("utf-16-le")
        last = len(units) // 2 + 1
        if not 1 <= column <= last:
            message = f"edits[{index}] names column {column} of line {line}, whose columns go from 1 to {last}."
            raise invalid("edits", message, index=index)
        try:
            return starts[line - 1] + len(units[: (column - 1) * 2].decode("utf-16-le"))
        except UnicodeDecodeError:
            message = f"edits[{index}] splits a character that takes two columns, at line {line}, column {column}."
            raise invalid("edits", message, index=index) from None

    spans = sorted((offset(edit.start, index), offset(edit.end, index), index) for index, edit in enumerate(edits))
    for start, end, index in spans:
        if end < start:
            raise invalid("edits", f"edits[{index}] ends before it starts.", index=index)
    for (_, end, first), (start, _, second) in pairwise(spans):
        if start < end:
            message = f"edits[{first}] and edits[{second}] overlap. Join them into one."
            raise invalid("edits", message, firstIndex=first, secondIndex=second)
    newline, pieces, done = newline_of(text), [], 0
    for start, end, index in spans:
        pieces += [text[done:start], with_newlines(edits[index].text, newline)]
        done = end
    return "".join(pieces) + text[done:]
