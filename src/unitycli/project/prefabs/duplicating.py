"""Copies a GameObject with all that is under it: beside itself, into a new prefab, or into another scene."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from unitycli.engine.class_ids import GAME_OBJECT, TRANSFORMS
from unitycli.errors import editor_required, not_allowed
from unitycli.formats.unityyaml import NULL, PropertyPath, Reference, walk
from unitycli.project.editing import siblings, structure
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy import referrers
from unitycli.project.hierarchy.loader import check_size
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy, UnityObject, subtree
from unitycli.project.objects.project_objects import ProjectObjects
from unitycli.project.objects.properties import ObjectProperties
from unitycli.project.prefabs.copying import SubtreeCopier

_PREFAB_LINKS = ("m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset")


class Duplicator:
    """Makes copies in which instances stay instances, and references within the original point within the copy."""

    def __init__(self, objects: ProjectObjects, properties: ObjectProperties, warn: Callable[[str], None]) -> None:
        self._objects = objects
        self._properties = properties
        self._warn = warn

    def duplicate(self, hierarchy: Hierarchy, target: GameObject) -> UnityObject:
        """Adds a copy as the next sibling, and gives it."""
        structure.refuse_prefab_root(hierarchy, target, "duplicated")
        with self._objects.editing(hierarchy) as writer:
            copies = copy(self._properties, hierarchy, target, writer, target.parent, target.index + 1, writer.refer)
        return copies[target]

    def save_as_prefab(self, hierarchy: Hierarchy, target: GameObject, path: str) -> None:
        """Writes a copy as a new prefab. References to objects that stay behind become null, with a warning."""
        lost: dict[str, None] = {}

        def outside(obj: UnityObject) -> Reference:
            lost[hierarchy.label(obj)] = None
            return NULL

        with self._objects.new_file(path) as writer:
            copies = copy(self._properties, hierarchy, target, writer, None, None, outside)
            writer.set_fields(copies[target], {"m_Name": PurePosixPath(path).stem})
        if lost:
            self._warn(f"A prefab cannot point into a scene, so its references to these are null: {', '.join(lost)}.")

    def save_and_link(
        self,
        hierarchy: Hierarchy,
        target: GameObject,
        path: str,
        instantiate: Callable[[Hierarchy, str, GameObject | None], GameObject],
    ) -> GameObject:
        """Saves a prefab, and puts an instance in the original's place. References that leave it become overrides."""
        structure.refuse_prefab_root(hierarchy, target, "replaced")
        structure.require_movable(target)
        originals = subtree(target)
        uses = [*referrers.uses(hierarchy, originals), *_uses_leaving(hierarchy, originals)]
        with self._objects.new_file(path) as writer:
            ends = {end for use in uses for end in (use.holder, use.target)}
            copies = copy(self._properties, hierarchy, target, writer, None, None, lambda _: NULL, pointed_at=ends)
            writer.set_fields(copies[target], {"m_Name": PurePosixPath(path).stem})
        root, inside = instantiate(hierarchy, path, target.parent), set(originals)

        def successor(obj: UnityObject) -> UnityObject:
            if obj not in inside:
                return obj
            member = root.instance.member(copies[obj].key) if root.instance and obj in copies else None
            if member is None:
                raise editor_required(f"A reference ties '{hierarchy.label(obj)}' to the scene, so linking it")
            return member

        with self._objects.editing(hierarchy) as writer:
            writer.set_fields(root, {"m_Name": target.name})
            for use in uses:
                holder = successor(use.holder)
                old = hierarchy.data(holder)
                new = _with_value(old, use.path, writer.refer(successor(use.target)))
                writer.set_data(holder, old, new, self._properties.field_types(hierarchy, holder))
            parent, index = target.parent, target.index
            structure.destroy(writer, target)
            structure.reparent(writer, root, parent, index)
        return root

    def move_to_scene(
        self, hierarchy: Hierarchy, target: GameObject, other: Hierarchy, parent: GameObject | None, index: int | None
    ) -> UnityObject:
        """Moves a GameObject into the `other` scene, and gives it there. No reference may tie it to its own."""

        def refuse(obj: UnityObject) -> Reference:
            what = hierarchy.label(obj)
            raise not_allowed(
                f"'{target.name}' and '{what}' are tied by a reference, which cannot cross scenes. Clear it first."
            )

        structure.require_movable(target)
        for use in referrers.uses(hierarchy, subtree(target)):
            refuse(use.holder)
        with self._objects.editing(other) as writer:
            copies = copy(self._properties, hierarchy, target, writer, parent, index, refuse)
        with self._objects.editing(hierarchy) as writer:
            structure.destroy(writer, target)
        return copies[target]


def _uses_leaving(hierarchy: Hierarchy, objects: list[UnityObject]) -> Iterator[referrers.LocalUse]:
    """Finds the fields of these objects that point at others in their file, apart from the root's parent."""
    inside = set(objects)
    for holder in objects:
        if holder.class_id not in (GAME_OBJECT, *TRANSFORMS):
            for path, value in walk(hierarchy.data(holder)):
                if path[0] not in _PREFAB_LINKS and (found := hierarchy.resolve(value)) and found not in inside:
                    yield referrers.LocalUse(holder, path, found)


def _with_value(data: Any, path: PropertyPath, value: Reference) -> Any:
    if not path:
        return value
    changed = data.copy()
    changed[path[0]] = _with_value(data[path[0]], path[1:], value)
    return changed


def copy(
    properties: ObjectProperties,
    hierarchy: Hierarchy,
    top: GameObject,
    writer: Writer,
    parent: GameObject | None,
    index: int | None,
    outside: Callable[[UnityObject], Reference],
    *,
    wanted_id: Callable[[int], int] = lambda file_id: 0,
    pointed_at: Container[UnityObject] = (),
) -> dict[UnityObject, UnityObject]:
    """Copies a subtree of `hierarchy` to `index` under `parent` in the writer's file, and gives each object's copy.

    `SubtreeCopier` describes `outside` and `wanted_id`. `pointed_at` holds those whose copies the caller will refer to.
    """
    originals = subtree(top)
    check_size(writer.hierarchy.path, len(writer.hierarchy.objects) + len(originals))
    if top.is_inherited and any(each.origin is None for each in originals):
        _require_known_overrides(top)
    field_types = partial(properties.field_types, hierarchy)
    copier = SubtreeCopier(hierarchy, originals, writer, outside, field_types, wanted_id=wanted_id)
    for obj in originals:
        if obj.origin is None and obj in pointed_at:
            # Inside a model it is known only by its stripped document, so the copy needs one too.
            copier.reference(obj)
    mount = top.mount if top.parent is parent else None
    copier.prepare(siblings.father(writer, parent, mount), 0)
    structure.adopt(writer, copier.write(), parent, index, mount)
    return {obj: made for obj in originals if (made := copier.copy_of(obj))}


def _require_known_overrides(top: GameObject) -> None:
    """Refuses to copy a model out of an instance that has overrides for one of several, with no sign of which."""
    for above in top.ancestry()[:-1]:
        if above.instance is top.instance and above.origin and above.hidden:
            raise editor_required(
                f"No file shows which model in '{above.name}' some overrides are for, so copying '{top.name}' alone"
            )
