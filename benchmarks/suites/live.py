"""Calls to an unfocused Editor, and what the package costs while nobody calls.

The Editor is the Mono host of the tests, whose main loop sleeps 100 ms unless it is woken.
"""

import random
import statistics
import time
from functools import partial

import psutil
import pytest

from benchmarks import cases
from benchmarks.fronts import FRONTS, Cli, every_front
from benchmarks.report import Skipped, heading, ms, row
from benchmarks.timing import expecting, interleaved
from support.calls import eventually
from support.live import EXAMPLE_SCRIPTS
from support.unityhost import HOST, UnityHost, launch
from unitycli.protocol.state.endpoint import read_endpoint

TICK_SECONDS = 0.1
CALLS = 200
IDLE_SECONDS = 5
SCRIPTS = [*sorted((HOST / "Scripts").glob("*.cs")), HOST / "Games" / "Arcade.cs", *EXAMPLE_SCRIPTS]


def run(projects, report, options):
    try:
        launch(SCRIPTS)
    except pytest.skip.Exception as missing:
        raise Skipped(missing.msg) from None
    with projects.fresh("example") as project, every_front(project.root) as fronts:
        api = fronts["API"]
        Cli(project.root).run("tools", "enable", "--force", "my.repeat", "build", "code.execute", "tests")
        api.call("editor.status")
        with UnityHost(project.root, SCRIPTS) as host:
            eventually(lambda: api.unity.invoke("my.repeat", {"message": "m"})["ok"])
            api.call("scene", action="load", path=project.scene)
            _short_calls(api, report)
            api.call("scene", action="save")
            connected = _idle_cost(host, read_endpoint(project.root).pid)
            _editor_actions(fronts, host)
        # In an import worker the package does not start.
        with UnityHost(project.root, SCRIPTS, ["-name", "AssetImportWorker0"]) as host:
            baseline = _idle_cost(host)
    heading("idle", "ticks/s", "Editor CPU", "bridge CPU")
    for name, (ticks, *shares) in {"connected": connected, "package not started": baseline}.items():
        row(name, f"{ticks:.1f}", *(f"{share:.1%}" for share in shares))
    report.target(
        "ticks of an idle Editor, over those of a loop that nothing wakes", connected[0] * TICK_SECONDS, "<=", 1.05
    )


def _short_calls(api, report):
    mass = {"action": "set_property", "target": "Player", "component_type": "Rigidbody", "property": "mass"}
    calls = {
        "console get": lambda _: expecting("returnedCount", api.call("console", action="get")),
        "gameobject.find": lambda _: expecting("instanceId", api.call("gameobject.find", search_term="Player")),
        "component set_property": lambda n: expecting(str(n), api.call("component", **mass, value=n)),
        "gameobject create": lambda n: expecting(f"New {n}", api.call("gameobject", action="create", name=f"New {n}")),
        "custom C# tool": lambda n: expecting(str(n), api.call("my.repeat", message=str(n))),
    }
    heading("by the API, ms", "median", "p95")
    for name, call in calls.items():
        times = [_after_a_pause(call, number) for number in range(1000, 1020 + CALLS)][-CALLS:]
        row(name, ms(statistics.median(times)), ms(statistics.quantiles(times, n=20)[-1]))
        report.target(f"live calls in the time of one tick: {name}", TICK_SECONDS / statistics.median(times), ">", 20)


def _after_a_pause(call, number):
    """So that the call finds the Editor asleep."""
    time.sleep(random.uniform(0.005, 0.02))
    return call(number).seconds


def _idle_cost(host, *others):
    """Ticks a second, then the share of a core that each process takes."""
    processes = [psutil.Process(pid) for pid in (host.pid, *others)]
    time.sleep(1)
    ticks, before = int(host.command("ticks")), [sum(process.cpu_times()[:2]) for process in processes]
    time.sleep(IDLE_SECONDS)
    used = [sum(process.cpu_times()[:2]) - start for process, start in zip(processes, before, strict=True)]
    # Asking for the count takes two ticks itself.
    return (int(host.command("ticks")) - ticks - 2) / IDLE_SECONDS, *(seconds / IDLE_SECONDS for seconds in used)


def _editor_actions(fronts, host):
    host.command("tests.define", "Suite.Passed")
    host.command("arcade.build")
    fronts["API"].call("scene", action="save")
    heading("actions that need an Editor, ms", *FRONTS)
    for case in cases.ON_EDITOR:
        contenders = {name: partial(cases.run_case, case, front, fronts["API"]) for name, front in fronts.items()}
        row(case.name, *(ms(result.seconds) for result in interleaved(1, contenders, warm_up=0).values()))
