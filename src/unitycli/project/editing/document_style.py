"""The layout of new documents, which follows the file that they go into."""

from itertools import islice
from typing import Any, NamedTuple

from unitycli.engine.catalog import UnityVersion
from unitycli.engine.class_ids import MONO_BEHAVIOUR, RECT_TRANSFORM, TRANSFORM, TRANSFORMS
from unitycli.formats.unityyaml import NULL, ROOT_ORDER, Reference, as_int
from unitycli.project.hierarchy.graph import Hierarchy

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
_OLD_LINKS = ("m_PrefabParentObject", "m_PrefabInternal")


class DocumentStyle(NamedTuple):
    version: UnityVersion  # the project's
    has_root_order: bool
    has_constrained_scale: bool
    has_addition_lists: bool
    quotes_indexed_paths: bool
    names_classes: bool  # whether m_EditorClassIdentifier is filled in


def style_of(hierarchy: Hierarchy, version: UnityVersion) -> DocumentStyle:
    """What the file shows counts first, because a file keeps its layout until Unity saves it again."""
    plain = (each.document for each in hierarchy.objects.values() if each.document and not each.instance)
    transform = next((document for document in plain if document.class_id in TRANSFORMS), None)
    scripts = list(
        islice((each for each in hierarchy.file if each.class_id == MONO_BEHAVIOUR and not each.stripped), 20)
    )
    instance = next(iter(hierarchy.instances.values()), None)
    has_lists = b"m_AddedComponents:" in instance.document.raw if instance else None
    if hierarchy.is_scene:
        has_root_order = hierarchy.scene_roots is None
    elif transform:
        has_root_order = transform.field(ROOT_ORDER) is not None
    else:
        has_root_order = has_lists is False or version < (2022, 3)
    return DocumentStyle(
        version,
        has_root_order,
        transform.field("m_ConstrainProportionsScale") is not None if transform else version >= (2021, 2),
        not has_root_order if has_lists is None else has_lists,
        version >= (6000,),
        not scripts or any(document.field(CLASS_NAME) for document in scripts),
    )


def head(values: dict[str, Any]) -> dict[str, Any]:
    return {
        "m_ObjectHideFlags": values.get("m_ObjectHideFlags", "0"),
        "m_CorrespondingSourceObject": NULL,
        "m_PrefabInstance": NULL,
        "m_PrefabAsset": NULL,
    }


def out_of_old_prefab(values: dict[str, Any]) -> dict[str, Any]:
    """Before 2018.3 a prefab hid its parts from the Project window, by a flag that its instances did not get."""
    if "m_PrefabInternal" not in values:
        return values
    flags = as_int(values.get("m_ObjectHideFlags")) & ~_HIDE_IN_HIERARCHY
    new = head({"m_ObjectHideFlags": str(flags)})
    return new | {name: value for name, value in values.items() if name not in (*new, *_OLD_LINKS)}


def game_object_fields(values: dict[str, Any], components: list[Reference]) -> dict[str, Any]:
    return {
        **head(values),
        "serializedVersion": "6",
        "m_Component": [{"component": component} for component in components],
        **{name: values.get(name, default) for name, default in _OBJECT_DEFAULTS.items()},
    }


class TransformLinks(NamedTuple):
    """A Transform's links to other objects."""

    owner: Reference
    father: Reference
    children: list[Reference]
    order: int


def transform_fields(
    style: DocumentStyle, class_id: int, values: dict[str, Any], family: TransformLinks
) -> dict[str, Any]:
    def taken(defaults: dict[str, Any], *names: str) -> dict[str, Any]:
        return {name: values.get(name, defaults[name]) for name in names or defaults}

    fields = {**head(values), "m_GameObject": family.owner}
    if class_id == TRANSFORM and not style.has_root_order:
        fields["serializedVersion"] = "2"
    fields |= taken(POSE_DEFAULTS, "m_LocalRotation", "m_LocalPosition", "m_LocalScale")
    if style.has_constrained_scale:
        fields |= taken({"m_ConstrainProportionsScale": "0"})
    fields |= {"m_Children": family.children, "m_Father": family.father}
    if style.has_root_order:
        fields[ROOT_ORDER] = family.order
    fields |= taken(POSE_DEFAULTS, "m_LocalEulerAnglesHint")
    return fields | taken(RECT_DEFAULTS) if class_id == RECT_TRANSFORM else fields


def transform_name(class_id: int) -> str:
    return "RectTransform" if class_id == RECT_TRANSFORM else "Transform"
