"""Steps that the Editor can no longer take, and what a preview says of them."""

from support.calls import eventually
from support.level import refused


def history(editor, action, **args):
    return editor.call("history", action=action, **args)


def test_steps_of_a_closed_scene_are_forgotten_not_undone(editor, level, material):
    level.create("A")
    level.create("B")
    editor.call("scene", action="load", path=level.path, dirty="save")
    for dry_run in (True, False):
        with refused("not_allowed", "history forget"):
            history(editor, "undo", dry_run=dry_run)
    count = history(editor, "list")["totalCount"]
    history(editor, "forget", dry_run=True)
    assert history(editor, "forget", count=2)["entry"]["undone"] is False
    assert history(editor, "list")["totalCount"] == count - 2
    assert material in history(editor, "undo")["entry"]["files"]
    assert ((editor.project / material).exists(), level.paths()) == (False, ["A", "B"])


def test_a_preview_refuses_what_the_call_would(editor, level, material):
    editor.host.command("user.create", "Theirs")
    level.create("A")
    assert len(history(editor, "undo", count=2, dry_run=True)["changes"]) == 2
    editor.host.command("user.polish", material)
    with refused("not_allowed", "unsaved changes"):
        history(editor, "undo", count=2, dry_run=True)
    with refused("not_allowed", "unsaved changes"):
        history(editor, "undo", count=2)
    assert level.paths() == ["Theirs", "A"]
    editor.host.command("user.create", "Later")
    level.create("B")
    with refused("not_allowed", "Create Later"):
        history(editor, "undo", count=2, dry_run=True)
    assert level.paths() == ["Theirs", "A", "Later", "B"]
    editor.call("asset", action="set_properties", path=material, properties={"_Glossiness": 1})


def test_the_files_of_a_step_follow_what_the_edit_menu_took(editor, level, crate):
    level.create("Placed", prefab_path=crate, components_to_add=["Light"])
    before = (editor.project / crate).read_bytes()
    level.prefab("apply_overrides", target="Placed")
    editor.host.command("undo.perform")
    history(editor, "undo")
    assert ((editor.project / crate).read_bytes(), level.paths()) == (before, ["Placed", "Placed/Lid"])


def test_undoing_a_new_scene_does_not_close_another_with_unsaved_changes(editor, level):
    other = f"{level.folder}/Other.unity"
    editor.call("asset", action="copy", path=level.path, destination=other)
    editor.call("scene", action="create", path=level.folder, name="New")
    editor.call("scene", action="load", path=other, additive=True)
    editor.call("scene", action="set_active_scene", scene_name="Other")
    editor.host.command("user.create", "Theirs")
    history(editor, "undo")
    assert level.paths(scene=other) == ["Theirs"]


def test_a_save_under_a_new_name_is_not_taken_back_by_a_late_cancel(editor, level, tmp_path):
    level.create("Hours of work")
    gate, file = tmp_path / "gate", editor.project / level.folder / "Copy.unity"
    editor.host.command("user.slowSave", str(gate))
    call = {"requestId": "slow", "tool": "scene", "args": {"action": "save", "name": "Copy"}, "pendingAfterMs": 1}
    try:
        job = editor.client.request("POST", "/invoke", body=call)["jobId"]
        eventually(file.exists)
        editor.client.request("POST", "/cancel", job, {"waitMs": 1})
    finally:
        gate.touch()
    assert level.paths() == ["Hours of work"]
    assert editor.client.request("GET", "/job", job)["result"]["ok"]
    assert b"Hours of work" in file.read_bytes()


def test_without_the_undo_list_only_the_top_step_is_undone(editor, level, lacking):
    lacking("UndoList")
    level.create("A")
    level.create("B")
    editor.host.command("user.create", "Theirs")
    with refused("not_allowed", "Edit menu"):
        history(editor, "undo")
    editor.host.command("undo.perform")
    history(editor, "undo")
    with refused("not_allowed", "Edit menu"):
        history(editor, "redo")
    assert level.paths() == ["A"]
    history(editor, "undo")
    assert level.paths() == []
