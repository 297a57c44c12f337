"""What the guard refuses and lets through on files. `port/test_guard.py` has what both back ends must do alike."""

import sqlite3
from contextlib import closing

import pytest

from support.level import Level, refused
from support.projects import snapshot
from support.tampering import CRATE, HEALTH, HEAVY, METAL, SCENE, WOOD, put, text_of
from unitycli.storage.index_store import FILE

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def rules(unity, tool, **args):
    before = snapshot(unity.project)
    with refused("would_break") as caught:
        unity.call(tool, **args)
    assert snapshot(unity.project) == before
    return {row["rule"] for row in caught.value.details["findings"]}


def script(unity, name, code):
    unity.call("script.create", path=f"Assets/{name}.cs", contents=f"using UnityEngine;\n{code}\n")


@pytest.mark.parametrize(
    ("path", "destination", "rule"),
    [
        (HEALTH, "Assets/Editor/Health.cs", "editor_script"),
        (HEALTH, "Assets/Life.cs", "misnamed_script"),
        (WOOD, "Assets/StreamingAssets/Wood.mat", "not_imported"),
        (WOOD, "Assets/Wood.png", "not_imported"),
        ("Assets/Resources/Metal.mat", METAL, "missing_resource"),
        (SCENE, "Assets/Start.unity", "missing_scene"),
    ],
)
def test_a_move_that_changes_meaning(unity, path, destination, rule):
    for name in ("Editor", "StreamingAssets", "Resources"):
        unity.call("asset", action="create_folder", path=f"Assets/{name}")
    unity.call("asset", action="move", path=METAL, destination="Assets/Resources/Metal.mat")
    script(unity, "Boot", 'class Boot { void Go() { Resources.Load("Metal"); SceneManager.LoadScene("Main"); } }')
    assert rules(unity, "asset", action="move", path=path, destination=destination) == {rule}
    unity.call("asset", action="move", path="Assets/Scenes", destination="Assets/Levels")


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("maxHealth", "most", "stale_field"),
        ("public int maxHealth", "int maxHealth", "stale_field"),
        ("public float regeneration", "[System.NonSerialized] public float regeneration", "stale_field"),
        ("Heal(", "Mend(", "missing_method"),
        ("int lost;", "int lost; int lost;", "duplicate_member"),
        ("Hurt(", "Wound(", None),
        ("public int maxHealth", '[UnityEngine.Serialization.FormerlySerializedAs("maxHealth")] public int most', None),
    ],
)
def test_a_script_edit(unity, project, old, new, rule):
    Level(unity).set("Player", "Health", "onDeath", [{"target": "Player", "method": "Health.Heal", "argument": 5}])
    edit = {"path": HEALTH, "contents": text_of(project, HEALTH).replace(old, new)}
    if rule:
        assert rules(unity, "script.create", **edit) == {rule}
    else:
        assert unity.call("script.create", **edit)["changedFiles"] == [HEALTH]


@pytest.mark.parametrize(
    ("code", "needs_it"),
    [
        ("class User : Maths { }", True),
        ("class User { System.Collections.Generic.List<Maths> all; }", True),
        ("class User { int Go() => Maths.Two; }", True),
        ('class User { string Maths = "Maths"; int Go() => Maths.Length; } // Maths', False),
    ],
)
def test_a_class_stays_while_code_uses_it(unity, code, needs_it):
    script(unity, "Maths", "public class Maths { public const int Two = 2; }")
    script(unity, "User", code)
    response = unity.invoke("asset", action="delete", path="Assets/Maths.cs")
    assert ("Assets/User.cs" in str(response.get("error"))) == needs_it


def test_a_component_is_not_replaced_by_a_scriptable_object(unity):
    replacing = {"action": "replace_references", "path": HEALTH, "replacement": "Assets/Scripts/GameSettings.cs"}
    assert "invalid_script" in rules(unity, "asset", **replacing)


def test_a_folder_goes_with_its_users(unity):
    unity.call("asset", action="move", path=METAL, destination="Assets/Metal.mat")
    unity.call("asset", action="create_folder", path="Assets/Heavy")
    for path in ("Assets/Metal.mat", HEAVY):
        unity.call("asset", action="move", path=path, destination=f"Assets/Heavy/{path.rpartition('/')[2]}")
    assert unity.call("asset", action="delete", path="Assets/Heavy")["deletedCount"] == 3


def test_a_batch_cannot_use_what_it_deletes(unity):
    unity.call("asset", action="copy", path=WOOD, destination="Assets/Oak.mat")
    using = {"action": "create", "path": "Assets/A.asset", "asset_type": "GameSettings"}
    commands = [using | {"properties": {"skin": "Assets/Oak.mat"}}, {"action": "delete", "path": "Assets/Oak.mat"}]
    commands = [{"tool": "asset", "args": args} for args in commands]
    assert rules(unity, "batch", commands=commands, atomic=True) == {"broken_reference"}
    assert unity.call("batch", commands=commands)["results"][1]["error"]["code"] == "would_break"
    assert unity.call("batch", commands=commands[1:], allow_errors=True)["failed_count"] == 0


def test_undo_does_not_take_away_what_has_come_into_use(unity, project):
    guid = unity.call("asset", action="copy", path=WOOD, destination="Assets/Oak.mat")["asset"]["guid"]
    wood = unity.call("asset", action="get_info", path=WOOD)["asset"]["guid"]
    put(project, CRATE, text_of(project, CRATE).replace(wood, guid))
    assert rules(unity, "history", action="undo") == {"broken_reference"}


def test_a_scene_that_cannot_be_searched_counts_as_a_user(unity, project):
    put(project, "Assets/Far.unity", LFS_POINTER, "ab" * 16)
    assert rules(unity, "asset", action="delete", path=HEAVY) == {"not_checked"}
    assert rules(unity, "script.create", path=HEALTH, contents=text_of(project, HEALTH).replace("Hurt", "Hit")) == {
        "not_checked"
    }
    unity.call("settings", action="add_tag", name="Loot")
    assert rules(unity, "settings", action="remove_tag", name="Loot") == {"not_checked"}
    unity.call("asset", action="move", path=HEAVY, destination="Assets/Heavy.prefab")
    unity.call("asset", action="move", path=SCENE, destination="Assets/Main.unity")
    for version in ("1.7.5", "1.7.6"):
        unity.call("packages", action="add_package", package=f"com.unity.timeline@{version}")
    for method in ("Two", "Three"):
        script(unity, "Maths", f"static class Maths {{ public static int {method}() => 2; }}")
    unity.call("asset", action="copy", path=WOOD, destination="Assets/Oak.mat")
    unity.call("history", action="undo")
    Level(unity).set("Crate", "BoxCollider", "isTrigger", True, prefab_path=CRATE)
    unity.call("asset", action="delete", path="Assets/Far.unity")


def test_a_custom_tool_is_judged_by_its_end_state(project, custom_tools, run):
    body = "    for path in paths:\n        project.asset.delete(path)\n"
    custom_tools(f'@unitycli.tool("drop", writes=True)\ndef drop(project, paths: list[str]):\n{body}', "drop")
    assert "[would_break]" in run("drop", METAL).stderr
    assert run("drop", METAL, HEAVY).code == 0


def test_writes_that_can_break_nothing_leave_the_index_alone(unity, project):
    level = Level(unity)
    level.create("Lamp", components_to_add=["Light"])
    level.modify("Lamp", new_name="Torch", parent="Player")
    level.gameobject("delete", "Ground")
    level.set("Crate", "BoxCollider", "isTrigger", True, prefab_path=CRATE)
    level.create("Hinge", in_prefab=CRATE, primitive_type="Cube")
    unity.call("asset", action="set_properties", path=WOOD, properties={"_Metallic": 0.5})
    unity.call("asset", action="copy", path=WOOD, destination="Assets/Oak.mat")
    unity.call("settings", action="add_tag", name="Loot")
    unity.call("settings", action="add_layer", name="Loot")
    unity.call("packages", action="add_package", package="com.unity.timeline@1.7.6")
    unity.call("script.create", path=HEALTH, contents=text_of(project, HEALTH).replace("int lost;", "int lost, won;"))
    unity.call("history", action="undo")
    unity.close()
    with closing(sqlite3.connect(project / FILE)) as index:
        assert index.execute("SELECT count(*) FROM results").fetchall() == [(0,)]


@pytest.mark.parametrize(("kind", "rule"), [("layer", "missing_layer"), ("sorting_layer", "missing_sorting_layer")])
def test_a_layer_stays_while_it_is_in_use(unity, kind, rule):
    for name in ("Used", "Spare"):
        unity.call("settings", action=f"add_{kind}", name=name)
    level = Level(unity)
    level.create("Flag", layer="Used" if kind == "layer" else None)
    level.add("Flag", "SpriteRenderer", sortingLayerName="Default" if kind == "layer" else "Used")
    assert rules(unity, "settings", action=f"remove_{kind}", name="Used") == {rule}
    unity.call("settings", action=f"remove_{kind}", name="Spare")


def test_a_scene_stays_in_the_build_while_code_loads_it(unity):
    script(unity, "Boot", 'class Boot { void Go() { SceneManager.LoadScene("Main"); } }')
    assert rules(unity, "settings", action="remove_build_scene", path=SCENE) == {"scene_not_in_build"}


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("prefab", {"action": "revert_overrides", "target": "Crate B", "property": ""}),
        ("prefab", {"action": "apply_overrides", "target": "Crate B", "component_type": ""}),
        ("project.set", {"component": "MeshRenderer", "name": "", "properties": {"enabled": False}}),
        ("project.set", {"component": "MeshRenderer", "where": [""], "properties": {"enabled": False}}),
        ("history", {"action": "undo", "expect": ""}),
    ],
)
def test_an_empty_filter_does_not_widen_a_destructive_call(unity, project, tool, args):
    Level(unity).set("Crate B", "BoxCollider", "isTrigger", True)
    before = snapshot(project)
    with refused("invalid_parameter") as caught:
        unity.call(tool, **args)
    assert "would widen" in str(caught.value)
    assert snapshot(project) == before
    assert unity.call("prefab", action="get_overrides", target="Crate B", property="")["overrides"]
