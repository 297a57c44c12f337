"""The GameObjects of the scenes or the prefab that a call works in."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

from unitycli.engine.builtin_assets import Primitive
from unitycli.engine.geometry import Pose, Quaternion, Vector
from unitycli.engine.prefabs import Override
from unitycli.engine.values import ObjectId, Ref


class Scope(Struct, frozen=True):
    """One scene (its asset path or `SceneInfo.handle`), one prefab, or with neither, all open scenes."""

    scene: str | None = None
    prefab: str | None = None


class Component(Struct, frozen=True):
    id: ObjectId
    type: str  # full class name; for a script that cannot be named, `MonoBehaviour(<guid>)`


class InstanceRoot(Struct, frozen=True):
    """Marks the root of a prefab instance. On files, the inside of a model or of an absent source is not known."""

    source: str  # asset path, or the GUID if there is no such asset
    kind: Literal["prefab", "model", "missing"]


class Node(Struct, frozen=True, kw_only=True, gc=False):
    id: ObjectId
    name: str
    path: str  # from a root, each step made by `editor.paths.step`
    parent: ObjectId | None
    depth: int
    sibling_index: int
    child_count: int
    active_self: bool
    active_in_hierarchy: bool
    tag: str
    layer: int
    scene: str  # the `SceneInfo.handle` of its scene, or the path of its prefab
    components: tuple[Component, ...]  # the Transform first
    instance: InstanceRoot | None = None


class Page(Struct, frozen=True):
    nodes: list[Node]
    total: int


class Query(Struct, frozen=True, kw_only=True):
    """All the conditions that are given must hold."""

    name: str | None = None
    tag: str | None = None
    layer: int | None = None
    component: str | None = None  # short or full name of the exact class
    parent: ObjectId | None = None
    roots_only: bool = False
    active_only: bool = False


class Origin(Struct, frozen=True):
    """Where a value comes from: the file that defines the object, and the files that override it, innermost first."""

    defined_in: str
    defined_as: ObjectId  # the object's id in a stage of `defined_in`
    overridden_in: list[str]


class Stage(Protocol):
    """Reads give objects in Hierarchy order. A write that cannot be done raises; it is never skipped."""

    def hierarchy(
        self,
        root: ObjectId | None,
        depth: int | None,
        offset: int,
        limit: int | None,
        *,
        paths: bool = True,
        components: bool = True,
    ) -> Page:
        """Depth first: `root` and what is under it, or everything; at most `depth` levels below the first.

        Without `paths` a node's path may be empty: those of a long chain take memory in the square of its length.
        Without `components` those may be.
        """

    def find(self, query: Query, offset: int = 0, limit: int | None = None) -> Page: ...

    def get(self, ids: Sequence[ObjectId]) -> list[Node | None]:
        """None for an id that is not in this stage. A component's id gives its GameObject."""

    def by_global_id(self, guid: str, file_id: int, instance_file_id: int) -> ObjectId | None:
        """The object that the last three parts of a GlobalObjectId name (both numbers unsigned), if it is here."""

    def lineage(self, target: ObjectId) -> list[Pose]:
        """The local poses of a root, of each object down to `target`, and of `target`."""

    def poses(self, ids: Sequence[ObjectId]) -> list[Pose]:
        """Local poses. A RectTransform's position is its `localPosition`, which follows from its anchors."""

    def set_pose(
        self,
        target: ObjectId,
        *,
        position: Vector | None = None,
        rotation: Quaternion | None = None,
        euler_hint: Vector | None = None,
        scale: Vector | None = None,
    ) -> None: ...

    def create(
        self, name: str, parent: ObjectId | None, *, primitive: Primitive | None = None, rect: bool = False
    ) -> ObjectId:
        """The last child of `parent`, at its origin. With no parent: a root of the active scene, or under a prefab's
        root. `rect` gives it a RectTransform.
        """

    def instantiate(self, prefab_path: str, parent: ObjectId | None) -> ObjectId:
        """A linked instance of a prefab or a model, placed like `create`, with the local pose of the source's root."""

    def update(
        self,
        target: ObjectId,
        *,
        name: str | None = None,
        active: bool | None = None,
        tag: str | None = None,
        layer: int | None = None,
    ) -> None: ...

    def reparent(self, target: ObjectId, parent: ObjectId | None, index: int | None) -> ObjectId:
        """Move to place `index` (None: last) under `parent` (None: the roots). The local pose stays. Gives its id."""

    def duplicate(self, target: ObjectId) -> ObjectId:
        """A copy as the next sibling. Prefab links stay, and references within the original point within the copy."""

    def destroy(self, target: ObjectId) -> list[str]:
        """Remove it with its children. References to them become null; gives those as `path:Component.property`."""

    def add_component(self, target: ObjectId, type_name: str) -> ObjectId:
        """What it requires is there already. A RectTransform replaces the Transform."""

    def remove_component(self, owner: ObjectId, component: ObjectId) -> list[str]:
        """Gives the references that became null, as `destroy` does. The id 0 stands for all missing scripts."""

    def ref(self, target: ObjectId) -> Ref:
        """What a property in this stage holds to point at one of its GameObjects or components."""

    def save_as_prefab(self, target: ObjectId, path: str) -> None:
        """Write a copy as a new prefab; an instance's root makes a variant. The original is left as it is."""

    def levels(self, target: ObjectId) -> list[str]:
        """The prefabs that an object comes through, outermost first; empty for a plain or an added object."""

    def instance_root(self, target: ObjectId) -> ObjectId | None:
        """The root of the outermost instance that a GameObject is part of, or was added to."""

    def overrides(self, root: ObjectId) -> list[Override]:
        """What this stage's file changes in the outermost instance at `root`."""

    def removed_in(self, removals: Sequence[Override], prefab_path: str) -> list[ObjectId]:
        """The ids that the removed objects have in a stage of one of the prefabs that they come through."""

    def apply(self, root: ObjectId, overrides: Sequence[Override], prefab_path: str) -> None:
        """Move overrides into one of the prefabs that their targets come through."""

    def revert(self, root: ObjectId, overrides: Sequence[Override]) -> None: ...

    def unpack(self, root: ObjectId, completely: bool) -> ObjectId:
        """Turn an instance into plain objects; nested instances too if `completely`. Gives the root's id."""

    def origin(self, target: ObjectId, property_path: str) -> Origin: ...
