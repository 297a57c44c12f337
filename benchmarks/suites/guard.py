"""Every write beside the last release, which had no guard: by the CLI, with a warm bridge and a warm index."""

import statistics
from functools import partial

from benchmarks import cases
from benchmarks.projects import EXPLORER, chosen
from benchmarks.released import RELEASE, both_versions, prepare_shared_cases
from benchmarks.report import heading, ms, row
from benchmarks.timing import interleaved

LIMIT = 1.25


def run(projects, report, options):
    for name in chosen(options.on, [EXPLORER]):
        with both_versions(projects, name) as versions:
            shared = prepare_shared_cases(versions)
            versions["new"].cli().run("check", codes=(0, 3))
            writes = [case for case in shared if case.after is None]
            heading(f"{name}, ms", "old", "new", "ratio")
            ratios = {case.name: _ratio(case, versions) for case in writes if options.only in case.name}
        worst = max(ratios, key=ratios.get)
        report.target(
            f"writes over {RELEASE}, geometric mean, {name}", statistics.geometric_mean(ratios.values()), "<=", LIMIT
        )
        report.target(f"the slowest write over {RELEASE}, {worst}, {name}", ratios[worst], "<=", LIMIT)


def _ratio(case, versions):
    contenders = {label: partial(cases.run_case, case, each.cli(), each.cli()) for label, each in versions.items()}
    old, new = (sample.seconds for sample in interleaved(5, contenders, patience=20).values())
    row(case.name, ms(old), ms(new), f"{new / old:.2f}")
    return new / old
