"""The parts of a project outside its hierarchies: scenes, assets, settings and packages."""

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec import Struct

from unitycli.engine.asset_types import Asset
from unitycli.engine.settings import BuildScene
from unitycli.engine.values import ObjectId, Ref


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


class Assets(Protocol):
    """Paths are as Unity has them: `Assets/...` and `Packages/<package name>/...`."""

    def guard(self, path: str, *, write: bool) -> str:
        """The path guard: a user's path in its normal form and in the letter case of what exists, or `path_violation`.

        Every method that writes applies it too.
        """

    def get(self, path: str) -> Asset | None: ...

    def path_of(self, guid: str) -> str | None: ...

    def walk(self, folder: str) -> list[str]:
        """The paths of all assets and folders under `folder`, sorted ignoring case."""

    def describe(self, paths: Sequence[str]) -> list[Asset]: ...

    def objects(self, path: str) -> list[Ref]:
        """The main object, then sub-assets such as sprites. For a prefab: its root GameObject and its components.

        Their ids work with `Properties`. On files, only those that the asset's text or .meta file shows.
        """

    def importer(self, path: str) -> ObjectId:
        """The id of its import settings, for `Properties`."""

    def read_bytes(self, path: str) -> bytes: ...

    def write_bytes(self, path: str, data: bytes) -> None:
        """Create or replace a file, with any missing folders and .meta files. It is imported after the commit."""

    def are_imported(self) -> bool:
        """Whether Unity imports what a call writes, rather than when it is next opened."""

    def compiler_messages(self) -> dict[str, str]:
        """What the compiler last said, each text with its severity. On files, nothing."""

    def create_folder(self, path: str) -> None:
        """With any missing parents."""

    def create_material(self, path: str, shader: str | None) -> None:
        """`shader` is a name or an asset path; None is the render pipeline's default."""

    def create_scriptable_object(self, path: str, type_name: str) -> None: ...

    def copy(self, source: str, destination: str) -> None:
        """The copies get new GUIDs."""

    def move(self, source: str, destination: str) -> None: ...

    def delete(self, path: str) -> None: ...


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


class PackageRequest(Protocol):
    """Work that the Package Manager does over many turns; on files it is done at once."""

    def poll(self, packages: "Packages") -> list[dict[str, Any]] | None:
        """The packages that it concerns, each with the fields of `packages get_info`'s `info`; None while it runs.

        `packages` belongs to the turn that polls.
        """


class FinishedRequest(Struct, frozen=True):
    rows: list[dict[str, Any]]

    def poll(self, packages: "Packages") -> list[dict[str, Any]]:
        return self.rows


class Packages(Protocol):
    def installed(self) -> PackageRequest: ...

    def search(self, query: str) -> PackageRequest: ...

    def add(self, package: str) -> PackageRequest: ...

    def remove(self, name: str) -> PackageRequest: ...
