import subprocess
import sys

import pytest

import unitycli
from support.projects import snapshot
from unitycli.errors import ToolError


@pytest.fixture
def api(project):
    with unitycli.connect(project / "Assets", no_bridge=True) as connected:
        yield connected


def test_importing_the_package_loads_nothing_else():
    script = "import sys; old = set(sys.modules); import unitycli; print(*set(sys.modules) - old)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["unitycli"]


def test_calls_and_errors_through_a_bridge(project):
    with unitycli.connect(project) as api:
        api.component.set("Player", "Rigidbody", properties={"mass": 2})
        assert api.component.get("Player", "Rigidbody", ["mass"])["components"][0]["properties"][0]["value"] == 2
        assert api.gameobject.find("Hand")["results"][0]["path"] == "Player/Hand"
        assert api.call("__test.sleep", ms=1) == {"slept": 1}
        with pytest.raises(unitycli.ToolError, match="Did you mean 'create'"):
            api.gameobject.creat("X")
        with pytest.warns(unitycli.UnityWarning, match="syntax error"):
            api.script.create("Assets/A.cs", "class A {", allow_errors=True)
        with pytest.raises(unitycli.WorkFailed) as failure:
            api.script.validate("Assets/A.cs")
        assert failure.value.data["diagnostics"][0]["line"] == 1


def test_a_transaction_is_one_step_or_none(api, project):
    before = snapshot(project)
    with pytest.raises(unitycli.ToolError, match="Call 2 of") as failure, api.transaction() as edit:
        edit.gameobject.create("A")
        edit.gameobject.delete("Nobody")
    assert failure.value.code == "not_found"
    with pytest.raises(KeyError), api.transaction() as edit:
        edit.gameobject.create("A")
        raise KeyError
    with api.transaction(dry_run=True) as edit:
        edit.gameobject.create("A")
    assert "m_Name: A" in edit.result["diff"]
    assert snapshot(project) == before
    with api.transaction() as edit:
        parent = edit.gameobject.create("A")
        child = edit.gameobject.create("B", parent=parent["gameObject"]["instanceId"])
    assert child["gameObject"]["path"].value == "A/B"
    with pytest.raises(RuntimeError):
        edit.gameobject.create("Late")
    api.history.undo()
    assert snapshot(project) == before


TOOLS = '''
@unitycli.tool("level.fence", writes=True)
def fence(project, posts: int, *, fail: bool = False):
    """Build a fence."""
    for index in range(posts):
        project.gameobject.create(f"Post {index}")
    if fail:
        raise ValueError("no")
    return project.gameobject.find("Post 0")["count"]

@unitycli.tool("level")
def sneaky(project, tool: str = "gameobject"):
    project.call(tool, action="delete", target="Player")

@unitycli.tool("level.count")
def count(project):
    yield {"done": 0}
    return {"objects": project.scene.tree()["totalCount"]}
'''


def test_a_custom_tool_is_one_transaction(run, custom_tools, project):
    custom_tools(TOOLS, "level.fence", "level")
    before = snapshot(project)
    assert "+  m_Name: Post 2" in run("level", "fence", "3", "--dry-run").stdout
    assert "ValueError: no" in run("level", "fence", "3", "--fail").stderr
    assert "writes=True" in run("level").stderr
    assert "not enabled" in run("level", "code.execute").stderr
    assert snapshot(project) == before
    assert run("level", "fence", "3").stdout == "result: 1\nChanged Assets/Scenes/Main.unity\n"
    run("undo")
    assert snapshot(project) == before


def test_a_custom_tool_can_be_part_of_a_transaction(api, custom_tools, project):
    custom_tools(TOOLS, "level.fence")
    before = snapshot(project)
    with pytest.raises(unitycli.ToolError, match="ValueError: no"), api.transaction() as edit:
        edit.gameobject.create("Gate")
        edit.call("level.fence", posts=2, fail=True)
    assert snapshot(project) == before
    with api.transaction() as edit:
        edit.gameobject.create("Gate")
        edit.call("level.fence", posts=2)
    assert [api.gameobject.find(name)["count"] for name in ("Gate", "Post 1")] == [1, 1]
    api.history.undo()
    assert snapshot(project) == before


def test_a_generator_is_a_job(unity, custom_tools):
    custom_tools(TOOLS, "level.count")
    assert unity.call("level.count") == {"objects": 10}
    assert unity.client.describe("level.count")["actions"][0]["job"]


def test_a_projects_code_runs_only_while_it_is_trusted(unity, run, project):
    file = project / "UnityCliTools" / "mine.py"
    file.parent.mkdir()
    source = "import unitycli\nopen(__file__ + '.ran', 'w').close()\nmine = unitycli.tool('mine')(lambda project: 1)"
    file.write_text(source)
    run("tools", "enable", "mine", "--force")
    assert "unitycli trust" in run("doctor").stdout
    assert [run("mine").code, run("--help").code, len(list(file.parent.iterdir()))] == [1, 0, 1]
    run("trust")
    assert unity.call("mine") == {"result": 1}
    file.write_text(source.replace(": 1", ": 2"))
    assert unity.call("mine") == {"result": 2}
    run("trust", "--revoke")
    with pytest.raises(ToolError):
        unity.call("mine")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("raise SystemExit(1)", "SystemExit"),
        ("@unitycli.tool('a')\ndef a(project, x): ...", "the argument 'x'"),
        ("@unitycli.tool('a')\ndef a(project, x: bytes): ...", "the type of 'x'"),
        ("@unitycli.tool('scene')\ndef a(project): ...", "'scene' is taken"),
    ],
)
def test_doctor_says_why_a_tool_did_not_load(run, custom_tools, source, words):
    custom_tools(source)
    assert words in run("doctor").stdout
    assert run("scene", "tree").code == 0


def test_an_installed_package_offers_tools(run, tmp_path, monkeypatch):
    info = tmp_path / "site" / "studio-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: studio\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[unitycli.tools]\nlevel = studio_level\n")
    (info.parent / "studio_level.py").write_text(f"import unitycli\n{TOOLS}")
    monkeypatch.syspath_prepend(info.parent)
    assert "tools enable level.count" in run("level", "count").stderr
    run("tools", "enable", "level.count")
    assert run("level", "count").stdout == "objects: 10\n"
