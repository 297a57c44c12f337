"""Lists, reads and writes the properties of one serialized object."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from unitycli.engine.catalog import BOOKKEEPING, SCRIPT_CLASS_ID, Field, Type, port_type, unknown_property
from unitycli.engine.catalog.members import bookkeeping_property, pick
from unitycli.engine.values import Property, Value, ValueType
from unitycli.errors import ToolError, invalid, not_found
from unitycli.formats.unityyaml import PropertyPath, format_property_path, parse_property_path
from unitycli.formats.unityyaml.managed_references import OVERRIDE_ROOT
from unitycli.project.schema import computed
from unitycli.project.schema.codec import Codec, RefTranslator
from unitycli.project.schema.computed import Computed
from unitycli.project.schema.follow_ups import follow_up
from unitycli.project.schema.managed_classes import managed_class, managed_struct
from unitycli.project.schema.property_lookup import Place, descend, inside
from unitycli.project.schema.raw import member_of, packing, with_member
from unitycli.project.schema.shape import ClassLayout, Shape

if TYPE_CHECKING:
    from unitycli.project.schema import Schema


class ObjectView:
    """With `partial`, `data` has only the values that a file overrides in a model, and the others read as None."""

    def __init__(
        self, schema: "Schema", layout: ClassLayout, data: dict[str, Any], links: RefTranslator, partial: bool
    ) -> None:
        self.schema, self.data, self.described, self.links = schema, data, layout.described, links
        self._partial, self._order = partial, layout.order
        self._shape = Shape(layout, data, schema.version, partial)
        self._codec = Codec(
            data, links, schema.version, self._managed_struct, has_defaults=layout.has_defaults, partial=partial
        )

    def read_all(self) -> list[Property]:
        found = []
        for name in self._shape.names():
            field = None if name == computed.SHADER_PROPERTIES else self._shape.field(name, self.data)
            if field and (member_of(self.data, field) is not None or not (field.optional or self._partial)):
                found.append(self._property(self._shown_name(name), self._top(field)))
        if self._partial:
            return found
        derived = [self._named_or_none(name) for name in (*self.described.nested_aliases, *self._computed)]
        return list({prop.name: prop for prop in (*found, *filter(None, derived))}.values())

    def read(self, names: Sequence[str]) -> list[Property]:
        return [self._property(*self._locate(name)) for name in names]

    def write(self, values: Sequence[tuple[Property, Value]]) -> dict[str, Any]:
        """Gives the object's new data."""
        for prop, value in values:
            _, target = self._locate(prop.name)
            if isinstance(target, Computed):
                # Some setters lose detail, as when one flattens a curve.
                if value != self._value_of(target) or self._partial:
                    target.write(self, value)
                continue
            if target.field.optional and member_of(self.data, target.field) is None:
                self.schema.warn(
                    f"The source on disk does not show whether Unity serializes '{prop.name}' of "
                    f"{self.described.name}. If it does not, it will drop the value."
                )
            before = self._codec.member(self.data, target.field)
            self._store(target, value)
            if self.data.get(target.field.name) != before:
                follow_up(self, target.field.name)
        return self._codec.managed.stored_in(self.data) if self.described.class_id == SCRIPT_CLASS_ID else self.data

    def packed_width(self, path: PropertyPath) -> tuple[int, bool] | None:
        """The width and sign of the elements, if the array at `path` is one that Unity writes as hex."""
        try:
            return packing(self._place(path).type)
        except ToolError:
            return None

    def managed_type(self, field: ValueType, class_name: str) -> ValueType:
        in_use = [self._codec.managed.type_of(key) for key in self._codec.managed.all_keys()]
        type_text = managed_class(self.schema.types, class_name, field.name, in_use)
        return replace(port_type(self._codec.struct_of(type_text)), name=type_text)

    def _managed_struct(self, type_text: str) -> Type:
        return managed_struct(self.schema.types, type_text)

    def has(self, name: str) -> bool:
        return self._shape.field(name, self.data) is not None

    def get(self, path: str) -> Any:
        """The value at a serialized path."""
        place = self._place(parse_property_path(path))
        return self._codec.decode(place.type, place.raw)

    def put(self, path: str, value: Any) -> None:
        """Sets a serialized path, and nothing else."""
        self._store(self._place(parse_property_path(path)), value)

    def _store(self, place: Place, value: Any) -> None:
        if place.type.kind == "opaque":
            raise invalid("property", f"'{place.field.name}' holds raw data, which cannot be set as a value.")
        if place.field.name == OVERRIDE_ROOT:
            self._codec.encode(place.field.type, place.enclose(value), place.field.default)
        else:
            encoded = self._codec.encode_member(place.field, place.enclose(value), self.data)
            self.data = with_member(self.data, place.field, encoded, self._order)

    @cached_property
    def _computed(self) -> dict[str, Computed]:
        return computed.computed_members(self)

    def _shown_name(self, name: str) -> str:
        return next(iter(self._shape.aliases(name)), name)

    def _top(self, field: Field) -> Place:
        return Place(field, (field.name,), field.type, self._codec.member(self.data, field), lambda value: value)

    def _property(self, name: str, target: Place | Computed) -> Property:
        if isinstance(target, Computed):
            return Property(name=name, path=target.path, type=target.port_type(self), value=self._value_of(target))
        return Property(
            name=name,
            path=format_property_path(target.path),
            type=port_type(target.type),
            value=self._codec.decode(target.type, target.raw),
            writable=target.type.kind != "opaque",
            is_field=self._shape.is_script_field(target.field.name),
        )

    def _value_of(self, member: Computed) -> Any:
        try:
            return member.read(self)
        except (TypeError, LookupError):
            # It is worked out from values that only the prefab's source has.
            if self._partial:
                return None
            raise

    def _named_or_none(self, name: str) -> Property | None:
        """A scripting name can stand for something that this object lacks, such as its first material."""
        try:
            return self._property(*self._locate(name))
        except ToolError as error:
            if error.code != "not_found":
                raise
            return None

    def _place(self, path: PropertyPath) -> Place:
        if path[0] == OVERRIDE_ROOT and len(path) > 1:
            return self._managed_place(path)
        field = self._shape.field(str(path[0]), self.data)
        if field is None:
            raise self._unknown(str(path[0]))
        return descend(self._codec, self._top(field), path[1:])

    def _managed_place(self, path: PropertyPath) -> Place:
        """An override names a managed object by its id, whichever field holds it."""
        holder = {"rid": str(path[1])}
        if self._codec.managed.key(holder) is None:
            raise not_found(f"{self.described.name} has no managed object with the id {path[1]}.")
        field = Field(OVERRIDE_ROOT, Type("managed", ""), holder)
        place = inside(self._codec, Place(field, path[:2], field.type, holder, lambda value: value))
        return descend(self._codec, place, path[2:])

    def _locate(self, given: str) -> tuple[str, Place | Computed]:
        """The name to show, and what it means."""
        # A key can itself look like a path, as `m_MeshMetrics[0]` does.
        head, *rest = (given,) if given in self.data else parse_property_path(given.strip())
        if head == OVERRIDE_ROOT:
            return given, self._place((head, *rest))
        meaning = self._meaning(str(head))
        if meaning in self._computed:
            computed = self._computed[meaning]
            for step in rest:
                computed = computed.part(self, meaning, str(step))
            return format_property_path((meaning, *rest)), computed
        if nested := self.described.nested_aliases.get(meaning):
            shown, start = meaning, parse_property_path(nested)
        else:
            shown, start = self._shown_name(meaning), (meaning,)
        place = self._place((*start, *rest))
        if not rest:
            return shown, place
        # What follows a managed field is shown as it was given, because the serialized path starts anew there.
        below = place.path[len(start) :] if place.path[0] == start[0] else rest
        return format_property_path((shown, *below), short=True), place

    def _meaning(self, name: str) -> str:
        """A computed member, a nested alias or a serialized name."""
        derived = (*self._computed, *self.described.nested_aliases)
        if exact := name if name in derived else self._shape.meaning(name):
            return exact
        names = self._shape.names()
        aliases = [(alias, field) for field in names for alias in self._shape.aliases(field)]
        if found := pick(name, [*((each, each) for each in (*derived, *names)), *aliases]):
            return found
        raise self._unknown(name)

    def _unknown(self, name: str) -> ToolError:
        if name in BOOKKEEPING:
            return bookkeeping_property(name)
        paths = [name for name in self._shape.names() if self.has(name)]
        aliases = [alias for path in paths for alias in self._shape.aliases(path)]
        names = [*self._computed, *self.described.nested_aliases, *aliases]
        return unknown_property(name, self.described.name, names, paths)
