"""Property values as results show them. What is shown can be given back to set the same value."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, UnsetType, field

from unitycli.engine.builtin_assets import built_in_asset
from unitycli.engine.values import Kind, Managed, Property, Ref, Value, ValueType
from unitycli.port import Editor
from unitycli.toolkit import InstanceId, Record
from unitycli.tools.properties.unity_events import is_event, present_event
from unitycli.tools.summaries.scalars import number, short_name
from unitycli.tools.targets.layers import shown_layers

_BRIEF_ITEMS = 32
_BRIEF_CHARACTERS = 1_000
_UNKNOWN = ValueType(Kind.UNKNOWN)
_TYPE_WORDS = {Kind.ENUM: "Enum", Kind.LAYER_MASK: "LayerMask"}


class PropertyRow(Record, kw_only=True):
    name: str
    type: str
    enum_type: str | UnsetType = UNSET
    member_kind: Literal["field", "property"]
    writable: bool
    supported: Annotated[bool, "false for raw data, such as a mesh's"]
    serialized_path: Annotated[str | UnsetType, "if it differs from the name"] = UNSET
    value: Any
    defined_in: Annotated[str | UnsetType, "with `origin`"] = UNSET
    overridden_in: Annotated[list[str] | UnsetType, "with `origin`, innermost first"] = UNSET


class ReferenceValue(Record, kw_only=True):
    """What a property points at: an object in an asset, or a GameObject or component beside the property's own."""

    asset: str | UnsetType = UNSET
    name: str | UnsetType = UNSET
    guid: str | UnsetType = UNSET
    file_id: str | UnsetType = field(default=UNSET, name="fileID")  # text, as most are too large for JSON numbers
    path: str | UnsetType = UNSET
    instance_id: InstanceId | UnsetType = UNSET
    type: str | UnsetType = UNSET
    missing: bool | UnsetType = UNSET


def property_row(editor: Editor, prop: Property, *, brief: bool = False) -> PropertyRow:
    """Describes a property. `brief` cuts long arrays and texts, for listings."""
    is_supported = prop.type.kind is not Kind.OPAQUE
    row = PropertyRow(
        name=prop.name,
        type=_type_word(prop.type),
        member_kind="field" if prop.is_field else "property",
        writable=prop.writable and is_supported,
        supported=is_supported,
        value=present_value(editor, prop.value, prop.type, brief=brief),
    )
    if prop.type.kind is Kind.ENUM:
        row.enum_type = prop.type.name
    if prop.path and prop.path != prop.name:
        row.serialized_path = prop.path
    return row


def _type_word(kind: ValueType) -> str:
    if kind.kind is Kind.ARRAY:
        return _type_word(kind.element or _UNKNOWN) + "[]"
    if kind.kind is Kind.STRUCT:
        if is_event(kind):
            return "UnityEvent"
        return kind.name.removeprefix("UnityEngine.") or "struct"
    if kind.kind in (Kind.REFERENCE, Kind.MANAGED, Kind.OPAQUE):
        return kind.name or kind.kind.value
    return _TYPE_WORDS.get(kind.kind, kind.kind.value)


def present_value(editor: Editor, value: Value, kind: ValueType = _UNKNOWN, *, brief: bool = False) -> Any:
    """Gives a value as results show it: JSON, in which each reference is a `ReferenceValue`."""
    match value:
        case bool() | None:
            return value
        case int() if kind.kind is Kind.ENUM:
            return _enum_names(value, kind)
        case int() if kind.kind is Kind.LAYER_MASK:
            return _layer_names(editor, value % 2**32)
        case int():
            return value if abs(value) <= 2**53 else str(value)
        case float():
            return number(value)
        case str() if brief and len(value) > _BRIEF_CHARACTERS:
            return {"$length": len(value), "$first": value[:_BRIEF_CHARACTERS]}
        case str():
            return value
        case Ref():
            return present_ref(value)
        case Managed():
            return {"$type": value.type.rpartition(" ")[2], **present_value(editor, value.fields, brief=brief)}
        case list():
            shown = value[:_BRIEF_ITEMS] if brief else value
            items = [present_value(editor, item, kind.element or _UNKNOWN, brief=brief) for item in shown]
            return items if len(shown) == len(value) else {"$length": len(value), "$first": items}
        case dict() if is_event(kind):
            return present_event(value, present_ref)
    return {
        key: present_value(editor, item, kind.fields.get(key, _UNKNOWN), brief=brief) for key, item in value.items()
    }


def present_ref(ref: Ref | None) -> ReferenceValue | None:
    """Describes a reference, and leaves out what is not known of it."""
    if ref is None:
        return None
    if built_in := built_in_asset(ref.guid, ref.file_id):
        return ReferenceValue(asset=f"builtin:{built_in.name}", type=short_name(built_in.type))
    shown = ReferenceValue(type=short_name(ref.type) or UNSET, missing=ref.missing or UNSET)
    if ref.guid:
        shown.asset, shown.name = ref.asset or UNSET, ref.name or UNSET
        shown.guid, shown.file_id = ref.guid, str(ref.file_id)
    else:
        shown.path, shown.instance_id = ref.path or UNSET, ref.id or UNSET
    return shown


def _enum_names(value: int, kind: ValueType) -> str | int:
    for name, number_of_name in kind.members.items():
        if number_of_name == value:
            return name
    bits = {bit: name for name, bit in reversed(kind.members.items()) if bit > 0 and bit.bit_count() == 1}
    present_bits = sorted(bit for bit in bits if value & bit)
    if kind.flags and value and sum(present_bits) == value:
        return ", ".join(bits[bit] for bit in present_bits)
    return value


def _layer_names(editor: Editor, mask: int) -> list[str | int]:
    if mask == 2**32 - 1:
        return ["Everything"]
    return [name or index for index, name in enumerate(shown_layers(editor)) if mask >> index & 1]
