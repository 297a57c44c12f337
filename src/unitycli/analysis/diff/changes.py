"""What differs between two versions of a scene, prefab or asset, in a person's terms. Objects are matched by id."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from unitycli.analysis.diff.revisions import Pair
from unitycli.analysis.diff.value_changes import DiffSide, differences
from unitycli.analysis.object_locations import class_name, location_of
from unitycli.analysis.own_files import has_hierarchy
from unitycli.engine.asset_types import extension_of
from unitycli.engine.class_ids import GAME_OBJECT
from unitycli.formats.unityyaml import (
    ARRAY_SIZE,
    Modification,
    Reference,
    UnityFile,
    as_list,
    format_property_path,
    property_steps,
    short_property_path,
    value_at,
)
from unitycli.project import GameObject, Hierarchy, HierarchyLoader, PrefabInstance, Project, UnityObject, descend

Change = dict[str, Any]

# These show as moves, additions and removals, or say nothing about the object.
_NOT_PROPERTIES = frozenset((
    "m_Component", "m_Children", "m_Father", "m_GameObject", "m_RootOrder", "m_CorrespondingSourceObject",
    "m_PrefabInstance", "m_PrefabAsset", "m_PrefabParentObject", "m_PrefabInternal", "serializedVersion",
))  # fmt: skip
_REMOVALS = ("m_RemovedComponents", "m_RemovedGameObjects")


def compare(project: Project, pair: Pair) -> list[Change]:
    """Both versions are built on the new side's prefabs, so that a change to one of those does not show here too."""
    earlier, later = pair.loaders or (project.loader,) * 2
    path, guid = pair.path, project.database.guid_of(pair.path)

    def version(data: bytes | None, asset: str) -> DiffSide:
        if has_hierarchy(asset) and extension_of(asset) == extension_of(path):
            return DiffSide(project, later.hierarchy(asset))
        file = UnityFile.new(path) if data is None else UnityFile.parse(data, path)
        return DiffSide(project, later.hierarchy_of(file, path, guid))

    old, new = map(version, (pair.old, pair.new), pair.assets)
    return list(_Comparison(project, old, new, earlier).changes())


class _Comparison:
    def __init__(self, project: Project, old: DiffSide, new: DiffSide, earlier: HierarchyLoader) -> None:
        self._project, self._old, self._new, self._earlier = project, old, new, earlier

    def changes(self) -> Iterator[Change]:
        old, new = self._old.hierarchy, self._new.hierarchy
        for target in old.walk():
            if not _twin(self._new, target) and (target.parent is None or _twin(self._new, target.parent)):
                yield self._whole("removed", self._old, self._new, target)
        yield from self._reordered(old.roots, new.roots)
        for target in new.walk():
            before = _twin(self._old, target)
            if isinstance(before, GameObject):
                yield from self._object(before, target)
            elif target.parent is None or _twin(self._old, target.parent):
                yield self._whole("added", self._new, self._old, target)
        loose = [[each for each in hierarchy.objects.values() if each.owner is None] for hierarchy in (old, new)]
        yield from self._parts(loose[0], loose[1], "added", "removed")

    def _whole(self, change: str, version: DiffSide, other: DiffSide, target: GameObject) -> Change:
        """An object with what came or went along with it."""
        row: Change = {"change": change, "object": version.hierarchy.path_of(target)}
        if target.is_instance_root and target.instance:
            row["prefab"] = target.instance.label
        else:
            row["components"] = [class_name(self._project, part) for part in target.components]
        if count := sum(not _twin(other, each) for each in descend(target.children)):
            row["descendants"] = count
        is_override = target.is_inherited or (target.parent and target.parent.instance)
        return row | ({"override": True} if is_override else {})

    def _object(self, before: GameObject, after: GameObject) -> Iterator[Change]:
        if before.name != after.name:
            yield self._row("renamed", self._new, after) | {"from": before.name, "to": after.name}
        if (before.parent and before.parent.key) != (after.parent and after.parent.key):
            paths = {"from": self._old.hierarchy.path_of(before), "to": self._new.hierarchy.path_of(after)}
            yield self._row("moved", self._new, after) | paths
        yield from self._properties(before, after)
        yield from self._parts(before.components, after.components, "component_added", "component_removed")
        yield from self._reordered(before.components, after.components)
        if after.is_instance_root and before.instance and after.instance:
            yield from self._instance(before.instance, after.instance)
        yield from self._reordered(before.children, after.children)

    def _parts(self, before: list[UnityObject], after: list[UnityObject], added: str, removed: str) -> Iterator[Change]:
        for part in before:
            if not _twin(self._new, part) and not _is_guess(part):
                yield self._row(removed, self._old, part, override=bool(part.owner and part.owner.instance))
        for part in after:
            if twin := _twin(self._old, part):
                yield from self._properties(twin, part)
            elif not _is_guess(part):
                yield self._row(added, self._new, part, override=bool(part.owner and part.owner.instance))

    def _reordered(self, before: list[Any], after: list[Any]) -> Iterator[Change]:
        """Only those that were dragged, and not all the others that made room for them."""
        if len(after) < 2:
            return
        places = {each.key: index for index, each in enumerate(before) if not _is_guess(each)}
        shared = [(index, each) for index, each in enumerate(after) if each.key in places]
        in_order = _longest_rising([places[each.key] for _, each in shared])
        for index, each in shared:
            if places[each.key] not in in_order:
                yield self._row("reordered", self._new, each) | {"from": places[each.key], "to": index}

    def _properties(self, before: UnityObject, after: UnityObject) -> Iterator[Change]:
        if after.instance or not before.document or not after.document:
            return
        if before.document.raw == after.document.raw:
            return
        ignored = _NOT_PROPERTIES | ({"m_Name"} if after.class_id == GAME_OBJECT else set())
        old, new = (
            {name: version.comparable(value) for name, value in document.read().items() if name not in ignored}
            for version, document in ((self._old, before.document), (self._new, after.document))
        )
        for path, was, now in differences(old, new):
            row = self._row("changed", self._new, after) | {"property": format_property_path(path, short=True)}
            yield row | self._sides(was, now)

    def _instance(self, before: PrefabInstance, after: PrefabInstance) -> Iterator[Change]:
        if before.guid != after.guid:
            yield self._row("source_changed", self._new, after.root) | {"from": before.label, "to": after.label}
            return
        if before.document.raw == after.document.raw:
            return
        for source_id in before.overrides | after.overrides:
            old, new = before.overrides.get(source_id, {}), after.overrides.get(source_id, {})
            member = after.member(source_id)
            # The overrides of an object that is gone do nothing.
            if member or after.source is None or after.source.opaque:
                for path in old | new:
                    yield from self._override(after, member, old.get(path), new.get(path))
        if after.source is None:
            removals = [
                {entry for name in _REMOVALS for entry in as_list(instance.read().get(name))}
                for instance in (before, after)
            ]
            for entry in sorted(removals[0] ^ removals[1]):
                change = "removed" if entry in removals[1] else "added"
                yield self._row(change, self._new, after.root, override=True) | {"part": str(entry.file_id)}

    def _override(
        self, instance: PrefabInstance, member: UnityObject | None, old: Modification | None, new: Modification | None
    ) -> Iterator[Change]:
        either = new or old
        assert either
        path, was, now = either.property_path, _value(self._old, old), _value(self._new, new)
        is_visible = member is not None and (member.owner is member or member.mount is None)
        if was == now or path == "m_RootOrder" or (path == "m_Name" and isinstance(member, GameObject)):
            return
        if (old is None or new is None) and member and member.source and instance.source:
            source = (self._earlier.source(instance.guid).hierarchy if old is None else None) or instance.source
            inherited = _inherited(instance, source, member.source.key, path)
            was, now = (inherited, now) if old is None else (was, inherited)
        change = "overridden" if old is None else "reverted" if new is None else "changed"
        row = self._row(change, self._new, member or instance.root, override=True)
        row |= {} if is_visible else {"part": str(either.target.file_id)}
        yield row | {"property": short_property_path(path)} | self._sides(was, now)

    def _sides(self, was: Any, now: Any) -> Change:
        sides = {"from": (self._old, was), "to": (self._new, now)}
        return {name: version.words(value) for name, (version, value) in sides.items() if value is not None}

    def _row(self, change: str, version: DiffSide, obj: UnityObject, *, override: bool = False) -> Change:
        place = location_of(self._project, version.hierarchy, obj)
        return {"change": change, **place} | ({"override": True} if override else {})


def _twin(version: DiffSide, obj: UnityObject) -> UnityObject | None:
    found = version.hierarchy.objects.get(obj.key)
    return found if found and (found.class_id == obj.class_id or (found.owner and obj.instance)) else None


def _is_guess(obj: UnityObject) -> bool:
    """A component inside a model is known only while the file happens to mention it."""
    return obj.origin is None and not isinstance(obj, GameObject)


def _value(version: DiffSide, override: Modification | None) -> Any:
    if override is None:
        return None
    return override.value if override.object_reference.is_null else version.comparable(override.object_reference)


def _inherited(instance: PrefabInstance, source: Hierarchy, key: int, path: str) -> Any:
    steps, obj = property_steps(path), source.get(key)
    data = source.data(obj, [str(step) for step in steps[:1]]) if obj else {}
    if steps[-2:] == ARRAY_SIZE:
        items = value_at(data, steps[:-2])
        return str(len(items)) if isinstance(items, list) else None
    value = value_at(data, steps)
    return instance.lift(value) if isinstance(value, Reference) else value


def _longest_rising(numbers: list[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        at = bisect_left(ends, number)
        previous[number] = ends[at - 1] if at else None
        ends[at : at + 1] = [number]
    chain, last = set(), ends[-1] if ends else None
    while last is not None:
        chain.add(last)
        last = previous[last]
    return chain
