"""An earlier release, installed beside the version under test so that both are timed in one run."""

import json
import subprocess
import sys
import tarfile
import time
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple

from benchmarks import REPOSITORY, cases
from benchmarks.fronts import Cli
from benchmarks.projects import Project, settle
from benchmarks.report import Skipped
from benchmarks.timing import UNITYCLI, Sample
from unitycli.protocol.state.endpoint import read_endpoint

RELEASE, RELEASE_COMMIT = "0.4.1", "3a72ecf"
# Without inotify a bridge looks for changes as it does on Windows and macOS.
_BRIDGE = """
import ctypes, importlib.util, runpy
if not {watcher}:
    ctypes.CDLL.inotify_init1 = staticmethod(lambda flags: -1)
module = "unitycli.daemon" if importlib.util.find_spec("unitycli.daemon") else "unitycli.app.daemon"
runpy.run_module(module, run_name="__main__")
"""
_CLIENT = """
import json, sys, time, unitycli
unity = unitycli.connect(sys.argv[1])
for line in sys.stdin:
    began = time.perf_counter()
    response = unity.invoke(*json.loads(line))
    print(json.dumps([time.perf_counter() - began, response]), flush=True)
"""


class Contender(NamedTuple):
    """One version's command, and a copy of the project that only this version touches."""

    program: object
    project: Project

    def actions(self):
        """The names of the actions that this version has, as `Case.name` gives them."""
        return {f"{tool['id']} {action['name']}".strip() for tool in self.cli().catalog() for action in tool["actions"]}

    def cli(self, no_bridge=False):
        return Cli(self.project.root, no_bridge, self.program)

    @contextmanager
    def served(self, watcher):
        """Starts this version's bridge and a kept client. Gives a function like the `call` of a front."""
        python, root = self.program.with_name("python"), self.project.root
        with subprocess.Popen([python, "-I", "-c", _BRIDGE.format(watcher=watcher), root]) as bridge:
            try:
                while read_endpoint(root) is None:
                    assert bridge.poll() is None, "the bridge did not start"
                    time.sleep(0.02)
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
                with subprocess.Popen([python, "-I", "-c", _CLIENT, root], **pipes) as client:
                    yield partial(_call, client)
            finally:
                self.cli().run("bridge", "stop")


def _call(client, tool, /, **args):
    print(json.dumps([tool, args]), file=client.stdin, flush=True)
    seconds, response = json.loads(client.stdout.readline())
    assert response["ok"], response
    return Sample(seconds, response["data"])


@cache
def released_program(scratch):
    """Installs the release from this repository's history, on the running Python, and gives its command."""
    archive, source, environment = (scratch / name for name in ("release.tar", "release", "release-environment"))
    if subprocess.run(["git", "archive", "--output", archive, RELEASE_COMMIT], cwd=REPOSITORY).returncode:
        raise Skipped(f"this clone lacks the commit {RELEASE_COMMIT}")
    with tarfile.open(archive) as packed:
        packed.extractall(source, filter="data")
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, environment], check=True)
    subprocess.run(
        ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", environment, source], check=True
    )
    return environment / "bin" / "unitycli"


@contextmanager
def both_versions(projects, name):
    """Gives the release and the version under test, as a dictionary with the keys `old` and `new`."""
    program = released_program(projects.scratch)
    with projects.fresh(name) as old, projects.fresh(name) as new:
        yield {"old": Contender(program, old), "new": Contender(UNITYCLI, new)}


def prepare_shared_cases(versions):
    """Prepares both projects alike, and gives the cases whose action the release has too."""
    scene, known = versions["new"].project.scene, versions["old"].actions()
    for version in versions.values():
        cases.prepare(version.cli(), scene, only=known)
    settle()
    return [case for case in cases.on_files(scene) if case.name in known]
