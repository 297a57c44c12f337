"""One store keeps what became of every write, within one bound."""

import os
import shutil
import sys

import pytest

from support.calls import Caller
from support.faults import at_step
from unitycli.errors import ToolError
from unitycli.storage import outcome_store
from unitycli.storage.layout import STATE, Layout
from unitycli.storage.outcome import Outcome, Receipt
from unitycli.storage.outcome_store import OutcomeStore, place_of

RECEIPT = Receipt("session", "token")
TRIMMING = next(f"r{n}" for n in range(10**5) if place_of(f"r{n}").endswith("000.json"))
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs file modes and symbolic links")


@pytest.fixture
def store(tmp_path):
    return OutcomeStore(Layout(str(tmp_path)))


def find(store, request_id, has_receipt=True):
    return store.find(request_id, lambda receipt: has_receipt, pytest.fail)


def make_old(root, request_id, modified):
    os.utime(root / place_of(request_id), (modified, modified))


def test_outcomes_are_bounded_and_the_newest_stay(unity, project, monkeypatch):
    monkeypatch.setattr(outcome_store, "KEPT_OUTCOMES", 3)
    for number, request_id in enumerate([*"abcdef", TRIMMING]):
        response = unity.invoke("asset", request_id=request_id, action="create_folder", path=f"Assets/F{number}")
    assert len(os.listdir(project / STATE / "outcomes")) == 3
    repeated = unity.invoke("asset", request_id=TRIMMING, action="create_folder", path="Assets/F6")
    assert repeated["data"] == response["data"]


def test_writes_in_an_editor_count_towards_the_same_bound(store, tmp_path, monkeypatch):
    monkeypatch.setattr(outcome_store, "KEPT_BYTES", 700_000)
    for number in range(5):
        store.send(str(number), "f", {"padding": "x" * 300_000}, RECEIPT)
        make_old(tmp_path, str(number), 1e9 + number)
    assert [number for number in range(5) if find(store, str(number))] == [3, 4]


def test_a_call_that_may_still_be_running_outlasts_newer_records_but_not_for_ever(store, tmp_path, monkeypatch):
    monkeypatch.setattr(outcome_store, "KEPT_OUTCOMES", 1)
    for request_id in ("batch", "crashed long ago"):
        store.start(request_id, "f")
    make_old(tmp_path, "batch", (tmp_path / place_of("batch")).stat().st_mtime - 60)
    make_old(tmp_path, "crashed long ago", 1e9)
    store.finish(TRIMMING, "f", {"ok": True})
    assert [find(store, "batch"), find(store, "crashed long ago")] == [Outcome.started("f"), None]


def test_a_write_sent_to_an_editor_is_not_run_again_on_the_files(unity, project):
    call = {"action": "create_folder", "path": "Assets/Once"}
    with Caller(shutil.copytree(project, project.with_name("other"))) as other:
        response = other.invoke("asset", request_id="r", **call)
        fingerprint = find(OutcomeStore(Layout(str(other.project))), "r").fingerprint
    OutcomeStore(Layout(str(project))).send("r", fingerprint, response, RECEIPT)
    assert unity.invoke("asset", request_id="r", **call)["error"]["code"] == "outcome_unknown"
    assert not (project / "Assets/Once").exists()


def test_a_full_disk_leaves_the_earlier_record_whole(store, tmp_path):
    def full_disk():
        raise OSError(28, "No space left on device")

    store.send("r", "f", {"ok": True}, RECEIPT)
    for step in range(2):
        with at_step(tmp_path, step, full_disk) as fault:
            store.finish("r", "f", {"ok": True})
        assert fault.struck
        assert find(store, "r", has_receipt=None) == Outcome.started("f")


@posix_only
def test_a_record_is_for_its_owner_alone(store, tmp_path):
    store.start("started", "f")
    store.send("sent", "f", {}, RECEIPT)
    store.finish("finished", "f", {})
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / STATE / "outcomes").iterdir()] == [0o600] * 3


@posix_only
def test_no_link_leads_a_record_elsewhere(store, tmp_path):
    theirs = tmp_path / "Elsewhere/theirs.txt"
    theirs.parent.mkdir()
    theirs.write_bytes(b"theirs")
    record = tmp_path / place_of("r")
    record.parent.mkdir(parents=True)
    record.symlink_to(theirs)
    store.start("r", "f")
    assert find(store, "r") == Outcome.started("f")

    shutil.rmtree(record.parent)
    record.parent.symlink_to(theirs.parent)
    with pytest.raises(ToolError, match="nothing is written"):
        store.start("r", "f")
    assert [path.read_bytes() for path in theirs.parent.iterdir()] == [b"theirs"]
