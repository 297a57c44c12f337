"""Translates property types and values between the package's JSON and the port."""

import math
from typing import Any

from msgspec.structs import replace

from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.engine import catalog
from unitycli.engine.values import Kind, Managed, Ref, Value, ValueType
from unitycli.formats.unityyaml import format_float

COLOR32 = "Color32"
_NUMBERS = (Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.ENUM, Kind.LAYER_MASK)
_UNKNOWN = ValueType(Kind.UNKNOWN)


def float32(sent: float | str) -> float:
    """Gives a 32-bit float in the fewest digits, as files have it. Mono may send two more."""
    if isinstance(sent, int) and abs(sent) < 1e7:
        return float(sent)
    return float(format_float(float(sent)))


class ValueCodec:
    """The translation for one call, in one version of Unity."""

    def __init__(self, ids: EditorIds, version: catalog.UnityVersion) -> None:
        self._ids = ids
        self.version = version
        # The struct type of each class that has been seen in a [SerializeReference] field.
        self.managed: dict[str, ValueType] = {}

    def type_of(self, shape: dict[str, Any]) -> ValueType:
        """Gives the type that a shape from the package describes."""
        kind, name = Kind(shape["kind"]), shape["name"]
        element = self.type_of(shape["element"]) if "element" in shape else None
        fields = {key: self.type_of(inner) for key, inner in shape.get("fields", {}).items()}
        if element:
            name = element.name + "[]"
        elif kind is Kind.STRUCT and "m_PersistentCalls" in fields:
            name = "UnityEngine.Events.UnityEvent"
        elif kind is Kind.ENUM or kind is Kind.STRUCT:
            name = name.replace("+", ".")
        found = ValueType(kind, name, shape.get("members", {}), shape["flags"], element, fields)
        if kind is not Kind.STRUCT or not name.startswith("UnityEngine."):
            return found
        short = name.rpartition(".")[2]
        known = catalog.value_type(short, self.version)
        return refined(replace(found, name=short), catalog.port_type(known) if known else None)

    def decode(self, sent: Any, kind: ValueType, nodes: NodeRows) -> Value:
        """Gives the port's form of a value. `nodes` has the hierarchy paths of the reply that it came in."""
        if sent is None or kind.kind in (Kind.STRING, Kind.OPAQUE, Kind.UNKNOWN):
            return sent  # type: ignore[no-any-return]
        match kind.kind:
            case Kind.ARRAY if isinstance(sent, str):  # a summary of one that is too long
                return sent
            case Kind.INT if kind.name == "ulong":
                return int(sent) % 2**64
            case Kind.BOOL:
                return bool(sent)
            case Kind.FLOAT:
                return float(sent) if kind.name == "double" else float32(sent)
            case Kind.REFERENCE:
                return nodes.ref(sent)
            case Kind.ARRAY:
                return [self.decode(item, kind.element or _UNKNOWN, nodes) for item in sent]
            case Kind.MANAGED if "shape" not in sent:
                return Managed(sent["type"], {})
            case Kind.MANAGED:
                held = self.managed[sent["type"]] = replace(self.type_of(sent["shape"]), name=sent["type"])
                return Managed(sent["type"], self._fields(sent["fields"], held, nodes))
            case Kind.STRUCT if kind.name == COLOR32:
                return {channel: round(part * 255) for channel, part in sent.items()}
            case Kind.STRUCT:
                return self._fields(sent, kind, nodes)
        return int(sent)

    def _fields(self, sent: dict[str, Any], kind: ValueType, nodes: NodeRows) -> dict[str, Value]:
        return {name: self.decode(inner, kind.fields.get(name, _UNKNOWN), nodes) for name, inner in sent.items()}

    def encode(self, value: Any, kind: ValueType) -> Any:
        """Gives the package's form of a value."""
        match value:
            case Ref(guid=""):
                return {"id": self._ids.raw(value.id)}
            case Ref():
                return {"guid": value.guid, "fileId": value.file_id}
            case Managed():
                return {"type": value.type, "fields": self.encode(value.fields, self.managed.get(value.type, _UNKNOWN))}
            case list():
                return [self.encode(item, kind.element or _UNKNOWN) for item in value]
            case dict() if kind.name == COLOR32:
                return {channel: part / 255 for channel, part in value.items()}
            case dict():
                return {name: self.encode(inner, kind.fields.get(name, _UNKNOWN)) for name, inner in value.items()}
            case float() if math.isnan(value):
                return "NaN"
            case float() if math.isinf(value):
                return "Infinity" if value > 0 else "-Infinity"
            case int() if value >= 1 << 63:  # a ulong travels as a long
                return value - (1 << 64)
        return value


def refined(live: ValueType, known: ValueType | None) -> ValueType:
    """Adds what the catalog knows to a type: native fields do not show that a number is an enum or a layer mask."""
    if known is None:
        return live
    if live.kind in _NUMBERS and known.kind in _NUMBERS:
        # The Editor's own enum is the one of its version.
        return replace(live, name=known.name) if live.kind is known.kind is Kind.ENUM else known
    if live.kind is not known.kind:
        return live
    if live.element:
        return replace(live, name=known.name, element=refined(live.element, known.element))
    if live.kind is Kind.STRUCT:
        fields = {name: refined(inner, known.fields.get(name)) for name, inner in live.fields.items()}
        return replace(live, name=known.name, fields=fields)
    return live if live.name else known
