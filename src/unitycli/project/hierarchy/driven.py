"""Rectangles that a Canvas or a layout works out on load. Unity saves those values as zeros."""

from typing import Any

from unitycli.engine.class_ids import MONO_BEHAVIOUR, RECT_TRANSFORM
from unitycli.project.hierarchy.entities import GameObject
from unitycli.project.hierarchy.graph import Hierarchy

CANVAS = 223
SCREEN = (1920.0, 1080.0)
_WORLD_SPACE = "2"
_SCALE_WITH_SCREEN = "1"
# Scripts are known by a field, so that subclasses count, and the package need not be on disk.
_GROUP = ("m_ChildAlignment", "m_ChildControlWidth", "m_ChildControlHeight")
_FITTER = ("m_HorizontalFit", "m_VerticalFit", "m_AspectMode")
_SCALER = ("m_UiScaleMode", "m_ReferenceResolution")


def is_rect(target: GameObject) -> bool:
    return target.transform is not None and target.transform.class_id == RECT_TRANSFORM


def _script(hierarchy: Hierarchy, owner: GameObject | None, names: tuple[str, ...]) -> dict[str, Any]:
    """Those fields of the first enabled script that has any of them."""
    for component in owner.components if owner else ():
        if component.class_id == MONO_BEHAVIOUR:
            data = hierarchy.data(component, ("m_Enabled", *names))
            if data.pop("m_Enabled", "1") != "0" and data:
                return data
    return {}


def zeros(hierarchy: Hierarchy, target: GameObject, name: str) -> list[bool]:
    """For x and y of a field of its Transform, whether it is 0."""
    value = target.transform and hierarchy.data(target.transform, [name]).get(name)
    return [isinstance(value, dict) and value.get(axis) in ("0", "-0") for axis in "xy"]


def is_screen(hierarchy: Hierarchy, target: GameObject) -> bool:
    """Whether it is an outermost Canvas that fills the screen."""
    canvas = next((each for each in target.components if each.class_id == CANVAS), None)
    if canvas is None or hierarchy.data(canvas, ["m_RenderMode"]).get("m_RenderMode") == _WORLD_SPACE:
        return False
    if any(each.class_id == CANVAS for above in target.ancestry()[:-1] for each in above.components):
        return False
    # A prefab's Canvas may be meant for use inside another, and then has its real size.
    return hierarchy.is_scene or all(zeros(hierarchy, target, "m_LocalScale"))


def screen_size(hierarchy: Hierarchy, canvas: GameObject) -> tuple[float, float]:
    """The size that it was designed for, if its CanvasScaler tells."""
    scaler = _script(hierarchy, canvas, _SCALER)
    try:
        size = float(scaler["m_ReferenceResolution"]["x"]), float(scaler["m_ReferenceResolution"]["y"])
    except (LookupError, TypeError, ValueError):
        return SCREEN
    return size if scaler.get("m_UiScaleMode") == _SCALE_WITH_SCREEN else SCREEN


def left_to_layout(hierarchy: Hierarchy, target: GameObject) -> set[str]:
    """Which of its `position` and `size` the file does not hold."""
    found = set()
    is_unplaced = all(zeros(hierarchy, target, "m_AnchorMax")) and all(zeros(hierarchy, target, "m_AnchoredPosition"))
    group = _script(hierarchy, target.parent, _GROUP) if is_unplaced else {}
    if group:
        found.add("position")
    no_width, no_height = zeros(hierarchy, target, "m_SizeDelta")
    if no_width or no_height:
        fitter = _script(hierarchy, target, _FITTER)
        # A grid has no such switches, and sizes its cells always.
        if fitter.get("m_AspectMode", "0") != "0" or any(
            is_zero and (fitter.get(fit, "0") != "0" or (group and group.get(control) != "0"))
            for is_zero, fit, control in zip((no_width, no_height), _FITTER[:2], _GROUP[1:], strict=True)
        ):
            found.add("size")
    return found
