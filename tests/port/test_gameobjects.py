import pytest

from support.level import near, refused


@pytest.mark.parametrize(
    ("shape", "collider"), [("cube", "BoxCollider"), ("Cylinder", "CapsuleCollider"), ("QUAD", "MeshCollider")]
)
def test_primitives(level, shape, collider):
    made = level.create("Thing", primitive_type=shape, position=[1, 2, 3], rotation=[0, 90, 0], scale=[2, 2, 2])
    assert (made["position"], made["rotation"], made["scale"]) == ([1, 2, 3], [0, 90, 0], [2, 2, 2])
    assert level.types("Thing") == ["Transform", "MeshFilter", "MeshRenderer", collider]
    assert level.get("Thing", "MeshFilter", "sharedMesh") == {"asset": f"builtin:{shape.title()}", "type": "Mesh"}


@pytest.mark.parametrize("name", ["1e3", "2639", "No", "a: b #c", "Ёж 😀", "line\nbreak", "--- !u!1 &1", "'q\"", "[x]"])
def test_any_name_stays_text(level, name):
    made = level.create(name)
    assert level.nodes()[-1]["name"] == name
    assert level.modify(name, layer="water")["instanceId"] == made["instanceId"]
    assert level.modify(made["path"], set_active=False)["layerName"] == "Water"


def test_twins_and_slashes_can_be_told_apart(level):
    level.create("Camp")
    made = [level.create(name, parent="Camp")["instanceId"] for name in ("Tent", "Tent", "A/B", "Tent[1]")]
    paths = level.paths(root="Camp")[1:]
    assert paths == ["Camp/Tent[0]", "Camp/Tent[1]", 'Camp/"A/B"', 'Camp/"Tent[1]"']
    assert [level.modify(path, tag="Finish")["instanceId"] for path in paths] == made
    with refused("duplicate_name", "Camp/Tent[0]") as caught:
        level.modify("Camp/Tent", tag="Player")
    assert caught.value.details["instanceIDs"] == made[:2]


def test_the_paths_that_an_ambiguous_name_offers_each_name_one_object(level):
    made = [level.create("Avatar")["instanceId"], level.create("Avatar", parent="Avatar")["instanceId"]]
    with refused("duplicate_name") as caught:
        level.modify("Avatar", tag="Player")
    assert [level.modify(path, tag="Player")["instanceId"] for path in caught.value.details["candidates"]] == made


def test_forms_of_a_reference(level):
    level.create("Root")
    leaf = level.create("Leaf", parent="Root")["instanceId"]
    forms = [
        leaf,
        str(leaf),
        "/Root//Leaf/",
        "Root\\Leaf",
        {"instanceID": leaf},
        {"path": "Root/Leaf"},
        '{"name":"Leaf"}',
    ]
    assert {level.modify(form, tag="Player")["instanceId"] for form in forms} == {leaf}
    with refused("not_found", "Did you mean 'Leaf'"):
        level.modify("Laef", tag="Player")
    with refused("not_found"):
        level.modify("Leaf", search_method="by_path", tag="Player")
    with refused("invalid_parameter", "prefab_path"):
        level.modify("Assets/Prefabs/Crate.prefab", tag="Player")
    with refused("invalid_parameter"):
        level.modify(0, tag="Player")


def test_world_and_local_space_under_a_turned_and_scaled_parent(level):
    level.create("Arm", position=[10, 0, 0], rotation=[0, 90, 0], scale=[2, 2, 2])
    hand = level.create("Hand", parent="Arm", position=[10, 0, -4], rotation=[0, 0, 0])
    assert (hand["position"], hand["rotation"], hand["scale"]) == (near(10, 0, -4), near(0, 0, 0), near(0.5, 0.5, 0.5))
    assert level.get("Hand", "Transform", "localPosition") == {"x": 2, "y": 0, "z": 0}
    assert level.get("Hand", "Transform", "localEulerAngles") == {"x": 0, "y": 270, "z": 0}
    finger = level.create("Finger", parent="Arm", local_position=[0, 0, 1])
    assert (finger["position"], finger["rotation"], finger["scale"]) == (near(12, 0, 0), near(0, 90, 0), [1, 1, 1])
    assert level.set("Finger", "Transform", "position.y", 6) == 6
    assert level.get("Finger", "Transform", "m_LocalPosition") == {"x": 0, "y": 3, "z": 1}


def test_a_world_position_that_is_given_back_restores_the_local_one(level):
    level.create("Hill", position=[-41.97995, 20.73168, -39.208557], rotation=[10, 30, 0], scale=[1.7, 3, 0.2])
    for local in ([1.778862, -20.746605, 8.823269], [-0.19000119, -0.7851143, 0], [0, 0, 3]):
        rock = level.create("Rock", parent="Hill", local_position=local)
        assert level.modify(rock["instanceId"], position=[0.1, 200, 3])["position"] == [0.1, 200, 3]
        level.modify(rock["instanceId"], position=rock["position"])
        assert list(level.get(rock["instanceId"], "Transform", "localPosition").values()) == local


def test_reparenting_keeps_the_world_pose(level):
    level.create("Cart", position=[1, 2, 3], rotation=[20, 40, 60], scale=[4, 4, 4])
    level.create("Box", position=[5, 6, 7], rotation=[10, 0, 30])
    moved = level.modify("Box", parent="Cart")
    assert (moved["path"], moved["position"], moved["scale"]) == ("Cart/Box", near(5, 6, 7), near(0.25, 0.25, 0.25))
    assert [moved["rotation"][0], moved["rotation"][2]] == near(10, 30)
    with refused("invalid_parameter", "its own children"):
        level.modify("Cart", parent="Box")
    back = level.modify("Box", parent="/", sibling_index=0)
    assert (back["parentInstanceId"], back["position"], back["scale"]) == (0, near(5, 6, 7), near(1, 1, 1))
    assert level.nodes()[0]["name"] == "Box"


def test_sibling_order(level):
    level.create("Row")
    for name in "ABC":
        level.create(name, parent="Row")
    level.modify("A", sibling_index=2)
    assert level.paths(root="Row") == ["Row", "Row/B", "Row/C", "Row/A"]
    with refused("invalid_parameter", "last place there is 2"):
        level.modify("A", sibling_index=3)


def test_move_and_look(level):
    level.create("Scout", rotation=[0, 90, 0], scale=[5, 5, 5])
    level.create("Flag", position=[3, 3, 3])
    moved = level.gameobject("move_relative", "Scout", direction="FORWARD", distance=3)
    assert (moved["delta"], moved["gameObject"]["position"]) == ([3, 0, 0], [3, 0, 0])
    assert level.gameobject("look_at", "Scout", look_at_target="Flag")["gameObject"]["rotation"] == near(315, 0, 0)
    with refused("invalid_parameter", "one point"):
        level.gameobject("look_at", "Scout", look_at_target="Scout")


def test_inner_references_follow_a_copy_and_outer_ones_stay(level):
    level.create("Hero")
    level.create("Start", parent="Hero")
    level.create("After")
    level.add("Hero", "Spawner", points=["Start", "After"])
    copy = level.gameobject("duplicate", "Hero", offset=[1, 0, 0])["gameObject"]
    assert (copy["name"], copy["position"]) == ("Hero(Clone)", [1, 0, 0])
    assert level.paths() == ["Hero", "Hero/Start", "Hero(Clone)", "Hero(Clone)/Start", "After"]
    assert [point["path"] for point in level.get("Hero(Clone)", "Spawner", "points")] == ["Hero(Clone)/Start", "After"]


def test_deleting_leaves_no_dangling_reference(level):
    level.create("Base")
    level.create("Pad", parent="Base")
    level.create("Hero")
    level.add("Hero", "Health", spawnPoint="Pad")
    assert level.gameobject("delete", "Base")["cleared_references"] == ["Hero:Health.spawnPoint"]
    assert level.paths() == ["Hero"]
    assert level.get("Hero", "Health", "spawnPoint") is None


def test_a_refused_call_changes_nothing(level):
    level.create("Rock")
    with refused("invalid_parameter", "no tag"):
        level.modify("Rock", new_name="Stone", tag="Mineral")
    with refused("invalid_parameter", "Did you mean 'position'"):
        level.modify("Rock", new_name="Stone", postion=[1, 1, 1])
    with refused("missing_parameter"):
        level.modify("Rock")
    with refused("invalid_parameter", "heavy"):
        level.add("Rock", "Rigidbody", mass="heavy")
    assert (level.paths(), level.types("Rock")) == (["Rock"], ["Transform"])


def test_find(level):
    level.create("Lamp", tag="Finish", layer=4, components_to_add=["Light"])
    level.create("Lamp", set_active=False)

    def found(term, method, **args):
        result = level.unity.call("gameobject.find", search_term=term, search_method=method, **args)
        return [row["path"] for row in result["results"]]

    assert found("Lamp", "by_name") == found("Finish", "by_tag") == found("Water", "by_layer") == ["Lamp[0]"]
    assert found("Lamp", "by_path", include_inactive=True) == ["Lamp[0]", "Lamp[1]"]
    assert found("Lamp", "by_name", include_inactive=True, cursor=1) == ["Lamp[1]"]
    assert found("UnityEngine.Light", "BY_COMPONENT") == ["Directional Light", "Lamp[0]"]
    assert found("Nothing", "by_tag") == found("Nothing", "by_component") == []
    with refused("invalid_parameter"):
        found("Lava", "by_layer")


def test_preview_then_undo_and_redo(level):
    level.create("Door")
    preview = level.gameobject("modify", "Door", new_name="Gate", dry_run=True)
    assert preview["changes"] == [{"op": "set", "target": "Door", "property": "name", "to": "Gate"}]
    assert level.paths() == ["Door"]
    level.modify("Door", new_name="Gate", components_to_add=["Rigidbody"])
    level.unity.call("history", action="undo")
    assert (level.paths(), level.types("Door")) == (["Door"], ["Transform"])
    level.unity.call("history", action="redo")
    assert level.types("Gate") == ["Transform", "Rigidbody"]


def test_an_atomic_batch_is_all_or_nothing_and_one_undo_step(level):
    def make(name, **args):
        return {"tool": "gameobject", "args": {"action": "create", "name": name, **args}}

    level.unity.invoke("batch", atomic=True, commands=[make("A"), make("B", parent="Nowhere")])
    assert level.paths() == []
    level.unity.call("batch", atomic=True, commands=[make("A"), make("B", parent="A")])
    assert level.paths() == ["A", "A/B"]
    level.unity.call("history", action="undo")
    assert level.paths() == []
