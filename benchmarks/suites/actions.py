"""Every action that works on files, through each front end, with the bridge warm, cold and off.

Cold: the bridge is stopped and the call starts it. Off: the API and MCP keep their process, and with it their caches.
"""

import statistics
from functools import partial

from benchmarks import cases
from benchmarks.fronts import FRONTS, bridge_peak, every_front, stop_bridge
from benchmarks.projects import EXPLORER, allowed_memory, chosen, settle
from benchmarks.report import heading, mb, ms, row
from benchmarks.timing import interleaved
from unitycli.tools import BUILT_IN

COLUMNS = [(mode, front) for mode in ("warm", "cold", "off") for front in FRONTS]


def run(projects, report, options):
    for name in chosen(options.on, [EXPLORER]):
        with (
            projects.fresh(name) as project,
            every_front(project.root) as bridged,
            every_front(project.root, no_bridge=True) as alone,
        ):
            every_case = cases.on_files(project.scene)
            _require_all_actions(bridged["API"].unity, every_case)
            cases.prepare(bridged["API"], project.scene)
            cases.prepare_tiles(bridged["API"])
            settle()
            wanted = [case for case in every_case if options.only in case.name]
            share = _measure(project, wanted, bridged, alone) / allowed_memory(project)
            report.target(f"bridge's peak memory, over what is allowed: all actions, {name}", share, "<", 1)


def _require_all_actions(unity, every_case):
    actions = {f"{tool} {action['name']}".strip() for tool in BUILT_IN for action in unity.describe(tool)["actions"]}
    missing = actions - {case.name for case in (*every_case, *cases.ON_EDITOR)} - cases.NOT_TIMED
    assert not missing, f"add {sorted(missing)} to cases.py"


class _Warmed:
    """A front end that has read the open scenes since they last changed."""

    def __init__(self, front, reader):
        self._front, self._reader = front, reader

    def call(self, tool, /, **args):
        self._reader.call("gameobject.find", search_term="Bench Hero")
        return self._front.call(tool, **args)


class _Cold:
    def __init__(self, front, root):
        self._front, self._root = front, root

    def call(self, tool, /, **args):
        stop_bridge(self._root)
        return self._front.call(tool, **args)


def _measure(project, wanted, bridged, alone):
    """Gives the peak memory of the warm bridge."""

    def each_front(mode, fronts, case, rounds):
        helper = bridged["API"]
        contenders = {(mode, name): partial(cases.run_case, case, front, helper) for name, front in fronts.items()}
        return interleaved(rounds, contenders, warm_up=mode != "cold", patience=5)

    warm = {name: _Warmed(front, bridged["API"]) for name, front in bridged.items()}
    cold = {name: _Cold(front, project.root) for name, front in bridged.items()}
    off = {name: front if name == "CLI" else _Warmed(front, front) for name, front in alone.items()}
    rows = [each_front("warm", warm, case, 3) for case in wanted]
    peak = bridge_peak(project.root)
    heading(f"{project.name}, ms", *(f"{front} {mode}" for mode, front in COLUMNS), "MB CLI off")
    for case, results in zip(wanted, rows, strict=True):
        results |= each_front("cold", cold, case, 1) | each_front("off", off, case, 1)
        row(case.name, *(ms(results[column].seconds) for column in COLUMNS), mb(results["off", "CLI"].peak))
    row("median", *(ms(statistics.median(results[column].seconds for results in rows)) for column in COLUMNS))
    row("bridge's peak, MB", mb(peak))
    return peak
