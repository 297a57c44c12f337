import re

import pytest

from support.calls import Caller
from support.level import Level, refused
from support.stages import tree
from support.unity_text import game_object, instance, put, stripped_transform

MAIN, CRATE, SCENE = "Assets/Scenes/Main.unity", "Assets/Prefabs/Crate.prefab", "Assets/Test.unity"


def paths(unity, path):
    return [node["path"] for node in tree(unity, path)]


def test_instances_are_expanded_with_their_overrides(unity):
    assert paths(unity, MAIN) == [
        "Main Camera", "Directional Light", "Ground", "Player", "Player/Hand",
        "Props", "Props/Crate A", "Props/Crate A/Lid", "Props/Crate B", "Props/Crate B/Lid",
    ]  # fmt: skip
    root = tree(unity, "Assets/Prefabs/HeavyCrate.prefab")[0]
    assert (root["name"], root["prefab"]) == ("HeavyCrate", {"source": CRATE, "kind": "prefab"})
    assert root["components"][-1] == "UnityEngine.Rigidbody"


def test_ids_outlive_the_process_and_edits_and_never_name_another_object(project, level):
    before = {node["path"]: node["instanceId"] for node in level.nodes()}
    assert all(2**32 <= each < 2**53 for each in before.values())
    # Pointing at an object of an instance gives it a document, and with that a fileID.
    level.set("Player", "Health", "spawnPoint", "Crate A")
    level.add("Props/Crate B/Lid", "Rigidbody")
    with Caller(project) as later:
        assert {node["path"]: node["instanceId"] for node in Level(later).nodes()} == before
    level.gameobject("delete", "Hand")
    level.create("Hand", parent="Player")
    for gone in (before["Player/Hand"], before["Player"] + 1, tree(level.unity, CRATE)[0]["instanceId"]):
        with refused("not_found"):
            level.modify(gone, layer=1)


def test_a_global_object_id_names_an_object_of_an_instance(project, level):
    scene_guid = re.search(r"guid: (\w+)", (project / f"{MAIN}.meta").read_text("utf-8"))[1]
    target = f"GlobalObjectId_V1-2-{scene_guid}-7720913465081237440-2011376485"
    assert level.nodes(root=target)[0]["path"] == "Props/Crate B/Lid"


def test_a_change_to_a_source_shows_at_once(project, level):
    assert "Props/Crate A/Lid" in level.paths()
    (project / CRATE).write_bytes((project / CRATE).read_bytes().replace(b"m_Name: Lid", b"m_Name: Top"))
    assert "Props/Crate A/Top" in level.paths()
    commands = [
        {"tool": "gameobject", "args": {"action": "modify", "target": "Props/Crate A/Top", "layer": 1}},
        {"tool": "gameobject", "args": {"action": "create", "name": "Latch", "in_prefab": CRATE}},
        {"tool": "gameobject", "args": {"action": "modify", "target": "Props/Crate B/Latch", "new_name": "Lock"}},
    ]
    level.unity.call("batch", commands=commands, atomic=True, dry_run=True)
    assert "Props/Crate A/Latch" not in level.paths()
    level.unity.call("batch", commands=commands, atomic=True)
    assert {"Props/Crate A/Latch", "Props/Crate B/Lock"} <= set(level.paths())


@pytest.mark.parametrize("content", [None, b"version https://git-lfs.github.com/spec/v1\n", b"\0\0\0\1binary"])
def test_an_instance_whose_source_cannot_be_read_is_one_marked_node_until_it_can(project, level, content):
    whole = (project / CRATE).read_bytes()
    (project / CRATE).unlink() if content is None else (project / CRATE).write_bytes(content)
    response = level.unity.invoke("scene", action="get_hierarchy", root="Crate A")
    assert [node["prefab"] for node in response["data"]["nodes"]] == [{"source": CRATE, "kind": "missing"}]
    assert ("warnings" in response) == (content is not None)
    level.modify("Crate A", local_position=[7, 8, 9], new_name="Moved")
    (project / CRATE).write_bytes(whole)
    assert level.get("Props/Moved/Lid", "Transform", "position") == {"x": 7, "y": 8.55, "z": 9}


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data.rstrip(b"\n"),
        lambda data: data.replace(b", type: 3}", b",\n        type: 3}"),
    ],
    ids=["crlf", "bom", "folded"],
)
def test_files_saved_another_way_read_the_same_and_keep_that_way(project, level, saved):
    expected = level.nodes()
    for path in (MAIN, CRATE):
        (project / path).write_bytes(saved((project / path).read_bytes()))
    before = (project / MAIN).read_bytes()
    assert level.nodes() == expected
    level.create("Extra", parent="Props/Crate A/Lid", prefab_path=CRATE)
    after = (project / MAIN).read_bytes()
    assert (after.count(b"\r\n") == after.count(b"\n")) == (b"\r\n" in before)
    assert (b",\n" in after.replace(before[:3], b"")) == (b",\n" in before)
    level.gameobject("delete", "Extra")
    assert (project / MAIN).read_bytes() == before


def test_roots_and_added_children_go_by_root_order_in_the_older_layout(project, unity):
    put(project, "Assets/Box.prefab", game_object(10, "Box", 0, [21], 0), game_object(20, "Own", 11, [], 0))
    put(
        project, SCENE,
        game_object(10, "Last", order=2), game_object(20, "First", order=0),
        instance(30, "Assets/Box.prefab", 0, [(11, "m_RootOrder", 1), (21, "m_RootOrder", 1)]),
        stripped_transform(31, 30, "Assets/Box.prefab", 11),
        game_object(40, "After", 31, order=2), game_object(50, "Before", 31, order=0),
    )  # fmt: skip
    assert paths(unity, SCENE) == ["First", "Box", "Box/Before", "Box/Own", "Box/After", "Last"]


def test_prefabs_from_before_2018_3_are_read_and_only_their_values_are_changed(project, unity):
    def old(text):
        return text.replace("PrefabInstance:\n", "Prefab:\n").replace("m_SourcePrefab", "m_ParentPrefab")

    own = game_object(100000, "Old", order=0).replace("- component:", "- 4:")
    own = own.replace("  m_Layer", "  m_PrefabInternal: {fileID: 100100000}\n  m_Layer")
    asset = "--- !u!1001 &100100000\nPrefab:\n  m_ParentPrefab: {fileID: 0}\n  m_IsPrefabParent: 1\n"
    put(project, "Assets/Old.prefab", own, asset)
    put(project, SCENE, old(instance(5, "Assets/Old.prefab", 0, [(100000, "m_Name", "Renamed")])))
    assert [(node["name"], "prefab" in node) for node in tree(unity, "Assets/Old.prefab")] == [("Old", False)]
    assert paths(unity, SCENE) == ["Renamed"]
    level = Level(unity)
    assert level.modify("Renamed", position=[1, 0, 0], scene=SCENE)["position"] == [1, 0, 0]
    for edit in (lambda: level.create("New", scene=SCENE), lambda: level.gameobject("delete", "Renamed", scene=SCENE)):
        with refused("not_allowed", "2018.3", "Editor"):
            edit()


def test_no_object_of_a_badly_merged_scene_is_hidden(project, unity):
    put(
        project, SCENE,
        game_object(10, "Root", 0, [21, 21, 99]), game_object(20, "Listed", 11), game_object(30, "Unlisted", 11),
        game_object(40, "Orphan", 77), game_object(50, "Egg", 61, [61]), game_object(60, "Hen", 51, [51]),
        game_object(100, "End"),
    )  # fmt: skip
    assert paths(unity, SCENE) == ["Root", "Root/Listed", "Root/Unlisted", "Orphan", "End", "Egg", "Egg/Hen"]


def test_a_chain_5000_deep_is_read_copied_and_deleted(project, unity):
    links = (game_object(2 * n, "N", 2 * n - 1 if n > 1 else 0, [2 * n + 3] * (n < 5000), 0) for n in range(1, 5001))
    file = put(project, SCENE, *links)
    level, before = Level(unity), file.read_bytes()
    (last,) = tree(unity, SCENE, cursor=4999)
    assert level.modify(last["instanceId"], new_name="N", scene=SCENE)["path"] == "/".join("N" * 5000)
    (near_end,) = tree(unity, SCENE, cursor=3800, page_size=1)
    copy = level.gameobject("duplicate", near_end["instanceId"], scene=SCENE)["gameObject"]
    assert unity.call("scene", action="get_hierarchy", scene=SCENE, page_size=1)["totalCount"] == 6200
    level.gameobject("delete", copy["instanceId"], scene=SCENE)
    assert file.read_bytes() == before


def test_a_prefab_that_contains_itself_is_refused(project, unity):
    put(project, "Assets/A.prefab", game_object(2, "A"), instance(100, "Assets/B.prefab", 3))
    put(project, "Assets/B.prefab", instance(200, "Assets/A.prefab"))
    put(project, SCENE, instance(300, "Assets/B.prefab"))
    with refused("unreadable_asset", "contains itself", "Assets/B.prefab -> Assets/A.prefab -> Assets/B.prefab"):
        tree(unity, SCENE)
    with refused("not_allowed", "contain itself"):
        Level(unity).create("Loop", prefab_path="Assets/Prefabs/HeavyCrate.prefab", in_prefab=CRATE)


@pytest.mark.parametrize(("width", "depth", "cause"), [(10, 10, "expands to more than"), (1, 70, "levels deep")])
def test_a_runaway_nest_is_refused_before_it_is_expanded(project, unity, width, depth, cause):
    for number in range(depth + 1):
        inner = [instance(1000 << at, f"Assets/{number - 1}.prefab", 3) for at in range(width if number else 0)]
        put(project, f"Assets/{number}.prefab", game_object(2, "Level"), *inner)
    with refused("unreadable_asset", cause):
        tree(unity, f"Assets/{depth}.prefab")
    assert len(tree(unity, "Assets/2.prefab")) == 1 + width + width**2


def test_instances_with_neighbouring_ids_are_told_apart(project, unity):
    put(project, "Assets/Box.prefab", game_object(2, "Box", 0, [5]), game_object(4, "Lid", 3))
    put(project, SCENE, *(instance(n, "Assets/Box.prefab", 0, [(4, "m_Name", n)]) for n in range(1, 9)))
    nodes = tree(unity, SCENE)
    assert [node["name"] for node in nodes[1::2]] == list("12345678")
    assert len({node["instanceId"] for node in nodes}) == 16
