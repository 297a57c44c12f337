"""Whatever happens during a write, the project is left all old or all new."""

import errno
import json
import os
import shutil
import subprocess
import sys
from itertools import count

import pytest

from support.calls import COMMAND, Caller
from support.faults import REQUEST_ID, STRIDE, at_step, killed_copies
from support.projects import snapshot

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
TAGS = "ProjectSettings/TagManager.asset"
SCRIPT = "Assets/Old/Note.cs"


def command(tool, **args):
    return {"tool": tool, "args": args}


# An edit, a move with new folders, and a deletion. None of them makes a GUID, so the result is always the same.
SEVERAL_FILES = {
    "atomic": True,
    "commands": [
        command("settings", action="add_tag", name="Enemy"),
        command("asset", action="rename", path="Assets/Old", destination="New"),
        command("asset", action="delete", path="Assets/Spare.txt"),
    ],
}
RESPELL = {"action": "rename", "path": "Assets/Old", "destination": "OLD"}
CALLS = {
    "several files": ("batch", SEVERAL_FILES),
    "one file": ("settings", {"action": "add_tag", "name": "Enemy"}),
    "letter case": ("asset", RESPELL),
    "undo": ("history", {"action": "undo"}),
}


@pytest.fixture
def small(tmp_path):
    """Few files, since each step gets a copy."""
    root = tmp_path / "template"
    files = {
        "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.52f1\n",
        TAGS: f"{HEADER}--- !u!78 &1\nTagManager:\n  serializedVersion: 2\n  tags: []\n  layers:\n" + "  - \n" * 32,
        SCRIPT: "class Note {}\n",
        "Assets/Spare.txt": "spare\n",
    }
    for number, path in enumerate((SCRIPT, "Assets/Old", "Assets/Spare.txt"), 1):
        files[path + ".meta"] = f"fileFormatVersion: 2\nguid: {str(number) * 32}\n"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    return root


def before_and_after(small, tool, args):
    if tool == "history":
        with Caller(small) as unity:
            unity.call("batch", **SEVERAL_FILES)
    finished = shutil.copytree(small, small.with_name("finished"))
    with Caller(finished) as unity:
        unity.call(tool, **args)
    assert snapshot(small) != snapshot(finished)
    return snapshot(small), snapshot(finished)


def copies(small):
    for step in count(0, STRIDE):
        yield step, shutil.copytree(small, small.with_name(f"copy{step}"))


@pytest.mark.parametrize("name", CALLS)
def test_a_kill_at_any_step_leaves_all_old_or_all_new_and_a_repeat_takes_effect_once(small, tmp_path, name):
    tool, args = CALLS[name]
    old, new = before_and_after(small, tool, args)
    seen = []
    for project in killed_copies(small, tmp_path / "killed", tool, **args):
        with Caller(project) as unity:
            steps = unity.call("history", action="list")["entries"]
            assert snapshot(project) in (old, new), project.name
            seen.append(snapshot(project) == new)
            assert [not step["undone"] for step in steps].count(True) == (seen[-1] != (tool == "history"))

            assert unity.invoke(tool, request_id=REQUEST_ID, **args)["ok"], project.name
            assert snapshot(project) == new
            unity.call("history", action="redo" if tool == "history" else "undo")
            assert snapshot(project) == old
    assert seen == sorted(seen)
    assert seen.count(False) > 1
    assert seen.count(True) > 1


def test_recovery_leaves_alone_a_file_that_was_edited_after_the_crash(small, tmp_path):
    old, new = before_and_after(small, "batch", SEVERAL_FILES)
    warned = 0
    for project in killed_copies(small, tmp_path / "killed", "batch", **SEVERAL_FILES):
        mine = (project / TAGS).read_bytes() + b"  m_SortingLayers: []\n"
        (project / TAGS).write_bytes(mine)
        with Caller(project) as unity:
            warned += TAGS in str(unity.invoke("history", action="list").get("warnings"))
        assert snapshot(project) in (old | {TAGS: mine}, new | {TAGS: mine}), project.name
    assert warned


def fail(number):
    def strike():
        raise OSError(number, os.strerror(number))

    return strike


@pytest.mark.parametrize("name", ["several files", "undo"])
def test_a_full_disk_at_any_step_changes_everything_or_nothing_and_says_which(small, name):
    tool, args = CALLS[name]
    old, new = before_and_after(small, tool, args)
    refusals = 0
    for step, project in copies(small):
        with Caller(project) as unity:
            with at_step(project, step, fail(errno.ENOSPC)) as fault:
                response = unity.invoke(tool, request_id="once", **args)
            assert snapshot(project) == (new if response["ok"] else old), step
            if not response["ok"]:
                refusals += 1
                assert "Free some disk space" in response["error"]["message"]
            assert unity.invoke(tool, request_id="once", **args)["ok"]
            assert snapshot(project) == new
        if not fault.struck:
            break
    assert refusals > 5


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's file size")
def test_a_write_that_the_system_cuts_short_changes_nothing(project):
    import resource

    before = snapshot(project)
    call = {"path": "Assets/Big.cs", "contents": "// filler\n" * 20_000}
    done = subprocess.run(
        [*COMMAND, "invoke", "--tool", "script.create", "--stdin", "--no-bridge"],
        cwd=project,
        input=json.dumps(call).encode(),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert b"Free some disk space" in done.stdout + done.stderr
    assert snapshot(project) == before


def test_deleting_the_library_at_any_step_does_not_stop_the_call(small):
    _, new = before_and_after(small, "batch", SEVERAL_FILES)
    for step, project in copies(small):
        library = project / "Library"
        with Caller(project) as unity, at_step(project, step, lambda: shutil.rmtree(library, True)) as fault:  # noqa: B023
            unity.call("batch", **SEVERAL_FILES)
        assert snapshot(project) == new, step
        if not fault.struck:
            break


def test_a_change_by_someone_else_during_the_call_is_kept(small):
    before = (small / TAGS).read_bytes()
    theirs = before.replace(b"tags: []", b"tags:\n  - Theirs")
    merged = 0
    for step, project in copies(small):

        def check_out(tags=project / TAGS):
            # Only while ours is not in place, and not in the instant between the last check and the rename.
            if not (tags.parents[1] / "Library/UnityCliBridge/journal/record.json").exists():
                tags.write_bytes(theirs if tags.read_bytes() == before else tags.read_bytes())

        with Caller(project) as unity:
            with at_step(project, step, check_out) as fault:
                unity.call("settings", action="add_tag", name="Ours")
            tags = unity.call("settings", action="list")["tags"][7:]
        merged += tags == ["Theirs", "Ours"]
        assert tags == ["Theirs", "Ours"] or merged, step
        if not fault.struck:
            break
    assert merged > 1


def test_a_file_put_in_a_folder_while_it_is_being_moved_goes_with_it(small):
    with Caller(small) as unity, at_step(small, 3, lambda: (small / "Assets/Old/Late.txt").write_text("late")):
        unity.call("asset", action="rename", path="Assets/Old", destination="New")
    assert (small / "Assets/New/Late.txt").read_text() == "late"
    assert not (small / "Assets/Old").exists()


def test_a_read_only_file_stops_the_whole_call(small):
    before = snapshot(small)
    (small / SCRIPT).chmod(0o444)
    with Caller(small) as unity:
        error = unity.invoke("batch", **SEVERAL_FILES)["error"]
    (small / SCRIPT).chmod(0o644)
    assert (error["code"], error["details"]["path"]) == ("not_allowed", SCRIPT)
    assert "read-only" in error["message"]
    assert snapshot(small) == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_file_modes_survive_an_edit_a_move_and_their_undo(small):
    modes = {TAGS: 0o640, SCRIPT: 0o755, "Assets/Spare.txt": 0o600}
    for path, mode in modes.items():
        (small / path).chmod(mode)
    with Caller(small) as unity:
        unity.call("batch", **SEVERAL_FILES)
        assert (small / TAGS).stat().st_mode & 0o777 == 0o640
        assert (small / "Assets/New/Note.cs").stat().st_mode & 0o777 == 0o755
        unity.call("history", action="undo")
    assert {path: (small / path).stat().st_mode & 0o777 for path in modes} == modes


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace a file that is open")
def test_a_file_that_another_program_holds_open_stops_the_whole_call(small):
    before = snapshot(small)
    with Caller(small) as unity:
        with open(small / TAGS, "rb"):
            error = unity.invoke("batch", **SEVERAL_FILES)["error"]
        assert "Close any program that has it open" in error["message"]
        assert snapshot(small) == before
        unity.call("batch", **SEVERAL_FILES)


@pytest.mark.parametrize("missing", ["link", "rename across volumes"])
def test_a_file_system_that_lacks_something_gives_the_same_result(small, monkeypatch, missing):
    old, new = before_and_after(small, "batch", SEVERAL_FILES)
    replace = os.replace

    def within_one_volume(source, destination):
        if ("Library" in source) != ("Library" in destination):
            fail(errno.EXDEV)()
        replace(source, destination)

    monkeypatch.setattr(os, "link", lambda *paths: fail(errno.EPERM)())
    if missing != "link":
        monkeypatch.setattr(os, "replace", within_one_volume)
    with Caller(small) as unity:
        unity.call("batch", **SEVERAL_FILES)
        assert snapshot(small) == new
        unity.call("history", action="undo")
        assert snapshot(small) == old


def test_processes_without_a_bridge_beside_one_lose_and_double_nothing(project):
    script = (
        "import sys; from support.calls import Caller\n"
        "with Caller(sys.argv[1]) as unity:\n"
        "    for n in range(10):\n"
        "        unity.call('settings', action='add_tag', name=f'{sys.argv[2]}{n}')\n"
        "        assert unity.invoke('asset', request_id=f'r{n}', action='create_folder', path=f'Assets/{n}')['ok']"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with Caller(project, bridge=True) as unity:
        before = unity.call("settings", action="list")["tags"]
        others = [subprocess.Popen([sys.executable, "-c", script, project, name], env=environment) for name in "abc"]
        mine = []
        while any(other.poll() is None for other in others) and len(mine) < 50:
            mine.append(unity.call("settings", action="add_tag", name=f"bridge{len(mine)}")["tag"])
        assert [other.wait() for other in others] == [0, 0, 0]
        tags = unity.call("settings", action="list")["tags"]
        steps = unity.call("history", action="list", page_size=200)["entries"]
    assert sorted(tags) == sorted([*before, *mine, *(f"{name}{n}" for name in "abc" for n in range(10))])
    assert len(steps) == 30 + 10 + len(mine)
