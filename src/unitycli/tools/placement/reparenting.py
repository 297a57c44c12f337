"""Gives an object another parent, and keeps where it is in the world and how large."""

from collections.abc import Collection
from typing import Any, cast

from unitycli.engine.geometry import Pose
from unitycli.errors import ToolError
from unitycli.port import Node
from unitycli.tools.placement.placing import Placement
from unitycli.tools.targets.area import Area

_LAYOUT_GROUP = "UnityEngine.UI.LayoutGroup"


def move_keeping_world(area: Area, node: Node, parent: Node | None, index: int | None, given: Collection[str]) -> Node:
    """Reparents a GameObject. `given` has those of `position`, `rotation` and `scale` that the caller sets later."""
    before = Placement(area.stage, node.id, unflatten=True)
    if before.local.size is not None and "position" not in given:
        _require_known_rectangles(area, node, parent, before.lineage)
    moved = area.node(area.stage.reparent(node.id, parent.id if parent else None, index))
    after = Placement(area.stage, moved.id, unflatten=True)
    if lost := sorted(after.keep_world(before.world).difference(given)):
        raise _cannot_keep(f"The {lost[0]} of '{node.path}' is inside a model")
    old, new = before.local.size, after.local.size
    if old and new and old != new:
        # Stretched anchors would take the size from the new parent.
        properties, transform = area.editor.properties, moved.components[0].id
        (delta,) = properties.read(transform, ["m_SizeDelta"])
        now = cast(Any, delta.value)
        wanted = {axis: round(now[axis] + old[at] - new[at], 4) for at, axis in enumerate("xy")}
        properties.write(transform, [(delta, cast(Any, wanted))])
    return moved


def _require_known_rectangles(area: Area, node: Node, parent: Node | None, lineage: list[Pose]) -> None:
    others = area.stage.lineage(parent.id) if parent else []
    if not any(pose.size is not None and pose.guessed for pose in (*lineage, *others)):
        return
    if parent and any(area.editor.types.is_a(part.type, _LAYOUT_GROUP) for part in parent.components):
        return
    old = [*reversed(area.ancestors(node)), node]
    new = [*reversed(area.ancestors(parent)), parent] if parent else []
    shared = sum(one.id == other.id for one, other in zip(old[:-1], new, strict=False))
    for nodes, poses in ((old, lineage), (new, others)):
        for depth, (each, pose) in enumerate(zip(nodes, poses, strict=True)):
            # What the two parents share moves both alike, but anchors go by the size of the nearest such rectangle.
            is_misplaced = "position" in pose.guessed and depth >= shared
            is_missized = "size" in pose.guessed and depth >= shared - 1 and each is not node
            if pose.size is not None and (is_misplaced or is_missized):
                raise _cannot_keep(f"The rectangle of '{each.path}' is worked out by a layout")


def _cannot_keep(cause: str) -> ToolError:
    return ToolError(
        "editor_required",
        f"{cause}, so the files do not show enough to keep the world pose. Pass keep_world=false to keep the local "
        "one, or start the Editor with `unitycli editor open`.",
    )
