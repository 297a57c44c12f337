"""Who points at an object from within the same file. The links that make the hierarchy are not counted."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from unitycli.engine.class_ids import GAME_OBJECT, PREFAB_INSTANCE, SCENE_ROOTS, TRANSFORMS
from unitycli.formats.unityyaml import Document, PropertyPath, walk
from unitycli.project.hierarchy.entities import UnityObject
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance

_IN_FIELDS = re.compile(rb"\{fileID: (?<!\n  m_GameObject: \{fileID: )(-?[1-9][0-9]*)\}")
_IN_OVERRIDES = re.compile(rb"objectReference: \{fileID: (-?[1-9][0-9]*)\}")
_ONLY_HIERARCHY = (GAME_OBJECT, SCENE_ROOTS, *TRANSFORMS)


class Use(NamedTuple):
    holder: UnityObject
    path: PropertyPath
    target: UnityObject


def mentioned_in(document: Document) -> set[int]:
    if document.stripped or document.class_id in _ONLY_HIERARCHY:
        return set()
    pattern = _IN_OVERRIDES if document.class_id == PREFAB_INSTANCE else _IN_FIELDS
    return set(map(int, pattern.findall(document.raw)))


def note(hierarchy: Hierarchy, document: Document) -> None:
    """To be called for a document that may have gained references."""
    if (index := hierarchy.notes.get("referrers")) is not None:
        for file_id in mentioned_in(document):
            index.setdefault(file_id, {})[document] = None


def referrers(hierarchy: Hierarchy, file_ids: set[int]) -> list[Document]:
    if "referrers" not in hierarchy.notes:
        hierarchy.notes["referrers"] = {}
        for document in hierarchy.file:
            note(hierarchy, document)
    index: dict[int, dict[Document, None]] = hierarchy.notes["referrers"]
    once_did = {document: None for file_id in file_ids for document in index.get(file_id, ())}
    return [document for document in once_did if not file_ids.isdisjoint(mentioned_in(document))]


def uses(hierarchy: Hierarchy, targets: Iterable[UnityObject], *, from_within: bool = False) -> list[Use]:
    """The references to `targets`, those that instances inherit included."""
    wanted = set(targets)
    return [
        Use(holder, path, target)
        for holder in _possible_holders(hierarchy, wanted)
        if from_within or holder not in wanted
        for path, value in walk(hierarchy.data(holder))
        if (target := hierarchy.resolve(value)) and target in wanted and path != ("m_GameObject",)
    ]


def _possible_holders(hierarchy: Hierarchy, targets: set[UnityObject]) -> list[UnityObject]:
    file_ids = {target.file_id for target in targets if target.document}
    found: list[UnityObject | None] = []
    for document in referrers(hierarchy, file_ids) if file_ids else ():
        if instance := hierarchy.instances.get(document.file_id):
            found += [
                instance.member(source_id)
                for source_id, overrides in instance.overrides.items()
                if any(each.object_reference.file_id in file_ids for each in overrides.values())
            ]
        else:
            found.append(hierarchy.get(document.file_id))
    inherited: dict[PrefabInstance, set[UnityObject]] = {}
    for target in targets:
        if target.instance and target.source and target.instance.root not in targets:
            inherited.setdefault(target.instance, set()).add(target.source)
    for instance, sources in inherited.items():
        assert instance.source
        found += [instance.member(holder.key) for holder in _possible_holders(instance.source, sources)]
    return sorted({holder for holder in found if holder}, key=lambda holder: holder.key)
