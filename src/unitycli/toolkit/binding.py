"""Turns the JSON that callers really send into an action's argument type.

msgspec's own lax mode refuses forms that callers rely on (`5` for a string, `2.5` for an integer, a vector in a
string), and its errors do not carry the parameter's name as data.
"""

import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect as types

from unitycli.errors import ToolError, invalid, missing, suggestion
from unitycli.toolkit.absolute_paths import from_root
from unitycli.toolkit.arguments import Role

ArgsT = TypeVar("ArgsT", bound=msgspec.Struct)

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class Parameter(NamedTuple):
    """One field of an argument type."""

    name: str  # on the wire
    attribute: str
    type: types.Type  # without None
    required: bool
    default: Any  # None if it has none
    description: str
    positional: bool
    pairs: bool
    aliases: tuple[str, ...]
    role: Role | None
    keeps_empty: bool  # an empty text is a value, and does not stand for an argument that was left out
    narrows: bool  # a call does more without it


@cache
def parameters(args_type: type[msgspec.Struct]) -> tuple[Parameter, ...]:
    info = types.type_info(args_type)
    assert isinstance(info, types.StructType)
    return tuple(_parameter(field) for field in info.fields)


@cache
def _indices(args_type: type[msgspec.Struct]) -> tuple[dict[str, int], frozenset[int]]:
    """Gives the index in `parameters` of each name and alias, and the indices of the required parameters."""
    listed = list(enumerate(parameters(args_type)))
    by_name = {name: index for index, each in listed for name in (each.name, *each.aliases)}
    return by_name, frozenset(index for index, each in listed if each.required)


def _parameter(field: types.Field) -> Parameter:
    meta = field.type if isinstance(field.type, types.Metadata) else types.Metadata(field.type)
    extra, kind = meta.extra or {}, meta.type
    if isinstance(kind, types.UnionType):
        options = tuple(option for option in kind.types if not isinstance(option, types.NoneType))
        kind = options[0] if len(options) == 1 else types.UnionType(options)
    if isinstance(kind, types.Metadata):
        kind = kind.type
    if limits := extra.get("limits"):
        kind = msgspec.structs.replace(kind, **limits)
    return Parameter(
        field.encode_name,
        field.name,
        kind,
        field.required,
        None if field.default in (msgspec.NODEFAULT, msgspec.UNSET) else field.default,
        (meta.extra_json_schema or {}).get("description", ""),
        extra.get("positional", False),
        extra.get("pairs", False),
        extra.get("aliases", ()),
        _role(meta),
        field.required or extra.get("keeps_empty", False),
        extra.get("narrows", False),
    )


def _role(kind: types.Type) -> Role | None:
    match kind:
        case types.Metadata():
            return (kind.extra or {}).get("role") or _role(kind.type)
        case types.UnionType():
            return _role(kind.types[0])
        case types.ListType():
            return _role(kind.item_type)
    return None


def bind(
    args_type: type[ArgsT], given: dict[str, Any], unknown: list[str], prefix: str = "", root: Path | None = None
) -> ArgsT:
    """Checks and converts a call's arguments. Each name that is not known adds a sentence to `unknown`.

    A null counts as absent, and so does the empty text with which models fill optional arguments; an `Any` field keeps
    both. Absolute asset paths are made relative to the project's `root`.
    """
    values = {}
    listed, (known, required) = parameters(args_type), _indices(args_type)
    for index in sorted(required.union([known[name] for name in given if name in known])):
        parameter = listed[index]
        label = prefix + parameter.name
        value = _given_value(parameter, given, label)
        if value is not msgspec.UNSET:
            value = _convert(value, parameter.type, label, unknown)
            if root and parameter.role is Role.ASSET_PATH:
                value = from_root(root, value)
            values[parameter.attribute] = value
        elif parameter.required:
            raise missing(label)
    unknown.extend(
        f"'{prefix}{name}' is not an argument of this action.{suggestion(name, known)}"
        for name, value in given.items()
        if name not in known and value not in (None, "")
    )
    return args_type(**values)


def refuse_empty_filters(args_type: type[msgspec.Struct], given: dict[str, Any]) -> None:
    """Raises if an argument that narrows the call is empty, as from an unset variable, and so would widen it."""
    for parameter in (each for each in parameters(args_type) if each.narrows):
        values = [given[name] for name in (parameter.name, *parameter.aliases) if given.get(name) is not None]
        if values and all(value in ("", [""]) for value in values):
            message = f"'{parameter.name}' is empty, which would widen what this call changes."
            raise invalid(parameter.name, f"{message} Give it a value, or leave it out. Nothing was changed.")


def _given_value(parameter: Parameter, given: dict[str, Any], label: str) -> Any:
    """Gives what the call has under the parameter's name or an alias, or `UNSET`."""
    names = (parameter.name, *parameter.aliases)
    found = [given[name] for name in names if name in given]
    if not isinstance(parameter.type, types.AnyType):
        filled = [value for value in found if value not in (None, "")]
        if not filled and parameter.keeps_empty and "" in found:
            return ""
        found = filled
    if not found:
        return msgspec.UNSET
    value, *others = found
    if others and any(other != value for other in others):
        raise invalid(label, f"{' and '.join(map(repr, names))} mean the same, but differ. Give only one.")
    return value


def json_type(kind: types.Type) -> str:
    """Gives the word that a descriptor has for a type."""
    match kind:
        case types.Metadata():
            return json_type(kind.type)
        case types.UnionType():
            return json_type(kind.types[0])
        case types.BoolType():
            return "boolean"
        case types.IntType():
            return "integer"
        case types.FloatType():
            return "number"
        case types.ListType() | types.TupleType():
            return "array"
        case types.StrType() | types.LiteralType():
            return "string"
    return "object"


def unwrapped(value: Any) -> Any:
    """Gives the array or object that a string holds as JSON, and anything else as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return msgspec.json.decode(value)
        except (msgspec.DecodeError, RecursionError):
            pass
    return value


def as_number(value: Any) -> float | int | None:
    """Reads a number, a boolean or numeric text as a number. Gives None for anything else, and for an infinity."""
    if isinstance(value, str):
        try:
            value = int(value) if value.strip().lstrip("+-").isdecimal() else float(value)
        except ValueError:
            return None
    if isinstance(value, int):
        return int(value) if value.bit_length() <= 128 else None
    return value if isinstance(value, float) and math.isfinite(value) else None


def as_boolean(value: Any) -> bool | None:
    if isinstance(value, str):
        return _BOOLEANS.get(value.strip().lower())
    number = as_number(value)
    return None if number is None else round(number) != 0


def as_text(value: str | float) -> str:
    """Writes a scalar as text, a whole number without a fraction: some JSON writers send layer 5 as `5.0`."""
    return str(int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value)


def as_list(given: Sequence[str] | str | None) -> list[str]:
    """Gives the words of an argument that takes one word or several."""
    if isinstance(given, str):
        return [given]
    return list(given or ())


def as_items(value: Any) -> list[Any] | None:
    """Reads an array, also from `[1, 2]` or `1,2` in a string. Gives None for anything else."""
    value = unwrapped(value)
    if isinstance(value, str):
        return value.strip().strip("()").split(",")
    return list(value) if isinstance(value, list | tuple) else None


def _convert(value: Any, kind: types.Type, name: str, unknown: list[str]) -> Any:
    match kind:
        case types.Metadata():
            return _convert(value, kind.type, name, unknown)
        case types.AnyType():
            return value
        case types.UnionType():
            return _convert_union(value, kind, name, unknown)
        case types.BoolType() if (flag := as_boolean(value)) is not None:
            return flag
        case types.IntType() | types.FloatType() if (number := as_number(value)) is not None:
            return _within(round(number) if isinstance(kind, types.IntType) else float(number), kind, name)
        case types.StrType() if isinstance(value, str | int | float):
            if kind.min_length and not str(value).strip():
                raise invalid(name, f"'{name}' may not be blank.")
            return as_text(value)
        case types.LiteralType() if isinstance(value, str | int | float):
            return _choice(as_text(value), kind, name)
        case types.TupleType() if axes := _by_axis(unwrapped(value), len(kind.item_types)):
            return _convert(axes, kind, name, unknown)
        case types.TupleType() if (items := as_items(value)) is not None and len(items) == len(kind.item_types):
            return tuple(_convert(item, part, name, unknown) for item, part in zip(items, kind.item_types, strict=True))
        case types.ListType() if isinstance(items := unwrapped(value), list | tuple):
            if kind.min_length and not items:
                raise invalid(name, f"'{name}' may not be empty.")
            return [_convert(item, kind.item_type, f"{name}[{index}]", unknown) for index, item in enumerate(items)]
        case types.DictType() if isinstance(members := unwrapped(value), dict):
            return {key: _convert(item, kind.value_type, f"{name}.{key}", unknown) for key, item in members.items()}
        case types.StructType() if isinstance(members := unwrapped(value), dict):
            return bind(kind.cls, members, unknown, f"{name}.")
    raise _wrong_type(value, kind, name)


def _by_axis(value: Any, count: int) -> list[Any]:
    """The parts of `{x, y, z}`, as results give a vector; empty for anything else."""
    parts = {key.lower(): part for key, part in value.items()} if isinstance(value, dict) else {}
    axes = "xyzw"[:count]
    return [parts[axis] for axis in axes] if parts.keys() == set(axes) else []


def _convert_union(value: Any, kind: types.UnionType, name: str, unknown: list[str]) -> Any:
    if value is None and kind.includes_none:
        return None
    options = [option for option in kind.types if not isinstance(option, types.NoneType)]
    for form in (unwrapped(value), value):
        for option in options:
            if json_type(option) == _JSON_TYPES.get(type(form)):
                return _convert(form, option, name, unknown)
    return _convert(value, options[0], name, unknown)


def _within(number: float, kind: types.IntType | types.FloatType, name: str) -> float:
    if kind.ge is not None and number < kind.ge:
        raise invalid(name, f"'{name}' must be at least {kind.ge}, not {number}.")
    if kind.gt is not None and number <= kind.gt:
        raise invalid(name, f"'{name}' must be above {kind.gt}, not {number}.")
    if kind.le is not None and number > kind.le:
        raise invalid(name, f"'{name}' must be at most {kind.le}, not {number}.")
    return number


def _choice(text: str, kind: types.LiteralType, name: str) -> Any:
    for choice in kind.values:
        if _folded(str(choice)) == _folded(text):
            return choice
    choices = [str(choice) for choice in kind.values]
    message = f"'{name}' must be one of {', '.join(choices)}, not '{text[:80]}'.{suggestion(text, choices)}"
    raise invalid(name, message, value=text[:80], supported=choices)


def _folded(choice: str) -> str:
    """`input-field` and `InputField` are `input_field`."""
    return re.sub(r"(?<=[a-z])[-_](?=[a-z])", "", choice.strip().casefold())


def _wrong_type(value: Any, kind: types.Type, name: str) -> ToolError:
    expected = json_type(kind)
    wanted = f"{len(kind.item_types)} numbers" if isinstance(kind, types.TupleType) else f"of type {expected}"
    shown = msgspec.json.encode(value).decode()[:80]
    actual = _JSON_TYPES.get(type(value), "null")
    message = f"'{name}' must be {wanted}, not {shown}."
    return invalid(name, message, expectedType=expected, actualType=actual, actualValue=shown)
