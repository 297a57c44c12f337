"""Creates the assets that are one object of a class in the catalog."""

from pathlib import PurePosixPath

from unitycli.engine import catalog
from unitycli.engine.asset_types import IDS_PER_CLASS, THEME_ID, extension_of
from unitycli.errors import editor_required
from unitycli.formats.unityyaml import Reference, UnityFile
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.schema import Schema
from unitycli.project.schema.new_objects import NewObject, default_fields
from unitycli.storage.workspace import Workspace

_CLASS_IDS = {
    "physicmaterial": 134,
    "physicsmaterial2d": 62,
    "rendertexture": 84,
    "spriteatlas": 687078895,
    "spriteatlasv2": 612988286,
}
# The main objects whose fileID does not follow from their class id.
_FILE_IDS = {"SpriteAtlas": 4343727234628468602, "SpriteAtlasAsset": 1}
_DEFAULT_THEME = "Assets/UI Toolkit/UnityThemes/UnityDefaultRuntimeTheme.tss"


def create_asset(workspace: Workspace, database: AssetDatabase, schema: Schema, path: str, type_name: str) -> None:
    """The extension decides the class of one of the engine's assets. Any other is the ScriptableObject `type_name`."""
    name = PurePosixPath(path).stem
    if class_id := _CLASS_IDS.get(extension_of(path)):
        new = _engine_object(class_id, name, schema.version)
    else:
        new = schema.new_scriptable_object(type_name, name)
    if type_name.rpartition(".")[2] == "PanelSettings" and "themeUss" in new.fields:
        # Without a theme a panel draws no controls, so Unity makes this one too.
        if not workspace.exists(_DEFAULT_THEME):
            database.create(_DEFAULT_THEME, b'@import url("unity-theme://default");\n')
        new.fields["themeUss"] = Reference(THEME_ID, database.add_meta(_DEFAULT_THEME), 3)
    file_id = _FILE_IDS.get(new.type_name, new.class_id * IDS_PER_CLASS)
    file = UnityFile.new(path, fold_maps=workspace.folds_maps())
    file.add(new.class_id, file_id, new.type_name, new.fields)
    database.create(path, file.to_bytes(), file_id)


def _engine_object(class_id: int, name: str, version: catalog.UnityVersion) -> NewObject:
    entry = catalog.engine_class(class_id)
    assert entry
    if entry.name == "SpriteAtlasAsset" and version < (2022, 1):
        raise editor_required("Before Unity 2022.1, a .spriteatlas can be written, but making a .spriteatlasv2")
    fields = default_fields(class_id, version)
    fields["m_Name"] = "" if entry.name == "SpriteAtlasAsset" else name
    del fields["m_GameObject"]
    if entry.name == "SpriteAtlas":
        fields["m_Tag"] = name
    if "m_ImageContentsHash" in fields:
        fields["m_ImageContentsHash"] = {"serializedVersion": "2", **fields["m_ImageContentsHash"]}
    is_renamed_later = entry.name == "PhysicsMaterial" and version < (6000,)
    return NewObject(class_id, "PhysicMaterial" if is_renamed_later else entry.name, fields)
