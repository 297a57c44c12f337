import pytest

from support.projects import snapshot
from support.rig import code


def note(action="add", id=None, **args):
    return {"tool": "notes", "args": {"action": action, **args}} | ({"id": id} if id else {})


def statuses(response):
    return [item["status"] for item in response["data"]["results"]]


def history(rig):
    return rig.invoke("history", action="list")["data"]["totalCount"]


def test_commands_run_in_order_and_a_failure_does_not_stop_the_rest(rig):
    response = rig.invoke("batch", commands=[note(text="a"), note("add_and_refuse"), note(text="b")])
    assert (response["ok"], response["failed"]) == (True, True)
    assert statuses(response) == ["completed", "error", "completed"]
    assert response["data"]["results"][1]["error"] == {"code": "not_allowed", "message": "No."}
    assert (response["data"]["failed_count"], response["data"]["total_count"]) == (1, 3)
    assert (rig.notes, history(rig)) == ("ab", 2)


def test_fail_fast(rig):
    response = rig.invoke("batch", commands=[note(), note("find_fault"), note()], fail_fast=True)
    assert (len(response["data"]["results"]), response["data"]["total_count"], rig.notes) == (2, 3, "x")


@pytest.mark.parametrize("atomic", [False, True])
@pytest.mark.parametrize(
    ("item", "name", "expected"),
    [
        (5, "command[0]", None),
        ({"tool": " "}, "command[0]", None),
        ({"tool": "batch"}, "batch", "invalid_parameter"),
        ({"tool": "__test.sleep"}, "__test.sleep", "invalid_parameter"),
        ({"tool": "absent"}, "absent", "not_found"),
        ({"tool": "__test.echo"}, "__test.echo", "not_allowed"),
        ({"tool": "notes", "args": [1]}, "notes", "invalid_parameter"),
        (note() | {"dry_run": True}, "notes", "invalid_parameter"),
        (note(txet="a"), "notes", "invalid_parameter"),
        (note(text={"$result": "0.text"}), "notes", "invalid_parameter"),
        ({"tool": "playing"}, "playing", "wrong_mode"),
    ],
)
def test_each_command_is_checked_in_full(rig, item, name, expected, atomic):
    rig.dispatcher.registry.allowlist.change(["__test.echo"], enabled=False)
    [result] = rig.invoke("batch", commands=[item], atomic=atomic)["data"]["results"]
    assert (result["tool"], result["ok"], result["error"].get("code")) == (name, False, expected)
    assert rig.notes == ""


@pytest.mark.parametrize("atomic", [False, True])
def test_a_command_uses_earlier_results(rig, atomic):
    commands = [
        note(text="a", id="first"),
        note(text={"$result": "first.added[0]"}),
        note(text={"$result": "1.text"}),
        note(text="$result"),
    ]
    assert rig.invoke("batch", commands=commands, atomic=atomic)["data"]["saved"] is True
    assert rig.notes == "aaaa$result"


def test_a_misspelt_field_of_a_result_gets_the_nearest(rig):
    response = rig.invoke("batch", commands=[note(), note(text={"$result": "0.txet"})])
    assert "Did you mean 'text'?" in response["data"]["results"][1]["error"]["message"]


def test_an_atomic_batch_is_one_undo_step(rig):
    before = snapshot(rig.root)
    rig.invoke("batch", commands=[note(text=letter) for letter in "abc"], atomic=True)
    assert (rig.notes, history(rig)) == ("abc", 1)
    rig.invoke("history", action="undo")
    assert snapshot(rig.root) == before


@pytest.mark.parametrize(
    "spoiler",
    [note("add_and_refuse"), note("add_and_crash"), note("find_fault"), note("add_for_good"), note(dry_run=True)],
)
def test_an_atomic_batch_that_fails_changes_nothing_and_claims_nothing(rig, spoiler):
    before = snapshot(rig.root)
    response = rig.invoke("batch", commands=[note(), spoiler, note()], atomic=True)
    assert response["failed"] is response["data"]["rolled_back"] is True
    assert response["data"]["results"][0] == {"tool": "notes", "ok": False, "status": "rolled_back"}
    assert "saved" not in response["data"]
    assert snapshot(rig.root) == before


@pytest.mark.parametrize("atomic", [False, True])
def test_a_preview_shows_all_the_changes(rig, atomic):
    commands = [note(text="a"), note(text={"$result": "0.text"})]
    data = rig.invoke("batch", commands=commands, atomic=atomic, dry_run=True)["data"]
    assert [change["target"] for change in data["changes"]] == ["a", "a"]
    assert "+aa" in data["diff"]
    assert rig.notes == ""


def test_a_preview_reports_a_command_that_would_fail(rig):
    response = rig.invoke("batch", commands=[note(), note("add_for_good")], dry_run=True)
    assert (response["failed"], statuses(response), rig.notes) == (True, ["completed", "error"], "")


def test_a_preview_that_cannot_rehearse_admits_what_it_did_not_check(rig):
    rig.editors.rehearses = False
    response = rig.invoke("batch", commands=[note(), note(text={"$result": "0.text"})], dry_run=True)
    assert len(response["data"]["changes"]) == 1
    assert "Command 1 cannot be checked" in response["warnings"][0]


@pytest.mark.parametrize("atomic", [False, True])
def test_a_batch_runs_once(rig, atomic):
    first = rig.invoke("batch", commands=[note(), note()], atomic=atomic, request_id="r")
    rig.restart()
    assert rig.invoke("batch", commands=[note(), note()], atomic=atomic, request_id="r") == first
    assert rig.notes == "xx"


@pytest.mark.parametrize(("atomic", "left"), [(False, "a"), (True, "")])
def test_cancelling_stops_between_commands(rig, atomic, left):
    commands = [note(text="a"), note("add_and_hold", text="b"), note(text="c")]
    pending = rig.send("batch", commands=commands, atomic=atomic)
    rig.entered.wait()
    rig.client.request("POST", "/cancel", pending["jobId"])
    rig.gate.set()
    response = rig.result(pending)
    assert (code(response), response["error"]["details"]["partlyApplied"]) == ("cancelled", not atomic)
    assert rig.notes == left


def test_play_mode_allows_an_atomic_batch_only_if_it_allows_every_command(rig):
    rig.editors.playing = True
    assert "failed" not in rig.invoke("batch", commands=[note("add_to_objects")], atomic=True)
    assert rig.invoke("batch", commands=[note("add_to_objects"), note()], atomic=True)["failed"]
    assert rig.notes == "x"


def test_a_scene_is_built_from_results(unity):
    create = {"tool": "gameobject", "id": "room", "args": {"action": "create", "name": "Room"}}
    child = {"tool": "gameobject", "args": {"action": "create", "parent": {"$result": "room.gameObject.instanceID"}}}
    commands = [create] + [child | {"args": child["args"] | {"name": f"Tile {n}"}} for n in range(500)]
    data = unity.call("batch", commands=commands, atomic=True)
    assert data["failed_count"] == 0, data["results"][-1]
    assert unity.call("gameobject.find", search_term="Room/Tile 499", search_method="by_path")["totalCount"] == 1
