"""`compile` with the Editor closed, beside running the compiler on every assembly.

The compiler is the .NET SDK's, and `Library/Bee` is written as the tests write it.
"""

import os
import time
from itertools import count
from unittest import mock

import pytest

from benchmarks.fronts import Cli
from benchmarks.report import Skipped, heading, ms, row
from benchmarks.timing import expecting, interleaved, timed
from support import bee

ASSEMBLIES = 6
SCRIPTS = 100  # in each


def run(projects, report, options):
    try:
        unity = bee.install_unity(projects.scratch / "Unity")
    except pytest.skip.Exception as missing:
        raise Skipped(missing.msg) from None
    with mock.patch.dict(os.environ, UNITY_EDITOR=str(unity)), projects.fresh("example") as project:
        root, edits = project.root, count(1)
        whole = timed(bee.record, root, unity, _chain_of_assemblies(root), compiles=True).seconds
        cli = Cli(root)

        def compiling(shows):
            return expecting(f"'compiled': {shows}", cli.call("editor", action="compile"))

        def after_an_edit():
            _write_script(root, 0, 0, next(edits))
            return compiling(["Part0"])

        times = interleaved(3, {"unchanged": lambda: compiling([]), "one method edited": after_an_edit})
    heading(f"{ASSEMBLIES * SCRIPTS} scripts", "ms")
    row("the compiler on every assembly", ms(whole))
    for (name, sample), limit in zip(times.items(), (0.1, 0.5), strict=True):
        row(name, ms(sample.seconds))
        report.target(f"closed compile over a whole one: {name}", sample.seconds / whole, "<", limit)


def _chain_of_assemblies(root):
    """Replaces the example's scripts, which need Unity, with assemblies that each use the one before."""
    for path in [*root.glob("Assets/**/*.cs"), *root.glob("Assets/**/*.asmdef")]:
        path.unlink()
    assemblies = {}
    for part in range(ASSEMBLIES):
        definition = f"Assets/Part{part}/Part{part}.asmdef"
        (root / definition).parent.mkdir()
        (root / definition).write_text(f'{{"name": "Part{part}"}}', "utf-8")
        scripts = [_write_script(root, part, number, 0) for number in range(SCRIPTS)]
        assemblies[f"Part{part}"] = (definition, scripts, [f"Part{part - 1}"] if part else [])
    time.sleep(0.02)  # so that the build has a later time stamp
    return assemblies


def _write_script(root, part, number, addend):
    path = f"Assets/Part{part}/Step{number}.cs"
    value = f"Part{part - 1}.Step{number}.Value()" if part else str(number)
    method = f"public static int Value() => {value} + {addend};"
    (root / path).write_text(f"namespace Part{part} {{ public class Step{number} {{ {method} }} }}", "utf-8")
    return path
