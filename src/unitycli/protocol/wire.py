"""Writes and reads JSON as it travels. Each function takes time linear in the text."""

import re
from typing import Any

import msgspec

MAX_NESTING = 128

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_RAW_CONTROL = rb"[\x00-\x08\x0b\x0c\x0e-\x1f]"
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_ALL_BUT_NESTING = bytes(set(range(256)) - set(b"[]{}"))


def encode(value: Any) -> bytes:
    """Writes compact JSON, in which a whole float has no `.0`."""
    text = _encode(value)
    if b".0," not in text and b".0]" not in text and b".0}" not in text:
        return text
    parts = _split_at_quotes(text)
    syntax = b'"'.join(parts[::2]).replace(b".0,", b",").replace(b".0]", b"]").replace(b".0}", b"}")
    parts[::2] = syntax.split(b'"')
    return b'"'.join(parts).replace(b"\1", b'\\"').replace(b"\0", b"\\\\")


def decode(text: bytes | str) -> Any:
    """Parses JSON from a caller. It raises `ValueError` with a reason that fits after "is not valid JSON: "."""
    data = (text.encode() if isinstance(text, str) else text).removeprefix(b"\xef\xbb\xbf")
    if data.count(b"[") + data.count(b"{") > MAX_NESTING and _too_deep(data):
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep, or its brackets do not match")
    try:
        return _decode(data)
    except msgspec.DecodeError:
        # The .NET client leaves most control characters unescaped.
        return _decode(re.sub(_RAW_CONTROL, lambda found: b"\\u%04x" % ord(found[0]), data))


def _split_at_quotes(text: bytes) -> list[bytes]:
    """Splits JSON so that even parts lie outside strings. Escaped backslashes and quotes become the bytes 0 and 1."""
    return text.replace(b"\\\\", b"\0").replace(b'\\"', b"\1").split(b'"')


def _too_deep(text: bytes) -> bool:
    brackets = b"".join(_split_at_quotes(text)[::2]).translate(_BRACES_AS_BRACKETS, _ALL_BUT_NESTING)
    for _ in range(MAX_NESTING):
        inner = brackets.replace(b"[]", b"")
        if inner == brackets:
            return len(inner) > MAX_NESTING
        brackets = inner
    return bool(brackets)
