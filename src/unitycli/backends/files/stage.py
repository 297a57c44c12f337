"""The port's `Stage` on files."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from unitycli.backends.files import nodes
from unitycli.backends.files.scenes import FilesScenes
from unitycli.engine.builtin_assets import Primitive
from unitycli.engine.geometry import Pose, Quaternion, Vector
from unitycli.engine.prefabs import Override
from unitycli.engine.values import ObjectId, Ref
from unitycli.errors import invalid, not_allowed, not_found
from unitycli.formats.unityyaml import GAME_OBJECT_FIELDS, as_signed, format_property_path, paths_overlap, scalar_text
from unitycli.port import Node, Origin, Page, Query
from unitycli.project.editing import poses, structure, undriving
from unitycli.project.hierarchy import driven, referrers
from unitycli.project.hierarchy.entities import GameObject, UnityObject, subtree, with_subtrees
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects


class FilesStage:
    """Of one scene or prefab or, with no `path`, of the open scenes."""

    def __init__(self, objects: "ProjectObjects", scenes: FilesScenes, path: str | None) -> None:
        self._objects = objects
        self._scenes = scenes
        self._path = path

    def _hierarchies(self) -> list[Hierarchy]:
        paths = [self._path] if self._path else self._scenes.current()[0]
        if not paths:
            raise not_found("No scene is open. Open one with `unitycli scene load PATH`, or pass `scene`.")
        return [self._objects.hierarchy(path) for path in paths]

    def _find(self, target: ObjectId) -> tuple[Hierarchy, UnityObject]:
        for hierarchy in self._hierarchies():
            if obj := hierarchy.by_id(target):
                return hierarchy, obj
        raise not_found(f"No object in {self._path or 'the open scenes'} has the id {target}.")

    def _object(self, target: ObjectId) -> tuple[Hierarchy, GameObject]:
        hierarchy, obj = self._find(target)
        if obj.owner is None:
            raise invalid("target", f"The id {target} is that of a {obj.type_name}, which is on no GameObject.")
        return hierarchy, obj.owner

    def _parent(self, parent: ObjectId | None) -> tuple[Hierarchy, GameObject | None]:
        if parent is not None:
            return self._object(parent)
        self._hierarchies()
        hierarchy = self._objects.hierarchy(self._path or self._scenes.current()[1])
        return hierarchy, _top_of(hierarchy)

    def _page(
        self, found: list[tuple[Hierarchy, list[GameObject]]], offset: int, limit: int | None, **wanted: bool
    ) -> Page:
        listed: list[Node] = []
        total = 0
        for hierarchy, targets in found:
            start = max(offset - total, 0)
            end = None if limit is None else start + limit - len(listed)
            listed += nodes.describe(hierarchy, targets[start:end], self._objects.type_name, **wanted)
            total += len(targets)
        return Page(listed, total)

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
        starts = [(hierarchy, None) for hierarchy in self._hierarchies()] if root is None else [self._object(root)]
        found = [(hierarchy, nodes.listing(hierarchy, top, depth)) for hierarchy, top in starts]
        return self._page(found, offset, limit, paths=paths, components=components)

    def find(self, query: Query, offset: int = 0, limit: int | None = None) -> Page:
        starts = (
            [(hierarchy, None) for hierarchy in self._hierarchies()]
            if query.parent is None
            else [self._object(query.parent)]
        )
        found = [
            (hierarchy, nodes.search(hierarchy, query, parent, self._objects.type_name)) for hierarchy, parent in starts
        ]
        return self._page(found, offset, limit)

    def get(self, ids: Sequence[ObjectId]) -> list[Node | None]:
        found: dict[ObjectId, Node] = {}
        for hierarchy in self._hierarchies():
            objects = ((each, hierarchy.by_id(each)) for each in ids if each not in found)
            owners = {each: obj.owner for each, obj in objects if obj and obj.owner}
            found.update(zip(owners, nodes.describe(hierarchy, owners.values(), self._objects.type_name), strict=True))
        return [found.get(each) for each in ids]

    def by_global_id(self, guid: str, file_id: int, instance_file_id: int) -> ObjectId | None:
        file_id, instance_id = as_signed(file_id, 64), as_signed(instance_file_id, 64)
        for hierarchy in self._hierarchies():
            instance = hierarchy.instances.get(instance_id)
            obj = instance.member(file_id) if instance else None if instance_id else hierarchy.get(file_id)
            if hierarchy.guid == guid and obj and obj.owner:
                return hierarchy.id_of(obj)
        return None

    def lineage(self, target: ObjectId) -> list[Pose]:
        hierarchy, found = self._object(target)
        reader, chain = poses.Poses(hierarchy), found.ancestry()
        if hierarchy.opaque and (unknown := reader.unknown_in(chain)):
            self._objects.project.warn(
                f"The files do not show all poses inside '{unknown.name}', which is a model or an absent prefab. "
                "Those are taken as neutral, so world values may differ in the Editor."
            )
        return [reader.of(each) for each in chain]

    def poses(self, ids: Sequence[ObjectId]) -> list[Pose]:
        readers = {hierarchy: poses.Poses(hierarchy) for hierarchy in self._hierarchies()}
        return [readers[hierarchy].of(found) for hierarchy, found in map(self._object, ids)]

    def set_pose(
        self,
        target: ObjectId,
        *,
        position: Vector | None = None,
        rotation: Quaternion | None = None,
        euler_hint: Vector | None = None,
        scale: Vector | None = None,
    ) -> None:
        hierarchy, found = self._object(target)
        with self._objects.editing(hierarchy) as writer:
            poses.set_pose(writer, found, position, rotation, euler_hint, scale)

    def create(
        self, name: str, parent: ObjectId | None, *, primitive: Primitive | None = None, rect: bool = False
    ) -> ObjectId:
        hierarchy, above = self._parent(parent)
        with self._objects.editing(hierarchy) as writer:
            made = structure.create(writer, name, above, rect=rect)
            if primitive:
                from unitycli.project.objects.creation import shape

                shape(self._objects, writer, made, primitive)
        return hierarchy.id_of(made)

    def instantiate(self, prefab_path: str, parent: ObjectId | None) -> ObjectId:
        from unitycli.project.objects.creation import instantiate

        hierarchy, above = self._parent(parent)
        with self._objects.editing(hierarchy) as writer:
            made = instantiate(self._objects, writer, prefab_path, above)
            if (source := made.instance and made.instance.source) and driven.is_screen(source, source.roots[0]):
                undriving.restore_canvas(writer, made)
        return hierarchy.id_of(made)

    def update(
        self,
        target: ObjectId,
        *,
        name: str | None = None,
        active: bool | None = None,
        tag: str | None = None,
        layer: int | None = None,
    ) -> None:
        hierarchy, found = self._object(target)
        given = {"name": name, "active": active, "tag": tag, "layer": layer}
        fields = {GAME_OBJECT_FIELDS[key]: scalar_text(value) for key, value in given.items() if value is not None}
        with self._objects.editing(hierarchy) as writer:
            writer.set_fields(found, fields)

    def reparent(self, target: ObjectId, parent: ObjectId | None, index: int | None) -> ObjectId:
        hierarchy, found = self._below_root(target, "moved")
        home, above = (hierarchy, _top_of(hierarchy)) if parent is None else self._object(parent)
        if home is not hierarchy:
            from unitycli.project.prefabs.duplicating import move_to_scene

            return home.id_of(move_to_scene(self._objects, hierarchy, found, home, (above, index)))
        with self._objects.editing(hierarchy) as writer, undriving.watching(writer, found, self._objects.project.warn):
            structure.reparent(writer, found, above, index)
        return hierarchy.id_of(found)

    def duplicate(self, target: ObjectId) -> ObjectId:
        from unitycli.project.prefabs.duplicating import duplicate

        hierarchy, found = self._below_root(target, "duplicated")
        with self._objects.editing(hierarchy) as writer:
            return hierarchy.id_of(duplicate(self._objects, writer, found))

    def destroy(self, target: ObjectId) -> list[str]:
        hierarchy, found = self._below_root(target, "deleted")
        cleared = self._uses(hierarchy, subtree(found))
        with self._objects.editing(hierarchy) as writer:
            structure.destroy(writer, found)
        return cleared

    def _below_root(self, target: ObjectId, verb: str) -> tuple[Hierarchy, GameObject]:
        hierarchy, found = self._object(target)
        if found is _top_of(hierarchy):
            raise not_allowed(f"The root of a prefab cannot be {verb}. Use the `asset` tool on its file.")
        return hierarchy, found

    def _uses(self, hierarchy: Hierarchy, doomed: list[UnityObject], but: PrefabInstance | None = None) -> list[str]:
        return [
            f"{hierarchy.path_of(holder.owner) if holder.owner else ''}:"
            f"{self._objects.type_name(holder).rpartition('.')[2]}.{format_property_path(path, short=True)}"
            for holder, path, _ in referrers.uses(hierarchy, doomed)
            if but is None or holder.instance is not but
        ]

    def add_component(self, target: ObjectId, type_name: str) -> ObjectId:
        from unitycli.project.objects.creation import add_component

        hierarchy, found = self._object(target)
        with self._objects.editing(hierarchy) as writer:
            return hierarchy.id_of(add_component(self._objects, writer, found, type_name))

    def remove_component(self, owner: ObjectId, component: ObjectId) -> list[str]:
        hierarchy, obj = self._find(component)
        if obj.owner is None or obj not in obj.owner.components or obj is obj.owner.transform:
            raise not_allowed(f"This {obj.type_name} is not a component that can be removed.")
        cleared = self._uses(hierarchy, [obj])
        with (
            self._objects.editing(hierarchy) as writer,
            undriving.watching(writer, obj.owner, self._objects.project.warn),
        ):
            structure.remove_component(writer, obj)
        return cleared

    def ref(self, target: ObjectId) -> Ref:
        return self._objects.refs.local(*self._find(target))

    def save_as_prefab(self, target: ObjectId, path: str) -> None:
        from unitycli.project.prefabs.duplicating import save_as_prefab

        save_as_prefab(self._objects, *self._object(target), path)

    def levels(self, target: ObjectId) -> list[str]:
        return [level.instance.label for level in self._find(target)[1].levels() if level.instance]

    def instance_root(self, target: ObjectId) -> ObjectId | None:
        hierarchy, found = self._object(target)
        instance = next((each.instance for each in reversed(found.ancestry()) if each.instance), None)
        return hierarchy.id_of(instance.root) if instance else None

    def _instance(self, root: ObjectId) -> PrefabInstance:
        found = self._object(root)[1]
        if found.instance is None or not found.is_instance_root:
            raise invalid("target", f"'{found.name}' is not the root of a prefab instance.")
        return found.instance

    def overrides(self, root: ObjectId) -> list[Override]:
        from unitycli.project.prefabs.overrides import list_overrides

        return list_overrides(self._objects, self._instance(root))

    def removed_in(self, removals: Sequence[Override], prefab_path: str) -> list[ObjectId]:
        from unitycli.project.prefabs.applying import removed_in

        prefab = self._objects.hierarchy(prefab_path)
        return [prefab.id_of(removed_in(prefab, *self._find(each.target), int(each.key))) for each in removals]

    def apply(self, root: ObjectId, overrides: Sequence[Override], prefab_path: str) -> None:
        from unitycli.project.prefabs.applying import apply

        prefab = self._objects.hierarchy(prefab_path)
        removed = self.removed_in([each for each in overrides if each.kind.startswith("removed")], prefab_path)
        if cleared := self._uses(prefab, with_subtrees(filter(None, map(prefab.by_id, removed)))):
            self._objects.project.warn(
                f"In '{prefab_path}' these pointed at what was removed, and are now null: {', '.join(cleared)}."
            )
        apply(self._objects, self._instance(root).hierarchy, overrides, prefab_path)

    def revert(self, root: ObjectId, overrides: Sequence[Override]) -> None:
        from unitycli.project.prefabs.overrides import revert

        instance = self._instance(root)
        added = (self._find(each.target)[1] for each in overrides if each.kind.startswith("added"))
        if cleared := self._uses(instance.hierarchy, with_subtrees(added), but=instance):
            self._objects.project.warn(f"These pointed at what was added, and are now null: {', '.join(cleared)}.")
        with self._objects.editing(instance.hierarchy) as writer:
            revert(writer, instance, overrides)

    def unpack(self, root: ObjectId, completely: bool) -> ObjectId:
        from unitycli.project.prefabs.unpacking import unpack

        instance = self._instance(root)
        with self._objects.editing(instance.hierarchy) as writer:
            unpack(writer, instance, completely, partial(self._objects.properties.packing, instance.hierarchy))
        hierarchy = self._objects.hierarchy(instance.hierarchy.path)
        parent = hierarchy.get(instance.root.parent.key) if instance.root.parent else None
        return hierarchy.id_of(hierarchy.children_of(parent.owner if parent else None)[instance.root.index])

    def origin(self, target: ObjectId, property_path: str) -> Origin:
        hierarchy, obj = self._find(target)
        defined_in, defined_as, overridden_in = hierarchy.path, target, []
        for level in obj.levels():
            if instance := level.instance:
                if any(paths_overlap(path, property_path) for path in instance.overrides_of(level)):
                    overridden_in.append(instance.hierarchy.path)
                defined_in = instance.label
                if instance.source and level.source:
                    defined_as = instance.source.id_of(level.source)
        return Origin(defined_in, defined_as, overridden_in[::-1])


def _top_of(hierarchy: Hierarchy) -> GameObject | None:
    """The parent of an object that is given none."""
    if hierarchy.is_scene:
        return None
    if not hierarchy.roots:
        raise not_allowed(f"'{hierarchy.path}' has no root GameObject. Restore it from version control.")
    return hierarchy.roots[0]
