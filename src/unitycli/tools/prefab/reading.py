"""What a prefab asset holds."""

from collections.abc import Iterator
from typing import Annotated, TypeAlias

from unitycli.engine import geometry
from unitycli.engine.geometry import Pose
from unitycli.errors import invalid
from unitycli.port import Node, Scope
from unitycli.toolkit import Args, AssetPath, Capability, Context, Effect, Result, Tool, arg
from unitycli.toolkit.paging import PageSize, fitting
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.summaries import instance_facts, numbers

tool = Tool(
    "prefab",
    "Read, create and edit prefabs and variants; list, apply and revert the overrides of instances.",
    Capability.ReadOnly | Capability.WriteAssets | Capability.SceneMutation,
)

PrefabPath: TypeAlias = Annotated[AssetPath, arg("The .prefab asset.", positional=True)]

# JSON readers, ours included, refuse nesting much deeper than this.
_DEEPEST_TREE = 100


def inner_node(area: Area, path: str | None, parameter: str) -> Node:
    """A path from the root, with or without the root's name; a single name is also sought among all descendants."""
    root = area.prefab_root()
    path = (path or "").replace("\\", "/").strip("/") if '"' not in (path or "") else str(path)
    if path in ("", root.name, root.path):
        return root
    if len(exact := area.by_path(path)) == 1 and "/" in path:
        return exact[0]
    return area.resolve(path.removeprefix(f"{root.path}/"), parameter)


def _node_shape(node: Node, pose: Pose) -> Result:
    return {
        "name": node.name,
        "path": node.path,
        "activeSelf": node.active_self,
        "localPosition": numbers(pose.position),
        "localRotation": numbers(geometry.to_euler(pose.rotation)),
        "localScale": numbers(pose.scale),
        "components": [component.type for component in node.components],
        "childCount": node.child_count,
        **instance_facts(node),
    }


def prefab_facts(area: Area) -> Result:
    path = str(area.scope.prefab)
    nodes = area.stage.hierarchy(None, None, 0, None).nodes
    root, asset = nodes[0], area.editor.assets.get(path)
    return {
        "path": path,
        "guid": asset.guid if asset else "",
        "asset_type": "Variant" if root.instance else "Regular",
        "node_count": len(nodes),
        "component_count": sum(len(node.components) for node in nodes),
        "root": {**_node_shape(root, area.stage.poses([root.id])[0]), "tag": root.tag, "layer": root.layer},
    }


def prefab_area(ctx: Context, path: str) -> Area:
    return Area(ctx, Scope(prefab=path))


class GetInfo(Args, kw_only=True):
    prefab_path: PrefabPath


@tool.action("get_info", Effect.READ, example="prefab info Assets/Prefabs/Crate.prefab", short_names=("info",))
def get_info(ctx: Context, args: GetInfo) -> Result:
    """Show a prefab's kind, size and root."""
    return {"prefab": prefab_facts(Area.open(ctx, None, args.prefab_path))}


class GetHierarchy(GetInfo, kw_only=True):
    root: Annotated[str | None, arg("Only this object and what is under it.")] = None
    depth: Annotated[int | None, arg("At most this many levels below the first.", ge=0)] = None
    page_size: PageSize = None


@tool.action("get_hierarchy", Effect.READ, example="prefab tree Assets/Prefabs/Crate.prefab", short_names=("tree",))
def get_hierarchy(ctx: Context, args: GetHierarchy) -> Result:
    """Show a prefab's objects as a tree. If they do not all fit, the deepest are left out."""
    area = Area.open(ctx, None, args.prefab_path)
    if args.depth is not None and args.depth > _DEEPEST_TREE:
        raise invalid("depth", f"A tree goes {_DEEPEST_TREE} levels deep. Use `root`, or `scene get_hierarchy`.")
    top = inner_node(area, args.root, "root")
    nodes = area.stage.hierarchy(top.id, args.depth, 0, None).nodes
    by_level = [node for node in sorted(nodes, key=lambda node: node.depth) if node.depth - top.depth <= _DEEPEST_TREE]
    rows = fitting(_rows(area, by_level[: args.page_size]), args.page_size)
    by_id = {node.id: row for node, row in zip(by_level, rows, strict=False)}
    for node, row in zip(by_level[1:], rows[1:], strict=False):
        by_id[node.parent or 0]["children"].append(row)
    result = {"prefab_path": area.scope.prefab, "totalCount": len(nodes), "returnedCount": len(rows)}
    if len(rows) < len(nodes):
        ctx.warnings.append(
            f"{len(nodes) - len(rows)} objects are left out, under those whose `children` are fewer than their"
            " `childCount`. Ask for one of these as `root`, or give a `page_size`."
        )
    return {**result, "hierarchy": rows[0]}


def _rows(area: Area, nodes: list[Node]) -> Iterator[Result]:
    for start in range(0, len(nodes), 256):
        part = nodes[start : start + 256]
        for node, pose in zip(part, area.stage.poses([node.id for node in part]), strict=True):
            yield {**_node_shape(node, pose), "children": []}
