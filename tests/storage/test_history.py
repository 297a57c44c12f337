import os
import random
import shutil
import subprocess

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.faults import STRIDE
from support.fuzz import SCALE
from support.projects import snapshot
from support.unity_text import game_object, put
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import Rope
from unitycli.storage import delta, history

STATE = "Library/UnityCliBridge"
WOOD = "Assets/Materials/Wood.mat"


def refusal(unity, tool, **args):
    with pytest.raises(ToolError) as caught:
        unity.call(tool, **args)
    return caught.value


def random_call(unity, chance, number):
    assets = unity.call("asset", action="search", path="Assets", page_size=1000)["assets"]
    asset = chance.choice(assets)
    folder = chance.choice(["Assets", *(each["path"] for each in assets if each["isFolder"])])
    destination = f"{folder}/N{number}{asset['extension']}"
    return chance.choice(
        [
            ("asset", {"action": "move", "path": asset["path"], "destination": destination}),
            ("asset", {"action": "copy", "path": asset["path"], "destination": destination}),
            ("asset", {"action": "rename", "path": asset["path"], "destination": asset["name"].swapcase()}),
            ("asset", {"action": "delete", "path": asset["path"]}),
            ("asset", {"action": "create_folder", "path": f"{folder}/F{number}/Inner"}),
            ("script.create", {"path": "Assets/Note.cs", "contents": f"// {number}\nclass Note {{}}\n"}),
            ("settings", {"action": "add_tag", "name": f"T{number}"}),
        ]
    )


@pytest.mark.parametrize("seed", range(SCALE))
def test_undo_and_redo_pass_through_the_exact_states_of_any_sequence(unity, project, seed):
    chance, states = random.Random(seed), [snapshot(project)]
    for number in range(0, 60, 3 * STRIDE):
        calls = [random_call(unity, chance, number + part) for part in range(chance.choice([1, 1, 3]))]
        response = unity.invoke("batch", atomic=True, commands=[{"tool": tool, "args": args} for tool, args in calls])
        assert "unexpectedly" not in str(response)
        if snapshot(project) != states[-1]:
            states.append(snapshot(project))
    assert len(states) > 8 // STRIDE
    for action, expected in (("undo", states[-2::-1]), ("redo", states[1:]), ("undo", states[-2::-1])):
        for state in expected:
            unity.call("history", action=action)
            assert snapshot(project) == state
        assert refusal(unity, "history", action=action).code == "not_found"


def test_restored_twins_are_separate_files(unity, project):
    (project / "Assets/Twins").mkdir()
    for name in "ab":
        (project / f"Assets/Twins/{name}.txt").write_text("same")
    unity.call("asset", action="delete", path="Assets/Twins")
    unity.call("history", action="undo")
    (project / "Assets/Twins/a.txt").write_text("other")
    assert (project / "Assets/Twins/b.txt").read_text() == "same"


def test_a_file_replaced_by_a_moved_one_comes_back(unity, project):
    before = snapshot(project)
    commands = [
        {"tool": "asset", "args": {"action": "delete", "path": WOOD}},
        {"tool": "asset", "args": {"action": "move", "path": "Assets/Scripts/Health.cs", "destination": WOOD}},
    ]
    unity.call("batch", atomic=True, commands=commands, allow_errors=True)
    assert (project / WOOD).read_bytes() == before["Assets/Scripts/Health.cs"]
    unity.call("history", action="undo")
    assert snapshot(project) == before


@pytest.mark.parametrize("theirs", ["Assets/Copy/Wood.mat", "Assets/Copy/Theirs.txt"])
def test_undo_refuses_to_lose_what_someone_else_wrote(unity, project, theirs):
    unity.call("asset", action="copy", path="Assets/Materials", destination="Assets/Copy")
    (project / theirs).write_text("theirs")
    before = snapshot(project)
    error = refusal(unity, "history", action="undo")
    assert (error.code, error.details["files"]) == ("not_allowed", [theirs])
    assert snapshot(project) == before


def test_a_step_that_cannot_be_undone_is_forgotten_and_revives_no_redo(unity, project):
    for name in ("Old", "Dropped"):
        unity.call("asset", action="create_folder", path=f"Assets/{name}")
    unity.call("history", action="undo")
    unity.call("asset", action="create_folder", path="Assets/Stuck")
    (project / "Assets/Stuck/Theirs.txt").write_text("theirs")
    assert "history forget" in refusal(unity, "history", action="undo").message
    before = snapshot(project)
    unity.call("history", action="forget")
    assert (snapshot(project), refusal(unity, "history", action="redo").code) == (before, "not_found")
    unity.call("history", action="undo")
    unity.call("history", action="redo")
    assert snapshot(project) == before


def test_what_a_file_manager_leaves_in_a_new_folder_does_not_block_undo(unity, project):
    before = snapshot(project)
    unity.call("asset", action="create_folder", path="Assets/New")
    (project / "Assets/New/.DS_Store").write_bytes(b"\0")
    unity.call("history", action="undo")
    assert snapshot(project) == before


def test_a_new_write_ends_redo_but_a_read_a_preview_or_a_failure_does_not(unity):
    unity.call("settings", action="add_tag", name="First")
    unity.call("history", action="undo")
    unity.call("settings", action="add_tag", name="Player")
    unity.call("settings", action="add_tag", name="Preview", dry_run=True)
    refusal(unity, "asset", action="delete", path="Assets/Nothing")
    assert [entry["undone"] for entry in unity.call("history", action="list")["entries"]] == [True]
    unity.call("settings", action="add_tag", name="Second")
    assert refusal(unity, "history", action="redo").code == "not_found"


def test_undo_cannot_hide_other_writes_in_its_transaction(unity, project):
    unity.call("settings", action="add_tag", name="First")
    before = snapshot(project)
    undo = {"tool": "history", "args": {"action": "undo"}}
    write = {"tool": "asset", "args": {"action": "create_folder", "path": "Assets/New"}}
    for commands in ([undo, write], [write, undo]):
        assert "call of their own" in str(unity.invoke("batch", atomic=True, commands=commands))
        assert snapshot(project) == before


def test_the_history_is_bounded_by_steps_and_by_size(unity, project, monkeypatch):
    monkeypatch.setattr(history, "KEPT_CALLS", 4)
    monkeypatch.setattr(history, "KEPT_BYTES", 50_000)
    for number in range(6):
        unity.call("settings", action="add_tag", name=f"T{number}")
    assert len(os.listdir(project / STATE / "history")) == 4
    (project / "Assets/Big.bytes").write_bytes(bytes(80_000))
    unity.call("asset", action="delete", path="Assets/Big.bytes")
    assert [entry["label"] for entry in unity.call("history", action="list")["entries"]] == ["asset delete"]
    unity.call("settings", action="add_tag", name="Last")
    assert len(list((project / STATE / "history").rglob("*"))) == 1


def test_a_step_keeps_only_what_differs_in_a_large_file(unity, project):
    lines = [f"// line {number}\n" for number in range(50_000)]
    (project / "Assets/Big.cs").write_bytes("".join(lines).encode())
    lines[3] = lines[25_000] = lines[-3] = "// edited\n"
    unity.call("script.create", path="Assets/Big.cs", contents="".join(lines))
    assert sum(path.stat().st_size for path in (project / STATE / "history").iterdir()) < 1000


def test_a_damaged_or_newer_step_is_refused(unity, project):
    unity.call("settings", action="add_tag", name="First")
    before = snapshot(project)
    (step,) = (project / STATE / "history").iterdir()
    record = msgspec.msgpack.decode(step.read_bytes())
    for data, words in (
        (b"", "damaged"),
        (msgspec.msgpack.encode(record | {"edits": {}}), "damaged"),
        (msgspec.msgpack.encode({"version": 2, "changes": "in another form"}), "newer release"),
    ):
        step.write_bytes(data)
        assert words in refusal(unity, "history", action="undo").message
        assert snapshot(project) == before


LINES = st.lists(st.sampled_from([b"a\n", b"b\r\n", b"\n", b"--- !u!1 &1\n", b"x" * 700 + b"\n", b"tail"]), max_size=40)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(LINES, LINES, LINES, LINES, st.booleans())
def test_splices_lead_from_either_version_to_the_other(shared, first, second, third, in_pieces):
    parts = [*first, *shared, *second], [*second, *shared, *third]
    old, new = (Rope(pieces if in_pieces else [b"".join(pieces)]) for pieces in parts)
    edits = delta.splices(old, new)
    assert bytes(delta.patched(old, edits, backwards=False)) == bytes(new)
    assert bytes(delta.patched(new, edits, backwards=True)) == bytes(old)


@pytest.mark.skipif(not shutil.which("git"), reason="git is the judge")
def test_git_applies_the_diff_of_a_preview_and_gets_what_the_call_writes(unity, project, tmp_path):
    chance = random.Random(1)
    commands = [{"tool": "asset", "args": {"action": "move", "path": WOOD, "destination": "Assets/Wood.mat"}}]
    for number in range(25):
        lines = [f"// {chance.randrange(number * 40 + 2)}\n" for _ in range(chance.choice([1, 8, 60, 3000]))]
        (project / f"Assets/S{number}.cs").write_bytes("".join(lines).removesuffix("\n" * (number % 2)).encode())
        (project / f"Assets/S{number}.cs.meta").write_text(f"guid: {number + 1:032}\n")
        for _ in range(chance.randrange(1, 9)):
            at = chance.randrange(len(lines) + 1)
            lines[at : at + chance.randrange(3)] = [f"// new {at}\n"] * chance.randrange(4)
        contents = "".join(lines).removesuffix("\n" * chance.randrange(2)) or "//"
        commands.append({"tool": "script.create", "args": {"path": f"Assets/S{number}.cs", "contents": contents}})
    before, patched = snapshot(project), shutil.copytree(project, tmp_path / "patched")

    diff = unity.call("batch", atomic=True, commands=commands, dry_run=True)["diff"]
    assert snapshot(project) == before
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], cwd=patched, input=diff.encode(), check=True)
    unity.call("batch", atomic=True, commands=commands)
    assert snapshot(patched) == snapshot(project) != before


def test_the_diff_of_a_huge_change_is_cut(unity):
    diff = unity.call("script.create", path="Assets/Big.cs", contents="// filler\n" * 50_000, dry_run=True)["diff"]
    assert len(diff) < 201_000
    assert diff.endswith("a diff is cut at 200 KB\n")


@pytest.mark.parametrize("ending", [b"\n", b""])
def test_edits_all_over_a_large_scene_are_undone_and_redone_one_by_one(unity, project, ending):
    path = "Assets/Large.unity"
    put(project, path, *(game_object(10 * number, f"Object {number}") for number in range(1, 600)))
    scene, chance = project / path, random.Random(2)
    scene.write_bytes(scene.read_bytes().removesuffix(b"\n") + ending)
    versions = [scene.read_bytes()]
    doomed = [{"action": "delete", "target": f"Object {number}"} for number in range(250, 400)]
    added = [{"action": "create", "name": "New"}] * 300
    for calls in [
        doomed,
        added,
        *([{"action": "modify", "target": f"Object {n}", "name": "N"}] for n in (1, 200, 599)),
    ]:
        commands = [{"tool": "gameobject", "args": args | {"scene": path}} for args in chance.sample(calls, len(calls))]
        unity.call("batch", commands=commands, atomic=True)
        versions.append(scene.read_bytes())
    assert (versions[-1].count(b"m_Name: New"), versions[-1].count(b"m_Name: Object")) == (300, 599 - 150 - 3)
    for action, expected in (("undo", versions[-2::-1]), ("redo", versions[1:])):
        for version in expected:
            unity.call("history", action=action)
            assert scene.read_bytes() == version


def test_a_large_file_that_is_rewritten_in_place_right_after_our_write_is_read_again(unity, project):
    prefab, target = project / "Assets/Quick.prefab", {"prefab_path": "Assets/Quick.prefab"}
    put(project, "Assets/Quick.prefab", game_object(10, "Q" * 300_000), game_object(20, "Child"))
    for number in range(10, 40):
        unity.call("gameobject", action="modify", target="Child", name=f"Chil{number % 10}", **target)
        prefab.write_bytes(prefab.read_bytes().replace(b"Chil%d" % (number % 10), b"Child"))
        assert "Child" in str(unity.call("scene", action="get_hierarchy", page_size=2, **target))


def test_a_batch_counts_as_one_call_and_is_kept_or_dropped_whole(unity, project, monkeypatch):
    monkeypatch.setattr(history, "KEPT_CALLS", 3)
    paths = [f"Assets/Note{number}.txt" for number in range(12)]
    for path in paths:
        (project / path).write_text(path)
    before = snapshot(project)
    unity.call("batch", commands=[{"tool": "asset", "args": {"action": "delete", "path": path}} for path in paths])
    for name in "AB":
        unity.call("settings", action="add_tag", name=name)
    unity.call("history", action="undo", count=14)
    assert snapshot(project) == before
    unity.call("history", action="redo", count=14)
    unity.call("settings", action="add_tag", name="C")
    assert unity.call("history", action="list")["totalCount"] == 3
