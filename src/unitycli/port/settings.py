"""The primitives that read and change the project settings."""

from collections.abc import Sequence
from typing import Protocol

from unitycli.engine.settings import BuildScene
from unitycli.engine.values import ObjectId


class Settings(Protocol):
    def unity_version(self) -> str: ...

    def tags(self) -> list[str]:
        """The built-in tags, then the project's."""

    def layers(self) -> list[str]:
        """All 32; an unused one is empty."""

    def add_tag(self, name: str) -> None: ...

    def set_layer(self, index: int, name: str) -> None: ...

    def build_scenes(self) -> list[BuildScene]: ...

    def set_build_scenes(self, scenes: Sequence[BuildScene]) -> None: ...

    def files(self) -> list[str]:
        """The names of the settings files, such as `TimeManager`."""

    def object(self, name: str) -> ObjectId:
        """The id of the object in `ProjectSettings/<name>.asset`, for `Properties`."""
