"""Merges the order of keys, and the edits of a list whose items have none."""

from collections.abc import Container, Hashable, Iterator, Sequence
from typing import TypeAlias, TypeVar

Key = TypeVar("Key", str, int)
# A range of the base, and the range of one side that replaces it.
Edit: TypeAlias = tuple[int, int, int, int]


def interleave(lead: Sequence[Key], follow: Sequence[Key], kept: Container[Key]) -> list[Key]:
    """Keeps the order of `lead`, and puts each key that only `follow` has after its predecessor there."""
    order = [key for key in lead if key in kept]
    placed = set(order)
    after: dict[Key | None, list[Key]] = {}
    predecessor = None
    for key in follow:
        if key in placed:
            predecessor = key
        elif key in kept:
            after.setdefault(predecessor, []).append(key)
    result = after.get(None, [])
    for key in order:
        result.append(key)
        result += after.get(key, ())
    return result


def merged_order(base: list[Key], ours: list[Key], theirs: list[Key], kept: Container[Key]) -> list[Key] | None:
    """Takes the order of the side that reordered, or returns None if both did so differently.

    The result is the same with the sides swapped, so that a merge and a rebase give the same hierarchy.
    """
    shared = set(base).intersection(ours, theirs)
    before, mine, yours = ([key for key in keys if key in shared] for keys in (base, ours, theirs))
    if mine == yours:
        return interleave(max(ours, theirs), min(ours, theirs), kept)
    if before == mine:
        return interleave(theirs, ours, kept)
    return interleave(ours, theirs, kept) if before == yours else None


def is_shifted(base: Sequence[Hashable], side: Sequence[Hashable]) -> bool:
    """Says whether a list of unchanged length has an item at another index than it had."""
    changed = [(old, new) for old, new in zip(base, side, strict=True) if old != new]
    return not {old for old, _ in changed}.isdisjoint(new for _, new in changed)


def edits(base: Sequence[Hashable], side: Sequence[Hashable]) -> list[Edit]:
    """Lists what one side did to a list. Items that were changed in place are one edit each."""
    from difflib import SequenceMatcher

    shorter = min(len(base), len(side))
    head = next((at for at in range(shorter) if base[at] != side[at]), shorter)
    tail = next((at for at in range(shorter - head) if base[-1 - at] != side[-1 - at]), shorter - head)
    found: list[Edit] = []
    matcher = SequenceMatcher(None, base[head : len(base) - tail], side[head : len(side) - tail])
    for tag, *ranges in matcher.get_opcodes():
        start, end, first, last = (head + each for each in ranges)
        if tag == "replace" and end - start == last - first:
            found += ((start + at, start + at + 1, first + at, first + at + 1) for at in range(end - start))
        elif tag != "equal":
            found.append((start, end, first, last))
    return found


def _collide(one: Edit, other: Edit) -> bool:
    """Two edits collide if they overlap, or if they touch and both add items, whose order is then unknown."""
    overlap = one[0] < other[1] and other[0] < one[1]
    both_add = all(last - first > end - start for start, end, first, last in (one, other))
    return overlap or (both_add and one[0] <= other[1] and other[0] <= one[1])


def regions(length: int, ours: list[Edit], theirs: list[Edit]) -> Iterator[tuple[slice, slice, slice]]:
    """Cuts the three lists into matching parts. Edits that collide share a part, and any other has its own."""
    groups: list[list[tuple[Edit, int]]] = []
    for edit, side in sorted([(each, 0) for each in ours] + [(each, 1) for each in theirs]):
        if groups and any(_collide(edit, other) for other, _ in groups[-1]):
            groups[-1].append((edit, side))
        else:
            groups.append([(edit, side)])
    done, shifts = 0, [0, 0]

    def part(end: int, group: list[tuple[Edit, int]]) -> tuple[slice, slice, slice]:
        nonlocal done
        start, done = done, end
        mine, yours = start + shifts[0], start + shifts[1]
        for (low, high, first, last), side in group:
            shifts[side] += last - first - (high - low)
        return slice(start, end), slice(mine, end + shifts[0]), slice(yours, end + shifts[1])

    for group in groups:
        yield part(group[0][0][0], [])
        yield part(max(edit[1] for edit, _ in group), group)
    yield part(length, [])
