"""Finds the class and the serialized name of the property that a curve animates, from the name that a caller gives.

Unity ignores a curve whose name is wrong, and says nothing, so each name is checked against its class.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct

from unitycli.engine import catalog
from unitycli.engine.asset_types import SCRIPT_FILE_ID
from unitycli.engine.catalog import SerializedField, SerializedType, UnityClass, port_type
from unitycli.engine.class_ids import GAME_OBJECT, MONO_BEHAVIOUR, RECT_TRANSFORM, TRANSFORM
from unitycli.engine.prefabs import IMPORTED
from unitycli.engine.values import Kind, Property, ValueType
from unitycli.errors import ToolError, ambiguous, invalid, not_found, suggestion
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import NULL, Reference
from unitycli.project.animation.documents import AnimationAssets

ANIMATOR = 95
POSITION, QUATERNION, EULER, SCALE = "m_LocalPosition", "m_LocalRotation", "localEulerAnglesRaw", "m_LocalScale"
_POSE_NAMES = {
    POSITION: ("localPosition", "position"),
    EULER: ("localEulerAngles", "rotation", "eulerAngles"),
    QUATERNION: ("localRotation",),
    SCALE: ("localScale", "scale"),
}
_POSES = {name.casefold(): stored for stored, names in _POSE_NAMES.items() for name in (stored, *names)}
_ACTIVE = ("active", "activeself", "isactive", "m_isactive")
_UNNAMED_SCRIPT = lazy_regex(r"MonoBehaviour\(([0-9a-f]{32})(?::(-?\d{1,19}))?\)")
_MATERIAL_SLOT = lazy_regex(r"(?i)(?:shared)?material|(?:m_|shared)?materials(?:\.Array\.data)?\[(\d{1,4})\]")
_FLOAT, _BOOL = ValueType(Kind.FLOAT), ValueType(Kind.BOOL)
UNKNOWN = ValueType(Kind.UNKNOWN)


class AnimatedObject(Struct, frozen=True):
    """The GameObject that a curve is checked against."""

    path: str
    components: Sequence[str]  # full class names
    read: Callable[[str, str], Property]  # takes one of `components`, and a property's name


class Binding(Struct, frozen=True):
    """What one curve animates. `path` leads from the Animator to the object."""

    path: str
    class_id: int
    script: Reference
    attribute: str


def _vector(axes: str) -> ValueType:
    return ValueType(Kind.STRUCT, fields=dict.fromkeys(axes, _FLOAT))


def property_name(assets: AnimationAssets, binding: Binding) -> str:
    """Names what a curve animates, as `find_property` takes it."""
    attribute, (stem, dot, axis) = binding.attribute, binding.attribute.partition(".")
    if binding.class_id in (TRANSFORM, RECT_TRANSFORM) and stem in _POSE_NAMES:
        attribute = _POSE_NAMES[stem][0] + dot + axis
    if binding.class_id != MONO_BEHAVIOUR:
        entry = catalog.engine_class(binding.class_id)
        return f"{entry.name if entry else binding.class_id}.{attribute}"
    if binding.script.file_id != SCRIPT_FILE_ID:
        return f"MonoBehaviour({binding.script.guid}:{binding.script.file_id}).{attribute}"
    source = assets.database.path_of(binding.script.guid)
    if catalog.package_script(binding.script.guid, SCRIPT_FILE_ID) or (source and assets.workspace.exists(source)):
        return f"{assets.schema().script_name(binding.script)}.{attribute}"
    return f"MonoBehaviour({binding.script.guid}).{attribute}"


def find_property(
    assets: AnimationAssets, path: str, name: str, obj: AnimatedObject | None
) -> tuple[Binding, ValueType]:
    """Reads `Class.property`. The class may be left out for a pose, `active` and `sprite`, or if `obj` shows it."""
    first, _, rest = name.partition(".")
    if name.casefold() in _ACTIVE or (first == "GameObject" and rest.casefold() in _ACTIVE):
        return Binding(path, GAME_OBJECT, NULL, "m_IsActive"), _BOOL
    if first.casefold() in _POSES:
        name = f"Transform.{name}"
    elif name == "sprite" and obj is None:
        name = "SpriteRenderer.sprite"
    finder = _Finder(assets, path, obj)
    steps = name.split(".")
    for at in range(1, len(steps)):
        if class_name := finder.component(".".join(steps[:at])):
            return finder.property_of(class_name, ".".join(steps[at:]))
    if obj is None and rest:
        # This is slow where it fails, but it takes any letter case, and suggests a class.
        layout = assets.schema().types.one(first, "UnityEngine.Component", "property", "component")
        return finder.property_of(layout.described.full_name, rest)
    found = {}
    for class_name in obj.components if obj else ():
        with suppress(ToolError):
            found[f"{class_name}.{name}"] = finder.property_of(class_name, name)
    if len(found) > 1:
        raise ambiguous(name, found, "Put the component's class before it.")
    if not found:
        cause = f"No component of '{obj.path}' has '{name}'" if obj else f"'{name}' starts with no component class"
        raise not_found(f"{cause}. Name a property as in SpriteRenderer.color or localPosition.y.")
    return found.popitem()[1]


class _Finder:
    def __init__(self, assets: AnimationAssets, path: str, obj: AnimatedObject | None) -> None:
        self._assets, self._path, self._obj, self._types = assets, path, obj, assets.schema().types

    def component(self, name: str) -> str:
        """Gives the full name of a class, or of the object's component that is one. Empty if `name` is no class."""
        present = self._obj.components if self._obj else ()
        if exact := [each for each in present if f".{each}".endswith(f".{name}")]:
            return exact[0]
        if not _UNNAMED_SCRIPT.fullmatch(name):
            named = (each.described.full_name for each in self._types.find(name))
            if not any(self._types.is_a(each, "UnityEngine.Component") is not False for each in named):
                return ""
            name = self._types.one(name, "UnityEngine.Component", "property", "component").described.full_name
        if self._obj is None:
            return name
        for each in present:
            if self._types.is_a(each, name):
                return each
        has = ", ".join(each.rpartition(".")[2] for each in present)
        raise not_found(f"'{self._obj.path}' has no {name.rpartition('.')[2]}. It has: {has}.")

    def property_of(self, class_name: str, name: str) -> tuple[Binding, ValueType]:
        if unnamed := _UNNAMED_SCRIPT.fullmatch(class_name):
            script = Reference(int(unnamed[2] or SCRIPT_FILE_ID), unnamed[1], IMPORTED)
            class_id, (attribute, kind) = MONO_BEHAVIOUR, self._by_object(class_name, name)
        else:
            layout = self._types.one(class_name, "UnityEngine.Component", "property", "component")
            described, fields = layout.described, list(layout.fields())
            class_id, script = described.class_id, self._script(described)
            found = _by_rule(described, name) or _by_fields(fields, described.nested_aliases.get(name, name))
            if not found and class_id == ANIMATOR:
                found = name, _FLOAT  # one of the controller's parameters, or a muscle
            if not found and described.creatable and layout.bases_known:
                known = [(*field.aliases, field.name)[0] for field in fields]
                raise not_found(f"{described.name} stores no '{name}'.{suggestion(name, known)}", known=known)
            attribute, kind = found or self._by_object(class_name, name)
        _check_animatable(f"{class_name.rpartition('.')[2]}.{name}", attribute, kind)
        return Binding(self._path, class_id, script, attribute), kind

    def _script(self, described: UnityClass) -> Reference:
        if described.class_id != MONO_BEHAVIOUR:
            return NULL
        guid = described.guid or self._assets.database.guid_of(self._types.path_of(described.full_name))
        if not guid:
            raise not_found(f"The script of {described.name} has no .meta file yet, so no curve can name it.")
        return Reference(SCRIPT_FILE_ID, guid, IMPORTED)

    def _by_object(self, class_name: str, name: str) -> tuple[str, ValueType]:
        """Looks a property up where the fields of its class are not all known."""
        if self._obj is None:
            self._assets.warn(f"The fields of {class_name} are not known, so '{name}' is unchecked. Give a `target`.")
            return name, UNKNOWN
        found = self._obj.read(class_name, name)
        if not found.path:
            raise invalid("property", f"'{name}' is not stored in a field. Give the serialized name.")
        return found.path, found.type


def _by_rule(described: UnityClass, name: str) -> tuple[str, ValueType] | None:
    """Finds the properties that Unity animates under a name that no field has."""
    first, _, rest = name.partition(".")
    if described.is_a("UnityEngine.Transform") and first.casefold() in _POSES:
        pose = _POSES[first.casefold()]
        axes = "xyzw" if pose == QUATERNION else "xyz"
        if rest not in ("", *axes):
            raise not_found(f"'{first}' has the axes {', '.join(axes)}, and no '{rest}'.")
        return (f"{pose}.{rest}", _FLOAT) if rest else (pose, _vector(axes))
    if described.is_a("UnityEngine.Renderer"):
        if slot := _MATERIAL_SLOT.fullmatch(name):
            return f"m_Materials.Array.data[{int(slot[1] or 0)}]", ValueType(Kind.REFERENCE, "UnityEngine.Material")
        if first == "material":
            return name, UNKNOWN
    if described.name == "SkinnedMeshRenderer" and first == "blendShape" and rest:
        return name, _FLOAT
    return None


def _by_fields(fields: Sequence[SerializedField], name: str) -> tuple[str, ValueType] | None:
    steps, kind = [], SerializedType("struct", "", fields=tuple(fields))
    for step in name.split("."):
        exact = [field for field in kind.fields if step == field.name or step in field.aliases]
        wanted = (step.casefold(), f"m_{step}".casefold())
        alike = [
            field for field in kind.fields if any(each.casefold() in wanted for each in (field.name, *field.aliases))
        ]
        if not alike:
            return None
        field = (exact or alike)[0]
        steps.append(field.name)
        kind = field.type
    return ".".join(steps), port_type(kind)


def _check_animatable(name: str, attribute: str, kind: ValueType) -> None:
    numbers = (Kind.FLOAT, Kind.INT, Kind.NUMBER, Kind.BOOL, Kind.UNKNOWN)
    if kind.kind is Kind.STRUCT and not all(each.kind in numbers for each in kind.fields.values()):
        raise invalid("property", f"Animate one member of '{name}': {', '.join(kind.fields)}.")
    if kind.kind is Kind.ENUM:
        raise ToolError("editor_required", f"'{name}' is an enum, whose curves only the Animation window can write.")
    is_element = ".Array." in attribute and not attribute.startswith("m_Materials.")
    if is_element or kind.kind not in (*numbers, Kind.STRUCT, Kind.REFERENCE):
        raise invalid("property", f"Unity cannot animate '{name}': it takes numbers, booleans, vectors and references.")
