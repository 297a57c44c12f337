"""Makes a model's objects from documents: all those of a file, or the few that a write has added."""

import sys
from collections.abc import Container, Iterable
from operator import itemgetter
from typing import Any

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
from unitycli.project.hierarchy.entities import GameObject, UnityObject, descend
from unitycli.project.hierarchy.expansion import expand, type_of
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance
from unitycli.project.hierarchy.outlines import read_family, read_object

_LAST = sys.maxsize


def build(hierarchy: Hierarchy, wanted: Container[int] | None = None) -> None:
    """Given the fileIDs of some documents, it leaves out of the other instances what no path to those depends on."""
    builder = _Builder(hierarchy, hierarchy.file.documents, wanted)
    for root in builder.in_root_order(builder.run()):
        hierarchy.attach(root, None)
    builder.break_cycles()
    if not hierarchy.is_scene:
        for extra in hierarchy.roots[1:]:
            builder.fault(extra, "is a second root of the prefab")


def absorb(hierarchy: Hierarchy, documents: Iterable[Document]) -> list[GameObject]:
    """Gives the new GameObjects whose parent is not among them. The caller attaches those."""
    tops = _Builder(hierarchy, documents).run()
    for newcomer in descend(tops):
        hierarchy.enter(newcomer)
    return tops


class _Builder:
    def __init__(
        self, hierarchy: Hierarchy, documents: Iterable[Document], wanted: Container[int] | None = None
    ) -> None:
        self.hierarchy = hierarchy
        self.wanted = wanted
        self.objects: list[GameObject] = []
        self.components: list[list[int]] = []  # of each of them
        self.others: list[UnityObject] = []
        self.instances: list[Document] = []
        self.stripped: dict[int, dict[int, Document]] = {}
        self.blocks: dict[PrefabInstance, dict[str, Any]] = {}
        self.children: dict[GameObject, list[int]] = {}
        self.fathers: dict[GameObject, int] = {}
        self._read(documents)

    def run(self) -> list[GameObject]:
        for each, components in zip(self.objects, self.components, strict=True):
            self._take_components(each, components)
        self._expand_instances()
        self._place_added_components()
        return self._place_children()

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
                self.components.append(read_object(made, document))
                self.objects.append(made)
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
        if (transform := owner.transform) and transform.document:
            self.fathers[owner], children = read_family(transform.document)
            if children:
                self.children[owner] = children
        else:
            self.fault(owner, "has no Transform")

    def _expand_instances(self) -> None:
        hierarchy = self.hierarchy
        listed = {file_id for children in self.children.values() for file_id in children} if self.stripped else set()
        disconnected: set[int] = set()
        if any(document.type_name == "Prefab" for document in self.instances):
            hierarchy.is_before_2018_3 = True
            # Such a file holds its own objects, and those of a disconnected instance, in full.
            documents = (each.document for each in self.objects if each.document)
            disconnected = {reference_field(document, "m_PrefabInternal").file_id for document in documents}
        for document in self.instances:
            if document.file_id in disconnected:
                continue
            guid = source_prefab(document).guid
            instance = hierarchy.instances[document.file_id] = PrefabInstance(
                hierarchy, document, guid, hierarchy.sources[guid]
            )
            stripped, in_full = (
                self.stripped.pop(document.file_id, {}),
                self.wanted is None or document.file_id in self.wanted,
            )
            self.blocks[instance] = expand(instance, hierarchy.sources[guid], stripped, listed, in_full=in_full)
        for orphans in self.stripped.values():
            hierarchy.faults += [
                (each, f"{each.type_name} belongs to an absent prefab instance.") for each in orphans.values()
            ]

    def _additions(self, name: str) -> dict[int, tuple[int, int]]:
        """For each fileID in the instances' lists of that name: its place in the list, and its `insertIndex`."""
        return {
            as_reference(entry.get("addedObject")).file_id: (place, as_int(entry.get("insertIndex"), -1))
            for block in self.blocks.values()
            for place, entry in enumerate(as_list(block.get(name)))
            if isinstance(entry, dict)
        }

    def _place_added_components(self) -> None:
        additions = self._additions("m_AddedComponents")
        unowned = [each for each in self.others if each.owner is None]
        for component in sorted(unowned, key=lambda each: additions.get(each.key, (_LAST, -1))):
            assert component.document
            wanted = reference_field(component.document, "m_GameObject")
            holder = self.hierarchy.resolve(wanted)
            if holder and holder.owner and holder.class_id == GAME_OBJECT:
                _give(holder.owner, component, additions.get(component.key, (_LAST, -1))[1])
                component.mount = None if holder is holder.owner else holder
                if holder.instance is None:
                    self.fault(component, f"is not among the components of its GameObject '{holder.owner.name}'")
            elif not wanted.is_null:
                self.fault(component, f"belongs to the GameObject {wanted.file_id}, which is absent")

    def _place_children(self) -> list[GameObject]:
        hierarchy, tops = self.hierarchy, []
        families: dict[GameObject, list[GameObject]] = {}
        movable = [*self.objects, *(instance.root for instance in self.blocks)]
        fresh = set(self.objects)
        for child in movable:
            wanted = self.fathers[child] if child in self.fathers else self._father_id(child)
            father = hierarchy.get(wanted) if wanted else None
            parent = father.owner if father and father.class_id in TRANSFORMS else None
            if father and parent and (parent in fresh or parent.instance in self.blocks):
                child.mount = None if father is parent.transform else father
                families.setdefault(parent, []).append(child)
            else:
                tops.append(child)
                if wanted and parent is None:
                    self.fault(child, f"has the parent {wanted}, which is absent")
        additions = self._additions("m_AddedGameObjects")
        for parent in {**self.children, **families}:
            if parent.instance:
                self._insert_added(parent, families[parent], additions)
            else:
                parent.children = self._as_listed(parent, families.get(parent, []))
            for index, child in enumerate(parent.children):
                child.parent, child.index = parent, index
        return tops

    def _father_id(self, child: GameObject) -> int:
        if child.instance:
            return as_reference(self.blocks[child.instance].get("m_TransformParent")).file_id
        transform = child.transform
        return reference_field(transform.document, "m_Father").file_id if transform and transform.document else 0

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

    def _insert_added(self, parent: GameObject, added: list[GameObject], additions: dict[int, tuple[int, int]]) -> None:
        def entry(child: GameObject) -> tuple[int, int]:
            # The older layout has no list, and tells the place by the child's own m_RootOrder.
            return additions.get(_transform_id(child)) or (_LAST, self._root_order(child))

        for (_, index), child in sorted(((entry(child), child) for child in added), key=itemgetter(0)):
            parent.children.insert(len(parent.children) if index < 0 or child.mount else index, child)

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
        if document is None:
            # A damaged prefab's true root is the one with the most under it.
            return sorted(
                roots, key=self._root_order if self.hierarchy.is_scene else lambda root: -len(descend([root]))
            )
        listed = file_ids(document.field("m_Roots"))
        unlisted = {root.instance.document.file_id if root.instance else _transform_id(root): root for root in roots}
        ordered = [unlisted.pop(file_id) for file_id in listed if file_id in unlisted]
        if len(ordered) < len(listed):
            self.hierarchy.faults.append((document, "SceneRoots lists an object that is absent or is not a root."))
        for root in unlisted.values():
            self.fault(root, "has no parent, and is not among the scene's roots")
        return [*ordered, *unlisted.values()]

    def break_cycles(self) -> None:
        """Objects that are their own ancestors would not be reached from any root, so each ring gets one."""
        reached = set(self.hierarchy.walk())
        for start in [*self.objects, *(instance.root for instance in self.blocks)]:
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


def _give(owner: GameObject, component: UnityObject, index: int = -1) -> None:
    component.owner = owner
    if component.class_id in TRANSFORMS and owner.transform is None:
        owner.components.insert(0, component)
    else:
        owner.components.insert(index if index > 0 else len(owner.components), component)


def _transform_id(child: GameObject) -> int:
    return (child.transform or child).file_id
