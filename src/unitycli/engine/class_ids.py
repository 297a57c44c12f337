"""The class ids that head the documents of the objects that give a hierarchy its shape."""

GAME_OBJECT = 1
TRANSFORM = 4
MONO_BEHAVIOUR = 114
RECT_TRANSFORM = 224
PREFAB_INSTANCE = 1001
SCENE_ROOTS = 1660057539
TRANSFORMS = (TRANSFORM, RECT_TRANSFORM)
