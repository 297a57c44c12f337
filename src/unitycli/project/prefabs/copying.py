"""Writes a GameObject and what is under it again, in the same file or another: to duplicate, save, apply or unpack.

An instance that lies wholly within the copy stays an instance, with the overrides of all the levels above it merged
into its own. Everything else becomes plain documents.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from unitycli.engine.class_ids import GAME_OBJECT, PREFAB_INSTANCE, TRANSFORMS
from unitycli.engine.prefabs import nested_id
from unitycli.errors import editor_required
from unitycli.formats.unityyaml import NULL, ROOT_ORDER, Document, Modification, Reference, as_list, source_prefab
from unitycli.project.documents.style import (
    TransformFamily,
    game_object_fields,
    out_of_old_prefab,
    transform_fields,
)
from unitycli.project.editing import instance_documents
from unitycli.project.editing.instance_documents import (
    ADDED_COMPONENTS,
    ADDED_OBJECTS,
    REMOVED_COMPONENTS,
    REMOVED_OBJECTS,
    added_among,
    addition,
    listed_as,
)
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy, PrefabInstance, UnityObject
from unitycli.project.hierarchy.override_values import FieldTypes, with_references
from unitycli.project.schema.new_objects import default_fields

# The instances that lead from a file to one of its prefabs, outermost first. A prefab can be nested more than once.
InstanceChain = tuple[PrefabInstance, ...]


class _Level(NamedTuple):
    instance: PrefabInstance
    source_id: int


def _levels_of(obj: UnityObject) -> list[_Level]:
    """Lists the instances that an object comes through, outermost first, and its fileID in the source of each."""
    levels = [_Level(level.instance, level.source_id) for level in obj.levels() if level.instance]
    innermost = list(obj.levels())[-1]
    host = innermost.owner
    if innermost.origin is None and host and host.source and host.origin is None:
        # Only an outer file names it, so its further levels are those of the model which it is in.
        for level in host.source.levels():
            if level.instance:
                levels.append(_Level(level.instance, nested_id(level.instance.document.file_id, levels[-1].source_id)))
    return levels


def lifted(reference: Reference, chain: InstanceChain) -> Reference:
    """Turns a reference that stands in the prefab at the end of a chain into what it means in the file at its start."""
    for instance in reversed(chain):
        reference = instance.lift(reference)
    return reference


def through(chain: InstanceChain, file_id: int) -> int:
    """Turns a fileID in the innermost prefab into that in the outermost, and the other way round."""
    for instance in chain:
        file_id = nested_id(instance.document.file_id, file_id)
    return file_id


class _CopiedInstance:
    """A PrefabInstance of the copy. `chain` leads from the file that is copied to the instance that it repeats."""

    def __init__(self, chain: InstanceChain, root: GameObject, file_id: int) -> None:
        self.chain = chain
        self.original = chain[-1]
        self.root = root
        self.file_id = file_id
        self.members: dict[UnityObject, list[_Level]] = {}

    def target(self, member: UnityObject) -> Reference:
        return self.original.target(self.members[member][-1].source_id)


class _Pending(NamedTuple):
    """A document of the copy that is not in the file yet, as the arguments of `DocumentOrder.add`."""

    class_id: int
    file_id: int
    type_name: str
    fields: dict[str, Any]
    block: int = 0
    beside: int = 0
    stripped: bool = False


class SubtreeCopier:
    """Copies objects into the writer's file. `prepare` reads the originals, and `write` then adds the documents."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        objects: list[UnityObject],
        writer: Writer,
        outside: Callable[[UnityObject], Reference],
        field_types: Callable[[UnityObject], FieldTypes],
        *,
        unpacked_levels: int = 0,
        wanted_id: Callable[[int], int] = lambda file_id: 0,
    ) -> None:
        """`objects` starts with the top GameObject. `outside` gives what a reference to any other object becomes.

        `unpacked_levels` is how many levels of an instance to turn into plain objects, which then keep their fileIDs.
        `wanted_id` gives, for the fileID of a document, that of its copy, or 0 if any will do.
        """
        self._hierarchy = hierarchy
        self._writer = writer
        self._outside = outside
        self._field_types = field_types
        self._unpacked_levels = unpacked_levels
        self._wanted_id = wanted_id
        self._top = objects[0]
        self._inside = set(objects)
        self._taken: set[int] = set()
        self._ids: dict[UnityObject, int] = {}  # the fileID of each copy that gets a document
        self._latest: dict[GameObject | None, int] = {}  # the last fileID given to a part of each GameObject
        self._plain: list[UnityObject] = []
        self._homes: dict[UnityObject, _CopiedInstance] = {}  # for the objects that stay members
        self._instances: dict[InstanceChain, _CopiedInstance | None] = {}
        self._pending: list[_Pending] = []
        # What the file still names although the prefab has lost it.
        self.dropped: list[UnityObject] = []
        for obj in objects:
            self._assign(obj)

    def _assign(self, obj: UnityObject) -> None:
        """Decides whether an object stays a member of an instance, becomes plain, or is dropped."""
        levels = _levels_of(obj)
        for depth in range(self._unpacked_levels, len(levels)):
            outer = levels[: depth + 1]
            if instance := self._instance(tuple(level.instance for level in outer)):
                instance.members[obj] = outer
                self._homes[obj] = instance
                return
        if not obj.is_partial:
            self._plain.append(obj)
            file_id = obj.file_id if self._unpacked_levels else self._new_id(self._latest.get(obj.owner), obj.file_id)
            self._ids[obj] = self._latest[obj.owner] = file_id
            return
        innermost = levels[-1].instance
        if innermost.source is None or innermost.source.may_hide_objects:
            raise editor_required(f"No file shows all that is inside '{innermost.label}', so taking it apart")
        self.dropped.append(obj)

    def _instance(self, chain: InstanceChain) -> _CopiedInstance | None:
        """Gives the copy of the instance at the end of a chain, or None if its root is not among what is copied."""
        if chain not in self._instances:
            root = self._hierarchy.resolve(lifted(Reference(chain[-1].root.key), chain[:-1]))
            self._instances[chain] = None
            if isinstance(root, GameObject) and root in self._inside:
                file_id = through(chain, 0)
                # Unpacking in a prefab keeps the fileIDs, so that other files' overrides of the objects hold.
                if self._hierarchy.is_scene or not self._unpacked_levels:
                    file_id = self._new_id(None, file_id)
                self._instances[chain] = _CopiedInstance(chain, root, file_id)
        return self._instances[chain]

    def _new_id(self, near: int | None, old_id: int = 0) -> int:
        order = self._writer.order
        if old_id and (wanted := self._wanted_id(old_id)):
            file_id = order.id_if_free(wanted, self._taken)
        elif near:
            file_id = order.id_after(near, self._taken)
        else:
            file_id = order.new_id(self._taken)
        self._taken.add(file_id)
        return file_id

    def reference(self, obj: UnityObject) -> Reference:
        """Gives a reference to the copy of an object. The copy of a member then gets a stripped document."""
        if obj not in self._ids:
            home = self._homes.get(obj)
            if home is None:
                return NULL if obj in self._inside else self._outside(obj)
            if self._unpacked_levels and obj.document:
                self._ids[obj] = obj.file_id
            elif self._writer.hierarchy.is_scene:
                self._ids[obj] = self._new_id(home.file_id)
            else:
                self._ids[obj] = nested_id(home.file_id, home.target(obj).file_id)
        return Reference(self._ids[obj])

    def _mapped(self, reference: Reference) -> Reference:
        if reference.guid:
            return reference
        obj = self._hierarchy.resolve(reference)
        return self.reference(obj) if obj else NULL

    @property
    def top_id(self) -> int:
        """The fileID by which a scene lists the copy, if it is a root."""
        home = self._homes.get(self._top)
        return home.file_id if home else self._ids[_transform(self._top)]

    def copy_of(self, obj: UnityObject) -> UnityObject | None:
        """Gives the copy of an object, once the writer's hierarchy has taken the new documents in."""
        target = self._writer.hierarchy
        if home := self._homes.get(obj):
            return target.instances[home.file_id].member(home.target(obj).file_id)
        return target.get(self._ids[obj]) if obj in self._ids else None

    def prepare(self, father: Reference, root_order: int) -> None:
        """Reads all that is needed of the originals, which may be removed after this. The arguments are the top's."""
        self._father, self._root_order = father, root_order
        instances = [each for each in self._instances.values() if each]
        plain = [self._document(obj) for obj in self._plain]
        heads = [self._instance_document(instance) for instance in instances]
        if self._unpacked_levels:
            # What is outside goes on pointing at these members, so they keep their stripped documents.
            for obj in self._homes:
                if obj.document:
                    self.reference(obj)
        stripped = [self._stripped(obj, home) for obj, home in self._homes.items() if obj in self._ids]
        own = [each for each in plain if not each.beside]
        added = [each for each in plain if each.beside]
        self._pending = [*own, *heads, *stripped, *added]
        originals = (each.original for each in instances)
        self._sources = {each.guid: each.hierarchy.sources[each.guid] for each in originals}

    def write(self) -> list[Document]:
        """Adds the prepared documents to the writer's file, and gives them. Its hierarchy does not know them yet."""
        self._writer.hierarchy.sources.update(self._sources)
        add = self._writer.order.add
        return [
            add(class_id, file_id, type_name, fields, block=block, beside=beside, stripped=stripped)
            for class_id, file_id, type_name, fields, block, beside, stripped in self._pending
        ]

    def _attached_to(self, item: UnityObject, usual: UnityObject) -> UnityObject:
        return item.mount if item.mount and item.mount in self._homes else usual

    def _father_and_order(self, child: GameObject) -> tuple[Reference, int]:
        if child is self._top or child.parent is None:
            return self._father, self._root_order
        return self.reference(self._attached_to(child, _transform(child.parent))), child.index

    def _document(self, obj: UnityObject) -> _Pending:
        owner, file_id = obj.owner, self._ids[obj]
        assert owner
        values = self._hierarchy.data(obj, None, self._field_types(obj) if obj.instance else None)
        if obj.instance:
            values = out_of_old_prefab(values)
        if obj is owner:
            fields = game_object_fields(values, [self.reference(part) for part in owner.components if part.origin])
            return _Pending(GAME_OBJECT, file_id, obj.type_name, fields)
        holder = self.reference(self._attached_to(obj, owner))
        if obj.class_id in TRANSFORMS:
            father, order = self._father_and_order(owner)
            family = TransformFamily(
                holder, father, [self.reference(_transform(child)) for child in owner.children], order
            )
            fields = transform_fields(self._writer.style, obj.class_id, values, family)
        else:
            if obj.instance and _levels_of(obj)[-1].instance.kind == "model":
                # A model's documents leave out what has its default.
                values = default_fields(obj.class_id, self._writer.style.version) | values
            fields = with_references({**values, "m_GameObject": NULL}, self._mapped, "") | {"m_GameObject": holder}
        if home := self._homes.get(owner):
            return _Pending(obj.class_id, file_id, obj.type_name, fields, home.file_id, holder.file_id)
        return _Pending(obj.class_id, file_id, obj.type_name, fields, holder.file_id)

    def _stripped(self, obj: UnityObject, home: _CopiedInstance) -> _Pending:
        owner = Reference(self._ids.get(obj.owner or obj, 0))
        fields = instance_documents.stripped_fields(obj, home.target(obj), home.file_id, owner)
        return _Pending(obj.class_id, self._ids[obj], obj.type_name, fields, home.file_id, stripped=True)

    def _instance_document(self, instance: _CopiedInstance) -> _Pending:
        style = self._writer.style
        father, root_order = self._father_and_order(instance.root)
        overrides = {
            key: each._replace(object_reference=self._mapped(each.object_reference))
            for key, each in _merged_overrides(instance).items()
        }
        if style.has_root_order:
            target = instance.target(_transform(instance.root))
            overrides[target.file_id, ROOT_ORDER] = Modification(target, ROOT_ORDER, str(root_order), NULL)
        lists = _removals(instance)
        if style.has_addition_lists or any(ADDED_OBJECTS.encode() in each.document.raw for each in instance.chain):
            style = style._replace(has_addition_lists=True)
            lists |= self._additions(instance)
        asset = source_prefab(instance.original.document)
        fields = instance_documents.instance_fields(style, asset, father, overrides.values(), lists)
        return _Pending(PREFAB_INSTANCE, instance.file_id, "PrefabInstance", fields)

    def _additions(self, instance: _CopiedInstance) -> dict[str, list[Any]]:
        lists: dict[str, list[Any]] = {ADDED_OBJECTS: [], ADDED_COMPONENTS: []}
        for owner in instance.members:
            if isinstance(owner, GameObject):
                lists[ADDED_OBJECTS] += self._added_to(instance, _transform(owner), owner.children)
                lists[ADDED_COMPONENTS] += self._added_to(instance, owner, owner.components)
        return lists

    def _added_to(self, instance: _CopiedInstance, holder: UnityObject, items: Sequence[UnityObject]) -> list[Any]:
        return [
            addition(instance.target(self._attached_to(item, holder)), index, self.reference(listed_as(item)))
            for item, index in added_among(items, lambda item: item not in instance.members)
        ]


def _transform(obj: UnityObject) -> UnityObject:
    assert obj.owner
    return obj.owner.transform or obj


def _merged_overrides(instance: _CopiedInstance) -> dict[tuple[int, str], Modification]:
    """Merges the overrides of all levels, by `source_id` and property path. An outer level wins."""
    merged = {}
    original = instance.original
    if original.source and original.source.has_models:
        # What these are for may be in a model although the files do not show it.
        for each in original.override_rows:
            if each.target.guid == original.guid and original.source.get(each.target.file_id) is None:
                reference = lifted(each.object_reference, instance.chain[:-1])
                merged[each.target.file_id, each.property_path] = each._replace(object_reference=reference)
    for member, levels in instance.members.items():
        target = instance.target(member)
        for depth, level in reversed(list(enumerate(levels))):
            for path, each in level.instance.overrides.get(level.source_id, {}).items():
                reference = lifted(each.object_reference, instance.chain[:depth])
                merged[target.file_id, path] = Modification(target, path, each.value, reference)
    return merged


def _removals(instance: _CopiedInstance) -> dict[str, list[Any]]:
    """Lists what the instance itself removes, and what the levels above have taken from it."""
    original = instance.original
    block = original.read(frozenset())
    lists = {name: [*as_list(block.get(name))] for name in (REMOVED_COMPONENTS, REMOVED_OBJECTS)}
    if original.source is None or len(instance.chain) == 1:
        return lists
    present = {levels[-1].source_id for levels in instance.members.values()}
    for owner in original.source.walk():
        if owner.key in present:
            for name, items in ((REMOVED_COMPONENTS, owner.components), (REMOVED_OBJECTS, owner.children)):
                absent = [original.target(each.key) for each in items if each.key not in present]
                lists[name] += [target for target in absent if target not in lists[name]]
    return lists
