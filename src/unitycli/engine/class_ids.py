"""The class ids that the code tells apart, as in the document header `--- !u!114`. The catalog has them all."""

GAME_OBJECT = 1
TRANSFORM = 4
MONO_BEHAVIOUR = 114  # every script, ScriptableObjects included
RECT_TRANSFORM = 224
PREFAB_INSTANCE = 1001
SCENE_ROOTS = 1660057539
TRANSFORMS = (TRANSFORM, RECT_TRANSFORM)
