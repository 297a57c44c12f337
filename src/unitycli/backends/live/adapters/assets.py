"""The port's `Assets` with an Editor: files are handled by the files back end, and their objects by Unity."""

from collections.abc import Sequence

from msgspec.structs import replace

from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.engine.asset_types import Asset
from unitycli.engine.values import ObjectId, Ref
from unitycli.errors import invalid
from unitycli.port import Assets

BUILD_SETTINGS = "ProjectSettings/EditorBuildSettings.asset"


def prepare_new_file(live: LiveTransaction, path: str) -> None:
    """Unity makes no folders by itself."""
    live.begin_writing()
    folder = live.files.assets.guard(path, write=True).rpartition("/")[0]
    if not live.files.project.workspace.is_folder(folder):
        live.files.assets.create_folder(folder)


def objects_at(live: LiveTransaction, path: str) -> list[Ref]:
    reply = live.ask("asset.objects", path=path)
    return list(map(NodeRows(reply, live.ids).ref, reply["rows"]))


class LiveAssets:
    def __init__(self, transaction: LiveTransaction) -> None:
        self._live = transaction

    @property
    def _files(self) -> Assets:
        return self._live.files.assets

    def guard(self, path: str, *, write: bool) -> str:
        return self._files.guard(path, write=write)

    def get(self, path: str) -> Asset | None:
        found = self._files.get(path)
        return found and self._completed([found])[0]

    def describe(self, paths: Sequence[str]) -> list[Asset]:
        return self._completed(self._files.describe(paths))

    def _completed(self, assets: list[Asset]) -> list[Asset]:
        """The Editor knows the classes that the files do not show."""
        unknown = [each.path for each in assets if each.type == "Unknown" or "(" in each.type]
        types = dict(zip(unknown, self._live.ask("asset.types", paths=unknown) if unknown else (), strict=True))
        named = {path: name for path, name in types.items() if name not in (None, "UnityEditor.DefaultAsset")}
        return [replace(each, type=named[each.path]) if each.path in named else each for each in assets]

    def path_of(self, guid: str) -> str | None:
        return self._files.path_of(guid)

    def walk(self, folder: str) -> list[str]:
        self._live.let_go()
        return self._files.walk(folder)

    def objects(self, path: str) -> list[Ref]:
        if path in self._live.documents:
            self._live.documents.save()
        return objects_at(self._live, path)

    def importer(self, path: str) -> ObjectId:
        """The .meta file is edited, so that the settings have the names that they have with no Editor."""
        return self._files.importer(path)

    def read_bytes(self, path: str) -> bytes:
        self._live.settle()
        return self._files.read_bytes(path)

    def are_imported(self) -> bool:
        return True

    def compiler_messages(self) -> dict[str, str]:
        """The console still has the errors of an assembly that the last compile had no reason to build again."""
        unity = self._live.engage()
        texts = dict.fromkeys(unity.call("console.compile_errors") or (), "error")
        return texts | {message["message"]: message["type"].lower() for message in unity.call("compile.messages")}

    def _about_to_change(self, *paths: str) -> None:
        live = self._live
        live.settle()
        live.documents.release()
        inside = [
            each for path in paths if live.files.project.workspace.is_folder(path) for each in self._files.walk(path)
        ]
        live.imports.save_users_edits([*paths, *inside])

    def write_bytes(self, path: str, data: bytes) -> None:
        if not path.lower().endswith(".cs"):
            self._about_to_change(path)
        self._files.write_bytes(path, data)

    def create_folder(self, path: str) -> None:
        self._files.create_folder(path)

    def create_material(self, path: str, shader: str | None) -> None:
        prepare_new_file(self._live, path)
        with self._live.unity_writes([path]):
            self._live.ask("asset.createMaterial", path=path, shader=shader)

    def create_scriptable_object(self, path: str, type_name: str) -> None:
        found = self._live.types.one(type_name, "UnityEngine.ScriptableObject", "asset_type")
        if found["isAbstract"] or found["name"] == "UnityEngine.ScriptableObject":
            raise invalid("asset_type", f"{found['name']} is abstract. Name a class that derives from it.")
        prepare_new_file(self._live, path)
        with self._live.unity_writes([path]):
            self._live.ask("asset.createScriptableObject", path=path, type=found["name"])

    def copy(self, source: str, destination: str) -> None:
        self._about_to_change(source)
        if any(
            each["isDirty"] and f"{each['path']}/".startswith(f"{source}/") for each in self._live.ask("scene.list")
        ):
            self._live.warnings.append("The copy is of the saved scene, without the changes in the Editor.")
        self._files.copy(source, destination)

    def move(self, source: str, destination: str) -> None:
        self._about_to_change(source, BUILD_SETTINGS)
        self._live.imports.note_open_scenes()
        self._files.move(source, destination)

    def delete(self, path: str) -> None:
        self._about_to_change(path)
        self._files.delete(path)
