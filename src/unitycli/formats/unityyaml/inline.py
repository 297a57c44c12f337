"""Reads what follows a key or a dash: a scalar, or a collection in braces or brackets."""

import re
from typing import Any

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.faults import MAX_NESTING, Malformed, too_deep
from unitycli.formats.unityyaml.values import FlowMap, Reference

SINGLE_QUOTED = r"'(?:[^']++|'')*+'"
DOUBLE_QUOTED = r'"(?:[^"\\]++|\\[\s\S])*+"'
# Three groups: the fileID, and the GUID and type if it has them.
REFERENCE = r"\{fileID: (-?[0-9]{1,20})(?:,\s++guid: ([0-9a-f]{32}),\s++type: ([0-9]))?\}"
ESCAPES = {
    "0": "\0", "a": "\a", "b": "\b", "t": "\t", "n": "\n", "v": "\v", "f": "\f", "r": "\r", "e": "\x1b",
    '"': '"', "\\": "\\", "N": "\x85", "_": "\xa0", "L": "\u2028", "P": "\u2029",
}  # fmt: skip
_UNESCAPES = ESCAPES | {" ": " ", "/": "/", "\t": "\t", "'": "'"}

_QUOTED = lazy_regex(f"{SINGLE_QUOTED}|{DOUBLE_QUOTED}")
_BREAKS = r"(?:(?<![ \t])[ \t]++)?\n[ \t\n]*+"
_FOLD = lazy_regex(_BREAKS)
_ESCAPE_OR_FOLD = lazy_regex(r"\\(x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|\n[ \t\n]*+|.)|" + _BREAKS)
_FLAT_MAP = lazy_regex(r"\{\w++: [\w.+-]++(?:, \w++: [\w.+-]++)*+\}")
_FLOW_PLAIN = lazy_regex(r"(?:[^,:\[\]{}]++|:(?![\s,\]}]))*+")
_SPACE = lazy_regex(r"[ \t\n]*+")
_COMMENT = lazy_regex(r"[ \t\n]#")
_ONLY_COMMENTS = lazy_regex(r"(?:\s++(?:#[^\n]*+)?)*+")
_INTEGER = lazy_regex(r"-?[0-9]{1,20}")


def read_inline(text: str) -> Any:
    """Parses one value. `text` is not empty, has LF line ends, and includes its continuation lines."""
    first = text[0]
    if first in "{['\"":
        if _FLAT_MAP.fullmatch(text):
            words = text[1:-1].replace(":", ",").split(", ")
            return _reference_or_map(FlowMap(zip(words[::2], words[1::2], strict=True)))
        value, end = _read_flow(text, 0, 0)
        if end < len(text) and not _ONLY_COMMENTS.fullmatch(text, end):
            raise Malformed("there is more text after the end of a value")
        return value
    if " " not in text and "\t" not in text:
        return text
    if first in "|>" and "\n" in text:
        raise Malformed("Unity does not write `|` and `>` blocks; put the text in quotes")
    if comment := _COMMENT.search(text):
        if not _ONLY_COMMENTS.fullmatch(text, comment.start()):
            raise Malformed("a value goes on after a comment")
        text = text[: comment.start()]
    if "\n" in text and (": " in text.partition("\n")[2] or text.endswith(":")):
        raise Malformed("the key on the next line is indented too far")
    return _unfold(text.rstrip(" \t"))


def read_key(text: str) -> str:
    return _unquote(text) if text.startswith(("'", '"')) else text.rstrip(" ")


def _folded(match: re.Match[str]) -> str:
    """One line break inside a scalar reads as a space, and several read as one fewer."""
    return "\n" * (match[0].count("\n") - 1) or " "


def _unfold(text: str) -> str:
    return _FOLD.sub(_folded, text) if "\n" in text else text


def _unescaped(match: re.Match[str]) -> str:
    escape = match[1]
    if escape is None:
        return _folded(match)
    if escape[0] == "\n":
        return "\n" * (escape.count("\n") - 1)
    if len(escape) > 1 and int(escape[1:], 16) <= 0x10FFFF:
        return chr(int(escape[1:], 16))
    if escape not in _UNESCAPES:
        raise Malformed(f"{match[0]!r} is not an escape sequence")
    return _UNESCAPES[escape]


def _unquote(text: str) -> str:
    if text[0] == "'":
        return _unfold(text[1:-1]).replace("''", "'")
    # Older Editors write a character beyond U+FFFF as two \u escapes.
    units = _ESCAPE_OR_FOLD.sub(_unescaped, text[1:-1]).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "replace")


def _skip_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _read_flow(text: str, at: int, depth: int) -> tuple[Any, int]:
    """Parses the value that starts at `at`, and returns it with the offset of its end."""
    first = text[at : at + 1]
    if first in ("{", "["):
        return _read_collection(text, at, depth)
    if first in ("'", '"'):
        quoted = _QUOTED.match(text, at)
        if quoted is None:
            raise Malformed("a quoted string is not closed")
        return _unquote(quoted[0]), quoted.end()
    plain = _FLOW_PLAIN.match(text, at)
    assert plain  # It also matches an empty string.
    return _unfold(plain[0].rstrip(" \t\n")), plain.end()


def _read_collection(text: str, at: int, depth: int) -> tuple[Any, int]:
    if depth >= MAX_NESTING:
        raise too_deep()
    closer = "}" if text[at] == "{" else "]"
    members, items = FlowMap(), []
    at = _skip_space(text, at + 1)
    while not text.startswith(closer, at):
        value, at = _read_flow(text, at, depth + 1)
        at = _skip_space(text, at)
        if closer == "]":
            items.append(value)
        elif isinstance(value, str) and text.startswith(":", at):
            members[value], at = _read_flow(text, _skip_space(text, at + 1), depth + 1)
            at = _skip_space(text, at)
        else:
            raise Malformed("a `key: value` pair or the closing `}` is missing")
        if text.startswith(",", at):
            at = _skip_space(text, at + 1)
        elif not text.startswith(closer, at):
            raise Malformed(f"a comma or the closing `{closer}` is missing")
    return (items if closer == "]" else _reference_or_map(members)), at + 1


def _reference_or_map(members: FlowMap) -> FlowMap | Reference:
    if "fileID" not in members or not members.keys() <= {"fileID", "guid", "type"}:
        return members
    file_id, guid, kind = members["fileID"], members.get("guid", ""), members.get("type", "0")
    if not (isinstance(guid, str) and _INTEGER.fullmatch(str(file_id)) and _INTEGER.fullmatch(str(kind))):
        raise Malformed("a reference's fileID or type is not a number")
    return Reference(int(file_id), guid.lower(), int(kind))
