"""What an edit of a prefab means for the files that are built on it."""

import re

import pytest

from support.level import refused
from support.unity_text import game_object, guid_of, put, set_version

MAIN, CRATE, HEAVY = "Assets/Scenes/Main.unity", "Assets/Prefabs/Crate.prefab", "Assets/Prefabs/HeavyCrate.prefab"
SHELF = "Assets/Prefabs/Shelf.prefab"
BOX = "--- !u!65 &202\nBoxCollider:\n  m_GameObject: {fileID: 200}\n"


def test_applying_a_variants_additions_keeps_the_overrides_and_references_of_its_users(level):
    level.prefab("create", prefab_path=SHELF, rect_transform=False, components_to_add=["Light"])
    level.create("Handle", in_prefab=HEAVY, components_to_add=["Health"])
    level.create("Lamp", in_prefab=HEAVY, parent="Handle", prefab_path=SHELF)
    level.component("add", "HeavyCrate", "Health", prefab_path=HEAVY)
    level.create("Heavy", prefab_path=HEAVY)
    level.create("Tassel", parent="Heavy/Handle")
    values = [
        ("Heavy", "Health", "maxHealth", 5),
        ("Heavy/Handle", "Health", "maxHealth", 7),
        ("Heavy/Handle/Lamp", "Light", "intensity", 9),
        ("Player", "Health", "spawnPoint", "Heavy/Handle/Lamp"),
    ]
    before = [level.set(*each) for each in values]
    level.prefab("apply_overrides", prefab_path=HEAVY)
    assert level.paths(prefab_path=CRATE)[-1] == "Crate/Handle/Lamp"
    assert [level.get(*each[:3]) for each in values] == before
    assert "Heavy/Handle/Tassel" in level.paths()


def test_applying_to_a_nested_prefab_leaves_its_roots_name_and_place(level):
    level.prefab("create", prefab_path=SHELF, rect_transform=False)
    level.create("Box", in_prefab=SHELF, prefab_path=CRATE)
    level.create("Shelf", prefab_path=SHELF)
    level.modify("Shelf/Box", new_name="Top", local_position=[0, 4, 0], scale=[2, 1, 1])
    applied = level.prefab("apply_overrides", target="Shelf/Top", apply_to=CRATE)["overrides"]
    assert [row["property"] for row in applied] == ["m_LocalScale.x"]
    assert level.prefab("apply_overrides", target="Shelf/Top", apply_to=SHELF)["count"] == 2


def test_the_saved_scale_of_a_screen_canvas_is_not_applied(level):
    level.prefab("create", prefab_path=SHELF, ui="canvas")
    level.create("Hud", prefab_path=SHELF, scale=[0, 0, 0])
    with refused("not_found", "no such overrides"):
        level.prefab("apply_overrides", target="Hud")


@pytest.mark.parametrize("use", ["reference", "child", "override"])
def test_an_object_of_a_prefab_stays_while_other_files_need_it(level, use):
    level.create("Heavy", prefab_path=HEAVY)
    if use == "reference":
        level.set("Player", "Health", "spawnPoint", "Heavy/Lid")
    elif use == "child":
        level.create("Knob", parent="Heavy/Lid")
    else:
        level.modify("Heavy/Lid", set_active=False)
    with refused("would_break", MAIN):
        level.gameobject("delete", "Lid", prefab_path=CRATE)


@pytest.mark.parametrize(
    ("selector", "file"),
    [({"name": "Crate A"}, MAIN), ({"path": "Props/Crate A"}, MAIN), ({"where": "size.x > 2"}, HEAVY)],
)
def test_a_bulk_edit_does_not_reach_instances_that_its_selector_leaves_out(level, selector, file):
    level.set("HeavyCrate", "BoxCollider", "size.x", 3, prefab_path=HEAVY)
    level.create("Heavy", prefab_path=HEAVY)
    assert level.unity.call("project.set", component="BoxCollider", properties={"size.x": 2}, **selector)["files"] == [
        file
    ]
    assert level.get("Crate B", "BoxCollider", "size.x") == 1


def test_reverting_an_addition_names_the_references_that_it_clears(level):
    level.create("Knob", parent="Crate A")
    level.set("Player", "Health", "spawnPoint", "Knob")
    response = level.unity.invoke("prefab", action="revert_overrides", target="Crate A")
    assert "Player:Health.spawnPoint" in response["warnings"][0]


def test_components_that_need_each_other_are_not_applied_or_reverted_apart(level):
    level.add("Crate A", "HingeJoint")
    for action, kind in (("apply_overrides", "HingeJoint"), ("revert_overrides", "Rigidbody")):
        with refused("not_allowed", "HingeJoint without the Rigidbody"):
            level.prefab(action, target="Crate A", component_type=kind)
    assert (
        level.prefab("apply_overrides", target="Crate A", component_type="Rigidbody", allow_errors=True)["count"] == 1
    )


def test_a_rect_transform_on_a_prefabs_root_would_move_its_instances(level):
    args = {"action": "add", "target": "Crate", "component_type": "RectTransform", "prefab_path": CRATE}
    with refused("would_break", "lose their x and y"):
        level.unity.call("component", **args)


def test_a_copy_does_not_keep_the_originals_guid_as_its_identity(project, unity):
    path = "Assets/Table.asset"
    head = "--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {fileID: 0}\n"
    put(project, path, head, f"  m_Name: Table\n  identity: {guid_of(path)}\n")
    guid = unity.call("asset", action="copy", path=path, destination="Assets/Twin.asset")["asset"]["guid"]
    assert f"m_Name: Twin\n  identity: {guid}\n" in (project / "Assets/Twin.asset").read_text("utf-8")


def test_applying_a_removal_names_the_references_that_it_clears_in_the_prefab(level):
    level.component("add", "Crate", "Health", prefab_path=CRATE, properties={"spawnPoint": "Lid"})
    level.gameobject("delete", "Props/Crate A/Lid")
    (warning,) = level.unity.invoke("prefab", action="apply_overrides", target="Crate A")["warnings"]
    assert f"In '{CRATE}'" in warning and "Crate:Health.spawnPoint" in warning


def test_a_field_called_target_is_a_reference_and_no_override(project, level):
    lid = re.search(r"&(\d+)\nGameObject:(?:\n  .*)*?\n  m_Name: Lid", (project / CRATE).read_text("utf-8"))[1]
    guid = level.unity.call("asset", action="get_info", path=CRATE)["asset"]["guid"]
    head = "--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {fileID: 0}\n"
    put(project, "Assets/Aim.asset", head, f"  target: {{fileID: {lid}, guid: {guid}, type: 3}}\n")
    with refused("would_break", "Assets/Aim.asset"):
        level.gameobject("delete", "Lid", prefab_path=CRATE)


@pytest.mark.parametrize("is_negative", [False, True])
def test_applying_an_addition_that_cannot_keep_its_file_id_names_the_files_that_override_it(
    project, level, is_negative
):
    level.component("add", "HeavyCrate", "Health", prefab_path=HEAVY)
    if is_negative:
        text = (project / HEAVY).read_text("utf-8")
        file_id = re.search(r"!u!114 &(\d+)\n", text)[1]
        (project / HEAVY).write_text(text.replace(file_id, f"-{file_id}"), "utf-8", newline="")
    level.create("Heavy", prefab_path=HEAVY)
    level.set("Heavy", "Health", "maxHealth", 5)
    response = level.unity.invoke("prefab", action="apply_overrides", prefab_path=HEAVY)
    assert level.get("Heavy", "Health", "maxHealth") == 5
    assert (MAIN in str(response.get("error"))) == is_negative


@pytest.mark.parametrize(("link", "flags"), [("m_PrefabInternal", "2"), ("m_PrefabAsset", "3")])
def test_unpacking_keeps_hide_flags_but_for_the_one_that_old_prefabs_had_as_assets(project, level, link, flags):
    head = f"\\1  m_ObjectHideFlags: 3\n  {link}: {{fileID: 0}}\n"
    text = game_object(100, "Old", children=[201]) + game_object(200, "Deep", 101) + BOX
    text = text.replace("{fileID: 201}\n  m_Layer", "{fileID: 201}\n  - component: {fileID: 202}\n  m_Layer")
    put(project, "Assets/Old.prefab", re.sub(r"(?m)^(\w+:\n)", head, text))
    level.create("Old", prefab_path="Assets/Old.prefab")
    level.prefab("unpack", target="Old")
    saved = (project / MAIN).read_text("utf-8")
    assert saved.count(f"m_ObjectHideFlags: {flags}\n") == 5 and "m_PrefabInternal" not in saved


def test_no_prefab_or_instance_is_made_that_the_projects_unity_cannot_read(project, level):
    set_version(project, "2018.2.0f1")
    with refused("not_allowed", "older than 2018.3"):
        level.create("Box", prefab_path=CRATE)
    with refused("not_allowed", "older than 2018.3"):
        level.prefab("create", prefab_path=SHELF)


@pytest.mark.parametrize("player", ["Animator", "Animation"])
def test_clips_follow_a_new_name_or_parent(project, level, player):
    curve = '  m_FloatCurves:\n  - attribute: m_IsActive\n    path: "Arm/Left\n      H\\xE4nd"\n    classID: 1\n'
    put(project, "Assets/Wave.anim", f"--- !u!74 &7400000\nAnimationClip:\n  m_Name: Wave\n{curve}")
    motion = f"  m_Motion: {{fileID: 7400000, guid: {guid_of('Assets/Wave.anim')}, type: 2}}\n"
    put(project, "Assets/Rig.controller", f"--- !u!91 &9100000\nAnimatorController:\n  m_Name: Rig\n{motion}")
    for name, parent in (("Rig", None), ("Arm", "Rig"), ("Left Händ", "Arm"), ("Left", "Arm")):
        level.create(name, parent=parent)
    plays = (
        {"m_Controller": "Assets/Rig.controller"} if player == "Animator" else {"m_Animations": ["Assets/Wave.anim"]}
    )
    level.add("Rig", player, **plays)

    def follow(target, **change):
        response = level.unity.invoke("gameobject", action="modify", target=target, dry_run=True, **change)
        assert response["ok"]
        return "Assets/Wave.anim' follow the object" in str(response.get("warnings"))

    assert follow("Arm", new_name="Leg") and follow("Left Händ", new_name="Paw") and follow("Left Händ", parent="Rig")
    assert not (follow("Rig", new_name="Doll") or follow("Left", new_name="Right") or follow("Arm", sibling_index=0))
