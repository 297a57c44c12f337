"""Cuts Unity YAML into entries, and compares them by value.

An entry is the text of one key or one list item with all that is under it: whole lines, with their indentation.
The empty text stands for an entry that is absent.
"""

import re
from collections.abc import Hashable
from functools import lru_cache

from unitycli.formats.lazy_regex import lazy_regex

_KEY = r"""(?![ '"{\[#]|-[ \n])(?:[^:\n]++|:(?![ \n]))*+|'(?:[^'\n]++|'')*+'|"(?:[^"\\\n]++|\\.)*+\""""
_START = lazy_regex(rf"( *+)(?:(-)(?: |(?=\n))|({_KEY}):(?: ++|(?=\n)))")
# A value without escapes or blank lines, bare or in single quotes. Reading it needs no parser.
_SIMPLE = lazy_regex(r"""([^'"](?:[^\n]++|\n ++(?!\n))*+)|'((?:[^'\n]++|\n ++(?!\n))*+)'""")
_LINE_BREAK = lazy_regex(r"(?<! ) *+\n ++")
LOCAL_REFERENCE = lazy_regex(r"\{fileID: (-?[1-9][0-9]{0,19})\}")


class Block:
    """An entry that holds a mapping or a list. An empty one has the column -1, and may become either."""

    __slots__ = ("children", "column", "head", "is_list")

    def __init__(self, head: str, children: list[str], column: int, is_list: bool) -> None:
        self.head = head  # the key's line, or for an item its dash, which shares a line with the first child
        self.children = children
        self.column = column
        self.is_list = is_list


@lru_cache
def _boundary(column: int, is_list: bool) -> re.Pattern[str]:
    # The items of a list stand at the column of its key, and Unity leaves a closing quote at column 0.
    start = r"-[ \n]" if is_list else r"""[^ \n#](?<!-)(?<!['"](?=\n))|-[^ \n]"""
    return re.compile(rf"\n(?= {{{column}}}(?:{start}))")


def split(text: str, column: int, is_list: bool) -> list[str]:
    """Cuts the lines of a mapping or a list into its entries."""
    return [f"{each}\n" for each in _boundary(column, is_list).split(text[:-1])] if text else []


def key_of(entry: str) -> str:
    start = _START.match(entry)
    return start[3] or "" if start else entry


def start_of(entry: str) -> str:
    """Returns what comes before an entry's value: the indentation, and the dash or the key."""
    start = _START.match(entry)
    return start[0] if start else ""


def block_of(entry: str) -> Block | None:
    """Opens an entry. It returns None for a scalar, and for a value in braces such as a vector or a reference."""
    start = _START.match(entry)
    if not start:
        return None
    rest = entry[start.end() :]
    if start[2]:
        head, body = start[0], " " * start.end() + rest
    elif rest in ("[]\n", "{}\n"):
        return Block(f"{start[0].rstrip(' ')}\n", [], -1, rest == "[]\n")
    elif rest.startswith("\n"):
        head, body = f"{start[0]}\n", rest[1:]
    else:
        return None
    first = _START.match(body)
    if not first:
        return None
    column, is_list = len(first[1]), bool(first[2])
    return Block(head, split(body, column, is_list), column, is_list)


def inline_value(entry: str) -> str:
    """Returns the value of an entry that is no block, without the quotes and line breaks of its spelling."""
    text = entry[len(start_of(entry)) :].strip(" \n")
    if "\n" not in text and not text.startswith(("'", '"')):
        return text
    if simple := _SIMPLE.fullmatch(text):
        return _LINE_BREAK.sub(" ", simple[1] or simple[2] or "")
    from unitycli.formats.unityyaml import UnityFile, UnreadableAsset

    try:
        value = UnityFile.parse_meta(f"value: {text}\n".encode()).main.field("value")
    except UnreadableAsset:
        return text
    return value if isinstance(value, str) else " ".join(text.split())


def value_of(entry: str) -> Hashable:
    """Returns something that is equal for entries with equal values, however they are spelt."""
    if not entry:
        return None
    block = block_of(entry)
    if block is None:
        return inline_value(entry)
    if block.is_list or not block.children:
        return tuple(map(value_of, block.children))
    return frozenset(
        zip(numbered([key_of(each) for each in block.children]), map(value_of, block.children), strict=True)
    )


def same(first: str, second: str) -> bool:
    """Says whether two entries have the same value. It opens only the parts whose text differs."""
    if first == second or not (first and second):
        return first == second
    one, other = block_of(first), block_of(second)
    if one is None or other is None:
        return one is other and inline_value(first) == inline_value(second)
    if len(one.children) != len(other.children) or (one.children and one.is_list != other.is_list):
        return False
    if one.is_list:
        return all(map(same, one.children, other.children))
    pairs = zip(sorted(one.children, key=key_of), sorted(other.children, key=key_of), strict=True)
    return all(key_of(mine) == key_of(yours) and same(mine, yours) for mine, yours in pairs)


def numbered(keys: list[str]) -> list[str]:
    """Makes keys unique: a key that repeats, as some do in real files, gets a line break and a count."""
    if len(set(keys)) == len(keys):
        return keys
    seen: dict[str, int] = {}
    unique = []
    for key in keys:
        seen[key] = count = seen.get(key, -1) + 1
        unique.append(f"{key}\n{count}" if count else key)
    return unique


def child(entry: str, key: str) -> str:
    """Returns the entry of one key in a mapping."""
    block = block_of(entry)
    return next((each for each in block.children if key_of(each) == key), "") if block else ""
