"""A write takes effect once, whatever happens to the domain, the bridge or the Editor."""

import json
import os
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from support.calls import Caller, cli, eventually, kill_bridge
from support.unityhost import UnityHost
from unitycli.protocol.state.endpoint import read_endpoint

CLIENTS, WRITES, RELOADS = 8, 1000, 50


@pytest.fixture
def pool():
    with ThreadPoolExecutor(CLIENTS) as executor:
        yield executor


def own_call(live, tool, /, **args):
    """On a connection of its own, so that it can wait while the test goes on."""
    client = Caller(live.project, bridge=True)
    try:
        return client.invoke(tool, **args)
    finally:
        client.client.close()


def resources(pid):
    process = psutil.Process(pid)
    return process.num_threads(), process.num_handles() if sys.platform == "win32" else process.num_fds()


def names(live, prefix):
    nodes = live.call("scene", action="get_hierarchy", page_size=10_000, fields=["name"])["nodes"]
    return sorted(node["name"] for node in nodes if node["name"].startswith(prefix))


@pytest.mark.timeout(900)
def test_writes_from_many_clients_land_once_across_reloads(live, pool):
    live.call("scene", action="create", path="Assets/Scenes/Empty.unity")
    live.host.reload()
    assert names(live, "w") == []
    pids = live.host.pid, read_endpoint(live.project).pid
    before = [resources(pid) for pid in pids]
    done = []

    def write(share):
        client = Caller(live.project, bridge=True)
        for number in range(share, WRITES, CLIENTS):
            name = f"w{number:04}"
            # Mostly lines, because the double takes long to carry a thousand GameObjects through each reload.
            tool, args = (
                ("my.append", {"line": name}) if number % 5 else ("gameobject", {"action": "create", "name": name})
            )
            done.append(client.invoke(tool, **args, timeout_ms=240_000))
        client.client.close()

    writers = [pool.submit(write, share) for share in range(CLIENTS)]
    for due in sorted(random.Random(3).sample(range(WRITES - 100), RELOADS)):
        while len(done) < due and not any(writer.done() for writer in writers):
            time.sleep(0.001)
        live.host.reload()
    for writer in writers:
        writer.result()

    assert [response for response in done if not response["ok"] or response["source"] != "editor"] == []
    assert sorted(names(live, "w") + live.host.command("lines").split()) == [f"w{n:04}" for n in range(WRITES)]
    steps = live.host.command("undo.steps").splitlines()
    assert sum(step.startswith(("gameobject create", "my.append")) for step in steps) == WRITES
    # Both runtimes keep a few pool threads and their handles; a leak would be one or more for each reload.
    for pid, (threads, handles) in zip(pids, before, strict=True):
        eventually(lambda pid=pid, handles=handles: resources(pid)[1] <= handles + 4)
        assert resources(pid)[0] <= threads + CLIENTS + 2
    assert "Exception" not in live.host.log


def test_a_call_waits_through_a_long_reload_and_status_names_it(live, pool):
    reloading = pool.submit(live.host.reload, 1500)
    eventually(lambda: live.state() == "reloading")
    assert live.call("my.append", line="a") == {"Count": 1}
    reloading.result()


def test_bridge_killed_in_mid_turn_is_rolled_back_and_replaced_by_the_editor(live, pool, tmp_path):
    live.call("my.append", line="kept")
    gate = tmp_path / "gate"
    payload = json.dumps({"line": "lost", "gate": str(gate)})
    waiting = pool.submit(cli, "invoke", "--tool", "my.append", "--stdin", project=live.project, stdin=payload)
    eventually(gate.exists)
    killed = kill_bridge(live.project)
    assert waiting.result().code != 0
    gate.unlink()

    assert live.host.command("lines") == "kept"
    eventually(lambda: live.state() == "ready")
    assert read_endpoint(live.project).pid != killed
    assert live.call("my.append", line="later") == {"Count": 2}


def test_the_editor_starts_a_bridge_but_not_after_bridge_stop(live):
    killed = kill_bridge(live.project)
    eventually(lambda: "State: Connected" in live.host.command("window") and read_endpoint(live.project).pid != killed)

    assert cli("bridge", "stop", project=live.project).code == 0
    live.host.reload()  # which forgets the delay between attempts
    eventually(lambda: "No bridge is running" in live.host.command("window"))
    time.sleep(1)
    assert psutil.Process(live.host.pid).children() == []
    assert "Not connected" in live.host.command("window")
    # The first call of a new bridge waits for the Editor to dial in, instead of finding it unconnected.
    assert live.invoke("gameobject", action="create", name="After")["source"] == "editor"


def test_a_repeated_request_id_is_answered_by_a_new_bridge_without_running_again(live):
    first = live.invoke("gameobject", action="create", name="Once", request_id="r1")
    kill_bridge(live.project)
    live.host.reload()
    assert live.invoke("gameobject", action="create", name="Once", request_id="r1")["data"] == first["data"]
    assert names(live, "Once") == ["Once"]

    live.host.kill()
    kill_bridge(live.project)
    assert live.error("gameobject", action="create", name="Once", request_id="r1")["code"] == "outcome_unknown"


def test_editor_killed_fails_waiting_calls_and_says_which_had_started(live, pool, tmp_path):
    gate = tmp_path / "gate"
    running = pool.submit(own_call, live, "my.append", line="a", gate=str(gate), timeout_ms=200_000)
    eventually(gate.exists)
    queued = pool.submit(own_call, live, "gameobject", action="create", name="Queued", timeout_ms=200_000)
    eventually(lambda: "gameobject" in cli("job", "list", project=live.project).stdout)
    live.host.kill()

    errors = [call.result(timeout=60)["error"] for call in (running, queued)]
    assert [(error["code"], error["details"]["started"]) for error in errors] == [
        ("editor_lost", True),
        ("editor_lost", False),
    ]
    assert live.state() == "closed"
    assert names(live, "Queued") == []


def test_a_call_that_waits_for_a_reload_does_not_fall_through_to_the_files(live, pool):
    reloading = pool.submit(live.host.reload, 100_000)
    eventually(lambda: live.state() == "reloading")
    queued = pool.submit(own_call, live, "gameobject", action="create", name="Queued", timeout_ms=200_000)
    eventually(lambda: "gameobject" in cli("job", "list", project=live.project).stdout)
    live.host.process.kill()
    assert reloading.exception() is not None
    assert queued.result()["error"]["details"]["started"] is False
    assert names(live, "Queued") == []


def test_a_command_line_that_hangs_does_not_hold_up_a_reload(project, tmp_path):
    started, release = tmp_path / "started", tmp_path / "release"
    script = (
        f"import os, time\nopen({str(started)!r}, 'w')\nwhile not os.path.exists({str(release)!r}): time.sleep(0.05)"
    )
    (tmp_path / "cli.json").write_text(json.dumps({"command": [sys.executable, "-c", script]}), encoding="utf-8")
    with UnityHost(project, environment={"UNITYCLI_HOME": str(tmp_path)}) as host:
        try:
            eventually(started.exists)
            host.reload()
            assert host.command("ticks")
        finally:
            release.touch()


@pytest.mark.parametrize("hold", ["dialog", "compile"])
def test_a_call_that_timed_out_before_it_started_never_runs(live, tmp_path, hold):
    release = tmp_path / "release"
    live.host.command(*(("stall", release) if hold == "dialog" else ("flags", "IsCompiling=true")))
    eventually(lambda: live.state() == ("stalled" if hold == "dialog" else "compiling"))
    error = live.error("my.append", line="late", timeout_ms=200)
    assert (error["code"], error["details"]["started"]) == ("tool_timeout", False)

    release.touch()
    live.host.command("flags", "IsCompiling=false")
    live.call("my.append", line="next")
    assert live.host.command("lines") == "next"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_frozen_bridge_holds_up_neither_a_reload_nor_a_quit(live):
    bridge = read_endpoint(live.project).pid
    os.kill(bridge, signal.SIGSTOP)
    try:
        live.host.reload()
        assert live.host.quit() == 0
    finally:
        os.kill(bridge, signal.SIGCONT)
    eventually(lambda: live.state() == "closed")


def test_an_import_worker_does_not_dial_in(bridged):
    with bridged.start_host("-name", "AssetImportWorker0") as worker:
        worker.reload()
        assert bridged.state() == "not_connected"
        assert not (bridged.project / "Library" / "UnityCliBridge" / "editor.pid").exists()
