"""What Unity does on Windows, in some versions only, or in a large scene."""

import pytest

from support.level import refused


def command(tool, **args):
    return {"tool": tool, "args": args}


def test_files_are_released_before_they_are_replaced_or_restored(editor, level, material):
    editor.call("asset", action="set_properties", path=material, properties={"_Glossiness": 1})
    editor.call("history", action="undo")
    change = command("asset", action="set_properties", path=material, properties={"_Glossiness": 0})
    commands = [change, command("project", action="info"), command("gameobject", action="delete", target="Nobody")]
    editor.invoke("batch", commands=commands, atomic=True)
    assert f"Replaced while open: {material}" not in editor.host.log


def test_siblings_are_ordered_with_undo_where_unity_has_no_call_for_it(editor, level, lacking):
    lacking("SetSiblingIndex")
    level.create("Parent")
    for name in "AB":
        level.create(name, parent="Parent")
    level.gameobject("duplicate", "A", new_name="C")
    assert level.paths() == ["Parent", "Parent/A", "Parent/C", "Parent/B"]
    editor.call("history", action="undo")
    assert level.paths() == ["Parent", "Parent/A", "Parent/B"]


def test_the_shared_build_list_is_edited_under_a_profile_only_when_asked_for(editor, level):
    file = editor.project / "ProjectSettings" / "EditorBuildSettings.asset"
    before = file.read_bytes()
    editor.host.command("user.buildProfile", "Assets/Demo.asset")
    try:
        refused = editor.invoke("settings", action="add_build_scene", path=level.path)
        assert ("Assets/Demo.asset" in refused["error"]["message"], file.read_bytes()) == (True, before)
        response = editor.invoke("settings", action="add_build_scene", path=level.path, shared=True)
        assert level.path.encode() in file.read_bytes()
        assert ["Assets/Demo.asset" in warning for warning in response["warnings"]] == [True]
        editor.call("history", action="undo")
        assert file.read_bytes() == before
    finally:
        editor.host.command("user.buildProfile")


@pytest.mark.parametrize(("target", "atomic"), [("Group {}", True), ("/Group {}", True), ("Group {}", False)])
def test_a_batch_does_not_read_every_name_for_each_look_up(editor, level, target, atomic):
    editor.host.command("user.populate", "400 2")
    before = int(editor.host.command("unity.nameReads"))
    commands = [command("gameobject", action="modify", target=target.format(i), layer=4) for i in range(50)]
    assert not editor.invoke("batch", commands=commands, atomic=atomic).get("failed")
    # Where a command has a turn of its own, it reads the names of the object's 400 siblings, for its path.
    assert int(editor.host.command("unity.nameReads")) - before < 5 * 1200 + (0 if atomic else 50 * 500)


def test_a_plain_batch_of_reads_reads_every_name_about_once(editor, level):
    editor.host.command("user.populate", "400 2")
    before = int(editor.host.command("unity.nameReads"))
    commands = [command("gameobject.find", search_term=f"Group {i}") for i in range(50)]
    assert "Group 49" in str(editor.call("batch", commands=commands)["results"][-1])
    assert int(editor.host.command("unity.nameReads")) - before < 5 * 1200


def test_a_plain_batch_sees_its_own_twins_and_the_next_call_those_of_a_person(editor, level):
    for name in "AB":
        level.create(name)
    look_ups = [command("gameobject", action="modify", target=name, layer=4) for name in "ABA"]
    editor.call("batch", commands=look_ups)
    twin = command("gameobject", action="create", name="B", parent="A")
    results = editor.invoke("batch", commands=[*look_ups, twin, *look_ups])["data"]["results"]
    assert [result["ok"] for result in results] == [True] * 5 + [False, True]
    editor.host.command("user.create", "A")
    assert editor.invoke("batch", commands=look_ups)["data"]["failed_count"] == 3


def test_look_ups_in_a_batch_follow_its_own_changes(editor, level):
    for name in "ABC":
        level.create(name)

    def modify(target, **args):
        return command("gameobject", action="modify", target=target, **args)

    warm_up = [modify("A", layer=4), modify("B", layer=4)]
    for twin in (modify("B", name="A"), command("gameobject", action="create", name="A", parent="C")):
        response = editor.invoke("batch", commands=[*warm_up, twin, modify("A", layer=0)], atomic=True)
        assert "2 GameObjects match" in str(response)
    replace = [command("gameobject", action="delete", target="A"), modify("B", name="A"), modify("A", parent="C")]
    editor.call("batch", commands=warm_up + replace, atomic=True)
    assert level.paths() == ["C", "C/A"]
    with refused("not_found"):
        level.modify("B", layer=0)
