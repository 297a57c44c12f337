"""The overrides of prefab instances: list, apply, revert, and unpack."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from unitycli.engine.prefabs import ROOT_POSE_FIELDS, Override
from unitycli.engine.values import ObjectId
from unitycli.errors import ToolError, invalid, missing, not_allowed, not_found
from unitycli.port import Node
from unitycli.toolkit import AssetPath, Context, Effect, ObjectRef, Result, Scoped, arg
from unitycli.toolkit.paging import Cursor, PageSize, fitting, page_facts
from unitycli.tools.breakage.removals import warn_of_outer_uses, watching_file_ids
from unitycli.tools.object_edits.components import TRANSFORM, broken_rules
from unitycli.tools.prefab.reading import tool
from unitycli.tools.properties.presenting import present
from unitycli.tools.properties.transforms import RECT_TRANSFORM
from unitycli.tools.targets.area import Area, SearchMethod
from unitycli.tools.targets.summaries import object_ref, short_name

# How the count of a type changes when such an override is taken away.
_OF_COMPONENTS = {"added_component": -1, "removed_component": 1}
_OWN_FIELDS = {"UnityEngine.GameObject": ("m_Name",), TRANSFORM: ROOT_POSE_FIELDS, RECT_TRANSFORM: ROOT_POSE_FIELDS}


class InInstance(Scoped, kw_only=True):
    target: Annotated[
        ObjectRef | None, arg("An instance, or an object in one; in a variant, its root by default.", positional=True)
    ] = None
    search_method: Annotated[SearchMethod | None, arg("Forces how `target` is read.")] = None


class Selection(InInstance, kw_only=True):
    component_type: Annotated[str | None, arg("Only overrides of this class.")] = None
    property: Annotated[str | None, arg("Only overrides of this property.", min_length=1)] = None
    kind: Annotated[
        Literal["property", "added_component", "removed_component", "added_object", "removed_object"] | None,
        arg("Only overrides of this kind."),
    ] = None


def _instance(ctx: Context, args: InInstance) -> tuple[Area, Node, Node]:
    """The area, the target, and the root of the instance that it is in."""
    area = Area.open(ctx, args.scene, args.prefab_path)
    if args.target is None and not area.scope.prefab:
        raise missing("target")
    node = area.prefab_root() if args.target is None else area.resolve(args.target, "target", args.search_method)
    if (root := area.stage.instance_root(node.id)) is None:
        raise invalid("target", f"'{node.path}' is not part of a prefab instance.")
    return area, node, area.node(root)


def _selected(area: Area, node: Node, root: Node, args: Selection, *, defaults: bool) -> list[Override]:
    found = area.stage.overrides(root.id)
    if node.id != root.id:
        below = {inner.id for inner in area.stage.hierarchy(node.id, None, 0, None).nodes}
        found = [override for override in found if override.owner in below]
    return [
        override
        for override in found
        if args.kind in (None, override.kind)
        and args.component_type in (None, override.type, short_name(override.type))
        and (_concerns(area, override, args.property) if args.property else defaults or not override.default)
    ]


def _concerns(area: Area, override: Override, name: str) -> bool:
    if override.kind != "property":
        return False
    try:
        path = area.editor.properties.read(override.target, [name])[0].path or name
    except ToolError:
        path = name
    return f"{override.name}.".startswith(f"{path}.")


def _rows(area: Area, overrides: list[Override]) -> list[Result]:
    rows = []
    for override, owner in zip(overrides, area.stage.get([override.owner for override in overrides]), strict=True):
        row: Result = {"kind": override.kind, "path": owner.path if owner else "", "type": override.type}
        if override.kind == "property":
            row["property"] = override.name
            row["value"] = present(area.editor, override.value, brief=True)
            row["sourceValue"] = present(area.editor, override.source_value, brief=True)
        elif override.name:
            row["name"] = override.name
        rows.append(row | {"default": True} if override.default else row)
    return rows


class GetOverrides(Selection, kw_only=True):
    include_default: Annotated[bool, arg("Also the root's name and place, which every instance overrides.")] = False
    page_size: PageSize = None
    cursor: Cursor = 0


@tool.action("get_overrides", Effect.READ, example='prefab overrides "Crate A"', short_names=("overrides",))
def get_overrides(ctx: Context, args: GetOverrides) -> Result:
    """List how an instance, or an object in it with its children, differs from its prefab."""
    area, node, root = _instance(ctx, args)
    found = _selected(area, node, root, args, defaults=args.include_default)
    rows = fitting(_rows(area, found[args.cursor :][: args.page_size or 500]), args.page_size)
    return {
        "instance": object_ref(root),
        "levels": area.stage.levels(node.id) or area.stage.levels(root.id),
        **page_facts(len(found), args.cursor, len(rows)),
        "overrides": rows,
    }


def _places_root(area: Area, override: Override, level: str) -> bool:
    """Whether it names or places the root of a nested prefab. As in Unity, that stays with the instance."""
    if override.kind != "property" or override.name.partition(".")[0] not in _OWN_FIELDS.get(override.type, ()):
        return False
    instance, levels = area.node(override.owner).instance, area.stage.levels(override.owner)
    return instance is not None and instance.source in levels and level in levels[levels.index(instance.source) :]


def _require_whole_sets(area: Area, root: Node, chosen: list[Override], op: str) -> None:
    """Some of an object's added and removed components may not be able to go without the others."""
    owners = {each.owner for each in chosen if each.kind in _OF_COMPONENTS}
    everything = area.stage.overrides(root.id) if owners else []
    for node in map(area.node, owners):

        def without(overrides: Iterable[Override], node: Node = node) -> set[str]:
            names = Counter(part.type for part in node.components)
            for each in overrides:
                names[each.type] += _OF_COMPONENTS.get(each.kind, 0) * (each.owner == node.id)
            return broken_rules(area.editor, list(names.elements()))

        left = chosen if op == "revert" else (each for each in everything if each not in chosen)
        if broken := sorted(without(left) - without([]) - without(everything)):
            raise not_allowed(
                f"'{node.path}' would have {broken[0]}. Leave out `component_type` and `kind` to {op} both."
            )


def _chosen(area: Area, node: Node, root: Node, args: Selection, op: str, level: str | None = None) -> list[Override]:
    found = _selected(area, node, root, args, defaults=False)
    if level and not args.property:
        found = [override for override in found if not _places_root(area, override, level)]
    if not found:
        raise not_found(f"'{node.path}' has no such overrides to {op}. `prefab get_overrides` lists them.")
    if args.kind or args.component_type:
        _require_whole_sets(area, root, found, op)
    return found


def _announce(area: Area, root: Node, chosen: list[Override], op: str) -> Result:
    rows = _rows(area, chosen)
    area.ctx.intend(*({"op": op, "target": row["path"], **row} for row in rows))
    return {"instance": object_ref(root), "count": len(rows), "overrides": fitting(rows, None)}


def _added(overrides: list[Override]) -> list[ObjectId]:
    return [each.target for each in overrides if each.kind in ("added_object", "added_component")]


class Apply(Selection, kw_only=True):
    apply_to: Annotated[
        AssetPath | None, arg("One of the object's prefab levels; the outermost by default.", min_length=1)
    ] = None


@tool.action("apply_overrides", Effect.ASSETS, destructive=True, short_names=("apply",))
def apply_overrides(ctx: Context, args: Apply) -> Result:
    """Move overrides into the prefab, or into one that is nested in it or that it derives from."""
    area, node, root = _instance(ctx, args)
    levels = area.stage.levels(node.id)
    for above in [] if levels else area.ancestors(node):
        levels = levels or area.stage.levels(above.id)
    if "/" not in levels[0]:
        raise not_found(f"The prefab of '{root.path}' is missing, so it cannot take overrides.")
    level = area.editor.assets.guard(args.apply_to or levels[0], write=True)
    if level not in levels:
        raise invalid("apply_to", f"'{node.path}' comes through {', '.join(levels)}, not '{level}'.", levels=levels)
    if not level.lower().endswith(".prefab"):
        raise not_allowed(f"'{level}' is a model, which cannot take overrides. Make a variant of it instead.")
    found = _chosen(area, node, root, args, "apply", level)
    removals = [each for each in found if each.kind in ("removed_object", "removed_component")]
    warn_of_outer_uses(ctx, level, area.stage.removed_in(removals, level))
    result = _announce(area, root, found, "apply")
    with watching_file_ids(ctx, area.scope.prefab, _added(found)):
        area.stage.apply(root.id, found, level)
    return {"applied_to": level, **result}


@tool.action("revert_overrides", Effect.OBJECTS, destructive=True, short_names=("revert",))
def revert_overrides(ctx: Context, args: Selection) -> Result:
    """Drop overrides. The root keeps its name and place unless `property` names them."""
    area, node, root = _instance(ctx, args)
    found = _chosen(area, node, root, args, "revert")
    warn_of_outer_uses(ctx, area.scope.prefab, _added(found))
    result = _announce(area, root, found, "revert")
    area.stage.revert(root.id, found)
    return result


class Unpack(InInstance, kw_only=True):
    completely: Annotated[bool, arg("Also unpack the instances inside it, and a variant's base.")] = False


@tool.action("unpack", Effect.OBJECTS, example='prefab unpack "Crate B"')
def unpack(ctx: Context, args: Unpack) -> Result:
    """Turn an instance into plain objects."""
    area, node, root = _instance(ctx, args)
    if node.id != root.id:
        raise invalid("target", f"Only a whole instance can be unpacked. '{node.path}' is part of '{root.path}'.")
    ctx.intend({"op": "unpack", "target": root.path, "completely": args.completely})
    with watching_file_ids(ctx, area.scope.prefab, [root.id]):
        unpacked = area.node(area.stage.unpack(root.id, args.completely))
    return {"completely": args.completely, "gameObject": object_ref(unpacked)}
