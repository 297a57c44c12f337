"""One PrefabInstance document: which prefab it brings into its file, and what it changes there."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from unitycli.engine.prefabs import IMPORTED, KEY_MASK, KEY_SPREAD, key_rule
from unitycli.formats.unityyaml import NULL, Document, Modification, Reference, as_list, as_reference, read_instance
from unitycli.project.hierarchy.entities import GameObject, UnityObject

if TYPE_CHECKING:
    from unitycli.project.hierarchy.graph import Hierarchy

_NONE: dict[str, Modification] = {}


class PrefabSource(NamedTuple):
    """What a GUID gave when a model was built. The model holds for as long as all its sources are equal."""

    kind: Literal["prefab", "model", "missing"]
    path: str = ""
    hierarchy: "Hierarchy | None" = None
    revision: int = 0
    # The fileIDs of a model's root GameObject and Transform, if its import settings tell them.
    root_ids: tuple[int, int] | None = None


class PrefabInstance:
    def __init__(self, hierarchy: "Hierarchy", document: Document, guid: str, source: PrefabSource) -> None:
        self.hierarchy = hierarchy
        self.document = document
        self.guid = guid
        self.kind = source.kind
        self.source_path = source.path
        self.source = source.hierarchy
        self.root: GameObject
        # False if nothing shows the fileIDs of the root in a source that cannot be read.
        self.knows_root = True
        # The members that have a document in this file.
        self.stripped: list[UnityObject] = []
        # Keys that do not follow the rule, by source fileID.
        self.irregular: dict[int, int] = {}
        self._overrides: dict[int, dict[str, Modification]] | None = None
        self._combine = key_rule(document.file_id, hierarchy.is_scene)

    @property
    def label(self) -> str:
        return self.source_path or self.guid

    def key_of(self, source_id: int) -> int:
        if source_id in self.irregular:
            return self.irregular[source_id]
        return self._combine(source_id) & KEY_MASK

    def claim_key(self, source_id: int) -> int:
        key = self.key_of(source_id) if self.irregular else self._combine(source_id) & KEY_MASK
        while key in self.hierarchy.objects or not key:
            key = self.irregular[source_id] = (key * KEY_SPREAD + 1) & KEY_MASK
        return key

    def member(self, source_id: int) -> UnityObject | None:
        """The object that an object of the source is here. None if it was removed, or the source has lost it."""
        found = self.hierarchy.objects.get(self.key_of(source_id))
        return found if found and found.instance is self and found.source_id == source_id else None

    def target(self, source_id: int) -> Reference:
        return Reference(source_id, self.guid, IMPORTED)

    def lift(self, reference: Reference) -> Reference:
        """What a reference in the source means in this file."""
        if reference.guid or not reference.file_id:
            return reference
        if member := self.member(reference.file_id):
            return Reference(member.file_id)
        shared = self.source.get(reference.file_id) if self.source else None
        # A mesh that is stored in the prefab is not copied into its instances.
        return self.target(reference.file_id) if shared and shared.owner is None else NULL

    def read(self, only: frozenset[str] | None = None) -> dict[str, Any]:
        """The `m_Modification` block, with the overrides of all property paths or `only` some."""
        block = read_instance(self.document, only).get("m_Modification")
        return block if isinstance(block, dict) else {}

    def group(self, modifications: Any) -> dict[int, dict[str, Modification]]:
        grouped: dict[int, dict[str, Modification]] = {}
        for each in as_list(modifications):
            if each.target.guid == self.guid:
                grouped.setdefault(each.target.file_id, {})[each.property_path] = each
        return grouped

    @property
    def overrides(self) -> dict[int, dict[str, Modification]]:
        """By the target's fileID in the source, then by property path."""
        if self._overrides is None:
            self._overrides = self.group(self.read().get("m_Modifications"))
        return self._overrides

    def overrides_of(self, member: UnityObject) -> dict[str, Modification]:
        return self.overrides.get(member.source_id, _NONE)

    def forget_overrides(self) -> None:
        self._overrides = None

    def removed_ids(self, block: dict[str, Any]) -> list[int]:
        entries = [*as_list(block.get("m_RemovedComponents")), *as_list(block.get("m_RemovedGameObjects"))]
        return [entry.file_id for entry in map(as_reference, entries) if entry.guid == self.guid]
