"""Moves overrides into one of the prefabs that an instance comes through."""

from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from unitycli.engine.prefabs import Override
from unitycli.errors import editor_required, not_allowed
from unitycli.formats.unityyaml import (
    ARRAY_SIZE,
    NULL,
    ROOT_ORDER,
    Modification,
    PropertyPath,
    Reference,
    format_property_path,
    property_steps,
    value_at,
)
from unitycli.formats.unityyaml.managed_references import OVERRIDE_ROOT
from unitycli.project.editing import additions, structure
from unitycli.project.editing.instance_documents import modification
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy import referrers
from unitycli.project.hierarchy.entities import GameObject, UnityObject, subtree, with_subtrees
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance
from unitycli.project.hierarchy.override_values import apply_overrides, fillers, with_references
from unitycli.project.objects.creation import require_nestable
from unitycli.project.prefabs import duplicating
from unitycli.project.prefabs.copying import lifted, through
from unitycli.project.prefabs.overrides import drop, target_of

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects

# The instances that lead from the file being edited to the prefab. One prefab can be nested in several places.
Way = tuple[PrefabInstance, ...]


def apply(objects: "ProjectObjects", hierarchy: Hierarchy, overrides: Sequence[Override], prefab_path: str) -> None:
    _Application(objects, hierarchy, objects.hierarchy(prefab_path)).run(overrides)


def removed_in(prefab: Hierarchy, hierarchy: Hierarchy, owner: UnityObject, source_id: int) -> UnityObject:
    """What an instance in `model` has removed from `owner`, as the prefab has it."""
    way, _ = _way_to(prefab, hierarchy, owner)
    source = way[0].source
    levels = list(found.levels()) if source and (found := source.get(source_id)) else []
    if tuple(level.instance for level in levels[: len(way) - 1]) != way[1:] or len(levels) < len(way):
        raise not_allowed(
            f"What was removed from '{hierarchy.label(owner)}' is not in '{prefab.path}'. Apply it to an outer prefab."
        )
    return levels[len(way) - 1]


def _way_to(prefab: Hierarchy, hierarchy: Hierarchy, member: UnityObject) -> tuple[Way, UnityObject]:
    """Also gives the object as the prefab has it."""
    way: Way = ()
    for level in member.levels():
        if level.instance is None:
            break
        way += (level.instance,)
        if level.instance.source is prefab:
            if level.source is None:
                raise editor_required(f"Applying an override of an object inside a model to '{prefab.path}'")
            return way, level.source
    raise not_allowed(
        f"'{hierarchy.label(member)}' does not come through '{prefab.path}', so its override cannot go "
        "there. Name a narrower target, or apply to an outer prefab."
    )


class _Application:
    def __init__(self, objects: "ProjectObjects", hierarchy: Hierarchy, prefab: Hierarchy) -> None:
        self.objects, self.hierarchy, self.prefab = objects, hierarchy, prefab
        self.added: dict[UnityObject, Way] = {}
        self.pointed_at: set[UnityObject] = set()
        self.copies: dict[UnityObject, UnityObject] = {}
        self.applied: dict[UnityObject, set[str]] = {}

    def run(self, overrides: Sequence[Override]) -> None:
        hierarchy = self.hierarchy
        tops: list[UnityObject] = []
        changed: dict[UnityObject, set[str]] = {}
        removed: list[tuple[UnityObject, int]] = []
        for override in overrides:
            target = target_of(hierarchy, override)
            if override.kind == "property":
                changed.setdefault(target, set()).add(override.name)
            elif override.kind in ("added_component", "added_object"):
                tops.append(target)
                way = self._way(_holder(target))[0]
                self.added |= dict.fromkeys(with_subtrees([target]), way)
            else:
                removed.append((target, int(override.key)))
        uses = referrers.uses(hierarchy, self.added, from_within=True)
        self.pointed_at = {use.target for use in uses}
        doomed = [removed_in(self.prefab, hierarchy, owner, source_id) for owner, source_id in removed]

        with self.objects.editing(self.prefab) as writer:
            for top in tops:
                self._add(writer, top)
            for holder, path, target in uses:
                if holder in self.copies:
                    self._point(writer, self.copies[holder], path, self._inward(target, self.added[holder]))
            for member, paths in changed.items():
                self._change(writer, member, paths)
            for obj in doomed:
                if self.prefab.get(obj.key) is obj:
                    _remove(writer, obj)
        self._clear_levels()
        with self.objects.editing(hierarchy) as writer:
            for top in tops:
                _remove(writer, top)
            for owner, source_id in removed:
                assert owner.instance
                additions.cancel_removal(owner.instance, source_id)
        self._point_at_copies([use for use in uses if use.holder not in self.added])

    def _way(self, member: UnityObject) -> tuple[Way, UnityObject]:
        return _way_to(self.prefab, self.hierarchy, member)

    def _inward(self, obj: UnityObject, way: Way) -> Reference:
        """How the prefab refers to an object of the instance."""
        if self.added.get(obj) == way:
            return Reference(self.copies[obj].file_id) if obj in self.copies else NULL
        levels = list(obj.levels())
        if tuple(level.instance for level in levels[: len(way)]) == way and len(levels) > len(way):
            return Reference(levels[len(way)].file_id)
        raise not_allowed(
            f"An override points at '{self.hierarchy.label(obj)}', which is not in '{self.prefab.path}', and a prefab "
            "cannot point outside itself. Apply the others by `kind`, `component_type` or `property`."
        )

    def _mapped(self, reference: Reference, way: Way) -> Reference:
        obj = self.hierarchy.resolve(reference)
        return self._inward(obj, way) if obj else reference if reference.guid else NULL

    def _add(self, writer: Writer, top: UnityObject) -> None:
        way, holder = self._way(_holder(top))
        assert isinstance(holder, GameObject)
        if top.mount:
            raise editor_required(f"Applying something that was added inside a model to '{self.prefab.path}'")

        def wanted_id(file_id: int) -> int:
            """Other files know a prefab's object by its fileID, which it must still have once it is inherited."""
            return 0 if self.hierarchy.is_scene else through(way, file_id)

        if not isinstance(top, GameObject):
            fields = {**self.hierarchy.data(top), "m_GameObject": NULL}
            fields = with_references(fields, lambda old: self._mapped(old, way))
            self.copies[top] = structure.add_component(
                writer, holder, top.class_id, top.type_name, fields, wanted_id(top.key)
            )
            return
        for source in {each.instance.source for each in subtree(top) if each.instance and each.instance.source}:
            require_nestable(source, self.prefab)
        assert top.parent
        later = (each for each in top.parent.children[top.index :] if each.instance is top.parent.instance)
        following = (list(each.levels())[len(way) :][:1] for each in later)
        index = next((found[0].index for found in following if found and isinstance(found[0], GameObject)), None)

        def outside(obj: UnityObject) -> Reference:
            reference: Reference = writer.written(self._inward(obj, way))
            return reference

        self.copies |= duplicating.copy(
            self.objects, self.hierarchy, top, writer, (holder, index), outside, wanted_id, self.pointed_at
        )

    def _change(self, writer: Writer, member: UnityObject, paths: set[str]) -> None:
        way, inner = self._way(member)
        packing = self.objects.properties.packing(self.hierarchy, member)
        # What the levels in between override counts too where it is part of what is applied.
        overrides: dict[str, Modification] = {}
        for depth, level in reversed(list(zip(range(len(way)), member.levels(), strict=False))):
            for path, each in way[depth].overrides_of(level).items():
                overrides[path] = each._replace(object_reference=lifted(each.object_reference, way[:depth]))
        mine, theirs = self.hierarchy.data(member, None, packing), self.prefab.data(inner, None, packing)
        wholes = {_whole(property_steps(path), mine, theirs) for path in paths} - {()}
        while True:
            chosen = [each for path, each in overrides.items() if _is_within(property_steps(path), wholes)]
            held = {
                property_steps(f"{OVERRIDE_ROOT}[{each.value}]")
                for each in chosen
                if f"{OVERRIDE_ROOT}[{each.value}]" in overrides
            }
            if held <= wholes:
                break
            wholes |= held
        chosen = [each for each in chosen if each.property_path != ROOT_ORDER]
        self._merge(writer, inner, [each._replace(object_reference=self._mapped(each[3], way)) for each in chosen])
        self.applied[member] = paths | {each.property_path for each in chosen}

    def _merge(self, writer: Writer, obj: UnityObject, overrides: list[Modification]) -> None:
        packing = self.objects.properties.packing(writer.hierarchy, obj)
        old = writer.hierarchy.data(obj, None, packing)
        new, is_partial = deepcopy(old), obj.origin is None
        apply_overrides(new, overrides, None, packing, is_partial)
        given = [property_steps(each.property_path) for each in overrides]
        writer.set_data(obj, old, new, packing, fillers(old, given, is_partial))

    def _point(self, writer: Writer, holder: UnityObject, path: PropertyPath, target: Reference) -> None:
        self._merge(writer, holder, [modification(NULL, format_property_path(path), target)])

    def _clear_levels(self) -> None:
        """An override that stayed in between would hide the value that was just applied."""
        for member, paths in self.applied.items():
            for instance, level in zip(self._way(member)[0], member.levels(), strict=False):
                if not paths.isdisjoint(instance.overrides_of(level)):
                    with self.objects.editing(instance.hierarchy) as writer:
                        drop(writer, level, paths)

    def _point_at_copies(self, uses: list[referrers.Use]) -> None:
        """What pointed at an added object now points at the one that the prefab brings."""
        if not uses:
            return
        hierarchy = self.objects.hierarchy(self.hierarchy.path)
        with self.objects.editing(hierarchy) as writer:
            for holder, path, target in uses:
                key = self.copies[target].key if target in self.copies else 0
                for instance in reversed(self.added[target]):
                    key = instance.key_of(key)
                if (still := hierarchy.get(holder.key)) and (copy := hierarchy.get(key)):
                    self._point(writer, still, path, Reference(copy.file_id))


def _holder(added: UnityObject) -> UnityObject:
    holder = added.parent if isinstance(added, GameObject) else added.owner
    assert holder
    return holder


def _remove(writer: Writer, obj: UnityObject) -> None:
    if isinstance(obj, GameObject):
        structure.destroy(writer, obj)
    else:
        structure.remove_component(writer, obj)


def _is_within(path: PropertyPath, wholes: set[PropertyPath]) -> bool:
    return any(path[:length] in wholes for length in range(1, len(path) + 1))


def _whole(path: PropertyPath, mine: dict[str, Any], theirs: dict[str, Any]) -> PropertyPath:
    """An element of an array whose length differs cannot go alone, nor can a field of a managed object."""
    if path[:1] == (OVERRIDE_ROOT,):
        return path[:2]
    for at, step in enumerate(path):
        is_array = isinstance(step, int) or path[at:] == ARRAY_SIZE
        if is_array and len(value_at(mine, path[:at]) or ()) != len(value_at(theirs, path[:at]) or ()):
            return path[:at]
    return path
