"""The primitives that read and change the project settings."""

from collections.abc import Sequence
from typing import Protocol

from unitycli.engine.settings import BuildScene, SortingLayer
from unitycli.engine.values import ObjectId


class Settings(Protocol):
    """The settings in the `ProjectSettings` folder."""

    def unity_version(self) -> str:
        """Gives the version of the connected Editor or, on files, the one that the project names."""

    def tags(self) -> list[str]:
        """Lists the built-in tags, then the project's."""

    def layers(self) -> list[str]:
        """Lists the names of all 32 layers. An unused one is empty."""

    def add_tag(self, name: str) -> None:
        """Adds a tag that the project does not have yet."""

    def remove_tag(self, name: str) -> None:
        """Removes one of the project's own tags."""

    def set_layer(self, index: int, name: str) -> None:
        """Names the layer with this index. An empty name frees it."""

    def sorting_layers(self) -> list[SortingLayer]:
        """Lists the sorting layers from the back to the front."""

    def set_sorting_layers(self, layers: Sequence[SortingLayer]) -> None:
        """Replaces the list of sorting layers."""

    def build_scenes(self) -> list[BuildScene]:
        """Lists the scenes of the Build Settings in order, enabled or not."""

    def set_build_scenes(self, scenes: Sequence[BuildScene]) -> None:
        """Replaces the list of scenes in the Build Settings."""

    def overriding_profiles(self) -> list[str]:
        """Lists the Build Profiles whose own scenes may be in use. Only the Editor knows which one is active."""

    def files(self) -> list[str]:
        """Lists the names of the settings files, such as `TimeManager`."""

    def object(self, name: str) -> ObjectId:
        """Gives the id of the object in `ProjectSettings/<name>.asset`, for `Properties`."""
