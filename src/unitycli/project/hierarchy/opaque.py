"""Infers what is inside an opaque model or an absent prefab from the overrides of its instance."""

from unitycli.engine.class_ids import GAME_OBJECT, RECT_TRANSFORM, TRANSFORM
from unitycli.formats.unityyaml import Modification

COMPONENT = 2
RENDERER = 25
_CLASS_BY_FIELD = {
    "m_AnchoredPosition": (RECT_TRANSFORM, "RectTransform"),
    "m_SizeDelta": (RECT_TRANSFORM, "RectTransform"),
    "m_LocalPosition": (TRANSFORM, "Transform"),
    "m_LocalRotation": (TRANSFORM, "Transform"),
    "m_LocalScale": (TRANSFORM, "Transform"),
    "m_LocalEulerAnglesHint": (TRANSFORM, "Transform"),
    "m_RootOrder": (TRANSFORM, "Transform"),
    "m_Name": (GAME_OBJECT, "GameObject"),
    "m_IsActive": (GAME_OBJECT, "GameObject"),
    "m_Layer": (GAME_OBJECT, "GameObject"),
    "m_TagString": (GAME_OBJECT, "GameObject"),
    "m_StaticEditorFlags": (GAME_OBJECT, "GameObject"),
    "m_Materials": (RENDERER, "Renderer"),
    "m_CastShadows": (RENDERER, "Renderer"),
    "m_ReceiveShadows": (RENDERER, "Renderer"),
    "m_Controller": (95, "Animator"),
}
INFERRED_CLASSES = frozenset(_CLASS_BY_FIELD.values())


def class_by_overrides(overrides: dict[str, Modification]) -> tuple[int, str]:
    """Gives the class id and type name that an object's overridden fields suggest, or else those of Component."""
    fields = {path.partition(".")[0] for path in overrides}
    return next((found for field, found in _CLASS_BY_FIELD.items() if field in fields), (COMPONENT, "Component"))


def root_ids_by_overrides(overrides: dict[int, dict[str, Modification]]) -> tuple[int | None, int | None]:
    """Guesses the fileIDs of the root GameObject and Transform.

    Unity always overrides the root's name, and all of its position, rotation and Euler hint.
    """

    def likeliest(*paths: str) -> int | None:
        scores = {target: sum(path in known for path in paths) for target, known in overrides.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] else None

    pose = [f"{field}.{axis}" for field in ("m_LocalPosition", "m_LocalEulerAnglesHint") for axis in "xyz"]
    return likeliest("m_Name"), likeliest(*pose, "m_LocalRotation.w", "m_RootOrder")
