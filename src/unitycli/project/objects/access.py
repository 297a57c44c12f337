"""A call's way in to the objects of all files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from unitycli.engine.values import ObjectId, Ref
from unitycli.errors import not_found
from unitycli.formats.unityyaml import Reference, UnityFile, as_text
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.entities import UnityObject
from unitycli.project.hierarchy.graph import Hierarchy

if TYPE_CHECKING:
    from unitycli.project.objects.properties import ObjectProperties
    from unitycli.project.objects.refs import Refs
    from unitycli.project.parts import Project


class ProjectObjects:
    def __init__(self, project: "Project") -> None:
        self.project = project
        self.loader = project.loader
        # The files whose ids the call may hold, the latest last.
        self._seen: dict[str, None] = {}
        self._type_names: dict[str | Reference, str] = {}

    @cached_property
    def properties(self) -> "ObjectProperties":
        from unitycli.project.objects.properties import ObjectProperties

        return ObjectProperties(self)

    @cached_property
    def refs(self) -> "Refs":
        from unitycli.project.objects.refs import Refs

        return Refs(self)

    def new_prefab(self, path: str, root_name: str, base: str | None, *, rect: bool = True) -> None:
        from unitycli.project.editing import structure
        from unitycli.project.objects import creation

        with self.new_file(path) as writer:
            if base is None:
                structure.create(writer, root_name, None, rect=rect)
            else:
                creation.instantiate(self, writer, base, None, root_name)

    def hierarchy(self, path: str) -> Hierarchy:
        hierarchy = self.loader.hierarchy(path)
        self._seen.pop(path, None)
        self._seen[path] = None
        return hierarchy

    def locate(self, object_id: ObjectId) -> tuple[Hierarchy, UnityObject]:
        for path in reversed(self._seen):
            if self.project.workspace.exists(path) and (obj := self.loader.hierarchy(path).by_id(object_id)):
                return self.hierarchy(path), obj
        raise not_found(f"No object has the id {object_id}. It may have been deleted.")

    @contextmanager
    def editing(self, hierarchy: Hierarchy) -> Iterator[Writer]:
        with self.loader.editing(hierarchy):
            yield Writer(hierarchy, self.project.schema.version)

    @contextmanager
    def new_file(self, path: str) -> Iterator[Writer]:
        file = UnityFile.new(path, fold_maps=self.project.workspace.folds_maps())
        writer = Writer(Hierarchy(file, path, ""), self.project.schema.version)
        if not writer.hierarchy.is_scene:
            writer.require_prefabs_as_we_write_them()
        yield writer
        self.project.database.create(path, file.to_bytes())

    def type_name(self, obj: UnityObject) -> str:
        """The full name of its class."""
        name = self._type_names.get(obj.type)
        if name is None:
            schema, document = self.project.schema, obj.origin or obj.document
            if isinstance(obj.type, str):
                name = schema.engine_name(obj.class_id, obj.type)
            else:
                name = schema.script_name(obj.type, as_text(document and document.field("m_EditorClassIdentifier")))
            # The name of a script that is not on disk may yet come with another of its objects, or be written later.
            if not name.startswith("MonoBehaviour") and obj.type != Reference(0):
                self._type_names[obj.type] = name
        return name

    def asset_objects(self, path: str) -> list[Ref]:
        return self.refs.in_asset(path)

    def importer(self, path: str) -> ObjectId:
        return self.settings_object(path + ".meta")

    def settings_object(self, path: str) -> ObjectId:
        hierarchy = self.hierarchy(path)
        return hierarchy.id_of(hierarchy.objects[hierarchy.file.main.file_id])
