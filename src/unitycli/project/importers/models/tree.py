"""Arranges a model file's nodes as Unity does: under one root, sorted, and with names that tell them apart."""

import re
from collections import Counter

from msgspec import Struct

from unitycli.formats.model_files import ModelFile, ModelNode, UnreadableModel
from unitycli.project.importers.models.settings import COPIED_AVATAR, HUMANOID, ROOT_NODE, ROOT_PATH, ModelSettings

MAX_PATH_LENGTH = 16_000
_BONES = ("LimbNode", "Limb", "Root")
_SORT_STEP = re.compile(r"([0-9]{1,18})|(.)", re.DOTALL)
_ODD_NAME = re.compile(r"[/\\\x00-\x1f\ufffd]|\A(?:\s|\Z)|\s\Z")
# The settings under which it is not established what the tree is.
_NOT_ESTABLISHED = {
    "meshes.bakeAxisConversion": "Bake Axis Conversion",
    "animations.optimizeGameObjects": "Optimize Game Objects",
}


class PlacedNode(Struct, eq=False):
    """A node as a GameObject."""

    node: ModelNode
    parent: "PlacedNode | None" = None
    name: str = ROOT_NODE  # by which generation 1 knows it
    path: str = ROOT_PATH  # by which generation 2 knows it
    children: "list[PlacedNode]" = []

    def ancestry(self) -> "list[PlacedNode]":
        """Lists the nodes from the root down to itself."""
        chain = [self]
        while parent := chain[-1].parent:
            chain.append(parent)
        return chain[::-1]


def require_known_settings(settings: ModelSettings) -> None:
    for path, label in _NOT_ESTABLISHED.items():
        if settings.number(path):
            raise UnreadableModel(f"it is imported with {label}")
    if settings.avatar == COPIED_AVATAR:
        raise UnreadableModel("it copies its avatar from another model")


def is_odd(name: str) -> bool:
    """Says whether Unity may change a name, in a way that is not established."""
    return bool(_ODD_NAME.search(name))


def arrange(file: ModelFile, settings: ModelSettings) -> list[PlacedNode]:
    """Lists the GameObjects in the order of the Hierarchy window. Raises `UnreadableModel`."""
    is_sorted = settings.number("meshes.sortHierarchyByName", 1)
    placed: dict[ModelNode, PlacedNode] = {}
    waiting = [PlacedNode(_root(file, settings))]
    while waiting:
        current = waiting.pop()
        if placed.setdefault(current.node, current) is not current:
            raise UnreadableModel(f"its node {current.node.name[:80]!r} has several parents")
        nodes = sorted(current.node.children, key=_sort_key) if is_sorted else current.node.children
        for node in nodes:
            if is_odd(node.name):
                raise UnreadableModel(f"it has a node called {node.name[:80]!r}, which Unity may rename")
            if len(current.path) + len(node.name) > MAX_PATH_LENGTH:
                raise UnreadableModel(f"the path of a node has more than {MAX_PATH_LENGTH:,} characters")
            current.children.append(PlacedNode(node, current, node.name, f"{current.path}/{node.name}"))
        waiting += reversed(current.children)
    order = list(placed.values())
    _settle_namesakes(order, settings)
    return order


def _root(file: ModelFile, settings: ModelSettings) -> ModelNode:
    is_single = len(file.tops) == 1 and file.tops[0].kind not in _BONES
    if not (is_single and file.may_collapse) or settings.number("meshes.preserveHierarchy"):
        return ModelNode("", "Null", children=file.tops)
    if settings.rig == HUMANOID and settings.number("humanDescription.hasExtraRoot"):
        raise UnreadableModel("it is a humanoid that may have an extra root")
    return file.tops[0]


def _sort_key(node: ModelNode) -> list[tuple[str, int]]:
    return [("0", int(digits)) if digits else (other, 0) for digits, other in _SORT_STEP.findall(node.name.lower())]


def _settle_namesakes(order: list[PlacedNode], settings: ModelSettings) -> None:
    """Numbers the nodes that repeat a name. Only the table of generation 1 can confirm such a number."""
    only_among_siblings = settings.generation != 1 and settings.number("meshes.nodeNameCollisionStrategy") == 1
    seen: Counter[str] = Counter()
    taken = {each.node.name for each in order}
    for each in order:
        key = each.path if only_among_siblings else each.node.name
        if seen[key]:
            each.name = f"{each.name} {seen[key]}"
            if settings.generation != 1 or each.name in taken or not settings.recorded_id("GameObject", each.name):
                raise UnreadableModel(f"several of its nodes are called {each.node.name[:80]!r}")
        seen[key] += 1
