"""Changes the values of a model's objects: in their documents or, inside an instance, as overrides."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from unitycli.engine.catalog import UnityVersion
from unitycli.engine.class_ids import TRANSFORMS
from unitycli.errors import editor_required, not_allowed
from unitycli.formats.unityyaml import (
    ARRAY_SIZE,
    NULL,
    Document,
    Modification,
    PropertyPath,
    Reference,
    as_int,
    as_list,
    managed_references,
    property_steps,
    walk,
)
from unitycli.project.editing import instance_documents
from unitycli.project.editing.document_order import DocumentOrder
from unitycli.project.editing.document_style import DocumentStyle, style_of
from unitycli.project.hierarchy import opaque, referrers
from unitycli.project.hierarchy.entities import GameObject, UnityObject
from unitycli.project.hierarchy.expansion import bind
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.override_values import Leaf, Packing, changed_leaves, with_references


class Writer:
    def __init__(self, hierarchy: Hierarchy, version: UnityVersion) -> None:
        self.hierarchy = hierarchy
        self._version = version

    @property
    def style(self) -> DocumentStyle:
        style: DocumentStyle | None = self.hierarchy.notes.get("format")
        if style is None or style.version != self._version:
            style = self.hierarchy.notes["format"] = style_of(self.hierarchy, self._version)
        return style

    @property
    def placement(self) -> DocumentOrder:
        """Every new or removed document goes through it."""
        self.require_nested_prefab_format()
        notes = self.hierarchy.notes
        if "placement" not in notes:
            notes["placement"] = DocumentOrder(self.hierarchy)
        placement: DocumentOrder = notes["placement"]
        return placement

    def require_nested_prefab_format(self) -> None:
        if self.hierarchy.is_before_2018_3:
            raise not_allowed(
                f"'{self.hierarchy.path}' has prefabs in the format from before Unity 2018.3, "
                "so only its values can be "
                "changed. Open and save it in the Editor first."
            )

    def require_prefabs_as_we_write_them(self) -> None:
        if self._version < (2018, 3):
            raise not_allowed(
                "This project's Unity is older than 2018.3, and could not read a prefab or an instance that is made "
                "here. Upgrade the project in the Editor first."
            )

    def set_fields(self, obj: UnityObject, fields: Mapping[str, Any]) -> None:
        old = self.hierarchy.data(obj, list(fields))
        self.set_data(obj, old, {**old, **fields})

    def set_data(
        self,
        obj: UnityObject,
        old: dict[str, Any],
        new: dict[str, Any],
        packing: Packing | None = None,
        is_filler: Callable[[PropertyPath, Leaf], bool] = lambda path, leaf: False,
    ) -> None:
        """`old` is what `Hierarchy.data` gave. `is_filler` picks the parts of `new` that stand in for unknown ones."""
        changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
        if not changed:
            return
        if obj.instance:
            if managed_references.TABLE in changed and managed_references.is_old(new):
                raise editor_required("Overriding a [SerializeReference] field that was saved before Unity 2021.2")
            leaves = changed_leaves(old, new, packing)
            self._override(
                obj, {path: leaf for path, leaf in leaves.items() if not is_filler(property_steps(path), leaf)}
            )
        else:
            self._rewrite(obj, old, new, changed)
        if isinstance(obj, GameObject):
            self.hierarchy.refresh(obj)
        if self.hierarchy.instances:
            self.prune(self.hierarchy.resolve(value) for name in changed for _, value in walk(old.get(name, "")))

    def _rewrite(self, obj: UnityObject, old: dict[str, Any], new: dict[str, Any], changed: list[str]) -> None:
        document = obj.document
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
        referrers.note(self.hierarchy, document)

    def _override(self, member: UnityObject, leaves: dict[str, Leaf]) -> None:
        instance = member.instance
        assert instance
        _require_identity(member)
        instance_documents.set_overrides(member, self.written(leaves), self.style)
        sizes = {array: as_int(leaf) for path, leaf in leaves.items() if (array := _sized(path))}

        def is_past_end(each: Modification) -> bool:
            path = property_steps(each.property_path) if each.target.file_id == member.source_id else ()
            return any(isinstance(step, int) and step >= sizes.get(path[:at], step + 1) for at, step in enumerate(path))

        if sizes:
            instance_documents.drop_overrides(instance, is_past_end)
        referrers.note(self.hierarchy, instance.document)

    def written(self, value: Any) -> Any:
        """`value`, with every object that it points at given a document in the file."""
        return with_references(value, lambda old: self.refer(to) if (to := self.hierarchy.resolve(old)) else old, "")

    def refer(self, obj: UnityObject) -> Reference:
        """An object of an instance gets a stripped document when something first points at it."""
        instance = obj.instance
        if instance and obj.document is None:
            _require_identity(obj)
            if obj.origin is None and obj.class_id in (opaque.RENDERER, opaque.UNKNOWN_CLASS[0]):
                raise editor_required(f"Pointing at an object inside '{instance.label}'")
            instance_id, placement, owner = instance.document.file_id, self.placement, obj.owner
            assert owner
            is_free = not self.hierarchy.is_scene and obj.key not in self.hierarchy.file
            file_id = obj.key if is_free else placement.id_after(instance_id)
            holder = Reference(owner.file_id) if owner.document else NULL
            fields = instance_documents.stripped_fields(obj, instance.target(obj.source_id), instance_id, holder)
            document = placement.add(obj.class_id, file_id, obj.type_name, fields, stripped=True, block=instance_id)
            bind(obj, document)
            self._tell_scripts(obj)
        return Reference(obj.file_id)

    def prune(self, candidates: Iterable[UnityObject | None]) -> None:
        """Removes those of their stripped documents that nothing needs any more, as Unity does when it saves."""
        for obj in dict.fromkeys(candidates):
            instance = obj.instance if obj and obj.document and not self.hierarchy.is_before_2018_3 else None
            if obj and instance and not self._is_needed(obj):
                self.hierarchy.aliases.pop(obj.file_id, None)
                self.remove_document(obj)
                self._tell_scripts(obj)
                if obj.source is None and obj not in (instance.root, instance.root.transform):
                    # That document may have been the only sign of the object.
                    self.hierarchy.revision = -1

    def remove_document(self, obj: UnityObject) -> None:
        if obj.document:
            self.placement.remove(obj.document)
            obj.document = None
            if obj.instance:
                obj.instance.stripped.remove(obj)

    def _is_needed(self, member: UnityObject) -> bool:
        owner, instance = member.owner, member.instance
        assert owner and instance
        if any(each.instance is None and (each.mount or owner) is member for each in owner.components):
            return True
        if member.class_id in TRANSFORMS:
            if any(
                each.instance is not instance and (each.mount or owner.transform) is member for each in owner.children
            ):
                return True
            above = owner.parent if owner.is_instance_root and member is owner.transform else None
            if above and (
                above.instance is None
                or instance_documents.entries(above.instance, instance_documents.ADDED_OBJECTS) is not None
            ):
                return True
        return bool(referrers.referrers(self.hierarchy, {member.file_id}))

    def _tell_scripts(self, obj: UnityObject) -> None:
        """A script's stripped document names that of its GameObject, if there is one."""
        if isinstance(obj, GameObject):
            for component in obj.components:
                document = component.document
                if document and document.stripped and document.field("m_GameObject") is not None:
                    document.set("m_GameObject", Reference(obj.file_id) if obj.document else NULL)

    def clear_references(self, doomed: list[UnityObject], leaving: set[Document]) -> None:
        """Makes null what points at `doomed`, except in the documents that are `leaving` with them."""
        file_ids = {obj.file_id for obj in doomed if obj.document}

        def is_doomed(reference: Reference) -> bool:
            return not reference.guid and reference.file_id in file_ids

        for document in referrers.referrers(self.hierarchy, file_ids) if file_ids else ():
            if document in leaving:
                continue
            if instance := self.hierarchy.instances.get(document.file_id):
                for at, row in enumerate(as_list(instance.read().get(instance_documents.OVERRIDES))):
                    if is_doomed(row.object_reference):
                        document.set(
                            (instance_documents.BLOCK, instance_documents.OVERRIDES, at, "objectReference"), NULL
                        )
                instance.forget_overrides()
            else:
                document.remap(lambda old: NULL if is_doomed(old) else old)


def _sized(property_path: str) -> PropertyPath:
    """The array that this is the size of, if any."""
    steps = property_steps(property_path)
    return steps[:-2] if steps[-2:] == ARRAY_SIZE else ()


def _require_identity(member: UnityObject) -> None:
    innermost = list(member.levels())[-1]
    instance = innermost.instance
    if instance and not instance.knows_root and innermost in (instance.root, instance.root.transform):
        raise editor_required(f"No file shows the ids inside '{instance.label}', so changing this instance")
