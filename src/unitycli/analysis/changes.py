"""What differs between two versions of a scene, prefab or asset, in a person's terms. Objects are matched by id."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from unitycli.analysis.places import class_name, place_of
from unitycli.analysis.revisions import Pair
from unitycli.analysis.survey import has_hierarchy
from unitycli.analysis.value_changes import Version, differences
from unitycli.editor.asset_types import extension_of
from unitycli.editor.files.editor import FilesEditor
from unitycli.editor.files.objects.entities import GAME_OBJECT, Entity, GameObject, descend
from unitycli.editor.files.objects.fields import as_list
from unitycli.editor.files.objects.library import Library
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.prefabs.link import Link
from unitycli.editor.files.prefabs.merging import steps_of
from unitycli.unityyaml import (
    ARRAY_SIZE,
    Modification,
    Reference,
    UnityFile,
    format_property_path,
    short_property_path,
    value_at,
)

Change = dict[str, Any]

# These show as moves, additions and removals, or say nothing about the object.
_NOT_PROPERTIES = frozenset((
    "m_Component", "m_Children", "m_Father", "m_GameObject", "m_RootOrder", "m_CorrespondingSourceObject",
    "m_PrefabInstance", "m_PrefabAsset", "m_PrefabParentObject", "m_PrefabInternal", "serializedVersion",
))  # fmt: skip
_REMOVALS = ("m_RemovedComponents", "m_RemovedGameObjects")


def compare(files: FilesEditor, pair: Pair) -> list[Change]:
    """Both versions are built on the new side's prefabs, so that a change to one of those does not show here too."""
    earlier, later = pair.libraries or (files.objects.library,) * 2
    path, guid = pair.path, files.database.guid_of(pair.path)

    def version(data: bytes | None, asset: str) -> Version:
        if has_hierarchy(asset) and extension_of(asset) == extension_of(path):
            return Version(files, later.model(asset))
        file = UnityFile.new(path) if data is None else UnityFile.parse(data, path)
        return Version(files, later.model_of(file, path, guid))

    old, new = map(version, (pair.old, pair.new), pair.assets)
    return list(_Comparison(files, old, new, earlier).changes())


class _Comparison:
    def __init__(self, files: FilesEditor, old: Version, new: Version, earlier: Library) -> None:
        self._files, self._old, self._new, self._earlier = files, old, new, earlier

    def changes(self) -> Iterator[Change]:
        old, new = self._old.model, self._new.model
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
        loose = [[each for each in model.entities.values() if each.owner is None] for model in (old, new)]
        yield from self._parts(loose[0], loose[1], "added", "removed")

    def _whole(self, change: str, version: Version, other: Version, target: GameObject) -> Change:
        """An object with what came or went along with it."""
        row: Change = {"change": change, "object": version.model.path_of(target)}
        if target.is_instance_root and target.link:
            row["prefab"] = target.link.label
        else:
            row["components"] = [class_name(self._files, part) for part in target.components]
        if count := sum(not _twin(other, each) for each in descend(target.children)):
            row["descendants"] = count
        is_override = target.is_inherited or (target.parent and target.parent.link)
        return row | ({"override": True} if is_override else {})

    def _object(self, before: GameObject, after: GameObject) -> Iterator[Change]:
        if before.name != after.name:
            yield self._row("renamed", self._new, after) | {"from": before.name, "to": after.name}
        if (before.parent and before.parent.key) != (after.parent and after.parent.key):
            paths = {"from": self._old.model.path_of(before), "to": self._new.model.path_of(after)}
            yield self._row("moved", self._new, after) | paths
        yield from self._properties(before, after)
        yield from self._parts(before.components, after.components, "component_added", "component_removed")
        yield from self._reordered(before.components, after.components)
        if after.is_instance_root and before.link and after.link:
            yield from self._instance(before.link, after.link)
        yield from self._reordered(before.children, after.children)

    def _parts(self, before: list[Entity], after: list[Entity], added: str, removed: str) -> Iterator[Change]:
        for part in before:
            if not _twin(self._new, part) and not _is_guess(part):
                yield self._row(removed, self._old, part, override=bool(part.owner and part.owner.link))
        for part in after:
            if twin := _twin(self._old, part):
                yield from self._properties(twin, part)
            elif not _is_guess(part):
                yield self._row(added, self._new, part, override=bool(part.owner and part.owner.link))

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

    def _properties(self, before: Entity, after: Entity) -> Iterator[Change]:
        if after.link or not before.document or not after.document:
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

    def _instance(self, before: Link, after: Link) -> Iterator[Change]:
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
                {entry for name in _REMOVALS for entry in as_list(link.read().get(name))} for link in (before, after)
            ]
            for entry in sorted(removals[0] ^ removals[1]):
                change = "removed" if entry in removals[1] else "added"
                yield self._row(change, self._new, after.root, override=True) | {"part": str(entry.file_id)}

    def _override(
        self, link: Link, member: Entity | None, old: Modification | None, new: Modification | None
    ) -> Iterator[Change]:
        either = new or old
        assert either
        path, was, now = either.property_path, _value(self._old, old), _value(self._new, new)
        is_visible = member is not None and (member.owner is member or member.mount is None)
        if was == now or path == "m_RootOrder" or (path == "m_Name" and isinstance(member, GameObject)):
            return
        if (old is None or new is None) and member and member.source and link.source:
            source = (self._earlier.source(link.guid).model if old is None else None) or link.source
            inherited = _inherited(link, source, member.source.key, path)
            was, now = (inherited, now) if old is None else (was, inherited)
        change = "overridden" if old is None else "reverted" if new is None else "changed"
        row = self._row(change, self._new, member or link.root, override=True)
        row |= {} if is_visible else {"part": str(either.target.file_id)}
        yield row | {"property": short_property_path(path)} | self._sides(was, now)

    def _sides(self, was: Any, now: Any) -> Change:
        sides = {"from": (self._old, was), "to": (self._new, now)}
        return {name: version.words(value) for name, (version, value) in sides.items() if value is not None}

    def _row(self, change: str, version: Version, entity: Entity, *, override: bool = False) -> Change:
        place = place_of(self._files, version.model, entity)
        return {"change": change, **place} | ({"override": True} if override else {})


def _twin(version: Version, entity: Entity) -> Entity | None:
    found = version.model.entities.get(entity.key)
    return found if found and (found.class_id == entity.class_id or (found.owner and entity.link)) else None


def _is_guess(entity: Entity) -> bool:
    """A component inside a model is known only while the file happens to mention it."""
    return entity.origin is None and not isinstance(entity, GameObject)


def _value(version: Version, override: Modification | None) -> Any:
    if override is None:
        return None
    return override.value if override.object_reference.is_null else version.comparable(override.object_reference)


def _inherited(link: Link, source: Model, key: int, path: str) -> Any:
    steps, entity = steps_of(path), source.get(key)
    data = source.data(entity, [str(step) for step in steps[:1]]) if entity else {}
    if steps[-2:] == ARRAY_SIZE:
        items = value_at(data, steps[:-2])
        return str(len(items)) if isinstance(items, list) else None
    value = value_at(data, steps)
    return link.lift(value) if isinstance(value, Reference) else value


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
