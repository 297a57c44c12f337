"""The primitives that find, read, create, move and delete assets."""

from collections.abc import Sequence
from typing import Protocol

from unitycli.engine.asset_types import Asset
from unitycli.engine.values import ObjectId, Ref


class Assets(Protocol):
    """The project's assets and folders. Paths are as Unity has them: `Assets/...` and `Packages/<package name>/...`."""

    def guard(self, path: str, *, write: bool) -> str:
        """Gives a user's path in its normal form and in the letter case of what exists, or raises `path_violation`.

        Every method that writes applies this guard too.
        """

    def get(self, path: str) -> Asset | None:
        """Describes the asset or folder at a path, or gives None if there is none."""

    def path_of(self, guid: str) -> str | None:
        """Gives the path of the asset with this GUID, or None if there is none."""

    def walk(self, folder: str) -> list[str]:
        """Lists the paths of all assets and folders under `folder`, sorted ignoring case."""

    def describe(self, paths: Sequence[str]) -> list[Asset]:
        """Describes many existing assets at once, in the order given."""

    def objects(self, path: str) -> list[Ref]:
        """Lists an asset's main object, then sub-assets such as sprites; for a prefab, its root and its components.

        Their ids work with `Properties`. On files, only those that the asset's text or .meta file shows are listed.
        """

    def importer(self, path: str) -> ObjectId:
        """Gives the id of an asset's import settings, for `Properties`."""

    def read_bytes(self, path: str) -> bytes:
        """Reads an asset's file, with this call's changes so far."""

    def write_bytes(self, path: str, data: bytes) -> None:
        """Creates or replaces a file, with any missing folders and .meta files. Code is imported after the commit."""

    def are_imported(self) -> bool:
        """Tells whether Unity imports what a call writes now, rather than when it is next opened."""

    def compiler_messages(self) -> dict[str, str]:
        """Gives what the compiler last said, each text with its severity. On files there is nothing."""

    def create_folder(self, path: str) -> None:
        """Creates a folder, with any missing parents."""

    def create_material(self, path: str, shader: str | None) -> None:
        """Creates a material. `shader` is a name or an asset path; None is the render pipeline's default."""

    def update_materials(self, path: str, before: bytes) -> None:
        """Does to an asset's materials what the Inspector does after an edit: keywords, blend state, passes and queue.

        `before` is the file as it was before their properties were set.
        """

    def shader(self, name: str) -> Ref:
        """Finds a shader by its name in the shader menu, or raises `not_found`."""

    def create_object(self, path: str, type_name: str) -> None:
        """Creates an asset of a ScriptableObject class, which is given by its short or full name.

        On files it also creates the engine's assets that have an extension of their own, such as a render texture.
        """

    def copy(self, source: str, destination: str) -> None:
        """Copies an asset or a folder. The copies get new GUIDs."""

    def move(self, source: str, destination: str) -> None:
        """Moves or renames an asset or a folder. GUIDs stay, so references to it still hold."""

    def delete(self, path: str) -> None:
        """Deletes an asset, or a folder with all that is in it, and the .meta files."""
