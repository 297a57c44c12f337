"""A job changes its state only as the table allows."""

import pytest

from support.rig import code
from unitycli.bridge.job_states import JobState
from unitycli.bridge.jobs import Job, Stopped
from unitycli.protocol.messages import Invocation


def job_after(*events):
    job = Job("1", Invocation("notes", {}, "r"), "files")
    for event in events:
        job.end(b"{}", ok=False) if event == "fail" else getattr(job, event)()
    return job


@pytest.mark.parametrize(
    ("events", "state"),
    [
        ("start stand_by", JobState.WAITING),
        ("start detach stand_by", JobState.RUNNING),
        ("start apply stand_by", JobState.APPLIED),
        ("start apply fail", JobState.FAILED_PART_WAY),
        ("start apply retract fail", JobState.FAILED),
    ],
)
def test_only_a_job_without_an_effect_can_be_dropped_or_run_again(events, state):
    assert job_after(*events.split()).state is state


@pytest.mark.parametrize("events", ["apply", "start retract", "start fail apply", "fail fail", "detach detach"])
def test_an_illegal_transition_raises(events):
    with pytest.raises(RuntimeError, match="cannot"):
        job_after(*events.split())


def test_a_job_that_was_dropped_never_starts():
    with pytest.raises(Stopped):
        job_after("fail", "stand_by", "start")


def test_a_batch_goes_on_to_a_write_after_a_command_that_was_refused_before_it_began(rig, monkeypatch):
    def refuse_once(call):
        monkeypatch.undo()
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(rig.editors, "begin", refuse_once)
    commands = [{"tool": "notes", "args": {"action": action}} for action in ("read", "add")]
    refused, added = rig.invoke("batch", commands=commands)["data"]["results"]
    assert (code(refused), added["ok"], rig.notes) == ("tool_execution_failed", True, "x")
