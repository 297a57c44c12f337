"""The values that a Unity YAML document holds. Scalars stay text, because only a field's type says what they mean."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias


class Reference(NamedTuple):
    """Names an object: `{fileID: N}` within a file, or `{fileID: N, guid: G, type: T}` in another."""

    file_id: int
    guid: str = ""
    type: int = 0

    @property
    def is_null(self) -> bool:
        return self.file_id == 0


NULL = Reference(0)


class FlowMap(dict[str, Any]):
    """A mapping that is written in braces. A vector or a colour is written that way even if it is a plain dict."""

    __slots__ = ()


class Quoted(str):
    """Text that is written in quotes even if it needs none, as Unity 6 does with some property paths."""

    __slots__ = ()


class Repeated(list[Any]):
    """Every value of a key that occurs more than once in one mapping, as in old materials."""

    __slots__ = ()


# A field's name or an item's index.
PropertyStep: TypeAlias = str | int
PropertyPath: TypeAlias = tuple[PropertyStep, ...]
# What can be written. A float is written as a 32-bit one; pass `format_double(x)` for more digits.
Writable: TypeAlias = str | bool | int | float | Reference | Mapping[str, Any] | Sequence[Any]

ABSENT: Any = object()


def value_at(value: Any, path: Sequence[PropertyStep], default: Any = None) -> Any:
    """Returns the part of parsed data that `path` names, or `default`."""
    for step in path:
        if isinstance(step, str):
            if not isinstance(value, dict) or step not in value:
                return default
            value = value[step]
        elif isinstance(value, list) and 0 <= step < len(value):
            value = value[step]
        else:
            return default
    return value


def walk(value: Any, path: PropertyPath = ()) -> Iterator[tuple[PropertyPath, str | Reference]]:
    """Yields every scalar and reference in parsed data, with its path."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from walk(member, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, (*path, index))
    else:
        yield path, value
