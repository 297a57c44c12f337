import pytest

from support.level import refused

MAIN = "Assets/Scenes/Main.unity"


@pytest.fixture
def settings(unity):
    """Takes its changes back, since the live tests share one Editor."""
    done = []

    def call(action, **args):
        response = unity.invoke("settings", action=action, **args)
        done.append(response["requestId"])
        return response["data"] if response["ok"] else unity.call("settings", action=action, **args)

    yield call
    for entry in unity.call("history", action="list")["entries"]:
        if not entry["undone"]:
            if entry["requestId"] not in done:
                break
            unity.call("history", action="undo")


def test_a_new_tag_and_layer_can_be_used(level, settings):
    assert settings("add_tag", name="Враг: #1")["added"]
    assert not settings("add_tag", name="Враг: #1")["added"]
    layer = settings("add_layer", name="Enemies")
    assert layer["index"] == settings("add_layer", name="Enemies")["index"] >= 8
    assert {"index": layer["index"], "name": "Enemies"} in settings("list")["layers"]
    made = level.create("Thing", tag="Враг: #1", layer="Enemies")
    assert (made["tag"], made["layer"]) == ("Враг: #1", layer["index"])
    level.unity.call("history", action="undo")


@pytest.mark.parametrize(
    "args", [{"name": "A", "index": 5}, {"name": "UI", "index": 9}, {"name": "12"}, {"name": "a\nb"}]
)
def test_a_layer_that_would_clash_is_refused(settings, args):
    with refused("invalid_parameter"):
        settings("add_layer", **args)


def test_the_build_list(level, settings):
    def listed(result):
        return [(scene["path"], scene["buildIndex"]) for scene in result["buildScenes"]]

    assert listed(settings("add_build_scene", path=level.path, index=0)) == [(level.path, 0), (MAIN, 1)]
    assert listed(settings("add_build_scene", path=level.path, enabled=False)) == [(level.path, -1), (MAIN, 0)]
    assert listed(settings("set_build_scenes", scenes=["Main", level.path])) == [(MAIN, 0), (level.path, 1)]
    assert listed(settings("remove_build_scene", path="main")) == [(level.path, 0)]
    with refused("not_found"):
        settings("add_build_scene", path="Assets/Absent.unity")


def test_any_setting_by_its_page_or_file(settings):
    assert settings("set", name="Player", properties={"productName": "On"})["updated_properties"][0]["value"] == "On"
    assert settings("get", name="ProjectSettings", fields="productName")["properties"][0]["value"] == "On"
    settings("set", name="time", properties={"Fixed Timestep": 0.01})
    values = {row["name"]: row["value"] for row in settings("get", name="TimeManager")["properties"]}
    assert 0.01 in values.values()
    with refused("not_found", "Did you mean 'TimeManager'"):
        settings("get", name="TimeManger")
