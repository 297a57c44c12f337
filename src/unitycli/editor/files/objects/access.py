"""A call's way in to the objects of all files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from unitycli.editor.files.objects.entities import Entity
from unitycli.editor.files.objects.fields import as_text
from unitycli.editor.files.objects.library import Library
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.objects.writer import Writer
from unitycli.editor.port import ObjectId, Ref, Scope
from unitycli.errors import not_found
from unitycli.unityyaml import Reference, UnityFile

if TYPE_CHECKING:
    from unitycli.editor.files.editor import FilesEditor
    from unitycli.editor.files.objects.properties import FilesProperties
    from unitycli.editor.files.objects.refs import Refs
    from unitycli.editor.files.objects.scenes import FilesScenes
    from unitycli.editor.files.objects.stage import FilesStage


class Objects:
    def __init__(self, editor: "FilesEditor") -> None:
        self.editor = editor
        self.library = Library(editor.workspace, editor.database, editor.warn)
        # The files whose ids the call may hold, the latest last.
        self._seen: dict[str, None] = {}
        self._type_names: dict[str | Reference, str] = {}

    @cached_property
    def scenes(self) -> "FilesScenes":
        from unitycli.editor.files.objects.scenes import FilesScenes

        return FilesScenes(self)

    @cached_property
    def properties(self) -> "FilesProperties":
        from unitycli.editor.files.objects.properties import FilesProperties

        return FilesProperties(self)

    @cached_property
    def refs(self) -> "Refs":
        from unitycli.editor.files.objects.refs import Refs

        return Refs(self)

    def stage(self, scope: Scope) -> "FilesStage":
        from unitycli.editor.files.objects.stage import FilesStage

        path = scope.prefab or scope.scene
        if path:
            self.model(path)
        return FilesStage(self, path)

    def new_prefab(self, path: str, root_name: str, base: str | None, *, rect: bool = True) -> "FilesStage":
        from unitycli.editor.files.objects import creation, structure

        with self.new_file(path) as writer:
            if base is None:
                structure.create(writer, root_name, None, rect=rect)
            else:
                creation.instantiate(self, writer, base, None, root_name)
        return self.stage(Scope(prefab=path))

    def model(self, path: str) -> Model:
        model = self.library.model(path)
        self._seen.pop(path, None)
        self._seen[path] = None
        return model

    def locate(self, object_id: ObjectId) -> tuple[Model, Entity]:
        for path in reversed(self._seen):
            if self.editor.workspace.exists(path) and (entity := self.library.model(path).by_id(object_id)):
                return self.model(path), entity
        raise not_found(f"No object has the id {object_id}. It may have been deleted.")

    @contextmanager
    def editing(self, model: Model) -> Iterator[Writer]:
        with self.library.editing(model):
            yield Writer(model, self.editor.schema.version)

    @contextmanager
    def new_file(self, path: str) -> Iterator[Writer]:
        file = UnityFile.new(path, fold_maps=self.editor.workspace.folds_maps())
        writer = Writer(Model(file, path, ""), self.editor.schema.version)
        if not writer.model.is_scene:
            writer.require_prefabs_as_we_write_them()
        yield writer
        self.editor.database.create(path, file.to_bytes())

    def type_name(self, entity: Entity) -> str:
        """The full name of its class."""
        name = self._type_names.get(entity.type)
        if name is None:
            schema, document = self.editor.schema, entity.origin or entity.document
            if isinstance(entity.type, str):
                name = schema.engine_name(entity.class_id, entity.type)
            else:
                name = schema.script_name(entity.type, as_text(document and document.field("m_EditorClassIdentifier")))
            # The name of a script that is not on disk may yet come with another of its objects, or be written later.
            if not name.startswith("MonoBehaviour") and entity.type != Reference(0):
                self._type_names[entity.type] = name
        return name

    def asset_objects(self, path: str) -> list[Ref]:
        return self.refs.in_asset(path)

    def importer(self, path: str) -> ObjectId:
        return self.settings_object(path + ".meta")

    def settings_object(self, path: str) -> ObjectId:
        model = self.model(path)
        return model.id_of(model.entities[model.file.main.file_id])
