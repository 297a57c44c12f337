"""Changes the values of a model's objects: in their documents or, inside an instance, as overrides."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from unitycli.editor.files.objects import references
from unitycli.editor.files.objects.entities import (
    TRANSFORMS,
    Entity,
    GameObject,
)
from unitycli.editor.files.objects.fields import as_int, as_list
from unitycli.editor.files.objects.formats import Format, Version, format_of
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.objects.placement import Placement
from unitycli.editor.files.prefabs import modifying, opaque
from unitycli.editor.files.prefabs.expansion import bind
from unitycli.editor.files.prefabs.merging import Leaf, Packing, changed_leaves, steps_of, with_references
from unitycli.errors import editor_required, not_allowed
from unitycli.unityyaml import ARRAY_SIZE, NULL, Document, Modification, Path, Reference, managed, walk


class Writer:
    def __init__(self, model: Model, version: Version) -> None:
        self.model = model
        self._version = version

    @property
    def style(self) -> Format:
        style: Format | None = self.model.notes.get("format")
        if style is None or style.version != self._version:
            style = self.model.notes["format"] = format_of(self.model, self._version)
        return style

    @property
    def placement(self) -> Placement:
        """Every new or removed document goes through it."""
        self.require_nested_prefab_format()
        notes = self.model.notes
        if "placement" not in notes:
            notes["placement"] = Placement(self.model)
        placement: Placement = notes["placement"]
        return placement

    def require_nested_prefab_format(self) -> None:
        if self.model.is_before_2018_3:
            raise not_allowed(
                f"'{self.model.path}' has prefabs in the format from before Unity 2018.3, so only its values can be "
                "changed. Open and save it in the Editor first."
            )

    def require_prefabs_as_we_write_them(self) -> None:
        if self._version < (2018, 3):
            raise not_allowed(
                "This project's Unity is older than 2018.3, and could not read a prefab or an instance that is made "
                "here. Upgrade the project in the Editor first."
            )

    def set_fields(self, entity: Entity, fields: Mapping[str, Any]) -> None:
        old = self.model.data(entity, list(fields))
        self.set_data(entity, old, {**old, **fields})

    def set_data(
        self,
        entity: Entity,
        old: dict[str, Any],
        new: dict[str, Any],
        packing: Packing | None = None,
        is_filler: Callable[[Path, Leaf], bool] = lambda path, leaf: False,
    ) -> None:
        """`old` is what `Model.data` gave. `is_filler` tells which parts of `new` only stand in for unknown ones."""
        changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
        if not changed:
            return
        if entity.link:
            if managed.TABLE in changed and managed.is_old(new):
                raise editor_required("Overriding a [SerializeReference] field that was saved before Unity 2021.2")
            leaves = changed_leaves(old, new, packing)
            self._override(entity, {path: leaf for path, leaf in leaves.items() if not is_filler(steps_of(path), leaf)})
        else:
            self._rewrite(entity, old, new, changed)
        if isinstance(entity, GameObject):
            self.model.refresh(entity)
        if self.model.links:
            self.prune(self.model.resolve(value) for name in changed for _, value in walk(old.get(name, "")))

    def _rewrite(self, entity: Entity, old: dict[str, Any], new: dict[str, Any], changed: list[str]) -> None:
        document = entity.document
        assert document
        order = list(new)
        for name in changed:
            if name not in new:
                document.remove(name)
            elif name in old:
                document.set(name, self.written(new[name]))
            else:
                at = order.index(name)
                document.insert(name, self.written(new[name]), after=order[at - 1] if at else None)
        references.note(self.model, document)

    def _override(self, member: Entity, leaves: dict[str, Leaf]) -> None:
        link = member.link
        assert link
        _require_identity(member)
        modifying.set_overrides(member, self.written(leaves), self.style)
        sizes = {array: as_int(leaf) for path, leaf in leaves.items() if (array := _sized(path))}

        def is_past_end(each: Modification) -> bool:
            path = steps_of(each.property_path) if each.target.file_id == member.source_id else ()
            return any(isinstance(step, int) and step >= sizes.get(path[:at], step + 1) for at, step in enumerate(path))

        if sizes:
            modifying.drop_overrides(link, is_past_end)
        references.note(self.model, link.document)

    def written(self, value: Any) -> Any:
        """`value`, with every object that it points at given a document in the file."""
        return with_references(value, lambda old: self.refer(to) if (to := self.model.resolve(old)) else old, "")

    def refer(self, entity: Entity) -> Reference:
        """An object of an instance gets a stripped document when something first points at it."""
        link = entity.link
        if link and entity.document is None:
            _require_identity(entity)
            if entity.origin is None and entity.class_id in (opaque.RENDERER, opaque.UNKNOWN_CLASS[0]):
                raise editor_required(f"Pointing at an object inside '{link.label}'")
            instance_id, placement, owner = link.document.file_id, self.placement, entity.owner
            assert owner
            is_free = not self.model.is_scene and entity.key not in self.model.file
            file_id = entity.key if is_free else placement.id_after(instance_id)
            holder = Reference(owner.file_id) if owner.document else NULL
            fields = modifying.stripped_fields(entity, link.target(entity.source_id), instance_id, holder)
            document = placement.add(
                entity.class_id, file_id, entity.type_name, fields, stripped=True, block=instance_id
            )
            bind(entity, document)
            self._tell_scripts(entity)
        return Reference(entity.file_id)

    def prune(self, candidates: Iterable[Entity | None]) -> None:
        """Removes those of their stripped documents that nothing needs any more, as Unity does when it saves."""
        for entity in dict.fromkeys(candidates):
            link = entity.link if entity and entity.document and not self.model.is_before_2018_3 else None
            if entity and link and not self._is_needed(entity):
                self.model.aliases.pop(entity.file_id, None)
                self.remove_document(entity)
                self._tell_scripts(entity)
                if entity.source is None and entity not in (link.root, link.root.transform):
                    # That document may have been the only sign of the object.
                    self.model.revision = -1

    def remove_document(self, entity: Entity) -> None:
        if entity.document:
            self.placement.remove(entity.document)
            entity.document = None
            if entity.link:
                entity.link.stripped.remove(entity)

    def _is_needed(self, member: Entity) -> bool:
        owner, link = member.owner, member.link
        assert owner and link
        if any(each.link is None and (each.mount or owner) is member for each in owner.components):
            return True
        if member.class_id in TRANSFORMS:
            if any(each.link is not link and (each.mount or owner.transform) is member for each in owner.children):
                return True
            above = owner.parent if owner.is_instance_root and member is owner.transform else None
            if above and (above.link is None or modifying.entries(above.link, modifying.ADDED_OBJECTS) is not None):
                return True
        return bool(references.referrers(self.model, {member.file_id}))

    def _tell_scripts(self, entity: Entity) -> None:
        """A script's stripped document names that of its GameObject, if there is one."""
        if isinstance(entity, GameObject):
            for component in entity.components:
                document = component.document
                if document and document.stripped and document.field("m_GameObject") is not None:
                    document.set("m_GameObject", Reference(entity.file_id) if entity.document else NULL)

    def clear_references(self, doomed: list[Entity], leaving: set[Document]) -> None:
        """Makes null what points at `doomed`, except in the documents that are `leaving` with them."""
        file_ids = {entity.file_id for entity in doomed if entity.document}

        def is_doomed(reference: Reference) -> bool:
            return not reference.guid and reference.file_id in file_ids

        for document in references.referrers(self.model, file_ids) if file_ids else ():
            if document in leaving:
                continue
            if link := self.model.links.get(document.file_id):
                for at, row in enumerate(as_list(link.read().get(modifying.OVERRIDES))):
                    if is_doomed(row.object_reference):
                        document.set((modifying.BLOCK, modifying.OVERRIDES, at, "objectReference"), NULL)
                link.forget_overrides()
            else:
                document.remap(lambda old: NULL if is_doomed(old) else old)


def _sized(property_path: str) -> Path:
    """The array that this is the size of, if any."""
    steps = steps_of(property_path)
    return steps[:-2] if steps[-2:] == ARRAY_SIZE else ()


def _require_identity(member: Entity) -> None:
    innermost = list(member.levels())[-1]
    link = innermost.link
    if link and not link.knows_root and innermost in (link.root, link.root.transform):
        raise editor_required(f"No file shows the ids inside '{link.label}', so changing this instance")
