"""Says where something in a file is in a person's terms: object, component and property."""

from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeAlias

from unitycli.analysis.survey import has_hierarchy
from unitycli.editor.files.editor import FilesEditor
from unitycli.editor.files.objects.entities import PREFAB_INSTANCE, Entity, GameObject
from unitycli.editor.files.objects.fields import as_text, reference_field
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.prefabs.link import Link
from unitycli.errors import ToolError
from unitycli.unityyaml import (
    Document,
    Modification,
    Path,
    Reference,
    format_property_path,
    read_instance,
    short_property_path,
)

MODIFICATIONS = ("m_Modification", "m_Modifications")
SOURCE_FIELDS = ("m_SourcePrefab", "m_ParentPrefab")
_INSTANCE_LINKS = ("m_CorrespondingSourceObject", "m_PrefabParentObject")

# With the class name that was saved beside it, if any.
Script: TypeAlias = tuple[Reference, str]


def script_of(document: Document) -> Script:
    return reference_field(document, "m_Script"), as_text(document.field("m_EditorClassIdentifier"))


def is_instance_bookkeeping(document: Document, path: Path) -> bool:
    """Whether a reference only names a part of an instance's source, so that `m_SourcePrefab` stands for it."""
    if document.class_id == PREFAB_INSTANCE:
        return path[0] == "m_Modification" and path[-1] not in ("objectReference", "value")
    return path[0] in _INSTANCE_LINKS


def class_name(files: FilesEditor, entity: Entity) -> str:
    return files.objects.type_name(entity).rpartition(".")[2]


def place_of(files: FilesEditor, model: Model, entity: Entity) -> dict[str, Any]:
    place = {"object": model.path_of(entity.owner)} if entity.owner else {}
    if entity.owner is None and entity.origin and (name := as_text(entity.origin.field("m_Name"))):
        place["object"] = name
    if not isinstance(entity, GameObject):
        place["component"] = class_name(files, entity)
    return place


class Places:
    """For one file. Its hierarchy is built when it is first needed, and done without if the file is damaged."""

    def __init__(self, files: FilesEditor, path: str, wanted: Container[int] | None = None) -> None:
        """`wanted` has the fileIDs of all the documents that will be described, which spares expanding the rest."""
        self._files = files
        self._wanted = wanted
        self._path = path
        self._modifications: dict[int, list[Modification]] = {}
        # The scripts that the descriptions so far name.
        self.class_names: dict[Script, str] = {}

    @cached_property
    def model(self) -> Model | None:
        with suppress(ToolError):
            if has_hierarchy(self._path):
                library = self._files.objects.library
                return library.model(self._path) if self._wanted is None else library.sketch(self._path, self._wanted)
        return None

    def modification(self, document: Document, path: Path) -> Modification | None:
        """The override that `path` lies in."""
        if document.class_id != PREFAB_INSTANCE or path[:2] != MODIFICATIONS or len(path) < 3:
            return None
        if document.file_id not in self._modifications:
            self._modifications[document.file_id] = read_instance(document)["m_Modification"]["m_Modifications"]
        listed, index = self._modifications[document.file_id], path[2]
        return listed[index] if isinstance(index, int) and index < len(listed) else None

    def link(self, document: Document) -> Link | None:
        return self.model.links.get(document.file_id) if self.model else None

    def describe(self, document: Document, path: Path = ()) -> dict[str, Any]:
        model, link = self.model, self.link(document)
        entity = link.root if link else model and model.get(document.file_id)
        name = format_property_path(path, short=True)
        override = self.modification(document, path)
        if override and path[-1] != "target":
            name = short_property_path(override.property_path)
            entity = (link and link.member(override.target.file_id)) or entity
        if entity and entity.script:
            defining = entity.origin or entity.document
            saved_name = script_of(defining)[1] if defining else ""
            self.class_names[entity.script, saved_name] = self._files.objects.type_name(entity)
        place = place_of(self._files, model, entity) if model and entity else self._plain_place(document)
        return place | ({"property": name} if name else {}) | ({"override": True} if override else {})

    def _plain_place(self, document: Document) -> dict[str, Any]:
        if self._path.endswith(".meta"):
            return {}
        kind, script = document.type_name, script_of(document)
        if script[0].guid:
            self.class_names[script] = self._files.schema.script_name(*script)
            kind = self.class_names[script].rpartition(".")[2]
        name = as_text(document.field("m_Name"))
        return ({"object": name} if name else {}) | {"component": kind}
