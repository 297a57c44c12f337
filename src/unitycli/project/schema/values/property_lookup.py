"""Finds what a property's name or path means in one object."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from unitycli.engine.catalog import SerializedField, SerializedType, unknown_property
from unitycli.engine.catalog.members import no_such_element, null_has_no_members, pick
from unitycli.engine.catalog.serialized import COLOR32, PRIMITIVES, SERIALIZED_VERSION, UNKNOWN
from unitycli.engine.values import MAX_ARRAY_LENGTH, Managed
from unitycli.formats.unityyaml import PropertyPath, PropertyStep, format_property_path
from unitycli.formats.unityyaml.managed_references import OVERRIDE_ROOT
from unitycli.project.schema.values.codec import Codec, Item, Length, channels
from unitycli.project.schema.values.raw import items_of

_SIZE = ("array", "size")


class Place(NamedTuple):
    """A top-level field, or something inside it."""

    field: SerializedField
    path: PropertyPath
    """As an override would name it."""
    type: SerializedType
    raw: Any
    enclose: Callable[[Any], Any]
    """Turns a value for this place into a write to the whole field that changes nothing else."""

    def below(self, steps: PropertyPath, kind: SerializedType, raw: Any, wrap: Callable[[Any], Any]) -> "Place":
        return Place(self.field, (*self.path, *steps), kind, raw, lambda value: self.enclose(wrap(value)))


def descend(codec: Codec, place: Place, steps: Sequence[PropertyStep]) -> Place:
    rest = list(steps)
    while rest:
        step = rest.pop(0)
        if place.type.kind == "array":
            if (str(step).casefold(), *(str(later).casefold() for later in rest)) == _SIZE:
                size = None if place.raw is None else str(len(items_of(place.type, place.raw)))
                return place.below(("Array", "size"), PRIMITIVES["int"], size, Length)
            place = _element(place, step, codec.partial)
        else:
            place = _member(codec, inside(codec, place) if place.type.kind == "managed" else place, step)
    return place


def inside(codec: Codec, place: Place) -> Place:
    """The object that a managed field holds."""
    key = codec.managed.key(place.raw)
    if key is None:
        raise null_has_no_members(_label(place))
    type_text = codec.managed.type_of(key)
    held = place.below((), codec.held(key), codec.managed.data_of(key), lambda value: Managed(type_text, value))
    return held._replace(path=(OVERRIDE_ROOT, int(key))) if "rid" in place.raw else held


def _label(place: Place) -> str:
    return format_property_path(place.path, short=True)


def _element(place: Place, step: PropertyStep, partial: bool) -> Place:
    items = items_of(place.type, place.raw)
    if isinstance(step, str) or not 0 <= step < (MAX_ARRAY_LENGTH if partial else len(items)):
        raise no_such_element(_label(place), step, len(items))
    raw = items[step] if step < len(items) else None
    return place.below((step,), place.type.element or UNKNOWN, raw, lambda value: Item(step, value))


def _member(codec: Codec, place: Place, step: PropertyStep) -> Place:
    if place.type.name == COLOR32 and step in ("r", "g", "b", "a"):
        raw = None if place.raw is None else str(channels(place.raw)[str(step)])
        return place.below((step,), PRIMITIVES["byte"], raw, lambda value: {step: value})
    fields = {field.name: field for field in place.type.fields if field.name != SERIALIZED_VERSION}
    names = [(name, name) for name in fields] + [
        (alias, field.name) for field in fields.values() for alias in field.aliases
    ]
    name = pick(step, names) if isinstance(step, str) else None
    if name is None:
        raise unknown_property(str(step), f"'{_label(place)}'", (name for name, _ in names), fields)
    return place.below((name,), fields[name].type, codec.member(place.raw, fields[name]), lambda value: {name: value})
