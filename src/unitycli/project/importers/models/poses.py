"""Turns the transform of a model file's node into a local pose in Unity's space."""

import math

from unitycli.engine.geometry import (
    IDENTITY,
    ONE,
    ZERO,
    Pose,
    Quaternion,
    Vector,
    add,
    compose,
    inverse,
    normalised,
    rotate,
    subtract,
    times,
)
from unitycli.formats.model_files import ModelNode, Numbers, UnreadableModel

# For each RotationOrder, the axes in the order in which they are turned about.
_ORDERS = {0: (0, 1, 2), 1: (0, 2, 1), 2: (1, 2, 0), 3: (1, 0, 2), 4: (2, 0, 1), 5: (2, 1, 0)}
_LARGEST = 1e18  # whose products still fit a 32-bit float


def number(numbers: Numbers, name: str, absent: float = 0) -> float:
    return numbers.get(name, (absent,))[0]


def vector(node: ModelNode, name: str, absent: Vector = ZERO) -> Vector:
    found = node.numbers.get(name, absent)
    if len(found) != 3 or not all(abs(each) < _LARGEST for each in found):
        raise UnreadableModel(f"it is damaged (the {name} of {node.name[:80]!r} is no vector)")
    return found[0], found[1], found[2]


def scaled(scale: Vector, point: Vector) -> Vector:
    return scale[0] * point[0], scale[1] * point[1], scale[2] * point[2]


def euler(degrees: Vector, order: float = 0) -> Quaternion:
    rotation = IDENTITY
    for axis in _ORDERS[int(order) if order in _ORDERS else 0]:
        half = math.radians(degrees[axis]) / 2
        x, y, z = (math.sin(half) if each == axis else 0.0 for each in range(3))
        rotation = compose((x, y, z, math.cos(half)), rotation)
    return rotation


def pivot(node: ModelNode) -> Vector:
    """Gives the point of a node that Unity makes its origin."""
    return ZERO if node.kind == "NurbsCurve" else vector(node, "RotationPivot")


def axis_rotation(settings: Numbers) -> Quaternion:
    """Gives the rotation that turns the file's own right, up and front to X, Y and Z."""
    rows = [
        [math.copysign(number(settings, name, usual) == axis, number(settings, f"{name}Sign", 1)) for axis in range(3)]
        for usual, name in enumerate(("CoordAxis", "UpAxis", "FrontAxis"))
    ]
    (a, b, c), (d, e, f), (g, h, i) = rows
    if a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) != 1:
        raise UnreadableModel("its axes are not right-handed")
    # Each of these is the quaternion times one of its own parts. The longest is never zero.
    multiples = (
        (h - f, c - g, d - b, 1 + a + e + i),
        (1 + a - e - i, b + d, c + g, h - f),
        (b + d, 1 - a + e - i, f + h, c - g),
        (c + g, f + h, 1 - a - e + i, d - b),
    )
    return normalised(max(multiples, key=lambda each: math.hypot(*each)))


def local_pose(node: ModelNode, parent: ModelNode | None, axes: Quaternion, unit: float) -> Pose:
    """`parent` is None for a top node, which `axes` turns. `unit` is the factor for positions."""
    angles, scale = vector(node, "Lcl Rotation"), vector(node, "Lcl Scaling", ONE)
    rotation = euler(angles)
    if number(node.numbers, "RotationActive"):
        before, after = euler(vector(node, "PreRotation")), inverse(euler(vector(node, "PostRotation")))
        rotation = compose(compose(before, euler(angles, number(node.numbers, "RotationOrder"))), after)
    # Where the FBX transform takes the point that becomes the origin.
    turning_point, scaling_point = vector(node, "RotationPivot"), vector(node, "ScalingPivot")
    point = add(scaled(scale, subtract(pivot(node), scaling_point)), add(scaling_point, vector(node, "ScalingOffset")))
    point = add(rotate(rotation, subtract(point, turning_point)), add(turning_point, vector(node, "RotationOffset")))
    position = add(point, vector(node, "Lcl Translation"))
    if parent:
        position = subtract(position, pivot(parent))
    else:
        position, rotation = rotate(axes, position), compose(axes, rotation)
    x, y, z, w = rotation
    return Pose(times((-position[0], position[1], position[2]), unit), (x, -y, -z, w), scale)
