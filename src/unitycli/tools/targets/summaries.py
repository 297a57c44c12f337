"""How objects, components and numbers appear in results."""

import math
from collections.abc import Iterable

from unitycli.engine import geometry
from unitycli.port import Component, Node
from unitycli.toolkit import Result
from unitycli.tools.placement.positions import to_world
from unitycli.tools.targets.area import Area


def number(value: float) -> float | int | str:
    """JSON has no NaN or Infinity, and the wire format writes a whole float without `.0`."""
    if math.isfinite(value):
        return int(value) if value == int(value) and abs(value) < 1e15 else value
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def rounded(value: float) -> float:
    """A computed number without the noise that 32-bit inputs put into it."""
    return float(f"{value:.7g}") if abs(value) >= 1 else round(value, 6) + 0.0


def numbers(values: Iterable[float]) -> list[float | int | str]:
    return [number(value) for value in values]


def short_name(type_name: str) -> str:
    return type_name.rpartition(".")[2]


def object_ref(node: Node) -> Result:
    return {"instanceId": node.id, "instanceID": node.id, "name": node.name, "path": node.path}


def component_summary(node: Node, component: Component) -> Result:
    ids = {"instanceId": component.id, "instanceID": component.id}
    return {**ids, "type": component.type, "gameObject": object_ref(node)}


def instance_facts(node: Node) -> Result:
    return {"prefab": {"source": node.instance.source, "kind": node.instance.kind}} if node.instance else {}


def object_summary(area: Area, node: Node) -> Result:
    *above, pose = area.stage.lineage(node.id)
    space = geometry.Space(above)
    position = to_world(space, pose.position) if above else pose.position
    if area.scope.prefab:
        home: Result = {"scene": "", "scenePath": "", "prefabPath": area.scope.prefab}
    else:
        scene = area.editor.scenes.info(node.scene)
        home = {"scene": scene.name, "scenePath": scene.path}
    return {
        **object_ref(node),
        "activeSelf": node.active_self,
        "activeInHierarchy": node.active_in_hierarchy,
        "tag": node.tag,
        "layer": node.layer,
        "layerName": area.editor.settings.layers()[node.layer % 32],
        "parentInstanceId": node.parent or 0,
        "parentInstanceID": node.parent or 0,
        **home,
        "position": numbers(position),
        "rotation": numbers(geometry.to_euler(space.rotation_to_world(pose.rotation))),
        "scale": numbers(pose.scale),
        "siblingIndex": node.sibling_index,
        **instance_facts(node),
    }
