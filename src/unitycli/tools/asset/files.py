"""Creating, copying, moving and deleting assets."""

from pathlib import PurePosixPath
from typing import Annotated, Any, TypeAlias

from unitycli.engine.asset_moves import refuse_inside, refuse_root, respelt
from unitycli.engine.asset_types import Asset
from unitycli.errors import invalid, missing, not_found
from unitycli.port import Editor
from unitycli.toolkit import AssetPath, Context, Effect, Result, arg
from unitycli.tools.asset.common import AtPath, existing, shape, tool
from unitycli.tools.asset.properties import inspector_of
from unitycli.tools.asset.references import referrers
from unitycli.tools.targets.summaries import short_name

_LISTED_REFERRERS = 50

Destination: TypeAlias = Annotated[AssetPath, arg("The whole new path, with the file's name.", positional=True)]


def _described(editor: Editor, path: str) -> Result:
    return shape(editor.assets.describe([path])[0])


def _vacant(editor: Editor, path: str, parameter: str) -> str:
    path = editor.assets.guard(path, write=True)
    if occupant := editor.assets.get(path):
        step = (
            f"To put it inside, give the whole path: {path}/<name>." if occupant.is_folder else "Choose another path."
        )
        raise invalid(parameter, f"'{path}' exists already. {step if parameter == 'destination' else ''}".strip())
    return path


def _check_folder_of(editor: Editor, path: str) -> None:
    folder = path.rpartition("/")[0]
    asset = editor.assets.get(folder)
    if asset is None or not asset.is_folder:
        raise not_found(f"There is no folder '{folder}'. Make it with `unitycli asset create_folder`.", path=folder)


def _movable(editor: Editor, path: str) -> Asset:
    asset = existing(editor, path, write=True)
    refuse_root(asset.path)
    return asset


def _target(editor: Editor, source: Asset, destination: str, *, may_respell: bool) -> str:
    if not destination.strip():
        raise missing("destination")
    guarded = editor.assets.guard(destination, write=True)
    if may_respell and (renamed := respelt(source.path, guarded, destination)):
        return renamed
    _vacant(editor, guarded, "destination")
    refuse_inside(source.path, guarded)
    _check_folder_of(editor, guarded)
    suffix = PurePosixPath(source.path).suffix
    if suffix and not source.is_folder and not PurePosixPath(guarded).suffix:
        raise invalid("destination", f"'{guarded}' lacks the extension {suffix}, by which Unity knows what it is.")
    return guarded


@tool.action("create_folder", Effect.ASSETS, example="asset create_folder Assets/Levels/Forest", short_names=("mkdir",))
def create_folder(ctx: Context, args: AtPath) -> Result:
    """Make a folder, with any parents that it lacks."""
    path = _vacant(ctx.editor, args.path, "path")
    ctx.intend({"op": "create_folder", "target": path})
    ctx.editor.assets.create_folder(path)
    return {"created": True, "folder": _described(ctx.editor, path)}


class Create(AtPath, kw_only=True):
    asset_type: Annotated[
        str, arg("`Material`, or a ScriptableObject class.", positional=True, min_length=1, aliases=("type",))
    ]
    shader: Annotated[
        AssetPath | None, arg("A material's shader, by name or path. Default: the render pipeline's.", min_length=1)
    ] = None
    properties: Annotated[dict[str, Any] | None, arg("Values to set on the new asset.", pairs=True)] = None


@tool.action("create", Effect.ASSETS, example="asset create Assets/Materials/Red.mat Material color=1,0,0")
def create(ctx: Context, args: Create) -> Result:
    """Create a material or a ScriptableObject, and set its properties."""
    editor, kind = ctx.editor, args.asset_type.strip()
    is_material = kind.casefold() in ("material", "unityengine.material")
    path = editor.assets.guard(args.path, write=True)
    suffix = ".mat" if is_material else ".asset"
    if not path.lower().endswith(suffix):
        what = (
            "A material" if is_material else f"'{kind}' is not Material, so it must be a ScriptableObject class, which"
        )
        raise invalid("path" if is_material else "asset_type", f"{what} needs a path that ends in {suffix}.")
    if args.shader and not is_material:
        raise invalid("shader", "Only a material has a shader.")
    _vacant(editor, path, "path")
    _check_folder_of(editor, path)
    ctx.intend(
        {"op": "create_asset", "target": path, "type": "Material" if is_material else kind},
        unchecked="the class, shader or properties of an asset that is not there yet",
    )
    if is_material:
        editor.assets.create_material(path, args.shader and args.shader.strip())
    else:
        editor.assets.create_scriptable_object(path, kind)
    (asset,) = editor.assets.describe([path])
    result = {"created": True, "assetType": short_name(asset.type), "asset": shape(asset)}
    if not args.properties:
        return result
    edit = inspector_of(ctx, asset)[0].plan(args.properties)
    ctx.changes.extend(edit.changes())
    edit.apply()
    return {**result, "updated_properties": edit.read_back()}


def _note_new_kind(ctx: Context, source: Asset, destination: str) -> None:
    old, new = (PurePosixPath(path).suffix.lower() for path in (source.path, destination))
    if old != new and not source.is_folder:
        ctx.warnings.append(f"The content is not converted, and Unity will read it as a {new} file.")


class Transfer(AtPath, kw_only=True):
    destination: Destination


@tool.action(
    "copy", Effect.ASSETS, example="asset copy Assets/Materials/Wood.mat Assets/Materials/Oak.mat", short_names=("cp",)
)
def copy(ctx: Context, args: Transfer) -> Result:
    """Copy an asset or a folder. The copies get new GUIDs; what they refer to stays the same."""
    editor = ctx.editor
    source = existing(editor, args.path)
    destination = _target(editor, source, args.destination, may_respell=False)
    inner = editor.assets.walk(source.path) if source.is_folder else [source.path]
    if any(path.lower().endswith(".cs") for path in inner):
        ctx.warnings.append("A copied script declares its classes a second time. Rename them, or it will not compile.")
    _note_new_kind(ctx, source, destination)
    ctx.intend({"op": "copy_asset", "target": source.path, "to": destination})
    editor.assets.copy(source.path, destination)
    return {"copied": True, "source": source.path, "destination": destination, "asset": _described(editor, destination)}


def _move(ctx: Context, source: Asset, destination: str) -> str:
    destination = _target(ctx.editor, source, destination, may_respell=True)
    if source.path.lower().endswith(".cs") and PurePosixPath(source.path).stem != PurePosixPath(destination).stem:
        ctx.warnings.append("The class keeps its name. If it is a component, rename it too: Unity goes by the file's.")
    _note_new_kind(ctx, source, destination)
    ctx.intend({"op": "move_asset", "target": source.path, "to": destination})
    ctx.editor.assets.move(source.path, destination)
    return destination


@tool.action(
    "move", Effect.ASSETS, example="asset move Assets/Materials/Metal.mat Assets/Metal.mat", short_names=("mv",)
)
def move(ctx: Context, args: Transfer) -> Result:
    """Move an asset or a folder. It keeps its GUID, so references to it still work."""
    source = _movable(ctx.editor, args.path)
    path = _move(ctx, source, args.destination)
    return {"moved": True, "source": source.path, "destination": path, "asset": _described(ctx.editor, path)}


class Rename(AtPath, kw_only=True):
    destination: Annotated[str, arg("The new name; the extension stays.", positional=True, aliases=("new_name",))]


@tool.action("rename", Effect.ASSETS, example="asset rename Assets/Materials/Metal.mat Steel")
def rename(ctx: Context, args: Rename) -> Result:
    """Rename an asset or a folder where it is. It keeps its GUID."""
    source, name = _movable(ctx.editor, args.path), args.destination.strip()
    suffix = "" if source.is_folder else PurePosixPath(source.path).suffix
    if suffix and name.lower().endswith(suffix.lower()):
        name = name[: -len(suffix)]
    if not name:
        raise missing("destination")
    if "/" in name or "\\" in name or name in (".", ".."):
        raise invalid("destination", f"'{name}' is a path, not a name. Use `move` to put it in another folder.")
    path = _move(ctx, source, f"{source.path.rpartition('/')[0]}/{name}{suffix}")
    return {"renamed": True, "oldPath": source.path, "newName": name, "asset": _described(ctx.editor, path)}


@tool.action(
    "delete", Effect.ASSETS, destructive=True, example="asset delete Assets/Materials/Metal.mat", short_names=("rm",)
)
def delete(ctx: Context, args: AtPath) -> Result:
    """Delete an asset or a whole folder, and name what still refers to it. `history undo` brings it back."""
    editor = ctx.editor
    asset = _movable(editor, args.path)
    inner = editor.assets.walk(asset.path) if asset.is_folder else []
    users = referrers(editor, [asset.path, *inner])
    facts: Result = {"deletedCount": 1 + len(inner), "referencedBy": users[:_LISTED_REFERRERS]}
    if users:
        facts["referencedByCount"] = len(users)
        others = f" and {len(users) - 3} more" if users[3:] else ""
        ctx.warnings.append(f"Without '{asset.path}', references break in {', '.join(users[:3])}{others}.")
    ctx.intend({"op": "delete_asset", "target": asset.path, **facts})
    editor.assets.delete(asset.path)
    return {"deleted": True, "asset": shape(asset), **facts}
