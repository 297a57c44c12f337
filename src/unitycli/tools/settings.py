"""The `settings` tool: tags, layers, the build's scenes, and any project setting."""

from itertools import count
from typing import Annotated, TypeAlias

from unitycli.engine.settings import BuildScene
from unitycli.errors import invalid, not_allowed, not_found, suggestion
from unitycli.port import Editor
from unitycli.toolkit import Args, AssetPath, Capability, Change, Context, Effect, Record, Result, Tool, arg
from unitycli.toolkit.paging import Cursor, PageSize
from unitycli.tools.properties.asset_members import Fields, NewValues, PropertyPage, read_members, set_members
from unitycli.tools.properties.inspector import Inspector
from unitycli.tools.properties.presenting import PropertyRow
from unitycli.tools.targets.area import Area, scene_handle

_BUILT_IN_LAYERS = (0, 1, 2, 4, 5)
# Layers 3, 6 and 7 were reserved before Unity 2020.2, so they are given out last.
_USER_LAYERS = (*range(8, 32), 3, 6, 7)
# The Project Settings window's names for the files.
_PAGES = {
    "audio": "AudioManager",
    "build": "EditorBuildSettings",
    "editor": "EditorSettings",
    "graphics": "GraphicsSettings",
    "input": "InputManager",
    "physics": "DynamicsManager",
    "physics2d": "Physics2DSettings",
    "player": "ProjectSettings",
    "playersettings": "ProjectSettings",
    "quality": "QualitySettings",
    "tags": "TagManager",
    "time": "TimeManager",
}

tool = Tool(
    "settings",
    "Read and change project settings: tags, layers, the scenes of the build, and every other settings file.",
    Capability.ReadOnly | Capability.WriteAssets,
)

Name: TypeAlias = Annotated[str, arg("Its name.", positional=True, min_length=1)]
SettingsName: TypeAlias = Annotated[
    str, arg("A settings file, such as TimeManager, or a page, such as Time or Player.", positional=True, min_length=1)
]
ScenePath: TypeAlias = Annotated[AssetPath, arg("The scene's asset path or name.", positional=True, min_length=1)]


class NamedLayer(Record, kw_only=True):
    index: int
    name: str


class BuildListEntry(Record, kw_only=True):
    path: str
    enabled: bool
    build_index: Annotated[int, "-1 if it is disabled"]


def _layers(editor: Editor) -> list[NamedLayer]:
    return [NamedLayer(index=index, name=name) for index, name in enumerate(editor.settings.layers()) if name]


def _build_list(editor: Editor) -> list[BuildListEntry]:
    indices = count()
    return [
        BuildListEntry(path=scene.path, enabled=scene.enabled, build_index=next(indices) if scene.enabled else -1)
        for scene in editor.settings.build_scenes()
    ]


class ListSettingsResult(Result, kw_only=True):
    unity_version: str
    tags: list[str]
    layers: list[NamedLayer]
    build_scenes: list[BuildListEntry]
    files: list[str]


@tool.action("list", Effect.READ, example="settings list")
def overview(ctx: Context, args: Args) -> ListSettingsResult:
    """Show the tags, the layers, the scenes of the build, and the names of the settings files."""
    editor = ctx.editor
    return ListSettingsResult(
        unity_version=editor.settings.unity_version(),
        tags=editor.settings.tags(),
        layers=_layers(editor),
        build_scenes=_build_list(editor),
        files=editor.settings.files(),
    )


def _plain(name: str) -> str:
    name = name.strip()
    if not name.isprintable():
        raise invalid("name", f"{name!r} has a line break or a control character in it.")
    return name


class AddTagArgs(Args):
    name: Name


class AddTagResult(Result, kw_only=True):
    tag: str
    added: bool
    tags: list[str]


@tool.action("add_tag", Effect.ASSETS, example="settings add_tag Enemy")
def add_tag(ctx: Context, args: AddTagArgs) -> AddTagResult:
    """Add a tag, unless the project has it already."""
    name, settings = _plain(args.name), ctx.editor.settings
    is_new = name not in settings.tags()
    if is_new:
        ctx.intend(Change(op="add_tag", target=name))
        settings.add_tag(name)
    else:
        ctx.intend()
    return AddTagResult(tag=name, added=is_new, tags=settings.tags())


class AddLayerArgs(Args):
    name: Name
    index: Annotated[int | None, arg("Its number. Default: the first that is free, from 8.", ge=0, le=31)] = None


class AddLayerResult(Result, kw_only=True):
    layer: str
    index: int
    added: bool
    layers: list[NamedLayer]


@tool.action("add_layer", Effect.ASSETS, example="settings add_layer Enemies")
def add_layer(ctx: Context, args: AddLayerArgs) -> AddLayerResult:
    """Name a free layer, unless one has that name already."""
    name, layers = _plain(args.name), ctx.editor.settings.layers()
    if name.isdecimal():
        raise invalid("name", f"'{name}' would be taken for a layer's number. Give a name with a letter in it.")
    is_new = name not in layers
    index = args.index
    if not is_new:
        if index not in (None, layers.index(name)):
            raise invalid("name", f"Layer {layers.index(name)} is called '{name}' already.")
        index = layers.index(name)
    elif index is None:
        index = next((free for free in _USER_LAYERS if not layers[free]), None)
        if index is None:
            raise not_allowed("All 32 layers are in use. Free one with `unitycli settings set TagManager`.")
    elif layers[index] or index in _BUILT_IN_LAYERS:
        raise invalid("index", f"Layer {index} is '{layers[index]}'. Give a free one, or leave out 'index'.")
    if is_new:
        ctx.intend(Change(op="add_layer", target=name, index=index))
        ctx.editor.settings.set_layer(index, name)
    else:
        ctx.intend()
    return AddLayerResult(layer=name, index=index, added=is_new, layers=_layers(ctx.editor))


def _scene(editor: Editor, scene: str) -> str:
    path = scene_handle(editor, scene)
    if not path.lower().endswith(".unity") or editor.assets.get(path) is None:
        raise not_found(f"There is no saved scene '{path}'.", path=path)
    return path


class BuildListResult(Result, kw_only=True):
    build_scenes: list[BuildListEntry]


def _set_build_list(ctx: Context, scenes: list[BuildScene]) -> BuildListResult:
    def shown(entries: list[BuildScene]) -> list[str]:
        return [scene.path if scene.enabled else f"{scene.path} (disabled)" for scene in entries]

    before = ctx.editor.settings.build_scenes()
    if scenes != before:
        ctx.intend(Change(op="set", target="build scenes", from_=shown(before), to=shown(scenes)))
        ctx.editor.settings.set_build_scenes(scenes)
    else:
        ctx.intend()
    return BuildListResult(build_scenes=_build_list(ctx.editor))


class AddBuildSceneArgs(Args):
    path: ScenePath
    index: Annotated[int | None, arg("Its place in the list. Default: where it is, else last.", ge=0)] = None
    enabled: Annotated[bool, arg("Whether builds include it.")] = True


@tool.action("add_build_scene", Effect.ASSETS, example="settings add_build_scene Main --index 0")
def add_build_scene(ctx: Context, args: AddBuildSceneArgs) -> BuildListResult:
    """Put a scene in the build's list, or move, enable or disable one that is in it."""
    path, scenes = _scene(ctx.editor, args.path), ctx.editor.settings.build_scenes()
    others = [scene for scene in scenes if scene.path != path]
    current = next((index for index, scene in enumerate(scenes) if scene.path == path), len(others))
    if args.index is not None and args.index > len(others):
        raise invalid("index", f"'index' can be at most {len(others)}, which is the end of the list.")
    others.insert(current if args.index is None else args.index, BuildScene(path, args.enabled))
    return _set_build_list(ctx, others)


class RemoveBuildSceneArgs(Args):
    path: ScenePath


@tool.action("remove_build_scene", Effect.ASSETS, destructive=True, example="settings remove_build_scene Main")
def remove_build_scene(ctx: Context, args: RemoveBuildSceneArgs) -> BuildListResult:
    """Take a scene off the build's list, also one that no longer exists."""
    scenes = ctx.editor.settings.build_scenes()
    paths = [scene.path for scene in scenes]
    wanted = args.path.strip().replace("\\", "/").casefold()
    found = {
        path for path in paths if wanted in (path.casefold(), path.casefold().rpartition("/")[2][: -len(".unity")])
    }
    if not found:
        raise not_found(f"'{args.path}' is not in the build's list.{suggestion(args.path, paths)}", scenes=paths)
    if len(found) > 1:
        raise invalid("path", f"Several scenes are called '{args.path}'. Give a path.", candidates=sorted(found))
    return _set_build_list(ctx, [scene for scene in scenes if scene.path not in found])


class SetBuildScenesArgs(Args):
    scenes: Annotated[list[AssetPath], arg("Asset paths or names, in order. All are enabled.", positional=True)]


@tool.action("set_build_scenes", Effect.ASSETS, destructive=True, example="settings set_build_scenes Main")
def set_build_scenes(ctx: Context, args: SetBuildScenesArgs) -> BuildListResult:
    """Replace the build's list of scenes."""
    paths = [_scene(ctx.editor, scene) for scene in args.scenes]
    if len(set(paths)) < len(paths):
        raise invalid("scenes", "A scene can be in the build only once.")
    return _set_build_list(ctx, [BuildScene(path, True) for path in paths])


def _inspector(ctx: Context, given: str) -> tuple[str, Inspector]:
    files = ctx.editor.settings.files()
    word = given.strip().replace("\\", "/").casefold().removeprefix("projectsettings/").removesuffix(".asset")
    word = _PAGES.get(word.replace(" ", ""), word).casefold()
    name = next((file for file in files if file.casefold() == word), None)
    if name is None:
        raise not_found(f"The project has no settings file '{given}'.{suggestion(word, files)}", available=files)
    return name, Inspector(Area.open(ctx), ctx.editor.settings.object(name), f"ProjectSettings/{name}.asset")


class GetSettingsArgs(Args):
    name: SettingsName
    fields: Fields = None
    page_size: PageSize = None
    cursor: Cursor = 0


class GetSettingsResult(Result, kw_only=True):
    name: str
    page: PropertyPage


@tool.action("get", Effect.READ, example="settings get Time")
def get(ctx: Context, args: GetSettingsArgs) -> GetSettingsResult:
    """Read the properties of a settings file. Long values are cut unless `fields` names them."""
    name, inspector = _inspector(ctx, args.name)
    return GetSettingsResult(name=name, page=read_members(inspector, args.fields, args.cursor, args.page_size))


class SetSettingsArgs(Args):
    name: SettingsName
    properties: NewValues


class SetSettingsResult(Result, kw_only=True, rename=None):
    name: str
    updated_properties: list[PropertyRow]


@tool.action("set", Effect.ASSETS, example="settings set Player productName=Crates")
def set_values(ctx: Context, args: SetSettingsArgs) -> SetSettingsResult:
    """Set properties in a settings file. The result has the values as read back."""
    name, inspector = _inspector(ctx, args.name)
    return SetSettingsResult(name=name, updated_properties=set_members(ctx, inspector, args.properties))
