"""How any result looks: `key: value` lines, with lists of objects as tables."""

from typing import Any

from unitycli.cli.output.text import Style, block, diff, inline, table

_LONGEST_LINE = 110
# These repeat `instanceId` and `parentInstanceId`.
_ALIAS_KEYS = ("instanceID", "parentInstanceID")
# The columns of a list whose rows have the first few of these keys. `--format json` has them all.
_COLUMNS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("memberKind", "writable"): ("name", "type", "value", "origin", "definedIn", "overriddenIn"),
    ("isFolder", "fileName"): ("path", "type"),
    ("packageId", "displayName"): ("name", "version", "source"),
    ("activeInHierarchy", "path"): ("path", "instanceId", "activeInHierarchy", "tag", "layer", "scene"),
}


def lines(data: Any, style: Style, indent: str = "") -> list[str]:
    """Shows any value. What is too long for the line of its key goes below it."""
    if not isinstance(data, dict):
        return [indent + line for line in _body(data, style) or [inline(data)]]
    shown = []
    for key, value in data.items():
        if key in _ALIAS_KEYS:
            continue
        body = diff(value, style) if key == "diff" and isinstance(value, str) else _body(value, style)
        if body:
            shown.append(f"{indent}{inline(key)}:")
            shown += [f"{indent}  {line}" for line in body]
        else:
            shown.append(f"{indent}{inline(key)}: {inline(value)}")
    return shown


def rows(items: list[dict[str, Any]], style: Style) -> list[str]:
    """Shows a list of objects as a table or, if a value is too large for a cell, one below the other."""
    columns = next((shown for keys, shown in _COLUMNS.items() if all(key in items[0] for key in keys)), ())
    if not columns and any(_is_deep(value) for item in items for value in item.values()):
        return [line for item in items for line in _bulleted(item, style)]
    return table([{key: item[key] for key in item if key not in _ALIAS_KEYS} for item in items], style, columns)


def _bulleted(item: dict[str, Any], style: Style) -> list[str]:
    first, *rest = lines(item, style) or ["{}"]
    return [f"- {first}", *(f"  {line}" for line in rest)]


def _body(value: Any, style: Style) -> list[str]:
    """Returns the lines below a value's key. There are none if it fits on the key's line."""
    if isinstance(value, str):
        return block(value) if "\n" in value else []
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        return rows(value, style) if inline(value[0]).startswith("{") or _is_long(value) else []
    if isinstance(value, list) and _is_long(value) and not isinstance(value[0], int | float):
        return [f"- {inline(item)}" for item in value]
    return lines(value, style) if isinstance(value, dict) and _is_long(value) else []


def _is_long(value: Any) -> bool:
    return len(inline(value)) > _LONGEST_LINE


def _is_deep(value: Any) -> bool:
    if isinstance(value, str):
        return "\n" in value
    return isinstance(value, dict) and _is_long(value)
