"""Chooses the fileIDs of new documents, and their places in the file, as Unity would."""

import os
from bisect import bisect_left
from collections.abc import Container, Mapping
from typing import Any

from unitycli.engine.class_ids import GAME_OBJECT, PREFAB_INSTANCE, TRANSFORMS
from unitycli.formats.unityyaml import Document, InsertionPoint
from unitycli.project.hierarchy.graph import Hierarchy

_RESERVED = 1 << 27  # Unity's fixed ids, such as 100100000, lie below.
_NEARBY = 1 << 20
_Head = tuple[bool, int]


def _random(limit: int) -> int:
    return int.from_bytes(os.urandom(12)) % limit


class DocumentOrder:
    """A scene is sorted by fileID. A prefab is made of blocks, each sorted by the fileID of its first document: first
    the GameObjects with their components, then the instances with their stripped documents and added components.

    Ids are random, so that two branches merge cleanly and a deleted object's id does not come back.
    """

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._blocks: dict[int, list[Document]] = {}
        self._block_of: dict[Document, list[Document]] = {}
        self._heads: list[_Head] = []
        if not hierarchy.is_scene:
            block: list[Document] = []
            for document in hierarchy.file:
                if _starts_block(document.class_id, document.stripped):
                    block = self._blocks[document.file_id] = []
                    self._heads.append((document.class_id == PREFAB_INSTANCE, document.file_id))
                block.append(document)
                self._block_of[document] = block
            self._heads.sort()

    def new_id(self, taken: Container[int] = ()) -> int:
        limit = (1 << 31 if self._hierarchy.is_scene else 1 << 63) - _RESERVED - _NEARBY
        return self._free_from(_RESERVED + _random(limit), taken)

    def id_after(self, file_id: int, taken: Container[int] = ()) -> int:
        """For a document that is made together with the one that has `file_id`."""
        return self._free_from(file_id + 1, taken) if self._hierarchy.is_scene else self.new_id(taken)

    def id_if_free(self, file_id: int, taken: Container[int] = ()) -> int:
        return self._free_from(file_id, taken) if file_id >= _RESERVED else self.new_id(taken)

    def id_near(self, file_id: int) -> int:
        """For a later addition to the object that has `file_id`."""
        return self.id_after(file_id + _random(_NEARBY))

    def _free_from(self, file_id: int, taken: Container[int]) -> int:
        hierarchy = self._hierarchy
        while (
            file_id in hierarchy.file
            or file_id in hierarchy.objects
            or file_id in taken
            or not 0 < file_id < (1 << 63) - 1
        ):
            file_id = file_id + 1 if 0 < file_id < (1 << 63) - 1 else self.new_id(taken)
        return file_id

    def add(
        self,
        class_id: int,
        file_id: int,
        type_name: str,
        fields: Mapping[str, Any],
        *,
        stripped: bool = False,
        block: int = 0,
        beside: int = 0,
    ) -> Document:
        """`block` is the GameObject or instance that it belongs to. In an instance, a component goes `beside` its
        stripped GameObject.
        """
        file = self._hierarchy.file
        if self._hierarchy.is_scene:
            return file.add(class_id, file_id, type_name, fields, stripped=stripped)
        if _starts_block(class_id, stripped):
            head = (class_id == PREFAB_INSTANCE, file_id)
            at = bisect_left(self._heads, head)
            document = file.add(class_id, file_id, type_name, fields, position=self._end_of_blocks(at))
            self._heads.insert(at, head)
            self._blocks[file_id] = self._block_of[document] = [document]
            return document
        members = self._blocks[block]
        if class_id in TRANSFORMS and not stripped:
            later = [1]
        elif stripped:
            later = [at for at, each in enumerate(members) if each.stripped and each.file_id > file_id]
        else:
            start = next((at for at, each in enumerate(members) if each.file_id == beside), len(members))
            later = [at for at, each in enumerate(members) if each.stripped and at > start]
        at = later[0] if later else len(members)
        document = file.add(class_id, file_id, type_name, fields, stripped=stripped, position=members[at - 1])
        members.insert(at, document)
        self._block_of[document] = members
        return document

    def remove(self, document: Document) -> None:
        self._hierarchy.file.remove(document)
        if not self._hierarchy.is_scene:
            self._block_of.pop(document).remove(document)
            if self._blocks.pop(document.file_id, None) is not None:
                del self._heads[bisect_left(self._heads, (document.class_id == PREFAB_INSTANCE, document.file_id))]

    def _end_of_blocks(self, count: int) -> InsertionPoint:
        return self._blocks[self._heads[count - 1][1]][-1] if count else "start"


def _starts_block(class_id: int, stripped: bool) -> bool:
    return class_id == PREFAB_INSTANCE or (class_id == GAME_OBJECT and not stripped)
