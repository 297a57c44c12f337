"""The table in which a script keeps the objects of its [SerializeReference] fields."""

from typing import Any

from unitycli.formats.unityyaml.values import FlowMap, value_at

TABLE = "references"
# An override names an entry as `managedReferences[rid]`.
OVERRIDE_ROOT = "managedReferences"
NULL_RID = "-2"


def is_table(raw: Any) -> bool:
    return isinstance(raw, dict) and "version" in raw and ("RefIds" in raw or raw["version"] == "1")


def is_field(raw: Any) -> bool:
    return isinstance(raw, dict) and len(raw) == 1 and "rid" in raw


def is_old(data: dict[str, Any]) -> bool:
    """Before Unity 2021.2 the table was keyed by position, in hex, and a field held an `id`."""
    return bool(value_at(data, (TABLE, "version")) == "1")


def entries_of(data: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The entries of an object's table, by rid or position."""
    if not is_table(table := data.get(TABLE, "")):
        return {}
    if is_old(data):
        return {key.lstrip("0") or "0": entry for key, entry in table.items() if isinstance(entry, dict)}
    listed = table["RefIds"] if isinstance(table["RefIds"], list) else ()
    return {str(entry["rid"]): entry for entry in listed if isinstance(entry, dict) and "rid" in entry}


def table_with(data: dict[str, Any], entries: list[dict[str, Any]]) -> dict[str, Any]:
    return {**(data[TABLE] if is_table(data.get(TABLE)) else {"version": "2"}), "RefIds": entries}


def type_of(entry: dict[str, Any]) -> str:
    """`Assembly Namespace.Class`; empty for the entry that stands for null."""
    assembly, namespace, name = (value_at(entry, ("type", part)) or "" for part in ("asm", "ns", "class"))
    return name and f"{assembly} {'.'.join(filter(None, (namespace, name)))}"


def new_entry(rid: str, type_text: str, data: dict[str, Any] | None = None) -> dict[str, Any]:
    # The arguments of a generic class have spaces and dots of their own.
    head, tick, arguments = type_text.partition("`")
    assembly, _, full_name = head.rpartition(" ")
    namespace, _, name = full_name.rpartition(".")
    entry = {"rid": rid, "type": FlowMap({"class": name + tick + arguments, "ns": namespace, "asm": assembly})}
    return entry if rid == NULL_RID else entry | {"data": data or ""}
