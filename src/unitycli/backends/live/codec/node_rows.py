"""Builds hierarchy paths, nodes and references from the rows that the package sends."""

from typing import Any, NamedTuple

from unitycli.backends.live.codec.ids import EditorIds
from unitycli.engine import hierarchy_paths
from unitycli.engine.values import Ref
from unitycli.port import Component, InstanceRoot, Node

MISSING_SCRIPT = "MonoBehaviour(missing)"


class _Position(NamedTuple):
    parent: int
    name: str
    path: str
    depth: int
    sibling_index: int


class NodeRows:
    """Reads the rows of one reply, whose `places` list each GameObject that it mentions, parents first."""

    def __init__(self, reply: dict[str, Any], ids: EditorIds) -> None:
        self._ids = ids
        self._positions: dict[int, _Position] = {}
        for raw, parent, name, twin, index in reply["places"]:
            path, depth = hierarchy_paths.step(name, twin), 0
            if above := self._positions.get(parent):
                path, depth = f"{above.path}/{path}", above.depth + 1
            self._positions[raw] = _Position(parent, name, path, depth, index)

    def path(self, raw: int) -> str:
        """Gives the hierarchy path of the GameObject with this Editor id."""
        return self._positions[raw].path

    def node(self, row: list[Any]) -> Node:
        raw, child_count, active_self, active_in_hierarchy, tag, layer, scene, components, instance = row
        position, public = self._positions[raw], self._ids.public
        self._ids.classes.update(components)
        return Node(
            id=public(raw),
            name=position.name,
            path=position.path,
            parent=public(position.parent) if position.parent else None,
            depth=position.depth,
            sibling_index=position.sibling_index,
            child_count=child_count,
            active_self=active_self,
            active_in_hierarchy=active_in_hierarchy,
            tag=tag,
            layer=layer,
            scene=scene,
            components=tuple(Component(public(each), name or MISSING_SCRIPT) for each, name in components),
            instance=InstanceRoot(*instance) if instance else None,
        )

    def ref(self, sent: dict[str, Any]) -> Ref:
        if sent.get("missing"):
            return Ref(missing=True)
        return Ref(
            id=self._ids.public(sent["id"]),
            guid=sent.get("guid", ""),
            file_id=sent["fileId"],
            name=sent["name"],
            type=sent["type"],
            asset=sent.get("asset", ""),
            path=self.path(sent["place"]) if sent["place"] else "",
        )
