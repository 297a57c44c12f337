"""Lists the objects that an importer makes of a file, with their fileIDs, as far as the `.meta` file shows them."""

from contextlib import suppress
from typing import Any, NamedTuple

from unitycli.engine.asset_types import (
    CUBEMAP,
    IDS_PER_CLASS,
    SCRIPT_FILE_ID,
    SHADER_FILE_ID,
    SHADER_GRAPH_ID,
    TEXTURE,
    THEME_ID,
)
from unitycli.formats import input_actions
from unitycli.formats.json_files import json_object
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset, as_int, as_list, as_text, value_at
from unitycli.project.importers.models.settings import hashed_id, recorded_ids

_SPRITE, _SPRITE_CLASS = "UnityEngine.Sprite", 213
_SPRITE_TEXTURE = 8  # a textureType
_ONE_SPRITE, MANY_SPRITES = (1, 3), 2  # values of spriteMode
_MAIN_IDS = {
    TEXTURE: 2800000,
    CUBEMAP: 8900000,
    "UnityEditor.MonoScript": SCRIPT_FILE_ID,
    "UnityEditor.SceneAsset": 102900000,
    "UnityEngine.AudioClip": 8300000,
    "UnityEngine.ComputeShader": 7200000,
    "UnityEngine.Font": 12800000,
    "UnityEngine.InputSystem.InputActionAsset": -944628639613478452,
    "UnityEngine.Shader": SHADER_FILE_ID,
    "UnityEngine.TextAsset": 4900000,
    "UnityEngine.UIElements.ThemeStyleSheet": THEME_ID,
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
    """Lists a texture's sprites."""
    with suppress(UnreadableAsset):
        if b"\nTextureImporter:" in meta:
            return sprites_of(UnityFile.parse_meta(meta).main.field("TextureImporter"))
    return []


def action_references(data: bytes) -> list[ImportedObject]:
    """Lists the reference that the Input System makes for each action of an `.inputactions` file."""
    kind = "UnityEngine.InputSystem.InputActionReference"
    with suppress(ValueError):
        ids = input_actions.ids(json_object(data))
        return [ImportedObject(hashed_id("MonoBehaviour", key), kind, name) for name, key in ids.items()]
    return []


def input_action_ids(data: bytes) -> frozenset[int] | None:
    """Gives all fileIDs in an `.inputactions` file, with those that old Input Systems made from the actions' names."""
    asset = json_object(data)
    with suppress(ValueError):
        ids = input_actions.ids(asset)
        if "maps" in asset and len(ids) == len(input_actions.values(asset)):
            return frozenset(hashed_id("MonoBehaviour", key) for key in ("<root>", *ids, *ids.values()))
    return None


def sprites_of(importer: Any) -> list[ImportedObject]:
    """Lists the sprites that a `TextureImporter` block makes."""
    kind, mode = (as_int(value_at(importer, (field,))) for field in ("textureType", "spriteMode"))
    if kind == _SPRITE_TEXTURE and mode in _ONE_SPRITE:
        return [ImportedObject(_SPRITE_CLASS * IDS_PER_CLASS, _SPRITE)]
    if kind != _SPRITE_TEXTURE or mode != MANY_SPRITES:
        return []
    found, recorded = [], recorded_ids(importer)
    for entry in as_list(value_at(importer, ("spriteSheet", "sprites"))):
        if isinstance(entry, dict):
            name = as_text(entry.get("name"))
            # Older files keep the fileIDs only in the importer's table.
            if file_id := as_int(entry.get("internalID")) or recorded.get((_SPRITE_CLASS, name), [0])[-1]:
                found.append(ImportedObject(file_id, _SPRITE, name))
    return found
