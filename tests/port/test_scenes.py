from support.level import refused


def scene(level, action, **args):
    return level.unity.call("scene", action=action, **args)


def test_a_new_scene_has_a_camera_and_a_light(level):
    assert scene(level, "get_active")["scene"] == {
        "name": "Level", "path": level.path, "isDirty": False, "buildIndex": -1, "isLoaded": True, "rootCount": 2,
    }  # fmt: skip
    assert level.types("Main Camera") == ["Transform", "Camera", "AudioListener"]
    assert level.types("Directional Light") == ["Transform", "Light"]


def test_a_scene_name_keeps_its_dots_and_is_not_overwritten(level):
    made = scene(level, "create", path=level.folder, name="Level.1")
    assert made["scene"]["path"] == f"{level.folder}/Level.1.unity"
    with refused("invalid_parameter", "exists already"):
        scene(level, "create", path=level.path)
    with refused("invalid_parameter", "file name"):
        scene(level, "create", path=level.folder, name="a/b")
    with refused("path_violation"):
        scene(level, "create", path="Assets/../Out.unity")


def test_hierarchy_is_flat_depth_first_and_paged(level):
    parent = level.create("Parent", set_active=False)
    level.create("Child", parent="Parent", components_to_add=["Health"])
    page = scene(level, "get_hierarchy", page_size=3)
    assert (page["totalCount"], page["returnedCount"], page["hasMore"], page["nextCursor"]) == (4, 3, True, 3)
    (child,) = scene(level, "get_hierarchy", cursor=3)["nodes"]
    del child["instanceId"]
    assert child == {
        "name": "Child", "childCount": 0, "depth": 1, "parentInstanceId": parent["instanceId"], "siblingIndex": 0,
        "activeSelf": True, "activeInHierarchy": False, "path": "Parent/Child",
        "components": ["UnityEngine.Transform", "Health"],
    }  # fmt: skip
    assert level.paths(depth=0) == ["Parent"]
    assert scene(level, "get_hierarchy", root="Child", fields=["path"])["nodes"] == [{"path": "Parent/Child"}]


def test_a_name_that_two_open_scenes_have_is_refused(level):
    scene(level, "create", path=f"{level.folder}/Twin/Level.unity")
    scene(level, "load", path=level.path, additive=True)
    with refused("duplicate_name", level.path, "Twin/Level.unity"):
        level.create("A", scene="Level")
    assert level.create("A", scene=level.path)["scenePath"] == level.path


def test_several_open_scenes(level):
    level.create("InLevel")
    scene(level, "create", path=level.folder, name="Other", dirty="save")
    scene(level, "load", path=level.path, additive=True)
    assert [found["name"] for found in scene(level, "get_loaded_scenes")["scenes"]] == ["Other", "Level"]
    assert level.create("A")["scene"] == "Other"
    scene(level, "set_active_scene", scene_name="level")
    assert level.create("B")["scene"] == "Level"
    with refused("duplicate_name"):
        level.modify("Main Camera", tag="Player")
    assert level.modify("Main Camera", tag="Player", scene="Other")["scene"] == "Other"
    assert scene(level, "close_scene", scene_name="Level", dirty="save")["activeScene"]["name"] == "Other"
    with refused("not_allowed", "only loaded scene"):
        scene(level, "close_scene", scene_name="Other")


def test_a_scene_that_is_not_open_can_be_read_and_written(level):
    scene(level, "create", path=level.folder, name="Other")
    made = level.unity.call("gameobject", action="create", name="Far", position=[1, 2, 3], scene=level.path)
    assert made["saved"] is True
    assert level.paths(scene=level.path) == ["Far"]
    assert level.modify(made["gameObject"]["instanceId"], new_name="Near", scene=level.path)["position"] == [1, 2, 3]
    assert [found["name"] for found in scene(level, "get_loaded_scenes")["scenes"]] == ["Other"]


def test_a_name_that_two_open_scenes_have_closes_neither(level):
    scene(level, "create", path=f"{level.folder}/Old", name="Level")
    scene(level, "load", path=level.path, additive=True)
    with refused("duplicate_name"):
        scene(level, "close_scene", scene_name="Level", dirty="discard")
    assert scene(level, "close_scene", scene_name=level.path)["activeScene"]["path"].endswith("Old/Level.unity")


def test_save_under_another_name(level):
    level.create("Kept")
    assert scene(level, "save", name="Copy")["scene"]["path"] == f"{level.folder}/Copy.unity"
    assert level.paths() == ["Kept"]
    with refused("invalid_parameter", "exists"):
        scene(level, "save", path=level.path)


def test_what_is_not_there(level):
    with refused("not_found"):
        scene(level, "load", path="Assets/Nothing.unity")
    with refused("invalid_parameter", ".unity"):
        scene(level, "load", path="Assets/Materials/Wood.mat")
    with refused("not_found", "Level"):
        scene(level, "get_hierarchy", scene_name="Elsewhere")
