"""Turns an instance into plain objects. Whatever pointed at them goes on doing so."""

from collections.abc import Callable

from unitycli.engine.prefabs import MAX_PREFAB_DEPTH
from unitycli.errors import editor_required
from unitycli.formats.unityyaml import ROOT_ORDER, as_int
from unitycli.project.editing import siblings
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy.object_tree import PrefabInstance, UnityObject, descend
from unitycli.project.hierarchy.override_values import FieldTypes
from unitycli.project.prefabs.copying import SubtreeCopier


def unpack(
    writer: Writer, instance: PrefabInstance, completely: bool, field_types: Callable[[UnityObject], FieldTypes]
) -> None:
    """Replaces an instance, and if `completely` its nested ones, by plain documents. It outdates the hierarchy."""
    hierarchy, root, source = writer.hierarchy, instance.root, instance.source
    removed = instance.removed_ids(instance.read(frozenset()))
    if source and source.may_hide_objects and any(source_id not in source.objects for source_id in removed):
        raise editor_required(f"This instance removes something from a model in '{instance.label}', so unpacking it")
    members = [each for each in descend([root]) if each.instance is instance]
    objects = [part for each in members for part in each.parts()]
    unpacked_levels = MAX_PREFAB_DEPTH + 1 if completely else 1
    copier = SubtreeCopier(hierarchy, objects, writer, writer.refer, field_types, unpacked_levels=unpacked_levels)
    for member in members:
        for child in member.children:
            if child.mount in copier.dropped:
                child.mount = None
                siblings.write_father(writer, child)
    transform = siblings.transform_of(root)
    father = siblings.father(writer, root.parent, root.mount)
    copier.prepare(father, as_int(hierarchy.data(transform, [ROOT_ORDER]).get(ROOT_ORDER), root.index))
    writer.clear_references(copier.dropped, {instance.document})
    for obj in objects:
        writer.remove_document(obj)
    writer.order.remove(instance.document)
    copier.write()
    siblings.replace_root(writer, instance.document.file_id, copier.top_id)
    hierarchy.mark_outdated()
