"""The types that the Python client ships agree with what the actions return."""

import re
import sys
from importlib import import_module
from types import ModuleType

import msgspec
import pytest

import unitycli
from support.projects import REPOSITORY
from unitycli.toolkit import Record
from unitycli.tools import BUILT_IN

SCRIPT = """\
from typing import assert_type
import unitycli

def script(unity: unitycli.Unity, project: unitycli.Project) -> None:
    made = unity.gameobject.create("Crate")
    assert_type(made["gameObject"]["position"], list[float])
    assert_type(project.scene.tree()["nodes"][0]["path"], str)
    assert_type(unity.asset.delete("Assets/A.mat", dry_run=True)["changes"][0]["op"], str)
    with unity.transaction() as edit:
        assert_type(edit.gameobject.create("Row")["gameObject"], unitycli.Pending)
    made["gameObjects"]
    made["gameObject"]["positon"]
"""


@pytest.mark.skipif(sys.platform == "win32", reason="mypy's compiled parts do not load under Wine")
def test_a_type_checker_takes_a_right_key_and_rejects_a_wrong_one(tmp_path, monkeypatch):
    mypy = import_module("mypy.api")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_text(SCRIPT, "utf-8")
    report, _, _ = mypy.run(["--strict", "script.py"])
    errors = re.findall(r"error: (.*?)  \[", report)
    assert errors == [
        'TypedDict "CreateObjectResult" has no key "gameObjects"',
        'TypedDict "ObjectSummary" has no key "positon"',
    ]


@pytest.fixture
def shipped(monkeypatch):
    """The TypedDicts of the stub file, which come before its classes."""
    module = ModuleType("shipped_types")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    stubs = (REPOSITORY / "src/unitycli/client/typed.pyi").read_text("utf-8")
    exec(stubs.partition("\nclass ")[0], vars(module))
    return module


def test_rows_that_lower_layers_give_as_json_fit_their_types(project, shipped):
    (project / "Assets/Materials/Metal.mat.meta").unlink()
    with unitycli.connect(project, no_bridge=True) as unity:
        results = {
            "ProjectInfoResult": unity.project.info(),
            "EditorStatusResult": unity.editor.status(),
            "CheckProjectResult": unity.invoke("project.check", {"severity": "note"})["data"],
            "DiffProjectResult": unity.project.diff("Assets/Prefabs/Crate.prefab", "Assets/Prefabs/HeavyCrate.prefab"),
            "FindReferencesResult": unity.asset.references("Assets/Materials/Wood.mat"),
            "PackageInfoResult": unity.packages.info("com.unity.ugui"),
            "BatchResult": unity.invoke("batch", {"commands": [{"tool": "editor.status"}, {"tool": "none"}]})["data"],
        }
    assert results["CheckProjectResult"]["findings"] and results["DiffProjectResult"]["changes"]
    for name, result in results.items():
        assert msgspec.convert(result, getattr(shipped, name)) == result


def test_every_record_keeps_its_keys_in_the_order_written():
    for home in BUILT_IN.values():
        import_module(f"unitycli.tools.{home.partition(':')[0]}")
    kinds = [Record]
    for kind in kinds:
        kinds += [each for each in kind.__subclasses__() if each.__name__ in vars(sys.modules[each.__module__])]
    assert len(kinds) > 100
    for kind in kinds:
        written = [name for each in reversed(kind.__mro__) for name in vars(each).get("__annotations__", ())]
        fields = list(kind.__struct_fields__)
        assert fields == [name for name in dict.fromkeys(written) if name in fields], f"{kind} needs kw_only=True"
