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
        """Rewrites the references in a value so that they are equal if they name the same object.

        The fileID of a stripped document can change while it names the same object.
        """
        if isinstance(value, Reference):
            obj = self.hierarchy.resolve(value)
            return Reference(obj.key) if obj else value._replace(type=0)
        if isinstance(value, dict):
            return type(value)((key, self.comparable(member)) for key, member in value.items())
        return [self.comparable(item) for item in value] if isinstance(value, list) else value

    def words(self, value: Any) -> str:
        """Puts a value into words, with references by name. A long text is cut."""
        text = self._words(value)
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}... ({len(text)} characters)"

    def _words(self, value: Any) -> str:
        if isinstance(value, Reference):
            return self._reference(value)
        if isinstance(value, FlowMap):
            return "(" + ", ".join(map(self._words, value.values())) + ")"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key}: {self._words(member)}" for key, member in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self._words, value)) + "]"
        return str(value)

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
    """Yields the path, old value and new value of each difference; None for a side that lacks it.

    A vector or a colour is one value.
    """
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list):
        old_by_key, new_by_key = _by_key(old), _by_key(new)
        if old_by_key is not None and new_by_key is not None and old_by_key != new_by_key:
            yield from differences(old_by_key, new_by_key, path)
        else:
            yield from _list_differences(old, new, path)
    elif type(old) is dict and type(new) is dict:
        for key in old | new:
            yield from differences(old.get(key), new.get(key), (*path, key))
    else:
        yield path, old, new


def _by_key(items: list[Any]) -> dict[str, Any] | None:
    """Joins a list of one-key mappings, such as a material's `- _Color: ...`, into one. None for any other list."""
    merged = {key: value for item in items if type(item) is dict and len(item) == 1 for key, value in item.items()}
    if len(merged) != len(items):
        return None
    return merged if not merged or any(key.startswith("_") for key in merged) else None


def _list_differences(old: list[Any], new: list[Any], path: PropertyPath) -> Iterator[tuple[PropertyPath, Any, Any]]:
    """Aligns two lists, so that an item that was put in or taken out is one change, and not one for each after it."""
    blocks: list[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if len(old) != len(new) and max(len(old), len(new)) <= _LONGEST_ALIGNED:
        blocks = list(SequenceMatcher(None, list(map(repr, old)), list(map(repr, new))).get_opcodes())
    for _, old_start, old_end, new_start, new_end in blocks:
        for offset, (before, after) in enumerate(zip_longest(old[old_start:old_end], new[new_start:new_end])):
            start = old_start if after is None else new_start
            yield from differences(before, after, (*path, start + offset))
