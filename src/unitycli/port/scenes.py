"""The primitives that list, open, close and save scenes."""

from typing import Protocol

from msgspec import Struct


class SceneInfo(Struct, frozen=True, kw_only=True):
    handle: str  # its path; for a scene that was never saved, a name that the back end makes up
    name: str
    path: str
    is_dirty: bool
    is_loaded: bool
    is_active: bool
    root_count: int
    changed_on_disk: bool = False  # since an Editor loaded it


class Scenes(Protocol):
    """The open scenes. Unsaved changes are dropped without asking: the tool has checked."""

    def opened(self) -> list[SceneInfo]: ...

    def info(self, scene: str) -> SceneInfo:
        """Of any scene, open or not, by path or handle."""

    def create(self, path: str) -> None:
        """Save a new scene with the default camera and light, and open it in place of the others."""

    def load(self, path: str, additive: bool) -> None: ...

    def close(self, handle: str) -> None: ...

    def set_active(self, handle: str) -> None: ...

    def save(self, handle: str, path: str | None) -> None:
        """With `path`, save it under that new name, which the open scene then has."""
