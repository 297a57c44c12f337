"""Moves overrides into one of the prefabs that an instance comes through."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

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
from unitycli.project.hierarchy.object_tree import (
    GameObject,
    Hierarchy,
    UnityObject,
    subtree,
    with_subtrees,
)
from unitycli.project.hierarchy.override_values import apply_overrides, fillers, with_references
from unitycli.project.objects.creation import require_nestable
from unitycli.project.objects.project_objects import ProjectObjects
from unitycli.project.objects.properties import ObjectProperties
from unitycli.project.prefabs import duplicating
from unitycli.project.prefabs.copying import InstanceChain, lifted, through
from unitycli.project.prefabs.overrides import drop, target_of


def removed_in(prefab: Hierarchy, hierarchy: Hierarchy, owner: UnityObject, source_id: int) -> UnityObject:
    """Finds what an instance in `hierarchy` has removed from `owner`, as the prefab has it."""
    chain, _ = _chain_to(prefab, hierarchy, owner)
    source = chain[0].source
    removed = source.get(source_id) if source else None
    if removed and (inner := _at_end_of(chain[1:], removed)):
        return inner
    raise not_allowed(
        f"What was removed from '{hierarchy.label(owner)}' is not in '{prefab.path}'. Apply it to an outer prefab."
    )


def _at_end_of(chain: InstanceChain, obj: UnityObject) -> UnityObject | None:
    """Gives an object's level in the prefab at the end of a chain, or None if it does not come through that chain."""
    for instance in chain:
        if obj.instance is not instance or obj.source is None:
            return None
        obj = obj.source
    return obj


def _chain_to(prefab: Hierarchy, hierarchy: Hierarchy, member: UnityObject) -> tuple[InstanceChain, UnityObject]:
    """Gives the instances that lead from a member to the prefab, and the member's level in the prefab."""
    chain: InstanceChain = ()
    for level in member.levels():
        if level.instance is None:
            break
        chain += (level.instance,)
        if level.instance.source is prefab:
            if level.source is None:
                raise editor_required(f"Applying an override of an object inside a model to '{prefab.path}'")
            return chain, level.source
    raise not_allowed(
        f"'{hierarchy.label(member)}' does not come through '{prefab.path}', so its override cannot go "
        "there. Name a narrower target, or apply to an outer prefab."
    )


class OverrideApplication:
    """One move of overrides from the file of `hierarchy` into `prefab`."""

    def __init__(
        self, objects: ProjectObjects, properties: ObjectProperties, hierarchy: Hierarchy, prefab: Hierarchy
    ) -> None:
        self.objects = objects
        self.properties = properties
        self.hierarchy = hierarchy
        self.prefab = prefab
        self.added: dict[UnityObject, InstanceChain] = {}  # each added object, and the chain that it is applied along
        self.pointed_at: set[UnityObject] = set()  # those of them that something points at
        self.copies: dict[UnityObject, UnityObject] = {}  # their copies in the prefab
        self.applied: dict[UnityObject, set[str]] = {}  # the property paths that were applied, by member

    def run(self, overrides: Sequence[Override]) -> None:
        """Writes the overrides into the prefab, and then takes them out of the file and of the prefabs in between."""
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
                chain, _ = self._chain(_holder(target))
                self.added |= dict.fromkeys(with_subtrees([target]), chain)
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

    def _chain(self, member: UnityObject) -> tuple[InstanceChain, UnityObject]:
        return _chain_to(self.prefab, self.hierarchy, member)

    def _inward(self, obj: UnityObject, chain: InstanceChain) -> Reference:
        """Gives the reference by which the prefab points at an object of the instance."""
        if self.added.get(obj) == chain:
            return Reference(self.copies[obj].file_id) if obj in self.copies else NULL
        if inner := _at_end_of(chain, obj):
            return Reference(inner.file_id)
        raise not_allowed(
            f"An override points at '{self.hierarchy.label(obj)}', which is not in '{self.prefab.path}', and a prefab "
            "cannot point outside itself. Apply the others by `kind`, `component_type` or `property`."
        )

    def _mapped(self, reference: Reference, chain: InstanceChain) -> Reference:
        if reference.guid:
            return reference
        obj = self.hierarchy.resolve(reference)
        return self._inward(obj, chain) if obj else NULL

    def _add(self, writer: Writer, top: UnityObject) -> None:
        chain, holder = self._chain(_holder(top))
        assert isinstance(holder, GameObject)
        if top.mount:
            raise editor_required(f"Applying something that was added inside a model to '{self.prefab.path}'")

        def wanted_id(file_id: int) -> int:
            """Other files know a prefab's object by its fileID, which it must still have once it is inherited."""
            return 0 if self.hierarchy.is_scene else through(chain, file_id)

        if not isinstance(top, GameObject):
            fields = {**self.hierarchy.data(top), "m_GameObject": NULL}
            fields = with_references(fields, lambda old: self._mapped(old, chain))
            self.copies[top] = structure.add_component(
                writer, holder, top.class_id, top.type_name, fields, wanted_id(top.key)
            )
            return
        for source in {each.instance.source for each in subtree(top) if each.instance and each.instance.source}:
            require_nestable(source, self.prefab)
        index = _index_in_prefab(top, len(chain))

        def outside(obj: UnityObject) -> Reference:
            reference: Reference = writer.written(self._inward(obj, chain))
            return reference

        self.copies |= duplicating.copy(
            self.properties,
            self.hierarchy,
            top,
            writer,
            holder,
            index,
            outside,
            wanted_id=wanted_id,
            pointed_at=self.pointed_at,
        )

    def _change(self, writer: Writer, member: UnityObject, paths: set[str]) -> None:
        chain, inner = self._chain(member)
        field_types = self.properties.field_types(self.hierarchy, member)
        mine, theirs = self.hierarchy.data(member, None, field_types), self.prefab.data(inner, None, field_types)
        wholes = {_whole(property_steps(path), mine, theirs) for path in paths} - {()}
        # What the levels in between override counts too where it is part of what is applied.
        within = _overrides_within(_overrides_along(chain, member), wholes)
        chosen = [each for each in within if each.property_path != ROOT_ORDER]
        mapped = [each._replace(object_reference=self._mapped(each.object_reference, chain)) for each in chosen]
        self._merge(writer, inner, mapped)
        self.applied[member] = paths | {each.property_path for each in chosen}

    def _merge(self, writer: Writer, obj: UnityObject, overrides: list[Modification]) -> None:
        field_types = self.properties.field_types(writer.hierarchy, obj)
        old = writer.hierarchy.data(obj, None, field_types)
        new, is_partial = deepcopy(old), obj.is_partial
        apply_overrides(new, overrides, None, field_types, is_partial)
        given = [property_steps(each.property_path) for each in overrides]
        writer.set_data(obj, old, new, field_types, fillers(old, given, is_partial))

    def _point(self, writer: Writer, holder: UnityObject, path: PropertyPath, target: Reference) -> None:
        self._merge(writer, holder, [modification(NULL, format_property_path(path), target)])

    def _clear_levels(self) -> None:
        """Drops the applied overrides at every level, since one that stayed in between would hide the new value."""
        by_file: dict[Hierarchy, dict[UnityObject, set[str]]] = {}
        for member, paths in self.applied.items():
            chain, _ = self._chain(member)
            for instance, level in zip(chain, member.levels(), strict=False):
                if not paths.isdisjoint(instance.overrides_of(level)):
                    by_file.setdefault(instance.hierarchy, {}).setdefault(level, set()).update(paths)
        for hierarchy, doomed in by_file.items():
            with self.objects.editing(hierarchy) as writer:
                drop(writer, doomed)

    def _point_at_copies(self, uses: list[referrers.LocalUse]) -> None:
        """Makes what pointed at an added object point at the member that the prefab now brings in its stead."""
        if not uses:
            return
        hierarchy = self.objects.hierarchy(self.hierarchy.path)
        with self.objects.editing(hierarchy) as writer:
            for holder, path, target in uses:
                key = self.copies[target].key if target in self.copies else 0
                for instance in reversed(self.added[target]):
                    key = instance.key_of(key)
                new_holder, member = hierarchy.get(holder.key), hierarchy.get(key)
                if new_holder and member:
                    self._point(writer, new_holder, path, Reference(member.file_id))


def _holder(added: UnityObject) -> UnityObject:
    holder = added.parent if isinstance(added, GameObject) else added.owner
    assert holder
    return holder


def _remove(writer: Writer, obj: UnityObject) -> None:
    if isinstance(obj, GameObject):
        structure.destroy(writer, obj)
    else:
        structure.remove_component(writer, obj)


def _index_in_prefab(added: GameObject, depth: int) -> int | None:
    """Gives the index, `depth` levels in, of the first sibling after an added child that the prefab there has."""
    parent = added.parent
    assert parent
    for sibling in parent.children[added.index :]:
        if sibling.instance is parent.instance:
            levels = list(sibling.levels())
            if depth < len(levels) and isinstance(inner := levels[depth], GameObject):
                return inner.index
    return None


def _overrides_along(chain: InstanceChain, member: UnityObject) -> dict[str, Modification]:
    """Merges a member's overrides at all levels of a chain, by property path. An outer level wins."""
    merged = {}
    levels = list(member.levels())
    for depth in reversed(range(len(chain))):
        for path, each in chain[depth].overrides_of(levels[depth]).items():
            merged[path] = each._replace(object_reference=lifted(each.object_reference, chain[:depth]))
    return merged


def _overrides_within(overrides: dict[str, Modification], wholes: set[PropertyPath]) -> list[Modification]:
    """Picks the overrides at or below the paths `wholes`, and those of the managed objects that they point at."""
    while True:
        chosen = [each for path, each in overrides.items() if _is_within(property_steps(path), wholes)]
        managed_paths = (f"{OVERRIDE_ROOT}[{each.value}]" for each in chosen)
        held = {property_steps(path) for path in managed_paths if path in overrides}
        if held <= wholes:
            return chosen
        wholes = wholes | held


def _is_within(path: PropertyPath, wholes: set[PropertyPath]) -> bool:
    return any(path[:length] in wholes for length in range(1, len(path) + 1))


def _whole(path: PropertyPath, mine: dict[str, Any], theirs: dict[str, Any]) -> PropertyPath:
    """Widens a path to what must be applied together: an array whose length differs, or a whole managed object."""
    if path[:1] == (OVERRIDE_ROOT,):
        return path[:2]
    for at, step in enumerate(path):
        is_array = isinstance(step, int) or path[at:] == ARRAY_SIZE
        if is_array and len(value_at(mine, path[:at]) or ()) != len(value_at(theirs, path[:at]) or ()):
            return path[:at]
    return path
