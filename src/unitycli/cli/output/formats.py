"""The three output formats. None lets a control character from a project reach the terminal."""

import re
from typing import Any

import msgspec

from unitycli.formats.lazy_regex import lazy_regex

FORMATS = ("json", "pretty-json", "human")

_LEADING_KEYS = (
    "ok", "status", "message", "tool", "jobId", "requestId", "error", "data", "result", "details", "usage",
    "outputFormats",
)  # fmt: skip
_RANKS = {key: rank for rank, key in enumerate(_LEADING_KEYS)}
# JSON escapes the first 32 characters by itself. These are the other controls, and those that reorder text.
_OTHER_CONTROLS = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_UNESCAPED_CONTROL = lazy_regex(f"[{_OTHER_CONTROLS}]")
_CONTROL_WITHIN_LINES = lazy_regex(f"[\x00-\x08\x0b-\x1f{_OTHER_CONTROLS}]")
_MISREAD = lazy_regex(
    rf"^[-{{\[\"\s]|\s\Z|: |[#\x00-\x1f{_OTHER_CONTROLS}]"
    r"|^(?:|\||true|false|null|\+?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)\Z",
    re.IGNORECASE,
)


def render(value: Any, format: str) -> str:
    """Writes a document in one of `FORMATS`."""
    if format == "human":
        lines: list[str] = []
        _add_lines(lines, value, "")
        return "\n".join(lines) + "\n"
    return json_text(value, indent=1 if format == "pretty-json" else 0) + "\n"


def json_text(value: Any, indent: int = 0) -> str:
    """Writes JSON in which every control character is escaped."""
    data = msgspec.json.encode(value)
    if indent:
        data = msgspec.json.format(data, indent=indent)
    text = data.decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNESCAPED_CONTROL.sub(_escape, text)


def _scalar(value: Any) -> str:
    """Writes a value on one line. A string is quoted if it could be read as something else."""
    if isinstance(value, str):
        return json_text(value) if _MISREAD.search(value) else value
    return str(value) if type(value) is int else json_text(value)


def _add_lines(lines: list[str], value: Any, indent: str) -> None:
    if isinstance(value, dict) and value:
        for key in sorted(value, key=lambda key: _RANKS.get(key, len(_RANKS))):
            _add_entry(lines, f"{indent}{_scalar(key)}:", value[key], indent + "  ")
    elif isinstance(value, list) and value:
        for item in value:
            _add_entry(lines, f"{indent}-", item, indent + "  ")
    else:
        lines.append(indent + _scalar(value))


def _add_entry(lines: list[str], label: str, value: Any, indent: str) -> None:
    if isinstance(value, dict | list) and value:
        lines.append(label)
        _add_lines(lines, value, indent)
    elif _is_printable_block(value):
        text = value.replace("\r\n", "\n")
        lines.append(f"{label} |")
        lines += [indent + line for line in text.removesuffix("\n").split("\n")]
    else:
        lines.append(f"{label} {_scalar(value)}")


def _is_printable_block(value: Any) -> bool:
    return isinstance(value, str) and "\n" in value and not _CONTROL_WITHIN_LINES.search(value.replace("\r\n", "\n"))


def _escape(control: re.Match[str]) -> str:
    return f"\\u{ord(control[0]):04x}"


def printable(text: str) -> str:
    """Makes prose safe to print: line breaks and tabs stay, and other controls are shown as escapes."""
    return _CONTROL_WITHIN_LINES.sub(_escape, text)
