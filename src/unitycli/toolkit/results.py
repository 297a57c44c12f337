"""How an action declares its result. Its JSON, the Python client's types, the docs and the place of ids follow."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Annotated, Any, Self, TypeAlias, cast, get_args, get_type_hints

from msgspec import UNSET, Struct, defstruct, to_builtins

from unitycli.engine.values import ObjectId
from unitycli.port import IdSlot

_IS_ID = object()
# The id of a GameObject or a component. An Editor's back end may replace it with a lasting one when the call commits.
InstanceId: TypeAlias = Annotated[ObjectId, _IS_ID]


class Record(Struct, rename="camel"):
    """A JSON object in a result. Its keys are its fields in order, in camelCase unless it says `rename=None`.

    A field that is `UNSET` is left out. `Annotated[int, "text"]` describes a field in the reference.
    One that extends a `kw_only` record must say `kw_only=True` too, or msgspec puts its keys before the inherited.
    """

    @classmethod
    def from_json(cls, data: Mapping[str, Any], /, **fields: Any) -> Self:
        """Makes one from a row that a lower layer gives as JSON, and any further `fields`. An unknown key raises."""
        names = _names_by_key(cls)
        return cls(**{names[key]: value for key, value in data.items()} | fields)


class Inline(Record):
    """Fields that several results share. They appear in the place of the result's field that holds them."""


class Result(Record):
    """What an action returns. The dispatcher puts `action` before its fields, and a write's files after them."""

    @property
    def has_failed(self) -> bool:
        """Whether the work went wrong, as when tests fail. The call is still `ok`, but the command line exits 3."""
        return False

    def to_dict(self) -> dict[str, Any]:
        """Gives its keys and values. The rows in them stay records, which encode faster than dicts."""
        return _spread(self)

    def id_slots(self, data: Any) -> Iterator[IdSlot]:
        """Finds the ids in `data`, which is this result's JSON."""
        return _id_slots(self, data)


class JsonResult(Result, kw_only=True):
    """A result that is JSON already, such as that of a custom tool."""

    data: dict[str, Any]
    failed: bool = False

    @property
    def has_failed(self) -> bool:
        return self.failed

    def to_dict(self) -> dict[str, Any]:
        return dict(self.data)

    def id_slots(self, data: Any) -> Iterator[IdSlot]:
        """Gives every number and text, since no type says where the tool has put the ids of its inner calls."""
        waiting = [data]
        for container in waiting:
            for key, value in container.items() if isinstance(container, dict) else enumerate(container):
                if isinstance(value, dict | list):
                    waiting.append(value)
                elif isinstance(value, int | str):
                    yield container, key


class InnerResult:
    """The result of one action within that of another, as in a batch. It is written as `data`, which is its JSON."""

    def __init__(self, result: Result, data: Any) -> None:
        self.result = result
        self.data = data


def as_json(value: Any) -> Any:
    """Gives a copy of a value in which each `Record` is a dict."""
    return to_builtins(value, enc_hook=_inner_data)


def _inner_data(value: Any) -> Any:
    if not isinstance(value, InnerResult):
        raise TypeError(f"A result cannot hold a {type(value).__name__}.")
    return value.data


def _spread(record: Record) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, key in zip(record.__struct_fields__, record.__struct_encode_fields__, strict=True):
        value = getattr(record, name)
        if isinstance(value, Inline):
            data |= _spread(value)
        elif value is not UNSET:
            data[key] = value
    return data


def _id_slots(value: Any, data: Any) -> Iterator[IdSlot]:
    """Walks a value and its JSON side by side, so it also finds the records in a field of type `Any`."""
    if isinstance(value, Record):
        for name, key in zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True):
            member = getattr(value, name)
            if member is UNSET:
                continue
            if name in _id_fields(type(value)):
                yield data, key
            else:
                yield from _id_slots(member, data if isinstance(member, Inline) else data[key])
    elif isinstance(value, InnerResult):
        yield from value.result.id_slots(data)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _id_slots(member, data[key])
    elif isinstance(value, list):
        for member, its_data in zip(value, data, strict=True):
            yield from _id_slots(member, its_data)


@lru_cache(maxsize=64)
def narrowed(record_type: type[Record], keys: tuple[str, ...]) -> type[Record]:
    """Makes a record type that has only these keys of another, in this order. It takes them by position."""
    hints, names = get_type_hints(record_type, include_extras=True), _names_by_key(record_type)
    fields = [(names[key], hints[names[key]]) for key in keys]
    return cast(type[Record], defstruct(record_type.__name__, fields, bases=(Record,), gc=False))


@cache
def _names_by_key(record_type: type[Record]) -> dict[str, str]:
    return dict(zip(record_type.__struct_encode_fields__, record_type.__struct_fields__, strict=True))


@lru_cache(maxsize=256)
def _id_fields(record_type: type) -> frozenset[str]:
    return frozenset(name for name, hint in get_type_hints(record_type, include_extras=True).items() if _is_id(hint))


def _is_id(hint: Any) -> bool:
    return hint is _IS_ID or any(map(_is_id, get_args(hint)))
