"""Reads and builds the table in which a script keeps the objects of its [SerializeReference] fields."""

from typing import Any

from unitycli.formats.unityyaml.values import FlowMap, value_at

TABLE = "references"
# An override names an entry as `managedReferences[rid]`.
OVERRIDE_ROOT = "managedReferences"
NULL_RID = "-2"


def is_table(raw: Any) -> bool:
    """Says whether a value is such a table, and not a script's own field called `references`."""
    return isinstance(raw, dict) and "version" in raw and ("RefIds" in raw or raw["version"] == "1")


def is_field(raw: Any) -> bool:
    """Says whether a value is a [SerializeReference] field, which names an entry of the table: `{rid: N}`."""
    return isinstance(raw, dict) and len(raw) == 1 and "rid" in raw


def is_old(data: dict[str, Any]) -> bool:
    """Says whether an object's table is from before Unity 2021.2: keyed by position, in hex, with an `id` in fields."""
    return bool(value_at(data, (TABLE, "version")) == "1")


def entries_of(data: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Returns the entries of an object's table, by rid or position."""
    table = data.get(TABLE, "")
    if not is_table(table):
        return {}
    if is_old(data):
        return {key.lstrip("0") or "0": entry for key, entry in table.items() if isinstance(entry, dict)}
    listed = table["RefIds"] if isinstance(table["RefIds"], list) else ()
    return {str(entry["rid"]): entry for entry in listed if isinstance(entry, dict) and "rid" in entry}


def table_with(data: dict[str, Any], entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns a copy of an object's table, or a new table, that has these entries."""
    table = data[TABLE] if is_table(data.get(TABLE)) else {"version": "2"}
    return {**table, "RefIds": entries}


def type_of(entry: dict[str, Any]) -> str:
    """Returns an entry's type as `Assembly Namespace.Class`; an empty string for the entry that stands for null."""
    assembly, namespace, name = (value_at(entry, ("type", part)) or "" for part in ("asm", "ns", "class"))
    if not name:
        return ""
    return f"{assembly} {namespace}.{name}" if namespace else f"{assembly} {name}"


def new_entry(rid: str, type_text: str, data: dict[str, Any] | None = None) -> dict[str, Any]:
    """Builds an entry for a type that is spelt as `type_of` gives it."""
    # The arguments of a generic class have spaces and dots of their own.
    head, tick, arguments = type_text.partition("`")
    assembly, _, full_name = head.rpartition(" ")
    namespace, _, name = full_name.rpartition(".")
    entry = {"rid": rid, "type": FlowMap({"class": name + tick + arguments, "ns": namespace, "asm": assembly})}
    return entry if rid == NULL_RID else entry | {"data": data or ""}
