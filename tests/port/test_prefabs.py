import pytest

from support.fbx import fbx, hero, put_model
from support.level import refused


@pytest.fixture
def wheel(level):
    path = f"{level.folder}/Wheel.prefab"
    children = [{"name": "Hub"}, {"name": "Bolt", "parent": "Hub", "position": [0, 1, 0]}]
    level.prefab("create", prefab_path=path, rect_transform=False, components_to_add=["Health"], create_child=children)
    return path


@pytest.fixture
def car(level, wheel):
    """An instance `Mine` of a prefab that has a Wheel nested in it."""
    path = f"{level.folder}/Car.prefab"
    level.prefab("create", prefab_path=path, rect_transform=False)
    level.create("Front", prefab_path=wheel, in_prefab=path)
    level.create("Mine", prefab_path=path, position=[4, 0, 0])
    return path


def test_create_leaves_the_scene_alone(level, wheel):
    assert level.paths() == []
    info = level.prefab("get_info", prefab_path=wheel)["prefab"]
    assert (info["asset_type"], info["node_count"], info["component_count"]) == ("Regular", 3, 4)
    (bolt,) = level.prefab("get_hierarchy", prefab_path=wheel)["hierarchy"]["children"][0]["children"]
    assert (bolt["path"], bolt["localPosition"], bolt["children"]) == ("Wheel/Hub/Bolt", [0, 1, 0], [])
    with refused("invalid_parameter", "exists already"):
        level.prefab("create", prefab_path=wheel)
    with refused("path_violation"):
        level.prefab("create", prefab_path=f"{level.folder}/Wheel.asset")
    made = level.prefab("create", prefab_path=f"{level.folder}/Deep/Panel.prefab")
    assert made["prefab"]["root"]["components"] == ["UnityEngine.RectTransform"]


def test_modify_contents_works_on_the_chosen_child(level, wheel):
    level.prefab("modify_contents", prefab_path=wheel, child_path="Bolt", name="Nut", components_to_add=["Health"])
    result = level.prefab("modify_contents", prefab_path=wheel, child_path="Hub/Nut", components_to_remove=["Health"])
    assert result["removed_components"] == [{"type": "Health"}]
    assert level.types("Wheel", prefab_path=wheel) == ["Transform", "Health"]
    with refused("not_allowed", "root"):
        level.prefab("modify_contents", prefab_path=wheel, delete_child="Wheel")
    with refused("not_found"):
        level.prefab("modify_contents", prefab_path=wheel, tag="Player", create_child={"name": "X", "parent": "Gone"})
    deleted = level.prefab("modify_contents", prefab_path=wheel, delete_child=["Hub", "Nut"])
    assert (deleted["prefab"]["node_count"], deleted["prefab"]["root"]["tag"]) == (1, "Untagged")


def test_a_prefab_from_a_scene_object_keeps_inner_references_only(level):
    path = f"{level.folder}/Saved.prefab"
    level.create("Hero")
    level.create("Start", parent="Hero")
    level.add("Hero", "Spawner", points=["Start", "Main Camera"])
    made = level.prefab("create_from_gameobject", prefab_path=path, target="Hero", components_to_add=["Rigidbody"])
    assert made["added_components"] == [{"type": "UnityEngine.Rigidbody"}]
    inner, outer = level.get("Saved", "Spawner", "points", prefab_path=path)
    assert (inner["path"], outer) == ("Saved/Start", None)
    assert "prefab" not in level.nodes(root="Hero")[0]
    assert "Rigidbody" not in level.types("Hero")


def test_an_edit_deep_in_an_instance_is_an_override_in_the_scene(level, wheel, car):
    assert level.paths() == ["Mine", "Mine/Front", "Mine/Front/Hub", "Mine/Front/Hub/Bolt"]
    assert level.nodes(root="Front")[0]["prefab"] == {"source": wheel, "kind": "prefab"}
    level.set("Front", "Health", "maxHealth", 7)
    level.add("Hub", "Light")
    level.create("Flag", parent="Hub")
    level.gameobject("delete", "Bolt")
    assert level.overrides("Mine") == [
        ("added_component", "Mine/Front/Hub", "Light"),
        ("added_object", "Mine/Front/Hub/Flag", "GameObject"),
        ("property", "Mine/Front", "maxHealth"),
        ("removed_object", "Mine/Front/Hub", "GameObject"),
    ]
    assert level.get("Wheel", "Health", "maxHealth", prefab_path=wheel) == 100
    level.prefab("revert_overrides", target="Mine")
    assert level.overrides("Mine") == []
    assert level.paths() == ["Mine", "Mine/Front", "Mine/Front/Hub", "Mine/Front/Hub/Bolt"]
    assert level.get("Mine", "Transform", "position") == {"x": 4, "y": 0, "z": 0}


def test_apply_to_a_chosen_level(level, wheel, car):
    def health(**place):
        (member,) = level.component("get_info", "Front", "Health", fields="maxHealth", origin=True, **place)[
            "components"
        ][0]["properties"]
        return member["value"], member["definedIn"], member["overriddenIn"]

    level.set("Front", "Health", "maxHealth", 7)
    assert health() == (7, wheel, [level.path])
    assert level.prefab("get_overrides", target="Front")["levels"] == [car, wheel]
    level.prefab("apply_overrides", target="Front", property="maxHealth")
    assert health() == (7, wheel, [car])
    level.set("Front", "Health", "regeneration", 2)
    level.add("Hub", "Light")
    level.prefab("apply_overrides", target="Front", apply_to=wheel)
    assert level.overrides("Mine") == []
    assert level.get("Wheel", "Health", "regeneration", prefab_path=wheel) == 2
    assert level.types("Hub", prefab_path=wheel) == level.types("Hub") == ["Transform", "Light"]
    with refused("not_found", "no such overrides"):
        level.prefab("apply_overrides", target="Mine")


def test_a_variant_follows_its_base_and_a_new_child_goes_under_its_root(level, wheel):
    variant = f"{level.folder}/Spare.prefab"
    assert level.prefab("create_variant", prefab_path=variant, base=wheel)["prefab"]["asset_type"] == "Variant"
    assert level.create("Cover", in_prefab=variant)["path"] == "Spare/Cover"
    level.set("Wheel", "Health", "maxHealth", 5, prefab_path=wheel)
    assert level.get("Spare", "Health", "maxHealth", prefab_path=variant) == 5
    assert level.overrides(None, prefab_path=variant) == [("added_object", "Spare/Cover", "GameObject")]


def test_a_copy_of_an_instance_stays_linked(level, car):
    level.set("Front", "Health", "maxHealth", 7)
    assert level.gameobject("duplicate", "Mine", new_name="Yours")["gameObject"]["prefab"]["source"] == car
    assert level.overrides("Yours") == [("property", "Yours/Front", "maxHealth")]


def test_unpack(level, wheel, car):
    level.set("Front", "Health", "maxHealth", 7)
    level.create("Watcher")
    level.add("Watcher", "Health", spawnPoint="Bolt")
    level.prefab("unpack", target="Mine")
    assert [node.get("prefab", {}).get("source") for node in level.nodes(root="Mine")] == [None, wheel, None, None]
    level.prefab("unpack", target="Front", completely=True)
    assert not any("prefab" in node for node in level.nodes())
    assert level.get("Front", "Health", "maxHealth") == 7
    assert level.get("Watcher", "Health", "spawnPoint")["path"] == "Mine/Front/Hub/Bolt"


def test_what_unity_does_not_allow_in_prefabs(level, wheel, car):
    with refused("not_allowed"):
        level.modify("Bolt", parent="/")
    with refused("not_allowed"):
        level.create("Loop", prefab_path=car, in_prefab=wheel)
    with refused("not_allowed", "one root"):
        level.gameobject("delete", "Wheel", prefab_path=wheel)
    with refused("invalid_parameter", "not part of a prefab instance"):
        level.prefab("unpack", target="Main Camera")
    assert level.paths(prefab_path=wheel) == ["Wheel", "Wheel/Hub", "Wheel/Hub/Bolt"]


def test_a_root_that_is_not_named_after_its_file_draws_a_warning(level, wheel):
    response = level.unity.invoke("prefab", action="modify_contents", prefab_path=wheel, name="Tyre")
    assert "it will be 'Wheel', not 'Tyre'" in response["warnings"][0]


@pytest.mark.parametrize("kind", ["object", "component"])
def test_every_way_to_remove_from_a_prefab_names_the_files_that_need_it(level, wheel, car, kind):
    user = f"{level.folder}/Garage.prefab"
    level.prefab("create", prefab_path=user, rect_transform=False, components_to_add=["Health", "HingeJoint"])
    level.create("Parked", prefab_path=car, in_prefab=user)
    level.set("Garage", "Health", "spawnPoint", "Bolt", prefab_path=user)
    level.component("add", "Hub", "Rigidbody", prefab_path=wheel)
    level.set("Garage", "HingeJoint", "connectedBody", "Hub", prefab_path=user)
    if kind == "object":
        level.gameobject("delete", "Hub")
        ways = [
            ("gameobject", {"action": "delete", "target": "Hub"}),
            ("prefab", {"action": "modify_contents", "delete_child": "Hub"}),
        ]
    else:
        level.component("remove", "Hub", "Rigidbody")
        ways = [
            ("component", {"action": "remove", "target": "Hub", "component_type": "Rigidbody"}),
            ("gameobject", {"action": "modify", "target": "Hub", "components_to_remove": ["Rigidbody"]}),
            ("prefab", {"action": "modify_contents", "child_path": "Hub", "components_to_remove": ["Rigidbody"]}),
        ]
    level.unity.call("scene", action="save")
    calls = [(tool, args | {"prefab_path": wheel, "dry_run": True}) for tool, args in ways]
    for more in ({"dry_run": True}, {"apply_to": wheel, "dry_run": True}, {"apply_to": wheel}):
        calls.append(("prefab", {"action": "apply_overrides", "target": "Front", **more}))
    for tool, args in calls:
        with refused("would_break", user):
            level.unity.call(tool, **args)


def test_a_model_is_listed_like_a_prefab_and_cannot_be_changed(level):
    path = f"{level.folder}/Hero.fbx"
    put_model(level.unity.project, path, fbx(hero()))
    root = level.prefab("get_hierarchy", prefab_path=path)["hierarchy"]
    assert [child["name"] for child in root["children"]] == ["Body", "Hat", "Hips"]
    assert level.get("Hat", "MeshFilter", "sharedMesh", prefab_path=path)["name"] == "Hat"
    with refused("path_violation", "is a model"):
        level.set("Hat", "MeshRenderer", "enabled", False, prefab_path=path)
    with refused("path_violation", "is a model"):
        level.modify("Hat", name="Cap", prefab_path=path)
