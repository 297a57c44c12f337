"""A call on files loads only the parts of the project that it uses, and keeps none of them when it ends."""

import gc
import subprocess
import sys

import pytest

from unitycli.project import Project

CRATE, LID = "Assets/Prefabs/Crate.prefab", "Props/Crate A/Lid"
LARGE_PARTS = ("unitycli.project.hierarchy", "unitycli.project.objects", "unitycli.project.schema")
CALLS = [
    ("scene", {"action": "get_hierarchy"}),
    (
        "component",
        {
            "action": "set_property",
            "target": LID,
            "component_type": "Transform",
            "properties": {"localScale": [1, 2, 3]},
        },
    ),
    ("component", {"action": "get_info", "target": LID}),
    ("gameobject", {"action": "create", "name": "Ball", "primitive_type": "Sphere"}),
    ("gameobject", {"action": "duplicate", "target": "Props"}),
    ("prefab", {"action": "apply_overrides", "target": LID}),
    ("asset", {"action": "move", "path": CRATE, "destination": "Assets/Box.prefab"}),
    ("scene", {"action": "create", "path": "Assets/New.unity"}),
    ("project.check", {}),
]


def projects_alive():
    return sum(isinstance(each, Project) for each in gc.get_objects())


def test_the_project_of_an_ended_call_is_freed_without_the_cycle_collector(unity, request):
    gc.collect()
    gc.disable()
    request.addfinalizer(gc.enable)
    before = projects_alive()
    for tool, arguments in CALLS:
        unity.call(tool, **arguments)
        assert projects_alive() == before, (tool, arguments)


@pytest.mark.parametrize("module", ["unitycli.project", "unitycli.backends.files.editor"])
def test_hierarchies_and_the_schema_are_not_imported_until_a_call_needs_them(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True).stdout.split()
    assert module in loaded
    assert not [name for name in loaded if name.startswith(LARGE_PARTS)]
