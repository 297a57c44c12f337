"""The port's `Stage` on files."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from unitycli.editor.files.objects import driven, nodes, poses, references, releasing, structure
from unitycli.editor.files.objects.entities import Entity, GameObject, subtree, with_subtrees
from unitycli.editor.files.objects.fields import ATTRIBUTES
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.prefabs.link import Link
from unitycli.editor.geometry import Pose, Quaternion, Vector
from unitycli.editor.port import Node, ObjectId, Origin, Override, Page, Primitive, Query, Ref
from unitycli.errors import invalid, not_allowed, not_found
from unitycli.unityyaml import as_signed, format_property_path, paths_overlap, scalar_text

if TYPE_CHECKING:
    from unitycli.editor.files.objects.access import Objects


class FilesStage:
    """Of one scene or prefab or, with no `path`, of the open scenes."""

    def __init__(self, objects: "Objects", path: str | None) -> None:
        self._objects = objects
        self._path = path

    def _models(self) -> list[Model]:
        paths = [self._path] if self._path else self._objects.scenes.current()[0]
        if not paths:
            raise not_found("No scene is open. Open one with `unitycli scene load PATH`, or pass `scene`.")
        return [self._objects.model(path) for path in paths]

    def _entity(self, target: ObjectId) -> tuple[Model, Entity]:
        for model in self._models():
            if entity := model.by_id(target):
                return model, entity
        raise not_found(f"No object in {self._path or 'the open scenes'} has the id {target}.")

    def _object(self, target: ObjectId) -> tuple[Model, GameObject]:
        model, entity = self._entity(target)
        if entity.owner is None:
            raise invalid("target", f"The id {target} is that of a {entity.type_name}, which is on no GameObject.")
        return model, entity.owner

    def _parent(self, parent: ObjectId | None) -> tuple[Model, GameObject | None]:
        if parent is not None:
            return self._object(parent)
        self._models()
        model = self._objects.model(self._path or self._objects.scenes.current()[1])
        return model, _top_of(model)

    def _page(
        self, found: list[tuple[Model, list[GameObject]]], offset: int, limit: int | None, **wanted: bool
    ) -> Page:
        listed: list[Node] = []
        total = 0
        for model, targets in found:
            start = max(offset - total, 0)
            end = None if limit is None else start + limit - len(listed)
            listed += nodes.describe(model, targets[start:end], self._objects.type_name, **wanted)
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
        starts = [(model, None) for model in self._models()] if root is None else [self._object(root)]
        found = [(model, nodes.listing(model, top, depth)) for model, top in starts]
        return self._page(found, offset, limit, paths=paths, components=components)

    def find(self, query: Query, offset: int = 0, limit: int | None = None) -> Page:
        starts = [(model, None) for model in self._models()] if query.parent is None else [self._object(query.parent)]
        found = [(model, nodes.search(model, query, parent, self._objects.type_name)) for model, parent in starts]
        return self._page(found, offset, limit)

    def get(self, ids: Sequence[ObjectId]) -> list[Node | None]:
        found: dict[ObjectId, Node] = {}
        for model in self._models():
            entities = ((each, model.by_id(each)) for each in ids if each not in found)
            owners = {each: entity.owner for each, entity in entities if entity and entity.owner}
            found.update(zip(owners, nodes.describe(model, owners.values(), self._objects.type_name), strict=True))
        return [found.get(each) for each in ids]

    def by_global_id(self, guid: str, file_id: int, instance_file_id: int) -> ObjectId | None:
        file_id, instance_id = as_signed(file_id, 64), as_signed(instance_file_id, 64)
        for model in self._models():
            link = model.links.get(instance_id)
            entity = link.member(file_id) if link else None if instance_id else model.get(file_id)
            if model.guid == guid and entity and entity.owner:
                return model.id_of(entity)
        return None

    def lineage(self, target: ObjectId) -> list[Pose]:
        model, found = self._object(target)
        reader, chain = poses.Poses(model), found.ancestry()
        if model.opaque and (unknown := reader.unknown_in(chain)):
            self._objects.editor.warn(
                f"The files do not show all poses inside '{unknown.name}', which is a model or an absent prefab. "
                "Those are taken as neutral, so world values may differ in the Editor."
            )
        return [reader.of(each) for each in chain]

    def poses(self, ids: Sequence[ObjectId]) -> list[Pose]:
        readers = {model: poses.Poses(model) for model in self._models()}
        return [readers[model].of(found) for model, found in map(self._object, ids)]

    def set_pose(
        self,
        target: ObjectId,
        *,
        position: Vector | None = None,
        rotation: Quaternion | None = None,
        euler_hint: Vector | None = None,
        scale: Vector | None = None,
    ) -> None:
        model, found = self._object(target)
        with self._objects.editing(model) as writer:
            poses.set_pose(writer, found, position, rotation, euler_hint, scale)

    def create(
        self, name: str, parent: ObjectId | None, *, primitive: Primitive | None = None, rect: bool = False
    ) -> ObjectId:
        model, above = self._parent(parent)
        with self._objects.editing(model) as writer:
            made = structure.create(writer, name, above, rect=rect)
            if primitive:
                from unitycli.editor.files.objects.creation import shape

                shape(self._objects, writer, made, primitive)
        return model.id_of(made)

    def instantiate(self, prefab_path: str, parent: ObjectId | None) -> ObjectId:
        from unitycli.editor.files.objects.creation import instantiate

        model, above = self._parent(parent)
        with self._objects.editing(model) as writer:
            made = instantiate(self._objects, writer, prefab_path, above)
            if (source := made.link and made.link.source) and driven.is_screen(source, source.roots[0]):
                releasing.restore_canvas(writer, made)
        return model.id_of(made)

    def update(
        self,
        target: ObjectId,
        *,
        name: str | None = None,
        active: bool | None = None,
        tag: str | None = None,
        layer: int | None = None,
    ) -> None:
        model, found = self._object(target)
        given = {"name": name, "active": active, "tag": tag, "layer": layer}
        fields = {ATTRIBUTES[key]: scalar_text(value) for key, value in given.items() if value is not None}
        with self._objects.editing(model) as writer:
            writer.set_fields(found, fields)

    def reparent(self, target: ObjectId, parent: ObjectId | None, index: int | None) -> ObjectId:
        model, found = self._below_root(target, "moved")
        home, above = (model, _top_of(model)) if parent is None else self._object(parent)
        if home is not model:
            from unitycli.editor.files.prefabs.duplicating import move_to_scene

            return home.id_of(move_to_scene(self._objects, model, found, home, (above, index)))
        with self._objects.editing(model) as writer, releasing.watching(writer, found, self._objects.editor.warn):
            structure.reparent(writer, found, above, index)
        return model.id_of(found)

    def duplicate(self, target: ObjectId) -> ObjectId:
        from unitycli.editor.files.prefabs.duplicating import duplicate

        model, found = self._below_root(target, "duplicated")
        with self._objects.editing(model) as writer:
            return model.id_of(duplicate(self._objects, writer, found))

    def destroy(self, target: ObjectId) -> list[str]:
        model, found = self._below_root(target, "deleted")
        cleared = self._uses(model, subtree(found))
        with self._objects.editing(model) as writer:
            structure.destroy(writer, found)
        return cleared

    def _below_root(self, target: ObjectId, verb: str) -> tuple[Model, GameObject]:
        model, found = self._object(target)
        if found is _top_of(model):
            raise not_allowed(f"The root of a prefab cannot be {verb}. Use the `asset` tool on its file.")
        return model, found

    def _uses(self, model: Model, doomed: list[Entity], but: Link | None = None) -> list[str]:
        return [
            f"{model.path_of(holder.owner) if holder.owner else ''}:"
            f"{self._objects.type_name(holder).rpartition('.')[2]}.{format_property_path(path, short=True)}"
            for holder, path, _ in references.uses(model, doomed)
            if but is None or holder.link is not but
        ]

    def add_component(self, target: ObjectId, type_name: str) -> ObjectId:
        from unitycli.editor.files.objects.creation import add_component

        model, found = self._object(target)
        with self._objects.editing(model) as writer:
            return model.id_of(add_component(self._objects, writer, found, type_name))

    def remove_component(self, owner: ObjectId, component: ObjectId) -> list[str]:
        model, entity = self._entity(component)
        if entity.owner is None or entity not in entity.owner.components or entity is entity.owner.transform:
            raise not_allowed(f"This {entity.type_name} is not a component that can be removed.")
        cleared = self._uses(model, [entity])
        with (
            self._objects.editing(model) as writer,
            releasing.watching(writer, entity.owner, self._objects.editor.warn),
        ):
            structure.remove_component(writer, entity)
        return cleared

    def ref(self, target: ObjectId) -> Ref:
        return self._objects.refs.local(*self._entity(target))

    def save_as_prefab(self, target: ObjectId, path: str) -> None:
        from unitycli.editor.files.prefabs.duplicating import save_as_prefab

        save_as_prefab(self._objects, *self._object(target), path)

    def levels(self, target: ObjectId) -> list[str]:
        return [level.link.label for level in self._entity(target)[1].levels() if level.link]

    def instance_root(self, target: ObjectId) -> ObjectId | None:
        model, found = self._object(target)
        link = next((each.link for each in reversed(found.ancestry()) if each.link), None)
        return model.id_of(link.root) if link else None

    def _link(self, root: ObjectId) -> Link:
        found = self._object(root)[1]
        if found.link is None or not found.is_instance_root:
            raise invalid("target", f"'{found.name}' is not the root of a prefab instance.")
        return found.link

    def overrides(self, root: ObjectId) -> list[Override]:
        from unitycli.editor.files.prefabs.overrides import list_overrides

        return list_overrides(self._objects, self._link(root))

    def removed_in(self, removals: Sequence[Override], prefab_path: str) -> list[ObjectId]:
        from unitycli.editor.files.prefabs.applying import removed_in

        prefab = self._objects.model(prefab_path)
        return [prefab.id_of(removed_in(prefab, *self._entity(each.target), int(each.key))) for each in removals]

    def apply(self, root: ObjectId, overrides: Sequence[Override], prefab_path: str) -> None:
        from unitycli.editor.files.prefabs.applying import apply

        prefab = self._objects.model(prefab_path)
        removed = self.removed_in([each for each in overrides if each.kind.startswith("removed")], prefab_path)
        if cleared := self._uses(prefab, with_subtrees(filter(None, map(prefab.by_id, removed)))):
            self._objects.editor.warn(
                f"In '{prefab_path}' these pointed at what was removed, and are now null: {', '.join(cleared)}."
            )
        apply(self._objects, self._link(root).model, overrides, prefab_path)

    def revert(self, root: ObjectId, overrides: Sequence[Override]) -> None:
        from unitycli.editor.files.prefabs.overrides import revert

        link = self._link(root)
        added = (self._entity(each.target)[1] for each in overrides if each.kind.startswith("added"))
        if cleared := self._uses(link.model, with_subtrees(added), but=link):
            self._objects.editor.warn(f"These pointed at what was added, and are now null: {', '.join(cleared)}.")
        with self._objects.editing(link.model) as writer:
            revert(writer, link, overrides)

    def unpack(self, root: ObjectId, completely: bool) -> ObjectId:
        from unitycli.editor.files.prefabs.unpacking import unpack

        link = self._link(root)
        with self._objects.editing(link.model) as writer:
            unpack(writer, link, completely, partial(self._objects.properties.packing, link.model))
        model = self._objects.model(link.model.path)
        parent = model.get(link.root.parent.key) if link.root.parent else None
        return model.id_of(model.children_of(parent.owner if parent else None)[link.root.index])

    def origin(self, target: ObjectId, property_path: str) -> Origin:
        model, entity = self._entity(target)
        defined_in, defined_as, overridden_in = model.path, target, []
        for level in entity.levels():
            if link := level.link:
                if any(paths_overlap(path, property_path) for path in link.overrides_of(level)):
                    overridden_in.append(link.model.path)
                defined_in = link.label
                if link.source and level.source:
                    defined_as = link.source.id_of(level.source)
        return Origin(defined_in, defined_as, overridden_in[::-1])


def _top_of(model: Model) -> GameObject | None:
    """The parent of an object that is given none."""
    if model.is_scene:
        return None
    if not model.roots:
        raise not_allowed(f"'{model.path}' has no root GameObject. Restore it from version control.")
    return model.roots[0]
