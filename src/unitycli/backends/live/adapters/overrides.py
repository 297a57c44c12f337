"""Lists, applies and reverts the overrides of a prefab instance in the Editor."""

from collections.abc import Sequence
from typing import Any

from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.backends.live.codec.property_values import ValueCodec
from unitycli.backends.live.link.turn import Ask
from unitycli.engine.prefabs import Override
from unitycli.engine.values import Value
from unitycli.errors import not_allowed

# What others may point at or depend on comes first, and goes last.
_APPLY_ORDER = ("added_object", "added_component", "property", "removed_component", "removed_object")
_REVERT_ORDER = ("removed_object", "removed_component", "property", "added_component", "added_object")


def listed(ask: Ask, ids: EditorIds, codec: ValueCodec, root: int) -> list[Override]:
    """Lists the overrides of the instance whose root has this Editor id."""
    reply = ask("override.list", id=root)
    nodes = NodeRows(reply, ids)

    def value(sent: dict[str, Any] | None) -> Value:
        if not sent:
            return sent
        return codec.decode(sent.get("value"), codec.type_of(sent["shape"]), nodes)

    return [
        Override(
            kind=row["kind"],
            target=ids.public(row["target"]),
            owner=ids.public(row["owner"]),
            type=row["type"],
            name=row["name"],
            value=value(row.get("value")),
            source_value=value(row.get("sourceValue")),
            default=row.get("isDefault", False),
            key=str(row.get("subject", "")),
        )
        for row in reply["rows"]
    ]


def remove(
    ask: Ask, ids: EditorIds, codec: ValueCodec, root: int, overrides: Sequence[Override], prefab_path: str | None
) -> None:
    """Applies overrides to a prefab or, with no path, reverts them. It raises if Unity silently leaves one."""
    if prefab_path:
        verb, ordered = "apply", _in_order(overrides, _APPLY_ORDER, destroying="removed_component")
    else:
        verb, ordered = "revert", _in_order(overrides, _REVERT_ORDER, destroying="added_component")
    rows = [
        {"kind": each.kind, "target": ids.raw(each.target), "name": each.name, "subject": int(each.key or 0)}
        for each in ordered
    ]
    ask(f"override.{verb}", id=root, overrides=rows, path=prefab_path)
    wanted = {_identity(each) for each in overrides}
    if left := [each for each in listed(ask, ids, codec, root) if _identity(each) in wanted]:
        shown = ", ".join(f"{each.type.rpartition('.')[2]} {each.name or each.kind}" for each in left[:5])
        cause = " A prefab cannot refer to an object of the scene." if prefab_path else ""
        raise not_allowed(f"Unity did not {verb} {shown}, so nothing was changed.{cause} The console says more.")


def _in_order(overrides: Sequence[Override], kinds: Sequence[str], *, destroying: str) -> list[Override]:
    """Sorts by kind. Components that will be destroyed go last to first, since each comes after those it requires."""
    destroyed = [each for each in overrides if each.kind == destroying]
    others = [each for each in overrides if each.kind != destroying]
    return sorted([*others, *reversed(destroyed)], key=lambda each: kinds.index(each.kind))


def _identity(override: Override) -> tuple[object, ...]:
    return (override.kind, override.target, override.name, override.key)
