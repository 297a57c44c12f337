"""A material's shader properties, by the shader's own names: `_BaseColor`, `_Metallic`, `_MainTex`, `_MainTex_ST`."""

from typing import TYPE_CHECKING, Any, NamedTuple

from unitycli.errors import ToolError
from unitycli.formats.unityyaml import as_read, as_reference, format_float, value_at
from unitycli.project.schema.computed import SHADER_PROPERTIES, Computed
from unitycli.project.schema.shaders import NO_TEXTURE, Shader, Shaders

if TYPE_CHECKING:
    from unitycli.project.schema.view import ObjectView

_TEXTURES = "m_TexEnvs"
_TYPES = {_TEXTURES: "Texture", "m_Ints": "int", "m_Floats": "float", "m_Colors": "Color"}


class _Slot(NamedTuple):
    """Which list holds a property, and its value in a material that does not list it."""

    list_name: str
    default: Any = None


def _entries(view: "ObjectView", list_name: str) -> list[dict[str, Any]]:
    entries = value_at(view.data, (SHADER_PROPERTIES, list_name))
    # Unity 5 wrote pairs as `first` and `second`. They stay within reach by their serialized paths.
    return [entry for entry in entries if len(entry) == 1] if isinstance(entries, list) else []


def _path(view: "ObjectView", name: str, slot: _Slot) -> str | None:
    at = next((index for index, entry in enumerate(_entries(view, slot.list_name)) if name in entry), None)
    return None if at is None else f"{SHADER_PROPERTIES}.{slot.list_name}.Array.data[{at}].{name}"


def _listed_path(view: "ObjectView", name: str, slot: _Slot) -> str:
    """Lists the property first if need be, in the order of names that Unity keeps."""
    if _path(view, name, slot) is None:
        entries = list(_entries(view, slot.list_name))
        at = next((index for index, entry in enumerate(entries) if min(entry) > name), len(entries))
        entries.insert(at, {name: as_read(NO_TEXTURE if slot.list_name == _TEXTURES else slot.default)})
        saved = view.data.get(SHADER_PROPERTIES) or {}
        if not isinstance(saved, dict):
            raise ToolError("unreadable_asset", f"The material's {SHADER_PROPERTIES} is damaged. Restore the file.")
        view.data = {**view.data, SHADER_PROPERTIES: {**saved, slot.list_name: entries}}
    return _path(view, name, slot) or ""


def _member(view: "ObjectView", name: str, slot: _Slot, kind: str, below: str, default: Any) -> Computed:
    def read_value(view: "ObjectView") -> Any:
        if path := _path(view, name, slot):
            value = view.get(path + below)
            return float(value) if kind == "float" else value
        # A variant takes what it does not list from its parent.
        return default if as_reference(view.data.get("m_Parent")).is_null else None

    def write_value(view: "ObjectView", value: Any) -> None:
        view.put(_listed_path(view, name, slot) + below, float(format_float(value)) if kind == "float" else value)

    return Computed(
        kind,
        (_path(view, name, slot) or f"{SHADER_PROPERTIES}.{slot.list_name}.{name}") + below,
        read_value,
        write_value,
    )


def _tiling(scale: Computed, offset: Computed) -> Computed:
    def read_value(view: "ObjectView") -> dict[str, float] | None:
        parts = (scale.read(view), offset.read(view))
        return (
            None if None in parts else dict(zip("xyzw", (part[axis] for part in parts for axis in "xy"), strict=True))
        )

    def write_value(view: "ObjectView", value: dict[str, float]) -> None:
        scale.write(view, {"x": value["x"], "y": value["y"]})
        offset.write(view, {"x": value["z"], "y": value["w"]})

    return Computed("Vector4", scale.path, read_value, write_value)


def _slots(view: "ObjectView") -> tuple[dict[str, _Slot], set[str]]:
    """The properties that can be set, and those among them that the shader is known to have."""
    reference = as_reference(view.data.get("m_Shader"))
    schema = view.schema
    shader = Shaders(schema.workspace, schema.database, schema.settings).of(reference) or Shader(reference)
    declared = {
        **dict.fromkeys(shader.textures, _Slot(_TEXTURES)),
        **{name: _Slot("m_Ints", number) for name, number in shader.integers.items()},
        **{name: _Slot("m_Floats", float(number)) for name, number in shader.floats.items()},
        **{name: _Slot("m_Colors", dict(zip("rgba", rgba, strict=True))) for name, rgba in shader.colors.items()},
    }
    path = view.schema.database.path_of(reference.guid) or ""
    # A material also keeps the values of every shader that it once had, which do nothing.
    if declared and path.endswith(".shader") and view.schema.workspace.exists(path):
        return declared, set(declared)
    saved = {name: _Slot(list_name) for list_name in _TYPES for entry in _entries(view, list_name) for name in entry}
    return saved | declared, set(declared)


def shader_properties(view: "ObjectView") -> dict[str, Computed]:
    slots, certain = _slots(view)
    members: dict[str, Computed] = {}
    mapping: dict[str, tuple[Computed, Computed]] = {}
    for name, slot in slots.items():
        is_texture = slot.list_name == _TEXTURES
        members[name] = _member(view, name, slot, _TYPES[slot.list_name], ".m_Texture" * is_texture, slot.default)
        if is_texture:
            mapping[name] = (
                _member(view, name, slot, "Vector2", ".m_Scale", {"x": 1.0, "y": 1.0}),
                _member(view, name, slot, "Vector2", ".m_Offset", {"x": 0.0, "y": 0.0}),
            )
            members[f"{name}_ST"] = _tiling(*mapping[name])

    def main(*names: str) -> str | None:
        return next((name for name in names if name in (certain or slots)), None)

    if colour := main("_BaseColor", "_UnlitColor", "_Color"):
        members["color"] = members[colour]
    if (texture := main("_BaseMap", "_BaseColorMap", "_UnlitColorMap", "_MainTex")) in mapping:
        members["mainTexture"] = members[texture]
        members["mainTextureScale"], members["mainTextureOffset"] = mapping[texture]
    return members
