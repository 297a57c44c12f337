"""What the fields of an object are when no Editor runs: from the catalog, from C# source, or from the text itself."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from unitycli.engine import catalog
from unitycli.engine.catalog import SCRIPT_CLASS_ID, UnityClass
from unitycli.formats.unityyaml import NULL, Reference, UnreadableAsset
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.schema.class_names import ClassNames
from unitycli.project.schema.registry import ClassRegistry
from unitycli.project.schema.shape import ClassLayout, catalog_layout
from unitycli.project.settings.settings import ProjectSettings
from unitycli.storage.workspace import Workspace

if TYPE_CHECKING:
    from unitycli.project.schema.codec import RefTranslator
    from unitycli.project.schema.new_objects import NewObject, Sibling
    from unitycli.project.schema.view import ObjectView

_SOURCE_SUFFIXES = (".cs", ".cs.meta", ".asmdef", ".asmref", ".json")


class Schema:
    """For one call. It knows no hierarchy: an object is its class id, its type name and its data."""

    def __init__(
        self,
        workspace: Workspace,
        database: AssetDatabase,
        settings: ProjectSettings,
        class_names: ClassNames,
        warn: Callable[[str], None],
    ) -> None:
        self.workspace, self.database, self.settings, self.warn = workspace, database, settings, warn
        self.version = catalog.parse_version(settings.unity_version())
        self._new_registry = partial(ClassRegistry, workspace, database, settings, class_names, self.version)
        self._registry = self._new_registry()
        self._revision = -1
        self._written_sources: dict[str, object] = {}

    @property
    def types(self) -> ClassRegistry:
        """Starts afresh when the call itself has written a script, as a batch may."""
        overlay = self.workspace.overlay
        if self._revision != overlay.revision:
            self._revision = overlay.revision
            written = {place: data for place, data in overlay.pending.items() if place.endswith(_SOURCE_SUFFIXES)}
            if written != self._written_sources:
                self._written_sources = dict(written)
                self._registry = self._new_registry()
        return self._registry

    def script_name(self, script: Reference, identifier: str = "") -> str:
        """A script's full class name, or `MonoBehaviour(<guid>)`. `identifier` is its m_EditorClassIdentifier."""
        return self.types.script_name(script, identifier)

    def engine_name(self, class_id: int, type_name: str) -> str:
        entry = catalog.entry(type_name) or (None if type_name else catalog.engine_class(class_id))
        return entry.full_name if entry else f"UnityEngine.{type_name}"

    def layout(self, class_id: int, type_name: str, data: dict[str, Any]) -> ClassLayout:
        if class_id == SCRIPT_CLASS_ID:
            script, identifier = data.get("m_Script"), data.get("m_EditorClassIdentifier")
            return self.types.of_script(
                script if isinstance(script, Reference) else NULL, identifier if isinstance(identifier, str) else ""
            )
        if entry := catalog.entry(type_name):
            return catalog_layout(catalog.describe(entry, self.version))
        return ClassLayout(UnityClass(type_name or "The object", self.engine_name(class_id, type_name), class_id))

    def view(
        self, class_id: int, type_name: str, data: dict[str, Any], links: "RefTranslator", partial: bool = False
    ) -> "ObjectView":
        from unitycli.project.schema.view import ObjectView

        return ObjectView(self, self.layout(class_id, type_name, data), data, links, partial)

    def new_component(self, name: str, siblings: "Iterable[Sibling]" = ()) -> "NewObject":
        """Also makes a GameObject or a Transform. The caller fills in `m_GameObject` and the other links."""
        from unitycli.project.schema.new_objects import fit_to_object, new_object

        layout = self.types.one(name, "UnityEngine.Object", "component_type", "component")
        created = new_object(self, layout, "Adding")
        fit_to_object(self, layout.described, created.fields, siblings)
        return created

    def new_scriptable_object(self, type_name: str, name: str) -> "NewObject":
        from unitycli.project.schema.new_objects import new_object

        layout = self.types.one(type_name, "UnityEngine.ScriptableObject", "type", "ScriptableObject")
        created = new_object(self, layout, "Creating")
        created.fields["m_Name"] = name
        return created

    def main_data(self, path: str, class_id: int | None = None) -> dict[str, Any]:
        """The fields of an asset's first object, or of its first of a class; none if it is absent or not text."""
        try:
            documents = self.workspace.parsed(path).file.documents if path and self.workspace.exists(path) else ()
            return next((each.data for each in documents if class_id in (None, each.class_id)), {})
        except UnreadableAsset:
            return {}

    def font_material(self, font: Reference) -> Reference | None:
        """The material that a TextMeshPro font asset draws with."""
        data = self.main_data(self.database.path_of(font.guid) or "", SCRIPT_CLASS_ID)
        material = data.get("m_Material") or data.get("material")
        if not isinstance(material, Reference) or material.is_null:
            return None
        return material if material.guid else Reference(material.file_id, font.guid, 2)
