"""A material's shader properties as members, by the shader's own names: `_BaseColor`, `_MainTex`, `_MainTex_ST`."""

from typing import Any, NamedTuple

from unitycli.engine.computed_members import MATERIAL_MEMBERS, ComputedMember, StoredFields
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import as_read, format_float, value_at
from unitycli.formats.unityyaml.lenient_fields import as_reference
from unitycli.project.schema.materials.shaders import NO_TEXTURE, Shader, Shaders

_SAVED = "m_SavedProperties"
_TEXTURES = "m_TexEnvs"
# The lists under m_SavedProperties, and the type of the values in each.
_LISTS = {_TEXTURES: "Texture", "m_Ints": "int", "m_Floats": "float", "m_Colors": "Color"}
# The type and the default of each field of a texture's entry.
_TEXTURE_FIELDS = {
    "m_Texture": ("Texture", None),
    "m_Scale": ("Vector2", {"x": 1.0, "y": 1.0}),
    "m_Offset": ("Vector2", {"x": 0.0, "y": 0.0}),
}


class _SavedProperty(NamedTuple):
    """A shader property, the list in which a material saves it, and its value in a material that does not."""

    name: str
    list_name: str
    default: Any = None

    def path(self, material: StoredFields) -> str | None:
        """The serialized path of its entry, if the material has one."""
        for index, entry in enumerate(_entries(material, self.list_name)):
            if self.name in entry:
                return f"{_SAVED}.{self.list_name}.Array.data[{index}].{self.name}"
        return None

    def add_to(self, material: StoredFields) -> None:
        """Adds its entry with the default value, in the order of names that Unity keeps."""
        entries = _entries(material, self.list_name)
        at = next((index for index, entry in enumerate(entries) if min(entry) > self.name), len(entries))
        entries.insert(at, {self.name: as_read(NO_TEXTURE if self.list_name == _TEXTURES else self.default)})
        saved = material.data.get(_SAVED) or {}
        if not isinstance(saved, dict):
            raise ToolError("unreadable_asset", f"The material's {_SAVED} is damaged. Restore the file.")
        material.data = {**material.data, _SAVED: {**saved, self.list_name: entries}}


def _entries(material: StoredFields, list_name: str) -> list[dict[str, Any]]:
    entries = value_at(material.data, (_SAVED, list_name))
    # Unity 5 wrote pairs as `first` and `second`. They stay within reach by their serialized paths.
    return [entry for entry in entries if len(entry) == 1] if isinstance(entries, list) else []


def _member(material: StoredFields, saved: _SavedProperty, texture_field: str = "m_Texture") -> ComputedMember:
    """The member for a property's value or, if it is a texture, for one field of its entry."""
    if saved.list_name == _TEXTURES:
        type_name, default = _TEXTURE_FIELDS[texture_field]
        below = f".{texture_field}"
    else:
        type_name, default, below = _LISTS[saved.list_name], saved.default, ""

    def read(material: StoredFields) -> Any:
        if path := saved.path(material):
            value = material.get(path + below)
            return float(value) if type_name == "float" and isinstance(value, int) else value
        # A variant takes what it does not list from its parent.
        return default if as_reference(material.data.get("m_Parent")).is_null else None

    def write(material: StoredFields, value: Any) -> None:
        if saved.path(material) is None:
            saved.add_to(material)
        if type_name == "float":
            value = float(format_float(value))
        material.put(f"{saved.path(material)}{below}", value)

    path = saved.path(material) or f"{_SAVED}.{saved.list_name}.{saved.name}"
    return ComputedMember(type_name, path + below, read, write)


def _scale_and_offset(material: StoredFields, texture: _SavedProperty) -> ComputedMember:
    """The `_ST` vector of a texture: its scale in x and y, and its offset in z and w."""
    scale, offset = _member(material, texture, "m_Scale"), _member(material, texture, "m_Offset")

    def read(material: StoredFields) -> dict[str, float] | None:
        size, shift = scale.read(material), offset.read(material)
        if size is None or shift is None:
            return None
        return {"x": size["x"], "y": size["y"], "z": shift["x"], "w": shift["y"]}

    def write(material: StoredFields, value: dict[str, float]) -> None:
        scale.write(material, {"x": value["x"], "y": value["y"]})
        offset.write(material, {"x": value["z"], "y": value["w"]})

    return ComputedMember("Vector4", scale.path, read, write)


def _declared_by(shader: Shader | None) -> dict[str, _SavedProperty]:
    if shader is None:
        return {}
    textures, floats, colors, integers = shader.properties
    declared = [
        *(_SavedProperty(name, _TEXTURES) for name in textures),
        *(_SavedProperty(name, "m_Ints", number) for name, number in integers.items()),
        *(_SavedProperty(name, "m_Floats", float(number)) for name, number in floats.items()),
        *(_SavedProperty(name, "m_Colors", dict(zip("rgba", rgba, strict=True))) for name, rgba in colors.items()),
    ]
    return {each.name: each for each in declared}


def _saved_in(material: StoredFields) -> dict[str, _SavedProperty]:
    return {
        name: _SavedProperty(name, list_name)
        for list_name in _LISTS
        for entry in _entries(material, list_name)
        for name in entry
    }


def shader_properties(material: StoredFields, shaders: Shaders) -> dict[str, ComputedMember]:
    """The members for a material's shader properties, and then `color`, `mainTexture` and the like."""
    reference = as_reference(material.data.get("m_Shader"))
    declared = _declared_by(shaders.of(reference))
    # A material also keeps the values of every shader that it once had, which do nothing.
    is_complete = bool(declared) and shaders.declares_all(reference)
    properties = declared if is_complete else _saved_in(material) | declared

    members = {}
    for name, saved in properties.items():
        members[name] = _member(material, saved)
        if saved.list_name == _TEXTURES:
            members[f"{name}_ST"] = _scale_and_offset(material, saved)

    in_use = declared or properties
    for name, main in MATERIAL_MEMBERS.items():
        chosen = next((in_use[each] for each in main.properties if each in in_use), None)
        if chosen is None:
            continue
        if not main.texture_field:
            members[name] = members[chosen.name]
        elif chosen.list_name == _TEXTURES:
            members[name] = _member(material, chosen, main.texture_field)
    return members
