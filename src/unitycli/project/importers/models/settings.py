"""Reads a model's import settings, and gives its objects the fileIDs that follow from them."""

from contextlib import suppress
from typing import Any

import xxhash

from unitycli.engine.asset_types import IDS_PER_CLASS
from unitycli.formats.meta_files import guid_in_meta
from unitycli.formats.unityyaml import (
    Reference,
    UnityFile,
    UnreadableAsset,
    as_int,
    as_list,
    as_signed,
    as_text,
    parse_float,
    value_at,
)

ROOT_NODE = "//RootNode"
ROOT_PATH = f"{ROOT_NODE}/root"
CLASS_IDS = {
    "GameObject": 1, "Transform": 4, "Camera": 20, "Material": 21, "MeshRenderer": 23, "MeshFilter": 33, "Mesh": 43,
    "MeshCollider": 64, "AnimationClip": 74, "Animator": 95, "Light": 108, "Animation": 111,
    "SkinnedMeshRenderer": 137, "LODGroup": 205,
}  # fmt: skip
# Values of `animationType`, then of `avatarSetup`.
NO_RIG, LEGACY, GENERIC, HUMANOID = range(4)
NO_AVATAR, OWN_AVATAR, COPIED_AVATAR = range(3)


def hashed_id(class_name: str, key: str) -> int:
    """Gives the fileID of the first object of a class that an importer adds under a key."""
    return as_signed(xxhash.xxh64_intdigest(f"Type:{class_name}->{key}0".encode()), 64)


def recorded_ids(importer: Any) -> dict[tuple[int, str], list[int]]:
    """Reads an importer's older and newer table of fileIDs, by class id and name. They keep objects that are gone."""
    recycled = value_at(importer, ("fileIDToRecycleName",))
    rows = (
        [(as_int(key) // IDS_PER_CLASS, name, key) for key, name in recycled.items()]
        if isinstance(recycled, dict)
        else []
    )
    for entry in as_list(value_at(importer, ("internalIDToNameTable",))):
        if isinstance(first := value_at(entry, ("first",)), dict):
            rows += [(as_int(class_id), entry.get("second"), file_id) for class_id, file_id in first.items()]
    table: dict[tuple[int, str], list[int]] = {}
    for class_id, name, file_id in rows:
        if as_int(file_id):
            table.setdefault((class_id, as_text(name)), []).append(as_int(file_id))
    return table


class ModelSettings:
    """The `ModelImporter` block of a `.meta` file. A setting that an older Unity did not write has its old meaning."""

    def __init__(self, meta: bytes) -> None:
        self.guid = guid_in_meta(meta) or ""
        self._block: Any = None
        with suppress(UnreadableAsset):
            self._block = UnityFile.parse_meta(meta).main.field("ModelImporter")
        self.exist = isinstance(self._block, dict)
        self.recorded = recorded_ids(self._block)
        self.generation = self.number("meshes.fileIdsGeneration", 1)
        self.rig = self.number("animationType", GENERIC)
        self.avatar = self.number("avatarSetup", OWN_AVATAR) if self.rig in (GENERIC, HUMANOID) else NO_AVATAR
        self.imports_animation = self.rig != NO_RIG and bool(self.number("importAnimation", 1))

    def value(self, path: str) -> Any:
        return value_at(self._block, tuple(path.split(".")))

    def number(self, path: str, absent: int = 0) -> int:
        return as_int(self.value(path), absent)

    def scale(self, centimetres_per_unit: float) -> float:
        """Gives the factor for the file's positions."""
        scale = parse_float(self.value("meshes.globalScale"))
        return (1.0 if scale is None else scale) * (
            centimetres_per_unit / 100 if self.number("meshes.useFileScale") else 1
        )

    def remapped_materials(self) -> dict[str, Reference]:
        return {
            as_text(value_at(entry, ("first", "name"))): entry["second"]
            for entry in as_list(self.value("externalObjects"))
            if value_at(entry, ("first", "type")) == "UnityEngine:Material"
            and isinstance(entry.get("second"), Reference)
            and not entry["second"].is_null
        }

    @property
    def embeds_materials(self) -> bool:
        """Whether materials are sub-assets. If not, Unity searches the project for them, or uses its default."""
        is_imported = self.number("materials.materialImportMode", self.number("materials.importMaterials", 1))
        return bool(is_imported and self.number("materials.materialLocation"))

    def recorded_id(self, class_name: str, name: str, twin: int = 0) -> int | None:
        """Gives the fileID that the table has for an object, or for the `twin`th further one of that name."""
        found = self.recorded.get((CLASS_IDS[class_name], name), [])
        return found[twin] if twin < len(found) else None

    def asset_id(self, class_name: str, name: str, twin: int = 0) -> int | None:
        """Gives the fileID of a mesh or a material. That of one with a namesake is known only from the table."""
        recorded = self.recorded_id(class_name, name, twin) if self.generation == 1 else None
        return recorded or (None if twin else hashed_id(class_name, name))

    def part_id(self, class_name: str, name: str = ROOT_NODE, path: str = ROOT_PATH) -> int:
        """Gives the fileID of a node's GameObject or component; by default, of the root's."""
        if self.generation == 1:
            return self.recorded_id(class_name, name) or hashed_id(class_name, name)
        return hashed_id(class_name, path if class_name == "GameObject" else f"{path}/{class_name}")
