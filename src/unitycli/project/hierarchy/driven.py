"""Recognizes the RectTransforms that a Canvas or a layout drives. Unity saves their driven values as zeros."""

from typing import Any

from unitycli.engine.class_ids import MONO_BEHAVIOUR, RECT_TRANSFORM
from unitycli.formats.unityyaml import parse_float, value_at
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy

CANVAS = 223
SCREEN = (1920.0, 1080.0)
_WORLD_SPACE = "2"
_SCALE_WITH_SCREEN = "1"
# Scripts are known by a field, so that subclasses count, and the package need not be on disk.
_CONTROLS = ("m_ChildControlWidth", "m_ChildControlHeight")
_FITS = ("m_HorizontalFit", "m_VerticalFit")
_GROUP = ("m_ChildAlignment", *_CONTROLS)
_FITTER = (*_FITS, "m_AspectMode")
_SCALER = ("m_UiScaleMode", "m_ReferenceResolution")


def is_rect(target: GameObject) -> bool:
    return target.transform is not None and target.transform.class_id == RECT_TRANSFORM


def _script(hierarchy: Hierarchy, owner: GameObject | None, names: tuple[str, ...]) -> dict[str, Any]:
    """Gives those fields of the first enabled script that has any of them."""
    for component in owner.components if owner else ():
        if component.class_id == MONO_BEHAVIOUR:
            data = hierarchy.data(component, ("m_Enabled", *names))
            if data.pop("m_Enabled", "1") != "0" and data:
                return data
    return {}


def zeros(hierarchy: Hierarchy, target: GameObject, name: str) -> list[bool]:
    """Tells for the x and the y of a field of the object's Transform whether it is 0."""
    value = hierarchy.data(target.transform, [name]).get(name) if target.transform else None
    return [isinstance(value, dict) and value.get(axis) in ("0", "-0") for axis in "xy"]


def is_screen(hierarchy: Hierarchy, target: GameObject) -> bool:
    """Tells whether the object is an outermost Canvas that fills the screen."""
    canvas = next((each for each in target.components if each.class_id == CANVAS), None)
    if canvas is None or hierarchy.data(canvas, ["m_RenderMode"]).get("m_RenderMode") == _WORLD_SPACE:
        return False
    if any(each.class_id == CANVAS for above in target.ancestry()[:-1] for each in above.components):
        return False
    # A prefab's Canvas may be meant for use inside another, and then has its real size.
    return hierarchy.is_scene or all(zeros(hierarchy, target, "m_LocalScale"))


def screen_size(hierarchy: Hierarchy, canvas: GameObject) -> tuple[float, float]:
    """Gives the size that a screen Canvas was designed for if its CanvasScaler tells, and otherwise `SCREEN`."""
    scaler = _script(hierarchy, canvas, _SCALER)
    width, height = (parse_float(value_at(scaler, ("m_ReferenceResolution", axis))) for axis in "xy")
    if width is None or height is None:
        return SCREEN
    return (width, height) if scaler.get("m_UiScaleMode") == _SCALE_WITH_SCREEN else SCREEN


def left_to_layout(hierarchy: Hierarchy, target: GameObject) -> set[str]:
    """Tells which of an object's "position" and "size" a layout works out, so that the file does not hold them."""
    found = set()
    group = {}
    if all(zeros(hierarchy, target, "m_AnchorMax")) and all(zeros(hierarchy, target, "m_AnchoredPosition")):
        group = _script(hierarchy, target.parent, _GROUP)
    if group:
        found.add("position")
    if _is_size_driven(hierarchy, target, group):
        found.add("size")
    return found


def _is_size_driven(hierarchy: Hierarchy, target: GameObject, group: dict[str, Any]) -> bool:
    zero_sides = zeros(hierarchy, target, "m_SizeDelta")
    if not any(zero_sides):
        return False
    fitter = _script(hierarchy, target, _FITTER)
    if fitter.get("m_AspectMode", "0") != "0":
        return True
    for is_zero, fit, control in zip(zero_sides, _FITS, _CONTROLS, strict=True):
        is_fitted = fitter.get(fit, "0") != "0"
        # A grid has no such switches, and sizes its cells always.
        is_controlled = bool(group) and group.get(control) != "0"
        if is_zero and (is_fitted or is_controlled):
            return True
    return False
