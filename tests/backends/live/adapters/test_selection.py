"""Working beside a person: the selection, and Prefab Mode."""

import pytest

from support.calls import cli
from support.level import refused


def selection(editor, **args):
    return editor.call("editor", action="selection", **args)


@pytest.fixture
def prefab_mode(editor, crate):
    editor.host.command("user.prefabMode", crate)
    yield crate
    editor.host.command("user.prefabMode")


def test_the_selection_is_read_set_and_used_as_a_target(editor, level, material):
    level.create("Child", parent=level.create("Parent")["instanceID"])
    editor.host.command("user.select", "Child")
    (shown,) = selection(editor)["objects"]
    assert (shown["path"], shown["location"], shown["scene"]) == ("Parent/Child", "scene", level.path)
    assert cli("component", "add", "@selection", "Light", project=editor.project).code == 0
    assert "Light" in level.types(shown["instanceID"])

    assert cli("editor", "selection", "Parent", "Child", material, project=editor.project).code == 0
    assert [each["path"] for each in selection(editor)["objects"]] == ["Parent", "Parent/Child", material]
    with refused("duplicate_name", "2 GameObjects"):
        level.modify("@selection", layer=4)
    assert selection(editor, clear=True)["totalCount"] == 0
    with refused("not_found", "No GameObject is selected"):
        level.modify("@selection", layer=4)


def test_selecting_does_not_stand_in_the_way_of_undo_and_redo(editor, level):
    for name in "AB":
        level.create(name)
        editor.host.command("user.select", name)
    selection(editor, clear=True)
    assert len(editor.call("history", action="undo", count=2, dry_run=True)["changes"]) == 2
    editor.call("history", action="undo", count=2)
    assert level.paths() == []
    editor.call("history", action="redo", count=2)
    assert level.paths() == ["A", "B"]

    editor.host.command("user.create", "Theirs")
    editor.host.command("user.select", "Theirs")
    with refused("not_allowed", "Create Theirs"):
        editor.call("history", action="undo")
    assert editor.host.command("undo.steps").endswith("Select Theirs")


def test_objects_in_prefab_mode_are_read_changed_and_undone(editor, level, prefab_mode):
    before = (editor.project / prefab_mode).read_bytes()
    editor.host.command("user.select", "Lid")
    answer = selection(editor)
    (lid,) = answer["objects"]
    assert (answer["prefabMode"], lid["location"], lid["path"]) == (prefab_mode, "prefab_mode", "Crate/Lid")

    assert level.add("@selection", "Light", intensity=3)["saved"] is False
    assert level.get(lid["instanceID"], "Light", "intensity") == 3
    assert level.get("Lid", "Light", "intensity", prefab_path=prefab_mode) == 3
    created = cli(
        "--format", "human", "gameobject", "create", "Handle", "--in-prefab", prefab_mode, project=editor.project
    )
    assert "Auto Save" in created.stdout, created
    assert level.paths(prefab_path=prefab_mode) == ["Crate", "Crate/Lid", "Crate/Handle"]
    with refused("not_allowed", "root"):
        level.gameobject("delete", "Crate", prefab_path=prefab_mode)
    assert (level.paths(), (editor.project / prefab_mode).read_bytes()) == ([], before)

    editor.call("history", action="undo", count=2)
    assert "Light" not in level.types("@selection", prefab_path=prefab_mode)


def test_a_removal_in_prefab_mode_names_the_files_that_need_the_object(editor, level, prefab_mode):
    level.create("Placed", prefab_path=prefab_mode)
    level.create("Added", parent="Placed/Lid")
    editor.call("scene", action="save")
    editor.host.command("user.select", "Lid")
    with refused("would_break", level.path):
        level.gameobject("delete", "@selection")
    assert level.paths(prefab_path=prefab_mode) == ["Crate", "Crate/Lid"]


def test_a_scene_object_and_one_in_prefab_mode_are_not_mixed(editor, level, prefab_mode):
    level.create("Outside")
    editor.host.command("user.select", "Lid")
    with refused("not_found"):
        level.modify("Outside", parent="@selection")


def test_prefab_mode_is_not_changed_while_playing_or_behind_its_file(editor, level, prefab_mode, playing):
    editor.host.command("user.select", "Lid")
    playing()
    with refused("not_allowed", "Play Mode"):
        level.modify("@selection", layer=4)
    playing(False)
    with (editor.project / prefab_mode).open("ab") as file:
        file.write(b"\n")
    with refused("not_allowed", "changed on disk"):
        level.modify("@selection", layer=4)
