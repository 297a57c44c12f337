"""What the actions of the `asset` tool share."""

from pathlib import PurePosixPath
from typing import Annotated

from unitycli.engine.asset_types import Asset
from unitycli.errors import not_found, suggestion
from unitycli.port import Editor
from unitycli.project import Project
from unitycli.toolkit import Args, AssetPath, Capability, Result, Tool, arg
from unitycli.tools.targets.area import GUID
from unitycli.tools.targets.summaries import short_name

tool = Tool(
    "asset",
    "Find, create, copy, move and delete assets, and read or set their properties and import settings.",
    Capability.ReadOnly | Capability.WriteAssets,
)


class AtPath(Args, kw_only=True):
    path: Annotated[AssetPath, arg("An asset path, such as Assets/Materials/Wood.mat.", positional=True)]


def existing(editor: Editor | Project, path: str, *, write: bool = False) -> Asset:
    """The asset at a path, or with a GUID."""
    if GUID.fullmatch(guid := path.strip()) and not (path := editor.assets.path_of(guid.lower()) or ""):
        raise not_found(f"No asset has the GUID {guid}.", guid=guid)
    path = editor.assets.guard(path, write=False)
    asset = editor.assets.get(path)
    if asset is None:
        raise not_found(f"There is no asset '{path}'.{_hint(editor, path)}", path=path)
    if write:
        editor.assets.guard(path, write=True)
    return asset


def _hint(editor: Editor | Project, path: str) -> str:
    if path.endswith(".meta"):
        return " A .meta file goes with its asset: name that."
    name = PurePosixPath(path).name.casefold()
    paths = editor.assets.walk("/".join(path.split("/")[: 2 if path.startswith("Packages/") else 1]))
    elsewhere = [other for other in paths if other.casefold().endswith("/" + name)]
    if elsewhere:
        return f" Did you mean '{elsewhere[0]}'?"
    return suggestion(path, [other for other in paths if other.rpartition("/")[0] == path.rpartition("/")[0]][:2000])


def shape(asset: Asset) -> Result:
    path = PurePosixPath(asset.path)
    return {
        "name": path.name if asset.is_folder else path.stem,
        "path": asset.path,
        "type": short_name(asset.type),
        "guid": asset.guid,
        "isFolder": asset.is_folder,
        "fileName": path.name,
        "extension": "" if asset.is_folder else path.suffix,
    }
