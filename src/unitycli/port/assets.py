"""The primitives that find, read, create, move and delete assets."""

from collections.abc import Sequence
from typing import Protocol

from unitycli.engine.asset_types import Asset
from unitycli.engine.values import ObjectId, Ref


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
