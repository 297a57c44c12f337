"""How time and memory grow with the scene and the project. Calls go through the Python API, whose own cost is least."""

import itertools
import os
import shutil
import time
from contextlib import ExitStack, closing
from functools import partial

from benchmarks.fronts import Api, Cli, bridge_peak
from benchmarks.projects import allowed_memory, settle
from benchmarks.report import heading, mb, ms, row
from benchmarks.timing import expecting, interleaved, timed

SERIES = {
    "objects": (1_000, 10_000, 100_000),
    "chain": (500, 5_000),
    "instances": (500, 5_000),
    "files": (13_000, 130_000),
}
READ, WRITE, PLAIN_WRITE = "read one object", "write one object", "plain write of the file"
# A figure that is not to grow at all is given this much for noise.
SAME = 1.25


class Subject:
    """One project and its bridge. Each method takes one sample."""

    def __init__(self, project, api, size):
        self.project, self.size, self._api = project, size, api
        self.file = project.root / project.scene
        self._one = {"scene": project.scene, "target": project.target, "component_type": "Transform"}
        self._numbers = itertools.count(1000)

    def start(self):
        self._api.call("scene", action="get_hierarchy", scene="Assets/Scenes/Main.unity")

    def read(self):
        return expecting("localPosition", self._api.call("component", action="get_info", **self._one))

    def write(self):
        value = next(self._numbers)
        position = {"localPosition": [value, 0, 0]}
        sample = self._api.call("component", action="set_property", properties=position, **self._one)
        self._rest()
        return expecting(str(value), sample)

    def _rest(self):
        """The bridge frees the old file after it has answered, which would slow the next project's write."""
        time.sleep(self.file.stat().st_size / 1e9)

    def plain_write(self):
        return timed(_replace, self.project.root / "copy", self.file.read_bytes())

    def hierarchy(self):
        # Paths alone would make the answer for a chain quadratic.
        args = {"scene": self.project.scene, "fields": ["name", "depth"], "page_size": 10**6}
        sample = self._api.call("scene", action="get_hierarchy", **args)
        assert not sample.answer["hasMore"] and sample.answer["totalCount"] >= min(self.size, 1000)
        return sample

    def create_and_delete(self):
        within = {"scene": self.project.scene}
        made = self._api.call("gameobject", action="create", name="New", parent=self.project.target, **within)
        gone = self._api.call("gameobject", action="delete", target=made.answer["gameObject"]["instanceId"], **within)
        self._rest()
        return gone._replace(seconds=made.seconds + gone.seconds)

    def references(self):
        return expecting("Crate.prefab", self._api.call("asset", action="references", path="Assets/Materials/Wood.mat"))

    def check(self):
        sample = self._api.call("project.check")
        assert sample.answer["passed"], sample.answer
        return sample

    def without_bridge(self):
        sample = Cli(self.project.root, no_bridge=True).call("component", action="get_info", **self._one)
        return expecting("localPosition", sample)


def _replace(file, data):
    """The least that a durable write costs."""
    with open(f"{file}.new", "wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    os.replace(f"{file}.new", file)


# Name, method, rounds. What is timed once is timed the first time that the bridge does it.
_STEPS = (
    ("first read", Subject.read, 1),
    (READ, Subject.read, 50),
    (WRITE, Subject.write, 7),
    (PLAIN_WRITE, Subject.plain_write, 7),
    ("create and delete", Subject.create_and_delete, 3),
    ("whole hierarchy", Subject.hierarchy, 7),
    ("first references", Subject.references, 1),
    ("first check", Subject.check, 1),
    ("read with --no-bridge, by CLI", Subject.without_bridge, 1),
)


def run(projects, report, options):
    if options.only in "caches":
        _caches(projects, report)
    for kind, sizes in SERIES.items():
        if options.only not in kind:
            continue
        with ExitStack() as stack:
            subjects = []
            for size in sizes:
                project = stack.enter_context(projects.fresh(f"{kind}-{size}"))
                subjects.append(Subject(project, stack.enter_context(closing(Api(project.root))), size))
                subjects[-1].start()
            settle()
            _judge(kind, subjects, _measure(kind, subjects), report)


def _caches(projects, report):
    peaks = {}
    with projects.fresh("objects-10000") as project, closing(Api(project.root)) as api:
        for count in range(1, 21):
            scene = f"Assets/Copy{count}.unity"
            shutil.copyfile(project.root / project.scene, project.root / scene)
            expecting(project.target, api.call("scene", action="get_hierarchy", scene=scene, root=project.target))
            peaks[count] = bridge_peak(project.root)
    heading("scenes of 10,000 objects read", 1, 5, 20)
    row("bridge's peak, MB", *(mb(peaks[count]) for count in (1, 5, 20)))
    report.target("bridge's peak memory after 20 scenes, over that after 5", peaks[20] / peaks[5], "<=", SAME)


def _measure(kind, subjects):
    heading(f"{kind}, ms", *(f"{each.size:,}" for each in subjects))
    times = {}
    for name, method, rounds in _STEPS:
        if method is Subject.references:
            row("bridge's peak so far, MB", *(mb(bridge_peak(each.project.root)) for each in subjects))
        results = interleaved(rounds, {each: partial(method, each) for each in subjects}, warm_up=rounds > 1)
        times[name] = [result.seconds for result in results.values()]
        row(name, *map(ms, times[name]))
    return times


def _growth(figures):
    return max(after / before for before, after in itertools.pairwise(figures))


def _judge(kind, subjects, times, report):
    peaks = [bridge_peak(each.project.root) for each in subjects]
    sizes = [each.file.stat().st_size for each in subjects]
    row("scene, MB", *(f"{size / 1e6:.1f}" for size in sizes))
    row("bridge's peak, MB", *map(mb, peaks))
    plain = times.pop(PLAIN_WRITE)
    span = f"{kind} {subjects[-1].size:,} over {subjects[0].size:,}"
    report.target(f"warm read of one object: {span}", times[READ][-1] / times[READ][0], "<=", SAME)
    allowed = times[WRITE][0] + plain[-1] - plain[0]
    claim = f"warm write of one object: {span} plus the longer plain write"
    report.target(claim, times[WRITE][-1] / allowed, "<=", SAME)
    worst = max(times, key=lambda name: _growth(times[name]))
    report.target(f"time for ten times the {kind}, at worst ({worst})", _growth(times[worst]), "<=", 12)
    report.target(f"memory for ten times the {kind}", _growth(peaks), "<=", 12)
    share = max(peak / allowed_memory(each.project) for peak, each in zip(peaks, subjects, strict=True))
    report.target(f"bridge's peak memory, over what is allowed: {kind}", share, "<", 1)
