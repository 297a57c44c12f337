import pytest

from support.level import refused

WOOD = "Assets/Materials/Wood.mat"


@pytest.fixture
def thing(level):
    level.create("Thing")
    return level


def test_required_components_come_along_and_stay(thing):
    added = thing.add("Thing", "HingeJoint")["added_components"]
    assert [part["type"] for part in added] == ["UnityEngine.HingeJoint", "UnityEngine.Rigidbody"]
    with refused("not_allowed", "HingeJoint", "needs the Rigidbody"):
        thing.component("remove", "Thing", "Rigidbody")
    thing.modify("Thing", components_to_remove=["Rigidbody", "Joint"])
    assert thing.types("Thing") == ["Transform"]


def test_what_cannot_be_added_or_removed(thing):
    thing.add("Thing", "Rigidbody")
    with refused("not_allowed", "only one"):
        thing.add("Thing", "Rigidbody")
    with refused("not_allowed"):
        thing.add("Thing", "Rigidbody2D")
    for name in ("Collider", "Transform", "Rigidbdy"):
        with refused("invalid_parameter"):
            thing.add("Thing", name)
    with refused("invalid_parameter"):
        thing.component("remove", "Thing", "Transform")
    with refused("not_found", "has no Light"):
        thing.component("remove", "Thing", "Light")


def test_one_of_several(thing):
    thing.modify("Thing", components_to_add=["BoxCollider", "SphereCollider", "BoxCollider"])
    assert (
        thing.component("set_property", "Thing", "Collider", property="isTrigger", value=True)["component_count"] == 3
    )
    thing.set("Thing", "BoxCollider", "size", "1,2,3", index=1)
    thing.component("remove", "Thing", "BoxCollider", index=0)
    assert thing.get("Thing", "BoxCollider", "size") == {"x": 1, "y": 2, "z": 3}


@pytest.mark.parametrize(
    ("kind", "name", "given", "read"),
    [
        ("Rigidbody", "mass", "2.5", 2.5),
        ("Rigidbody", "m_UseGravity", "false", False),
        ("Rigidbody", "INTERPOLATION", "extrapolate", "Extrapolate"),
        ("Rigidbody", "constraints", "FreezePositionX, FreezeRotationY", "FreezePositionX, FreezeRotationY"),
        ("Camera", "fieldOfView", 0.1, 0.1),
        ("Camera", "cullingMask", ["Default", "UI"], ["Default", "UI"]),
        ("Light", "color", "#FF0000", {"r": 1, "g": 0, "b": 0, "a": 1}),
        ("BoxCollider", "center", '{"X": 1, "y": 2, "z": 3}', {"x": 1, "y": 2, "z": 3}),
        ("BoxCollider", "center.y", 4, 4),
        ("FixedJoint", "breakForce", "Infinity", "Infinity"),
        ("Spawner", "mode", "loop", "Loop"),
        ("Spawner", "mask", "Everything", ["Everything"]),
        ("Spawner", "counts", [3, -1, 70000], [3, -1, 70000]),
        ("Spawner", "active", 1, True),
        ("Spawner", "waves", [{"label": "007", "count": 2}], [{"label": "007", "count": 2, "delay": 0}]),
        ("Spawner", "rule", {"$type": "LimitRule", "limit": 4}, {"$type": "LimitRule", "limit": 4}),
    ],
)
def test_values(thing, kind, name, given, read):
    thing.add("Thing", kind)
    assert thing.set("Thing", kind, name, given) == read
    assert thing.get("Thing", kind, name) == read


def test_every_listed_value_can_be_given_back(thing):
    thing.add("Thing", "Spawner", prefab="Assets/Prefabs/Crate.prefab", points=["Thing"], rule="ChanceRule", mask="UI")
    thing.add("Thing", "Health", onDeath=[{"target": "Thing", "method": "Heal", "argument": 3}])
    thing.modify("Thing", components_to_add=["Rigidbody", "Light"])
    before = thing.component("get_info", "Thing", page_size=10)["components"]
    for part in before:
        values = {member["name"]: member["value"] for member in part["properties"] if member["writable"]}
        thing.component("set_property", "Thing", part["type"], properties=values)
    assert thing.component("get_info", "Thing", page_size=10)["components"] == before


def test_parts_of_arrays_and_managed_references(thing):
    thing.add("Thing", "Spawner", waves=[{"count": 1}, {"count": 2}], rule={"$type": "LimitRule", "limit": 1})
    assert thing.set("Thing", "Spawner", "waves.Array.data[1].delay", 0.5) == 0.5
    assert thing.get("Thing", "Spawner", "waves[1]") == {"label": "", "count": 2, "delay": 0.5}
    assert thing.set("Thing", "Spawner", "rule", {"limit": 9}) == {"$type": "LimitRule", "limit": 9}
    assert thing.set("Thing", "Spawner", "rule", "ChanceRule") == {"$type": "ChanceRule", "chance": 0}
    assert thing.set("Thing", "Spawner", "rule", None) is None
    assert thing.set("Thing", "Spawner", "waves", []) == []


@pytest.mark.parametrize(
    ("name", "given", "code", "word"),
    [
        ("mdoe", 1, "not_found", "Did you mean 'mode'"),
        ("mode", "Twice", "invalid_parameter", "SpawnMode"),
        ("counts", [1.5], "invalid_parameter", "whole number"),
        ("counts", [2**31], "invalid_parameter", "whole number"),
        ("tint", [1, 1], "invalid_parameter", "4 numbers"),
        ("tint", None, "invalid_parameter", "tint"),
        ("mask", ["Lava"], "invalid_parameter", "layer"),
        ("waves", [{"cuont": 1}], "invalid_parameter", "Did you mean 'count'"),
        ("prefab", "Assets/Prefabs/Gone.prefab", "not_found", "no asset"),
        ("prefab", "0123456789abcdef0123456789abcdef", "not_found", "GUID"),
        ("prefab", WOOD, "invalid_parameter", "takes a GameObject"),
        ("points", ["Nobody"], "not_found", "Nobody"),
        ("rule", {"$type": "Wave"}, "invalid_parameter", "Wave"),
    ],
)
def test_wrong_values_are_errors(thing, name, given, code, word):
    thing.add("Thing", "Spawner")
    with refused(code, word):
        thing.component("set_property", "Thing", "Spawner", properties={"active": True, name: given})
    assert thing.get("Thing", "Spawner", "active") is False


def test_references(thing):
    thing.create("Anchor", primitive_type="cube", components_to_add=["Rigidbody"])
    thing.add("Thing", "FixedJoint", connectedBody="Anchor")
    body = thing.get("Thing", "FixedJoint", "connectedBody")
    assert (body["path"], body["type"]) == ("Anchor", "Rigidbody")
    guid = thing.unity.call("asset", action="get_info", path=WOOD)["asset"]["guid"]
    wood = {"asset": WOOD, "name": "Wood", "guid": guid, "fileID": "2100000", "type": "Material"}
    assert thing.set("Anchor", "MeshRenderer", "sharedMaterial", guid) == wood
    assert thing.set("Anchor", "MeshRenderer", "sharedMaterials", [WOOD, None]) == [wood, None]
    with refused("invalid_parameter", "takes a Rigidbody"):
        thing.set("Thing", "FixedJoint", "connectedBody", "Main Camera")
    assert thing.set("Thing", "FixedJoint", "connectedBody", None) is None


def test_listeners(thing):
    thing.add("Thing", "Health")
    given = [
        {"target": "Thing", "method": "Heal", "argument": "5"},
        {"target": "Main Camera", "method": "SetActive", "argument": False, "state": "Off"},
    ]
    heal, hide = thing.set("Thing", "Health", "onDeath", given)
    assert (heal["target"]["type"], heal["mode"], heal["argument"], heal["state"]) == (
        "Health",
        "int",
        5,
        "RuntimeOnly",
    )
    assert (hide["target"]["type"], hide["mode"], hide["argument"], hide["state"]) == (
        "GameObject",
        "bool",
        False,
        "Off",
    )
    assembly = thing.get("Thing", "Health", "onDeath.m_PersistentCalls.m_Calls[0].m_TargetAssemblyTypeName")
    assert assembly == "Health, Assembly-CSharp"
    with refused("not_found", "no method 'Hael'"):
        thing.set("Thing", "Health", "onDeath", [{"target": "Thing", "method": "Health.Hael"}])
    with refused("invalid_parameter", "takes (int)"):
        thing.set("Thing", "Health", "onDeath", [{"target": "Thing", "method": "Heal"}])


def test_listing_has_names_types_and_values(thing):
    thing.add("Thing", "Health")
    (health,) = thing.component("get_info", "Thing", "Health")["components"]
    assert {member["name"]: (member["type"], member["value"]) for member in health["properties"]} == {
        "enabled": ("bool", True),
        "maxHealth": ("int", 100),
        "onDeath": ("UnityEvent", []),
        "regeneration": ("float", 0),
        "spawnPoint": ("UnityEngine.Transform", None),
    }
