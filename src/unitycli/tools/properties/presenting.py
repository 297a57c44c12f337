"""Property values as results show them. What is shown can be given back to set the same value."""

from typing import Any

from unitycli.engine.builtin_assets import built_in_asset
from unitycli.engine.values import Kind, Managed, Property, Ref, Value, ValueType
from unitycli.port import Editor
from unitycli.toolkit import Result
from unitycli.tools.properties.unity_events import is_event, present_event
from unitycli.tools.targets.summaries import number, short_name

_BRIEF_ITEMS = 32
_BRIEF_CHARACTERS = 1_000
_UNKNOWN = ValueType(Kind.UNKNOWN)
_TYPE_WORDS = {Kind.ENUM: "Enum", Kind.LAYER_MASK: "LayerMask"}


def member(editor: Editor, prop: Property, *, brief: bool = False) -> Result:
    """`brief` cuts long arrays and texts, for listings; asking for the property by name gives all of it."""
    result: Result = {"name": prop.name, "type": type_word(prop.type)}
    if prop.type.kind is Kind.ENUM:
        result["enumType"] = prop.type.name
    result["memberKind"] = "field" if prop.is_field else "property"
    result["writable"] = prop.writable and prop.type.kind is not Kind.OPAQUE
    result["supported"] = prop.type.kind is not Kind.OPAQUE
    if prop.path and prop.path != prop.name:
        result["serializedPath"] = prop.path
    result["value"] = present(editor, prop.value, prop.type, brief=brief)
    return result


def type_word(kind: ValueType) -> str:
    if kind.kind is Kind.ARRAY:
        return type_word(kind.element or _UNKNOWN) + "[]"
    if kind.kind is Kind.STRUCT:
        return "UnityEvent" if is_event(kind) else kind.name.removeprefix("UnityEngine.") or "struct"
    if kind.kind in (Kind.REFERENCE, Kind.MANAGED, Kind.OPAQUE):
        return kind.name or kind.kind.value
    return _TYPE_WORDS.get(kind.kind, kind.kind.value)


def present(editor: Editor, value: Value, kind: ValueType = _UNKNOWN, *, brief: bool = False) -> Any:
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
            return {"$type": value.type.rpartition(" ")[2], **present(editor, value.fields, brief=brief)}
        case list():
            shown = value[:_BRIEF_ITEMS] if brief else value
            items = [present(editor, item, kind.element or _UNKNOWN, brief=brief) for item in shown]
            return items if len(shown) == len(value) else {"$length": len(value), "$first": items}
        case dict() if is_event(kind):
            return present_event(value, present_ref)
    return {key: present(editor, item, kind.fields.get(key, _UNKNOWN), brief=brief) for key, item in value.items()}


def present_ref(ref: Ref | None) -> Result | None:
    if ref is None:
        return None
    if built_in := built_in_asset(ref.guid, ref.file_id):
        return {"asset": f"builtin:{built_in.name}", "type": short_name(built_in.type)}
    if ref.guid:
        # As text, because most file ids are too large for JSON numbers.
        facts: Result = {"asset": ref.asset, "name": ref.name, "guid": ref.guid, "fileID": str(ref.file_id)}
    else:
        facts = {"path": ref.path, "instanceId": ref.id}
    facts |= {"type": short_name(ref.type), "missing": ref.missing}
    return {key: fact for key, fact in facts.items() if fact}


def _enum_names(value: int, kind: ValueType) -> str | int:
    for name, number_of_name in kind.members.items():
        if number_of_name == value:
            return name
    bits = {bit: name for name, bit in reversed(kind.members.items()) if bit > 0 and bit.bit_count() == 1}
    present_bits = sorted(bit for bit in bits if value & bit)
    return (
        ", ".join(bits[bit] for bit in present_bits) if kind.flags and value and sum(present_bits) == value else value
    )


def _layer_names(editor: Editor, mask: int) -> list[str | int]:
    if mask == 2**32 - 1:
        return ["Everything"]
    return [name or index for index, name in enumerate(editor.settings.layers()) if mask >> index & 1]
