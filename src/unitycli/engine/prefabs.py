"""Unity's rules for prefab instances: what an override is, and which fileIDs an instance's objects have."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from unitycli.engine.values import ObjectId, Value

PREFAB_FILE_ID = 100100000  # by which an instance refers to its prefab as a whole
IMPORTED = 3  # the `type` of a reference to an asset that Unity imports, such as a prefab or a model
MAX_PREFAB_DEPTH = 64  # how deeply prefabs may be nested
KEY_MASK = (1 << 63) - 1
KEY_SPREAD = 0x9E3779B97F4A7C15

# What every instance overrides on its root's Transform, whatever the prefab has there.
ROOT_POSE_FIELDS = (
    "m_LocalPosition", "m_LocalRotation", "m_LocalEulerAnglesHint",
    "m_AnchorMin", "m_AnchorMax", "m_AnchoredPosition", "m_SizeDelta", "m_Pivot",
)  # fmt: skip


class Override(Struct, frozen=True, kw_only=True):
    """One way in which an instance differs from its source."""

    kind: Literal["property", "added_component", "removed_component", "added_object", "removed_object"]
    target: ObjectId  # the changed or added object; for a removal, the GameObject that lost something
    owner: ObjectId  # the GameObject of `target`
    type: str  # class name of the changed, added or removed object
    name: str = ""  # the serialized property path, or the name of the removed GameObject
    value: Value = None
    source_value: Value = None
    default: bool = False  # the root's name, pose and order, which every instance has of its own
    key: str = ""  # whatever else the back end needs to find it again


def key_rule(instance_id: int, in_scene: bool) -> Callable[[int], int]:
    """The function from an object's fileID in its prefab to its key in the instance's file, before `KEY_MASK`."""
    # The ids of a scene's instances are small and close, so with the rule for prefabs their keys would collide.
    return (instance_id * KEY_SPREAD).__add__ if in_scene else instance_id.__xor__


def member_key(instance_id: int, source_id: int, *, in_scene: bool) -> int:
    """The key that identifies an object of an instance within the file that holds the instance."""
    return key_rule(instance_id, in_scene)(source_id) & KEY_MASK


def nested_id(instance_id: int, source_id: int) -> int:
    """The fileID by which a prefab knows an object of one of its instances."""
    return member_key(instance_id, source_id, in_scene=False)
