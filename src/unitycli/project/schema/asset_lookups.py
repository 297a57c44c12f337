"""Reads what one object's fields depend on in other assets: sorting layers, and TextMeshPro's fonts."""

from typing import Any

from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.formats.unityyaml import NULL, Reference, UnreadableAsset
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.storage.workspace import Workspace


class AssetLookups:
    """Looks values up in other assets. One that is absent or not text counts as empty."""

    def __init__(self, workspace: Workspace, database: AssetDatabase) -> None:
        self._workspace, self._database = workspace, database

    def _first_object(self, path: str, class_id: int | None = None) -> dict[str, Any]:
        """The fields of an asset's first object, or of its first of one class."""
        if not path or not self._workspace.exists(path):
            return {}
        try:
            documents = self._workspace.parsed(path).file.documents
            return next((each.data for each in documents if class_id in (None, each.class_id)), {})
        except UnreadableAsset:
            return {}

    def sorting_layers(self) -> dict[str, int]:
        """The ids of the sorting layers by name, in drawing order."""
        layers = self._first_object("ProjectSettings/TagManager.asset").get("m_SortingLayers")
        if not layers:
            return {"Default": 0}
        # The settings store an id without a sign, and renderers with one.
        return {layer["name"]: (int(layer["uniqueID"]) + 2**31) % 2**32 - 2**31 for layer in layers}

    def default_font(self) -> Reference:
        """The font asset that TextMeshPro's settings give to new text; null if there are no settings."""
        paths = (path for path in self._database.files(".asset") if path.endswith("/Resources/TMP Settings.asset"))
        font: Reference = self._first_object(next(paths, "")).get("m_defaultFontAsset", NULL)
        return font

    def font_material(self, font: Reference) -> Reference | None:
        """The material that a TextMeshPro font asset draws with."""
        data = self._first_object(self._database.path_of(font.guid) or "", MONO_BEHAVIOUR)
        material = data.get("m_Material") or data.get("material")
        if not isinstance(material, Reference) or material.is_null:
            return None
        return material if material.guid else Reference(material.file_id, font.guid, 2)
