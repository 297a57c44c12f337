"""An instance's overrides of fields that have been renamed with [FormerlySerializedAs]."""

import re

import pytest

SCENE, PREFAB = "Assets/Scenes/Main.unity", "Assets/Mover.prefab"
SOURCE = """public class Mover : MonoBehaviour {{
    [Serializable] public class Leg {{ {}; public int rest; }}
    {}; {}; {};
}}"""
FIELDS = [
    ("float", "far", "distance"),
    ("float", "pace", "speed"),
    ("Vector3", "at", "home"),
    ("Leg[]", "ways", "route"),
]


@pytest.fixture(params=["prefab saved again", "prefab not saved again"])
def mover(request, bench):
    bench.script("Mover", SOURCE.format(*(f"public {kind} {old}" for kind, old, _ in FIELDS)))
    bench.prefab("create", prefab_path=PREFAB, components_to_add=["Mover"], rect_transform=False)
    values = {"pace": 1, "at": [1, 2, 3], "ways": [{"far": 1, "rest": 4}]}
    bench.component("set_property", "Mover", "Mover", properties=values, prefab_path=PREFAB)
    bench.create("One", prefab_path=PREFAB)
    values = {"pace": 5, "at.y": 9, "ways": [{"far": 2}, {"far": 3, "rest": 6}]}
    bench.component("set_property", "One", "Mover", properties=values)
    renamed = (
        f'[UnityEngine.Serialization.FormerlySerializedAs("{old}")] public {kind} {new}' for kind, old, new in FIELDS
    )
    bench.script("Mover", SOURCE.format(*renamed))
    if request.param == "prefab saved again":
        for _, old, new in FIELDS:
            bench.replace(PREFAB, f" {old}:", f" {new}:")
    return bench


def stored(bench, *names):
    paths = re.findall(r"propertyPath: (.*)", (bench.root / SCENE).read_text("utf-8"))
    return [path for path in paths if path.partition(".")[0] in names]


def values(bench, target="One", **scope):
    return [bench.get(target, "Mover", name, **scope) for name in ("speed", "home", "route")]


OVERRIDDEN = [5, {"x": 1, "y": 9, "z": 3}, [{"distance": 2, "rest": 4}, {"distance": 3, "rest": 6}]]


def test_they_are_read_and_listed_under_the_new_names(mover):
    assert values(mover) == OVERRIDDEN
    assert {"speed", "home.y", "route.Array.data[1].distance"} <= {name for *_, name in mover.overrides("One")}
    row = mover.component("get_info", "One", "Mover", fields=["speed"], origin=True)["components"][0]["properties"][0]
    assert row["overriddenIn"] == [SCENE]
    mover.prefab("unpack", target="One")
    assert values(mover) == OVERRIDDEN


def test_setting_the_field_leaves_one_override(mover):
    mover.component("set_property", "One", "Mover", properties={"speed": 7, "home.x": 8, "route.Array.size": 1})
    assert stored(mover, "pace", "speed", "at", "home") == ["speed", "home.x", "home.y"]
    assert stored(mover, "ways", "route") == ["route.Array.size", "route.Array.data[0].distance"]
    assert values(mover) == [7, {"x": 8, "y": 9, "z": 3}, OVERRIDDEN[2][:1]]


def test_of_two_overrides_the_new_one_counts_and_reverting_takes_both(mover):
    text = (mover.root / SCENE).read_text("utf-8")
    old = re.search(r"    - target: .*\n(?:        .*\n)?      propertyPath: pace\n.*\n.*\n", text)[0]
    mover.replace(SCENE, old, old.replace("pace", "speed").replace("value: 5", "value: 6") + old)
    assert mover.get("One", "Mover", "speed") == 6
    mover.prefab("revert_overrides", target="One", property="speed")
    assert (stored(mover, "pace", "speed"), mover.get("One", "Mover", "speed")) == ([], 1)


def test_applying_moves_them_into_the_prefab(mover):
    mover.prefab("apply_overrides", target="One")
    assert values(mover, "Mover", prefab_path=PREFAB) == OVERRIDDEN
    assert stored(mover, *(name for _, *names in FIELDS for name in names)) == []


def test_a_query_sees_them(mover):
    assert mover.unity.call("project.query", component="Mover", where=["speed=5", "home.y=9"])["totalCount"] == 1
