"""Lists the objects that an importer makes of a file, with their fileIDs, as far as the `.meta` file shows them."""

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
_SPRITE_CLASS, _MESH_CLASS, _CLIP_CLASS = 213, 43, 74
_SPRITE_TEXTURE = 8  # a textureType
_ONE_SPRITE, _MANY_SPRITES = (1, 3), 2  # values of spriteMode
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


class ImportedObject(NamedTuple):
    file_id: int
    type: str
    name: str = ""  # empty if it has the file's name


def main_object(path: str, type_name: str) -> list[ImportedObject]:
    """Lists the main object of a file of that type, or nothing if its fileID is not a fixed one."""
    file_id = SHADER_GRAPH_ID if path.lower().endswith(".shadergraph") else _MAIN_IDS.get(type_name)
    return [ImportedObject(file_id, type_name)] if file_id else []


def further_objects(meta: bytes) -> list[ImportedObject]:
    """Lists a texture's sprites, or a model's root and those of its meshes and clips whose ids are on record."""
    with suppress(UnreadableAsset):
        document = UnityFile.parse_meta(meta).main
        if b"\nTextureImporter:" in meta:
            return _sprites(document.field("TextureImporter"))
        if root_ids := model_root_ids(meta):
            return _model_objects(document.field("ModelImporter"), *root_ids)
    return []


def _model_objects(importer: Any, object_id: int, transform_id: int) -> list[ImportedObject]:
    root = [ImportedObject(object_id, GAME_OBJECT_CLASS), ImportedObject(transform_id, "UnityEngine.Transform")]
    meshes = [ImportedObject(file_id, _MESH, name) for name, file_id in _named_ids(importer, _MESH_CLASS).items()]
    clips = _listed(value_at(importer, ("animations", "clipAnimations")), _CLIP, _named_ids(importer, _CLIP_CLASS))
    return [*root, *meshes, *clips]


def _sprites(importer: Any) -> list[ImportedObject]:
    kind, mode = (as_int(value_at(importer, (field,))) for field in ("textureType", "spriteMode"))
    if kind == _SPRITE_TEXTURE and mode in _ONE_SPRITE:
        return [ImportedObject(_SPRITE_CLASS * IDS_PER_CLASS, _SPRITE)]
    if kind == _SPRITE_TEXTURE and mode == _MANY_SPRITES:
        return _listed(value_at(importer, ("spriteSheet", "sprites")), _SPRITE, _named_ids(importer, _SPRITE_CLASS))
    return []


def _listed(entries: Any, type_name: str, ids: dict[str, int]) -> list[ImportedObject]:
    """Reads a list of sprites or clips. Older files keep their fileIDs only in the importer's table, which is `ids`."""
    found = []
    for entry in as_list(entries):
        if isinstance(entry, dict):
            name = str(entry.get("name", ""))
            file_id = as_int(entry.get("internalID")) or ids.get(name)
            if file_id:
                found.append(ImportedObject(file_id, type_name, name))
    return found


def _named_ids(importer: Any, class_id: int) -> dict[str, int]:
    """Reads the fileIDs of one class by name, from both the older and the newer table of an importer."""
    recycled = value_at(importer, ("fileIDToRecycleName",))
    old = recycled.items() if isinstance(recycled, dict) else ()
    ids = {str(name): as_int(file_id) for file_id, name in old if as_int(file_id) // IDS_PER_CLASS == class_id}
    for entry in as_list(value_at(importer, ("internalIDToNameTable",))):
        if file_id := as_int(value_at(entry, ("first", str(class_id)))):
            ids[str(entry.get("second", ""))] = file_id
    return ids
