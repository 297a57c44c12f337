"""Many clients, crashes and long use. UNITYCLI_FULL_SIZE=1 runs them at full size, which takes minutes."""

import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest

from support import busy_client
from support.calls import Caller
from unitycli.bridge import jobs, request_log
from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.state import log_rows
from unitycli.protocol.state.endpoint import read_endpoint

FULL_SIZE = bool(os.environ.get("UNITYCLI_FULL_SIZE"))
SCENE = "Assets/Scenes/Main.unity"
pytestmark = pytest.mark.timeout(3600 if FULL_SIZE else 300)


def test_no_write_is_lost_or_doubled_while_the_bridge_is_killed_again_and_again(project):
    clients, calls, kills = (32, 313, 10_000) if FULL_SIZE else (4, 40, 4)
    chance, killed = random.Random(1), set()

    def work(number):
        command = [sys.executable, busy_client.__file__, str(project), str(number), str(calls)]
        done = subprocess.run(command, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return json.loads(done.stdout)

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(work, number) for number in range(clients)]
        while len(killed) < kills and wait(running, 0.05).not_done:
            endpoint = read_endpoint(project)
            # Only after a queue's worth of calls, so that every client gets on however slow the machine is.
            if endpoint and endpoint.pid not in killed and completed_calls(project) >= clients:
                time.sleep(chance.uniform(0, 0.3 if FULL_SIZE else 0.05))
                killed.add(endpoint.pid)
                with suppress(OSError):
                    os.kill(endpoint.pid, 9)
    reports = [future.result() for future in running]
    print(f"{clients * calls} calls, {len(killed)} kills, {sum(len(each['unsure']) for each in reports) // 2} unknown")
    assert killed

    with Caller(project) as unity:
        nodes = unity.call("scene", action="get_hierarchy", page_size=100_000)["nodes"]
        assert not unity.invoke("project.check").get("failed")
    names = Counter(node["name"] for node in nodes if node["name"].startswith("client "))
    assert max(names.values()) == 1
    unsure = {name for report in reports for name in report["unsure"]}
    assert names.keys() - unsure == {name for report in reports for name in report["alive"]}

    # A bridge was certainly alive from its first answer until its last request. No two such spans may overlap.
    spans = {}
    for bridge, sent, answered in (sighting for report in reports for sighting in report["sightings"]):
        first, last = spans.get(bridge, (answered, sent))
        spans[bridge] = min(first, answered), max(last, sent)
    assert all(last <= first for (_, last), (first, _) in itertools.pairwise(sorted(spans.values())))


def completed_calls(project):
    with suppress(OSError):
        since_start = itertools.takewhile(lambda row: row["category"] != "system", reversed(log_rows.read(project)))
        return sum(row["status"] == "completed" for row in since_start)
    return 0


def test_files_that_change_behind_a_running_bridge(project):
    scene = project / SCENE
    original = scene.read_bytes()
    with Caller(project, bridge=True) as unity:

        def count(name):
            return unity.call("gameobject.find", search_term=name)["totalCount"]

        unity.call("gameobject", action="create", name="Before checkout")
        scene.unlink()
        scene.write_bytes(original)
        assert count("Before checkout") == 0

        shutil.rmtree(project / "Library")
        unity.call("gameobject", action="create", name="After deletion")
        assert count("After deletion") == 1
        assert log_rows.read(project)[-1]["tool"] == "gameobject.find"

        written = scene.read_bytes()
        (project / "Library" / "EditorInstance.json").write_text(json.dumps({"process_id": os.getpid()}), "utf-8")
        (project / "Temp").mkdir()
        (project / "Temp" / "UnityLockfile").touch()
        assert unity.invoke("gameobject", action="create", name="Under an Editor")["error"]["code"] == "not_allowed"
        assert scene.read_bytes() == written


@pytest.mark.skipif(os.name == "nt" and not FULL_SIZE, reason="takes over a minute under Wine")
def test_memory_and_state_stay_flat_over_many_calls(project):
    rounds, calls = (10, 10_000) if FULL_SIZE else (3, 1_200)
    with Caller(project, bridge=True) as unity:
        bridge = psutil.Process(unity.client.request("GET", "/ping")["data"]["pid"])
        first_job = unity.invoke("__test.sleep", ms=0, wait=False)["jobId"]
        memory = []
        for _ in range(rounds):
            cpu = sum(bridge.cpu_times()[:2])
            for step in range(calls):
                if step % 20 == 0:
                    unity.call("gameobject", action="modify", target="Player", position=[step, 0, 0])
                elif step % 4 == 0:
                    unity.call("gameobject.find", search_term="Player")
                else:
                    unity.call("__test.echo", text="x")
            memory.append(bridge.memory_info().rss)
            stored = sum(path.stat().st_size for path in (project / STATE_FOLDER).rglob("*"))
            cpu = sum(bridge.cpu_times()[:2]) - cpu
            print(f"{cpu:.2f} s of CPU, {memory[-1] >> 10} KB in memory, {stored >> 10} KB stored")
        assert memory[-1] - memory[1] < 4 << 20
        assert (project / log_rows.LOG_FILE).stat().st_size <= request_log.MAX_BYTES
        assert calls > jobs.MAX_FINISHED
        forgotten = unity.client.request("GET", "/job", first_job.replace(":1", ":503"))
        assert "ended long ago" in forgotten["result"]["error"]["message"]
        assert unity.client.request("GET", "/job", first_job)["status"] == "completed"
        assert log_rows.read(project)[-1]["sequence"] > 2 * rounds * calls
