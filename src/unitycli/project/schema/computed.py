"""Members that Unity does not store, and works out from serialized fields."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from unitycli.engine.catalog import port_type, unknown_property, value_type
from unitycli.engine.catalog.serialized import UNKNOWN
from unitycli.engine.values import ValueType
from unitycli.errors import invalid, not_found, suggestion
from unitycli.formats.unityyaml import value_at
from unitycli.project.schema.follow_ups import follow_sorting_layer, sorting_layers

if TYPE_CHECKING:
    from unitycli.project.schema.view import ObjectView

# A material's properties are listed by their own names instead.
SHADER_PROPERTIES = "m_SavedProperties"


class Computed(NamedTuple):
    type: str
    """A name that the catalog knows."""
    path: str
    """The serialized path that holds most of it."""
    read: Callable[["ObjectView"], Any]
    write: Callable[["ObjectView", Any], None]

    def port_type(self, view: "ObjectView") -> ValueType:
        return port_type(value_type(self.type, view.schema.version) or UNKNOWN)

    def part(self, view: "ObjectView", name: str, key: str) -> "Computed":
        """One component of a vector or a colour."""
        keys = self.port_type(view).fields
        if key not in keys:
            raise unknown_property(key, f"'{name}'", (), keys)
        return Computed(
            "float",
            self.path,
            lambda view: (self.read(view) or {}).get(key),
            lambda view, value: self.write(view, {**known(self.read(view), name), key: value}),
        )


def known(value: Any, name: str) -> Any:
    if value is None:
        raise not_found(f"The files do not show the present value of '{name}'. Set the whole of it.")
    return value


def _mapped(kind: str, path: str, forth: Callable[[Any], Any], back: Callable[[Any], Any]) -> Computed:
    """A member that is a function of one stored value."""
    return Computed(
        kind,
        path,
        lambda view: None if (stored := view.get(path)) is None else forth(stored),
        lambda view, value: view.put(path, back(value)),
    )


def _bits(bits: int) -> Computed:
    def write(view: "ObjectView", frozen: bool) -> None:
        others = known(view.get("m_Constraints"), "constraints") & ~bits
        view.put("m_Constraints", others | bits if frozen else others)

    return Computed("bool", "m_Constraints", lambda view: view.get("m_Constraints") & bits == bits, write)


def _level(curve: str, low: float, high: float) -> Computed:
    """An audio setting that is stored as a curve from 0 to 1. Setting it flattens the curve."""
    return _mapped(
        "float",
        f"{curve}.m_Curve",
        lambda keys: round(low + (high - low) * keys[0]["value"], 5) if keys else low,
        lambda value: [{"time": 0.0, "value": max(0.0, (value - low) / (high - low))}],
    )


def _clip(view: "ObjectView") -> Computed:
    """Unity 6 keeps the clip in a field that also takes other kinds of audio."""

    def write(view: "ObjectView", clip: Any) -> None:
        view.put(path, clip)
        if path != "m_audioClip":
            view.put("m_audioClip", None)

    path = "m_Resource" if "m_Resource" in view.data else "m_audioClip"
    return Computed("AudioClip", path, lambda view: view.get(path) or view.get("m_audioClip"), write)


def _write_alignment(view: "ObjectView", value: int) -> None:
    view.put("m_HorizontalAlignment", value & 0xFF)
    view.put("m_VerticalAlignment", value & 0xFF00)
    view.put("m_textAlignment", 65535)


def _line_width(end: int) -> Computed:
    path = "m_Parameters.widthCurve.m_Curve"

    def read(view: "ObjectView") -> float | None:
        keys = view.get(path)
        return keys[-end]["value"] * view.get("m_Parameters.widthMultiplier") if keys else None

    def write(view: "ObjectView", width: float) -> None:
        multiplier = known(view.get("m_Parameters.widthMultiplier"), "widthMultiplier")
        keys = known(view.get(path), "widthCurve") or [{"time": 0.0, "value": 1.0}]
        if len(keys) == 1:
            keys = [{**keys[0], "time": 0.0}, {**keys[0], "time": 1.0}]
        keys[-end]["value"] = width / (multiplier or 1)
        view.put(path, keys)

    return Computed("float", path, read, write)


def _line_colour(end: int) -> Computed:
    path = "m_Parameters.colorGradient"

    def keys(view: "ObjectView") -> list[str] | None:
        """A gradient counts its colour keys and its alpha keys apart, and stores them in the same slots."""
        counts = [view.get(f"{path}.m_Num{part}Keys") if end else 1 for part in ("Color", "Color", "Color", "Alpha")]
        if None in counts:
            return None
        return [f"{path}.key{(count or 2) - 1}.{channel}" for count, channel in zip(counts, "rgba", strict=True)]

    def read(view: "ObjectView") -> dict[str, float] | None:
        colour = {key[-1]: view.get(key) for key in keys(view) or ()}
        return None if not colour or None in colour.values() else colour

    def write(view: "ObjectView", colour: dict[str, float]) -> None:
        for key in known(keys(view), "colorGradient"):
            view.put(key, colour[key[-1]])

    return Computed("Color", path, read, write)


def _sorting_layer_name() -> Computed:
    def read(view: "ObjectView") -> str | None:
        return {number: name for name, number in sorting_layers(view).items()}.get(view.get("m_SortingLayerID"))

    def write(view: "ObjectView", name: str) -> None:
        layers = sorting_layers(view)
        if name not in layers:
            message = f"There is no sorting layer '{name}'.{suggestion(name, layers)}"
            raise invalid("sortingLayerName", message, supported=list(layers))
        view.put("m_SortingLayerID", layers[name])
        follow_sorting_layer(view)

    return Computed("string", "m_SortingLayerID", read, write)


def _fixed_timestep(view: "ObjectView") -> Computed:
    """Newer versions store it as a count of ticks."""
    rate = value_at(view.data, ("Fixed Timestep", "m_Rate"))
    if rate is None:
        return _mapped("float", "Fixed Timestep", float, float)
    ticks = int(rate["m_Numerator"]) / int(rate["m_Denominator"])
    return _mapped("float", "Fixed Timestep.m_Count", lambda count: round(count / ticks, 7), lambda s: round(s * ticks))


def _write_wrap_mode(view: "ObjectView", mode: int) -> None:
    for axis in "UVW":
        view.put(f"textureSettings.wrap{axis}", mode)


def _write_obstacle_radius(view: "ObjectView", radius: float) -> None:
    view.put("m_Extents", {"x": radius, "z": radius})


def _scaled(factor: float) -> Callable[[dict[str, float]], dict[str, float]]:
    return lambda vector: {axis: length * factor for axis, length in vector.items()}


def _members_of(name: str, view: "ObjectView") -> dict[str, Computed]:
    match name:
        case "UnityEngine.Rigidbody":
            return {"freezeRotation": _bits(112)}
        case "UnityEngine.Rigidbody2D":
            return {"freezeRotation": _bits(4), "isKinematic": _mapped("bool", "m_BodyType", (1).__eq__, int)}
        case "UnityEngine.AudioSource":
            return {
                "clip": _clip(view),
                "spatialBlend": _level("panLevelCustomCurve", 0, 1),
                "spread": _level("spreadCustomCurve", 0, 360),
                "reverbZoneMix": _level("reverbZoneMixCustomCurve", 0, 1),
            }
        case "UnityEngine.AudioLowPassFilter":
            return {"cutoffFrequency": _level("lowpassLevelCustomCurve", 10, 22000)}
        case "UnityEngine.Renderer" | "UnityEngine.Canvas" | "UnityEngine.Rendering.SortingGroup":
            return {"sortingLayerName": _sorting_layer_name()}
        case "UnityEngine.LineRenderer" | "UnityEngine.TrailRenderer":
            widths = {"startWidth": _line_width(0), "endWidth": _line_width(1)}
            return widths | {"startColor": _line_colour(0), "endColor": _line_colour(1)}
        case "UnityEngine.AI.NavMeshObstacle":
            return {
                "size": _mapped("Vector3", "m_Extents", _scaled(2), _scaled(0.5)),
                "height": _mapped("float", "m_Extents.y", lambda half: half * 2, lambda height: height / 2),
                "radius": Computed("float", "m_Extents", lambda view: view.get("m_Extents.x"), _write_obstacle_radius),
            }
        case "TMPro.TMP_Text":
            return _text_members(view)
        case "UnityEngine.TimeManager":
            return {"fixedDeltaTime": _fixed_timestep(view)}
        case "UnityEditor.TextureImporter":
            path = "textureSettings.wrapU"
            return {"wrapMode": Computed("TextureWrapMode", path, lambda view: view.get(path), _write_wrap_mode)}
        case "UnityEngine.Material":
            from unitycli.project.schema.materials import shader_properties

            return shader_properties(view)
    return {}


def _text_members(view: "ObjectView") -> dict[str, Computed]:
    def alignment(view: "ObjectView") -> int:
        return int(view.get("m_HorizontalAlignment") | view.get("m_VerticalAlignment"))

    members = {"alignment": Computed("TextAlignmentOptions", "m_HorizontalAlignment", alignment, _write_alignment)}
    if not view.has("m_enableWordWrapping"):
        members["enableWordWrapping"] = _mapped("bool", "m_TextWrappingMode", (1, 2).__contains__, int)
    return members


def computed_members(view: "ObjectView") -> dict[str, Computed]:
    names = (*reversed(view.described.bases), view.described.full_name)
    return {member: computed for name in names for member, computed in _members_of(name, view).items()}
