"""Lays out the fields of new GameObjects and Transforms in the style of the file that they go into."""

from typing import Any, NamedTuple

from msgspec import Struct

from unitycli.engine.catalog import UnityVersion
from unitycli.engine.class_ids import RECT_TRANSFORM, TRANSFORM
from unitycli.formats.unityyaml import NULL, ROOT_ORDER, Reference, as_int

ADDITION_LISTS_SINCE = (2022, 2)
CLASS_NAME = "m_EditorClassIdentifier"

_ZERO = {"x": "0", "y": "0", "z": "0"}
_MIDDLE = {"x": "0.5", "y": "0.5"}
POSE_DEFAULTS = {
    "m_LocalRotation": {**_ZERO, "w": "1"},
    "m_LocalPosition": _ZERO,
    "m_LocalScale": {"x": "1", "y": "1", "z": "1"},
    "m_LocalEulerAnglesHint": _ZERO,
}
RECT_DEFAULTS = {
    "m_AnchorMin": _MIDDLE,
    "m_AnchorMax": _MIDDLE,
    "m_AnchoredPosition": {"x": "0", "y": "0"},
    "m_SizeDelta": {"x": "100", "y": "100"},
    "m_Pivot": _MIDDLE,
}
_OBJECT_DEFAULTS = {
    "m_Layer": "0",
    "m_Name": "",
    "m_TagString": "Untagged",
    "m_Icon": NULL,
    "m_NavMeshLayer": "0",
    "m_StaticEditorFlags": "0",
    "m_IsActive": "1",
}
_HIDE_IN_HIERARCHY = 1
_OLD_PREFAB_FIELDS = ("m_PrefabParentObject", "m_PrefabInternal")


class DocumentStyle(NamedTuple):
    """The ways in which the documents of a file depend on the Unity that saved it."""

    version: UnityVersion  # the project's
    has_root_order: bool
    has_constrained_scale: bool
    has_addition_lists: bool
    quotes_indexed_paths: bool
    names_classes: bool  # whether m_EditorClassIdentifier is filled in


def _first_fields(values: dict[str, Any]) -> dict[str, Any]:
    return {
        "m_ObjectHideFlags": values.get("m_ObjectHideFlags", "0"),
        "m_CorrespondingSourceObject": NULL,
        "m_PrefabInstance": NULL,
        "m_PrefabAsset": NULL,
    }


def out_of_old_prefab(values: dict[str, Any]) -> dict[str, Any]:
    """Turns the fields of an object in a prefab from before 2018.3 into those of a plain object of today.

    Such a prefab hid its parts from the Project window, by a flag that its instances did not get.
    """
    if "m_PrefabInternal" not in values:
        return values
    flags = as_int(values.get("m_ObjectHideFlags")) & ~_HIDE_IN_HIERARCHY
    new = _first_fields({"m_ObjectHideFlags": str(flags)})
    return new | {name: value for name, value in values.items() if name not in (*new, *_OLD_PREFAB_FIELDS)}


def game_object_fields(values: dict[str, Any], components: list[Reference]) -> dict[str, Any]:
    """Lays out a GameObject's document. What `values` lacks gets Unity's default."""
    return {
        **_first_fields(values),
        "serializedVersion": "6",
        "m_Component": [{"component": component} for component in components],
        **{name: values.get(name, default) for name, default in _OBJECT_DEFAULTS.items()},
    }


class TransformFamily(Struct, frozen=True):
    """The objects that a Transform points at, and its m_RootOrder."""

    owner: Reference
    father: Reference
    children: list[Reference]
    order: int


def transform_fields(
    style: DocumentStyle, class_id: int, values: dict[str, Any], family: TransformFamily
) -> dict[str, Any]:
    """Lays out the document of a Transform or a RectTransform. What `values` lacks gets Unity's default."""

    def taken(defaults: dict[str, Any], *names: str) -> dict[str, Any]:
        return {name: values.get(name, defaults[name]) for name in names or defaults}

    fields = {**_first_fields(values), "m_GameObject": family.owner}
    if class_id == TRANSFORM and not style.has_root_order:
        fields["serializedVersion"] = "2"
    fields |= taken(POSE_DEFAULTS, "m_LocalRotation", "m_LocalPosition", "m_LocalScale")
    if style.has_constrained_scale:
        fields |= taken({"m_ConstrainProportionsScale": "0"})
    fields |= {"m_Children": family.children, "m_Father": family.father}
    if style.has_root_order:
        fields[ROOT_ORDER] = family.order
    fields |= taken(POSE_DEFAULTS, "m_LocalEulerAnglesHint")
    if class_id == RECT_TRANSFORM:
        fields |= taken(RECT_DEFAULTS)
    return fields


def transform_name(class_id: int) -> str:
    return "RectTransform" if class_id == RECT_TRANSFORM else "Transform"
