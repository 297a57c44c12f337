"""Tells what Unity makes of a file when it imports it: the type of its main object, and its sub-assets."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from unitycli.engine.asset_types import (
    CUBEMAP,
    IDS_PER_CLASS,
    MODEL_EXTENSIONS,
    TEXTURE,
    extension_of,
    type_by_extension,
)
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.engine.values import Ref
from unitycli.formats.unityyaml import Document, Reference, UnreadableAsset
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.importers.models.models import Models
from unitycli.storage.workspace import Workspace

if TYPE_CHECKING:
    from unitycli.project.schema import Schema

_MAIN_ID = re.compile(rb"mainObjectFileID: (-?[0-9]{1,20})")
_CUBEMAP = re.compile(rb"\n  textureShape: 2\b")
_FOLDER_ID = 102900000
_ALWAYS_UNITY_YAML = ("prefab", "mat", "asset", "anim", "controller")


def _main_id(meta: bytes) -> int:
    match = _MAIN_ID.search(meta)
    return int(match[1]) if match else 0


def _is_cubemap(meta: bytes) -> bool:
    return bool(_CUBEMAP.search(meta))


class ImportedAssets:
    """Answers from a file's extension, its content and its `.meta` file. None of Unity's importers runs."""

    def __init__(self, workspace: Workspace, database: AssetDatabase, schema: "Callable[[], Schema]") -> None:
        self._workspace = workspace
        self._database = database
        self._schema = schema
        self._models = Models(workspace, database)

    def main_type(self, path: str) -> str:
        """Gives the full class name of a file's main object, or "Unknown"."""
        known = type_by_extension(path)
        if known == TEXTURE and self._workspace.derive(path + ".meta", _is_cubemap):
            return CUBEMAP
        if known:
            return known
        try:
            main = self.main_document(path)
            return "Unknown" if main is None else self._class_of(main)
        except UnreadableAsset:
            return "Unknown"
        finally:
            self._workspace.release(path)

    def _class_of(self, document: Document) -> str:
        script = document.field("m_Script") if document.class_id == MONO_BEHAVIOUR else None
        if isinstance(script, Reference):
            return self._schema().script_name(script, document.field("m_EditorClassIdentifier") or "")
        return self._schema().engine_name(document.class_id, document.type_name)

    def main_document(self, path: str) -> Document | None:
        """Gives the document of a text asset's main object, or None for any other file."""
        if not self._workspace.is_yaml(path):
            return None
        file = self._workspace.parsed(path).file
        if recorded := file.get(self._workspace.derive(path + ".meta", _main_id) or 0):
            return recorded
        conventional = (each for each in file if each.file_id == each.class_id * IDS_PER_CLASS)
        return next(conventional, file.main)

    def objects(self, path: str) -> list[Ref]:
        """Lists the main object and the sub-assets of a scene, or of a file that is not Unity's YAML."""
        if extension_of(path) in _ALWAYS_UNITY_YAML and self._workspace.exists(path):
            self._workspace.parsed(path)  # raises, and names the cause
        guid, stem = self._database.guid_of(path), PurePosixPath(path).stem
        if not guid:
            return []
        if self._workspace.is_folder(path):
            return [Ref(guid=guid, file_id=_FOLDER_ID, name=stem, type="UnityEditor.DefaultAsset", asset=path)]
        found: Sequence[tuple[int, str, str]]
        if extension_of(path) in MODEL_EXTENSIONS:
            found = self._models.imported(path).objects
        else:
            from unitycli.project.importers import sub_assets

            further = self._workspace.derive(path + ".meta", sub_assets.further_objects) or []
            if extension_of(path) == "inputactions":
                further = self._workspace.derive(path, sub_assets.action_references) or []
            found = [*sub_assets.main_object(path, self.main_type(path)), *further]
        return [
            Ref(guid=guid, file_id=file_id, name=name or stem, type=kind, asset=path) for file_id, kind, name in found
        ]
