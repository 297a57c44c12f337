"""Hierarchy paths, nodes and references, from the rows that the package sends."""

from typing import Any, NamedTuple

from unitycli.backends.live.codec.ids import Ids
from unitycli.engine import hierarchy_paths
from unitycli.engine.values import Ref
from unitycli.port import Component, InstanceRoot, Node

MISSING_SCRIPT = "MonoBehaviour(missing)"


class _Place(NamedTuple):
    parent: int
    name: str
    path: str
    depth: int
    sibling_index: int


class NodeRows:
    """Where the objects of one reply are."""

    def __init__(self, reply: dict[str, Any], ids: Ids) -> None:
        self._ids = ids
        self._places: dict[int, _Place] = {}
        for raw, parent, name, twin, index in reply["places"]:
            step = hierarchy_paths.step(name, twin)
            above = self._places.get(parent)
            path, depth = (f"{above.path}/{step}", above.depth + 1) if above else (step, 0)
            self._places[raw] = _Place(parent, name, path, depth, index)

    def path(self, raw: int) -> str:
        return self._places[raw].path

    def node(self, row: list[Any]) -> Node:
        raw, child_count, active_self, active_in_hierarchy, tag, layer, scene, components, instance = row
        place, public = self._places[raw], self._ids.public
        self._ids.classes.update(components)
        return Node(
            id=public(raw),
            name=place.name,
            path=place.path,
            parent=public(place.parent) if place.parent else None,
            depth=place.depth,
            sibling_index=place.sibling_index,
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
