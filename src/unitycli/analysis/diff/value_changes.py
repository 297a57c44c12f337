"""Compares the serialized data of two versions of an object, and puts values into words."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from unitycli.analysis.object_locations import class_name
from unitycli.engine.asset_types import IDS_PER_CLASS
from unitycli.engine.builtin_assets import built_in_asset
from unitycli.formats.unityyaml import FlowMap, PropertyPath, Reference
from unitycli.project import GameObject, Hierarchy, Project

_LONGEST = 300
# Aligning two lists can take quadratic time.
_LONGEST_ALIGNED = 5000


class DiffSide:
    """One side of a comparison."""

    def __init__(self, project: Project, hierarchy: Hierarchy) -> None:
        self._project = project
        self.hierarchy = hierarchy

    def comparable(self, value: Any) -> Any:
        """The fileID of a stripped document can change while it names the same object."""
        if isinstance(value, Reference):
            obj = self.hierarchy.resolve(value)
            return Reference(obj.key) if obj else value._replace(type=0)
        if isinstance(value, dict):
            return type(value)((key, self.comparable(member)) for key, member in value.items())
        return [self.comparable(item) for item in value] if isinstance(value, list) else value

    def words(self, value: Any) -> str:
        text = self._words(value)
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}... ({len(text)} characters)"

    def _words(self, value: Any) -> str:
        if isinstance(value, Reference):
            return self._reference(value)
        if isinstance(value, FlowMap):
            return "(" + ", ".join(map(self._words, value.values())) + ")"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key}: {self._words(member)}" for key, member in value.items()) + "}"
        return "[" + ", ".join(map(self._words, value)) + "]" if isinstance(value, list) else str(value)

    def _reference(self, reference: Reference) -> str:
        if reference.is_null:
            return "None"
        if not reference.guid:
            obj = self.hierarchy.get(reference.file_id)
            if obj is None:
                return f"Missing ({reference.file_id})"
            path = self.hierarchy.path_of(obj.owner) if obj.owner else ""
            return path if isinstance(obj, GameObject) else f"{path}#{class_name(self._project, obj)}"
        if built_in := built_in_asset(reference.guid, reference.file_id):
            return f"builtin:{built_in.name}"
        asset = self._project.database.path_of(reference.guid) or reference.guid
        return asset if reference.file_id % IDS_PER_CLASS == 0 else f"{asset}#{reference.file_id}"


def differences(old: Any, new: Any, path: PropertyPath = ()) -> Iterator[tuple[PropertyPath, Any, Any]]:
    """Path, old value and new value; None for a side that lacks it. A vector or colour is one value."""
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list):
        by_key = _by_key(old), _by_key(new)
        if by_key[0] is not None and by_key[1] is not None and by_key[0] != by_key[1]:
            yield from differences(*by_key, path)
        else:
            yield from _list_differences(old, new, path)
    elif type(old) is dict and type(new) is dict:
        for key in old | new:
            yield from differences(old.get(key), new.get(key), (*path, key))
    else:
        yield path, old, new


def _by_key(items: list[Any]) -> dict[str, Any] | None:
    """Materials write a dictionary as a list of one-key mappings, such as `- _Color: ...`."""
    merged = {key: value for item in items if type(item) is dict and len(item) == 1 for key, value in item.items()}
    return merged if len(merged) == len(items) and any(key.startswith("_") for key in merged or "_") else None


def _list_differences(old: list[Any], new: list[Any], path: PropertyPath) -> Iterator[tuple[PropertyPath, Any, Any]]:
    """An item that was put in or taken out is one change, not one for every item after it."""
    blocks: list[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if len(old) != len(new) and max(len(old), len(new)) <= _LONGEST_ALIGNED:
        blocks = list(SequenceMatcher(None, list(map(repr, old)), list(map(repr, new))).get_opcodes())
    for _, old_start, old_end, new_start, new_end in blocks:
        for offset, (before, after) in enumerate(zip_longest(old[old_start:old_end], new[new_start:new_end])):
            yield from differences(before, after, (*path, (old_start if after is None else new_start) + offset))
