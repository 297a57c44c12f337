"""What only a running Editor has: setters, getters, Play Mode, hidden objects, and ids that end with it."""

import os

import pytest

from support.calls import Caller, eventually
from support.level import Level, refused
from support.live import on_double
from unitycli.backends.live.adapters.stage import PAGE
from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.codec.node_rows import MISSING_SCRIPT


@pytest.fixture
def gauge(level):
    level.create("Thing", components_to_add=["Gauge"])
    return level


def test_a_scripting_name_goes_through_the_setter_and_a_serialized_one_does_not(gauge):
    assert gauge.set("Thing", "Gauge", "percent", 50) == 50
    assert gauge.set("Thing", "Gauge", "level", 0.25) == 0.25
    assert [gauge.get("Thing", "Gauge", name) for name in ("Percent", "setterCalls")] == [25, 1]
    assert gauge.set("Thing", "Gauge", "Limit", 3) == 3
    with refused("tool_execution_failed", "below zero"):
        gauge.component("set_property", "Thing", "Gauge", properties={"Limit": 9, "Percent": -1})
    assert gauge.get("Thing", "Gauge", "Limit") == 3


def test_a_setter_in_an_instance_records_an_override(level):
    level.create("Placed", prefab_path="Assets/Prefabs/HeavyCrate.prefab")
    level.set("Placed", "Rigidbody", "mass", 7)
    level.unity.call("scene", action="load", path=level.path, dirty="save")
    assert level.get("Placed", "Rigidbody", "mass") == 7


def test_an_answer_that_was_fetched_ahead_is_dropped_at_the_next_change(editor, gauge):
    thing = {"target": "Thing", "component_type": "Gauge"}
    commands = [
        ("component", {"action": "set_property", **thing, "properties": {"level": 0.25}}),
        ("component", {"action": "set_property", **thing, "properties": {"Percent": 50}}),
        ("component", {"action": "get_info", **thing, "fields": ["level"]}),
        ("gameobject", {"action": "create", "name": "New", "position": [1, 2, 3], "tag": "Player"}),
    ]
    results = editor.call("batch", atomic=True, commands=[{"tool": tool, "args": args} for tool, args in commands])
    read, made = (each["data"] for each in results["results"][2:])
    assert read["components"][0]["properties"][0]["value"] == 0.5
    assert (made["gameObject"]["position"], made["gameObject"]["tag"]) == ([1, 2, 3], "Player")


def test_a_listing_runs_no_getter_and_no_name_makes_a_copy(editor, gauge):
    gauge.create("Box", primitive_type="Cube")
    calls = editor.host.log.count("Gauge: getter")
    gauge.component("get_info", "Thing")
    assert editor.host.log.count("Gauge: getter") == calls
    assert gauge.get("Thing", "Gauge", "Costly") == 1
    assert gauge.get("Box", "MeshFilter", "mesh")["asset"] == "builtin:Cube"
    assert gauge.set("Box", "MeshRenderer", "material", "Assets/Materials/Wood.mat")["name"] == "Wood"
    assert [each["name"] for each in gauge.get("Box", "MeshRenderer", "materials")] == ["Wood"]


def test_a_new_element_starts_from_its_initialisers(gauge):
    gauge.set("Thing", "Gauge", "stops", [{"label": "A", "wait": 9}])
    assert gauge.set("Thing", "Gauge", "stops.Array.size", 2) == 2
    assert gauge.get("Thing", "Gauge", "stops") == [{"label": "A", "wait": 9}, {"label": "", "wait": 2}]
    tree = {"value": 1, "branches": [{"value": 2, "branches": [{"value": 3, "branches": []}]}]}
    assert gauge.set("Thing", "Gauge", "tree", tree) == tree


def test_what_unity_would_not_save_is_set_only_in_play_mode(editor, gauge, playing):
    with refused("not_allowed", "Play Mode"):
        gauge.set("Thing", "Gauge", "Passing", 4)
    assert gauge.get("Thing", "Gauge", "Passing") == 0
    with refused("invalid_parameter", "read-only"):
        gauge.set("Thing", "Gauge", "score", 4)
    entries = editor.call("history", action="list")["totalCount"]
    playing()
    values = {"score": 4, "Passing": 5, "level": 1}
    response = editor.invoke(
        "component", action="set_property", target="Thing", component_type="Gauge", properties=values
    )
    assert response["data"]["saved"] is False
    assert "ends with Play Mode" in response["warnings"][0]
    assert {name: gauge.get("Thing", "Gauge", name) for name in values} == values
    assert editor.call("history", action="list")["totalCount"] == entries
    with refused("not_allowed", "Play Mode"):
        gauge.create("Child", in_prefab="Assets/Prefabs/Crate.prefab")


def test_hidden_objects_are_left_out(editor, level):
    for name in ("A", "Ghost", "B", "C"):
        level.create(name, parent="Main Camera")
    editor.host.command("user.hide", "Ghost")
    level.modify("C", sibling_index=1)
    nodes = level.nodes(root="Main Camera")
    assert [(node["name"], node["siblingIndex"]) for node in nodes[1:]] == [("A", 0), ("C", 1), ("B", 2)]
    assert nodes[0]["childCount"] == 3


def test_a_hierarchy_larger_than_one_reply(editor, level):
    groups = int(os.environ.get("UNITYCLI_LIVE_OBJECTS", PAGE + 1000)) // 1000
    editor.host.command("user.populate", f"{groups} 999")
    nodes = editor.call("scene", action="get_hierarchy", page_size=10**6, cursor=2, fields=["path"])["nodes"]
    assert len({node["path"] for node in nodes}) == groups * 1000
    assert nodes[-1]["path"] == f"Group {groups - 1}/Item[998]"


def test_a_deep_chain(editor, level):
    deepest = int(editor.host.command("user.nest", "5000"))
    assert level.modify(deepest, new_name="End")["path"] == "N/" * 4999 + "End"


def test_ids_in_a_prefab_or_a_closed_scene_are_those_on_files(editor, level, project):
    on_files = Level(Caller(project))
    for place in ({"prefab_path": "Assets/Prefabs/HeavyCrate.prefab"}, {"scene": "Assets/Scenes/Main.unity"}):
        assert level.nodes(**place) == on_files.nodes(**place)
    copy = f"{level.folder}/Copy.unity"
    editor.call("asset", action="copy", path="Assets/Scenes/Main.unity", destination=copy)
    lid = level.nodes(scene=copy)[-1]
    assert level.modify(lid["instanceId"], new_name="Top", scene=copy)["path"] == "Props/Crate B/Top"
    prefab = f"{level.folder}/Own.prefab"
    level.prefab("create", prefab_path=prefab)
    for source in (None, "Assets/Prefabs/Crate.prefab"):
        made = level.create("New", in_prefab=prefab, prefab_path=source)
        assert level.gameobject("delete", made["instanceId"], prefab_path=prefab)["gameObject"] == made


def test_without_file_id_hints_a_prefab_is_edited_by_path(level, crate, lacking):
    lasting = level.nodes(prefab_path=crate)[1]["instanceId"]
    lacking("FileIdHint")
    passing = level.nodes(prefab_path=crate)[1]["instanceId"]
    for target in (lasting, passing):
        with refused("not_found"):
            level.modify(target, new_name="Wrong", prefab_path=crate)
    level.modify("Lid", new_name="Top", prefab_path=crate)
    assert level.paths(prefab_path=crate) == ["Crate", "Crate/Top"]


def lose_health_script(editor, path):
    file = editor.project / path
    file.write_bytes(file.read_bytes().replace(b"5d1f0c7a9b3e4c62a8f47e10b6c2d903", b"1" * 32))


def component_types(level, **place):
    return [name.rpartition(".")[2] for name in level.nodes(root="Thing", **place)[0]["components"]]


def test_missing_scripts_are_removed_together_and_come_back(editor, level):
    level.create("Thing", components_to_add=["Health", "Light", "Health"])
    editor.call("scene", action="save")
    lose_health_script(editor, level.path)
    editor.call("scene", action="load", path=level.path)
    with refused("not_allowed", "Remove them all"):
        level.component("remove", "Thing", MISSING_SCRIPT, index=1)
    editor.host.command("flags", "CompilationFailed=true")
    try:
        with refused("not_allowed", "compile errors"):
            level.component("remove", "Thing", MISSING_SCRIPT)
    finally:
        editor.host.command("flags", "CompilationFailed=false")
    assert level.component("remove", "Thing", MISSING_SCRIPT)["removed_count"] == 2
    assert component_types(level) == ["Transform", "Light"]
    editor.call("history", action="undo")
    assert component_types(level) == ["Transform", MISSING_SCRIPT, "Light", MISSING_SCRIPT]


def test_a_missing_script_is_removed_in_its_prefab_which_cannot_be_saved_with_it(editor, level, crate):
    level.create("Thing", in_prefab=crate, components_to_add=["Health"])
    lose_health_script(editor, crate)
    level.create("Placed", prefab_path=crate)
    with refused("not_allowed", crate):
        level.component("remove", "Thing", MISSING_SCRIPT)
    with refused("tool_execution_failed", "'Thing'"):
        level.create("Other", in_prefab=crate)
    level.component("remove", "Thing", MISSING_SCRIPT, prefab_path=crate)
    assert component_types(level, prefab_path=crate) == component_types(level) == ["Transform"]


def test_a_class_that_unity_could_not_load_again_is_refused(editor, level):
    with refused("not_allowed", "Stowaway.cs"):
        level.create("Thing", components_to_add=["Stowaway"])
    with refused("not_allowed", "StowedSettings.cs"):
        editor.call("asset", action="create", path=f"{level.folder}/S.asset", asset_type="StowedSettings")
    assert (level.paths(), list((editor.project / level.folder).glob("S.*"))) == ([], [])


def test_an_id_from_elsewhere_finds_nothing(project):
    def first_editor_id(unity):
        unity.host.command("user.open", "Assets/Scenes/Main.unity")
        return Level(unity).nodes()[0]["instanceId"]

    with Caller(project) as unity:
        foreign = [Level(unity).nodes()[0]["instanceId"]]
    with on_double(project) as unity:
        foreign.append(first_editor_id(unity))
        unity.invoke("gameobject", action="create", name="Lost", request_id="lost")
        unity.host.quit()
        eventually(lambda: unity.call("editor.status")["state"] == "closed")
        with refused("not_allowed", "only that Editor"):
            unity.call("history", action="undo")
    with on_double(project) as unity:
        assert first_editor_id(unity) % 2**32 == foreign[1] % 2**32
        for target in foreign:
            with refused("not_found"):
                Level(unity).modify(target, new_name="Wrong")
        with refused("not_allowed", "has closed since"):
            unity.call("history", action="undo")
        assert not unity.invoke("gameobject", action="create", name="Lost", request_id="lost")["ok"]


@pytest.mark.parametrize("raw", [-2, 2**31 - 1, -(2**31), 2**31, 2**53 + 1, -(2**63), 2**63 - 1])
def test_an_id_is_exact_in_json_and_belongs_to_one_session(raw):
    public = EditorIds("today").public(raw)
    assert isinstance(public, int) == (-(2**31) <= raw < 2**31)
    assert isinstance(public, str) or -(2**53) < public < -(2**32)
    assert (EditorIds("today").find(public), EditorIds("today").find(str(public)), EditorIds("other").find(public)) == (
        raw,
        raw,
        None,
    )
