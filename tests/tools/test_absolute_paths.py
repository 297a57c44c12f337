"""An absolute path in the project stands for its asset path, through every interface."""

import asyncio
import json
import os

import pytest

import unitycli
from support.calls import COMMAND
from support.level import refused

SCENE = "Assets/Scenes/Main.unity"
CRATE = "Assets/Prefabs/Crate.prefab"
WOOD = "Assets/Materials/Wood.mat"


def by_short_command(project, run, scene):
    return json.loads(run("scene", "tree", "--scene", scene, "--format", "json").stdout)["data"]


def by_invoke(project, run, scene):
    args = json.dumps({"action": "get_hierarchy", "scene": str(scene)})
    return json.loads(run("invoke", "--tool", "scene", "--json", args, "--format", "json").stdout)["data"]


def by_python(project, run, scene):
    with unitycli.connect(project, no_bridge=True) as unity:
        return unity.scene.tree(scene)


def by_transaction(project, run, scene):
    with unitycli.connect(project, no_bridge=True) as unity, unity.transaction() as edit:
        tree = edit.scene.tree(scene)
    return tree.value


def by_batch_item(project, run, scene):
    with unitycli.connect(project, no_bridge=True) as unity:
        command = {"tool": "scene", "args": {"action": "get_hierarchy", "scene": scene}}
        return unity.batch([command])["results"][0]["data"]


def by_mcp(project, run, scene):
    mcp = pytest.importorskip("mcp", exc_type=ImportError)  # Its compiled parts do not load under Wine.
    server = mcp.StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=project, env=dict(os.environ)
    )

    async def call():
        async with mcp.Client(server) as client:
            return await client.call_tool("scene", {"action": "get_hierarchy", "scene": str(scene)})

    return asyncio.run(call()).structured_content["data"]


@pytest.mark.parametrize("interface", [by_short_command, by_invoke, by_python, by_transaction, by_batch_item, by_mcp])
def test_each_interface_takes_one(interface, project, run):
    assert interface(project, run, project / SCENE)["scene"]["path"] == SCENE


def test_each_kind_of_argument_takes_one(unity, project):
    made = unity.call("gameobject", action="create", name="Part", in_prefab=str(project / CRATE))
    assert made["gameObject"]["prefabPath"] == CRATE
    by_alias = unity.call("component", action="get_info", target="Part", in_prefab=str(project / CRATE))
    assert by_alias["target"]["path"] == "Crate/Part"
    copied = unity.call("asset", action="copy", path=str(project / WOOD), destination=str(project / "Assets/Oak.mat"))
    assert (copied["source"], copied["destination"]) == (WOOD, "Assets/Oak.mat")
    assert unity.call("project.query", files=[str(project / CRATE)])["searchedFiles"] == 1
    listed = unity.call("settings", action="set_build_scenes", scenes=[str(project / SCENE)])
    assert [scene["path"] for scene in listed["buildScenes"]] == [SCENE]


def test_text_that_only_looks_like_one_stays(unity, project):
    name = (project / WOOD).as_posix()
    assert unity.call("gameobject", action="create", name=name)["gameObject"]["name"] == name


def test_one_outside_the_project_is_refused(unity, project):
    for path in (project.parent / WOOD, project / "Assets/../ProjectSettings/TagManager.asset"):
        with refused("path_violation"):
            unity.call("asset", action="delete", path=str(path))


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges")
def test_only_the_root_may_be_reached_through_a_link(unity, project, tmp_path):
    (tmp_path / "shortcut").symlink_to(project)
    assert unity.call("asset", action="get_info", path=str(tmp_path / "shortcut" / WOOD))["asset"]["path"] == WOOD
    (tmp_path / "Assets").symlink_to(project / "Assets")
    (tmp_path / "outside").mkdir()
    (project / "Assets/Away").symlink_to(tmp_path / "outside")
    for path in (tmp_path / "Assets/New", project / "Assets/Away/New"):
        with refused("path_violation"):
            unity.call("asset", action="create_folder", path=str(path))
