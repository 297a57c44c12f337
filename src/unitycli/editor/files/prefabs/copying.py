"""Writes a GameObject and what is under it again, in the same file or another: to duplicate, save, apply or unpack.

An instance that lies wholly within the copy stays an instance, with the overrides of all the levels above it merged
into its own. Everything else becomes plain documents.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from unitycli.editor.files.objects.entities import (
    GAME_OBJECT,
    PREFAB_INSTANCE,
    TRANSFORMS,
    Entity,
    GameObject,
)
from unitycli.editor.files.objects.fields import ROOT_ORDER, as_list, source_of
from unitycli.editor.files.objects.formats import Family, game_object_fields, out_of_old_prefab, transform_fields
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.objects.writer import Writer
from unitycli.editor.files.prefabs import modifying
from unitycli.editor.files.prefabs.link import Link, nested_id
from unitycli.editor.files.prefabs.merging import Packing, with_references
from unitycli.errors import editor_required
from unitycli.unityyaml import NULL, Document, Modification, Reference


class Step(NamedTuple):
    link: Link
    source_id: int


def trail(entity: Entity) -> list[Step]:
    """The instances that an object comes through, outermost first, and its fileID in the source of each."""
    steps = [Step(level.link, level.source_id) for level in entity.levels() if level.link]
    innermost = list(entity.levels())[-1]
    host = innermost.owner
    if innermost.origin is None and host and host.origin is None:
        # Only an outer file names it, so the rest of the way is that of the model which it is in.
        for level in list(host.levels())[1:]:
            if level.link:
                steps.append(Step(level.link, nested_id(level.link.document.file_id, steps[-1].source_id)))
    return steps


def lifted(reference: Reference, links: list[Link] | tuple[Link, ...]) -> Reference:
    """A reference in the source of the last of `links`, as the file of the first has it."""
    for link in reversed(links):
        reference = link.lift(reference)
    return reference


def through(links: tuple[Link, ...], file_id: int) -> int:
    """Turns a fileID in the innermost prefab into that in the outermost, and the other way round."""
    for link in links:
        file_id = nested_id(link.document.file_id, file_id)
    return file_id


class _Instance:
    """A PrefabInstance of the copy. `links` leads from the file that is copied to the instance that it repeats."""

    def __init__(self, links: tuple[Link, ...], root: GameObject, file_id: int) -> None:
        self.links = links
        self.root = root
        self.file_id = file_id
        self.members: dict[Entity, list[Step]] = {}

    def target(self, member: Entity) -> Reference:
        return self.links[-1].target(self.members[member][-1].source_id)


class _Pending(NamedTuple):
    class_id: int
    file_id: int
    type_name: str
    fields: dict[str, Any]
    block: int = 0
    beside: int = 0
    stripped: bool = False


class Copier:
    """`entities` starts with the top GameObject. `outside` gives what a reference to any other object becomes.

    To unpack an instance, `opened` is how many of its levels to turn into plain objects; ids are kept then.
    `wanted_id` gives, for the fileID of a document, that of its copy; 0 for any.
    """

    def __init__(
        self,
        model: Model,
        entities: list[Entity],
        writer: Writer,
        outside: Callable[[Entity], Reference],
        packing: Callable[[Entity], Packing],
        opened: int = 0,
        wanted_id: Callable[[int], int] = lambda file_id: 0,
    ) -> None:
        self._model, self._writer, self._outside, self._packing, self._opened = model, writer, outside, packing, opened
        self._top, self._wanted_id = entities[0], wanted_id
        self._inside = set(entities)
        self._taken: set[int] = set()
        self._ids: dict[Entity, int] = {}
        self._latest: dict[GameObject | None, int] = {}
        self._plain: list[Entity] = []
        self._homes: dict[Entity, _Instance] = {}
        self._instances: dict[tuple[Link, ...], _Instance | None] = {}
        self._pending: list[_Pending] = []
        # What the file still names although the prefab has lost it.
        self.dropped: list[Entity] = []
        for entity in entities:
            self._assign(entity)

    def _assign(self, entity: Entity) -> None:
        steps = trail(entity)
        for depth in range(self._opened, len(steps)):
            if instance := self._instance(tuple(step.link for step in steps[: depth + 1])):
                instance.members[entity] = steps[: depth + 1]
                self._homes[entity] = instance
                return
        if entity.origin:
            self._plain.append(entity)
            file_id = entity.file_id if self._opened else self._new_id(self._latest.get(entity.owner), entity.file_id)
            self._ids[entity] = self._latest[entity.owner] = file_id
        elif (source := steps[-1].link.source) is None or source.opaque:
            raise editor_required(f"No file shows what is inside '{steps[-1].link.label}', so taking it apart")
        else:
            self.dropped.append(entity)

    def _instance(self, links: tuple[Link, ...]) -> _Instance | None:
        if links not in self._instances:
            root = self._model.resolve(lifted(Reference(links[-1].root.key), links[:-1]))
            self._instances[links] = None
            if isinstance(root, GameObject) and root in self._inside:
                file_id = through(links, 0)
                # In a prefab the objects keep their fileIDs, so that other files' overrides of them hold.
                is_kept = self._opened and not self._model.is_scene
                self._instances[links] = _Instance(links, root, file_id if is_kept else self._new_id(None, file_id))
        return self._instances[links]

    def _new_id(self, near: int | None, old_id: int = 0) -> int:
        placement = self._writer.placement
        if wanted := old_id and self._wanted_id(old_id):
            file_id = placement.id_if_free(wanted, self._taken)
        else:
            file_id = placement.id_after(near, self._taken) if near else placement.new_id(self._taken)
        self._taken.add(file_id)
        return file_id

    def reference(self, entity: Entity) -> Reference:
        """To the copy of an object."""
        if entity not in self._ids:
            home = self._homes.get(entity)
            if home is None:
                return NULL if entity in self._inside else self._outside(entity)
            if self._opened and entity.document:
                self._ids[entity] = entity.file_id
            elif self._writer.model.is_scene:
                self._ids[entity] = self._new_id(home.file_id)
            else:
                self._ids[entity] = nested_id(home.file_id, home.target(entity).file_id)
        return Reference(self._ids[entity])

    def _mapped(self, reference: Reference) -> Reference:
        entity = self._model.resolve(reference)
        return self.reference(entity) if entity else reference if reference.guid else NULL

    @property
    def top_id(self) -> int:
        """What a scene lists the copy by, if it is a root."""
        home = self._homes.get(self._top)
        return home.file_id if home else self._ids[_transform(self._top)]

    def copy_of(self, entity: Entity) -> Entity | None:
        """Once the target's model has taken the documents in."""
        target = self._writer.model
        if home := self._homes.get(entity):
            return target.links[home.file_id].member(home.target(entity).file_id)
        return target.get(self._ids[entity]) if entity in self._ids else None

    def prepare(self, father: Reference, order: int) -> None:
        """Reads all that is needed of the original, which may be removed after this."""
        self._father, self._order = father, order
        instances = [each for each in self._instances.values() if each]
        plain = [self._document(entity) for entity in self._plain]
        heads = [self._instance_document(instance) for instance in instances]
        for entity in self._homes if self._opened else ():
            if entity.document:
                self.reference(entity)
        stripped = [self._stripped(entity, home) for entity, home in self._homes.items() if entity in self._ids]
        own, added = [each for each in plain if not each.beside], [each for each in plain if each.beside]
        self._pending = [*own, *heads, *stripped, *added]
        self._sources = {each.links[-1].guid: each.links[-1].model.sources[each.links[-1].guid] for each in instances}

    def write(self) -> list[Document]:
        self._writer.model.sources.update(self._sources)
        add = self._writer.placement.add
        return [
            add(class_id, file_id, type_name, fields, block=block, beside=beside, stripped=stripped)
            for class_id, file_id, type_name, fields, block, beside, stripped in self._pending
        ]

    def _holder(self, item: Entity, usual: Entity) -> Entity:
        return item.mount if item.mount and item.mount in self._homes else usual

    def _place(self, child: GameObject) -> tuple[Reference, int]:
        if child is self._top or child.parent is None:
            return self._father, self._order
        return self.reference(self._holder(child, _transform(child.parent))), child.index

    def _document(self, entity: Entity) -> _Pending:
        owner, file_id = entity.owner, self._ids[entity]
        assert owner
        values = self._model.data(entity, None, self._packing(entity) if entity.link else None)
        if entity.link:
            values = out_of_old_prefab(values)
        if entity is owner:
            fields = game_object_fields(values, [self.reference(part) for part in owner.components if part.origin])
            return _Pending(GAME_OBJECT, file_id, entity.type_name, fields)
        holder = self.reference(self._holder(entity, owner))
        if entity.class_id in TRANSFORMS:
            father, order = self._place(owner)
            family = Family(holder, father, [self.reference(_transform(child)) for child in owner.children], order)
            fields = transform_fields(self._writer.style, entity.class_id, values, family)
        else:
            fields = with_references({**values, "m_GameObject": NULL}, self._mapped, "") | {"m_GameObject": holder}
        if home := self._homes.get(owner):
            return _Pending(entity.class_id, file_id, entity.type_name, fields, home.file_id, holder.file_id)
        return _Pending(entity.class_id, file_id, entity.type_name, fields, holder.file_id)

    def _stripped(self, entity: Entity, home: _Instance) -> _Pending:
        owner = Reference(self._ids.get(entity.owner or entity, 0))
        fields = modifying.stripped_fields(entity, home.target(entity), home.file_id, owner)
        return _Pending(entity.class_id, self._ids[entity], entity.type_name, fields, home.file_id, stripped=True)

    def _instance_document(self, instance: _Instance) -> _Pending:
        style, (father, order) = self._writer.style, self._place(instance.root)
        overrides: dict[tuple[int, str], Modification] = {}
        for member, steps in instance.members.items():
            target = instance.target(member)
            for depth, (link, source_id) in reversed(list(enumerate(steps))):
                for path, each in link.overrides.get(source_id, {}).items():
                    other = lifted(each.object_reference, instance.links[:depth])
                    overrides[target.file_id, path] = Modification(target, path, each.value, other)
        overrides = {key: each._replace(object_reference=self._mapped(each[3])) for key, each in overrides.items()}
        if style.has_root_order:
            target = instance.target(_transform(instance.root))
            overrides[target.file_id, ROOT_ORDER] = Modification(target, ROOT_ORDER, str(order), NULL)
        lists = _removals(instance) | (self._additions(instance) if self._has_lists(instance) else {})
        asset = source_of(instance.links[-1].document)
        style = style._replace(has_addition_lists=self._has_lists(instance))
        fields = modifying.instance_fields(style, asset, father, overrides.values(), lists)
        return _Pending(PREFAB_INSTANCE, instance.file_id, "PrefabInstance", fields)

    def _has_lists(self, instance: _Instance) -> bool:
        had = (modifying.ADDED_OBJECTS.encode() in link.document.raw for link in instance.links)
        return self._writer.style.has_addition_lists or any(had)

    def _additions(self, instance: _Instance) -> dict[str, list[Any]]:
        lists: dict[str, list[Any]] = {modifying.ADDED_OBJECTS: [], modifying.ADDED_COMPONENTS: []}
        for owner in instance.members:
            if isinstance(owner, GameObject):
                for name, holder, items in (
                    (modifying.ADDED_OBJECTS, _transform(owner), owner.children),
                    (modifying.ADDED_COMPONENTS, owner, owner.components),
                ):
                    is_added = [item not in instance.members for item in items]
                    for item, added, index in zip(items, is_added, modifying.insert_indexes(is_added), strict=True):
                        if added:
                            listed = self.reference(_transform(item) if isinstance(item, GameObject) else item)
                            lists[name].append(
                                modifying.addition(instance.target(self._holder(item, holder)), index, listed)
                            )
        return lists


def _transform(entity: Entity) -> Entity:
    assert entity.owner
    return entity.owner.transform or entity


def _removals(instance: _Instance) -> dict[str, list[Any]]:
    """What the instance itself removes, and what the levels above have taken from it."""
    link = instance.links[-1]
    block = link.read(frozenset())
    lists = {name: [*as_list(block.get(name))] for name in (modifying.REMOVED_COMPONENTS, modifying.REMOVED_OBJECTS)}
    present = {steps[-1].source_id for steps in instance.members.values()}
    for owner in link.source.walk() if link.source and len(instance.links) > 1 else ():
        if owner.key in present:
            lost = [(modifying.REMOVED_COMPONENTS, each) for each in owner.components]
            for name, each in [*lost, *((modifying.REMOVED_OBJECTS, each) for each in owner.children)]:
                if each.key not in present and link.target(each.key) not in lists[name]:
                    lists[name].append(link.target(each.key))
    return lists
