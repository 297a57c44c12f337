"""No write breaks the project unasked, whichever back end makes it."""

import pytest

from support.clips import add_controller, clip_text
from support.level import refused
from support.projects import snapshot
from support.tampering import CRATE, HEALTH, HEAVY, SCENE, WOOD, text_of


def state(unity):
    scenes = unity.call("scene", action="get_hierarchy", page_size=1000)["nodes"]
    return snapshot(unity.project), scenes, unity.call("history", action="list")["entries"][:1]


def breaks(unity, tool, **args):
    """Returns the rules and files that refuse a call, after checking that its preview agrees and nothing changed."""
    before, answers = state(unity), []
    for dry_run in (True, False):
        with refused("would_break") as caught:
            unity.call(tool, dry_run=dry_run, **args)
        assert caught.value.details["remedies"][0] in caught.value.message
        answers.append({(row["rule"], row["file"]) for row in caught.value.details["findings"]})
    assert answers[0] == answers[1]
    assert state(unity) == before
    return answers[0]


@pytest.fixture
def skin(unity, level, folder):
    unity.call("asset", action="create", path=f"{folder}/Skin.mat", asset_type="Material")
    return f"{folder}/Skin.mat"


def test_what_is_in_use_stays(unity, level):
    assert ("broken_reference", CRATE) in breaks(unity, "asset", action="delete", path=WOOD)
    assert ("missing_script", SCENE) in breaks(unity, "asset", action="delete", path=HEALTH)
    assert ("missing_module", SCENE) in breaks(
        unity, "packages", action="remove_package", package="com.unity.modules.physics"
    )
    renamed = text_of(unity.project, HEALTH).replace("maxHealth", "most")
    assert ("stale_field", SCENE) in breaks(unity, "script.create", path=HEALTH, contents=renamed)


def test_a_prefab_does_not_get_what_its_variant_has_added(unity, level):
    adding = {"action": "add", "target": "Crate", "component_type": "Rigidbody", "prefab_path": CRATE}
    assert breaks(unity, "component", **adding) == {("duplicate_component", HEAVY)}
    level.create("Box", prefab_path=CRATE)
    level.add("Box", "Rigidbody")
    assert breaks(unity, "prefab", action="apply_overrides", target="Box") == {("duplicate_component", HEAVY)}


def test_a_use_counts_before_its_scene_is_saved(unity, level, skin, folder):
    level.create("Wall", primitive_type="Cube")
    level.set("Wall", "MeshRenderer", "sharedMaterial", skin)
    assert breaks(unity, "asset", action="delete", path=skin) == {("broken_reference", level.path)}
    unity.call("scene", action="save")
    level.set("Wall", "MeshRenderer", "sharedMaterial", WOOD)
    assert unity.call("asset", action="delete", path=skin)["deleted"]

    tag = folder.rpartition("/")[2]
    unity.call("settings", action="add_tag", name=tag)
    level.modify("Wall", tag=tag)
    assert breaks(unity, "settings", action="remove_tag", name=tag) == {("missing_tag", level.path)}
    level.modify("Wall", tag="Untagged")
    unity.call("settings", action="remove_tag", name=tag)


def test_only_the_end_of_a_transaction_is_judged_and_undo_is_too(unity, skin, folder):
    rules = f"{folder}/Rules.asset"
    unity.call("asset", action="create", path=rules, asset_type="GameSettings", properties={"skin": skin})
    deletions = [{"tool": "asset", "args": {"action": "delete", "path": path}} for path in (skin, rules)]
    assert breaks(unity, "batch", commands=deletions[:1], atomic=True) == {("broken_reference", rules)}
    assert unity.call("batch", commands=deletions, atomic=True)["failed_count"] == 0
    unity.call("history", action="undo")

    forced = unity.invoke("asset", action="delete", path=skin, allow_errors=True)
    assert rules in forced["warnings"][0]
    unity.call("history", action="undo")
    assert breaks(unity, "history", action="redo") == {("broken_reference", rules)}
    unity.call("history", action="redo", allow_errors=True)
    # The error is an old one now.
    unity.call("asset", action="move", path=rules, destination=f"{folder}/Laws.asset")
    unity.call("asset", action="copy", path=f"{folder}/Laws.asset", destination=rules)


@pytest.fixture
def door(unity, level, folder):
    """An animated object with children. It gives the path of its clip."""
    controller, clip = add_controller(unity.project, folder, "Leaf", "Leaf/Knob", "Gone")
    for name, parent in (("Door", None), ("Leaf", "Door"), ("Knob", "Leaf"), ("Frame", "Door")):
        level.create(name, parent=parent)
    level.add("Door", "Animator", m_Controller=controller)
    return clip


def test_a_clip_follows_the_only_object_that_it_animates(unity, level, door):
    preview = unity.call("gameobject", action="modify", target="Leaf", new_name="Wing", dry_run=True)
    assert {"op": "rename_curves", "target": door, "from": "Leaf", "to": "Wing"} in preview["changes"]
    response = unity.invoke("gameobject", action="modify", target="Leaf", new_name="Wing")
    assert door in response["warnings"][0]
    assert door in response["data"]["changedFiles"]
    assert text_of(unity.project, door) == clip_text("Wing", "Wing/Knob", "Gone")
    level.modify("Knob", parent="Frame")
    assert text_of(unity.project, door) == clip_text("Wing", "Frame/Knob", "Gone")
    unity.call("history", action="undo", count=2)
    assert text_of(unity.project, door) == clip_text("Leaf", "Leaf/Knob", "Gone")
    assert "Door/Leaf/Knob" in level.paths()


def test_an_animated_object_stays_if_its_clip_cannot_follow(unity, level, door):
    dead = {("dead_curve", level.path)}
    assert breaks(unity, "gameobject", action="delete", target="Knob") == dead
    assert breaks(unity, "gameobject", action="modify", target="Knob", parent="/") == dead
    level.gameobject("duplicate", "Door", new_name="Gate")
    assert breaks(unity, "gameobject", action="modify", target="Door/Leaf", new_name="Wing") == dead
    level.modify("Door/Frame", new_name="Post")
    level.gameobject("delete", "Gate")


def test_a_clip_follows_in_a_prefab_but_not_for_one_instance(unity, level, door, folder):
    prefab = f"{folder}/Door.prefab"
    level.prefab("create_from_gameobject", target="Door", prefab_path=prefab)
    level.gameobject("delete", "Door")
    level.create("Front", prefab_path=prefab)
    assert breaks(unity, "gameobject", action="modify", target="Leaf", new_name="Wing") == {("dead_curve", level.path)}
    level.modify("Leaf", new_name="Wing", prefab_path=prefab)
    assert text_of(unity.project, door) == clip_text("Wing", "Wing/Knob", "Gone")


def test_a_preview_by_id_is_judged_or_says_that_it_is_not(unity, level, door):
    knob = level.nodes(root="Knob")[0]["instanceId"]
    preview = unity.invoke("gameobject", action="delete", target=knob, dry_run=True)
    assert "would break is not known" in preview["warnings"][0] if preview["source"] == "editor" else not preview["ok"]
    with refused("would_break", door):
        level.gameobject("delete", knob)
