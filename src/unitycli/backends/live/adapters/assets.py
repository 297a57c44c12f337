"""The port's `Assets` with an Editor: files are handled by the files back end, and their objects by Unity."""

from collections.abc import Sequence

from msgspec.structs import replace

from unitycli.backends.live.adapters.class_lookup import LiveTypes
from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.backends.live.link.turn import Ask
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.memory_edits import MemoryEdits
from unitycli.backends.live.transaction.temporary_stages import TemporaryStages
from unitycli.engine.asset_types import Asset
from unitycli.engine.values import ObjectId, Ref
from unitycli.errors import invalid
from unitycli.port import Assets

BUILD_SETTINGS = "ProjectSettings/EditorBuildSettings.asset"


def objects_at(ask: Ask, ids: EditorIds, path: str) -> list[Ref]:
    """Asks the Editor for an asset's main object and its sub-assets."""
    reply = ask("asset.objects", path=path)
    return list(map(NodeRows(reply, ids).ref, reply["rows"]))


class LiveAssets:
    def __init__(
        self, hold: CallHold, sync: AssetSync, stages: TemporaryStages, edits: MemoryEdits, types: LiveTypes
    ) -> None:
        self._hold = hold
        self._sync = sync
        self._stages = stages
        self._edits = edits
        self._types = types

    @property
    def _files(self) -> Assets:
        return self._hold.files.assets

    def guard(self, path: str, *, write: bool) -> str:
        return self._files.guard(path, write=write)

    def get(self, path: str) -> Asset | None:
        found = self._files.get(path)
        if found is None:
            return None
        return self._with_types([found])[0]

    def describe(self, paths: Sequence[str]) -> list[Asset]:
        return self._with_types(self._files.describe(paths))

    def _with_types(self, assets: list[Asset]) -> list[Asset]:
        """Fills in the classes that the files do not show, which the Editor knows."""
        unknown = [each.path for each in assets if each.type == "Unknown" or "(" in each.type]
        if not unknown:
            return assets
        types = dict(zip(unknown, self._sync.ask("asset.types", paths=unknown), strict=True))
        named = {path: name for path, name in types.items() if name not in (None, "UnityEditor.DefaultAsset")}
        return [replace(each, type=named[each.path]) if each.path in named else each for each in assets]

    def path_of(self, guid: str) -> str | None:
        return self._files.path_of(guid)

    def walk(self, folder: str) -> list[str]:
        self._hold.let_go()
        return self._files.walk(folder)

    def objects(self, path: str) -> list[Ref]:
        if path in self._stages:
            self._stages.save()
        return objects_at(self._sync.ask, self._hold.ids, path)

    def importer(self, path: str) -> ObjectId:
        """Gives an id in the .meta file, so that the settings have the names that they have with no Editor."""
        return self._files.importer(path)

    def read_bytes(self, path: str) -> bytes:
        self._edits.save_assets()
        return self._files.read_bytes(path)

    def are_imported(self) -> bool:
        return True

    def compiler_messages(self) -> dict[str, str]:
        """Adds the console's errors, which cover assemblies that the last compile had no reason to build again."""
        unity = self._hold.engage()
        texts = dict.fromkeys(unity.call("console.compile_errors") or (), "error")
        return texts | {message["message"]: message["type"].lower() for message in unity.call("compile.messages")}

    def about_to_change(self, *paths: str) -> None:
        """Saves what the call and the user have changed in memory, before these files are used as files."""
        self._edits.save_assets()
        self._stages.close()
        folders = filter(self._hold.workspace.is_folder, paths)
        inside = [each for folder in folders for each in self._files.walk(folder)]
        self._sync.save_users_edits([*paths, *inside])

    def write_bytes(self, path: str, data: bytes) -> None:
        if not path.lower().endswith(".cs"):
            self.about_to_change(path)
        self._files.write_bytes(path, data)

    def create_folder(self, path: str) -> None:
        self._files.create_folder(path)

    def create_material(self, path: str, shader: str | None) -> None:
        with self._sync.unity_creates(path):
            self._sync.ask("asset.createMaterial", path=path, shader=shader)
        self.update_materials(path, b"")

    def update_materials(self, path: str, before: bytes) -> None:
        """Setting a property from a script does not run the shader's Inspector, so the rules run on the saved file."""
        self.about_to_change(path)
        self._files.update_materials(path, before)

    def shader(self, name: str) -> Ref:
        reply = self._sync.ask("asset.shader", name=name)
        return NodeRows(reply, self._hold.ids).ref(reply["row"])

    def create_object(self, path: str, type_name: str) -> None:
        found = self._types.find_class(type_name, "UnityEngine.ScriptableObject", "asset_type")
        if found["isAbstract"] or found["name"] == "UnityEngine.ScriptableObject":
            raise invalid("asset_type", f"{found['name']} is abstract. Name a class that derives from it.")
        with self._sync.unity_creates(path):
            self._sync.ask("asset.createScriptableObject", path=path, type=found["name"])

    def copy(self, source: str, destination: str) -> None:
        self.about_to_change(source)
        dirty_scenes = [each["path"] for each in self._sync.ask("scene.list") if each["isDirty"]]
        if any(f"{scene}/".startswith(f"{source}/") for scene in dirty_scenes):
            self._hold.warnings.append("The copy is of the saved scene, without the changes in the Editor.")
        self._files.copy(source, destination)

    def move(self, source: str, destination: str) -> None:
        self.about_to_change(source, BUILD_SETTINGS)
        self._sync.remember_scene_guids()
        self._files.move(source, destination)

    def delete(self, path: str) -> None:
        self.about_to_change(path)
        self._files.delete(path)
