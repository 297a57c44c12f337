"""Sets or removes one member in JSON that may have comments and trailing commas, and keeps every other character.

The text is valid, and each step of a path but the last is an object or absent. Of two members with one name the later
counts, as it does for `loads`.
"""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = rf'{_STRING}|[][{{}}:,]|[^][{{}}:,"\s]+'


class _Member(NamedTuple):
    name: str
    start: int
    name_end: int
    value_start: int
    end: int


class _Object(NamedTuple):
    opening: int
    members: list[_Member]
    closing: int

    def get(self, name: str) -> _Member | None:
        return next((member for member in reversed(self.members) if member.name == name), None)


def _blanked(text: str, pattern: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith('"') else re.sub(r"[^\r\n]", " ", match[0])

    return re.sub(f"{_STRING}|{pattern}", blank, text, flags=re.DOTALL)


def loads(text: str) -> Any:
    """Raises ValueError, with the line and column."""
    return json.loads(_blanked(_blanked(text, _COMMENT), r",(?=\s*[]}])"))


def with_member(text: str, path: list[str], value: Any, rank: Callable[[str], Any] = lambda name: 0) -> str:
    """A new member goes before the first one whose name has a higher `rank`, or else last."""
    code = _blanked(text, _COMMENT)
    holder, depth = _deepest(code, path)
    name, members = path[depth], holder.members
    for inner in reversed(path[depth + 1 :]):
        value = {inner: value}
    newline = "\r\n" if "\r\n" in text else "\n"
    step = first[1] if (first := re.search(r'^([ \t]+)"', code, re.MULTILINE)) else "  "
    lead, colon = newline + step * (depth + 1), ": "
    if members:
        last = members[-1]
        space = code[len(code[: last.start].rstrip()) : last.start]
        colon = code[last.name_end : last.value_start]
        if "\n" in space:
            lead = newline + re.split(r"\S", text[text.rindex("\n", 0, last.start) + 1 : last.start])[0]
        elif "\n" not in code[last.end : holder.closing]:
            lead = " " if space else ""
    written = json.dumps(value, indent=step if "\n" in lead else None, ensure_ascii=False).replace("\n", lead)
    if present := holder.get(name):
        return text[: present.value_start] + written + text[present.end :]
    entry = json.dumps(name) + colon + written
    if later := next((member for member in members if rank(member.name) > rank(name)), None):
        return f"{text[: later.start]}{entry},{lead}{text[later.start :]}"
    end = members[-1].end if members else holder.opening + 1
    comma = "," if members and "," not in code[end : holder.closing] else ""
    kept = text[end : holder.closing].rstrip()
    gap = text[end + len(kept) : holder.closing]
    if not members and "\n" not in gap:
        gap = newline + step * depth
    return text[:end] + comma + kept + lead + entry + gap + text[holder.closing :]


def without_member(text: str, path: list[str]) -> str:
    """The comments beside it may go too."""
    while True:
        holder, depth = _deepest(_blanked(text, _COMMENT), path)
        members, doomed = holder.members, holder.get(path[-1])
        if doomed is None or depth < len(path) - 1:
            return text
        index = members.index(doomed)
        if members[index + 1 :]:
            start, end = doomed.start, members[index + 1].start
        else:
            start, end = (members[index - 1].end, doomed.end) if index else (holder.opening + 1, holder.closing)
        text = text[:start] + text[end:]


def _deepest(code: str, path: list[str]) -> tuple[_Object, int]:
    """The last object on the way to a member, and how many steps lead to it."""
    holder, depth = _object_at(code, code.index("{")), 0
    while depth < len(path) - 1 and (member := holder.get(path[depth])):
        holder, depth = _object_at(code, member.value_start), depth + 1
    return holder, depth


def _object_at(code: str, opening: int) -> _Object:
    members, depth = [], 0
    tokens: list[re.Match[str]] = []  # of the member being read, at the object's own level
    for token in re.compile(_TOKEN).finditer(code, opening + 1):
        depth -= token[0] in ("]", "}")
        if depth < 0 or (depth == 0 and token[0] == ","):
            if tokens:
                members.append(
                    _Member(json.loads(tokens[0][0]), *tokens[0].span(), tokens[2].start(), tokens[-1].end())
                )
            if depth < 0:
                return _Object(opening, members, token.start())
            tokens = []
        elif depth == 0:
            tokens.append(token)
        depth += token[0] in ("[", "{")
    raise ValueError("the object is not closed")
