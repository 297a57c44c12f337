"""Reads and writes local poses. A RectTransform's x and y follow from its anchors in its parent's rectangle."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from unitycli.engine.catalog.members import not_a_number
from unitycli.engine.geometry import Pose, Quaternion, Vector
from unitycli.formats.unityyaml import format_float, parse_float, to_float32, value_at
from unitycli.project.documents.style import POSE_DEFAULTS, RECT_DEFAULTS
from unitycli.project.editing.siblings import transform_of
from unitycli.project.editing.writer import Writer
from unitycli.project.hierarchy import driven
from unitycli.project.hierarchy.driven import is_rect
from unitycli.project.hierarchy.object_tree import GameObject, Hierarchy

_POSITION, _ROTATION, _SCALE = "m_LocalPosition", "m_LocalRotation", "m_LocalScale"
_DEFAULTS = POSE_DEFAULTS | RECT_DEFAULTS
_Pair = tuple[float, float]


def _numbers(data: dict[str, Any], name: str) -> tuple[Any, ...]:
    """Reads a vector or a quaternion. A part that is absent gets its default, and one that is no number fails."""
    members = data[name] if isinstance(data.get(name), dict) else {}
    numbers = []
    for axis, default in _DEFAULTS[name].items():
        text = members.get(axis)
        number = parse_float(text) if text else float(default)
        if number is None:
            raise not_a_number(f"{name}.{axis}", text)
        numbers.append(number)
    return tuple(numbers)


class _Rect(NamedTuple):
    corner: _Pair = (0.0, 0.0)
    size: _Pair = (0.0, 0.0)
    anchor_point: _Pair = (0.0, 0.0)  # in its parent
    guessed: frozenset[str] = frozenset()


class Poses:
    """Reads the poses of a hierarchy. It remembers what it works out, so a write makes it stale."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._rects: dict[GameObject | None, _Rect] = {}
        self._poses: dict[GameObject, Pose] = {}

    def of(self, target: GameObject) -> Pose:
        """Gives an object's local pose. Its `guessed` names the parts that no file holds."""
        if target not in self._poses:
            self._poses[target] = self._read(target)
        return self._poses[target]

    def _read(self, target: GameObject) -> Pose:
        if target.transform is None:
            return Pose()
        data = self._hierarchy.data(target.transform, (_POSITION, _ROTATION, _SCALE, "m_AnchoredPosition"))
        pose = Pose(_numbers(data, _POSITION), _numbers(data, _ROTATION), _numbers(data, _SCALE))
        if is_rect(target):
            rect, (across, up) = self.rect(target), _numbers(data, "m_AnchoredPosition")
            position = (rect.anchor_point[0] + across, rect.anchor_point[1] + up, pose.position[2])
            return pose._replace(position=position, size=rect.size, guessed=rect.guessed)
        if target.transform.is_partial:
            fields = {"position": _POSITION, "rotation": _ROTATION, "scale": _SCALE}
            lacking = (part for part, name in fields.items() if len(data.get(name, ())) < len(_DEFAULTS[name]))
            return pose._replace(guessed=frozenset(lacking))
        return pose

    def rect(self, target: GameObject) -> _Rect:
        """Works out a RectTransform's rectangle from those of its ancestors."""
        chain = [target]
        parent = target.parent
        while parent and parent not in self._rects and is_rect(parent):
            chain.append(parent)
            parent = parent.parent
        for each in reversed(chain):
            self._rects[each] = self._worked_out(each, self._rects.get(each.parent, _Rect()))
        return self._rects[target]

    def _worked_out(self, target: GameObject, outer: _Rect) -> _Rect:
        hierarchy = self._hierarchy
        if driven.is_screen(hierarchy, target):
            width, height = driven.screen_size(hierarchy, target)
            return _Rect((-width / 2, -height / 2), (width, height))
        data = hierarchy.data(transform_of(target), list(RECT_DEFAULTS))
        low, high, extra, pivot = (
            _numbers(data, name) for name in ("m_AnchorMin", "m_AnchorMax", "m_SizeDelta", "m_Pivot")
        )
        # Prefab Mode, too, stretches a prefab's root over a screen.
        room = outer.size if target.parent or hierarchy.is_scene else driven.SCREEN
        width, height = (room[i] * (high[i] - low[i]) + extra[i] for i in (0, 1))
        x, y = (outer.corner[i] + outer.size[i] * (low[i] + (high[i] - low[i]) * pivot[i]) for i in (0, 1))
        guessed = driven.left_to_layout(hierarchy, target)
        is_stretched = low != high
        if is_stretched and "size" in outer.guessed:
            guessed.add("size")
        return _Rect((-width * pivot[0], -height * pivot[1]), (width, height), (x, y), frozenset(guessed))

    def unknown_in(self, lineage: list[GameObject]) -> GameObject | None:
        """Finds an object of an ancestry whose pose the files do not give for certain."""
        for each in lineage:
            if each.mount:
                return each.parent
            if each.origin and each.transform and each.transform.is_partial:
                return each
            if each.origin is None and each.transform:
                needed = (_ROTATION,) if each is lineage[-1] else (_ROTATION, _SCALE)
                if len(self._hierarchy.data(each.transform, needed)) < len(needed):
                    return each
        return None


def set_pose(
    writer: Writer,
    target: GameObject,
    position: Vector | None = None,
    rotation: Quaternion | None = None,
    euler_hint: Vector | None = None,
    scale: Vector | None = None,
) -> None:
    """Writes the given parts of a local pose. A number that is the same as a 32-bit float keeps its spelling."""
    wanted: dict[str, Sequence[float | None] | None] = {
        _POSITION: position,
        _ROTATION: rotation,
        _SCALE: scale,
        "m_LocalEulerAnglesHint": euler_hint,
    }
    if position and is_rect(target):
        x, y = Poses(writer.hierarchy).rect(target).anchor_point
        wanted |= {_POSITION: (None, None, position[2]), "m_AnchoredPosition": (position[0] - x, position[1] - y)}
    transform = transform_of(target)
    old = writer.hierarchy.data(transform, [name for name, numbers in wanted.items() if numbers])
    new = dict(old)
    for name, numbers in wanted.items():
        for axis, number in zip(_DEFAULTS[name], numbers or (), strict=False):
            now = parse_float(value_at(old, (name, axis)))
            if number is not None and (now is None or to_float32(now) != to_float32(number)):
                members = new.get(name)
                new[name] = {**(members if isinstance(members, dict) else {}), axis: format_float(number)}
    writer.set_data(transform, old, new)
