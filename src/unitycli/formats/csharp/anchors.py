"""Edits a type at the one spot where a regular expression, the anchor, matches."""

import math
import re
from bisect import bisect_left
from itertools import islice
from typing import Literal

import regex

from unitycli.errors import ToolError, invalid, not_found
from unitycli.formats.csharp.members import TypeBody
from unitycli.formats.csharp.source import newline_of, with_newlines
from unitycli.formats.csharp.syntax import Syntax

SECONDS = 2
_LONGEST = 20_000
_MOST_REPEATS = 100_000
_MOST_MATCHES = 1000
_KEYWORDS = ("class", "struct", "record", "interface", "enum")


def edit_at(
    syntax: Syntax, type_: list[TypeBody], anchor: str, new: str, side: Literal["before", "after", "over"]
) -> str:
    """Returns the file's text with `new` before, after or over the anchor's match. It must match exactly once."""
    text = syntax.code.decode()
    pattern = _compiled(anchor)
    spans = []
    for part in type_:
        keyword = next(child for child in part.node.children if child.type in _KEYWORDS)
        start, end = (len(syntax.code[:offset].decode()) for offset in (keyword.start_byte, part.node.end_byte))
        spans += [(start + first, start + last) for first, last in _matches(pattern, text[start:end])]
    name = type_[0].full_name
    if not spans:
        raise not_found(f"The anchor matches nothing in {name}. It is a regular expression: escape ( ) [ ] . * + ?")
    if len(spans) > 1:
        lines = [text.count("\n", 0, start) + 1 for start, _ in spans[:20]]
        message = f"The anchor matches several places in {name} (lines {', '.join(map(str, lines))}). Make it longer."
        raise ToolError("duplicate_name", message, {"matchCount": len(spans), "lines": lines})
    start, end = spans[0]
    if side == "before":
        end = start
    elif side == "after":
        start = end
    return text[:start] + with_newlines(new, newline_of(text)) + text[end:]


def _compiled(anchor: str) -> regex.Pattern[str]:
    # The library unrolls counted repeats while it compiles, which no timeout covers.
    counts = [int(count[:9]) or 1 for count in re.findall(r"\{(\d+)(?:,\d*)?\}", anchor)]
    on_groups = [int(count[:9]) or 1 for count in re.findall(r"\)\s*\{(\d+)(?:,\d*)?\}", anchor)]
    if len(anchor) > _LONGEST or math.prod(on_groups) * max(counts, default=1) > _MOST_REPEATS:
        raise invalid("anchor", "The anchor is too long or repeats too much. Match a short piece of the text.")
    # .NET spells a named backreference `\k<name>`.
    pattern = re.sub(r"\\k<(\w+)>|\\.", lambda match: f"(?P={match[1]})" if match[1] else match[0], anchor)
    try:
        return regex.compile(with_newlines(pattern, "\n"), regex.MULTILINE)
    except (regex.error, RecursionError) as error:
        raise invalid("anchor", f"The anchor is not a valid regular expression: {error}.") from None


def _matches(pattern: regex.Pattern[str], text: str) -> list[tuple[int, int]]:
    """Finds the matches with all line breaks as LF. If there are none, the anchor may be spelling out CRLF."""
    breaks = [match.start() - index for index, match in enumerate(re.finditer("\r\n", text))]
    spans = [
        (start + bisect_left(breaks, start), end + bisect_left(breaks, end))
        for start, end in _spans(pattern, text.replace("\r\n", "\n"))
    ]
    return _spans(pattern, text) if breaks and not spans else spans


def _spans(pattern: regex.Pattern[str], text: str) -> list[tuple[int, int]]:
    try:
        return [
            match.span() for match in islice(pattern.finditer(text, concurrent=True, timeout=SECONDS), _MOST_MATCHES)
        ]
    except (TimeoutError, MemoryError):
        message = f"The anchor took more than {SECONDS} s to search for. Avoid nested repeats such as (a+)+."
        raise invalid("anchor", message) from None
