"""Follows a property path from a top-level field down to the value that it names."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from unitycli.engine.catalog import SerializedField, SerializedType, unknown_property
from unitycli.engine.catalog.members import is_array_size, no_such_element, null_has_no_members, pick
from unitycli.engine.catalog.serialized import COLOR32, PRIMITIVES, SERIALIZED_VERSION, UNKNOWN
from unitycli.engine.values import MAX_ARRAY_LENGTH, Managed
from unitycli.formats.unityyaml import PropertyPath, PropertyStep, format_property_path
from unitycli.formats.unityyaml.managed_references import OVERRIDE_ROOT
from unitycli.project.schema.values.codec import ElementWrite, FieldCodec, LengthWrite, channels
from unitycli.project.schema.values.raw import items_of


class ValueSite(NamedTuple):
    """Where a value is in an object: a top-level field, or something inside it."""

    field: SerializedField
    path: PropertyPath
    """As an override would name it."""
    type: SerializedType
    raw: Any
    enclose: Callable[[Any], Any]
    """Turns a value for this site into a write to the whole field that changes nothing else."""

    def below(self, steps: PropertyPath, kind: SerializedType, raw: Any, wrap: Callable[[Any], Any]) -> "ValueSite":
        """The site that is `steps` further down. `wrap` turns a value for it into a value for this site."""
        return ValueSite(self.field, (*self.path, *steps), kind, raw, lambda value: self.enclose(wrap(value)))


def follow_path(codec: FieldCodec, site: ValueSite, steps: Sequence[PropertyStep]) -> ValueSite:
    """The site that `steps` lead to from `site`."""
    for at, step in enumerate(steps):
        if site.type.kind != "array":
            if site.type.kind == "managed":
                site = enter_managed(codec, site)
            site = _member(codec, site, step)
        elif is_array_size(steps[at:]):
            size = None if site.raw is None else str(len(items_of(site.type, site.raw)))
            return site.below(("Array", "size"), PRIMITIVES["int"], size, LengthWrite)
        else:
            site = _element(site, step, codec.partial)
    return site


def enter_managed(codec: FieldCodec, site: ValueSite) -> ValueSite:
    """The site of the object that a managed field holds."""
    key = codec.managed.key(site.raw)
    if key is None:
        raise null_has_no_members(_label(site))
    type_text = codec.managed.type_of(key)
    held = site.below((), codec.held(key), codec.managed.data_of(key), lambda value: Managed(type_text, value))
    return held._replace(path=(OVERRIDE_ROOT, int(key))) if "rid" in site.raw else held


def _label(site: ValueSite) -> str:
    return format_property_path(site.path, short=True)


def _element(site: ValueSite, step: PropertyStep, partial: bool) -> ValueSite:
    items = items_of(site.type, site.raw)
    length = MAX_ARRAY_LENGTH if partial else len(items)
    if isinstance(step, str) or not 0 <= step < length:
        raise no_such_element(_label(site), step, len(items))
    raw = items[step] if step < len(items) else None
    return site.below((step,), site.type.element or UNKNOWN, raw, lambda value: ElementWrite(step, value))


def _member(codec: FieldCodec, site: ValueSite, step: PropertyStep) -> ValueSite:
    if site.type.name == COLOR32 and step in ("r", "g", "b", "a"):
        raw = None if site.raw is None else str(channels(site.raw)[str(step)])
        return site.below((step,), PRIMITIVES["byte"], raw, lambda value: {step: value})
    fields = {field.name: field for field in site.type.fields if field.name != SERIALIZED_VERSION}
    names = [(name, name) for name in fields]
    names += [(alias, field.name) for field in fields.values() for alias in field.aliases]
    name = pick(step, names) if isinstance(step, str) else None
    if name is None:
        raise unknown_property(str(step), f"'{_label(site)}'", (name for name, _ in names), fields)
    return site.below((name,), fields[name].type, codec.member(site.raw, fields[name]), lambda value: {name: value})
