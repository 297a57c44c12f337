"""Reads from a model's import settings which fileIDs its root has."""

from typing import Any

from unitycli.engine.asset_types import IDS_PER_CLASS
from unitycli.engine.class_ids import GAME_OBJECT, TRANSFORM
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset, as_int, as_list, value_at

# The importer hashes these from the root's fixed name, in one of two ways, so they are the same in all models.
_HASHED_ROOTS = {"1": (-927199367670048503, -4216859302048453862), "2": (919132149155446097, -8679921383154817045)}
_ROOT_NODE = "//RootNode"


def model_root_ids(meta: bytes) -> tuple[int, int] | None:
    """Gives the fileIDs of a model's root GameObject and Transform, if its `.meta` file shows them."""
    try:
        importer = UnityFile.parse_meta(meta).main.field("ModelImporter")
    except UnreadableAsset:
        return None
    if not isinstance(importer, dict):
        return None
    named: list[tuple[Any, Any]] = [
        (file_id, entry.get("second"))
        for entry in as_list(importer.get("internalIDToNameTable"))
        if isinstance(entry, dict) and isinstance(entry.get("first"), dict)
        for file_id in entry["first"].values()
    ]
    recycled = importer.get("fileIDToRecycleName")
    if isinstance(recycled, dict):
        named += recycled.items()
    by_class = {as_int(file_id) // IDS_PER_CLASS: as_int(file_id) for file_id, name in named if name == _ROOT_NODE}
    if GAME_OBJECT in by_class and TRANSFORM in by_class:
        return by_class[GAME_OBJECT], by_class[TRANSFORM]
    return _HASHED_ROOTS.get(str(value_at(importer, ("meshes", "fileIdsGeneration"))))
