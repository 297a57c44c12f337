"""Says where something is in a file, in a person's terms: object, component and property."""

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

# The reference to a script, and the class name that was saved beside it, if any.
Script: TypeAlias = tuple[Reference, str]


def script_of(document: Document) -> Script:
    """Returns the script of a MonoBehaviour document. For any other document the reference is null."""
    return reference_field(document, "m_Script"), as_text(document.field("m_EditorClassIdentifier"))


def class_name(project: Project, obj: UnityObject) -> str:
    """Returns the name of an object's class without its namespace."""
    return project.type_name(obj).rpartition(".")[2]


def location_of(project: Project, hierarchy: Hierarchy, obj: UnityObject) -> dict[str, Any]:
    """Names an object by its GameObject's path, or else by its own name, and a component also by its class."""
    location = {}
    if obj.owner:
        location["object"] = hierarchy.path_of(obj.owner)
    elif obj.origin and (name := as_text(obj.origin.field("m_Name"))):
        location["object"] = name
    if not isinstance(obj, GameObject):
        location["component"] = class_name(project, obj)
    return location


class Locations:
    """Describes the documents of one file.

    The file's hierarchy is built when it is first needed. If it cannot be built, each document is described alone.
    """

    def __init__(self, project: Project, path: str, wanted: Container[int] | None = None) -> None:
        """`wanted` has the fileIDs of all the documents that will be described, which spares expanding the rest."""
        self._project = project
        self._wanted = wanted
        self._path = path
        self._modifications: dict[int, list[Modification]] = {}

    @cached_property
    def hierarchy(self) -> Hierarchy | None:
        """The file's hierarchy; None if the file is damaged, or is neither a scene nor a prefab."""
        if not has_hierarchy(self._path):
            return None
        try:
            if self._wanted is None:
                return self._project.loader.hierarchy(self._path)
            return self._project.loader.sketch(self._path, self._wanted)
        except ToolError:
            return None

    def modification(self, document: Document, path: PropertyPath) -> Modification | None:
        """Returns the override that `path` lies in, if the document is a PrefabInstance."""
        if document.class_id != PREFAB_INSTANCE or path[:2] != MODIFICATIONS or len(path) < 3:
            return None
        if document.file_id not in self._modifications:
            self._modifications[document.file_id] = read_instance(document)["m_Modification"]["m_Modifications"]
        listed, index = self._modifications[document.file_id], path[2]
        return listed[index] if isinstance(index, int) and index < len(listed) else None

    def instance(self, document: Document) -> PrefabInstance | None:
        """Returns the prefab instance that a PrefabInstance document stands for."""
        return self.hierarchy.instances.get(document.file_id) if self.hierarchy else None

    def place(self, line: int, file_id: int | None, path: PropertyPath) -> dict[str, Any]:
        """Like `describe`, with the line. That is looked up if it is 0. Of a damaged file only the line is given."""
        if file_id is not None:
            with suppress(ToolError):
                if document := self._project.workspace.parsed(self._path).file.get(file_id):
                    return {"line": line or document.line_of(path), **self.describe(document, path)}
        return {"line": line or 1}

    def describe(self, document: Document, path: PropertyPath = ()) -> dict[str, Any]:
        """Names the object, component and property at `path`. An override is named for what it overrides."""
        hierarchy, instance = self.hierarchy, self.instance(document)
        obj: UnityObject | None = None
        if instance:
            obj = instance.root
        elif hierarchy:
            obj = hierarchy.get(document.file_id)
        property_name = format_property_path(path, short=True)
        override = self.modification(document, path)
        if override and path[-1] != "target":
            property_name = short_property_path(override.property_path)
            if instance:
                obj = instance.member(override.target.file_id) or obj
        location = location_of(self._project, hierarchy, obj) if hierarchy and obj else self._describe_alone(document)
        if property_name:
            location["property"] = property_name
        if override:
            location["override"] = True
        return location

    def _describe_alone(self, document: Document) -> dict[str, Any]:
        if self._path.endswith(".meta"):
            return {}
        kind = self._project.schema.engine_name(document.class_id, document.type_name).rpartition(".")[2]
        script, saved_name = script_of(document)
        if script.guid:
            full_name = self._project.schema.script_name(script, saved_name)
            kind = full_name.rpartition(".")[2]
        if name := as_text(document.field("m_Name")):
            return {"object": name, "component": kind}
        return {"component": kind}
