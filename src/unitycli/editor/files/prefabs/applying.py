"""Moves overrides into one of the prefabs that an instance comes through."""

from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from unitycli.editor.files.objects import references, structure
from unitycli.editor.files.objects.creation import require_nestable
from unitycli.editor.files.objects.entities import Entity, GameObject, subtree, with_subtrees
from unitycli.editor.files.objects.fields import ROOT_ORDER
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.objects.writer import Writer
from unitycli.editor.files.prefabs import additions, duplicating
from unitycli.editor.files.prefabs.copying import lifted, through
from unitycli.editor.files.prefabs.link import Link
from unitycli.editor.files.prefabs.merging import apply_overrides, fillers, steps_of, with_references
from unitycli.editor.files.prefabs.modifying import modification
from unitycli.editor.files.prefabs.overrides import drop, target_of
from unitycli.editor.port import Override
from unitycli.errors import editor_required, not_allowed
from unitycli.unityyaml import ARRAY_SIZE, NULL, Modification, Path, Reference, format_property_path, value_at
from unitycli.unityyaml.managed import OVERRIDE_ROOT

if TYPE_CHECKING:
    from unitycli.editor.files.objects.access import Objects

# The instances that lead from the file being edited to the prefab. One prefab can be nested in several places.
Way = tuple[Link, ...]


def apply(objects: "Objects", model: Model, overrides: Sequence[Override], prefab_path: str) -> None:
    _Application(objects, model, objects.model(prefab_path)).run(overrides)


def removed_in(prefab: Model, model: Model, owner: Entity, source_id: int) -> Entity:
    """What an instance in `model` has removed from `owner`, as the prefab has it."""
    way, _ = _way_to(prefab, model, owner)
    source = way[0].source
    levels = list(found.levels()) if source and (found := source.get(source_id)) else []
    if tuple(level.link for level in levels[: len(way) - 1]) != way[1:] or len(levels) < len(way):
        raise not_allowed(
            f"What was removed from '{model.label(owner)}' is not in '{prefab.path}'. Apply it to an outer prefab."
        )
    return levels[len(way) - 1]


def _way_to(prefab: Model, model: Model, member: Entity) -> tuple[Way, Entity]:
    """Also gives the object as the prefab has it."""
    way: Way = ()
    for level in member.levels():
        if level.link is None:
            break
        way += (level.link,)
        if level.link.source is prefab:
            if level.source is None:
                raise editor_required(f"Applying an override of an object inside a model to '{prefab.path}'")
            return way, level.source
    raise not_allowed(
        f"'{model.label(member)}' does not come through '{prefab.path}', so its override cannot go "
        "there. Name a narrower target, or apply to an outer prefab."
    )


class _Application:
    def __init__(self, objects: "Objects", model: Model, prefab: Model) -> None:
        self.objects, self.model, self.prefab = objects, model, prefab
        self.added: dict[Entity, Way] = {}
        self.pointed_at: set[Entity] = set()
        self.copies: dict[Entity, Entity] = {}
        self.applied: dict[Entity, set[str]] = {}

    def run(self, overrides: Sequence[Override]) -> None:
        model = self.model
        tops: list[Entity] = []
        changed: dict[Entity, set[str]] = {}
        removed: list[tuple[Entity, int]] = []
        for override in overrides:
            target = target_of(model, override)
            if override.kind == "property":
                changed.setdefault(target, set()).add(override.name)
            elif override.kind in ("added_component", "added_object"):
                tops.append(target)
                way = self._way(_holder(target))[0]
                self.added |= dict.fromkeys(with_subtrees([target]), way)
            else:
                removed.append((target, int(override.key)))
        uses = references.uses(model, self.added, from_within=True)
        self.pointed_at = {use.target for use in uses}
        doomed = [removed_in(self.prefab, model, owner, source_id) for owner, source_id in removed]

        with self.objects.editing(self.prefab) as writer:
            for top in tops:
                self._add(writer, top)
            for holder, path, target in uses:
                if holder in self.copies:
                    self._point(writer, self.copies[holder], path, self._inward(target, self.added[holder]))
            for member, paths in changed.items():
                self._change(writer, member, paths)
            for entity in doomed:
                if self.prefab.get(entity.key) is entity:
                    _remove(writer, entity)
        self._clear_levels()
        with self.objects.editing(model) as writer:
            for top in tops:
                _remove(writer, top)
            for owner, source_id in removed:
                assert owner.link
                additions.cancel_removal(owner.link, source_id)
        self._point_at_copies([use for use in uses if use.holder not in self.added])

    def _way(self, member: Entity) -> tuple[Way, Entity]:
        return _way_to(self.prefab, self.model, member)

    def _inward(self, entity: Entity, way: Way) -> Reference:
        """How the prefab refers to an object of the instance."""
        if self.added.get(entity) == way:
            return Reference(self.copies[entity].file_id) if entity in self.copies else NULL
        levels = list(entity.levels())
        if tuple(level.link for level in levels[: len(way)]) == way and len(levels) > len(way):
            return Reference(levels[len(way)].file_id)
        raise not_allowed(
            f"An override points at '{self.model.label(entity)}', which is not in '{self.prefab.path}', and a prefab "
            "cannot point outside itself. Apply the others by `kind`, `component_type` or `property`."
        )

    def _mapped(self, reference: Reference, way: Way) -> Reference:
        entity = self.model.resolve(reference)
        return self._inward(entity, way) if entity else reference if reference.guid else NULL

    def _add(self, writer: Writer, top: Entity) -> None:
        way, holder = self._way(_holder(top))
        assert isinstance(holder, GameObject)
        if top.mount:
            raise editor_required(f"Applying something that was added inside a model to '{self.prefab.path}'")

        def wanted_id(file_id: int) -> int:
            """Other files know a prefab's object by its fileID, which it must still have once it is inherited."""
            return 0 if self.model.is_scene else through(way, file_id)

        if not isinstance(top, GameObject):
            fields = {**self.model.data(top), "m_GameObject": NULL}
            fields = with_references(fields, lambda old: self._mapped(old, way))
            self.copies[top] = structure.add_component(
                writer, holder, top.class_id, top.type_name, fields, wanted_id(top.key)
            )
            return
        for source in {each.link.source for each in subtree(top) if each.link and each.link.source}:
            require_nestable(source, self.prefab)
        assert top.parent
        later = (each for each in top.parent.children[top.index :] if each.link is top.parent.link)
        following = (list(each.levels())[len(way) :][:1] for each in later)
        index = next((found[0].index for found in following if found and isinstance(found[0], GameObject)), None)

        def outside(entity: Entity) -> Reference:
            reference: Reference = writer.written(self._inward(entity, way))
            return reference

        self.copies |= duplicating.copy(
            self.objects, self.model, top, writer, (holder, index), outside, wanted_id, self.pointed_at
        )

    def _change(self, writer: Writer, member: Entity, paths: set[str]) -> None:
        way, inner = self._way(member)
        packing = self.objects.properties.packing(self.model, member)
        # What the levels in between override counts too where it is part of what is applied.
        overrides: dict[str, Modification] = {}
        for depth, level in reversed(list(zip(range(len(way)), member.levels(), strict=False))):
            for path, each in way[depth].overrides_of(level).items():
                overrides[path] = each._replace(object_reference=lifted(each.object_reference, way[:depth]))
        mine, theirs = self.model.data(member, None, packing), self.prefab.data(inner, None, packing)
        wholes = {_whole(steps_of(path), mine, theirs) for path in paths} - {()}
        while True:
            chosen = [each for path, each in overrides.items() if _is_within(steps_of(path), wholes)]
            held = {
                steps_of(f"{OVERRIDE_ROOT}[{each.value}]")
                for each in chosen
                if f"{OVERRIDE_ROOT}[{each.value}]" in overrides
            }
            if held <= wholes:
                break
            wholes |= held
        chosen = [each for each in chosen if each.property_path != ROOT_ORDER]
        self._merge(writer, inner, [each._replace(object_reference=self._mapped(each[3], way)) for each in chosen])
        self.applied[member] = paths | {each.property_path for each in chosen}

    def _merge(self, writer: Writer, entity: Entity, overrides: list[Modification]) -> None:
        packing = self.objects.properties.packing(writer.model, entity)
        old = writer.model.data(entity, None, packing)
        new, is_partial = deepcopy(old), entity.origin is None
        apply_overrides(new, overrides, None, packing, is_partial)
        given = [steps_of(each.property_path) for each in overrides]
        writer.set_data(entity, old, new, packing, fillers(old, given, is_partial))

    def _point(self, writer: Writer, holder: Entity, path: Path, target: Reference) -> None:
        self._merge(writer, holder, [modification(NULL, format_property_path(path), target)])

    def _clear_levels(self) -> None:
        """An override that stayed in between would hide the value that was just applied."""
        for member, paths in self.applied.items():
            for link, level in zip(self._way(member)[0], member.levels(), strict=False):
                if not paths.isdisjoint(link.overrides_of(level)):
                    with self.objects.editing(link.model) as writer:
                        drop(writer, level, paths)

    def _point_at_copies(self, uses: list[references.Use]) -> None:
        """What pointed at an added object now points at the one that the prefab brings."""
        if not uses:
            return
        model = self.objects.model(self.model.path)
        with self.objects.editing(model) as writer:
            for holder, path, target in uses:
                key = self.copies[target].key if target in self.copies else 0
                for link in reversed(self.added[target]):
                    key = link.key_of(key)
                if (still := model.get(holder.key)) and (copy := model.get(key)):
                    self._point(writer, still, path, Reference(copy.file_id))


def _holder(added: Entity) -> Entity:
    holder = added.parent if isinstance(added, GameObject) else added.owner
    assert holder
    return holder


def _remove(writer: Writer, entity: Entity) -> None:
    if isinstance(entity, GameObject):
        structure.destroy(writer, entity)
    else:
        structure.remove_component(writer, entity)


def _is_within(path: Path, wholes: set[Path]) -> bool:
    return any(path[:length] in wholes for length in range(1, len(path) + 1))


def _whole(path: Path, mine: dict[str, Any], theirs: dict[str, Any]) -> Path:
    """An element of an array whose length differs cannot go alone, nor can a field of a managed object."""
    if path[:1] == (OVERRIDE_ROOT,):
        return path[:2]
    for at, step in enumerate(path):
        is_array = isinstance(step, int) or path[at:] == ARRAY_SIZE
        if is_array and len(value_at(mine, path[:at]) or ()) != len(value_at(theirs, path[:at]) or ()):
            return path[:at]
    return path
