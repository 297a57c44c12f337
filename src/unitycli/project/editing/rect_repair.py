"""Gives a RectTransform real values, or warns, when an edit leaves it with no Canvas or layout to control it.

Unity saves controlled values as zeros, which would otherwise become the real ones.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from unitycli.formats.unityyaml import format_float
from unitycli.project.documents.style import POSE_DEFAULTS, RECT_DEFAULTS
from unitycli.project.editing.siblings import transform_of
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy import driven
from unitycli.project.hierarchy.object_tree import GameObject

_MOST_NAMED = 3


@contextmanager
def watching(writer: Writer, target: GameObject | None, warn: Callable[[str], None]) -> Iterator[None]:
    """Wraps a change to an object's parent or components, and afterwards repairs or reports its rectangles."""
    if target is None or not driven.is_rect(target):
        yield
        return
    hierarchy = writer.hierarchy
    was_screen = driven.is_screen(hierarchy, target)
    before = {each: driven.left_to_layout(hierarchy, each) for each in (target, *target.children)}
    parent = target.parent
    yield
    if was_screen:
        restore_canvas(writer, target)
    if target.parent is not parent:
        before[target].discard("position")
    lost = [each for each, parts in before.items() if parts and parts - driven.left_to_layout(hierarchy, each)]
    if lost:
        names = ", ".join(f"'{each.name}'" for each in lost[:_MOST_NAMED])
        if len(lost) > _MOST_NAMED:
            names += " and others"
        warn(
            f"A layout no longer works out the place or size of {names}, which Unity had saved as 0. "
            "Set `anchors`, `anchoredPosition` and `sizeDelta` on the RectTransform, or undo this."
        )


def restore_canvas(writer: Writer, target: GameObject) -> None:
    """Gives a Canvas that was saved as filling the screen, and no longer does, a size and a scale."""
    hierarchy = writer.hierarchy
    is_blank = all(flag for name in ("m_LocalScale", "m_SizeDelta") for flag in driven.zeros(hierarchy, target, name))
    if is_blank and not driven.is_screen(hierarchy, target):
        size = dict(zip("xy", map(format_float, driven.screen_size(hierarchy, target)), strict=True))
        fields = {**RECT_DEFAULTS, "m_LocalScale": POSE_DEFAULTS["m_LocalScale"], "m_SizeDelta": size}
        writer.set_fields(transform_of(target), fields)
