"""Makes a hierarchy's objects from documents: all those of a file, or the few that a write has added."""

import sys
from collections.abc import Container, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from unitycli.engine.class_ids import GAME_OBJECT, MONO_BEHAVIOUR, PREFAB_INSTANCE, SCENE_ROOTS, TRANSFORMS
from unitycli.formats.unityyaml import (
    ROOT_ORDER,
    Document,
    as_int,
    as_list,
    as_reference,
    file_ids,
    reference_field,
    source_prefab,
)
from unitycli.project.hierarchy.expansion import expand, type_of
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy, PrefabInstance, UnityObject, descend
from unitycli.project.hierarchy.tree_fields import read_family, read_game_object

_LAST = sys.maxsize


class _Addition(NamedTuple):
    """Where an instance's list of additions puts a child or a component."""

    position: int = _LAST  # in that list
    insert_index: int = -1  # among the children or components; -1 is last


_UNLISTED = _Addition()


def build(hierarchy: Hierarchy, wanted: Container[int] | None = None) -> None:
    """Fills an empty hierarchy from its file. Damage is recorded in its `faults`, and does not stop the work.

    With `wanted`, the instances that have none of those fileIDs are expanded only as far as other objects' paths need.
    """
    builder = _Builder(hierarchy, hierarchy.file.documents, wanted)
    for root in builder.in_root_order(builder.run()):
        hierarchy.attach(root, None)
    builder.break_cycles()
    if not hierarchy.is_scene:
        for extra in hierarchy.roots[1:]:
            builder.fault(extra, "is a second root of the prefab")


def absorb(hierarchy: Hierarchy, documents: Iterable[Document]) -> list[GameObject]:
    """Makes the objects of new documents. It gives the topmost new GameObjects, which the caller must attach."""
    tops = _Builder(hierarchy, documents).run()
    for newcomer in descend(tops):
        hierarchy.names.add(newcomer)
    return tops


class _Builder:
    def __init__(
        self, hierarchy: Hierarchy, documents: Iterable[Document], wanted: Container[int] | None = None
    ) -> None:
        self.hierarchy = hierarchy
        self.wanted = wanted
        self.game_objects: list[GameObject] = []
        self.components: list[list[int]] = []  # the fileIDs that each of `game_objects` lists
        self.others: list[UnityObject] = []
        self.instances: list[Document] = []
        self.stripped: dict[int, dict[int, Document]] = {}  # by the instance's fileID, then by `source_id`
        self.blocks: dict[PrefabInstance, dict[str, Any]] = {}  # each instance's m_Modification
        self.children: dict[GameObject, list[int]] = {}  # its Transform's m_Children
        self.fathers: dict[GameObject, int] = {}  # its Transform's m_Father
        self._read(documents)

    def run(self) -> list[GameObject]:
        """Joins the objects to each other, and gives the GameObjects whose parent is not among them."""
        for each, components in zip(self.game_objects, self.components, strict=True):
            self._take_components(each, components)
        self._expand_instances()
        self._attach_added_components()
        return self._attach_children()

    def fault(self, about: UnityObject, text: str) -> None:
        document = about.instance.document if about.instance else about.document
        if document:
            what = f"'{about.name}'" if isinstance(about, GameObject) else document.type_name
            self.hierarchy.faults.append((document, f"{what} {text}."))

    def _read(self, documents: Iterable[Document]) -> None:
        hierarchy, objects = self.hierarchy, self.hierarchy.objects
        type_names: dict[int, Any] = {}
        for document in documents:
            class_id, key = document.class_id, document.file_id
            if document.stripped:
                instance = reference_field(document, "m_PrefabInstance", "m_PrefabInternal").file_id
                source = reference_field(document, "m_CorrespondingSourceObject", "m_PrefabParentObject").file_id
                self.stripped.setdefault(instance, {})[source] = document
            elif class_id == GAME_OBJECT:
                made = objects[key] = GameObject(key, document)
                self.components.append(read_game_object(made, document))
                self.game_objects.append(made)
            elif class_id == PREFAB_INSTANCE:
                self.instances.append(document)
            elif class_id == SCENE_ROOTS:
                hierarchy.scene_roots = document
            else:
                if class_id == MONO_BEHAVIOUR or class_id not in type_names:
                    type_names[class_id] = type_of(document)
                objects[key] = UnityObject(key, class_id, type_names[class_id], document)
                self.others.append(objects[key])

    def _take_components(self, owner: GameObject, listed: list[int]) -> None:
        for file_id in listed:
            component = self.hierarchy.objects.get(file_id)
            if component is None or component.owner:
                self.fault(owner, f"lists the component {file_id}, which is absent or belongs to another object")
            else:
                _give(owner, component)
        transform = owner.transform
        if transform and transform.document:
            self.fathers[owner], children = read_family(transform.document)
            if children:
                self.children[owner] = children
        else:
            self.fault(owner, "has no Transform")

    def _expand_instances(self) -> None:
        hierarchy = self.hierarchy
        listed: set[int] = set()
        if self.stripped:
            listed = {file_id for children in self.children.values() for file_id in children}
        disconnected: set[int] = set()
        if any(document.type_name == "Prefab" for document in self.instances):
            hierarchy.is_before_2018_3 = True
            # Such a file holds its own objects, and those of a disconnected instance, in full.
            documents = (each.document for each in self.game_objects if each.document)
            disconnected = {reference_field(document, "m_PrefabInternal").file_id for document in documents}
        for document in self.instances:
            if document.file_id in disconnected:
                continue
            guid = source_prefab(document).guid
            source = hierarchy.sources[guid]
            instance = hierarchy.instances[document.file_id] = PrefabInstance(hierarchy, document, guid, source)
            stripped = self.stripped.pop(document.file_id, {})
            in_full = self.wanted is None or document.file_id in self.wanted
            self.blocks[instance] = expand(instance, source, stripped, listed, in_full=in_full)
        for orphans in self.stripped.values():
            for each in orphans.values():
                hierarchy.faults.append((each, f"{each.type_name} belongs to an absent prefab instance."))

    def _additions(self, list_name: str) -> dict[int, _Addition]:
        """Reads one list of all the instances, by the fileID of the added object."""
        additions = {}
        for block in self.blocks.values():
            for position, entry in enumerate(as_list(block.get(list_name))):
                if isinstance(entry, dict):
                    added = as_reference(entry.get("addedObject"))
                    additions[added.file_id] = _Addition(position, as_int(entry.get("insertIndex"), -1))
        return additions

    def _attach_added_components(self) -> None:
        additions = self._additions("m_AddedComponents")
        unowned = [each for each in self.others if each.owner is None]
        for component in sorted(unowned, key=lambda each: additions.get(each.key, _UNLISTED)):
            assert component.document
            wanted = reference_field(component.document, "m_GameObject")
            holder = self.hierarchy.resolve(wanted)
            if holder and holder.owner and holder.class_id == GAME_OBJECT:
                _give(holder.owner, component, additions.get(component.key, _UNLISTED).insert_index)
                if holder is not holder.owner:
                    component.mount = holder
                if holder.instance is None:
                    self.fault(component, f"is not among the components of its GameObject '{holder.owner.name}'")
            elif not wanted.is_null:
                self.fault(component, f"belongs to the GameObject {wanted.file_id}, which is absent")

    def _attach_children(self) -> list[GameObject]:
        tops = []
        families: dict[GameObject, list[GameObject]] = {}
        fresh = set(self.game_objects)
        for child in self._movable():
            father_id = self.fathers[child] if child in self.fathers else self._father_id(child)
            father = self.hierarchy.get(father_id) if father_id else None
            parent = father.owner if father and father.class_id in TRANSFORMS else None
            if parent and (parent in fresh or parent.instance in self.blocks):
                if father is not parent.transform:
                    child.mount = father
                families.setdefault(parent, []).append(child)
            else:
                tops.append(child)
                if father_id and parent is None:
                    self.fault(child, f"has the parent {father_id}, which is absent")
        additions = self._additions("m_AddedGameObjects")
        for parent in {**self.children, **families}:
            if parent.instance:
                self._insert_added(parent, families[parent], additions)
            else:
                parent.children = self._as_listed(parent, families.get(parent, []))
            for index, child in enumerate(parent.children):
                child.parent, child.index = parent, index
        return tops

    def _movable(self) -> list[GameObject]:
        """Lists the GameObjects whose parent this file decides."""
        return [*self.game_objects, *(instance.root for instance in self.blocks)]

    def _father_id(self, child: GameObject) -> int:
        if child.instance:
            return as_reference(self.blocks[child.instance].get("m_TransformParent")).file_id
        transform = child.transform
        if transform and transform.document:
            return reference_field(transform.document, "m_Father").file_id
        return 0

    def _as_listed(self, parent: GameObject, family: list[GameObject]) -> list[GameObject]:
        listed = self.children.get(parent, [])
        unlisted = {_transform_id(child): child for child in family}
        ordered = [unlisted.pop(file_id) for file_id in listed if file_id in unlisted]
        if len(ordered) < len(listed):
            self.fault(parent, "lists a child that is absent, is listed twice or has another parent")
        for child in sorted(unlisted.values(), key=self._root_order):
            ordered.append(child)
            # Unity itself leaves out an instance now and then, and older versions always did.
            if child.instance is None:
                self.fault(child, f"is not among the children of its parent '{parent.name}'")
        return ordered

    def _insert_added(self, parent: GameObject, added: list[GameObject], additions: dict[int, _Addition]) -> None:
        def addition_of(child: GameObject) -> _Addition:
            # The older layout has no list, and tells the order by the child's own m_RootOrder.
            return additions.get(_transform_id(child)) or _Addition(_LAST, self._root_order(child))

        for addition, child in sorted(((addition_of(child), child) for child in added), key=itemgetter(0)):
            if addition.insert_index < 0 or child.mount:
                parent.children.append(child)
            else:
                parent.children.insert(addition.insert_index, child)

    def _root_order(self, child: GameObject) -> int:
        transform = child.transform
        if transform is None:
            return _LAST
        if transform.instance is None:
            return as_int(transform.origin and transform.origin.field(ROOT_ORDER), _LAST)
        for each in as_list(self.blocks[transform.instance].get("m_Modifications")):
            if each.property_path == ROOT_ORDER and each.target.file_id == transform.source_id:
                return as_int(each.value, _LAST)
        return as_int(self.hierarchy.data(transform, [ROOT_ORDER]).get(ROOT_ORDER), _LAST)

    def in_root_order(self, roots: list[GameObject]) -> list[GameObject]:
        document = self.hierarchy.scene_roots
        if document is None and len(roots) < 2:
            return roots
        if document is None and self.hierarchy.is_scene:
            return sorted(roots, key=self._root_order)
        if document is None:
            # A damaged prefab's true root is the one with the most under it.
            return sorted(roots, key=lambda root: -len(descend([root])))
        listed = file_ids(document.field("m_Roots"))
        unlisted = {id_in_scene_roots(root): root for root in roots}
        ordered = [unlisted.pop(file_id) for file_id in listed if file_id in unlisted]
        if len(ordered) < len(listed):
            self.hierarchy.faults.append((document, "SceneRoots lists an object that is absent or is not a root."))
        for root in unlisted.values():
            self.fault(root, "has no parent, and is not among the scene's roots")
        return [*ordered, *unlisted.values()]

    def break_cycles(self) -> None:
        """Makes one object of each ring of parents a root, since no root would lead to the ring otherwise."""
        reached = set(self.hierarchy.walk())
        for start in self._movable():
            if start in reached:
                continue
            ring: set[GameObject] = set()
            current = start
            while current.parent and (current not in ring or current.is_inherited):
                ring.add(current)
                current = current.parent
            self.fault(current, "is its own ancestor")
            self.hierarchy.detach(current)
            self.hierarchy.attach(current, None)
            reached.update(descend([current]))


def id_in_scene_roots(root: GameObject) -> int:
    """Gives the fileID by which SceneRoots lists a root: its Transform's or, for an instance, its PrefabInstance's."""
    return root.instance.document.file_id if root.instance else _transform_id(root)


def _give(owner: GameObject, component: UnityObject, index: int = -1) -> None:
    component.owner = owner
    if component.class_id in TRANSFORMS and owner.transform is None:
        owner.components.insert(0, component)
    elif index > 0:
        owner.components.insert(index, component)
    else:
        owner.components.append(component)


def _transform_id(child: GameObject) -> int:
    return (child.transform or child).file_id
