"""Assets on files: what they are, and making, copying, moving and deleting them with their `.meta` files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from unitycli.engine.asset_moves import refuse_inside, refuse_root, respelt
from unitycli.engine.asset_names import is_hidden, is_text
from unitycli.engine.asset_types import (
    CUBEMAP,
    GAME_OBJECT_CLASS,
    IDS_PER_CLASS,
    TEXTURE,
    Asset,
    extension_of,
    type_by_extension,
)
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.engine.values import ObjectId, Ref
from unitycli.errors import invalid, not_allowed, not_found
from unitycli.formats.meta_files import guid_in_meta, meta_with_guid, new_guid
from unitycli.formats.unityyaml import Document, Reference, UnityFile, UnreadableAsset
from unitycli.project.database.path_guard import check_name, guard
from unitycli.storage import disk
from unitycli.storage.overlay import FOLDER

if TYPE_CHECKING:
    from unitycli.project.parts import Project

_MAIN_ID = re.compile(rb"mainObjectFileID: (-?[0-9]{1,20})")
_CUBEMAP = re.compile(rb"\n  textureShape: 2\b")
_SCRIPTABLE_OBJECT_ID = 11400000
_NATIVE_TEXT = ("prefab", "mat", "asset", "anim", "controller")


def _main_id(meta: bytes) -> int:
    match = _MAIN_ID.search(meta)
    return int(match[1]) if match else 0


def _is_cubemap(meta: bytes) -> bool:
    return bool(_CUBEMAP.search(meta))


class ProjectAssets:
    def __init__(self, project: "Project") -> None:
        self._project = project
        self._workspace = project.workspace
        self._database = project.database

    def guard(self, path: str, *, write: bool) -> str:
        return guard(self._workspace, path, write=write)

    def get(self, path: str) -> Asset | None:
        if path.endswith(".meta") or not self._workspace.exists(path):
            return None
        return self._describe(path)

    def describe(self, paths: Sequence[str]) -> list[Asset]:
        return [self._describe(path) for path in paths]

    def _describe(self, path: str) -> Asset:
        is_folder = self._workspace.is_folder(path)
        kind = "Folder" if is_folder else self._type_of(path)
        return Asset(path=path, guid=self._database.guid_of(path), type=kind, is_folder=is_folder)

    def _type_of(self, path: str) -> str:
        if known := type_by_extension(path):
            is_cubemap = known == TEXTURE and self._workspace.derive(path + ".meta", _is_cubemap)
            return CUBEMAP if is_cubemap else known
        try:
            main = self._main_document(path)
            if main is None:
                return "Unknown"
            script = main.field("m_Script") if main.class_id == MONO_BEHAVIOUR else None
            if isinstance(script, Reference):
                return self._project.schema.script_name(script, main.field("m_EditorClassIdentifier") or "")
            return self._project.schema.engine_name(main.class_id, main.type_name)
        except UnreadableAsset:
            return "Unknown"
        finally:
            self._workspace.release(path)

    def _main_document(self, path: str) -> Document | None:
        if not self._workspace.is_yaml(path):
            return None
        file = self._workspace.parsed(path).file
        conventional = (each for each in file if each.file_id == each.class_id * IDS_PER_CLASS)
        return file.get(self._workspace.derive(path + ".meta", _main_id) or 0) or next(conventional, file.main)

    def path_of(self, guid: str) -> str | None:
        return self._database.path_of(guid, sure=True)

    def walk(self, folder: str) -> list[str]:
        return sorted(sorted(self._database.walk(folder)), key=str.lower)

    def objects(self, path: str) -> list[Ref]:
        if extension_of(path) != "unity" and self._workspace.is_yaml(path):
            return self._project.objects.asset_objects(path)
        if extension_of(path) in _NATIVE_TEXT and self._workspace.exists(path):
            self._workspace.parsed(path)  # raises, and names the cause
        from unitycli.project.importers import imported

        guid, stem = self._database.guid_of(path), PurePosixPath(path).stem
        if not guid or self._workspace.is_folder(path):
            return []
        found = imported.main_object(path, self._type_of(path))
        found += self._workspace.derive(path + ".meta", imported.further_objects) or []
        return [
            Ref(guid=guid, file_id=file_id, name=name or stem, type=kind, asset=path) for file_id, kind, name in found
        ]

    def importer(self, path: str) -> ObjectId:
        return self._project.objects.importer(path)

    def read_bytes(self, path: str) -> bytes:
        data = self._workspace.read(path)
        if data is None:
            raise not_found(f"There is no file '{path}'.", path=path)
        return data

    def write_bytes(self, path: str, data: bytes) -> None:
        self._database.create(path, data)

    def are_imported(self) -> bool:
        return False

    def compiler_messages(self) -> dict[str, str]:
        return {}

    def create_folder(self, path: str) -> None:
        self._database.create(path, FOLDER)

    def create_material(self, path: str, shader: str | None) -> None:
        from unitycli.project.assets.new_material import MATERIAL_ID, new_material

        found = self._project.shaders.find(shader) if shader else self._project.shaders.default()
        data = new_material(path, found, self._project.schema.version, fold_maps=self._workspace.folds_maps())
        self._database.create(path, data, MATERIAL_ID)

    def create_scriptable_object(self, path: str, type_name: str) -> None:
        new = self._project.schema.new_scriptable_object(type_name, PurePosixPath(path).stem)
        file = UnityFile.new(path, fold_maps=self._workspace.folds_maps())
        file.add(new.class_id, _SCRIPTABLE_OBJECT_ID, new.type_name, new.fields)
        self._database.create(path, file.to_bytes(), _SCRIPTABLE_OBJECT_ID)

    def _parts(self, path: str) -> list[str]:
        """What follows `path` in the name of each file and folder that belongs to the asset, parents first."""
        if not self._workspace.exists(path):
            raise not_found(f"There is no asset '{path}'.", path=path)
        parts = [""]
        for part in parts:
            inner = path + part
            if disk.is_link(self._workspace.layout.absolute(self._workspace.layout.place(inner))):
                raise not_allowed(f"'{inner}' is a link. Copy, move or remove it by hand.", path=inner)
            if self._workspace.is_folder(inner):
                names = sorted(self._workspace.listing(inner))
                if ".git" in names or not all(map(is_text, names)):
                    cause = "a Git repository of its own" if ".git" in names else "a name that is not valid Unicode"
                    raise not_allowed(f"'{inner}' holds {cause}. Copy, move or remove it by hand.", path=inner)
                parts += [f"{part}/{name}" for name in names]
        return [*parts, ".meta"] if self._workspace.exists(path + ".meta") else parts

    def _source(self, path: str) -> str:
        path = self.guard(path, write=True)
        refuse_root(path)
        return path

    def _destination(self, source: str, destination: str, *, may_respell: bool) -> str:
        guarded = self.guard(destination, write=True)
        if may_respell and (renamed := respelt(source, guarded, destination)):
            return renamed
        if self._workspace.exists(guarded):
            raise invalid("destination", f"'{guarded}' exists already. Delete it first, or choose another path.")
        refuse_inside(source, guarded)
        check_name(guarded.rpartition("/")[2])
        if not self._workspace.is_folder(folder := guarded.rpartition("/")[0]):
            self._database.create(folder, FOLDER)
        return guarded

    def copy(self, source: str, destination: str) -> None:
        workspace = self._workspace
        source = self.guard(source, write=False)
        parts = self._parts(source)
        destination = self._destination(source, destination, may_respell=False)
        if ".meta" in parts:
            self.guard(source + ".meta", write=False)
        for part in parts:
            if part.endswith(".meta") and (meta := workspace.read(source + part)) is not None:
                workspace.write(destination + part, meta_with_guid(meta, new_guid()))
                self._database.register(destination + part.removesuffix(".meta"))
            else:
                workspace.write(destination + part, workspace.content(source + part))
        known = set(parts)
        for part in parts:
            if not part.endswith(".meta") and part + ".meta" not in known and not any(map(is_hidden, part.split("/"))):
                self._database.add_meta(destination + part)
            elif part + ".meta" in known:
                self._follow_guid(source + part, destination + part)
        self._follow_name(source, destination)

    def _follow_guid(self, source: str, copy: str) -> None:
        """Networked prefabs and localization tables keep their own GUID as an identity, which a copy must not share."""
        workspace = self._workspace
        if workspace.is_folder(copy) or not workspace.is_yaml(source):
            return
        old, new = (guid_in_meta(workspace.read(path + ".meta") or b"").encode() for path in (source, copy))
        if old and old in (data := workspace.read(source) or b""):
            # A scene finds its part of the occlusion data by the GUID that it had when that was baked.
            workspace.write(copy, re.sub(b"(?<!m_SceneGUID: )" + old, new, data))

    def move(self, source: str, destination: str) -> None:
        workspace = self._workspace
        source = self._source(source)
        parts = self._parts(source)
        destination = self._destination(source, destination, may_respell=True)
        contents = [workspace.content(source + part) for part in parts]
        for part in reversed(parts):
            workspace.write(source + part, None)
        for part, content in zip(parts, contents, strict=True):
            workspace.write(destination + part, content)
            if part.endswith(".meta"):
                self._database.register(destination + part.removesuffix(".meta"))
        if ".meta" not in parts:
            self._database.add_meta(destination)
        self._follow_name(source, destination)
        if any(extension_of(source + part) == "unity" for part in parts):
            self._project.settings.follow_scenes(source, destination)

    def _follow_name(self, source: str, destination: str) -> None:
        """Unity names a main object after its file, and warns where the two differ."""
        old, new = PurePosixPath(source).stem, PurePosixPath(destination).stem
        if old == new or self._workspace.is_folder(destination) or extension_of(destination) == "unity":
            return
        with suppress(UnreadableAsset):
            main = self._main_document(destination)
            if main and type_by_extension(destination) == GAME_OBJECT_CLASS:
                prefab = self._project.hierarchy(destination)
                if prefab.roots and prefab.roots[0].name == old:
                    with self._project.objects.editing(prefab) as writer:
                        writer.set_fields(prefab.roots[0], {"m_Name": new})
            elif main and main.field("m_Name") == old:
                self._workspace.edit(destination)
                main.set("m_Name", new)

    def delete(self, path: str) -> None:
        path = self._source(path)
        for part in reversed(self._parts(path)):
            self._workspace.write(path + part, None)
