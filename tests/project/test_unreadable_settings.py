"""A settings file that cannot be read stops only the calls that need it."""

import pytest

from support.level import refused

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64 + b"\nsize 1234\n"
LEFT_OUT = {
    "TagManager": {"tags", "layers"},
    "EditorBuildSettings": {"buildScenes"},
    "ProjectSettings": {"inputSystem", "colorSpace"},
    "GraphicsSettings": set(),
    "QualitySettings": set(),
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_other_calls_go_on(project, unity, level, name):
    whole = unity.call("project.info")
    (project / f"ProjectSettings/{name}.asset").write_bytes(POINTER)
    response = unity.invoke("project.info")
    assert whole.keys() - response["data"].keys() == LEFT_OUT[name]
    assert (name in str(response.get("warnings"))) == bool(LEFT_OUT[name])
    level.create("Box", primitive_type="Cube", components_to_add=["Spawner"])
    assert level.component("get_info", "Box")["count"] == 5
    assert unity.call("gameobject.find", search_term="Box")["count"] == 1
    level.prefab("create_from_gameobject", prefab_path="Assets/Box.prefab", target="Box")
    unity.call("asset", action="move", path="Assets/Box.prefab", destination="Assets/Moved.prefab")
    unity.call("asset", action="delete", path="Assets/Moved.prefab")
    unity.call("asset", action="references", path="Assets/Materials/Wood.mat")
    unity.call("project.query", component="Rigidbody")
    unity.call("project.check")
    unity.call("scene", action="create", path="Assets/New.unity")


def test_a_call_that_needs_the_file_names_it(project, level):
    (project / "ProjectSettings/TagManager.asset").write_bytes(POINTER)
    with refused("unreadable_asset", "TagManager"):
        level.modify("Player", layer="Water")
