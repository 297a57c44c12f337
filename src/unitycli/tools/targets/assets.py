"""Finds the asset that a call names by its path or its GUID."""

from pathlib import PurePosixPath

from unitycli.engine.asset_types import Asset
from unitycli.errors import not_found, suggestion
from unitycli.port import Editor
from unitycli.project import Project
from unitycli.tools.targets.area import GUID

_PATHS_TO_SUGGEST_FROM = 2000


def existing_asset(editor: Editor | Project, given: str, *, write: bool = False) -> Asset:
    """Finds the asset at a path or with a GUID, or raises `not_found`."""
    path, guid = given, given.strip()
    if GUID.fullmatch(guid):
        path = editor.assets.path_of(guid.lower()) or ""
        if not path:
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
    top_depth = 2 if path.startswith("Packages/") else 1
    paths = editor.assets.walk("/".join(path.split("/")[:top_depth]))
    name = PurePosixPath(path).name.casefold()
    elsewhere = [other for other in paths if other.casefold().endswith("/" + name)]
    if elsewhere:
        return f" Did you mean '{elsewhere[0]}'?"
    folder = path.rpartition("/")[0]
    neighbours = [other for other in paths if other.rpartition("/")[0] == folder]
    return suggestion(path, neighbours[:_PATHS_TO_SUGGEST_FROM])
