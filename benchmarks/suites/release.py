"""Every action that the last release has too, beside that release: by the CLI, with a warm bridge and with none."""

import statistics
from functools import partial

from benchmarks import cases
from benchmarks.projects import EXPLORER, chosen
from benchmarks.released import RELEASE, both_versions, prepare_shared_cases
from benchmarks.report import heading, ms, row
from benchmarks.timing import interleaved

# What a ratio of two medians varies by when nothing has changed.
NOISE = 1.05


def run(projects, report, options):
    for name in chosen(options.on, [EXPLORER]):
        with both_versions(projects, name) as versions:
            wanted = [case for case in prepare_shared_cases(versions) if options.only in case.name]
            heading(f"{name}, ms", "warm, old", "warm, new", "ratio", "off, old", "off, new", "ratio")
            warm, off = zip(*(_measure(case, versions) for case in wanted), strict=True)
        report.target(
            f"warm calls over {RELEASE}, geometric mean, {name}", statistics.geometric_mean(warm), "<=", NOISE
        )
        report.target(f"--no-bridge over {RELEASE}, geometric mean, {name}", statistics.geometric_mean(off), "<=", 1.1)


def _measure(case, versions):
    """Prints the case's row, and gives its two ratios of new over old."""
    cells, ratios = [], []
    for no_bridge, rounds in ((False, 5), (True, 3)):
        contenders = {label: partial(_run, case, version, no_bridge) for label, version in versions.items()}
        old, new = (sample.seconds for sample in interleaved(rounds, contenders, patience=5).values())
        ratios.append(new / old)
        cells += [ms(old), ms(new), f"{new / old:.2f}"]
    row(case.name, *cells)
    return ratios


def _run(case, version, no_bridge):
    bridged = version.cli()
    bridged.call("gameobject.find", search_term="Bench Hero")  # reads the scenes again after the last round's undo
    return cases.run_case(case, version.cli(no_bridge), bridged)
