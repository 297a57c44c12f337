"""Cuts an answer that would flood an agent's context. Tools page their own lists; this is for the rest."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from unitycli.protocol import wire
from unitycli.protocol.messages import Response, present
from unitycli.protocol.state.folders import rotating_folder
from unitycli.system.files import replace_file

MAX_BYTES = 25_000
_RESERVE = 5_000  # for saying what was cut
_KEPT_ANSWERS = 20
_MOST_NAMED = 8
_MOST_FIELDS = 100  # an object with more is a map, and is cut like a list
_DEEPEST = 40


def shortened(response: Response, whole: bytes, root: Path) -> Response:
    """Returns the response, cut to size. `whole`, its encoding, goes to a file: a write cannot be run again for it."""
    cutter = _Cutter()
    short: Response = cutter.fit(response, MAX_BYTES - _RESERVE, ())
    parts = cutter.cuts[:_MOST_NAMED]
    cuts = ", ".join(f"{cut['path']} has {cut['shown']} of {cut['total']} {cut['unit']}" for cut in parts)
    if len(cutter.cuts) > len(parts):
        cuts += f" (and {len(cutter.cuts) - len(parts)} more cuts)"
    note = f"The answer was {len(whole) // 1000} KB and is cut: {cuts}."
    if file := _keep(whole, root):
        note += f" All of it is in {file}."
    note += " Ask for less (fields, depth, root, cursor), or give a page_size or --full."
    return short | {"warnings": [*short.get("warnings", ()), note], "truncated": parts}


def _keep(whole: bytes, root: Path) -> str | None:
    with suppress(OSError):
        folder = rotating_folder(root, "answers", "*.json", _KEPT_ANSWERS)
        file = folder / f"{time.time_ns() // 1_000_000}-{os.urandom(2).hex()}.json"
        replace_file(file, whole, private=True)
        return file.relative_to(root).as_posix()
    return None


def _size(value: Any) -> int:
    return len(wire.encode(value))


class _Cutter:
    """Fits JSON values into a number of bytes, and lists what it has cut."""

    def __init__(self) -> None:
        self.cuts: list[dict[str, Any]] = []
        self._has_failures = False

    def fit(self, value: Any, room: int, path: tuple[str, ...]) -> Any:
        if not isinstance(value, str | list | tuple | dict) or _size(value) <= room:
            return value
        if isinstance(value, str):
            return self._text(value, room, path)
        if len(path) > _DEEPEST:
            self._note(path, 0, len(value), "items")
            return type(value)()
        if not isinstance(value, dict):
            return self._items(list(value), room, path)
        if len(value) > _MOST_FIELDS:
            return dict(self._items(list(value.items()), room, path, whole_only=True))
        return self._fields(value, room, path)

    def _note(self, path: tuple[str, ...], shown: int, total: int, unit: str, failures: Any = None) -> None:
        self.cuts.append(present(path=".".join(path)[-80:], shown=shown, total=total, unit=unit, failures=failures))

    def _text(self, text: str, room: int, path: tuple[str, ...]) -> str:
        kept = text[: max(room, 0)]
        while kept and (size := _size(kept)) > room:
            kept = kept[: len(kept) * room // size]
        last_break = kept.rfind("\n")
        if last_break > len(kept) // 2:
            kept = kept[: last_break + 1]
        self._note(path, len(kept), len(text), "characters")
        return kept

    def _items(self, items: list[Any], room: int, path: tuple[str, ...], *, whole_only: bool = False) -> list[Any]:
        kept, left = [], room - 2
        for item in items:
            left -= _size(item) + 1
            if left < 0:
                break
            kept.append(item)
        if not kept and items and not whole_only:
            kept = [self.fit(items[0], room - 2, (*path, "0"))]
        if len(kept) < len(items):
            self._note(path, len(kept), len(items), "items", self._failures(items, len(kept)))
        return kept

    def _failures(self, items: list[Any], start: int) -> list[dict[str, Any]] | None:
        """Returns the failed commands or tests among the items that were cut, which the caller needs most."""
        failed = [
            {"index": index, **item}
            for index, item in enumerate(items[start:], start)
            if isinstance(item, dict) and (item.get("status") in ("error", "Failed") or item.get("failed") is True)
        ]
        if not failed or self._has_failures:
            return None
        self._has_failures = True
        return _Cutter()._items(failed, _RESERVE // 3, ())

    def _fields(self, fields: dict[str, Any], room: int, path: tuple[str, ...]) -> dict[str, Any]:
        """Fits an object: small fields stay whole, and the large ones share what is left."""
        fitted = dict(fields)
        room -= sum(_size(key) + 2 for key in fields) + 1
        for done, key in enumerate(sorted(fields, key=lambda key: _size(fields[key]))):
            fitted[key] = self.fit(fields[key], room // (len(fields) - done), (*path, str(key)))
            room -= _size(fitted[key])
            is_page = isinstance(fields[key], list) and len(fields[key]) == fields.get("returnedCount")
            if is_page and len(fitted[key]) < len(fields[key]):
                fitted |= _shorter_page(fields.get("cursor"), len(fitted[key]))
        return fitted


def _shorter_page(cursor: object, count: int) -> dict[str, Any]:
    """Returns the paging fields of a page that was cut to `count` items."""
    if isinstance(cursor, int):
        return {"returnedCount": count, "hasMore": True, "nextCursor": cursor + count}
    return {"returnedCount": count}
