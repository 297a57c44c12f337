"""Objects and lists without JSON's quotes, which PowerShell strips: `[{target: Player, method: Heal}]`."""

import re
from collections import deque
from contextlib import suppress
from typing import Any

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.protocol import wire

_TOKEN = lazy_regex(r'\s*([][{},]|"(?:[^"\\]|\\.)*"|[^][{},"\s](?:[^][{},"]|(?<=\w)\[\d+\])*)', re.DOTALL)
_STARTS_OBJECT = lazy_regex(r"\s*[\[\s]*\{\s*[\w$]+\s*:")


def parse_object(text: str, *, json_too: bool = False) -> Any:
    """What the text spells, or else the text. Real JSON is left for the tool, which knows if it wants a string."""
    if json_too and text.lstrip().startswith(("[", "{")):
        with suppress(ValueError):
            return wire.decode(text)
    return _spelt(text) if _STARTS_OBJECT.match(text) else text


def parse_list(text: str) -> Any:
    """The list that `[a, b]` or `a,b` spells, or else the text. Only for a value that is known to be a list."""
    if text.lstrip().startswith("["):
        return _spelt(text)
    return items if "," in text and isinstance(items := _spelt(f"[{text}]"), list) else text


def _spelt(text: str) -> Any:
    if not _TOKEN.sub("", text).strip():
        tokens = deque(token.strip() for token in _TOKEN.findall(text))
        with suppress(ValueError, IndexError, RecursionError):
            value = _value(tokens)
            return text if tokens else value
    return text


def _value(tokens: deque[str]) -> Any:
    token = tokens.popleft()
    if token in ("]", "}", ","):
        raise ValueError(token)
    if token not in ("[", "{"):
        return wire.decode(token) if token.startswith('"') or token == "null" else token
    items, closer = [], "]" if token == "[" else "}"
    while tokens[0] != closer:
        items.append(_value(tokens) if token == "[" else _member(tokens))
        if tokens[0] != closer and tokens.popleft() != ",":
            raise ValueError(token)
    tokens.popleft()
    return items if token == "[" else dict(items)


def _member(tokens: deque[str]) -> tuple[str, Any]:
    key, rest = tokens.popleft().split(":", 1)
    if rest.strip():
        tokens.appendleft(rest.strip())
    return key.strip(), _value(tokens)
