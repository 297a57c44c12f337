"""The port's `Settings` on files."""

from collections.abc import Callable, Sequence

from unitycli.engine.settings import BuildScene, SortingLayer
from unitycli.engine.values import ObjectId
from unitycli.project.settings.settings import ProjectSettings


class FilesSettings:
    def __init__(self, settings: ProjectSettings, main_id: Callable[[str], ObjectId]) -> None:
        """`main_id` gives the id of the object in a file."""
        self._settings = settings
        self._main_id = main_id

    def unity_version(self) -> str:
        return self._settings.unity_version()

    def tags(self) -> list[str]:
        return self._settings.tags()

    def layers(self) -> list[str]:
        return self._settings.layers()

    def add_tag(self, name: str) -> None:
        self._settings.add_tag(name)

    def set_layer(self, index: int, name: str) -> None:
        self._settings.set_layer(index, name)

    def remove_tag(self, name: str) -> None:
        self._settings.remove_tag(name)

    def sorting_layers(self) -> list[SortingLayer]:
        return self._settings.sorting_layers()

    def set_sorting_layers(self, layers: Sequence[SortingLayer]) -> None:
        self._settings.set_sorting_layers(layers)

    def build_scenes(self) -> list[BuildScene]:
        return self._settings.build_scenes()

    def set_build_scenes(self, scenes: Sequence[BuildScene]) -> None:
        self._settings.set_build_scenes(scenes)

    def overriding_profiles(self) -> list[str]:
        return self._settings.profiles_with_own_scenes()

    def files(self) -> list[str]:
        return self._settings.files()

    def object(self, name: str) -> ObjectId:
        return self._main_id(self._settings.path_of(name))
