"""Pieces of human output. All text from a project goes through `inline` or `printable` before it is coloured."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from unitycli.cli.output.formats import json_text, printable
from unitycli.cli.terminal import STDOUT, Terminal

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}
_WIDEST_COLUMN = 90


class Style(NamedTuple):
    coloured: bool = False
    boxes: bool = False  # a pipe may be read in any code page

    @classmethod
    def of(cls, terminal: Terminal, stream: int = STDOUT) -> "Style":
        settings, is_terminal = terminal.environment, stream in terminal.terminals
        # The old Windows console prints escapes as text.
        understands = settings["TERM"] != "dumb" and (
            sys.platform != "win32" or settings["WT_SESSION"] + settings["TERM"]
        )
        wanted = settings["FORCE_COLOR"] not in ("", "0") or (is_terminal and bool(understands))
        return cls(wanted and not settings["NO_COLOR"], is_terminal)

    def __call__(self, text: str, colour: str | None) -> str:
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self.coloured and colour and text else text


def inline(value: Any) -> str:
    """On one line, and as a short command would take it back."""
    if isinstance(value, str):
        if value.isprintable() and value and value == value.strip():
            return value
        return json_text(value)
    if isinstance(value, list):
        numbers = value and all(type(item) in (int, float) for item in value)
        return ",".join(map(inline, value)) if numbers else f"[{', '.join(map(_member, value))}]"
    if not isinstance(value, dict):
        return json_text(value)
    if "".join(value) in ("xy", "xyz", "xyzw", "rgba"):
        return inline(list(value.values()))
    return _reference(value) or "{" + ", ".join(f"{inline(key)}: {inline(item)}" for key, item in value.items()) + "}"


def _member(value: Any) -> str:
    """In a list, a vector needs brackets of its own."""
    text = inline(value)
    return f"[{text}]" if isinstance(value, list | dict) and text[0] in "-0123456789" and "#" not in text else text


def _reference(value: dict[str, Any]) -> str:
    keys = value.keys()
    if keys == {"instanceId", "instanceID", "name", "path"}:
        return inline(value["path"])
    if keys == {"instanceId", "instanceID", "type", "gameObject"}:
        return inline(value["type"])
    if keys == {"path", "instanceId", "type"}:
        return inline(f"{value['path']}#{value['type']}")
    if {"asset", "type"} <= keys <= {"asset", "type", "name", "guid", "fileID"}:
        own = str(value["asset"]).rpartition("/")[2].rpartition(".")[0]
        return inline(f"{value['asset']}" + ("" if value.get("name", own) == own else f"#{value['name']}"))
    return ""


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(character) in "WF") for character in text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A cell that is very wide pushes its own row aside, not all the others."""
    columns = zip(*rows, strict=True)
    widths = [max((size for size in map(width, column) if size <= _WIDEST_COLUMN), default=0) for column in columns]
    return [
        "  ".join(cell + " " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def table(rows: Sequence[dict[str, Any]], style: Style, columns: Iterable[str] = ()) -> list[str]:
    keys = columns or dict.fromkeys(key for row in rows for key in row)
    keys = [key for key in keys if any(row.get(key) not in (None, "", []) for row in rows) or key in ("value", "to")]
    keys = [key for key in keys if any(key in row for row in rows)]
    cells = [[inline(row[key]) if key in row else "" for key in keys] for row in rows]
    head, *body = aligned([[inline(key) for key in keys], *cells])
    return [style(head, "bold"), *body]


def tree(rows: Sequence[tuple[int, str]], style: Style) -> list[str]:
    """Rows are depths and labels, depth first."""
    branch, last, trunk = ("├─ ", "└─ ", "│  ") if style.boxes else ("|- ", "`- ", "|  ")
    top = min((depth for depth, _ in rows), default=0)
    lines: list[str] = []
    continues: list[bool] = []  # by level: whether a sibling comes further down
    for depth, label in reversed(rows):
        level = depth - top
        continues = (continues + [False] * level)[:level]
        stem = "".join(trunk if more else "   " for more in continues[:-1])
        if continues:
            stem += branch if continues[-1] else last
            continues[-1] = True
        lines.append(style(stem, "dim") + label)
    return lines[::-1]


def block(text: str) -> list[str]:
    return printable(text.replace("\r\n", "\n")).removesuffix("\n").split("\n")


def diff(text: str, style: Style) -> list[str]:
    return [style(line, _DIFF_COLOURS.get(line[:1])) for line in block(text)]
