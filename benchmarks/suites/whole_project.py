"""`check` beside the last release, first and again, and a small read meanwhile; with the file watcher on and off."""

import random
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from benchmarks.fronts import stop_bridge
from benchmarks.projects import EXPLORER, chosen, settle
from benchmarks.released import RELEASE, both_versions
from benchmarks.report import heading, ms, row
from benchmarks.timing import UNITYCLI
from unitycli.protocol.state.endpoint import read_endpoint

PROJECTS = (EXPLORER, "mrtk-2021.3", "files-20000")
_EDITS = 5
# As on Windows and macOS. The release keeps its watcher, which can only make it faster.
_BRIDGE = """
import sys
from unitycli.app.daemon import main
from unitycli.storage import watcher

def refuse(self):
    self._descriptor = -1
    raise OSError

if sys.argv[2] == "off":
    watcher.Watcher.__init__ = refuse
main(sys.argv[1])
"""


def run(projects, report, options):
    for name in chosen(options.on, PROJECTS):
        with both_versions(projects, name) as versions:
            old, new = versions["old"], versions["new"]
            settle()
            heading(f"{name}, ms", "first", "again", "edited")
            _small_read(old)
            released = _checks(old, repeats=1, edits=1)
            row(RELEASE, *map(ms, released))
            for watcher in ("on", "off"):
                with _new_bridge(new, watcher):
                    own = _checks(new, repeats=5, edits=_EDITS)
                row(f"watcher {watcher}", *map(ms, own))
                claims = (("the first check", 1.5), ("check again", 30), ("check after one edited prefab", 30))
                for (claim, least), before, now in zip(claims, released, own, strict=True):
                    claim = f"times faster than {RELEASE}: {claim}, watcher {watcher}, {name}"
                    report.target(claim, before / now, ">=", least)
                with _new_bridge(new, watcher):
                    usual, busy, slowest = _reads_during_a_check(new)
                row("  a read: usual, busy, slowest", ms(usual), ms(busy), ms(slowest))
                claim = f"a small read during a cold check over its usual time, watcher {watcher}, {name}"
                report.target(claim, busy / usual, "<=", 3)


@contextmanager
def _new_bridge(version, watcher):
    """A bridge that has answered one small read, on a project that had no index."""
    root = version.project.root
    (root / "Library/UnityCliBridge/index/index.sqlite").unlink(missing_ok=True)
    with subprocess.Popen([UNITYCLI.with_name("python"), "-I", "-c", _BRIDGE, root, watcher]) as bridge:
        try:
            while getattr(read_endpoint(root), "pid", None) != bridge.pid:
                assert bridge.poll() is None, "the bridge did not start"
                time.sleep(0.05)
            _small_read(version)
            yield
        finally:
            stop_bridge(root)


def _small_read(version):
    return version.cli().run("scene", "active").seconds


def _check(version):
    return version.cli().run("check", codes=(0, 3)).seconds


def _checks(version, repeats, edits):
    """The time of the first check, and the medians of later ones: unchanged, and after an edit of a random prefab."""
    first = _check(version)
    again = statistics.median(_check(version) for _ in range(repeats))
    edited = []
    for prefab in random.Random(1).sample(sorted(version.project.root.glob("Assets/**/*.prefab")), _EDITS)[:edits]:
        prefab.write_bytes(prefab.read_bytes().replace(b"m_ObjectHideFlags: 0", b"m_ObjectHideFlags: 00", 1))
        edited.append(_check(version))
    return first, again, statistics.median(edited)


def _reads_during_a_check(version):
    """The median time of a small read by itself, and its median and longest while a first check runs."""
    usual = statistics.median(_small_read(version) for _ in range(15))
    command = [version.program, "check"]
    with ThreadPoolExecutor(1) as other:
        checking = other.submit(subprocess.run, command, cwd=version.project.root, capture_output=True, check=False)
        busy = []
        while not checking.done():
            busy.append(_small_read(version))
            time.sleep(0.05)
    assert checking.result().returncode in (0, 3), checking.result()
    return usual, statistics.median(busy), max(busy)
