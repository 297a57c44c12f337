"""A call takes effect once, whole or not at all, and its caller is told the truth about it."""

import shutil

import pytest

from support.calls import eventually
from support.projects import snapshot
from support.rig import Rig, code
from unitycli.backends.files.editor import FilesEditor
from unitycli.bridge import dispatcher, jobs
from unitycli.errors import EditorBusy


def test_a_write_answers_with_its_action_first_and_says_that_it_is_saved(rig):
    response = rig.invoke("notes", action="add", text="a", request_id="r")
    data = {"action": "add", "text": "a", "added": ["a"], "changedFiles": ["Assets/notes.txt"], "saved": True}
    assert response == {"requestId": "r", "ok": True, "status": "completed", "data": data, "source": "files"}
    assert next(iter(response["data"])) == "action"


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("add_and_refuse", "not_allowed"),
        ("add_and_crash", "tool_execution_failed"),
        ("add_and_exit", "tool_execution_failed"),
        ("add_and_return_nonsense", "tool_execution_failed"),
        ("return_nonsense", "tool_execution_failed"),
    ],
)
def test_a_failure_is_rolled_back_and_the_next_call_works(rig, action, expected):
    before = snapshot(rig.root)
    response = rig.invoke("notes", action=action)
    assert code(response) == expected
    assert "Traceback" not in str(response)
    assert snapshot(rig.root) == before
    assert rig.invoke("notes", action="add")["ok"]


def test_an_unknown_argument_stops_a_write_and_is_a_warning_for_a_read(rig):
    assert "Did you mean 'text'?" in rig.invoke("notes", action="add", txet="a")["error"]["message"]
    assert rig.notes == ""
    assert "'txet'" in rig.invoke("notes", action="read", txet="a")["warnings"][0]


def test_a_preview_changes_nothing_and_does_not_use_up_its_request_id(rig):
    before = snapshot(rig.root)
    data = rig.invoke("notes", action="add", text="a", dry_run="true", request_id="r")["data"]
    assert data["changes"] == [{"op": "add", "target": "a"}]
    assert data["dry_run"] is True
    assert "+a" in data["diff"]
    assert snapshot(rig.root) == before
    rig.invoke("notes", action="add", text="a", request_id="r")
    assert rig.notes == "a"


@pytest.mark.parametrize("args", [{"action": "add_for_good", "dry_run": True}, {"action": "add", "dry_run": "yes?"}])
def test_a_preview_that_cannot_be_given_never_just_runs(rig, args):
    assert code(rig.invoke("notes", **args)) == "invalid_parameter"
    assert rig.notes == ""


@pytest.mark.parametrize("action", ["add", "add_for_good", "add_twice"])
@pytest.mark.parametrize("restart", [False, True])
def test_a_request_id_runs_once(rig, action, restart):
    rig.gate.set()
    first = rig.invoke("notes", action=action, request_id="r")
    written = rig.notes
    if restart:
        rig.restart()
    assert rig.client.request("GET", "/outcome", "r") == first
    assert code(rig.invoke("notes", action=action, text="other", request_id="r")) == "invalid_request"
    assert rig.invoke("notes", action=action, request_id="r") == first
    assert rig.notes == written


def test_a_repeat_joins_the_call_that_is_still_running(rig):
    first = rig.send("notes", action="add_and_hold", request_id="r")
    assert rig.send("notes", action="add_and_hold", request_id="r")["jobId"] == first["jobId"]
    rig.gate.set()
    assert rig.result(first)["ok"]
    assert rig.notes == "x"


def test_a_call_cut_off_between_two_commits_is_not_run_again(rig, tmp_path):
    rig.invoke("notes", action="add_twice", request_id="r", wait=False)
    rig.invoke("notes", action="read")
    rig.editors.busy = True
    after_crash = Rig(shutil.copytree(rig.root, tmp_path / "copy"))
    assert code(after_crash.invoke("notes", action="add_twice", request_id="r")) == "outcome_unknown"
    assert after_crash.notes == "x"
    after_crash.close()


def test_an_unknown_request_has_no_outcome(rig):
    assert code(rig.client.request("GET", "/outcome", "never/sent")) == "not_found"


def test_a_call_that_times_out_in_the_queue_never_runs(rig):
    holder = rig.send("notes", action="add_and_hold", text="a")
    response = rig.invoke("notes", action="add", text="b", timeout_ms=30)
    assert (code(response), response["error"]["details"]) == ("tool_timeout", {"started": False})
    rig.gate.set()
    rig.result(holder)
    assert rig.invoke("notes", action="read")["data"]["text"] == "a"


def test_a_call_that_times_out_after_its_start_says_so_and_keeps_its_outcome(rig):
    rig.send("notes", action="add_and_hold", request_id="r")
    rig.entered.wait()
    body = {"tool": "notes", "args": {"action": "add_and_hold"}, "requestId": "r", "timeoutMs": 20}
    ours = rig.invoke("notes", action="add_and_hold", request_id="r", timeout_ms=20)
    for response in (rig.client.request("POST", "/invoke", body=body), ours):
        assert code(response) == "tool_timeout"
        assert response["error"]["details"]["started"] is True
    rig.gate.set()
    assert rig.result(response["error"]["details"])["data"]["text"] == "x"


def test_calls_run_in_order_and_status_skips_the_queue(rig):
    rig.send("notes", action="add_and_hold", text="0")
    queued = [rig.send("notes", action="add", text=str(number)) for number in range(1, 6)]
    assert rig.invoke("editor.status")["data"]["isPlaying"] is False
    assert len(rig.client.request("GET", "/jobs")) == 6
    rig.gate.set()
    rig.result(queued[-1])
    assert rig.notes == "012345"


def test_a_call_waits_for_a_busy_editor_but_only_within_its_timeout(rig):
    rig.editors.busy = True
    patient = rig.send("notes", action="add", text="a")
    late = rig.invoke("notes", action="add", text="b", timeout_ms=500)
    assert (code(late), late["error"]["details"]) == ("tool_timeout", {"started": False})
    rig.editors.busy = False
    assert rig.result(patient)["ok"]
    assert rig.invoke("notes", action="read")["data"]["text"] == "a"


def test_a_job_outlives_its_callers_timeout_and_a_busy_spell(rig):
    pending = rig.invoke("notes", action="add_twice", wait=False, timeout_ms=1000)
    assert (pending["status"], pending["data"]) == ("pending", {"added": 1})
    rig.editors.busy = True
    assert rig.client.request("GET", "/job", pending["jobId"], {"waitMs": 1100})["status"] == "running"
    rig.gate.set()
    rig.editors.busy = False
    assert rig.result(pending)["data"]["text"] == "xx"


def test_a_first_step_whose_commit_finds_the_editor_busy_is_run_again(rig, monkeypatch):
    def busy_once(editor, response, ids):
        monkeypatch.undo()
        raise EditorBusy

    monkeypatch.setattr(FilesEditor, "commit", busy_once)
    pending = rig.invoke("notes", action="add_twice", wait=False)
    rig.gate.set()
    assert rig.result(pending)["data"]["text"] == "xx"


def test_cancelling_a_job_lets_it_clean_up_and_admits_what_it_had_done(rig):
    pending = rig.invoke("notes", action="add_twice", wait=False)
    status = rig.client.request("POST", "/cancel", pending["jobId"], {"waitMs": 60_000})
    assert (status["status"], code(status["result"])) == ("failed", "cancelled")
    assert status["result"]["error"]["details"]["partlyApplied"] is True
    assert rig.cleaned_up == rig.notes == "x"


def test_cancelling_rolls_back_a_running_write_and_drops_a_queued_one(rig):
    running = rig.send("notes", action="add_and_hold", request_id="a")
    queued = rig.send("notes", action="add", request_id="b")
    rig.entered.wait()
    for request_id in "ab":
        rig.client.request("POST", "/cancel", request_id)
    rig.gate.set()
    assert [code(rig.result(call)) for call in (running, queued)] == ["cancelled", "cancelled"]
    assert rig.invoke("notes", action="read")["data"]["text"] == ""


def test_play_mode_guards(rig):
    assert code(rig.invoke("playing")) == "wrong_mode"
    rig.editors.playing = True
    assert rig.invoke("playing")["ok"]
    refused = rig.invoke("notes", action="add")
    assert (code(refused), refused["error"]["details"]) == ("not_allowed", {"expected": "Edit", "current": "Play"})
    assert "ends with Play Mode" in rig.invoke("notes", action="add_to_objects")["warnings"][0]


def test_the_queue_is_bounded(rig, monkeypatch):
    monkeypatch.setattr(dispatcher, "MAX_UNFINISHED", 3)
    sent = [rig.send("notes", action="add_and_hold") for _ in range(4)]
    assert [response["status"] for response in sent] == ["pending"] * 3 + ["error"]
    assert rig.invoke("editor.status")["ok"]


def test_ordinary_calls_do_not_push_a_finished_job_out_but_age_does(rig, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_FINISHED", 5)
    pending = rig.invoke("__test.sleep", ms=0, wait=False)
    eventually(lambda: not rig.dispatcher.jobs.unfinished)
    for _ in range(20):
        rig.invoke("__test.echo")
    assert rig.result(pending)["data"] == {"slept": 0}
    monkeypatch.setattr(jobs, "RETENTION_SECONDS", -1)
    assert rig.client.request("GET", "/jobs") == []
    assert code(rig.result(pending)) == "tool_execution_failed"


@pytest.mark.parametrize(("given", "planned"), [(-5, 0), ("2", 2), ("soon", 1000), ([], 1000), (None, 1000)])
def test_sleep_reads_its_argument_leniently(rig, given, planned):
    assert rig.invoke("__test.sleep", ms=given, wait=False)["status"] == "pending"
    job = rig.client.request("GET", "/jobs")[0]
    result = rig.client.request("GET", "/job", job["jobId"], {"waitMs": 60_000})["result"]
    assert result["data"] == {"slept": planned}
