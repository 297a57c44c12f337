"""Git or an IDE writes a file while the Editor, in the background, has the older one in memory."""

import os

import pytest

from support.level import refused
from support.live import await_editor

TAGS = "ProjectSettings/TagManager.asset"


def rewrite(editor, path, old, new):
    file = editor.project / path
    data = file.read_bytes()
    assert old in data
    file.write_bytes(data.replace(old, new))
    return file


@pytest.fixture
def pulled(editor, level):
    """Call it to rename the camera in the scene's file. Afterwards the Editor takes the file."""
    yield lambda: rewrite(editor, level.path, b"Main Camera", b"Pulled Camera")
    editor.call("scene", action="load", path=level.path, dirty="discard")


def test_no_way_of_saving_overwrites_the_file(editor, level, pulled):
    level.create("Ours")
    data = pulled().read_bytes()
    editor.host.reload()
    await_editor(editor)
    assert editor.call("scene", action="get_active")["scene"]["changedOnDisk"]
    save = {"tool": "scene", "args": {"action": "save"}}
    for tool, args in [
        ("scene", {"action": "save"}),
        ("scene", {"action": "save", "dry_run": True}),
        ("scene", {"action": "save", "path": level.path}),
        ("scene", {"action": "load", "path": "Assets/Scenes/Main.unity", "dirty": "save"}),
        ("scene", {"action": "create", "path": f"{level.folder}/New.unity", "dirty": "save"}),
        ("editor", {"action": "quit", "dirty": "save"}),
        ("editor", {"action": "menu_item", "menu_path": "File/Save"}),
        ("batch", {"atomic": True, "commands": [save]}),
    ]:
        assert "changed on disk" in str(editor.invoke(tool, **args)), args
    assert ((editor.project / level.path).read_bytes(), level.paths()) == (data, ["Ours"])


def test_both_versions_can_be_kept(editor, level, pulled):
    level.create("Ours")
    pulled()
    editor.call("scene", action="save", name="Mine")
    assert b"Ours" in (editor.project / level.folder / "Mine.unity").read_bytes()
    editor.call("scene", action="load", path=level.path)
    level.create("Again")
    editor.call("scene", action="save")
    assert {b"Pulled Camera", b"Again"} <= {
        line.partition(b"m_Name: ")[2] for line in (editor.project / level.path).read_bytes().splitlines()
    }


def test_an_edit_that_keeps_time_and_length_is_seen_and_a_touch_is_not(editor, level, pulled):
    file = editor.project / level.path
    os.utime(file, (1e9, 1e9))
    level.create("Ours")
    editor.call("scene", action="save")
    stat = file.stat()
    rewrite(editor, level.path, b"Ours", b"Hers")
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    with refused("not_allowed", "changed on disk"):
        editor.call("scene", action="save")
    assert b"Hers" in file.read_bytes()


def test_work_that_could_not_be_saved_or_would_raise_a_dialog_does_not_start(editor, level, material, pulled):
    pulled()
    assert "would be refused" in editor.invoke("gameobject", action="create", name="A", dry_run=True)["warnings"][0]
    for call in (
        lambda: level.create("Ours"),
        lambda: editor.call("editor", action="refresh"),
        lambda: editor.call("asset", action="delete", path=material),
    ):
        with refused("not_allowed", "scene load"):
            call()
    assert (editor.project / material).exists()


def test_applying_overrides_keeps_what_was_pulled_into_the_prefab(editor, level, crate):
    level.create("Placed", prefab_path=crate, components_to_add=["Light"])
    file = rewrite(editor, crate, b"m_Name: Lid", b"m_Name: Cover")
    level.prefab("apply_overrides", target="Placed")
    assert b"m_Name: Cover" in file.read_bytes()
    assert b"Light:" in file.read_bytes()


def test_a_new_tag_joins_those_that_were_pulled(editor, level):
    editor.call("settings", action="add_tag", name="Before")
    rewrite(editor, TAGS, b"- Before", b"- Pulled")
    editor.call("settings", action="add_tag", name="After")
    assert editor.call("settings", action="list")["tags"][-2:] == ["Pulled", "After"]


def test_a_refresh_clears_the_doubt_about_an_asset_that_was_only_touched(editor, material):
    editor.host.command("user.polish", material)
    os.utime(editor.project / material, (1e9, 1e9))
    editor.call("editor", action="refresh")
    editor.call("asset", action="set_properties", path=material, properties={"_Glossiness": 1})
    assert b"_Metallic: 1" in (editor.project / material).read_bytes()


def test_unsaved_edits_are_not_saved_over_a_pulled_asset(editor, level, material):
    editor.host.command("user.polish", material)
    data = rewrite(editor, material, b"_Cutoff: 0.5", b"_Cutoff: 0.125").read_bytes()
    for tool, args in [
        ("asset", {"action": "set_properties", "path": material, "properties": {"_Glossiness": 1}}),
        ("editor", {"action": "quit"}),
    ]:
        with refused("not_allowed", "also changed on disk"):
            editor.call(tool, **args)
    assert (editor.project / material).read_bytes() == data
    editor.call("editor", action="refresh")
    editor.call("asset", action="set_properties", path=material, properties={"_Glossiness": 1})
    assert b"_Cutoff: 0.125" in (editor.project / material).read_bytes()


def test_import_settings_say_nothing_of_unsaved_scenes(editor, level):
    path = f"{level.folder}/Bark.png"
    (editor.project / path).write_bytes(b"")
    meta = f"fileFormatVersion: 2\nguid: {os.urandom(16).hex()}\nTextureImporter:\n  userData: \n"
    (editor.project / f"{path}.meta").write_bytes(meta.encode())
    editor.call("editor", action="refresh")
    level.create("Unsaved")
    response = editor.invoke("asset", action="set_properties", path=path, importer=True, properties={"userData": "a"})
    assert (response.get("error"), response.get("warnings")) == (None, None)
