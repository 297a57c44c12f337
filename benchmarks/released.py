"""An earlier release, installed beside the version under test so that both are timed in one run."""

import subprocess
import sys
import tarfile
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from benchmarks import REPOSITORY
from benchmarks.fronts import Cli
from benchmarks.projects import Project
from benchmarks.report import Skipped
from benchmarks.timing import UNITYCLI

RELEASE, RELEASE_COMMIT = "0.4.1", "3a72ecf"


class Contender(NamedTuple):
    """One version's command, and a copy of the project that only this version touches."""

    program: object
    project: Project

    def cli(self, no_bridge=False):
        return Cli(self.project.root, no_bridge, self.program)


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
