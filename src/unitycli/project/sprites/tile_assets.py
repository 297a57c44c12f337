"""Creates and reads assets of Unity's own Tile class, the only tiles whose look no script decides."""

from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from unitycli.engine.catalog import package_script
from unitycli.engine.prefabs import IMPORTED
from unitycli.engine.tilemaps import COLOR_KEYS, IDENTITY, MATRIX_KEYS, WHITE, Numbers
from unitycli.engine.values import Ref
from unitycli.formats.unityyaml import Reference, UnityFile, as_int, as_reference, as_text, parse_float
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.schema import Schema
from unitycli.storage.workspace import Workspace

_MAIN_ID = 11400000


class TileData(Struct, frozen=True):
    """What a Tile gives the cells that it is painted in."""

    sprite: Reference
    color: Numbers
    matrix: Numbers
    flags: int
    collider_type: int
    game_object: Reference


def numbers_in(struct: Any, keys: tuple[str, ...], default: Numbers) -> Numbers:
    """Reads a colour or a matrix."""
    return tuple(parse_float(as_text(struct.get(key))) or 0.0 for key in keys) if isinstance(struct, dict) else default


class TileAssets:
    def __init__(self, workspace: Workspace, database: AssetDatabase, schema: Schema) -> None:
        self._workspace = workspace
        self._database = database
        self._schema = schema

    def create(self, path: str, sprite: Ref, collider_type: int) -> None:
        new = self._schema.new_scriptable_object("UnityEngine.Tilemaps.Tile", PurePosixPath(path).stem)
        given = {"m_Sprite": Reference(sprite.file_id, sprite.guid, IMPORTED), "m_ColliderType": collider_type}
        file = UnityFile.new(path, fold_maps=self._workspace.folds_maps())
        file.add(new.class_id, _MAIN_ID, new.type_name, new.fields | given)
        self._database.create(path, file.to_bytes(), _MAIN_ID)

    def shows(self, path: str, sprite: Ref) -> bool:
        """Tells whether an asset is a Tile of this sprite."""
        tile = self.read(path, _MAIN_ID)
        return tile is not None and tile.sprite[:2] == (sprite.file_id, sprite.guid)

    def read(self, path: str, file_id: int) -> TileData | None:
        """Reads a Tile. Gives None for anything else, its subclasses included."""
        document = self._workspace.parsed(path).file.get(file_id) if path and self._workspace.is_yaml(path) else None
        if document is None:
            return None
        script = as_reference(document.field("m_Script"))
        entry = package_script(script.guid, script.file_id)
        if entry is None or entry.name != "Tile":
            return None
        return TileData(
            sprite=as_reference(document.field("m_Sprite")),
            color=numbers_in(document.field("m_Color"), COLOR_KEYS, WHITE),
            matrix=numbers_in(document.field("m_Transform"), MATRIX_KEYS, IDENTITY),
            flags=as_int(document.field("m_Flags")),
            collider_type=as_int(document.field("m_ColliderType")),
            game_object=as_reference(document.field("m_InstancedGameObject")),
        )
