"""What edits inside instances write. The contract tests cover what they mean."""

import pytest

from support import unity_links
from support.calls import Caller
from support.level import refused
from support.projects import snapshot
from support.stages import contents, stage_files, tree
from support.unity_text import game_object, instance, put, set_version, stripped_transform

MAIN, CRATE, HEAVY = "Assets/Scenes/Main.unity", "Assets/Prefabs/Crate.prefab", "Assets/Prefabs/HeavyCrate.prefab"
MODEL, SCENE = "Assets/Robot.fbx", "Assets/Test.unity"
ROOT, ROOT_TRANSFORM, BONE, RENDERER = 919132149155446097, -8679921383154817045, 4242, 777


@pytest.fixture(autouse=True)
def files_stay_consistent(project, unity):
    yield
    with Caller(project) as fresh:
        for path, file in stage_files(project).items():
            assert unity_links.faults(file.read_bytes(), file.suffix == ".unity") == set(), path
            assert tree(unity, path) == tree(fresh, path)


def overrides(file):
    found = unity_links.documents(file.read_bytes()).values()
    rows = (row for each in found if each.class_id == 1001 for row in each.fields["m_Modification"]["m_Modifications"])
    return {row["propertyPath"]: row["value"] or row["objectReference"].file_id for row in rows}


def test_setting_what_is_there_changes_no_bytes(project, level):
    before = snapshot(project)
    for target in ("Player", "Props/Crate A", "Props/Crate A/Lid"):
        now = level.modify(target, set_active=True, layer=0)
        level.modify(target, position=now["position"], rotation=now["rotation"], scale=now["scale"], tag=now["tag"])
        level.set(target, "MeshRenderer", "receiveShadows", True)
    assert snapshot(project) == before


def test_taking_an_addition_back_restores_the_bytes(project, level):
    before = snapshot(project)
    for where, lid in (({}, "Props/Crate A/Lid"), ({"in_prefab": HEAVY}, "HeavyCrate/Lid")):
        level.create("Extra", parent=lid, prefab_path=CRATE, **where)
        level.component("add", lid, "Health", properties={"spawnPoint": lid}, **where)
        level.gameobject("delete", "Extra", **where)
        level.component("remove", lid, "Health", **where)
    assert snapshot(project) == before


def test_reverting_restores_the_bytes(project, level):
    before = snapshot(project)
    level.set("Crate A", "MeshRenderer", "probeAnchor", "Props/Crate B/Lid")
    level.component("remove", "Crate A", "BoxCollider")
    level.create("First", parent="Crate A")
    level.modify("First", sibling_index=0)
    assert level.paths(root="Crate A") == ["Props/Crate A", "Props/Crate A/First", "Props/Crate A/Lid"]
    assert b"insertIndex: 0" in (project / MAIN).read_bytes()
    level.modify("Props/Crate A/Lid", layer=4)
    level.gameobject("delete", "Props/Crate A/Lid")
    level.prefab("revert_overrides", target="Crate A")
    assert snapshot(project) == before


def test_deleting_part_of_an_instance_lists_inherited_references_too(level):
    level.component("add", "Crate", "Health", properties={"spawnPoint": "Lid"}, in_prefab=CRATE)
    level.set("Player", "Health", "spawnPoint", "Props/Crate A/Lid")
    result = level.gameobject("delete", "Props/Crate A/Lid")
    assert sorted(result["cleared_references"]) == ["Player:Health.spawnPoint", "Props/Crate A:Health.spawnPoint"]
    assert level.get("Crate A", "Health", "spawnPoint") is None
    assert level.get("Crate B", "Health", "spawnPoint")["path"] == "Props/Crate B/Lid"


def test_arrays_and_managed_references_are_overridden_leaf_by_leaf(project, level):
    level.component("add", "Crate", "Spawner", properties={"counts": [1, 2, 3]}, in_prefab=CRATE)
    before = overrides(project / MAIN)
    values = {"counts": [1, 7], "waves": [{"label": "a", "count": 2}], "rule": {"$type": "LimitRule", "limit": 4}}
    level.component("set_property", "Crate A", "Spawner", properties=values)
    new = {path: value for path, value in overrides(project / MAIN).items() if path not in before}
    rid = new.pop("rule")
    assert new.pop(f"managedReferences[{rid}]") == "Assembly-CSharp LimitRule"
    assert new.pop(f"managedReferences[{rid}].limit") == "4"
    assert {path: value for path, value in new.items() if "delay" not in path} == {
        "counts.Array.size": "2",
        "counts.Array.data[1]": "7",
        "waves.Array.size": "1",
        "waves.Array.data[0].label": "a",
        "waves.Array.data[0].count": "2",
    }
    shown = contents(level.unity, MAIN, "Crate A")
    assert (level.get("Crate A", "Spawner", "counts"), level.get("Crate A", "Spawner", "rule")) == (
        [1, 7],
        values["rule"],
    )
    level.prefab("apply_overrides", target="Crate A", property="waves[0].count")
    assert level.get("Crate B", "Spawner", "waves[0].label") == "a"
    level.prefab("apply_overrides", target="Crate A", property="rule")
    assert level.get("Crate B", "Spawner", "rule") == values["rule"]
    assert level.overrides("Crate A") == [
        ("property", "Props/Crate A", "counts.Array.data[1]"),
        ("property", "Props/Crate A", "counts.Array.size"),
    ]
    level.prefab("unpack", target="Crate A")
    assert contents(level.unity, MAIN, "Crate A") == shown


def test_applied_additions_keep_what_points_at_them(level):
    level.create("Latch", parent="Props/Crate A/Lid")
    level.add("Crate A", "Health", spawnPoint="Latch")
    level.add("Latch", "Health", onDeath=[{"target": "Crate A", "method": "Heal", "argument": 1}])
    level.set("Player", "Health", "spawnPoint", "Latch")
    level.prefab("apply_overrides", target="Crate A")
    assert level.overrides("Crate A") == []
    assert level.get("Player", "Health", "spawnPoint")["path"] == "Props/Crate A/Lid/Latch"
    assert level.get("Crate B", "Health", "spawnPoint")["path"] == "Props/Crate B/Lid/Latch"
    assert level.get("Props/Crate B/Lid/Latch", "Health", "onDeath")[0]["target"]["path"] == "Props/Crate B"


def test_a_reference_into_the_scene_is_not_applied(project, level):
    level.set("Crate A", "MeshRenderer", "probeAnchor", "Player")
    before = snapshot(project)
    with refused("not_allowed", "'Player'", "cannot point outside"):
        level.prefab("apply_overrides", target="Crate A")
    assert snapshot(project) == before


def test_a_variant_applies_to_its_base(level):
    level.create("Handle", in_prefab=HEAVY)
    level.gameobject("delete", "Lid", in_prefab=HEAVY)
    level.prefab("apply_overrides", prefab_path=HEAVY)
    assert level.overrides("HeavyCrate", prefab_path=HEAVY) == []
    assert level.paths(root="Crate A") == ["Props/Crate A", "Props/Crate A/Handle"]
    assert level.get("Crate A", "Rigidbody", "mass") == 50


def test_unpacking_in_a_prefab_keeps_the_overrides_of_those_who_use_it(level):
    level.prefab("create", prefab_path="Assets/Stack.prefab", rect_transform=False)
    level.create("Top", prefab_path=HEAVY, in_prefab="Assets/Stack.prefab")
    level.create("Stack", prefab_path="Assets/Stack.prefab")
    level.modify("Stack/Top/Lid", new_name="Cover")
    level.set("Stack/Top", "Rigidbody", "mass", 3)
    level.set("Player", "Health", "spawnPoint", "Cover")
    shown = contents(level.unity, MAIN, "Stack")
    for _ in range(2):
        level.prefab("unpack", target="Top", prefab_path="Assets/Stack.prefab")
        assert contents(level.unity, MAIN, "Stack") == shown
        assert level.get("Player", "Health", "spawnPoint")["path"] == "Stack/Top/Cover"
    assert not any("prefab" in node for node in tree(level.unity, "Assets/Stack.prefab"))


def test_an_object_moves_to_another_open_scene_unless_a_reference_ties_it(level):
    level.unity.call("scene", action="create", path=SCENE)
    level.create("Shelf")
    level.unity.call("scene", action="load", path=MAIN, additive=True)
    with refused("not_allowed", "cross scenes"):
        level.modify("Player", parent="Shelf")
    with refused("not_allowed", "cannot refer"):
        level.set("Player", "Health", "spawnPoint", "Shelf")
    assert level.modify("Props", parent="Shelf")["scenePath"] == SCENE
    assert "Shelf/Props/Crate B/Lid" in level.paths(scene=SCENE)
    assert "Props" not in level.paths(scene=MAIN)


@pytest.mark.parametrize("version", ["2021.3.45f2", "2022.3.52f1"])
def test_the_older_layout_is_kept_and_gives_way_only_if_the_projects_unity_is_newer(project, level, version):
    set_version(project, version)
    put(project, "Assets/Box.prefab", game_object(10, "Box", 0, [21], 0), game_object(20, "Lid", 11, [], 0))
    file = put(
        project,
        SCENE,
        game_object(10, "Floor", order=0),
        instance(30, "Assets/Box.prefab", 0, [(11, "m_RootOrder", 1)]),
    )
    level.unity.call("scene", action="load", path=SCENE)
    level.create("Front", parent="Box", components_to_add=["BoxCollider"])
    level.modify("Front", sibling_index=0)
    level.modify("Box", sibling_index=0, components_to_add=["Rigidbody"])
    assert level.paths() == ["Box", "Box/Front", "Box/Lid", "Floor"]
    assert b"m_Added" not in file.read_bytes() and b"SceneRoots" not in file.read_bytes()
    if version < "2022":
        with refused("not_allowed", "2022.2", "prefab unpack"):
            level.gameobject("delete", "Lid")
    else:
        level.gameobject("delete", "Lid")
        assert level.paths() == ["Box", "Box/Front", "Floor"]
        assert file.read_bytes().count(b"addedObject") == 2


@pytest.mark.parametrize(("version", "newer"), [("2021.3.45f2", False), ("6000.0.30f1", True)])
def test_new_files_have_the_layout_of_the_projects_unity(project, level, version, newer):
    set_version(project, version)
    level.unity.call("scene", action="create", path=SCENE)
    level.create("Crate", prefab_path=CRATE)
    level.set("Crate", "MeshRenderer", "m_Materials[0]", "Assets/Materials/Metal.mat")
    data = (project / SCENE).read_bytes()
    signs = (b"SceneRoots:", b"m_AddedComponents: []", b"propertyPath: 'm_Materials.Array.data[0]'")
    assert [sign in data for sign in signs] == [newer] * 3
    assert (b"m_RootOrder" in data) != newer


def test_a_primitive_has_the_pipelines_default_material(real_projects):
    with Caller(real_projects("discover")) as unity:
        diff = unity.call("gameobject", action="create", name="Box", primitive_type="cube", dry_run=True)["diff"]
    assert "+  - {fileID: 2100000, guid: 31321ba15b8f8eb4c954353edc038b1d, type: 2}" in diff


@pytest.fixture
def robot(project, level):
    """A scene with a model, one of whose renderers is overridden and one of whose bones has an added child."""
    put(project, MODEL, meta="ModelImporter:\n  meshes:\n    fileIdsGeneration: 2\n").write_bytes(b"\0fbx")
    changes = [(ROOT_TRANSFORM, "m_LocalPosition.x", 2), (RENDERER, "m_CastShadows", 0), (ROOT, "m_Name", "Robot")]
    documents = instance(10, MODEL, 0, changes), stripped_transform(11, 10, MODEL, BONE), game_object(20, "Sword", 11)
    file = put(project, SCENE, *documents)
    level.unity.call("scene", action="load", path=SCENE)
    return file


def test_a_model_is_one_node_with_what_the_file_adds_and_overrides(robot, level):
    root, sword = level.nodes()
    assert (root["prefab"], sword["path"]) == ({"source": MODEL, "kind": "model"}, "Robot/Sword")
    assert level.overrides("Robot") == [
        ("added_object", "Robot/Sword", "GameObject"),
        ("property", "Robot", "m_CastShadows"),
    ]
    level.set("Robot", "Renderer", "m_Materials[1]", "Assets/Materials/Wood.mat")
    level.modify("Robot", position=[2, 5, 0], components_to_add=["Rigidbody"])
    written = overrides(robot)
    assert (written["m_Materials.Array.data[1]"], written["m_LocalPosition.y"]) == (2100000, "5")
    assert not {"m_Materials.Array.size", "m_Materials.Array.data[0]"} & written.keys()
    assert level.types("Robot") == ["Transform", "Renderer", "Rigidbody"]
    response = level.unity.invoke("gameobject", action="duplicate", target="Sword")
    assert "do not show all poses" in response["warnings"][0]
    assert robot.read_bytes().count(b"m_Father: {fileID: 11}") == 2
    with refused("editor_required", MODEL):
        level.prefab("unpack", target="Robot")


def test_a_reference_into_an_added_model_survives_an_apply(project, robot, level):
    robot.write_bytes(robot.read_bytes() + stripped_transform(12, 10, MODEL, 99).replace("!4 ", "!54 ").replace(
        "Transform:", "Rigidbody:").encode())  # fmt: skip
    level.create("Box", prefab_path=CRATE, components_to_add=["HingeJoint"])
    level.modify("Robot", parent="Box", keep_world=False)
    before = level.set("Box", "HingeJoint", "connectedBody", "Robot")["path"]
    level.prefab("apply_overrides", target="Box", allow_errors=True)
    assert level.get("Box", "HingeJoint", "connectedBody")["path"] == before


def test_a_model_is_instantiated_copied_and_saved_as_a_variant(project, robot, level):
    level.create("Second", prefab_path=MODEL, position=[0, 0, 3])
    assert robot.read_bytes().count(f"target: {{fileID: {ROOT},".encode()) == 2
    level.gameobject("duplicate", "Robot", new_name="Twin")
    assert contents(level.unity, SCENE, "Twin") == contents(level.unity, SCENE, "Robot")
    made = level.prefab("create_from_gameobject", target="Robot", prefab_path="Assets/Knight.prefab")
    assert (made["prefab"]["asset_type"], made["prefab"]["node_count"]) == ("Variant", 2)
    assert overrides(project / "Assets/Knight.prefab")["m_CastShadows"] == "0"


@pytest.mark.parametrize("kind", ["Game Rules Logic.Limit", "Rules Logic.Box`1[[System.Int32, mscorlib]]"])
def test_an_override_keeps_a_managed_class_with_spaces_in_its_name(project, level, kind):
    level.component("add", "Crate", "Spawner", in_prefab=CRATE)
    level.set("Crate A", "Spawner", "rule", {"$type": "LimitRule", "limit": 4})
    scene = project / MAIN
    scene.write_bytes(scene.read_bytes().replace(b"Assembly-CSharp LimitRule", kind.encode()))
    level.prefab("apply_overrides", target="Crate A", property="rule")
    assembly, _, name = kind.partition(" Logic.")
    saved = " ".join((project / CRATE).read_text("utf-8").replace("'", "").split())
    assert f"type: {{class: {name}, ns: Logic, asm: {assembly}}} data: limit: 4" in saved


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_many_overrides_in_one_call_give_the_bytes_of_one_call_for_each(project, unity, newline):
    put(project, "Assets/Box.prefab", game_object(10, "Box"))
    before = [(10, "m_Name", "Box"), (11, "m_LocalScale.y", 5), (11, "m_LocalPosition.y", 5)]
    values = {f"local{part}.{axis}": 2 for part in ("Scale", "Position") for axis in "zyx"}
    files = []
    for name, steps in (("Together", [values]), ("Apart", [dict([each]) for each in values.items()])):
        file = put(project, f"Assets/{name}.unity", instance(5, "Assets/Box.prefab", 0, before))
        file.write_bytes(file.read_bytes().replace(b"\n", newline))
        for properties in steps:
            box = {"scene": f"Assets/{name}.unity", "target": "Box", "component_type": "Transform"}
            unity.call("component", action="set_property", properties=properties, **box)
        files.append(file)
    assert files[0].read_bytes() == files[1].read_bytes()
    assert list(overrides(files[0]).values()) == ["Box", *"222222"]
