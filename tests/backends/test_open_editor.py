"""An Editor that has the project open but is not connected."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.calls import COMMAND
from support.faults import at_step
from support.projects import snapshot
from unitycli.backends import open_editor

WAIT = "import sys; print(flush=True); sys.stdin.read()"


def leave_traces(project, process_id, application=sys.executable):
    for folder in ("Temp", "Library"):
        (project / folder).mkdir(exist_ok=True)
    (project / "Temp/UnityLockfile").touch()
    (project / "Library/EditorInstance.json").write_text(
        json.dumps({"process_id": process_id, "app_path": application})
    )


@pytest.fixture
def start():
    started = []

    def start(command, **options):
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options))
        started[-1].stdin.write(b"\n")
        started[-1].stdin.flush()
        started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        process.communicate()


@pytest.fixture
def crashed(project, monkeypatch):
    """What a crash leaves. The process id has since gone to a later process."""
    if sys.platform == "linux":  # the tests themselves may run in a container
        monkeypatch.setattr(open_editor, "_OUTERMOST_NAMESPACE", os.readlink("/proc/self/ns/pid"))
    leave_traces(project, os.getpid())
    os.utime(project / "Library/EditorInstance.json", (1e9, 1e9))


def is_open(unity):
    return unity.call("editor.status")["state"] == "not_connected"


def test_reads_are_marked_and_only_scripts_and_the_manifest_can_be_written(unity, project):
    unity.call("settings", action="add_tag", name="Earlier")
    leave_traces(project, os.getpid())
    before = snapshot(project)
    assert "may be stale" in unity.invoke("settings", action="list")["warnings"][0]
    for tool, args in (("settings", {"action": "add_tag", "name": "Enemy"}), ("history", {"action": "undo"})):
        error = unity.invoke(tool, **args)["error"]
        assert error["code"] == "not_allowed"
        assert f"process {os.getpid()}" in error["message"]
    assert snapshot(project) == before

    unity.call("script.create", path="Assets/New/Note.cs", contents="class Note {}")
    unity.call("packages", action="add_package", package="com.unity.timeline@1.7.6")
    unity.call("history", action="undo")
    unity.call("history", action="undo")
    assert snapshot(project) == before


def test_an_editor_that_opens_during_the_call_stops_the_commit(unity, project):
    before = snapshot(project)
    with at_step(project, 5, lambda: leave_traces(project, os.getpid())) as fault:
        response = unity.invoke("settings", action="add_tag", name="Enemy")
    assert fault.struck
    assert response["error"]["details"] == {"reason": "editor_not_connected"}
    assert snapshot(project) == before


def test_a_lock_file_left_by_a_crash_does_not_block(unity, crashed):
    assert unity.call("settings", action="add_tag", name="Enemy")["added"]


def test_in_doubt_it_is_open(unity, project, crashed):
    instance = project / "Library/EditorInstance.json"
    for text in ("", "[]", '{"process_id": "x"}', '{"process_id": 2147483000, "app_path": "Q:/Host/Unity.exe"}'):
        instance.write_text(text)
        assert is_open(unity), text
    instance.unlink()
    assert is_open(unity)
    (project / "Temp/UnityLockfile").unlink()
    assert not is_open(unity)


@pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX locks")
@pytest.mark.parametrize("lock", ["flock", "lockf"])
def test_a_held_lock_counts_although_its_process_is_unknown(unity, project, crashed, start, lock):
    script = f"import fcntl; file = open('Temp/UnityLockfile', 'w'); fcntl.{lock}(file, fcntl.LOCK_EX); {WAIT}"
    start([sys.executable, "-c", script], cwd=project)
    assert is_open(unity)


@pytest.mark.skipif(sys.platform != "linux", reason="a copy of a system program must run under another name")
def test_a_unity_process_counts_only_for_its_own_project(unity, project, crashed, start, tmp_path):
    program = shutil.copy(shutil.which("sh"), tmp_path / "Unity")
    command = [program, "-c", "echo; cat >/dev/null; true", "Unity", "-projectPath"]
    start([*command, tmp_path], cwd=tmp_path)
    assert not is_open(unity)
    start([*command, project], cwd=tmp_path)
    assert is_open(unity)


def test_in_a_sandbox_that_hides_the_editor_and_its_lock_it_is_open(project, crashed, start):
    sandbox = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if not shutil.which("unshare") or subprocess.run([*sandbox, "true"], capture_output=True, check=False).returncode:
        pytest.skip("process namespaces cannot be made here")
    script = f"import fcntl; file = open('Temp/UnityLockfile', 'w'); fcntl.flock(file, fcntl.LOCK_EX); {WAIT}"
    start([sys.executable, "-c", script], cwd=project)
    before = snapshot(project)
    command = [*sandbox, *COMMAND, "--no-bridge", "gameobject", "create", "Intruder"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert "hides the processes" in done.stderr
    assert snapshot(project) == before
