"""The id of an object that a call makes in a prefab still names it in later calls, wherever the result has it."""

import pytest

from support.terminal import FakeTerminal

TOOL = """
import unitycli

@unitycli.tool("parts.add", writes=True)
def add(project: unitycli.Project, prefab: str):
    made = project.gameobject.create("Part", in_prefab=prefab)["gameObject"]
    return {"ids": [made["instanceId"]], "whole": made, "count": 1}
"""


@pytest.fixture
def prefab(unity, level):
    path = f"{level.folder}/Thing.prefab"
    level.prefab("create", prefab_path=path, rect_transform=False, components_to_add=["FixedJoint"])
    return path


def test_in_the_items_of_an_atomic_batch_and_in_their_values(unity, level, prefab):
    joint = {"target": "Thing", "component_type": "FixedJoint", "properties": {"connectedBody": "Part"}}
    commands = [
        ("gameobject", {"action": "create", "name": "Part", "components_to_add": ["Rigidbody"], "in_prefab": prefab}),
        ("component", {"action": "set_property", **joint, "prefab_path": prefab}),
        ("scene", {"action": "get_hierarchy", "fields": ["name", "instanceId"], "prefab_path": prefab}),
    ]
    batch = unity.call("batch", atomic=True, commands=[{"tool": tool, "args": args} for tool, args in commands])
    made, joined, tree = (item["data"] for item in batch["results"])
    body = level.component("get_info", "Part", "Rigidbody", prefab_path=prefab)["components"][0]
    assert made["gameObject"]["instanceID"] == tree["nodes"][1]["instanceId"] == body["gameObject"]["instanceId"]
    assert made["added_components"][0]["instanceId"] == body["instanceId"]
    assert joined["updated_properties"][0]["value"]["instanceId"] == body["instanceId"]


def test_in_what_a_custom_tool_passes_on(unity, level, prefab):
    (unity.project / "UnityCliTools").mkdir(exist_ok=True)
    (unity.project / "UnityCliTools/parts.py").write_text(TOOL, "utf-8")
    assert FakeTerminal(unity.project).run("trust").code == 0
    unity.enable("parts.add")
    result = unity.call("parts.add", prefab=prefab)
    lasting = level.nodes(prefab_path=prefab)[1]["instanceId"]
    assert (result["ids"], result["whole"]["instanceId"], result["count"]) == ([lasting], lasting, 1)
