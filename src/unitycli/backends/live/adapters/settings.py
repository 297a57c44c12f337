"""The port's `Settings` in the Editor, whose memory may be ahead of the files."""

from collections.abc import Sequence
from typing import Any

from unitycli.backends.live.adapters.assets import BUILD_SETTINGS, objects_at
from unitycli.backends.live.adapters.properties import LiveProperties
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.engine.settings import BUILT_IN_TAGS, BuildScene
from unitycli.engine.values import ObjectId
from unitycli.errors import not_allowed


class LiveSettings:
    def __init__(self, transaction: LiveTransaction, properties: LiveProperties) -> None:
        self._live = transaction
        self._properties = properties
        self._names: dict[str, Any] | None = None

    def unity_version(self) -> str:
        return self._live.turn.identity.unity_version

    def _tags_and_layers(self) -> dict[str, Any]:
        if self._names is None or self._live.has_changed("ProjectSettings/TagManager.asset"):
            self._names = self._live.ask("settings.names")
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

    def build_scenes(self) -> list[BuildScene]:
        return [BuildScene(row.get("path", ""), row["enabled"]) for row in self._live.ask("settings.buildScenes")]

    def set_build_scenes(self, scenes: Sequence[BuildScene]) -> None:
        self._live.imports.save_users_edits([BUILD_SETTINGS])
        with self._live.unity_writes([BUILD_SETTINGS]):
            self._live.ask("settings.setBuildScenes", scenes=scenes)
            self._live.ask("asset.save", paths=[BUILD_SETTINGS])

    def files(self) -> list[str]:
        return self._live.files.settings.files()

    def object(self, name: str) -> ObjectId:
        if f"{name}.asset" not in self._live.files.project.workspace.listing("ProjectSettings"):
            return self._live.files.settings.object(name)  # which says what there is
        if found := objects_at(self._live, f"ProjectSettings/{name}.asset"):
            return found[0].id
        raise not_allowed(f"The Editor keeps the settings '{name}' to itself. Use its window, or close the Editor.")
