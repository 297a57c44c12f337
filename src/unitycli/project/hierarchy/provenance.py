"""Tells which prefab instances an object belongs to, and which files define and override it."""

from unitycli.formats.unityyaml import paths_overlap
from unitycli.project.hierarchy.object_tree import GameObject, PrefabInstance, UnityObject
from unitycli.project.hierarchy.override_values import FieldTypes, present_path


def instances_of(obj: UnityObject) -> list[PrefabInstance]:
    """Lists the instances that an object comes through, outermost first. A plain or an added object has none."""
    return [level.instance for level in obj.levels() if level.instance]


def enclosing_instance(target: GameObject) -> PrefabInstance | None:
    """Gives the instance of its own file that a GameObject is a member of, or was added to."""
    return next((each.instance for each in reversed(target.ancestry()) if each.instance), None)


def instance_rooted_at(target: GameObject) -> PrefabInstance | None:
    """Gives the outermost instance, nested ones included, whose root the GameObject is."""
    level: UnityObject | None = target
    while level and level.instance:
        if level.instance.root is level:
            return level.instance
        level = level.source
    return None


def innermost_id(obj: UnityObject) -> int | None:
    """Gives a member's id in the innermost prefab that can be read, or None if there is no such prefab."""
    for level in reversed(list(obj.levels())):
        if level.source and level.instance and level.instance.source:
            return level.instance.source.id_of(level.source)
    return None


def overriding_files(obj: UnityObject, property_path: str, field_types: FieldTypes) -> list[str]:
    """Lists the files that override a property, a part of it or what it is part of, innermost first."""
    return [
        level.instance.hierarchy.path
        for level in reversed(list(obj.levels()))
        if level.instance
        and any(
            paths_overlap(present_path(field_types, path), property_path) for path in level.instance.overrides_of(level)
        )
    ]
