"""Checks a caller's JSON against a property's type, and makes the value that a back end writes."""

import math
from functools import cached_property
from typing import Any

import msgspec

from unitycli.engine import geometry
from unitycli.engine.values import Kind, Managed, ObjectId, Ref, Value, ValueType
from unitycli.errors import ToolError, invalid, suggestion
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unquoted_json import parse_list
from unitycli.toolkit import as_json
from unitycli.toolkit.binding import as_boolean, as_items, as_number, as_text, unwrapped
from unitycli.tools.properties.presenting import present_ref
from unitycli.tools.properties.reference_targets import REFERENCE_KEYS, resolve_reference
from unitycli.tools.properties.unity_events import is_event, new_call, present_call
from unitycli.tools.summaries.scalars import short_name
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.layers import layer_index

_INTEGER_RANGES = {
    "sbyte": (-(2**7), 2**7),
    "byte": (0, 2**8),
    "short": (-(2**15), 2**15),
    "ushort": (0, 2**16),
    "char": (0, 2**16),
    "uint": (0, 2**32),
    "long": (-(2**63), 2**63),
    "ulong": (0, 2**64),
}
_HEX_COLOUR = lazy_regex(r"#([0-9a-fA-F]{6}(?:[0-9a-fA-F]{2})?)")
_WHOLE_STRUCTS = ("Vector2", "Vector3", "Vector4", "Vector2Int", "Vector3Int", "Quaternion", "Color", "Color32")
_COLOURS = ("Color", "Color32")
_NUMERIC = (Kind.FLOAT, Kind.INT, Kind.NUMBER)
# Unity itself stores these, as in a joint's break force, and we give them out as text.
_INFINITIES = ("Infinity", "-Infinity")
# All that an Editor tells of a missing object, which is not enough to write it back.
_LOST = Ref(missing=True)
_UNKNOWN = ValueType(Kind.UNKNOWN)


class Coercion:
    """Converts what a caller gives for one property of the object `owner`. The property holds `whole` now."""

    def __init__(self, area: Area, owner: ObjectId, whole: Value = None) -> None:
        self._area, self._owner, self._whole = area, owner, whole
        self._managed_types: dict[tuple[str, str], ValueType] = {}

    @cached_property
    def _held(self) -> dict[bytes, Value]:
        """Its references and listeners, by how they are shown. What is given back stays, even if it cannot be found."""
        held: dict[bytes, Value] = {}
        waiting = [self._whole]
        for value in waiting:
            if isinstance(value, Ref) and value != _LOST:
                held[_key(present_ref(value))] = value
            elif isinstance(value, list):
                waiting += value
            elif isinstance(value, Managed):
                waiting.append(value.fields)
            elif isinstance(value, dict):
                waiting += value.values()
                if "m_MethodName" in value and "m_CallState" in value and _is_writable(value):
                    held[_key(present_call(value, present_ref))] = value
        return held

    def _kept(self, given: Any, current: Value) -> Value:
        if not isinstance(given, dict):
            return None
        # Two things can look alike, so the one in this very member comes first.
        if isinstance(current, Ref) and current != _LOST and given == as_json(present_ref(current)):
            return current
        return self._held.get(_key(given))

    def value(self, given: Any, kind: ValueType, current: Value, label: str) -> Value:
        """Converts the whole value or a member of it, which holds `current` now. Errors name it as `label`."""
        if kind.kind is Kind.STRING:
            if isinstance(given, str | int | float):
                return as_text(given)
            raise _misfit(label, "text", given)
        given = unwrapped(given)
        if isinstance(given, str) and (kind.kind is Kind.ARRAY or _is_bracketed(given, kind)):
            given = parse_list(given)
        match kind.kind:
            case Kind.BOOL if (flag := as_boolean(given)) is not None:
                return flag
            case Kind.INT:
                return _integer(given, kind.name, label)
            case Kind.FLOAT | Kind.NUMBER if given == "NaN" and isinstance(current, float) and math.isnan(current):
                return current
            case Kind.FLOAT:
                return _float(given, kind.name, label)
            case Kind.NUMBER:
                return _untyped_number(given, label)
            case Kind.ENUM:
                return _enum(given, kind, label)
            case Kind.LAYER_MASK:
                return self._layer_mask(given, label)
            case Kind.REFERENCE:
                if isinstance(kept := self._kept(given, current), Ref) and self._may_stay(kept, kind, current):
                    return kept
                hint = current if isinstance(current, Ref) else None
                return resolve_reference(self._area, given, kind.name, hint, label)
            case Kind.ARRAY if isinstance(given, list):
                old = current if isinstance(current, list) else []
                element = kind.element or _UNKNOWN
                return [
                    self.value(item, element, old[min(index, len(old) - 1)] if old else None, f"{label}[{index}]")
                    for index, item in enumerate(given)
                ]
            case Kind.STRUCT:
                return self._struct(given, kind, current, label)
            case Kind.MANAGED:
                return self._managed(given, kind, current, label)
            case Kind.UNKNOWN:
                return self._by_shape(given, label)
            case Kind.OPAQUE:
                raise invalid(label, f"'{label}' holds {kind.name or 'raw'} data, which cannot be set as a value.")
        raise _misfit(label, "a list, such as [a, b]" if kind.kind is Kind.ARRAY else "true or false", given)

    def _may_stay(self, ref: Ref, kind: ValueType, current: Value) -> bool:
        """Tells whether a reference that was given back fits here. It may come from a member of another class."""
        is_known = kind.name and ref.type and ref is not current
        return not is_known or self._area.editor.types.is_a(ref.type, kind.name) is not False

    def _layer_mask(self, given: Any, label: str) -> int:
        if isinstance(number := as_number(given), int) and -(2**31) <= number < 2**32:
            return number % 2**32
        layers = as_items(given)
        if layers is None or not all(isinstance(layer, str | int) for layer in layers):
            raise _misfit(label, "a list of layer names, Everything, Nothing or a bit mask", given)
        mask = 0
        for layer in layers:
            word = str(layer).strip().casefold()
            if word == "everything":
                mask |= 2**32 - 1
            elif word != "nothing":
                mask |= 1 << layer_index(self._area.editor, layer, label)
        return mask

    def _struct(self, given: Any, kind: ValueType, current: Value, label: str) -> Value:
        if is_event(kind) and (isinstance(given, list) or (isinstance(given, dict) and "method" in given)):
            calls: list[Value] = []
            for index, each in enumerate(given if isinstance(given, list) else [given]):
                kept = self._kept(each, None)
                calls.append(kept if isinstance(kept, dict) else new_call(self._area, each, f"{label}[{index}]"))
            return {"m_PersistentCalls": {"m_Calls": calls}}
        if _is_curve(kind) and isinstance(given, list):
            given = {"m_Curve": [_keyframe(key, f"{label}[{index}]") for index, key in enumerate(given)]}
        name = short_name(kind.name)
        members = given if isinstance(given, dict) else _positional(given, kind, label)
        old = current if isinstance(current, dict) else {}
        values: dict[str, Value] = {}
        if name in _COLOURS and "a" in kind.fields:
            values["a"] = 255 if name == "Color32" else 1.0
        for key, member in members.items():
            field = _field_name(key, kind, label)
            values[field] = self.value(member, kind.fields[field], old.get(field), f"{label}.{key}")
        if name in _WHOLE_STRUCTS and (absent := [field for field in kind.fields if field not in values]):
            hint = f"To change one part, set '{label}.{next(iter(kind.fields))}'."
            raise invalid(label, f"'{label}' is a {name}, and {', '.join(absent)} is missing. {hint}")
        return values

    def _managed(self, given: Any, kind: ValueType, current: Value, label: str) -> Value:
        if given is None:
            return None
        members = {"$type": given} if isinstance(given, str) else given
        if not isinstance(members, dict):
            raise _misfit(label, 'an object with "$type" and its fields, or null', given)
        held = current if isinstance(current, Managed) else None
        class_name = members.get("$type") or (held and held.type)
        if not isinstance(class_name, str):
            raise invalid(label, f"'{label}' is empty, so give the class to put in it as \"$type\".")
        if (key := (kind.name, class_name)) not in self._managed_types:
            self._managed_types[key] = self._area.editor.properties.managed_type(self._owner, kind, class_name)
        fields_type = self._managed_types[key]
        old = held.fields if held and held.type == fields_type.name else None
        fields = self._struct({key: value for key, value in members.items() if key != "$type"}, fields_type, old, label)
        assert isinstance(fields, dict)
        return Managed(fields_type.name, fields)

    def _by_shape(self, given: Any, label: str) -> Value:
        """With no type to go by, JSON's own types decide, and only an object can be a reference."""
        if isinstance(given, list):
            return [self._by_shape(item, f"{label}[{index}]") for index, item in enumerate(given)]
        if isinstance(given, dict) and not given.keys() & (REFERENCE_KEYS - {"name", "path", "target"}):
            if "component" not in given:
                return {key: self._by_shape(member, f"{label}.{key}") for key, member in given.items()}
        elif isinstance(given, str) and given.startswith(("Assets/", "Packages/")):
            raise invalid(label, f"Nothing shows whether '{label}' is text or a reference. Use {{\"asset\": ...}}.")
        if given is None or isinstance(given, dict):
            return resolve_reference(self._area, given, "", None, label)
        return given if isinstance(given, str) else _untyped_number(given, label)


def _is_writable(call: dict[str, Any]) -> bool:
    return _LOST not in (call.get("m_Target"), call.get("m_Arguments", {}).get("m_ObjectArgument"))


def _key(shown: Any) -> bytes:
    return msgspec.json.encode(as_json(shown), order="sorted")


def _misfit(label: str, wanted: str, given: Any) -> ToolError:
    shown = msgspec.json.encode(given).decode()[:80]
    return invalid(label, f"'{label}' takes {wanted}, not {shown}.", expectedType=wanted, actualValue=shown)


def _integer(given: Any, type_name: str, label: str) -> int:
    number = as_number(given)
    if number is None or abs(number - round(number)) > 1e-5:
        raise _misfit(label, "a whole number", given)
    low, end = _INTEGER_RANGES.get(type_name, (-(2**31), 2**31))
    if not low <= round(number) < end:
        raise _misfit(label, f"a whole number from {low} to {end - 1}", given)
    return round(number)


def _float(given: Any, type_name: str, label: str) -> float:
    if given in _INFINITIES:
        return float(given)
    number = as_number(given)
    if number is None:
        raise _misfit(label, "a number", given)
    if type_name != "double" and abs(number) > 3.4028235e38:
        raise _misfit(label, "a number that fits a 32-bit float", given)
    return float(number)


def _untyped_number(given: Any, label: str) -> int | float:
    if given in _INFINITIES:
        return float(given)
    number = as_number(given)
    if number is None:
        number = as_boolean(given)
    if number is None:
        raise _misfit(label, "a number or a boolean (its source is not on disk, so enum names are not known)", given)
    return int(number) if isinstance(number, int) else _float(number, "", label)


def _enum(given: Any, kind: ValueType, label: str) -> int:
    if isinstance(number := as_number(given), int):
        return _integer(number, "long", label)
    words = as_items(given.replace("|", ",") if isinstance(given, str) else given)
    if words is None or (len(words) != 1 and not kind.flags):
        raise _misfit(label, f"one of {', '.join(kind.members)}", given)
    value = 0
    for word in (str(word).strip() for word in words):
        folded = word.replace(" ", "").casefold()
        matches = [word] if word in kind.members else [name for name in kind.members if name.casefold() == folded]
        if not matches:
            message = f"'{word}' is not a {short_name(kind.name)}.{suggestion(word, kind.members)}"
            raise invalid(label, message, supported=list(kind.members))
        value |= kind.members[matches[0]]
    return value


def _is_bracketed(given: str, kind: ValueType) -> bool:
    """Tells whether text is a list in brackets. With no type to go by, it may as well be text."""
    return given.startswith("[") and kind.kind in (Kind.STRUCT, Kind.LAYER_MASK, Kind.ENUM)


def _is_curve(kind: ValueType) -> bool:
    return short_name(kind.name) == "AnimationCurve"


def _keyframe(given: Any, label: str) -> Any:
    """Reads a key as `new Keyframe` takes it: time and value, and perhaps both slopes."""
    if not isinstance(given, list):
        return given
    if len(given) not in (2, 4):
        raise _misfit(label, "[time, value] or [time, value, inSlope, outSlope]", given)
    return dict(zip(("time", "value", "inSlope", "outSlope"), [*given, 0, 0], strict=False))


def _positional(given: Any, kind: ValueType, label: str) -> dict[str, Any]:
    """Reads the members of a struct of numbers from an array, from Euler angles or from `#RRGGBB`."""
    name, fields = short_name(kind.name), list(kind.fields)
    if name in _COLOURS and isinstance(given, str) and (colour := _HEX_COLOUR.fullmatch(given.strip())):
        given = [byte if name == "Color32" else byte / 255 for byte in bytes.fromhex(colour[1])]
    items = as_items(given)
    if items is None or not all(field.kind in _NUMERIC for field in kind.fields.values()):
        raise _misfit(label, "a list of listeners" if is_event(kind) else f"an object with {', '.join(fields)}", given)
    if name == "Quaternion" and len(items) == 3:
        x, y, z = (_float(item, "", label) for item in items)
        items = list(geometry.from_euler((x, y, z)))
    if len(items) != len(fields) and not (name in _COLOURS and len(items) == 3):
        hexadecimal = " or #RRGGBB" if name in _COLOURS else ""
        raise _misfit(label, f"{len(fields)} numbers ({', '.join(fields)}){hexadecimal}", given)
    return dict(zip(fields, items, strict=False))


def _field_name(key: str, kind: ValueType, label: str) -> str:
    if key in kind.fields:
        return key
    matches = [field for field in kind.fields if _bare(field) == _bare(key)]
    if len(matches) != 1:
        message = f"'{label}' has no member '{key}'.{suggestion(key, kind.fields)}"
        raise invalid(label, message, members=list(kind.fields))
    return matches[0]


def _bare(name: str) -> str:
    return name.removeprefix("m_").removeprefix("<").removesuffix(">k__BackingField").casefold()
