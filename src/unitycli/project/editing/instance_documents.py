"""Writes PrefabInstance documents and the stripped documents of their objects."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.formats.unityyaml import NULL, Modification, Quoted, Reference, as_list, as_reference, as_text
from unitycli.project.editing.document_style import DocumentStyle
from unitycli.project.hierarchy.entities import UnityObject
from unitycli.project.hierarchy.link import PrefabInstance
from unitycli.project.hierarchy.override_values import Leaf

BLOCK = "m_Modification"
OVERRIDES = "m_Modifications"
REMOVED_COMPONENTS = "m_RemovedComponents"
REMOVED_OBJECTS = "m_RemovedGameObjects"
ADDED_OBJECTS = "m_AddedGameObjects"
ADDED_COMPONENTS = "m_AddedComponents"
ADDED_TO = "targetCorrespondingSourceObject"
NEWER_LISTS = (REMOVED_OBJECTS, ADDED_OBJECTS, ADDED_COMPONENTS)


def modification(target: Reference, path: str, leaf: Leaf) -> Modification:
    return (
        Modification(target, path, "", leaf) if isinstance(leaf, Reference) else Modification(target, path, leaf, NULL)
    )


def _rank(each: Modification) -> tuple[int, int, str]:
    """Unity's order: by target, then shorter paths first."""
    return each.target.file_id, len(each.property_path), each.property_path


def _row(each: Modification, style: DocumentStyle) -> dict[str, Any]:
    path = each.property_path
    return {
        "target": each.target,
        "propertyPath": Quoted(path) if style.quotes_indexed_paths and path.endswith("]") else path,
        "value": each.value,
        "objectReference": each.object_reference,
    }


def instance_fields(
    style: DocumentStyle,
    source: Reference,
    parent: Reference,
    overrides: Iterable[Modification],
    lists: Mapping[str, list[Any]],
) -> dict[str, Any]:
    block = {
        "m_TransformParent": parent,
        OVERRIDES: [_row(each, style) for each in sorted(overrides, key=_rank)],
        REMOVED_COMPONENTS: lists.get(REMOVED_COMPONENTS, []),
    }
    if style.has_addition_lists or lists.get(REMOVED_OBJECTS):
        block = {"serializedVersion": "3", **block, **{name: lists.get(name, []) for name in NEWER_LISTS}}
    return {"m_ObjectHideFlags": "0", "serializedVersion": "2", BLOCK: block, "m_SourcePrefab": source}


def stripped_fields(obj: UnityObject, target: Reference, instance_id: int, owner: Reference) -> dict[str, Any]:
    """`owner` is the stripped document of its GameObject, if the file has one."""
    fields: dict[str, Any] = {
        "m_CorrespondingSourceObject": target,
        "m_PrefabInstance": Reference(instance_id),
        "m_PrefabAsset": NULL,
    }
    if obj.class_id == MONO_BEHAVIOUR:
        defining = obj.origin or obj.document
        fields |= {
            "m_GameObject": owner,
            "m_Enabled": "1",
            "m_EditorHideFlags": "0",
            "m_Script": obj.script or NULL,
            "m_Name": "",
            "m_EditorClassIdentifier": as_text(defining and defining.field("m_EditorClassIdentifier")),
        }
    return fields


def addition(target: Reference, index: int, added: Reference) -> dict[str, Any]:
    return {ADDED_TO: target, "insertIndex": str(index), "addedObject": added}


def insert_indexes(is_added: Sequence[bool]) -> list[int]:
    """The `insertIndex` for each place in a list of siblings: -1 once no inherited one follows."""
    last = max((at for at, added in enumerate(is_added) if not added), default=-1)
    return [at if at < last else -1 for at in range(len(is_added))]


def set_overrides(member: UnityObject, leaves: Mapping[str, Leaf], style: DocumentStyle) -> None:
    instance = member.instance
    assert instance
    rows: list[Modification] = as_list(instance.read().get(OVERRIDES))
    for path, leaf in leaves.items():
        new = modification(instance.target(member.source_id), path, leaf)
        same = [at for at, row in enumerate(rows) if row.property_path == path and row.target[:2] == new.target[:2]]
        for at in same:
            instance.document.set((BLOCK, OVERRIDES, at, "value"), new.value)
            instance.document.set((BLOCK, OVERRIDES, at, "objectReference"), new.object_reference)
        if not same:
            at = next((at for at, row in enumerate(rows) if _rank(row) > _rank(new)), len(rows))
            instance.document.insert((BLOCK, OVERRIDES, at), _row(new, style))
            rows.insert(at, new)
    instance.forget_overrides()


def drop_overrides(instance: PrefabInstance, is_doomed: Callable[[Modification], bool]) -> None:
    rows = as_list(instance.read().get(OVERRIDES))
    if doomed := [at for at, row in enumerate(rows) if row.target.guid == instance.guid and is_doomed(row)]:
        instance.document.remove_all((BLOCK, OVERRIDES), doomed)
        instance.forget_overrides()


def entries(instance: PrefabInstance, name: str) -> list[Any] | None:
    """One of the instance's lists; None if its layout has no such list."""
    block = instance.document.data.get(BLOCK)
    return as_list(block[name]) if isinstance(block, dict) and name in block else None


def added_to(entry: Any) -> int:
    return as_reference(entry.get(ADDED_TO) if isinstance(entry, dict) else None).file_id
