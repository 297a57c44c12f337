"""The port's `Settings` in the Editor, whose memory may be ahead of the files."""

from collections.abc import Sequence
from typing import Any

from unitycli.backends.live.adapters.assets import BUILD_SETTINGS, objects_at
from unitycli.backends.live.adapters.properties import LiveProperties
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.memory_edits import MemoryEdits
from unitycli.engine.settings import BUILT_IN_TAGS, BuildScene, SortingLayer, profile_warning
from unitycli.engine.values import ObjectId
from unitycli.errors import not_allowed

_TAG_MANAGER = "ProjectSettings/TagManager.asset"


class LiveSettings:
    def __init__(self, hold: CallHold, sync: AssetSync, edits: MemoryEdits, properties: LiveProperties) -> None:
        self._hold = hold
        self._sync = sync
        self._edits = edits
        self._properties = properties
        self._names: dict[str, Any] | None = None

    def unity_version(self) -> str:
        return self._hold.turn.identity.unity_version

    def _tags_and_layers(self) -> dict[str, Any]:
        if self._names is None or self._edits.has_changed(_TAG_MANAGER):
            self._names = self._sync.ask("settings.names")
        return self._names or {}

    def tags(self) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN_TAGS, *self._tags_and_layers()["tags"]]))

    def layers(self) -> list[str]:
        return list(self._tags_and_layers()["layers"])

    def add_tag(self, name: str) -> None:
        manager = self.object("TagManager")
        (tags,) = self._properties.read(manager, ["tags"])
        assert isinstance(tags.value, list)
        self._properties.write(manager, [(tags, [*tags.value, name])])

    def set_layer(self, index: int, name: str) -> None:
        manager = self.object("TagManager")
        (layer,) = self._properties.read(manager, [f"layers[{index}]"])
        self._properties.write(manager, [(layer, name)])

    def remove_tag(self, name: str) -> None:
        """Loaded objects hold their tags as numbers, which only Unity's own method keeps right."""
        raw = self._hold.ids.raw(self.object("TagManager"))
        self._edits.copies.unsaved()
        self._edits.about_to_change_object(raw, _TAG_MANAGER)
        self._sync.ask("settings.removeTag", id=raw, name=name)

    def sorting_layers(self) -> list[SortingLayer]:
        (listed,) = self._properties.read(self.object("TagManager"), ["m_SortingLayers"])
        rows: Any = listed.value
        return [SortingLayer(row["name"], int(row["uniqueID"]) % 2**32, bool(row.get("locked"))) for row in rows]

    def set_sorting_layers(self, layers: Sequence[SortingLayer]) -> None:
        manager = self.object("TagManager")
        (listed,) = self._properties.read(manager, ["m_SortingLayers"])
        rows: Any = [{"name": layer.name, "uniqueID": layer.id, "locked": layer.locked} for layer in layers]
        self._properties.write(manager, [(listed, rows)])

    def build_scenes(self) -> list[BuildScene]:
        listed = self._sync.ask("settings.sharedBuildScenes")
        if "profile" in listed and (warning := profile_warning(listed["profile"])) not in self._hold.warnings:
            self._hold.warnings.append(warning)
        return [BuildScene(row.get("path", ""), row["enabled"]) for row in listed["scenes"]]

    def set_build_scenes(self, scenes: Sequence[BuildScene]) -> None:
        self._sync.save_users_edits([BUILD_SETTINGS])
        with self._sync.unity_writes([BUILD_SETTINGS]):
            self._sync.ask("settings.setBuildScenes", scenes=scenes)
            self._sync.ask("asset.save", paths=[BUILD_SETTINGS])

    def overriding_profiles(self) -> list[str]:
        listed = self._sync.ask("settings.sharedBuildScenes")
        return [listed["profile"]] if "profile" in listed else []

    def files(self) -> list[str]:
        return self._hold.files.settings.files()

    def object(self, name: str) -> ObjectId:
        if f"{name}.asset" not in self._hold.workspace.listing("ProjectSettings"):
            return self._hold.files.settings.object(name)  # raises, and lists the settings that exist
        if found := objects_at(self._sync.ask, self._hold.ids, f"ProjectSettings/{name}.asset"):
            return found[0].id
        raise not_allowed(f"The Editor keeps the settings '{name}' to itself. Use its window, or close the Editor.")
