"""Copies of a GameObject: beside it, in a new prefab, or in another scene."""

from collections.abc import Callable, Container
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from unitycli.errors import editor_required, not_allowed
from unitycli.formats.unityyaml import NULL, Reference
from unitycli.project.editing import siblings, structure
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy import referrers
from unitycli.project.hierarchy.entities import GameObject, UnityObject, subtree
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.loader import check_size
from unitycli.project.prefabs.copying import Copier

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects


def copy(
    objects: "ProjectObjects",
    hierarchy: Hierarchy,
    top: GameObject,
    writer: Writer,
    place: tuple[GameObject | None, int | None],
    outside: Callable[[UnityObject], Reference],
    wanted_id: Callable[[int], int] = lambda file_id: 0,
    pointed_at: Container[UnityObject] = (),
) -> dict[UnityObject, UnityObject]:
    """Gives the copy of each object, that of `top` first. `place` is the parent and the index in the writer's file."""
    entities, (parent, index) = subtree(top), place
    check_size(writer.hierarchy.path, len(writer.hierarchy.objects) + len(entities))
    if top.is_inherited and any(each.origin is None for each in entities):
        for above in top.ancestry()[:-1]:
            if above.instance is top.instance and above.origin and above.hidden:
                raise editor_required(
                    f"No file shows which model in '{above.name}' some overrides are for, so copying '{top.name}' alone"
                )
    mount = top.mount if top.parent is parent else None
    copier = Copier(hierarchy, entities, writer, outside, partial(objects.properties.packing, hierarchy), 0, wanted_id)
    for obj in entities:
        if obj.origin is None and obj in pointed_at:
            # Inside a model it is known only by its stripped document, so the copy needs one too.
            copier.reference(obj)
    copier.prepare(writer.refer(mount) if mount else siblings.father(writer, parent), 0)
    structure.adopt(writer, copier.write(), parent, index, mount)
    return {obj: made for obj in entities if (made := copier.copy_of(obj))}


def duplicate(objects: "ProjectObjects", writer: Writer, target: GameObject) -> UnityObject:
    return copy(objects, writer.hierarchy, target, writer, (target.parent, target.index + 1), writer.refer)[target]


def save_as_prefab(objects: "ProjectObjects", hierarchy: Hierarchy, target: GameObject, path: str) -> None:
    lost: dict[str, None] = {}

    def outside(obj: UnityObject) -> Reference:
        lost[hierarchy.label(obj)] = None
        return NULL

    with objects.new_file(path) as writer:
        root = copy(objects, hierarchy, target, writer, (None, None), outside)[target]
        writer.set_fields(root, {"m_Name": PurePosixPath(path).stem})
    if lost:
        objects.project.warn(
            f"A prefab cannot point into a scene, so its references to these are null: {', '.join(lost)}."
        )


def move_to_scene(
    objects: "ProjectObjects",
    hierarchy: Hierarchy,
    target: GameObject,
    other: Hierarchy,
    place: tuple[GameObject | None, int | None],
) -> UnityObject:
    def outside(obj: UnityObject) -> Reference:
        what = hierarchy.label(obj)
        raise not_allowed(
            f"'{target.name}' and '{what}' are tied by a reference, which cannot cross scenes. Clear it first."
        )

    structure.require_movable(target)
    for use in referrers.uses(hierarchy, subtree(target)):
        outside(use.holder)
    with objects.editing(other) as writer:
        moved = copy(objects, hierarchy, target, writer, place, outside)[target]
    with objects.editing(hierarchy) as writer:
        structure.destroy(writer, target)
    return moved
