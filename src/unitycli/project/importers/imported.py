"""The objects that an importer makes of a file that is not Unity's own text, as far as its `.meta` file shows them."""

from contextlib import suppress
from typing import Any, NamedTuple

from unitycli.engine.asset_types import (
    CUBEMAP,
    GAME_OBJECT_CLASS,
    IDS_PER_CLASS,
    SCRIPT_FILE_ID,
    SHADER_FILE_ID,
    SHADER_GRAPH_ID,
    TEXTURE,
)
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset, as_int, as_list, value_at
from unitycli.project.importers.models import model_root_ids

_SPRITE, _MESH, _CLIP = "UnityEngine.Sprite", "UnityEngine.Mesh", "UnityEngine.AnimationClip"
_SPRITE_TEXTURE, _ONE_SPRITE, _MANY_SPRITES = 8, (1, 3), 2
_MAIN_IDS = {
    TEXTURE: 2800000,
    CUBEMAP: 8900000,
    "UnityEditor.MonoScript": SCRIPT_FILE_ID,
    "UnityEditor.SceneAsset": 102900000,
    "UnityEngine.AudioClip": 8300000,
    "UnityEngine.ComputeShader": 7200000,
    "UnityEngine.Font": 12800000,
    "UnityEngine.Shader": SHADER_FILE_ID,
    "UnityEngine.TextAsset": 4900000,
    "UnityEngine.UIElements.VisualTreeAsset": 9197481963319205126,
    "UnityEngine.Video.VideoClip": 32900000,
}


class Imported(NamedTuple):
    file_id: int
    type: str
    name: str = ""  # empty if it has the file's name


def main_object(path: str, type_name: str) -> list[Imported]:
    file_id = SHADER_GRAPH_ID if path.lower().endswith(".shadergraph") else _MAIN_IDS.get(type_name)
    return [Imported(file_id, type_name)] if file_id else []


def further_objects(meta: bytes) -> list[Imported]:
    """A texture's sprites; a model's root, and those of its meshes and clips whose ids are on record."""
    with suppress(UnreadableAsset):
        document = UnityFile.parse_meta(meta).main
        if b"\nTextureImporter:" in meta:
            return _sprites(document.field("TextureImporter"))
        if root := model_root_ids(meta):
            importer = document.field("ModelImporter")
            clips = _listed(value_at(importer, ("animations", "clipAnimations")), _CLIP, _named_ids(importer, 74))
            meshes = [Imported(file_id, _MESH, name) for name, file_id in _named_ids(importer, 43).items()]
            return [Imported(root[0], GAME_OBJECT_CLASS), Imported(root[1], "UnityEngine.Transform"), *meshes, *clips]
    return []


def _sprites(importer: Any) -> list[Imported]:
    kind, mode = (as_int(value_at(importer, (field,))) for field in ("textureType", "spriteMode"))
    if kind == _SPRITE_TEXTURE and mode in _ONE_SPRITE:
        return [Imported(213 * IDS_PER_CLASS, _SPRITE)]
    if kind == _SPRITE_TEXTURE and mode == _MANY_SPRITES:
        return _listed(value_at(importer, ("spriteSheet", "sprites")), _SPRITE, _named_ids(importer, 213))
    return []


def _listed(entries: Any, type_name: str, ids: dict[str, int]) -> list[Imported]:
    """Older files keep the ids only in the importer's table."""
    named = [(str(each.get("name", "")), each) for each in as_list(entries) if isinstance(each, dict)]
    found = (Imported(as_int(each.get("internalID")) or ids.get(name, 0), type_name, name) for name, each in named)
    return [each for each in found if each.file_id]


def _named_ids(importer: Any, class_id: int) -> dict[str, int]:
    recycled = value_at(importer, ("fileIDToRecycleName",))
    old = recycled.items() if isinstance(recycled, dict) else ()
    ids = {str(name): as_int(file_id) for file_id, name in old if as_int(file_id) // IDS_PER_CLASS == class_id}
    for entry in as_list(value_at(importer, ("internalIDToNameTable",))):
        if file_id := as_int(value_at(entry, ("first", str(class_id)))):
            ids[str(entry.get("second", ""))] = file_id
    return ids
