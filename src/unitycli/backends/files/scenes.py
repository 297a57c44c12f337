"""The port's `Scenes` on files, where a scene's handle is its path and no scene is ever dirty."""

from collections.abc import Callable

from unitycli.errors import ToolError
from unitycli.port import SceneInfo
from unitycli.project.objects.project_objects import ProjectObjects
from unitycli.project.open_scenes import OpenScenes


class FilesScenes:
    def __init__(
        self,
        open_scenes: OpenScenes,
        objects: ProjectObjects,
        new_scene: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        """`new_scene` creates the default scene at a path."""
        self._open_scenes = open_scenes
        self._objects = objects
        self._new_scene = new_scene
        self._warn = warn

    def opened(self) -> list[SceneInfo]:
        infos = []
        for path in self._open_scenes.current().paths:
            try:
                infos.append(self.info(path))
            except ToolError as error:
                # A scene that is damaged or gone must not keep the user from opening another.
                if error.code not in ("unreadable_asset", "not_found"):
                    raise
                self._warn(error.message)
                infos.append(self._info(path, root_count=0, is_readable=False))
        return infos

    def info(self, scene: str) -> SceneInfo:
        self._open_scenes.require_scene(scene)
        return self._info(scene, root_count=len(self._objects.hierarchy(scene).roots), is_readable=True)

    def _info(self, path: str, *, root_count: int, is_readable: bool) -> SceneInfo:
        choice = self._open_scenes.current()
        file_name = path.rpartition("/")[2]
        return SceneInfo(
            handle=path,
            name=file_name.rpartition(".")[0],
            path=path,
            is_dirty=False,
            is_loaded=is_readable and path in choice.paths,
            is_active=path == choice.active,
            root_count=root_count,
        )

    def create(self, path: str) -> None:
        self._new_scene(path)
        self._open_scenes.open(path)

    def load(self, path: str, additive: bool) -> None:
        self.info(path)  # refuses a scene that is absent or cannot be read
        self._open_scenes.open(path, additive=additive)

    def close(self, handle: str) -> None:
        self._open_scenes.close(handle)

    def set_active(self, handle: str) -> None:
        self._open_scenes.set_active(handle)

    def save(self, handle: str, path: str | None) -> None:
        if path is not None:
            self._open_scenes.save_as(handle, path)
