"""The primitives that list, open, close and save scenes."""

from typing import Protocol

from msgspec import Struct


class SceneInfo(Struct, frozen=True, kw_only=True):
    """One scene, and its state in the Hierarchy."""

    handle: str  # its path; for a scene that was never saved, a name that the back end makes up
    name: str
    path: str
    is_dirty: bool
    is_loaded: bool
    is_active: bool
    root_count: int
    changed_on_disk: bool = False  # since an Editor loaded it


class Scenes(Protocol):
    """Chooses which scenes are open. Unsaved changes are dropped without asking: the tool has checked."""

    def opened(self) -> list[SceneInfo]:
        """Lists the open scenes in Hierarchy order, also those that are not loaded."""

    def info(self, scene: str) -> SceneInfo:
        """Describes any scene, open or not, by path or handle. One that does not exist is `not_found`."""

    def create(self, path: str) -> None:
        """Saves a new scene with the default camera and light, and opens it in place of the others."""

    def load(self, path: str, additive: bool) -> None:
        """Opens a scene in place of the others or, if `additive`, beside them."""

    def close(self, handle: str) -> None:
        """Removes a scene from the open ones."""

    def set_active(self, handle: str) -> None:
        """Makes an open scene the active one, which new root objects go into."""

    def save(self, handle: str, path: str | None) -> None:
        """Saves an open scene. With `path`, it saves it under that new name, which the open scene then has.

        On files every write is saved at once, so without `path` there is nothing to do.
        """
