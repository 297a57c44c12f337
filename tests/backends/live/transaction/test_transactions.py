"""A call is all or nothing, can be previewed, and can be undone, whether it changes scenes, assets or both."""

import json
import subprocess

from support.calls import COMMAND, eventually, kill_bridge
from support.level import refused
from support.live import await_editor, without_ids
from support.projects import snapshot

CRATE = "Assets/Prefabs/Crate.prefab"
FAILING = ("gameobject", {"action": "delete", "target": "Nobody"})


def atomic(editor, *commands):
    return editor.invoke("batch", atomic=True, commands=[{"tool": tool, "args": args} for tool, args in commands])


def succeeded(response):
    return response["ok"] and not response.get("failed")


def history(editor, action):
    return editor.call("history", action=action)


def shader_value(editor, path, name):
    return editor.call("asset", action="get_properties", path=path, fields=[name])["properties"][0]["value"]


def polish(path, value):
    return ("asset", {"action": "set_properties", "path": path, "properties": {"_Glossiness": value}})


def everything(level, material, crate):
    new = f"{level.folder}/New/Red.mat"
    paint = {"action": "set_property", "target": "Box", "component_type": "MeshRenderer"}
    return [
        ("gameobject", {"action": "create", "name": "Box", "primitive_type": "Cube"}),
        ("asset", {"action": "create_folder", "path": f"{level.folder}/New"}),
        ("asset", {"action": "create", "path": new, "asset_type": "Material"}),
        ("component", {**paint, "properties": {"sharedMaterial": new}}),
        polish(material, 0.75),
        ("gameobject", {"action": "create", "name": "Label", "in_prefab": crate}),
        ("gameobject", {"action": "create", "name": "Placed", "prefab_path": crate}),
        ("settings", {"action": "add_tag", "name": level.folder[-9:]}),
    ]


def test_a_batch_that_fails_leaves_scenes_assets_and_settings_as_they_were(editor, level, material, crate):
    before, steps = snapshot(editor.project), editor.host.command("undo.steps")
    assert not succeeded(atomic(editor, *everything(level, material, crate), FAILING))
    assert snapshot(editor.project) == before
    assert editor.host.command("undo.steps") == steps
    assert level.paths() == []
    assert level.paths(prefab_path=crate) == ["Crate", "Crate/Lid"]
    assert shader_value(editor, material, "_Glossiness") == 0.2
    assert level.folder[-9:] not in editor.call("settings", action="list")["tags"]


def test_a_batch_is_one_step_of_scenes_assets_and_settings(editor, level, material, crate):
    before = snapshot(editor.project)
    assert succeeded(response := atomic(editor, *everything(level, material, crate))), response
    after = snapshot(editor.project)
    assert len(editor.host.command("undo.steps").splitlines()) == 1
    history(editor, "undo")
    assert (snapshot(editor.project), level.paths()) == (before, [])
    assert shader_value(editor, material, "_Glossiness") == 0.2
    history(editor, "redo")
    assert (snapshot(editor.project), level.paths()) == (after, ["Box", "Placed", "Placed/Lid", "Placed/Label"])
    assert level.get("Box", "MeshRenderer", "sharedMaterial")["name"] == "Red"


def test_a_bridge_that_is_killed_in_a_batch_leaves_nothing_half_done(editor, level, material, crate, tmp_path):
    level.create("Thing", components_to_add=["Gauge"])
    before, gate = snapshot(editor.project), tmp_path / "gate"
    wait = {"action": "set_property", "target": "Thing", "component_type": "Gauge", "properties": {"Gate": str(gate)}}
    commands = [
        {"tool": tool, "args": args} for tool, args in [*everything(level, material, crate), ("component", wait)]
    ]
    client = subprocess.Popen(
        [*COMMAND, "invoke", "--tool", "batch", "--json", json.dumps({"args": {"atomic": True, "commands": commands}})],
        cwd=editor.project,
    )
    try:
        eventually(lambda: "Gauge: waiting" in editor.host.log or client.poll() is not None)
        assert snapshot(editor.project) != before
    finally:
        client.kill()
        client.wait()
        kill_bridge(editor.project)
        gate.touch()
    await_editor(editor)
    assert shader_value(editor, material, "_Glossiness") == 0.2
    assert (snapshot(editor.project), level.paths()) == (before, ["Thing"])


def test_a_duplicate_in_a_prefab_does_not_block_the_history(editor, level, crate):
    level.create("First")
    level.create("Inner", prefab_path=CRATE, in_prefab=crate)
    level.gameobject("duplicate", "Inner", prefab_path=crate)
    for _ in range(3):
        history(editor, "undo")
    assert (level.paths(), level.paths(prefab_path=crate)) == ([], ["Crate", "Crate/Lid"])


def test_a_preview_runs_no_callback_and_records_nothing(editor, level):
    level.create("Thing", components_to_add=["Gauge"])
    log, steps = editor.host.log, editor.host.command("undo.steps")
    preview = level.component("set_property", "Thing", "Gauge", properties={"level": 1, "Percent": 5}, dry_run=True)
    assert [change["to"] for change in preview["changes"]] == [5, 1]
    assert (editor.host.log, editor.host.command("undo.steps")) == (log, steps)
    assert level.get("Thing", "Gauge", "setterCalls") == 0


def test_every_change_to_objects_is_undone_and_redone(editor, level, crate):
    def state():
        nodes = level.nodes()
        parts = [level.component("get_info", node["instanceId"], page_size=20)["components"] for node in nodes]
        return without_ids([nodes, parts])

    calls = [
        lambda: level.create("A", components_to_add=["Health"]),
        lambda: level.create("B", prefab_path=crate),
        lambda: level.set("A", "Health", "spawnPoint", "Lid"),
        lambda: level.modify("A", parent="B", position=[1, 2, 3], tag="Player"),
        lambda: level.gameobject("duplicate", "B", new_name="C"),
        lambda: level.modify("C", sibling_index=0),
        lambda: level.gameobject("delete", "B/Lid"),
        lambda: level.prefab("revert_overrides", target="B"),
        lambda: level.prefab("apply_overrides", target="C"),
        lambda: level.prefab("unpack", target="C"),
        lambda: level.add("C/A", "RectTransform"),
        lambda: level.component("remove", "C/A", "Health"),
    ]
    states = [state()]
    for call in calls:
        call()
        states.append(state())
    for expected in reversed(states[:-1]):
        history(editor, "undo")
        assert state() == expected
    for expected in states[1:]:
        history(editor, "redo")
        assert state() == expected


def test_undo_refuses_while_the_users_own_step_is_on_top(editor, level):
    level.create("Ours")
    editor.host.command("user.create", "Theirs")
    with refused("not_allowed", "Create Theirs"):
        history(editor, "undo")
    assert level.paths() == ["Ours", "Theirs"]
    editor.host.command("undo.perform")
    history(editor, "undo")
    assert level.paths() == []


def test_the_history_follows_the_edit_menu(editor, level):
    level.create("First")
    level.create("Second")
    editor.host.command("undo.perform")
    assert [entry["undone"] for entry in history(editor, "list")["entries"][:2]] == [True, False]
    history(editor, "undo")
    assert level.paths() == []
    editor.host.command("user.redo")
    history(editor, "redo")
    assert level.paths() == ["First", "Second"]


def test_saving_is_no_step_and_a_closed_scenes_steps_are_refused(editor, level):
    assert editor.call("gameobject", action="create", name="Kept")["saved"] is False
    level.create("Dropped")
    assert editor.call("scene", action="save")["saved"] is True
    assert history(editor, "undo")["saved"] is False
    editor.call("scene", action="load", path=level.path, dirty="discard")
    with refused("not_allowed", "no longer has it"):
        history(editor, "undo")
    assert level.paths() == ["Kept", "Dropped"]


def test_undoing_a_new_scene_opens_the_one_before(editor, level):
    editor.call("scene", action="create", path=level.folder, name="Other")
    history(editor, "undo")
    assert editor.call("scene", action="get_active")["scene"]["path"] == level.path
    history(editor, "redo")
    assert editor.call("scene", action="get_active")["scene"]["name"] == "Other"


def test_a_failed_batch_restores_the_open_scenes_and_saves_nothing(editor, level):
    before = snapshot(editor.project)
    create = ("scene", {"action": "create", "path": level.folder, "name": "Other"})
    assert not succeeded(atomic(editor, create, FAILING))
    assert editor.call("scene", action="get_active")["scene"]["path"] == level.path
    level.create("Unsaved")
    assert not succeeded(atomic(editor, ("scene", {"action": "save"}), FAILING))
    assert "cannot be rolled back" in str(atomic(editor, ("scene", {**create[1], "dirty": "discard"})))
    assert (snapshot(editor.project), level.paths()) == (before, ["Unsaved"])
    assert succeeded(atomic(editor, ("scene", {"action": "save"})))
    assert b"Unsaved" in (editor.project / level.path).read_bytes()


def test_an_open_scene_follows_its_file_unless_it_has_unsaved_changes(editor, level):
    editor.call("asset", action="rename", path=level.path, destination="Moved")
    moved = editor.call("scene", action="get_active")["scene"]["path"]
    assert moved == f"{level.folder}/Moved.unity"
    level.create("Unsaved")
    with refused("not_allowed", "unsaved changes"):
        editor.call("asset", action="delete", path=level.folder)
    assert (editor.project / moved).exists()
    assert level.paths() == ["Unsaved"]


def test_unsaved_edits_to_an_asset_survive_a_call_and_its_undo(editor, material):
    editor.host.command("user.polish", material)
    assert shader_value(editor, material, "_Metallic") == 1
    tool, args = polish(material, 0.75)
    editor.call(tool, **args)
    history(editor, "undo")
    assert (shader_value(editor, material, "_Metallic"), shader_value(editor, material, "_Glossiness")) == (1, 0.2)


def test_a_change_on_disk_that_the_editor_has_not_seen_is_kept(editor, material):
    shader_value(editor, material, "_Cutoff")
    file = editor.project / material
    file.write_bytes(file.read_bytes().replace(b"_Cutoff: 0.5", b"_Cutoff: 0.125"))
    tool, args = polish(material, 0.75)
    editor.call(tool, **args)
    assert b"_Cutoff: 0.125" in file.read_bytes()


def test_a_prefab_with_unsaved_changes_in_prefab_mode_is_not_written(editor, level, crate):
    level.create("Placed", prefab_path=crate, components_to_add=["Light"])
    before = snapshot(editor.project)
    editor.host.command("user.prefabMode", crate)
    try:
        editor.host.command("user.select", "Lid")
        level.modify("@selection", name="Unsaved")
        for call in (
            lambda: level.prefab("apply_overrides", target="Placed"),
            lambda: editor.call("asset", action="delete", path=crate),
            lambda: editor.call("scene", action="load", path=level.path, dirty="discard"),
            lambda: editor.call("scene", action="create", path=level.folder, name="New", dirty="discard"),
        ):
            with refused("not_allowed", "Prefab Mode"):
                call()
        assert "Prefab Mode" in editor.invoke("prefab", action="get_info", prefab_path=crate)["warnings"][0]
    finally:
        editor.host.command("user.prefabMode")
    assert snapshot(editor.project) == before


def test_an_override_that_unity_declines_to_apply_fails_the_call(editor, level, crate):
    level.component("add", "Crate", "Health", prefab_path=crate)
    level.create("Placed", prefab_path=crate)
    level.component("set_property", "Placed", "Health", properties={"maxHealth": 5, "spawnPoint": "Main Camera"})
    before, overrides = snapshot(editor.project), level.overrides("Placed")
    with refused("not_allowed", "spawnPoint"):
        level.prefab("apply_overrides", target="Placed")
    assert (snapshot(editor.project), level.overrides("Placed")) == (before, overrides)
    assert level.get("Placed", "Health", "maxHealth") == 5


def test_a_request_takes_effect_once_across_a_reload(editor, level):
    calls = {
        "gameobject": {"action": "create", "name": "Once"},
        "asset": {"action": "create_folder", "path": f"{level.folder}/Once"},
    }

    def run():
        return [editor.invoke(tool, request_id=level.folder + tool, **args)["data"] for tool, args in calls.items()]

    first = run()
    editor.host.reload()
    await_editor(editor)
    assert run() == first
    assert level.modify(first[0]["gameObject"]["instanceId"], new_name="Same")["path"] == "Same"
    assert level.paths() == ["Same"]
