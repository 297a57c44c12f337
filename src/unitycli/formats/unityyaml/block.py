"""Reads indented mappings and sequences.

Indentation alone gives the structure: a value's further lines are indented deeper than its key, apart from blank
lines and a closing quote, which Unity leaves at column 0. So one regular expression cuts the text into entries.
"""

import re
from collections.abc import Iterator
from itertools import islice
from sys import intern
from typing import Any

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.faults import MAX_NESTING, Malformed, too_deep
from unitycli.formats.unityyaml.inline import REFERENCE, read_inline, read_key
from unitycli.formats.unityyaml.values import PropertyPath, PropertyStep, Reference, Repeated, walk

KEY = (
    r"""(?![ \t'"{\[#]|-[ \r\n])(?:[^:\n]++|:(?![ \r\n]))*+"""
    r"""|'(?:[^'\n]++|'')*+'|"(?:[^"\\\n]++|\\.)*+\""""
)
# Inside `_ENTRY`: more indentation than the entry's key has, or its dash if it has no key.
_DEEPER = r"\1(?(2)(?(4)  )) "
_ENTRY = re.compile(
    # The indent, a dash, a key and its colon; then one of four kinds of value.
    rf"\n( *+)(-(?: |(?=\n)))?+(?:({KEY})(:)(?: ++|(?=\n)))?+(?:"
    rf"{REFERENCE}(?=\n)"
    rf"|([-0-9][0-9.]++|[0-9])(?=\n(?!{_DEEPER}| *+\n))"
    r"| *+(?:#[^\n]*+)?(?=\n)"
    rf"""|([^\n]++(?:(?:\n *+(?=\n))*+\n(?:{_DEEPER}|['"](?= *+\n))[^\n]*+)*+))"""
)
_STARTS_BLOCK = lazy_regex(rf" *+(?:-(?:[ \n]|$)|(?:{KEY}):(?:[ \n]|$))")
# A search leaps over the items of a list if what it looks for is at least this far ahead.
_LEAP = 400
_new = tuple.__new__


def read_block(text: str, depth: int = 0) -> Any:
    """Parses a block of text into dicts, lists, strings and references. No text at all reads as an empty string.

    `text` starts and ends with a line break, and has LF line ends. Most of the time of reading a project is spent in
    this loop, which is why it is one function.
    """
    root: list[Any] = [""]
    # `holder[slot]` is an entry that has had no value yet, and so may get the lines that follow.
    holder: Any = root
    slot: PropertyStep = 0
    # The open collection and its column, and those of the collections around it.
    current: Any = root
    level = -1
    outer: list[tuple[int, Any]] = []
    number = 0
    try:
        for number, (indent, dash, key, colon, file_id, guid, kind, digits, rest) in enumerate(_ENTRY.findall(text)):  # noqa: B007
            column = len(indent)
            value: Any
            if digits:
                value = digits
            elif file_id:
                value = _new(Reference, (int(file_id), intern(guid), int(kind)) if guid else (int(file_id), "", 0))
            elif not rest:
                value = None
            elif dash and not colon and _STARTS_BLOCK.match(rest + "\n"):
                value = _read_nested(f"\n{indent}  {rest}\n", depth + len(outer) + 1)
            else:
                value = read_inline(rest.lstrip(" "))

            # A blank line, a comment, or a value on the line below its key.
            if not (dash or colon):
                if value is not None:
                    if holder is None or column <= level or rest.startswith("\t"):
                        raise Malformed("a `key: value` pair was expected")
                    holder[slot], holder = value, None
                continue

            # Open a collection below the entry that waits for a value, or close those that have ended.
            if holder is not None and (column > level or (dash and column == level and type(current) is dict)):
                outer.append((level, current))
                holder[slot] = current = [] if dash else {}
                level = column
                if depth + len(outer) > MAX_NESTING:
                    raise too_deep()
            elif column != level or dash or type(current) is not dict:
                while level > column or (level == column and not dash and type(current) is list):
                    level, current = outer.pop()
                if level != column or (dash and type(current) is dict):
                    raise Malformed("the indentation does not match the lines above")

            # Add the item or the key.
            if not colon:
                holder, slot = current, len(current)
                current.append("")
            else:
                if dash:
                    outer.append((level, current))
                    current.append({})
                    current, level = current[-1], column + 2
                slot = intern(read_key(key) if key[-1:] in "'\" " else key)
                holder = current
                if slot in current:
                    if type(current[slot]) is not Repeated:
                        current[slot] = Repeated([current[slot]])
                    holder, slot = current[slot], len(current[slot])
                    holder.append("")
            if value is None:
                holder[slot] = ""
            else:
                holder[slot], holder = value, None
    except Malformed as fault:
        entry = next(islice(_ENTRY.finditer(text), number, None))
        fault.lines_down += text.count("\n", 0, entry.start())
        fault.column = max(fault.column, len(entry[1]) + 1)
        raise
    return root[0]


def _read_nested(text: str, depth: int) -> Any:
    if depth >= MAX_NESTING:
        raise too_deep()
    return read_block(text, depth)


def scan_block(text: str, needle: str, path: PropertyPath = ()) -> Iterator[tuple[PropertyPath, str | Reference, int]]:
    """Yields the scalars and references of the entries whose text holds `needle`, without building the others.

    Each comes with its path, and with the number of lines from the top down to it.
    """
    # For each open collection: its column, and the key or index of its current entry.
    levels: list[tuple[int, PropertyStep]] = []
    line = counted = 0
    wanted, entries = -1, _ENTRY.finditer(text)
    while entry := next(entries, None):
        start = entry.start()
        if start > wanted:
            wanted = text.find(needle, start)
            if wanted < 0:
                return
        indent, dash, key, colon, file_id, guid, kind, digits, rest = entry.groups()
        column = len(indent)
        if dash:
            while levels and levels[-1][0] > column:
                levels.pop()
            index = 0
            if levels and levels[-1][0] == column and isinstance(levels[-1][1], int):
                index = int(levels.pop()[1]) + 1
            if wanted - start > _LEAP and (last := _last_item(text, start, wanted, indent)) > start:
                levels.append((column, index + text.count(f"\n{indent}- ", start + 1, last)))
                entries = _ENTRY.finditer(text, last)
                continue
            levels.append((column, index))
            column += 2
        if colon:
            while levels and levels[-1][0] >= column:
                levels.pop()
            levels.append((column, key))
        if not (file_id or digits or rest) or needle not in entry[0]:
            continue
        line += text.count("\n", counted, start)
        counted = start
        here = (*path, *(read_key(step) if isinstance(step, str) else step for _, step in levels))
        if file_id:
            yield here, Reference(int(file_id), guid or "", int(kind or 0)), line
        elif rest and dash and not colon and _STARTS_BLOCK.match(rest + "\n"):
            if len(here) > MAX_NESTING:
                raise too_deep()
            for inner, value, down in scan_block(f"\n{indent}  {rest}\n", needle, here):
                yield inner, value, line + down
        else:
            for inner, value in walk(digits or read_inline(rest.lstrip(" ")), here):
                yield inner, value, line


def _last_item(text: str, start: int, stop: int, indent: str) -> int:
    """Finds the last item before `stop` of the list that has an item at `start`. Any odd line ends the list."""
    other = re.compile(f"\n(?!{indent}[ -] )").search(text, start + 1, stop)
    return text.rfind(f"\n{indent}- ", start, other.start() if other else stop)
