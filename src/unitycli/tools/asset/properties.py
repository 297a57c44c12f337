"""The properties of assets, of their sub-assets and of their importers."""

from contextlib import nullcontext
from typing import Annotated

from unitycli.engine.asset_types import Asset, extension_of
from unitycli.engine.values import Ref
from unitycli.errors import ToolError, invalid, not_found, suggestion
from unitycli.toolkit import Context, Effect, Result, arg
from unitycli.toolkit.paging import Cursor, PageSize
from unitycli.tools.asset.common import AtPath, existing, shape, tool
from unitycli.tools.breakage.removals import watching_imported
from unitycli.tools.properties.asset_members import Fields, NewValues, read_members, set_members
from unitycli.tools.properties.inspector import Inspector
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.summaries import short_name

_OWN_TOOLS = {"unity": "--scene", "prefab": "--prefab-path"}


class InAsset(AtPath, kw_only=True):
    sub_asset: Annotated[str | None, arg("One of its sub-assets: a name, a class or a fileID.", min_length=1)] = None
    importer: Annotated[bool, arg("Its import settings instead.")] = False


def inspector_of(
    ctx: Context, asset: Asset, part: str | None = None, importer: bool = False
) -> tuple[Inspector, Result]:
    """With the facts that say which object it is."""
    area = Area.open(ctx)
    if importer:
        if part:
            raise invalid("sub_asset", "Import settings belong to the whole asset. Leave out 'sub_asset'.")
        return Inspector(area, ctx.editor.assets.importer(asset.path), f"{asset.path}.meta"), {"importer": True}
    if flag := _OWN_TOOLS.get(extension_of(asset.path)):
        raise invalid("path", f"'{asset.path}' holds GameObjects. Use `gameobject` or `component` with {flag}.")
    objects = [] if asset.is_folder else ctx.editor.assets.objects(asset.path)
    if not objects or not objects[0].id:
        raise invalid("path", f"'{asset.path}' has no properties in its file. For its import settings add --importer.")
    chosen = _picked(objects, part.strip(), asset.path) if part else objects[0]
    label = f"{asset.path}#{chosen.name or short_name(chosen.type)}" if part else asset.path
    facts = {"object": {"name": chosen.name, "type": short_name(chosen.type), "fileID": str(chosen.file_id)}}
    return Inspector(area, chosen.id, label), facts


def _picked(objects: list[Ref], word: str, path: str) -> Ref:
    found = (
        [ref for ref in objects if str(ref.file_id) == word]
        or [ref for ref in objects[1:] if ref.name == word]
        or [ref for ref in objects if word in (ref.name, ref.type, short_name(ref.type))]
    )
    if len(found) == 1:
        return found[0]
    rows = [{"name": ref.name, "type": short_name(ref.type), "fileID": str(ref.file_id)} for ref in found or objects]
    if found:
        message = f"Several objects in '{path}' match '{word}'. Give a fileID."
        raise ToolError("duplicate_name", message, {"candidates": rows[:50]})
    names = [name for ref in objects for name in (ref.name, short_name(ref.type))]
    raise not_found(f"'{path}' has no sub-asset '{word}'.{suggestion(word, names)}", candidates=rows[:50])


class GetProperties(InAsset, kw_only=True):
    fields: Fields = None
    page_size: PageSize = None
    cursor: Cursor = 0


@tool.action("get_properties", Effect.READ, example="asset get Assets/Materials/Wood.mat", short_names=("get",))
def get_properties(ctx: Context, args: GetProperties) -> Result:
    """Read the properties of an asset, a sub-asset or an importer. Long values are cut unless `fields` names them."""
    asset = existing(ctx.editor, args.path)
    inspector, facts = inspector_of(ctx, asset, args.sub_asset, args.importer)
    return {"asset": shape(asset), **facts, **read_members(inspector, args.fields, args.cursor, args.page_size)}


class SetProperties(InAsset, kw_only=True):
    properties: NewValues


@tool.action(
    "set_properties", Effect.ASSETS, example="asset set Assets/Materials/Wood.mat _Metallic=0.5", short_names=("set",)
)
def set_properties(ctx: Context, args: SetProperties) -> Result:
    """Set properties of an asset, a sub-asset or an importer. The result has the values as read back."""
    asset = existing(ctx.editor, args.path, write=True)
    inspector, facts = inspector_of(ctx, asset, args.sub_asset, args.importer)
    with watching_imported(ctx, asset.path) if args.importer else nullcontext():
        return {"asset": shape(asset), **facts, **set_members(ctx, inspector, args.properties)}
