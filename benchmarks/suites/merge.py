"""`unitycli merge` beside `unityflow merge`, each as a whole process, on the real merges of the corpus."""

import csv
import os
import statistics
import tarfile
from functools import partial
from pathlib import Path

from benchmarks import REPOSITORY
from benchmarks.report import Skipped, heading, ms, row
from benchmarks.timing import UNITYCLI, interleaved, process

# Every tenth case stands for the median.
STRIDE, LARGEST = 10, 10


def _cases(scratch):
    """Name -> the base, ours and theirs."""
    corpus = Path(os.environ.get("UNITYCLI_CORPUS", REPOSITORY.parent / "shared" / "corpus"))
    if not (corpus / "merges" / "merges.tar.xz").is_file():
        raise Skipped(f"no merges in {corpus}; set UNITYCLI_CORPUS")
    folder = scratch / "merges"
    with tarfile.open(corpus / "merges" / "merges.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        names = [each["case"] for each in csv.DictReader(index, delimiter="\t")]
    return {name: [next((folder / name).glob(f"{side}.*")) for side in ("base", "ours", "theirs")] for name in names}


def _merge(program, files):
    output = files[0].with_stem("merged")
    output.unlink(missing_ok=True)
    sample = process(output.parent, program, "merge", *files, "--output", output, codes=(0, 1))
    assert program != UNITYCLI or output.stat().st_size, f"{files[0].parent.name} was not merged"
    return sample


def _times(files, peer, rounds):
    programs = {"ours": UNITYCLI, "peer": peer}
    taken = interleaved(rounds, {name: partial(_merge, each, files) for name, each in programs.items()}, warm_up=0)
    return taken["ours"].seconds, taken["peer"].seconds


def run(projects, report, options):
    if not options.unityflow:
        raise Skipped("unityflow is not on the PATH; give --unityflow")
    cases = _cases(projects.scratch)
    _times(cases["m001"], options.unityflow, 1)  # so that both have their bytecode
    heading("merge, in ms", "unitycli", "unityflow", "ratio")
    sample = [_times(files, options.unityflow, 1) for files in list(cases.values())[::STRIDE]]
    ours, peer = map(statistics.median, zip(*sample, strict=True))
    row(f"median of {len(sample)} cases", ms(ours), ms(peer), f"{peer / ours:.1f}")
    report.target("merge: times faster than unityflow, at the median", peer / ours, ">=", 2)
    largest = []
    for name in sorted(cases, key=lambda name: -sum(each.stat().st_size for each in cases[name]))[:LARGEST]:
        ours, peer = _times(cases[name], options.unityflow, 3)
        largest.append((ours, peer))
        row(name, ms(ours), ms(peer), f"{peer / ours:.1f}")
    ours, peer = map(sum, zip(*largest, strict=True))
    report.target("merge: times faster than unityflow, on the ten largest cases together", peer / ours, ">=", 10)
