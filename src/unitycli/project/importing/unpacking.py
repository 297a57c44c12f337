"""Decides where the assets of a `.unitypackage` go, and writes them with their GUIDs."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from unitycli.errors import invalid
from unitycli.formats.meta_files import guid_in_meta, meta_with_guid, new_meta
from unitycli.formats.unitypackage import PackedAsset
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.database.path_guard import guard
from unitycli.storage.layout import violation
from unitycli.storage.overlay import FOLDER
from unitycli.storage.workspace import Workspace


class Placement(Struct, frozen=True):
    """What unpacking would do with one asset.

    `changed`: the project has its GUID, at `path`, with other contents. `taken`: another asset is at its path.
    `blocked`: it cannot be written even over what is there. `outside`: it is not meant for `Assets`.
    """

    asset: PackedAsset
    path: str
    state: Literal["new", "same", "changed", "taken", "blocked", "outside"]


class Unpacker:
    def __init__(self, workspace: Workspace, database: AssetDatabase) -> None:
        self._workspace = workspace
        self._database = database

    def plan(self, assets: Sequence[PackedAsset]) -> list[Placement]:
        """Places each asset. One whose path is illegal, or leads out of `Assets`, refuses the whole package."""
        placements = [self._place(asset) for asset in assets]
        files = set()
        for each in placements:
            if each.state != "outside" and each.asset.data is not None:
                if each.path.casefold() in files:
                    raise invalid("path", f"Two assets of the package would both be '{each.path}'.")
                files.add(each.path.casefold())
        return placements

    def _place(self, asset: PackedAsset) -> Placement:
        workspace = self._workspace
        if asset.path.startswith(("Packages/", "ProjectSettings/")):
            return Placement(asset, asset.path, "outside")
        path = self._inside_assets(asset.path)
        owner = self._database.path_of(asset.guid)
        if owner and not workspace.exists(owner):
            # Only a `.meta` file is left, whose GUID must not be there twice.
            return Placement(asset, self._inside_assets(owner), "new")
        if not owner and not workspace.exists(path):
            return Placement(asset, path, "new")
        path = owner or path
        if workspace.is_folder(path) != (asset.data is None):
            return Placement(asset, path, "blocked")
        if asset.data is None:
            return Placement(asset, path, "same")
        has_same_data = workspace.size(path) == len(asset.data) and workspace.read(path) == asset.data
        if has_same_data and not workspace.exists(path + ".meta"):
            return Placement(asset, path, "new")
        if has_same_data and owner and workspace.read(path + ".meta") == _meta_of(asset):
            return Placement(asset, path, "same")
        if not path.startswith("Assets/"):
            return Placement(asset, path, "blocked")
        return Placement(asset, self._inside_assets(path), "changed" if owner else "taken")

    def _inside_assets(self, given: str) -> str:
        path = guard(self._workspace, given, write=True)
        real = self._workspace.layout.real(self._workspace.layout.place(path)) or ""
        if not f"{real}/".startswith("Assets/"):
            raise violation(given, "leads out of Assets, where a .unitypackage may not write.")
        return path

    def write(self, placement: Placement) -> None:
        """Writes an asset and its `.meta` file, over what is there."""
        asset = placement.asset
        # Again, since a folder that was just made may be spelt in another letter case.
        path = guard(self._workspace, placement.path, write=True)
        self._database.create(path, FOLDER if asset.data is None else asset.data)
        self._workspace.write(path + ".meta", _meta_of(asset))
        self._database.register(path)


def _meta_of(asset: PackedAsset) -> bytes:
    if asset.meta and guid_in_meta(asset.meta):
        return meta_with_guid(asset.meta, asset.guid)
    return new_meta(asset.path, asset.guid, is_folder=asset.data is None)
