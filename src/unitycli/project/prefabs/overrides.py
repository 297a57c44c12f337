"""Lists how an instance differs from its source, and reverts those differences."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from unitycli.engine.prefabs import ROOT_POSE_FIELDS, Override
from unitycli.engine.values import Value
from unitycli.errors import ToolError, not_found
from unitycli.formats.unityyaml import ROOT_ORDER, Modification, as_reference
from unitycli.project.editing import additions, instance_documents, structure
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy import driven
from unitycli.project.hierarchy.entities import GameObject, UnityObject, descend, subtree
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.link import PrefabInstance

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects
    from unitycli.project.schema.view import ObjectView


def list_overrides(objects: "ProjectObjects", instance: PrefabInstance) -> list[Override]:
    hierarchy, found = instance.hierarchy, []

    def entry(kind: Any, target: UnityObject, owner: GameObject, about: UnityObject, **more: Any) -> Override:
        type_name = objects.type_name(about)
        return Override(kind=kind, target=hierarchy.id_of(target), owner=hierarchy.id_of(owner), type=type_name, **more)

    for owner in descend([instance.root]):
        if owner.instance is not instance:
            if owner.parent and owner.parent.instance is instance:
                found.append(entry("added_object", owner, owner, owner, name=owner.name))
            continue
        for part in owner.parts():
            if part.instance is None:
                found.append(entry("added_component", part, owner, part))
            elif instance.overrides_of(part):
                found += [entry("property", part, owner, part, **more) for more in _values(objects, instance, part)]
        if isinstance(source := owner.source, GameObject):
            for each in (*source.components, *source.children):
                if instance.member(each.key) is None and isinstance(each, GameObject):
                    found.append(entry("removed_object", owner, owner, each, name=each.name, key=str(each.key)))
                elif instance.member(each.key) is None:
                    found.append(entry("removed_component", owner, owner, each, key=str(each.key)))
    if instance.source is None:
        root = hierarchy.id_of(instance.root)
        for name, kind, type_name in _UNSEEN_REMOVALS:
            for removed in map(as_reference, instance_documents.entries(instance, name) or ()):
                found.append(Override(kind=kind, target=root, owner=root, type=type_name, key=str(removed.file_id)))
    return found


_UNSEEN_REMOVALS: tuple[tuple[str, Any, str], ...] = (
    (instance_documents.REMOVED_COMPONENTS, "removed_component", "UnityEngine.Component"),
    (instance_documents.REMOVED_OBJECTS, "removed_object", "UnityEngine.GameObject"),
)


def _values(objects: "ProjectObjects", instance: PrefabInstance, member: UnityObject) -> Iterator[dict[str, Any]]:
    view = objects.properties.view(instance.hierarchy, member)
    source = objects.properties.view(instance.source, member.source) if instance.source and member.source else None
    own: tuple[str, ...] = (
        ("m_Name",) if member is instance.root else ROOT_POSE_FIELDS if member is instance.root.transform else ()
    )
    if member is instance.root.transform and driven.is_screen(instance.hierarchy, instance.root):
        own += ("m_LocalScale",)  # Saved as 0, which would hide the prefab wherever it is not a screen Canvas.
    for path, override in instance.overrides_of(member).items():
        written = override.object_reference
        as_written = override.value if written.is_null else objects.refs.to_ref(instance.hierarchy, written)
        yield {
            "name": path,
            "value": _read(view, path, as_written),
            "source_value": _read(source, path, None) if source else None,
            "default": path == ROOT_ORDER or path.partition(".")[0] in own,
        }


def _read(view: "ObjectView", path: str, otherwise: Value) -> Value:
    """An override may name a field that its script has lost."""
    try:
        return view.read([path])[0].value
    except ToolError:
        return otherwise


def target_of(hierarchy: Hierarchy, override: Override) -> UnityObject:
    obj = hierarchy.by_id(override.target)
    if obj is None:
        raise not_found(f"The object of the override '{override.name or override.type}' is gone. List them again.")
    return obj


def drop(writer: Writer, member: UnityObject, paths: set[str]) -> None:
    """Removes a file's overrides of those properties of an instance's object."""
    instance = member.instance
    assert instance
    doomed = [each for path, each in instance.overrides_of(member).items() if path in paths]

    def is_doomed(each: Modification) -> bool:
        return each.target.file_id == member.source_id and each.property_path in paths

    instance_documents.drop_overrides(instance, is_doomed)
    if isinstance(member, GameObject):
        writer.hierarchy.refresh(member)
    writer.prune(writer.hierarchy.resolve(each.object_reference) for each in doomed)


def revert(writer: Writer, instance: PrefabInstance, overrides: Sequence[Override]) -> None:
    hierarchy = writer.hierarchy
    targets = [(override, target_of(hierarchy, override)) for override in overrides]
    paths: dict[UnityObject, set[str]] = {}
    for override, target in targets:
        if override.kind == "property":
            paths.setdefault(target, set()).add(override.name)
    for member, names in paths.items():
        drop(writer, member, names)
        if member.origin is None or not names.isdisjoint(("m_Script", ROOT_ORDER)):
            # What the object is, where it is or that it exists was known from these overrides.
            hierarchy.revision = -1
    for override, target in targets:
        if override.kind == "added_component":
            structure.remove_component(writer, target)
        elif isinstance(target, GameObject) and override.kind == "added_object":
            structure.destroy(writer, target)
        elif override.kind != "property":
            _restore(writer, instance, int(override.key))


def _restore(writer: Writer, instance: PrefabInstance, source_id: int) -> None:
    """Brings a removed object back as the prefab has it, without the overrides that it had when it was removed."""
    additions.cancel_removal(instance, source_id)
    original = instance.source.get(source_id) if instance.source else None
    restored = {each.key for each in subtree(original)} if isinstance(original, GameObject) else {source_id}
    dormant = [each for key in restored for each in instance.overrides.get(key, {}).values()]
    instance_documents.drop_overrides(instance, lambda each: each.target.file_id in restored)
    writer.prune(writer.hierarchy.resolve(each.object_reference) for each in dormant)
    writer.hierarchy.revision = -1
