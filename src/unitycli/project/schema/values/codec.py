"""Turns serialized data into the port's values and back, by type."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

from msgspec import Struct

from unitycli.engine.catalog import SerializedField, SerializedType, UnityVersion
from unitycli.engine.catalog.serialized import COLOR32, LAYER_MASK, SERIALIZED_VERSION, UNKNOWN
from unitycli.engine.values import MAX_ARRAY_LENGTH, Managed, Ref, Value
from unitycli.errors import invalid
from unitycli.formats.unityyaml import NULL, FlowMap, Reference, walk
from unitycli.formats.unityyaml.managed_references import NULL_RID
from unitycli.project.schema.values import raw as raws
from unitycli.project.schema.values.inference import is_null_instance, refined
from unitycli.project.schema.values.managed_objects import ManagedObjects

# Managed objects can form chains and cycles. Past this depth, and on a second visit, only the class is given.
_MAX_MANAGED_DEPTH = 24


class RefTranslator(Protocol):
    """Translates between references as the object's file spells them and as the port does. Neither is null."""

    def to_ref(self, reference: Reference) -> Ref: ...

    def to_reference(self, ref: Ref) -> Reference: ...


class ElementWrite(Struct, frozen=True):
    """A write to one element of an array."""

    position: int
    value: Any


class LengthWrite(Struct, frozen=True):
    """A write to the length of an array."""

    length: int


def _number(raw: Any) -> int | float:
    """The number that text spells. Any other text reads as zero, as in Unity."""
    try:
        return -0.0 if raw == "-0" else int(raw)
    except (TypeError, ValueError):
        try:
            return float(raw)
        except (TypeError, ValueError):
            return 0


def _integer(raw: Any) -> int:
    number = _number(raw)
    return int(number) if abs(number) < 2**64 else 0


def channels(raw: Any) -> dict[str, int]:
    """The bytes of a Color32."""
    packed = _integer(raw.get("rgba")) if isinstance(raw, dict) else 0
    return {name: packed >> 8 * index & 0xFF for index, name in enumerate("rgba")}


class FieldCodec:
    """Converts the data of one object to values and back.

    `declared` gives the fields that a managed class has in its source. Without `has_defaults`, data that is absent is
    not known. With `partial`, the lengths of arrays are not known either.
    """

    def __init__(
        self,
        data: dict[str, Any],
        refs: RefTranslator,
        version: UnityVersion,
        declared: Callable[[str], SerializedType],
        *,
        has_defaults: bool,
        partial: bool,
    ) -> None:
        self._data, self._refs, self._version, self._declared = data, refs, version, declared
        self._has_defaults, self.partial = has_defaults and not partial, partial
        self._structs: dict[str, SerializedType] = {}

    @cached_property
    def managed(self) -> ManagedObjects:
        """The object's [SerializeReference] objects, with the writes so far."""
        return ManagedObjects(self._data)

    def struct_of(self, type_text: str) -> SerializedType:
        """The fields of a managed class: from its source, and from this object's instances of it."""
        if type_text not in self._structs:
            keys = [key for key in self.managed.all_keys() if self.managed.type_of(key) == type_text]
            samples = [self.managed.data_of(key) for key in keys]
            self._structs[type_text] = refined(self._declared(type_text), samples, "", self._version)
        return self._structs[type_text]

    def held(self, key: str) -> SerializedType:
        """The fields of one managed object."""
        return refined(self._declared(self.managed.type_of(key)), [self.managed.data_of(key)], "", self._version)

    def member(self, raw: Any, field: SerializedField) -> Any:
        """The data of a field, or what Unity would load in its absence."""
        found = raws.member_of(raw, field)
        if found is None and self._has_defaults and not field.optional:
            return raws.default_of(field)
        return found

    def decode(self, kind: SerializedType, raw: Any, visiting: tuple[str, ...] = ()) -> Value:
        """The value that `raw` holds. `visiting` has the keys of the managed objects that enclose it."""
        if raw is None:
            return None
        match kind.kind:
            case "bool":
                return raw in ("true", "yes") or _number(raw) != 0
            case "int" | "char" | "enum":
                return _integer(raw)
            case "float":
                return float(_number(raw))
            case "number":
                return _number(raw)
            case "string":
                return raw if isinstance(raw, str) else ""
            case "reference":
                return self._refs.to_ref(raw) if isinstance(raw, Reference) and not raw.is_null else None
            case "array":
                return [self.decode(kind.element or UNKNOWN, item, visiting) for item in raws.items_of(kind, raw)]
            case "struct":
                return self._decode_struct(kind, raw, visiting)
            case "managed":
                return self._decode_managed(raw, visiting)
            case "opaque":
                return f"{len(raw) // 2} bytes" if isinstance(raw, str) else f"{len(raw)} entries"
        return None

    def _decode_struct(self, kind: SerializedType, raw: Any, visiting: tuple[str, ...]) -> Value:
        if kind.name == LAYER_MASK:
            return _integer(raw.get("m_Bits") if isinstance(raw, dict) else raw) % 2**32
        if kind.name == COLOR32:
            return dict[str, Value](channels(raw))
        return self._decode_fields(kind, raw, visiting)

    def _decode_fields(self, kind: SerializedType, raw: Any, visiting: tuple[str, ...]) -> dict[str, Value]:
        members = ((field, self.member(raw, field)) for field in kind.fields if field.name != SERIALIZED_VERSION)
        return {field.name: self.decode(field.type, data, visiting) for field, data in members if data is not None}

    def _decode_managed(self, raw: Any, visiting: tuple[str, ...]) -> Managed | None:
        key = self.managed.key(raw)
        if key is None:
            return None
        if key in visiting or len(visiting) == _MAX_MANAGED_DEPTH:
            return Managed(self.managed.type_of(key), {})
        fields = self._decode_fields(self.held(key), self.managed.data_of(key), (*visiting, key))
        return Managed(self.managed.type_of(key), fields)

    def encode_member(self, field: SerializedField, value: Any, holder: Any) -> Any:
        """The new data of one field of `holder`."""
        if field.limits and isinstance(value, int | float):
            low, high = field.limits
            value = type(value)(min(max(value, low), high))
        return self.encode(field.type, value, self.member(holder, field))

    def encode(self, kind: SerializedType, value: Any, old: Any) -> Any:
        """The data that holds `value`. What `value` leaves out or does not change keeps its spelling in `old`."""
        if kind.kind == "unknown":
            kind = _type_by_value(value)
        match kind.kind:
            case "reference":
                return self._encode_reference(value, old)
            case "array":
                return self._encode_array(kind, value, old)
            case "struct":
                return self._encode_struct(kind, value, old)
            case "managed":
                return self._encode_managed(value, old)
            case "opaque":
                return old
        text = raws.scalar(kind, value)
        was_float = kind.kind == "float" and isinstance(old, str) and _is_numeral(old)
        if was_float and raws.scalar(kind, float(old)) == text:
            return old
        return text

    def _encode_reference(self, value: Ref | Reference | None, old: Any) -> Any:
        if value is None:
            return old if is_null_instance(old) else NULL
        if isinstance(value, Reference):
            return value
        new = self._refs.to_reference(value)
        # The `type` of an asset that is not on disk could only be guessed.
        return self._saved_references.get(new[:2], new) if value.missing else new

    @cached_property
    def _saved_references(self) -> dict[tuple[int, str], Reference]:
        return {value[:2]: value for _, value in walk(self._data) if isinstance(value, Reference)}

    def _encode_array(self, kind: SerializedType, value: Any, old: Any) -> Any:
        element = kind.element or UNKNOWN
        items = list(raws.items_of(kind, old))
        is_map = _is_map(element, items)
        if isinstance(value, ElementWrite):
            items += [None] * (value.position + 1 - len(items))
            before = items[value.position]
            if is_map:
                before = _same_entry(value.value, before)
            items[value.position] = self.encode(element, value.value, before)
        elif isinstance(value, LengthWrite):
            items = self._resized(element, items, value.length)
        else:
            items += [None] * (len(value) - len(items))
            if is_map:
                items = list(map(_same_entry, value, items))
            items = [self._element(element, item, before) for item, before in zip(value, items, strict=False)]
        # Some of the engine's own arrays of numbers are lists.
        return items if old and isinstance(old, list) else raws.from_items(kind, items)

    def _element(self, element: SerializedType, value: Any, old: Any) -> Any:
        return self.encode(element, value, raws.blank(element) if old is None else old)

    def _resized(self, element: SerializedType, items: list[Any], length: int) -> list[Any]:
        if not 0 <= length <= MAX_ARRAY_LENGTH:
            raise invalid("value", f"The size of an array must be from 0 to {MAX_ARRAY_LENGTH:,}.")
        if length <= len(items) or self.partial:
            return items[:length] + [None] * (length - len(items))
        # Like SerializedProperty.arraySize, it repeats the last element.
        filler = items[-1] if items and items[-1] is not None else raws.blank(element)
        if filler is None:
            raise invalid("value", "Nothing shows the type of this array's elements. Set the whole array instead.")
        return items + [filler] * (length - len(items))

    def _encode_struct(self, kind: SerializedType, value: Any, old: Any) -> Any:
        if kind.name == LAYER_MASK and isinstance(value, int):
            value = {"m_Bits": value % 2**32}
        elif kind.name == COLOR32 and "rgba" not in value:
            if old is None and len(value) < 4:
                raise invalid("value", "The files do not show the other channels of this colour. Set the whole of it.")
            value = {"rgba": int.from_bytes(bytes((channels(old) | value).values()), "little")}
        result = old
        if not isinstance(old, dict):
            result = FlowMap() if kind.inline else {}
        fields = {field.name: field for field in kind.fields}
        order = list(fields)
        for name, member in value.items():
            field = fields.get(name) or SerializedField(name, UNKNOWN, optional=True)
            result = raws.with_member(result, field, self.encode_member(field, member, result), order)
        return result

    def _encode_managed(self, value: Managed | None, old: Any) -> Any:
        key = self.managed.key(old)
        if value is None:
            return {"rid": NULL_RID}
        if key is not None and self.managed.type_of(key) == value.type:
            self.managed.update(key, self._encode_struct(self.held(key), value.fields, self.managed.data_of(key)))
            return old
        kind = self.struct_of(value.type)
        return self.managed.add(value.type, self._encode_struct(kind, value.fields, raws.blank(kind)))


def _is_map(element: SerializedType, items: list[Any]) -> bool:
    """Whether the array is a map, such as a material's floats: a list in which each element has a key of its own."""
    has_many_keys = not element.name and len(element.fields) > 1
    return has_many_keys and bool(items) and all(isinstance(item, dict) and len(item) == 1 for item in items)


def _same_entry(value: Any, old: Any) -> Any:
    """The old entry of a map if it has the same key as `value`, else an empty one."""
    return old if old and old.keys() == value.keys() else {}


def _is_numeral(text: str) -> bool:
    return text in ("0", "-0") or _number(text) != 0


def _type_by_value(value: Any) -> SerializedType:
    """The type that a value's own form suggests, for a field whose type is not known."""
    if value is None or isinstance(value, Ref):
        return SerializedType("reference", "")
    if isinstance(value, Managed):
        return SerializedType("managed", "")
    if isinstance(value, list | ElementWrite | LengthWrite):
        return SerializedType("array", "", UNKNOWN)
    return SerializedType("struct" if isinstance(value, dict) else "number", "")
