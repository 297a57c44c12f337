"""Compares the serialized data of two versions of an object, and puts values into words."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from unitycli.analysis.object_locations import class_name
from unitycli.engine.asset_types import IDS_PER_CLASS
from unitycli.engine.builtin_assets import built_in_asset
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import FlowMap, PropertyPath, Reference, to_float32
from unitycli.project import GameObject, Hierarchy, Project

_LONGEST = 300
# Aligning two lists can take quadratic time.
_LONGEST_ALIGNED = 5000
# As Unity writes a float. `1.10` and `007` are not: they are text, such as a version.
_FLOAT = lazy_regex(r"-?(?=\.?\d)((?:0|[1-9]\d{0,38})?(?:\.\d{0,60}[1-9])?)(?:[eE][-+]\d{1,3})?")
# By a listener's mode.
_ARGUMENTS = {
    "2": "m_ObjectArgument", "3": "m_IntArgument", "4": "m_FloatArgument", "5": "m_StringArgument",
    "6": "m_BoolArgument",
}  # fmt: skip
_CALL_STATES = {"0": " (off)", "1": " (also in the Editor)"}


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

    def is_cut(self, value: Any) -> bool:
        return len(self._words(value)) > _LONGEST

    def _words(self, value: Any) -> str:
        if isinstance(value, Reference):
            return self._reference(value)
        if isinstance(value, FlowMap):
            return "(" + ", ".join(map(self._words, value.values())) + ")"
        if _is_listener(value):
            return self._listener(value)
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key}: {self._words(member)}" for key, member in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self._words, value)) + "]"
        return str(value)

    def _listener(self, call: dict[str, Any]) -> str:
        mode = str(call.get("m_Mode"))
        argument = call["m_Arguments"].get(_ARGUMENTS.get(mode), "<the event's value>" if mode == "0" else "")
        target, state = self._words(call.get("m_Target")), _CALL_STATES.get(str(call.get("m_CallState")), "")
        return f"{target}.{call['m_MethodName']}({self._words(argument)}){state}"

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


def _is_listener(value: Any) -> bool:
    return type(value) is dict and "m_MethodName" in value and isinstance(value.get("m_Arguments"), dict)


def is_same(old: Any, new: Any) -> bool:
    """Says whether two values are equal, or only spell the same 32-bit floats with more or fewer digits."""
    if old == new:
        return True
    if isinstance(old, FlowMap) and isinstance(new, FlowMap):
        return old.keys() == new.keys() and all(is_same(old[key], new[key]) for key in old)
    number = _float_spelled(old)
    return number is not None and number == _float_spelled(new)


def _float_spelled(text: Any) -> float | None:
    """Returns the 32-bit float that rounds to this text. A long integer or a double has digits that none has."""
    found = _FLOAT.fullmatch(text) if isinstance(text, str) else None
    if found is None:
        return None
    number, digits = to_float32(float(text)), len(found[1].replace(".", "").lstrip("0"))
    return number if float(f"{number:.{digits}g}") == float(text) else None


def leaves(value: Any, path: PropertyPath = ()) -> Iterator[tuple[PropertyPath, Any]]:
    """Yields the path of each single value within one. A vector, a listener and a list of plain values are single."""
    if type(value) is dict and not _is_listener(value):
        for key, member in value.items():
            yield from leaves(member, (*path, key))
    elif isinstance(value, list) and any(type(item) is dict for item in value):
        for step, item in (_by_key(value) or dict[Any, Any](enumerate(value))).items():
            yield from leaves(item, (*path, step))
    else:
        yield path, value


def differences(old: Any, new: Any, path: PropertyPath = ()) -> Iterator[tuple[PropertyPath, Any, Any]]:
    """Yields the path, old value and new value of each difference; None for a side that lacks it.

    A vector or a colour is one value.
    """
    if is_same(old, new):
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
