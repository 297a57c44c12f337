"""How any result looks: `key: value` lines, with lists of objects as tables."""

from typing import Any

from unitycli.cli.output.text import Style, block, diff, inline, table

_LONGEST_LINE = 110
_TWINS = ("instanceID", "parentInstanceID")
# The columns of a list whose rows have the first few of these keys. `--format json` has them all.
_COLUMNS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("memberKind", "writable"): ("name", "type", "value", "origin", "definedIn", "overriddenIn"),
    ("isFolder", "fileName"): ("path", "type"),
    ("packageId", "displayName"): ("name", "version", "source"),
    ("activeInHierarchy", "path"): ("path", "instanceId", "activeInHierarchy", "tag", "layer", "scene"),
}


def lines(data: Any, style: Style, indent: str = "") -> list[str]:
    if not isinstance(data, dict):
        return [indent + line for line in _body(data, style) or [inline(data)]]
    shown = []
    for key, value in data.items():
        if key not in _TWINS:
            body = diff(value, style) if key == "diff" and isinstance(value, str) else _body(value, style)
            shown.append(f"{indent}{inline(key)}:{'' if body else ' ' + inline(value)}")
            shown += [f"{indent}  {line}" for line in body]
    return shown


def rows(items: list[dict[str, Any]], style: Style) -> list[str]:
    columns = next((shown for keys, shown in _COLUMNS.items() if all(key in items[0] for key in keys)), ())
    if not columns and any(_is_deep(value) for item in items for value in item.values()):
        return [
            f"{' ' if index else '-'} {line}"
            for item in items
            for index, line in enumerate(lines(item, style) or ["{}"])
        ]
    return table([{key: item[key] for key in item if key not in _TWINS} for item in items], style, columns)


def _body(value: Any, style: Style) -> list[str]:
    """Empty for a value that fits on the line of its key."""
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
    return "\n" in value if isinstance(value, str) else isinstance(value, dict) and _is_long(value)
