"""Reads one property of very many objects, by working out each different stored value only once."""

from collections.abc import Hashable

from unitycli.analysis.query.selection import Match, last_changed
from unitycli.engine.values import Kind, Property, ValueType
from unitycli.errors import ToolError
from unitycli.project import Project, UnityObject

_PLAIN_KINDS = (Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.STRING, Kind.ENUM, Kind.LAYER_MASK, Kind.NUMBER)


def _is_plain(kind: ValueType) -> bool:
    """Tells whether a value of this type means the same in every object, as a reference does not."""
    return all(map(_is_plain, kind.fields.values())) if kind.kind is Kind.STRUCT else kind.kind in _PLAIN_KINDS


class StoredValues:
    """Reads plain stored properties within one file. It must not outlive a write."""

    def __init__(self, project: Project, name: str) -> None:
        self._properties, self._name = project.properties, name
        self._fields: dict[Hashable, str | None] = {}  # by class: the top-level field that holds the property
        self._by_object: dict[UnityObject, Property | None] = {}
        self._by_text: dict[Hashable, Property | None] = {}

    def read(self, match: Match) -> Property | None:
        """Gives the property, as the same object for the same value; None if it must be read the long way."""
        hierarchy, obj = match
        if (obj.origin is None and obj.script) or hierarchy.path.endswith(".meta"):
            return None
        # Of an object in a model only the overrides are known, so that it has fields and defaults of its own.
        sort = (obj.type, obj.is_partial)
        if sort not in self._fields:
            self._fields[sort] = self._properties.view(hierarchy, obj).field_holding(self._name)
        if (field := self._fields[sort]) is None:
            return None
        origin = last_changed(match)
        if origin.obj not in self._by_object:
            self._by_object[origin.obj] = self._from_field(origin, field)
        return self._by_object[origin.obj]

    def _from_field(self, match: Match, field: str) -> Property | None:
        hierarchy, obj = match
        field_types = None
        if obj.instance and obj.script:
            # The prefab and each override may have the field under another of its names.
            if obj.origin and obj.origin.field(field) is None:
                return None
            field_types = self._properties.field_types(hierarchy, obj)
        data = hierarchy.data(obj, [field], field_types)
        key = (obj.type, obj.is_partial, repr(data))
        if key not in self._by_text:
            self._by_text[key] = None
            if field in data or obj.is_partial:
                try:
                    (prop,) = self._properties.view_of_fields(*match, data).read([self._name])
                except ToolError:
                    return None
                self._by_text[key] = prop if _is_plain(prop.type) else None
        return self._by_text[key]
