"""Real merges from open-source projects. A fixed sample is judged; UNITYCLI_FUZZ above 1 judges all 420."""

import csv

import pytest

from support import merge_judge
from support.fuzz import SCALE
from unitycli.analysis.merge import markers
from unitycli.analysis.merge.files import merge

# Git merges these three without a word.
WRONGLY_MERGED_BY_GIT = {
    "m132",  # leaves references to a deleted object
    "m206",  # puts a change to a deleted object into another one
    "m407",  # has an item twice
}


@pytest.fixture(scope="module")
def cases(merges):
    """Name -> whether Git conflicts, the three versions, and our result."""
    with (merges / "index.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    found = {}
    for row in rows:
        versions = [next((merges / row["case"]).glob(f"{name}.*")).read_bytes() for name in ("base", "ours", "theirs")]
        found[row["case"]] = row["git_conflicts"] == "yes", versions, merge(*versions)
    return found


def is_clean(merged):
    return not markers.hunks_by_conflict(merged.pieces)


def sample(cases):
    small = [name for name, (_, versions, _) in cases.items() if len(versions[0]) < 100_000]
    return list(cases) if SCALE > 1 else small[::6]


def test_most_of_gits_conflicts_merge_and_so_does_what_git_merges_soundly(cases):
    assert sum(git_fails and is_clean(merged) for git_fails, _, merged in cases.values()) >= 180
    refused = {name for name, (git_fails, _, merged) in cases.items() if not git_fails and not is_clean(merged)}
    assert refused == WRONGLY_MERGED_BY_GIT


def test_nothing_is_lost_broken_or_respelt(cases):
    objections = {}
    for name in sample(cases):
        _, versions, merged = cases[name]
        if found := merge_judge.objections(*versions, merged.data, is_clean(merged)):
            objections[name] = found[:3]
    assert objections == {}


def test_swapping_the_sides_changes_no_verdict(cases):
    for name in sample(cases):
        _, (base, ours, theirs), merged = cases[name]
        kinds = [
            sorted((each.kind, each.file_id) for each in markers.hunks_by_conflict(result.pieces))
            for result in (merged, merge(base, theirs, ours))
        ]
        assert kinds[0] == kinds[1], name


def test_the_judge_objects_to_one_side_taken_whole(cases):
    for name in sample(cases)[:20]:
        _, versions, merged = cases[name]
        if is_clean(merged) and merged.data not in versions:
            assert merge_judge.objections(*versions, versions[1], True) or merge_judge.objections(
                *versions, versions[2], True
            )
