"""Keeps an instance's lists of added and removed objects in step with the model."""

from collections.abc import Sequence

from unitycli.errors import not_allowed
from unitycli.formats.unityyaml import as_reference
from unitycli.project.editing.document_style import ADDITION_LISTS_SINCE
from unitycli.project.editing.instance_documents import (
    ADDED_COMPONENTS,
    ADDED_OBJECTS,
    BLOCK,
    NEWER_LISTS,
    REMOVED_COMPONENTS,
    REMOVED_OBJECTS,
    added_to,
    addition,
    entries,
    insert_indexes,
)
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.entities import GameObject, UnityObject, descend
from unitycli.project.hierarchy.link import PrefabInstance


def require_lists(writer: Writer, instance: PrefabInstance) -> None:
    """Brings an instance to the layout that can remove GameObjects, or refuses if the project's Unity has none."""
    if entries(instance, REMOVED_OBJECTS) is not None:
        return
    if writer.style.version < ADDITION_LISTS_SINCE:
        raise not_allowed(
            f"Before Unity 2022.2 an instance cannot leave out a GameObject of its prefab. "
            f"Delete it in '{instance.label}' "
            "(pass `prefab_path`), deactivate it instead, or unpack the instance with `prefab unpack`."
        )
    instance.document.insert((BLOCK, "serializedVersion"), "3", before="m_TransformParent")
    for name in NEWER_LISTS:
        instance.document.insert((BLOCK, name), [])
    for member in descend([instance.root]):
        if member.instance is instance:
            record_children(writer, member)
            record_components(writer, member)


def record_children(writer: Writer, parent: GameObject) -> None:
    if parent.transform:
        _record(writer, ADDED_OBJECTS, parent.transform, parent.children)


def record_components(writer: Writer, owner: GameObject) -> None:
    _record(writer, ADDED_COMPONENTS, owner, owner.components)


def record_last_child(writer: Writer, parent: GameObject) -> None:
    """Takes constant time in a run of additions to one parent."""
    instance, child = parent.instance, parent.children[-1]
    assert instance and parent.transform and child.transform
    listed = entries(instance, ADDED_OBJECTS)
    if listed and added_to(listed[-1]) == parent.transform.source_id and child.mount is None:
        entry = addition(instance.target(parent.transform.source_id), -1, writer.refer(child.transform))
        instance.document.append((BLOCK, ADDED_OBJECTS), entry)
    else:
        record_children(writer, parent)


def _record(writer: Writer, name: str, holder: UnityObject, items: Sequence[UnityObject]) -> None:
    instance, owner = holder.instance, holder.owner
    assert instance and owner
    listed = entries(instance, name)
    if listed is None:
        return
    is_added = [item.instance is not instance for item in items]
    own = [
        addition(instance.target((item.mount or holder).source_id), index, writer.refer(_listed_as(item)))
        for item, added, index in zip(items, is_added, insert_indexes(is_added), strict=True)
        if added
    ]
    targets = {part.source_id for part in (holder, *owner.hidden)}
    others = [entry for entry in listed if added_to(entry) not in targets]
    at = next((at for at, entry in enumerate(listed) if added_to(entry) in targets), None)
    if at is None and own:
        place = _place(owner)
        holders = (instance.member(added_to(entry)) for entry in others)
        at = next((at for at, each in enumerate(holders) if each and _place(each.owner) > place), len(others))
    if (wanted := [*others[:at], *own, *others[at:]] if at is not None else others) != listed:
        instance.document.set((BLOCK, name), wanted)


def _listed_as(item: UnityObject) -> UnityObject:
    return (item.transform or item) if isinstance(item, GameObject) else item


def _place(target: GameObject | None) -> list[int]:
    return [each.index for each in target.ancestry()] if target else []


def record_removal(member: UnityObject, doomed: list[UnityObject]) -> None:
    """`doomed` is all that goes with it."""
    instance = member.instance
    assert instance
    name = REMOVED_OBJECTS if isinstance(member, GameObject) else REMOVED_COMPONENTS
    instance.document.append((BLOCK, name), instance.target(member.source_id))
    gone = {each.source_id for each in doomed if each.instance is instance}
    for added in (ADDED_OBJECTS, ADDED_COMPONENTS):
        if stale := [at for at, entry in enumerate(entries(instance, added) or ()) if added_to(entry) in gone]:
            instance.document.remove_all((BLOCK, added), stale)


def cancel_removal(instance: PrefabInstance, source_id: int) -> None:
    for name in (REMOVED_OBJECTS, REMOVED_COMPONENTS):
        listed = entries(instance, name) or ()
        if found := [at for at, entry in enumerate(listed) if as_reference(entry).file_id == source_id]:
            instance.document.remove_all((BLOCK, name), found)
