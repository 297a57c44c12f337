"""The port's `Scenes` in the Editor."""

from collections.abc import Callable
from pathlib import PurePosixPath

from msgspec.structs import replace

from unitycli.backends.live.adapters.assets import prepare_new_file
from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.errors import not_allowed, not_found
from unitycli.formats.unityyaml import UnreadableAsset
from unitycli.port import SceneInfo


class LiveScenes:
    def __init__(self, transaction: LiveTransaction) -> None:
        self._live = transaction

    def opened(self) -> list[SceneInfo]:
        saving = self._live.scenes_to_save
        scenes = open_scenes.listed(self._live.ask)
        return [replace(scene, is_dirty=False) if scene.handle in saving else scene for scene in scenes]

    def info(self, scene: str) -> SceneInfo:
        if found := next((each for each in self.opened() if each.handle == scene and each.is_loaded), None):
            return found
        self._live.let_go()
        files = self._live.files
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
        """Gets ready to close the other scenes."""
        live = self._live
        live.documents.release()
        live.remember_scenes()
        scenes = open_scenes.listed(live.ask)
        if live.call.atomic and (lost := [each.handle for each in scenes if each.is_dirty and not stays(each)]):
            raise not_allowed(
                f"Closing {', '.join(lost)} with its unsaved changes cannot be rolled back. "
                "Save or close it in a call of its own, outside the atomic batch."
            )
        return [scene.handle for scene in scenes if stays(scene)]

    def create(self, path: str) -> None:
        self._keeping(lambda scene: False)
        prepare_new_file(self._live, path)
        with self._live.unity_writes([path]):
            self._live.ask("scene.create", path=path)

    def load(self, path: str, additive: bool) -> None:
        keep = self._keeping(lambda scene: additive)
        if not (additive and self.info(path).is_loaded):
            self._live.ask("scene.arrange", keep=keep, open=[path])

    def close(self, handle: str) -> None:
        self._live.ask("scene.arrange", keep=self._keeping(lambda scene: scene.handle != handle))

    def set_active(self, handle: str) -> None:
        self._live.ask("scene.arrange", keep=self._keeping(lambda scene: True), active=handle)

    def save(self, handle: str, path: str | None) -> None:
        """As in Unity and on files, saving is no step of the history, so an atomic batch leaves it for its commit."""
        live = self._live
        live.begin_writing()
        live.saves_a_scene = True
        if path is None:
            live.files.project.workspace.writable(handle)
            if live.call.atomic:
                live.scenes_to_save.append(handle)
            else:
                live.ask("scene.save", handle=handle)
        elif live.call.atomic:
            raise not_allowed("Saving a scene under a new name cannot be rolled back. Do it outside the atomic batch.")
        else:
            live.remember_scenes()
            prepare_new_file(live, path)
            with live.unity_writes([path]):
                live.ask("scene.save", handle=handle, path=path)
            live.is_past_return = True
