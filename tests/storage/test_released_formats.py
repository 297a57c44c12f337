"""What earlier releases stored still opens. The files beside this one are theirs, and never change."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from support.calls import Caller
from support.faults import STRIDE, at_step
from unitycli.storage.layout import STATE, Layout
from unitycli.storage.outcome import Receipt
from unitycli.storage.outcome_store import OutcomeStore
from unitycli.system.trust import is_trusted

STORED = Path(__file__).with_name("written-by-0.4.0")
# A project that was left by a kill in the middle of a rename. `state` is its Library/UnityCliBridge, with the records
# of three calls to the Editor's double added. `calls.json` has the calls, each with the answer that a repeat must get.
LEFT = Path(__file__).with_name("written-by-0.4.1")
CALLS = json.loads((LEFT / "calls.json").read_bytes())


def test_the_history_is_undone_and_redone(unity, project):
    shutil.copytree(STORED / "history", project / "Library/UnityCliBridge/history")

    def scripts_after(action):
        unity.call("history", action=action)
        return {path.stem: path.read_bytes() for path in (project / "Assets").glob("*.cs")}

    first, second = (b"class Door\n{\n    int width = %d;\n}\n" % width for width in (1, 2))
    states = [{}, {"Door": first}, {"Door": second}, {"Gate": second}, {}, {"Wall": b"class Wall {}"}]
    assert [scripts_after("undo") for _ in range(4)] == states[3::-1]
    assert [scripts_after("redo") for _ in range(5)] == states[1:]


def test_the_allowlist_holds(unity, project):
    shutil.copy(STORED / "UnityCliAllowlist.json", project / "ProjectSettings")
    assert unity.invoke("packages", action="list")["error"]["code"] == "tool_not_found"
    assert unity.invoke("code.execute", code="return 1;")["error"]["code"] == "editor_required"


def copy_of_left(root):
    shutil.copytree(LEFT / "project", root)
    shutil.copytree(LEFT / "state", root / STATE)
    (root / "Assets/Rooms").mkdir(exist_ok=True)  # Git keeps no empty folder
    return root


@pytest.fixture
def left(tmp_path):
    with Caller(copy_of_left(tmp_path / "left")) as caller:
        yield caller


def scripts(caller):
    return {path.name: path.read_bytes() for path in (caller.project / "Assets").glob("*.cs")}


def assert_answers_as_before(caller, request_id):
    tool, args, response = CALLS[request_id].values()
    repeated = caller.invoke(tool, request_id=request_id, **args)
    if response is None:
        assert repeated["error"]["code"] == "outcome_unknown"
    else:
        assert repeated == response


@pytest.mark.parametrize("request_id", CALLS)
def test_a_request_id_from_any_of_the_three_stores_does_not_run_again(left, request_id):
    reused = left.invoke("asset", request_id=request_id, action="create_folder", path="Assets/Other")
    assert reused["error"]["code"] == "invalid_request"
    assert_answers_as_before(left, request_id)
    assert not (left.project / STATE / "live-writes.v1.jsonl").exists()


def test_an_unsaved_write_is_still_settled_by_its_editor(left):
    lines = (LEFT / "state/live-writes.v1.jsonl").read_bytes().splitlines()
    (old,) = (json.loads(line) for line in lines if b'"unsaved in the Editor"' in line)
    store, receipt = OutcomeStore(Layout(str(left.project))), Receipt(old["session"], old["receipt"])
    assert store.find(old["request_id"], lambda asked: asked == receipt, print).response == old["response"]
    assert store.find(old["request_id"], lambda asked: False, print) is None


def test_a_migration_that_is_cut_short_loses_nothing(left, tmp_path):
    def full_disk():
        raise OSError(28, "No space left on device")

    left.call("history", action="list")
    with (left.project / STATE / "live-writes.v1.jsonl").open("ab") as log:
        log.write(b'\n{"request_id":"torn","fing')
    for step in range(0, 7, STRIDE):
        with Caller(shutil.copytree(left.project, tmp_path / str(step))) as caller:
            with at_step(caller.project, step, full_disk) as fault:
                caller.client.request("GET", "/outcome", "any")
            assert fault.struck
            for request_id in CALLS:
                assert_answers_as_before(caller, request_id)


def test_an_interrupted_commit_is_rolled_back_and_the_history_before_it_is_undone(left):
    door = {"Door.cs": b"class Door { int width = 2; }\n"}
    assert scripts(left).keys() == {"Door.cs", "Gate.cs"}
    assert "interrupted call was rolled back" in left.invoke("history", action="list")["warnings"][0]
    assert scripts(left) == door
    assert (left.project / "Assets/Door.cs.meta").read_bytes() == (LEFT / "project/Assets/Gate.cs.meta").read_bytes()
    for _ in range(2):
        left.call("history", action="undo")
    assert scripts(left) == {"Door.cs": b"class Door { int width = 1; }\n"}
    left.call("history", action="redo")
    assert scripts(left) == door


def test_the_open_scene_and_the_allowlist_hold(left):
    assert "Assets/A.unity" in str(left.call("scene", action="get_active"))
    assert left.invoke("packages", action="list")["error"]["code"] == "tool_not_found"
    assert left.invoke("code.execute", code="return 1;")["error"]["code"] == "editor_required"


@pytest.mark.skipif(sys.platform == "win32", reason="the record is that of a POSIX path")
def test_a_trusted_project_stays_trusted(monkeypatch):
    monkeypatch.setenv("UNITYCLI_HOME", str(LEFT / "home"))
    assert [is_trusted(Path("/projects", name)) for name in ("Game", "Other")] == [True, False]
