"""The overrides of a prefab instance in the Editor."""

from collections.abc import Sequence
from typing import Any

from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.engine.prefabs import Override
from unitycli.engine.values import Value
from unitycli.errors import not_allowed

# What others may point at or depend on comes first, and goes last.
_APPLY_ORDER = ("added_object", "added_component", "property", "removed_component", "removed_object")
_REVERT_ORDER = ("removed_object", "removed_component", "property", "added_component", "added_object")


def listed(live: LiveTransaction, root: int) -> list[Override]:
    reply = live.ask("override.list", id=root)
    places = NodeRows(reply, live.ids)

    def value(sent: dict[str, Any] | None) -> Value:
        return sent and live.values.decode(sent.get("value"), live.values.type_of(sent["shape"]), places)

    return [
        Override(
            kind=row["kind"],
            target=live.ids.public(row["target"]),
            owner=live.ids.public(row["owner"]),
            type=row["type"],
            name=row["name"],
            value=value(row.get("value")),
            source_value=value(row.get("sourceValue")),
            default=row.get("isDefault", False),
            key=str(row.get("subject", "")),
        )
        for row in reply["rows"]
    ]


def remove(live: LiveTransaction, root: int, overrides: Sequence[Override], prefab_path: str | None) -> None:
    """Applies them to a prefab or, with no path, reverts them."""
    verb, order = ("apply", _APPLY_ORDER) if prefab_path else ("revert", _REVERT_ORDER)
    # A component comes after those that it requires, so it must go before them.
    going = "removed_component" if prefab_path else "added_component"
    ranked = sorted(
        enumerate(overrides), key=lambda it: (order.index(it[1].kind), -it[0] if it[1].kind == going else 0)
    )
    rows = [
        {"kind": each.kind, "target": live.ids.raw(each.target), "name": each.name, "subject": int(each.key or 0)}
        for _, each in ranked
    ]
    live.ask(f"override.{verb}", id=root, overrides=rows, path=prefab_path)
    wanted = {_identity(each) for each in overrides}
    if left := [each for each in listed(live, root) if _identity(each) in wanted]:
        shown = ", ".join(f"{each.type.rpartition('.')[2]} {each.name or each.kind}" for each in left[:5])
        cause = " A prefab cannot refer to an object of the scene." if prefab_path else ""
        raise not_allowed(f"Unity did not {verb} {shown}, so nothing was changed.{cause} The console says more.")


def _identity(override: Override) -> tuple[object, ...]:
    return (override.kind, override.target, override.name, override.key)
