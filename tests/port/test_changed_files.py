"""A write changes only what it was asked to, and names the files that it changed."""

from support.calls import cli


def changed(result):
    return result["changedFiles"]


def test_a_write_names_the_one_of_the_open_scenes_that_it_changed(unity, level, folder):
    other = f"{folder}/Other.unity"
    assert changed(unity.call("scene", action="create", path=other)) == [other]
    assert changed(unity.call("scene", action="load", path=level.path, additive=True)) == []
    assert changed(unity.call("gameobject", action="create", name="Far")) == [other]
    assert changed(unity.call("gameobject", action="create", name="Near", scene=level.path)) == [level.path]
    assert changed(level.add("Near", "Rigidbody")) == [level.path]
    assert changed(unity.call("history", action="undo")) == [level.path]
    assert changed(level.gameobject("modify", "Far", parent="Near")) == [level.path, other]


def test_assets_batches_and_import_settings(unity, level, folder):
    prefab, material = f"{folder}/Box.prefab", f"{folder}/Red.mat"
    assert changed(level.prefab("create", prefab_path=prefab)) == [prefab]
    assert changed(unity.call("asset", action="copy", path="Assets/Materials/Wood.mat", destination=material)) == [
        material
    ]
    for number, atomic in enumerate((False, True)):
        paint = {"action": "set_properties", "path": material, "properties": {"_Metallic": 0.25 + number / 2}}
        commands = [
            {"tool": "asset", "args": paint},
            {"tool": "gameobject", "args": {"action": "create", "name": "Lid", "in_prefab": prefab}},
            {"tool": "gameobject", "args": {"action": "create", "name": "Thing"}},
        ]
        assert changed(unity.call("batch", commands=commands, atomic=atomic)) == [prefab, level.path, material]
    noted = unity.call("asset", action="set_properties", path=material, importer=True, properties={"userData": "a"})
    assert changed(noted) == [f"{material}.meta"]


def test_the_output_names_the_files(project):
    words = ("--no-bridge", "component", "set", "Player", "Rigidbody", "mass=7")
    assert cli(*words, project=project).stdout.splitlines()[-1] == "Changed Assets/Scenes/Main.unity"
    assert cli(*words, project=project).stdout.splitlines()[-1] == "No file changed."


def test_an_empty_optional_argument_is_not_given(level):
    level.create("Arm")
    level.create("Hand", parent="Arm", primitive_type="", prefab_path="", ui="", text="", scene="")
    blanks = dict.fromkeys(["parent", "new_name", "tag", "layer", "position", "sibling_index", "scene", "dry_run"], "")
    level.modify({"name": "", "path": "Arm/Hand"}, set_active=False, direction="", **blanks)
    assert level.paths() == ["Arm", "Arm/Hand"]
    level.modify("Arm/Hand", parent="/")
    assert level.paths() == ["Arm", "Hand"]


def test_an_empty_value_is_a_value(level):
    level.create("Thing")
    level.add("Thing", "Spawner", waves=[{"label": "first"}])
    level.component("set_property", "Thing", "Spawner", property="waves[0].label", value="")
    assert level.get("Thing", "Spawner", "waves[0].label") == ""
