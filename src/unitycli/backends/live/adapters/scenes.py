"""The port's `Scenes` in the Editor."""

from collections.abc import Callable
from pathlib import PurePosixPath

from msgspec.structs import replace

from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.memory_edits import MemoryEdits
from unitycli.backends.live.transaction.temporary_stages import TemporaryStages
from unitycli.errors import not_allowed, not_found
from unitycli.formats.unityyaml import UnreadableAsset
from unitycli.port import SceneInfo


class LiveScenes:
    def __init__(self, hold: CallHold, sync: AssetSync, stages: TemporaryStages, edits: MemoryEdits) -> None:
        self._hold = hold
        self._sync = sync
        self._stages = stages
        self._edits = edits

    def opened(self) -> list[SceneInfo]:
        saving = self._edits.scenes_to_save
        scenes = open_scenes.listed(self._sync.ask)
        return [replace(scene, is_dirty=False) if scene.handle in saving else scene for scene in scenes]

    def info(self, scene: str) -> SceneInfo:
        for each in self.opened():
            if each.handle == scene and each.is_loaded:
                return each
        self._hold.let_go()
        files = self._hold.files
        if not files.project.workspace.exists(scene):
            raise not_found(f"There is no scene '{scene}'.", path=scene)
        try:
            root_count = files.scenes.info(scene).root_count
        except UnreadableAsset:
            # Unity can still open a binary scene.
            root_count = 0
        name = PurePosixPath(scene).stem
        return SceneInfo(
            handle=scene, name=name, path=scene, is_dirty=False, is_loaded=False, is_active=False, root_count=root_count
        )

    def _keeping(self, stays: Callable[[SceneInfo], bool]) -> list[str]:
        """Gets ready to close the scenes that do not stay, and gives the handles of those that do."""
        self._stages.close()
        self._sync.remember_scenes()
        scenes = open_scenes.listed(self._sync.ask)
        lost = [each.handle for each in scenes if each.is_dirty and not stays(each)]
        if lost and self._hold.call.atomic:
            raise not_allowed(
                f"Closing {', '.join(lost)} with its unsaved changes cannot be rolled back. "
                "Save or close it in a call of its own, outside the atomic batch."
            )
        return [scene.handle for scene in scenes if stays(scene)]

    def create(self, path: str) -> None:
        self._keeping(lambda scene: False)
        with self._sync.unity_creates(path):
            self._sync.ask("scene.create", path=path)

    def load(self, path: str, additive: bool) -> None:
        keep = self._keeping(lambda scene: additive)
        if not (additive and self.info(path).is_loaded):
            self._sync.ask("scene.arrange", keep=keep, open=[path])

    def close(self, handle: str) -> None:
        self._sync.ask("scene.arrange", keep=self._keeping(lambda scene: scene.handle != handle))

    def set_active(self, handle: str) -> None:
        self._sync.ask("scene.arrange", keep=self._keeping(lambda scene: True), active=handle)

    def save(self, handle: str, path: str | None) -> None:
        if path is None:
            self._edits.save_scene(handle)
        else:
            self._edits.save_scene_as(handle, path)
