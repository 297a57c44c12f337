"""Says where something in a file is in a person's terms: object, component and property."""

from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeAlias

from unitycli.analysis.instance_fields import MODIFICATIONS
from unitycli.analysis.own_files import has_hierarchy
from unitycli.engine.class_ids import PREFAB_INSTANCE
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import (
    Document,
    Modification,
    PropertyPath,
    Reference,
    as_text,
    format_property_path,
    read_instance,
    reference_field,
    short_property_path,
)
from unitycli.project import GameObject, Hierarchy, PrefabInstance, Project, UnityObject

# With the class name that was saved beside it, if any.
Script: TypeAlias = tuple[Reference, str]


def script_of(document: Document) -> Script:
    return reference_field(document, "m_Script"), as_text(document.field("m_EditorClassIdentifier"))


def class_name(project: Project, obj: UnityObject) -> str:
    return project.type_name(obj).rpartition(".")[2]


def location_of(project: Project, hierarchy: Hierarchy, obj: UnityObject) -> dict[str, Any]:
    place = {"object": hierarchy.path_of(obj.owner)} if obj.owner else {}
    if obj.owner is None and obj.origin and (name := as_text(obj.origin.field("m_Name"))):
        place["object"] = name
    if not isinstance(obj, GameObject):
        place["component"] = class_name(project, obj)
    return place


class Locations:
    """For one file. Its hierarchy is built when it is first needed, and done without if the file is damaged."""

    def __init__(self, project: Project, path: str, wanted: Container[int] | None = None) -> None:
        """`wanted` has the fileIDs of all the documents that will be described, which spares expanding the rest."""
        self._project = project
        self._wanted = wanted
        self._path = path
        self._modifications: dict[int, list[Modification]] = {}
        # The scripts that the descriptions so far name.
        self.class_names: dict[Script, str] = {}

    @cached_property
    def hierarchy(self) -> Hierarchy | None:
        with suppress(ToolError):
            if has_hierarchy(self._path):
                loader = self._project.loader
                return loader.hierarchy(self._path) if self._wanted is None else loader.sketch(self._path, self._wanted)
        return None

    def modification(self, document: Document, path: PropertyPath) -> Modification | None:
        """The override that `path` lies in."""
        if document.class_id != PREFAB_INSTANCE or path[:2] != MODIFICATIONS or len(path) < 3:
            return None
        if document.file_id not in self._modifications:
            self._modifications[document.file_id] = read_instance(document)["m_Modification"]["m_Modifications"]
        listed, index = self._modifications[document.file_id], path[2]
        return listed[index] if isinstance(index, int) and index < len(listed) else None

    def instance(self, document: Document) -> PrefabInstance | None:
        return self.hierarchy.instances.get(document.file_id) if self.hierarchy else None

    def describe(self, document: Document, path: PropertyPath = ()) -> dict[str, Any]:
        hierarchy, instance = self.hierarchy, self.instance(document)
        obj = instance.root if instance else hierarchy and hierarchy.get(document.file_id)
        name = format_property_path(path, short=True)
        override = self.modification(document, path)
        if override and path[-1] != "target":
            name = short_property_path(override.property_path)
            obj = (instance and instance.member(override.target.file_id)) or obj
        if obj and obj.script:
            defining = obj.origin or obj.document
            saved_name = script_of(defining)[1] if defining else ""
            self.class_names[obj.script, saved_name] = self._project.type_name(obj)
        place = location_of(self._project, hierarchy, obj) if hierarchy and obj else self._plain_place(document)
        return place | ({"property": name} if name else {}) | ({"override": True} if override else {})

    def _plain_place(self, document: Document) -> dict[str, Any]:
        if self._path.endswith(".meta"):
            return {}
        kind, script = document.type_name, script_of(document)
        if script[0].guid:
            self.class_names[script] = self._project.schema.script_name(*script)
            kind = self.class_names[script].rpartition(".")[2]
        name = as_text(document.field("m_Name"))
        return ({"object": name} if name else {}) | {"component": kind}
