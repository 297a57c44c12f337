"""Instances of a prefab that is not on disk, of which the files show only the overrides."""

import pytest

from support.level import refused
from support.unity_text import guid_of, instance, put

GONE = "Assets/Gone.prefab"
COMPONENTS = f"""--- !u!114 &51 stripped
MonoBehaviour:
  m_CorrespondingSourceObject: {{fileID: 3, guid: {guid_of(GONE)}, type: 3}}
  m_PrefabInstance: {{fileID: 50}}
  m_Script: {{fileID: 11500000, guid: 4e29b1a8efbd4b44bb3f3716e73f07ff, type: 3}}
--- !u!120 &52 stripped
LineRenderer:
  m_CorrespondingSourceObject: {{fileID: 4, guid: {guid_of(GONE)}, type: 3}}
  m_PrefabInstance: {{fileID: 50}}
"""


@pytest.fixture(autouse=True)
def partly_overridden(project, unity):
    second_listener = "m_OnClick.m_PersistentCalls.m_Calls.Array.data[1].m_MethodName"
    overrides = [
        (1, "m_Name", "Play"),
        (2, "m_LocalPosition.x", 0),
        (2, "m_SizeDelta.x", 5),
        (3, second_listener, "Go"),
    ]
    put(project, "Assets/Menu.unity", instance(50, GONE, 0, overrides), COMPONENTS)
    unity.call("scene", action="load", path="Assets/Menu.unity")


def test_what_follows_from_an_unknown_rectangle_is_unknown(level):
    (rect,) = level.component("get_info", "Play", "RectTransform")["components"]
    values = {each["name"]: each["value"] for each in rect["properties"]}
    assert (values["anchors"], values["offsetMin"], values["sizeDelta"]) == (None, None, {"x": 5})
    assert level.set("Play", "RectTransform", "anchors", "TopLeft") == "TopLeft"
    with refused("not_found", "anchoredPosition"):
        level.set("Play", "RectTransform", "offsetMin", [1, 1])


def test_a_colour_is_not_written_into_a_gradient_by_guesswork(level):
    for name, value in (("startColor.r", 1), ("endColor", [1, 0, 0])):
        with refused("not_found", "do not show"):
            level.set("Play", "LineRenderer", name, value)
    assert level.set("Play", "LineRenderer", "startColor", [1, 0, 0]) == {"r": 1, "g": 0, "b": 0, "a": 1}


def test_listeners_show_only_what_is_overridden(level):
    assert level.get("Play", "Button", "onClick") == [
        None,
        {"target": None, "method": "Go", "mode": None, "state": None},
    ]
