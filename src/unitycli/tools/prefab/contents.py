"""The actions that create prefabs and edit what is in them."""

from pathlib import PurePosixPath
from typing import Annotated, TypeAlias

from msgspec import UNSET

from unitycli.engine.values import ObjectId
from unitycli.errors import invalid, missing, not_allowed
from unitycli.port import Component, Node, Scope
from unitycli.toolkit import (
    Args,
    AssetPath,
    Change,
    Context,
    Effect,
    Inline,
    InstanceId,
    ObjectRef,
    Record,
    Result,
    Vec3,
    arg,
)
from unitycli.toolkit.binding import as_list
from unitycli.tools.object_edits.components import TRANSFORM, plan_additions
from unitycli.tools.object_edits.gameobjects import (
    Active,
    Additions,
    ClearedReferences,
    Layer,
    ObjectEdit,
    Removals,
    Scale,
    Tag,
    root_components,
)
from unitycli.tools.placement.placing import Placement
from unitycli.tools.prefab.definition import PrefabPath, tool
from unitycli.tools.prefab.reading import PrefabSummary, inner_node, prefab_area, prefab_summary
from unitycli.tools.properties.transforms import RECT_TRANSFORM
from unitycli.tools.targets.area import Area, SearchMethod, prefab_file, prefab_or_model
from unitycli.tools.ui.options import Element, Text, TextMeshPro, refuse_text_alone

Position: TypeAlias = Annotated[Vec3 | None, arg("Local position.")]
Rotation: TypeAlias = Annotated[Vec3 | None, arg("Local Euler angles, in degrees.")]

# Components that no UI element has.
_OF_THE_WORLD = (
    "Rigidbody", "Rigidbody2D", "ArticulationBody", "Collider", "Collider2D", "Renderer", "MeshFilter", "LODGroup",
    "Camera", "Light", "ReflectionProbe", "GridLayout", "WindZone", "AI.NavMeshAgent", "AI.NavMeshObstacle",
)  # fmt: skip


class NewChildArgs(Args, kw_only=True):
    name: Annotated[str, arg("", min_length=1)]
    parent: Annotated[str | None, arg("A path in the prefab; the root by default.")] = None
    position: Vec3 | None = None
    rotation: Vec3 | None = None
    scale: Vec3 | None = None
    set_active: bool | None = None
    tag: str | None = None
    layer: str | None = None
    components_to_add: list[str] = []


class PrefabContentsArgs(Args, kw_only=True):
    prefab_path: PrefabPath
    position: Position = None
    rotation: Rotation = None
    scale: Scale = None
    set_active: Active = None
    tag: Tag = None
    layer: Layer = None
    components_to_add: Additions = []
    create_child: Annotated[list[NewChildArgs] | NewChildArgs, arg("Plain children to make.")] = []


def _set_pose(area: Area, target: ObjectId, args: PrefabContentsArgs | NewChildArgs) -> None:
    if args.position or args.rotation or args.scale:
        placement = Placement(area.stage, target)
        placement.set_local(position=args.position, scale=args.scale)
        if args.rotation is not None:
            placement.set_local_euler(args.rotation)


class TypeOnly(Record, kw_only=True):
    """A component, of which only the class is given."""

    type: str


class CreatedChild(Record, kw_only=True, rename=None):
    name: str
    path: str
    parent: str
    added_components: list[TypeOnly]


class PrefabAdditions(Inline, kw_only=True, rename=None):
    added_components: list[TypeOnly]
    created_children: list[CreatedChild]


def _types(parts: list[Component]) -> list[TypeOnly]:
    return [TypeOnly(type=part.type) for part in parts]


class _Plan:
    """The checked edit of one object of a prefab, and the children to make."""

    def __init__(
        self,
        ctx: Context,
        args: PrefabContentsArgs,
        owner: Node | str,
        present: tuple[str, ...] = (),
        name: str | None = None,
        remove: list[str] | None = None,
    ) -> None:
        self._args = args
        self.edit = ObjectEdit(
            ctx.editor, owner, present=present, name=name, active=args.set_active, tag=args.tag, layer=args.layer,
            add=args.components_to_add, remove=remove,
        )  # fmt: skip
        self._children = []
        for child in args.create_child if isinstance(args.create_child, list) else [args.create_child]:
            edit = ObjectEdit(
                ctx.editor, child.name, active=child.set_active, tag=child.tag, layer=child.layer,
                add=child.components_to_add,
            )  # fmt: skip
            self._children.append((child, edit))

    @property
    def unchecked(self) -> str:
        return "the parents of new children" if any(child.parent for child, _ in self._children) else ""

    def changes(self) -> list[Change]:
        changes = self.edit.changes(position=self._args.position, rotation=self._args.rotation, scale=self._args.scale)
        for child, edit in self._children:
            changes.append(Change(op="create", target=child.name, parent=child.parent or "/"))
            changes += edit.changes(position=child.position, rotation=child.rotation, scale=child.scale)
        return changes

    def apply(self, area: Area, node: Node) -> PrefabAdditions:
        added = self.edit.apply(area, node)
        _set_pose(area, node.id, self._args)
        children = [self._make(area, child, edit) for child, edit in self._children]
        return PrefabAdditions(added_components=_types(added), created_children=children)

    @staticmethod
    def _make(area: Area, child: NewChildArgs, edit: ObjectEdit) -> CreatedChild:
        parent = inner_node(area, child.parent, "create_child.parent")
        node = area.node(area.stage.create(child.name.strip(), parent.id))
        added = edit.apply(area, node)
        _set_pose(area, node.id, child)
        return CreatedChild(name=node.name, path=node.path, parent=parent.path, added_components=_types(added))


def _free_path(ctx: Context, path: str) -> str:
    path = prefab_file(ctx.editor, path, write=True)
    if ctx.editor.assets.get(path):
        raise invalid("prefab_path", f"'{path}' exists already. Edit it, delete it, or choose another path.")
    return path


class CreatePrefabArgs(PrefabContentsArgs, kw_only=True):
    name: Annotated[str | None, arg("The root's name; the file's by default.", min_length=1)] = None
    rect_transform: Annotated[
        bool | None,
        arg("Give the root a RectTransform. By default it has one, unless a component is for the 3D or 2D world."),
    ] = None
    ui: Element = None
    text: Text = None
    text_mesh_pro: TextMeshPro = None


def _may_be_ui(ctx: Context, name: str, args: CreatePrefabArgs) -> bool:
    """Tells whether the new prefab is for the UI, or nothing in it says otherwise."""
    if args.ui:
        return True
    children = args.create_child if isinstance(args.create_child, list) else [args.create_child]
    own = plan_additions(ctx.editor, name, [TRANSFORM], args.components_to_add)
    others = [plan_additions(ctx.editor, child.name, [TRANSFORM], child.components_to_add) for child in children]
    if RECT_TRANSFORM in own:
        return True
    added = [kind for planned in (own, *others) for kind in planned]
    return not any(ctx.editor.types.is_a(kind, f"UnityEngine.{base}") for kind in added for base in _OF_THE_WORLD)


class CreatePrefabResult(Result, kw_only=True, rename=None):
    prefab_path: str
    root_name: str
    additions: PrefabAdditions
    prefab: PrefabSummary


@tool.action("create", Effect.ASSETS, example="prefab create Assets/UI/Dialog.prefab --ui panel")
def create(ctx: Context, args: CreatePrefabArgs) -> CreatePrefabResult:
    """Make a prefab from nothing. Its root can be a complete UI element."""
    path = _free_path(ctx, args.prefab_path)
    name = args.name.strip() if args.name else PurePosixPath(path).stem
    refuse_text_alone(args.ui, args.text, args.text_mesh_pro)
    if args.ui and args.rect_transform is False:
        raise invalid("rect_transform", "A UI element needs a RectTransform.")
    area = prefab_area(ctx, path)
    has_rect = _may_be_ui(ctx, name, args) if args.rect_transform is None else args.rect_transform
    present: tuple[str, ...] = (RECT_TRANSFORM if has_rect else TRANSFORM,)
    if args.ui:
        from unitycli.tools.ui.building import UiBuilder

        builder = UiBuilder(area, args.ui, args.text, args.text_mesh_pro)
        present = builder.root_components()
    plan = _Plan(ctx, args, name, present)
    ctx.intend(Change(op="create_prefab", target=path), *plan.changes(), unchecked=plan.unchecked)
    area.stage = ctx.editor.new_prefab(path, name, None, rect=has_rect)
    if args.ui:
        builder.fill(area.prefab_root().id)
    made = plan.apply(area, area.prefab_root())
    return CreatePrefabResult(prefab_path=path, root_name=name, additions=made, prefab=prefab_summary(area))


class CreateVariantArgs(PrefabContentsArgs, kw_only=True):
    base: Annotated[AssetPath, arg("The prefab or model that it derives from.", positional=True)]


class CreateVariantResult(Result, kw_only=True, rename=None):
    prefab_path: str
    base: str
    additions: PrefabAdditions
    prefab: PrefabSummary


@tool.action(
    "create_variant",
    Effect.ASSETS,
    example="prefab variant Assets/Prefabs/BigCrate.prefab Assets/Prefabs/Crate.prefab --scale 2,2,2",
    short_names=("variant",),
)
def create_variant(ctx: Context, args: CreateVariantArgs) -> CreateVariantResult:
    """Make a variant of a prefab or a model."""
    path, base = _free_path(ctx, args.prefab_path), prefab_or_model(ctx.editor, args.base, "base")
    name = PurePosixPath(path).stem
    plan = _Plan(ctx, args, name, root_components(ctx, base))
    ctx.intend(Change(op="create_variant", target=path, base=base), *plan.changes(), unchecked=plan.unchecked)
    area = Area(ctx, Scope(prefab=path), ctx.editor.new_prefab(path, name, base))
    made = plan.apply(area, area.prefab_root())
    return CreateVariantResult(prefab_path=path, base=base, additions=made, prefab=prefab_summary(area))


class SavePrefabArgs(PrefabContentsArgs, kw_only=True):
    target: Annotated[ObjectRef | None, arg("The GameObject to copy.", positional=True)] = None
    link: Annotated[bool, arg("Make the object an instance of the new prefab.")] = False
    search_method: Annotated[SearchMethod | None, arg("Forces how `target` is read.")] = None
    scene: Annotated[AssetPath | None, arg("The scene that it is in, if not an open one.")] = None
    instanceID: Annotated[str | None, arg("Its id, if there is no `target`.", aliases=("instanceId",))] = None
    guid: Annotated[str | None, arg("Its GlobalObjectId, if there is no `target`.")] = None
    path: Annotated[str | None, arg("Its hierarchy path, if there is no `target`.")] = None
    name: Annotated[str | None, arg("Its name, if there is no `target`.")] = None


class CopiedObject(Record, kw_only=True):
    name: str
    instanceID: InstanceId
    path: str


class SavePrefabResult(Result, kw_only=True, rename=None):
    prefab_path: str
    source: CopiedObject
    additions: PrefabAdditions
    prefab: PrefabSummary


@tool.action(
    "create_from_gameobject",
    Effect.ASSETS,
    example="prefab save Assets/Prefabs/Player.prefab Player",
    short_names=("save",),
)
def create_from_gameobject(ctx: Context, args: SavePrefabArgs) -> SavePrefabResult:
    """Save a scene object as a prefab. Without `link` the object stays as it is."""
    path = _free_path(ctx, args.prefab_path)
    keys = {key: getattr(args, key) for key in ("instanceID", "guid", "path", "name") if getattr(args, key) is not None}
    if args.target is None and not keys:
        raise missing("target")
    first, *others = list(keys) if args.target is None else ["target", *keys]
    if others and (first == "target" or args.search_method is None):
        ctx.warnings.append(f"'{first}' chose the object, so {' and '.join(map(repr, others))} was not used.")
    scene = Area.open(ctx, args.scene)
    node = scene.resolve(keys if args.target is None else args.target, "target", args.search_method)
    plan = _Plan(ctx, args, PurePosixPath(path).stem, tuple(part.type for part in node.components))
    linking = [Change(op="link_to_prefab", target=node.path, to=path)] if args.link else []
    creation = Change(op="create_prefab", target=path, from_=node.path)
    ctx.intend(creation, *linking, *plan.changes(), unchecked=plan.unchecked)
    if args.link:
        node = scene.node(scene.stage.save_and_link(node.id, path))
    else:
        scene.stage.save_as_prefab(node.id, path)
    area = prefab_area(ctx, path)
    source = CopiedObject(name=node.name, instanceID=node.id, path=node.path)
    made = plan.apply(area, area.prefab_root())
    return SavePrefabResult(prefab_path=path, source=source, additions=made, prefab=prefab_summary(area))


class ModifyPrefabArgs(PrefabContentsArgs, kw_only=True):
    child_path: Annotated[str | None, arg("The object to change; the root by default.")] = None
    new_name: Annotated[str | None, arg("Rename it.", aliases=("name",), min_length=1)] = None
    components_to_remove: Removals = []
    delete_child: Annotated[list[str] | str, arg("Paths of objects to delete.")] = []


class DeletedChild(Record, kw_only=True):
    name: str
    path: str


class ModifyPrefabResult(Result, kw_only=True, rename=None):
    prefab_path: str
    additions: PrefabAdditions
    removed_components: list[TypeOnly]
    deleted_children: list[DeletedChild]
    cleared_references: ClearedReferences = UNSET
    prefab: PrefabSummary


@tool.action(
    "modify_contents",
    Effect.ASSETS,
    destructive=True,
    example="prefab modify Assets/Prefabs/Crate.prefab --child-path Lid --position 0,0.6,0",
    short_names=("modify",),
)
def modify_contents(ctx: Context, args: ModifyPrefabArgs) -> ModifyPrefabResult:
    """Change an object of a prefab, and add or delete children. `gameobject` and `component` work in prefabs too."""
    area = prefab_area(ctx, prefab_file(ctx.editor, args.prefab_path, write=True))
    node = inner_node(area, args.child_path, "child_path")
    plan = _Plan(ctx, args, node, name=args.new_name, remove=args.components_to_remove)
    doomed = as_list(args.delete_child)
    # A path may name a child that this call makes or renames; then it can be looked up only afterwards.
    is_late = bool(doomed and (args.create_child or args.new_name))
    for path in () if is_late else doomed:
        _deletable(area, path)
    changes = [*plan.changes(), *(Change(op="delete", target=path) for path in doomed)]
    if not changes:
        raise missing("new_name", "Nothing to change: give a name, pose, tag, layer, state, components or children.")
    ctx.intend(*changes, unchecked="the children to delete" if is_late else plan.unchecked)
    made = plan.apply(area, node)
    deleted, cleared = [_deletable(area, path) for path in doomed], plan.edit.cleared
    for child in deleted:
        if area.stage.get([child.id]) != [None]:
            cleared += area.stage.destroy(child.id)
    return ModifyPrefabResult(
        prefab_path=str(area.scope.prefab),
        additions=made,
        removed_components=_types(plan.edit.removed),
        deleted_children=[DeletedChild(name=child.name, path=child.path) for child in deleted],
        cleared_references=cleared or UNSET,
        prefab=prefab_summary(area),
    )


def _deletable(area: Area, path: str) -> Node:
    node = inner_node(area, path, "delete_child")
    if node.parent is None:
        raise not_allowed("The root of a prefab cannot be deleted. To delete the prefab, use `asset delete`.")
    return node
