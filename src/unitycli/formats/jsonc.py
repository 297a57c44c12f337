"""Sets or removes one member in JSON that may have comments and trailing commas, and keeps every other character.

The text must be valid, and each name of a path but the last must be an object or absent. Of two members with one name
the later counts, as it does for `loads`. Below, `code` is the text with its comments blanked out.
"""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = rf'{_STRING}|[][{{}}:,]|[^][{{}}:,"\s]+'


class _Member(NamedTuple):
    """A member's name, and the offsets of its parts."""

    name: str
    start: int
    name_end: int
    value_start: int
    end: int


class _Object(NamedTuple):
    """An object's members, between the offsets of its braces."""

    opening: int
    members: list[_Member]
    closing: int

    def get(self, name: str) -> _Member | None:
        return next((member for member in reversed(self.members) if member.name == name), None)


def _blanked(text: str, pattern: str) -> str:
    """Overwrites each match outside a string with spaces, so that every offset keeps its meaning."""

    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith('"') else re.sub(r"[^\r\n]", " ", match[0])

    return re.sub(f"{_STRING}|{pattern}", blank, text, flags=re.DOTALL)


def loads(text: str) -> Any:
    """Parses the text. Raises ValueError, with the line and column."""
    return json.loads(_blanked(_blanked(text, _COMMENT), r",(?=\s*[]}])"))


def with_member(text: str, path: list[str], value: Any, rank: Callable[[str], Any] = lambda name: 0) -> str:
    """Returns the text with the member at `path` set, in the layout of its neighbours.

    A new member goes before the first one whose name has a higher `rank`, or else last.
    """
    code = _blanked(text, _COMMENT)
    holder, depth = _deepest(code, path)
    name, members = path[depth], holder.members
    for inner in reversed(path[depth + 1 :]):
        value = {inner: value}
    newline = "\r\n" if "\r\n" in text else "\n"
    first_indent = re.search(r'^([ \t]+)"', code, re.MULTILINE)
    indent = first_indent[1] if first_indent else "  "
    # What stands before a member's name, and between its name and its value.
    lead, colon = newline + indent * (depth + 1), ": "
    if members:
        last = members[-1]
        space = code[len(code[: last.start].rstrip()) : last.start]
        colon = code[last.name_end : last.value_start]
        if "\n" in space:
            line = text[text.rindex("\n", 0, last.start) + 1 : last.start]
            lead = newline + line.removesuffix(line.lstrip())
        elif "\n" not in code[last.end : holder.closing]:
            lead = " " if space else ""
    written = json.dumps(value, indent=indent if "\n" in lead else None, ensure_ascii=False).replace("\n", lead)
    if present := holder.get(name):
        return text[: present.value_start] + written + text[present.end :]
    entry = json.dumps(name) + colon + written
    for member in members:
        if rank(member.name) > rank(name):
            return f"{text[: member.start]}{entry},{lead}{text[member.start :]}"
    end = members[-1].end if members else holder.opening + 1
    comma = "," if members and "," not in code[end : holder.closing] else ""
    kept = text[end : holder.closing].rstrip()  # a trailing comma, and comments
    gap = text[end + len(kept) : holder.closing]
    if not members and "\n" not in gap:
        gap = newline + indent * depth
    return text[:end] + comma + kept + lead + entry + gap + text[holder.closing :]


def without_member(text: str, path: list[str]) -> str:
    """Returns the text without any member at `path`. The comments beside it may go too."""
    while True:
        holder, depth = _deepest(_blanked(text, _COMMENT), path)
        members, doomed = holder.members, holder.get(path[-1])
        if doomed is None or depth < len(path) - 1:
            return text
        index = members.index(doomed)
        if index + 1 < len(members):
            start, end = doomed.start, members[index + 1].start
        elif index > 0:
            start, end = members[index - 1].end, doomed.end
        else:
            start, end = holder.opening + 1, holder.closing
        text = text[:start] + text[end:]


def _deepest(code: str, path: list[str]) -> tuple[_Object, int]:
    """Returns the last object on the way to a member, and how many names of the path lead to it."""
    holder, depth = _object_at(code, code.index("{")), 0
    while depth < len(path) - 1 and (member := holder.get(path[depth])):
        holder, depth = _object_at(code, member.value_start), depth + 1
    return holder, depth


def _object_at(code: str, opening: int) -> _Object:
    members, depth = [], 0
    tokens: list[re.Match[str]] = []  # of the member being read, at the object's own level
    for token in re.compile(_TOKEN).finditer(code, opening + 1):
        if token[0] in ("]", "}"):
            depth -= 1
        if depth < 0 or (depth == 0 and token[0] == ","):
            if tokens:
                name, _colon, *value = tokens
                members.append(_Member(json.loads(name[0]), *name.span(), value[0].start(), value[-1].end()))
            if depth < 0:
                return _Object(opening, members, token.start())
            tokens = []
        elif depth == 0:
            tokens.append(token)
        if token[0] in ("[", "{"):
            depth += 1
    raise ValueError("the object is not closed")
