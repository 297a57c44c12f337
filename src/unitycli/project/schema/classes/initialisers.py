"""Reads a field's initialiser as the default that Unity would write, without running it."""

import math
import re
from collections.abc import Mapping
from typing import Any

from unitycli.engine.catalog import SerializedType
from unitycli.engine.catalog.serialized import COLOR32, INTEGERS, LAYER_MASK, NO_DEFAULT, SERIALIZED_VERSION
from unitycli.formats.csharp import Constant, constant
from unitycli.formats.csharp.constants import ConstantLookup
from unitycli.formats.lazy_regex import lazy_regex

_NUMBERS: dict[str, Constant] = {
    "Mathf.Infinity": math.inf,
    "Mathf.NegativeInfinity": -math.inf,
    "Mathf.PI": math.pi,
    "Mathf.Epsilon": 1e-45,
    "float.PositiveInfinity": math.inf,
    "float.NegativeInfinity": -math.inf,
    "float.NaN": math.nan,
    "String.Empty": "",
    "Physics.DefaultRaycastLayers": ~4,
    "Physics.AllLayers": -1,
}
_VECTORS = {
    "zero": (0, 0, 0, 0),
    "one": (1, 1, 1, 1),
    "identity": (0, 0, 0, 1),
    "right": (1, 0, 0),
    "left": (-1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}
_COLOURS = {
    "white": (1, 1, 1, 1),
    "black": (0, 0, 0, 1),
    "clear": (0, 0, 0, 0),
    "red": (1, 0, 0, 1),
    "green": (0, 1, 0, 1),
    "blue": (0, 0, 1, 1),
    "cyan": (0, 1, 1, 1),
    "magenta": (1, 0, 1, 1),
    "yellow": (1, 235 / 255, 4 / 255, 1),
    "gray": (0.5, 0.5, 0.5, 1),
    "grey": (0.5, 0.5, 0.5, 1),
}
_NOTHING = lazy_regex(r"(?:null|default(?:\([^()]*\))?)!?")
_STATIC = lazy_regex(r"(?:UnityEngine\.)?(Vector[234](?:Int)?|Quaternion|Color)\.(\w+)(?:\s*\*\s*([\w.]+))?")
_CREATION = lazy_regex(r"(?:new\b\s*([\w.<>, ]*?)\s*(?:\((.*?)\)|\[([^\]]*)\])?)?\s*(?:\{(.*)\})?", re.DOTALL)
_TOKEN = lazy_regex(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*|/\*.*?\*/|.""", re.DOTALL)
# The structs whose constructors take their fields in order.
_POSITIONAL = lazy_regex(r"UnityEngine\.(Vector[234](Int)?|Quaternion|Color|Rect|RectInt|RectOffset)")
_MAX_ELEMENTS = 10_000


class _NotConstant(Exception):
    pass


def default_from(text: str, kind: SerializedType, lookup: ConstantLookup) -> Any:
    """The value of an initialiser in the catalog's form, or NO_DEFAULT if only running it would tell."""
    try:
        return _value(text, kind, _first_of(_NUMBERS, lookup))
    except (_NotConstant, RecursionError):
        return NO_DEFAULT


def _first_of(values: Mapping[str, Constant], lookup: ConstantLookup) -> ConstantLookup:
    """A lookup that tries `values` first. A name may be qualified further than its key there."""

    def value(name: str) -> Constant:
        key = ".".join(name.split(".")[-2:])
        return values[key] if key in values else lookup(name)

    return value


def _split(text: str) -> list[str]:
    """Splits at the commas that are outside brackets and quotes, and drops comments."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        if depth < 0:
            raise _NotConstant
        if token == "," and depth == 0:
            items.append("")
        elif not token.startswith(("//", "/*")):
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def _value(text: str, kind: SerializedType, lookup: ConstantLookup) -> Any:
    if not text or _NOTHING.fullmatch(text):
        return None
    if kind.kind == "array":
        return _array(text, kind, lookup)
    if kind.name == LAYER_MASK and not text.startswith("new"):
        return _scalar(text, SerializedType("int", "int"), lookup)
    if kind.kind == "struct":
        return _struct(text, kind, lookup)
    return _scalar(text, kind, lookup)


def _scalar(text: str, kind: SerializedType, lookup: ConstantLookup) -> Any:
    enum = kind.name.rpartition(".")[2]
    value = constant(text, _first_of({f"{enum}.{name}": number for name, number in kind.members.items()}, lookup))
    if isinstance(value, str) and (kind.kind == "string" or (kind.kind == "char" and len(value) == 1)):
        return value
    if kind.kind in ("bool", "float") and isinstance(value, int | float):
        return value
    if kind.kind in ("int", "enum", "char") and isinstance(value, int):
        width, signed = INTEGERS[kind.storage]
        return int.from_bytes((value % 256**width).to_bytes(width), signed=signed)
    raise _NotConstant


def _array(text: str, kind: SerializedType, lookup: ConstantLookup) -> list[Any]:
    if re.fullmatch(r"(?:System\.)?Array\.Empty<.*>\(\)", text):
        return []
    creation = _CREATION.fullmatch(text)
    if creation is None or kind.element is None:
        raise _NotConstant
    _, capacity, length, items = creation.groups()
    if capacity and not isinstance(constant(capacity, lookup), int):
        raise _NotConstant
    if items is not None:
        return [_value(item, kind.element, lookup) for item in _split(items)]
    count = constant(length, lookup) if length else 0
    if not isinstance(count, int) or not 0 <= count <= _MAX_ELEMENTS:
        raise _NotConstant
    return [None] * count


def _static_value(static: re.Match[str], kind: SerializedType, lookup: ConstantLookup) -> Any:
    """The value of an expression such as `Color.red` or `Vector3.up * 2`."""
    class_name, member, factor_text = static.groups()
    numbers = (_COLOURS if class_name == "Color" else _VECTORS).get(member)
    factor = constant(factor_text, lookup) if factor_text else 1
    if numbers is None or not isinstance(factor, int | float):
        raise _NotConstant
    scaled = [number * factor for number in numbers]
    if class_name.startswith("Vector2"):
        scaled = scaled[:2]
    return _packed([round(part * 255) for part in scaled]) if kind.name == COLOR32 else scaled


def _struct(text: str, kind: SerializedType, lookup: ConstantLookup) -> Any:
    if static := _STATIC.fullmatch(text):
        return _static_value(static, kind, lookup)
    creation = _CREATION.fullmatch(text)
    if creation is None or not text.startswith("new"):
        raise _NotConstant
    class_name, arguments, _, assignments = creation.groups()
    default: dict[str, Any] = {}
    numbers_given = [_scalar(item, SerializedType("float", "float"), lookup) for item in _split(arguments or "")]
    if numbers_given:
        written = (class_name or kind.name).rpartition(".")[2]
        if written == "Color32" and len(numbers_given) == 4:
            bytes_given = [int(part) for part in numbers_given]
            return _packed(bytes_given) if kind.name == COLOR32 else [part / 255 for part in bytes_given]
        if not _POSITIONAL.fullmatch(kind.name) or (written == "Vector2" and len(numbers_given) != 2):
            raise _NotConstant
        if written == "Color":
            numbers_given.append(1)  # the alpha, in case it is left out
        names = [field.name for field in kind.fields if field.name != SERIALIZED_VERSION]
        default = dict(zip(names, numbers_given, strict=False))
    fields = {name: field for field in kind.fields for name in (field.name, *field.aliases)}
    for assignment in _split(assignments or ""):
        name, _, expression = (side.strip() for side in assignment.partition("="))
        if name not in fields:
            raise _NotConstant
        default[fields[name].name] = _value(expression, fields[name].type, lookup)
    return default


def _packed(channels: list[int]) -> dict[str, int]:
    return {"rgba": sum((part & 0xFF) << 8 * index for index, part in enumerate(channels))}
