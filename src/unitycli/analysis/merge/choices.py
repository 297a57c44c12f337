"""Turns a person's choice for a conflict into the text of its hunks."""

from typing import Any

from unitycli.analysis.merge.entries import block_of, child, start_of
from unitycli.analysis.merge.markers import OURS, THEIRS, Conflict, Hunk
from unitycli.errors import invalid
from unitycli.formats.unityyaml import FlowMap, Reference, UnityFile, parse_float


def taken(conflict: Conflict, hunks: list[Hunk], take: str) -> dict[Hunk, str]:
    """`take` is `ours`, `theirs` or `both`, which keeps our items and then theirs."""
    if take != "both":
        return {each: each.texts[OURS if take == "ours" else THEIRS] for each in hunks}
    is_list_part = conflict.kind == "changed" and conflict.property.endswith("]") and len(hunks) == 1
    are_items = all(text.lstrip(" ").startswith("- ") for text in hunks[0].texts[OURS:])
    if conflict.kind != "inserted" and not (is_list_part and are_items and not _has_identity(hunks[0])):
        raise invalid("take", f"Conflict {conflict.number} is not about new items of a list. Take ours or theirs.")
    return {each: each.texts[OURS] + each.texts[THEIRS] for each in hunks}


def _has_identity(hunk: Hunk) -> bool:
    """An override or a managed object may stand in its list only once."""
    return hunk.texts[OURS].lstrip(" ").startswith(("- target: ", "- rid: "))


def with_value(conflict: Conflict, hunks: list[Hunk], value: Any) -> dict[Hunk, str]:
    """Sets a scalar, a vector, a colour or a reference. The value must have the form that both sides have."""
    sides = [text for text in hunks[0].texts[OURS:] if text]
    if conflict.kind != "changed" or len(hunks) > 1:
        raise invalid("value", f"Conflict {conflict.number} is about more than one value. Take ours or theirs.")
    field = "objectReference" if isinstance(value, dict) else "value"
    entries = [child(text, field) if child(text, "propertyPath") else text for text in sides]
    old = [_parsed(entry) for entry in entries if not block_of(entry)]
    if len(old) < len(entries) or None in old:
        raise invalid("value", f"Conflict {conflict.number} is about more than one value. Take ours or theirs.")
    file = UnityFile.parse_meta(b"value: ''\n")
    file.main.set("value", _fitted(value, old, is_name=conflict.property.endswith("m_Name")))
    start = start_of(entries[0]).rstrip(" ")
    indent = " " * (len(start) - len(start.lstrip(" -")))
    first, *further = file.to_bytes().decode().removeprefix("value:").split("\n")
    entry = "\n".join([start + first, *(indent + line if line.startswith(" ") else line for line in further)])
    return {hunks[0]: sides[0].replace(entries[0], entry, 1)}


def _parsed(entry: str) -> Any:
    text = entry[len(start_of(entry)) :]
    indent = entry[: len(entry) - len(entry.lstrip(" "))]
    has_several_items = f"\n{indent}- " in text
    return None if has_several_items else UnityFile.parse_meta(f"value: {text}".encode()).main.field("value")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) or parse_float(value) is not None


def _fitted(value: Any, old: list[Any], *, is_name: bool) -> Any:
    model = old[0]
    if isinstance(model, Reference):
        given = value if isinstance(value, dict) else {}
        file_id, guid, kind = given.get("fileID"), given.get("guid", ""), given.get("type", 0)
        if type(file_id) is int and type(kind) is int and isinstance(guid, str) and len(guid) in (0, 32):
            return Reference(file_id, guid, kind)
        raise invalid("value", 'Give a reference, such as {"fileID": 0} or {"fileID": 1, "guid": "...", "type": 2}.')
    if isinstance(model, dict):
        members = [value.get(key) for key in model] if isinstance(value, dict) and len(value) == len(model) else value
        if isinstance(members, list) and len(members) == len(model) and all(map(_is_number, members)):
            return FlowMap(zip(model, members, strict=True))
        raise invalid("value", f"Give {len(model)} numbers, for {', '.join(model)}.")
    if not isinstance(value, str | int | float):
        raise invalid("value", "Give a number or a text.")
    if all(map(_is_number, old)) and not is_name and not _is_number(value):
        raise invalid("value", f"Give a number: both sides have one, and {value!r:.80} is none.")
    return value
