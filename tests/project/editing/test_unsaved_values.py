"""Edits around values that no file holds: rectangles that Unity works out on load, and a model's own pose."""

import pytest

from support.level import refused
from support.unity_text import put

MODEL, HUD = "Assets/Robot.fbx", "Assets/Hud.prefab"
BLANK = {"anchorMin": [0, 0], "anchorMax": [0, 0], "anchoredPosition": [0, 0], "sizeDelta": [0, 0]}


def rect(level, target, *names):
    return [list(level.get(target, "RectTransform", name).values()) for name in names]


def set_all(level, target, kind, **values):
    return level.unity.invoke("component", action="set_property", target=target, component_type=kind, properties=values)


@pytest.fixture
def screen(level):
    """A Canvas for 800 by 600 as Unity saves it, with a dialog in its middle."""
    level.create("Dialog", ui="image")
    set_all(level, "Canvas", "CanvasScaler", uiScaleMode="ScaleWithScreenSize", referenceResolution=[800, 600])
    set_all(level, "Canvas", "RectTransform", **BLANK, pivot=[0, 0], localScale=[0, 0, 0])


def test_a_screen_canvas_has_the_size_that_it_was_designed_for(screen, level):
    level.create("Corner", ui="image")
    level.set("Corner", "RectTransform", "anchors", "TopLeft")
    level.modify("Corner", parent="Dialog")
    assert rect(level, "Corner", "anchoredPosition") == [[-350, 250]]


@pytest.mark.parametrize("way", ["nested", "world space", "instance"])
def test_a_canvas_that_no_longer_fills_the_screen_stays_visible(screen, level, way):
    level.create("Outer", ui="canvas")
    target = "Canvas"
    if way == "nested":
        level.modify("Canvas", parent="Outer")
    elif way == "world space":
        level.set("Canvas", "Canvas", "renderMode", "WorldSpace")
    else:
        level.prefab("create_from_gameobject", target="Canvas", prefab_path=HUD)
        assert level.create("Alone", prefab_path=HUD)["scale"] == [0, 0, 0]
        target = level.create("Inner", prefab_path=HUD, parent="Outer")["path"]
    assert rect(level, target, "localScale", "sizeDelta", "localPosition") == [[1, 1, 1], [800, 600], [0, 0, 0]]


def test_what_a_layout_placed_is_not_moved_by_its_saved_zeros(screen, level):
    for name in ("List", "Other"):
        level.create(name, ui="image", components_to_add=["VerticalLayoutGroup"])
        level.set(name, "VerticalLayoutGroup", "childControlWidth", True)
    level.create("Row", ui="image", parent="List")
    set_all(level, "Row", "RectTransform", **BLANK)
    for target, parent in (("Row", "Dialog"), ("Dialog", "Row")):
        with refused("editor_required", "'Canvas/List/Row' is worked out by a layout", "keep_world"):
            level.modify(target, parent=parent)
    assert "warnings" not in level.unity.invoke("gameobject", action="modify", target="Row", parent="Other")
    assert rect(level, "Row", "anchoredPosition") == [[0, 0]]
    for tool, args in (
        ("gameobject", {"action": "modify", "target": "Row", "parent": "Dialog", "keep_world": False}),
        ("component", {"action": "remove", "target": "Other", "component_type": "VerticalLayoutGroup"}),
    ):
        assert "size of 'Row'" in level.unity.invoke(tool, dry_run=True, **args)["warnings"][0]
    assert "size of 'Row'" in set_all(level, "Other", "VerticalLayoutGroup", enabled=False)["warnings"][0]


def test_a_models_own_scale_and_rotation_are_not_taken_for_neutral(project, level):
    put(project, MODEL, meta="ModelImporter:\n  meshes:\n    fileIdsGeneration: 2\n").write_bytes(b"\0fbx")
    level.create("Big", scale=[2, 2, 2])
    level.create("Inside", prefab_path=MODEL, parent="Big")
    assert level.overrides("Inside") == []
    level.create("Robot", prefab_path=MODEL)
    with refused("editor_required", "The scale of 'Robot'"):
        level.modify("Robot", parent="Big")
    level.modify("Robot", scale=[1, 1, 1], rotation=[0, 0, 0])
    written = {
        row["property"] for row in level.prefab("get_overrides", target="Robot", include_default=True)["overrides"]
    }
    assert {"m_LocalScale.z", "m_LocalRotation.w"} <= written
    assert level.get(level.modify("Robot", parent="Big")["path"], "Transform", "localScale.x") == 0.5
