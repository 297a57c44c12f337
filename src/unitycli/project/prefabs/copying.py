"""Writes a GameObject and what is under it again, in the same file or another: to duplicate, save, apply or unpack.

An instance that lies wholly within the copy stays an instance, with the overrides of all the levels above it merged
into its own. Everything else becomes plain documents.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from unitycli.engine.class_ids import GAME_OBJECT, PREFAB_INSTANCE, TRANSFORMS
from unitycli.engine.prefabs import nested_id
from unitycli.errors import editor_required
from unitycli.formats.unityyaml import NULL, ROOT_ORDER, Document, Modification, Reference, as_list, source_prefab
from unitycli.project.editing import instance_documents
from unitycli.project.editing.document_style import (
    TransformLinks,
    game_object_fields,
    out_of_old_prefab,
    transform_fields,
)
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.entities import GameObject, UnityObject
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance
from unitycli.project.hierarchy.override_values import Packing, with_references


class Step(NamedTuple):
    instance: PrefabInstance
    source_id: int


def trail(obj: UnityObject) -> list[Step]:
    """The instances that an object comes through, outermost first, and its fileID in the source of each."""
    steps = [Step(level.instance, level.source_id) for level in obj.levels() if level.instance]
    innermost = list(obj.levels())[-1]
    host = innermost.owner
    if innermost.origin is None and host and host.origin is None:
        # Only an outer file names it, so the rest of the way is that of the model which it is in.
        for level in list(host.levels())[1:]:
            if level.instance:
                steps.append(Step(level.instance, nested_id(level.instance.document.file_id, steps[-1].source_id)))
    return steps


def lifted(reference: Reference, instances: list[PrefabInstance] | tuple[PrefabInstance, ...]) -> Reference:
    """A reference in the source of the last of `links`, as the file of the first has it."""
    for instance in reversed(instances):
        reference = instance.lift(reference)
    return reference


def through(instances: tuple[PrefabInstance, ...], file_id: int) -> int:
    """Turns a fileID in the innermost prefab into that in the outermost, and the other way round."""
    for instance in instances:
        file_id = nested_id(instance.document.file_id, file_id)
    return file_id


class _Instance:
    """A PrefabInstance of the copy. `links` leads from the file that is copied to the instance that it repeats."""

    def __init__(self, instances: tuple[PrefabInstance, ...], root: GameObject, file_id: int) -> None:
        self.instances = instances
        self.root = root
        self.file_id = file_id
        self.members: dict[UnityObject, list[Step]] = {}

    def target(self, member: UnityObject) -> Reference:
        return self.instances[-1].target(self.members[member][-1].source_id)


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
        hierarchy: Hierarchy,
        objects: list[UnityObject],
        writer: Writer,
        outside: Callable[[UnityObject], Reference],
        packing: Callable[[UnityObject], Packing],
        opened: int = 0,
        wanted_id: Callable[[int], int] = lambda file_id: 0,
    ) -> None:
        self._hierarchy, self._writer, self._outside, self._packing, self._opened = (
            hierarchy,
            writer,
            outside,
            packing,
            opened,
        )
        self._top, self._wanted_id = objects[0], wanted_id
        self._inside = set(objects)
        self._taken: set[int] = set()
        self._ids: dict[UnityObject, int] = {}
        self._latest: dict[GameObject | None, int] = {}
        self._plain: list[UnityObject] = []
        self._homes: dict[UnityObject, _Instance] = {}
        self._instances: dict[tuple[PrefabInstance, ...], _Instance | None] = {}
        self._pending: list[_Pending] = []
        # What the file still names although the prefab has lost it.
        self.dropped: list[UnityObject] = []
        for obj in objects:
            self._assign(obj)

    def _assign(self, obj: UnityObject) -> None:
        steps = trail(obj)
        for depth in range(self._opened, len(steps)):
            if instance := self._instance(tuple(step.instance for step in steps[: depth + 1])):
                instance.members[obj] = steps[: depth + 1]
                self._homes[obj] = instance
                return
        if obj.origin:
            self._plain.append(obj)
            file_id = obj.file_id if self._opened else self._new_id(self._latest.get(obj.owner), obj.file_id)
            self._ids[obj] = self._latest[obj.owner] = file_id
        elif (source := steps[-1].instance.source) is None or source.opaque:
            raise editor_required(f"No file shows what is inside '{steps[-1].instance.label}', so taking it apart")
        else:
            self.dropped.append(obj)

    def _instance(self, instances: tuple[PrefabInstance, ...]) -> _Instance | None:
        if instances not in self._instances:
            root = self._hierarchy.resolve(lifted(Reference(instances[-1].root.key), instances[:-1]))
            self._instances[instances] = None
            if isinstance(root, GameObject) and root in self._inside:
                file_id = through(instances, 0)
                # In a prefab the objects keep their fileIDs, so that other files' overrides of them hold.
                is_kept = self._opened and not self._hierarchy.is_scene
                self._instances[instances] = _Instance(
                    instances, root, file_id if is_kept else self._new_id(None, file_id)
                )
        return self._instances[instances]

    def _new_id(self, near: int | None, old_id: int = 0) -> int:
        placement = self._writer.placement
        if wanted := old_id and self._wanted_id(old_id):
            file_id = placement.id_if_free(wanted, self._taken)
        else:
            file_id = placement.id_after(near, self._taken) if near else placement.new_id(self._taken)
        self._taken.add(file_id)
        return file_id

    def reference(self, obj: UnityObject) -> Reference:
        """To the copy of an object."""
        if obj not in self._ids:
            home = self._homes.get(obj)
            if home is None:
                return NULL if obj in self._inside else self._outside(obj)
            if self._opened and obj.document:
                self._ids[obj] = obj.file_id
            elif self._writer.hierarchy.is_scene:
                self._ids[obj] = self._new_id(home.file_id)
            else:
                self._ids[obj] = nested_id(home.file_id, home.target(obj).file_id)
        return Reference(self._ids[obj])

    def _mapped(self, reference: Reference) -> Reference:
        obj = self._hierarchy.resolve(reference)
        return self.reference(obj) if obj else reference if reference.guid else NULL

    @property
    def top_id(self) -> int:
        """What a scene lists the copy by, if it is a root."""
        home = self._homes.get(self._top)
        return home.file_id if home else self._ids[_transform(self._top)]

    def copy_of(self, obj: UnityObject) -> UnityObject | None:
        """Once the target's model has taken the documents in."""
        target = self._writer.hierarchy
        if home := self._homes.get(obj):
            return target.instances[home.file_id].member(home.target(obj).file_id)
        return target.get(self._ids[obj]) if obj in self._ids else None

    def prepare(self, father: Reference, order: int) -> None:
        """Reads all that is needed of the original, which may be removed after this."""
        self._father, self._order = father, order
        instances = [each for each in self._instances.values() if each]
        plain = [self._document(obj) for obj in self._plain]
        heads = [self._instance_document(instance) for instance in instances]
        for obj in self._homes if self._opened else ():
            if obj.document:
                self.reference(obj)
        stripped = [self._stripped(obj, home) for obj, home in self._homes.items() if obj in self._ids]
        own, added = [each for each in plain if not each.beside], [each for each in plain if each.beside]
        self._pending = [*own, *heads, *stripped, *added]
        self._sources = {
            each.instances[-1].guid: each.instances[-1].hierarchy.sources[each.instances[-1].guid] for each in instances
        }

    def write(self) -> list[Document]:
        self._writer.hierarchy.sources.update(self._sources)
        add = self._writer.placement.add
        return [
            add(class_id, file_id, type_name, fields, block=block, beside=beside, stripped=stripped)
            for class_id, file_id, type_name, fields, block, beside, stripped in self._pending
        ]

    def _holder(self, item: UnityObject, usual: UnityObject) -> UnityObject:
        return item.mount if item.mount and item.mount in self._homes else usual

    def _place(self, child: GameObject) -> tuple[Reference, int]:
        if child is self._top or child.parent is None:
            return self._father, self._order
        return self.reference(self._holder(child, _transform(child.parent))), child.index

    def _document(self, obj: UnityObject) -> _Pending:
        owner, file_id = obj.owner, self._ids[obj]
        assert owner
        values = self._hierarchy.data(obj, None, self._packing(obj) if obj.instance else None)
        if obj.instance:
            values = out_of_old_prefab(values)
        if obj is owner:
            fields = game_object_fields(values, [self.reference(part) for part in owner.components if part.origin])
            return _Pending(GAME_OBJECT, file_id, obj.type_name, fields)
        holder = self.reference(self._holder(obj, owner))
        if obj.class_id in TRANSFORMS:
            father, order = self._place(owner)
            family = TransformLinks(
                holder, father, [self.reference(_transform(child)) for child in owner.children], order
            )
            fields = transform_fields(self._writer.style, obj.class_id, values, family)
        else:
            fields = with_references({**values, "m_GameObject": NULL}, self._mapped, "") | {"m_GameObject": holder}
        if home := self._homes.get(owner):
            return _Pending(obj.class_id, file_id, obj.type_name, fields, home.file_id, holder.file_id)
        return _Pending(obj.class_id, file_id, obj.type_name, fields, holder.file_id)

    def _stripped(self, obj: UnityObject, home: _Instance) -> _Pending:
        owner = Reference(self._ids.get(obj.owner or obj, 0))
        fields = instance_documents.stripped_fields(obj, home.target(obj), home.file_id, owner)
        return _Pending(obj.class_id, self._ids[obj], obj.type_name, fields, home.file_id, stripped=True)

    def _instance_document(self, instance: _Instance) -> _Pending:
        style, (father, order) = self._writer.style, self._place(instance.root)
        overrides: dict[tuple[int, str], Modification] = {}
        for member, steps in instance.members.items():
            target = instance.target(member)
            for depth, (link, source_id) in reversed(list(enumerate(steps))):
                for path, each in link.overrides.get(source_id, {}).items():
                    other = lifted(each.object_reference, instance.instances[:depth])
                    overrides[target.file_id, path] = Modification(target, path, each.value, other)
        overrides = {key: each._replace(object_reference=self._mapped(each[3])) for key, each in overrides.items()}
        if style.has_root_order:
            target = instance.target(_transform(instance.root))
            overrides[target.file_id, ROOT_ORDER] = Modification(target, ROOT_ORDER, str(order), NULL)
        lists = _removals(instance) | (self._additions(instance) if self._has_lists(instance) else {})
        asset = source_prefab(instance.instances[-1].document)
        style = style._replace(has_addition_lists=self._has_lists(instance))
        fields = instance_documents.instance_fields(style, asset, father, overrides.values(), lists)
        return _Pending(PREFAB_INSTANCE, instance.file_id, "PrefabInstance", fields)

    def _has_lists(self, instance: _Instance) -> bool:
        had = (instance_documents.ADDED_OBJECTS.encode() in link.document.raw for link in instance.instances)
        return self._writer.style.has_addition_lists or any(had)

    def _additions(self, instance: _Instance) -> dict[str, list[Any]]:
        lists: dict[str, list[Any]] = {instance_documents.ADDED_OBJECTS: [], instance_documents.ADDED_COMPONENTS: []}
        for owner in instance.members:
            if isinstance(owner, GameObject):
                for name, holder, items in (
                    (instance_documents.ADDED_OBJECTS, _transform(owner), owner.children),
                    (instance_documents.ADDED_COMPONENTS, owner, owner.components),
                ):
                    is_added = [item not in instance.members for item in items]
                    for item, added, index in zip(
                        items, is_added, instance_documents.insert_indexes(is_added), strict=True
                    ):
                        if added:
                            listed = self.reference(_transform(item) if isinstance(item, GameObject) else item)
                            lists[name].append(
                                instance_documents.addition(instance.target(self._holder(item, holder)), index, listed)
                            )
        return lists


def _transform(obj: UnityObject) -> UnityObject:
    assert obj.owner
    return obj.owner.transform or obj


def _removals(instance: _Instance) -> dict[str, list[Any]]:
    """What the instance itself removes, and what the levels above have taken from it."""
    link = instance.instances[-1]
    block = link.read(frozenset())
    lists = {
        name: [*as_list(block.get(name))]
        for name in (instance_documents.REMOVED_COMPONENTS, instance_documents.REMOVED_OBJECTS)
    }
    present = {steps[-1].source_id for steps in instance.members.values()}
    for owner in link.source.walk() if link.source and len(instance.instances) > 1 else ():
        if owner.key in present:
            lost = [(instance_documents.REMOVED_COMPONENTS, each) for each in owner.components]
            for name, each in [*lost, *((instance_documents.REMOVED_OBJECTS, each) for each in owner.children)]:
                if each.key not in present and link.target(each.key) not in lists[name]:
                    lists[name].append(link.target(each.key))
    return lists
