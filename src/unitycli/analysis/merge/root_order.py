"""Numbers siblings again after a merge. Before Unity 2022.3, each keeps its index among them in `m_RootOrder`."""

import re
from collections.abc import Sequence
from itertools import pairwise

from unitycli.analysis.merge.orders import merged_order
from unitycli.analysis.merge.structure import Fault, Structure
from unitycli.formats.lazy_regex import lazy_regex

_ROOT_ORDER = lazy_regex(r"m_RootOrder(?:(?<=\n  m_RootOrder): |(?<=Path: m_RootOrder)\n +value: )(-?\d{1,9})\n")


def _stored(document: str) -> re.Match[str] | None:
    """Finds the number. An instance that has several has left-over ones, and it is unknown which counts."""
    found = list(_ROOT_ORDER.finditer(document))
    return found[0] if len(found) == 1 else None


def _numbers(structure: Structure, parent: int) -> dict[int, int]:
    """Returns the numbers of a parent's children, lowest first."""
    stored = ((each, _stored(structure.documents[each])) for each in structure.children.get(parent, ()))
    return dict(sorted(((each, int(found[1])) for each, found in stored if found), key=lambda pair: pair[::-1]))


def renumbered(merged: Structure, versions: Sequence[Structure]) -> tuple[dict[int, str], set[Fault]]:
    """Returns the documents whose number has to change, and a fault for each order that the sides dispute."""
    changed: dict[int, str] = {}
    faults: set[Fault] = set()
    for parent, children in merged.children.items():
        if len(children) < 2 or any(_are_from(side, merged, parent) for side in versions[1:]):
            continue
        numbers = _numbers(merged, parent)
        base, ours, theirs = (_numbers(each, parent) for each in versions)
        if len(numbers) < 2 or any(len(set(side.values())) < len(side) for side in (ours, theirs)):
            continue  # Unity itself has not kept these up.
        if numbers in (ours, theirs):
            continue
        links = merged.links.get(parent)
        first, order = 0, [merged.node(each) for each in links.listed] if links else []
        if not order:
            found = merged_order(list(base), list(ours), list(theirs), numbers)
            if found is None:
                faults.update(("order", one, other) for one, other in pairwise(numbers))
            # Under a part of a prefab instance, the prefab's own children come first.
            first, order = min(numbers.values()) if parent else 0, found or list(numbers)
        if all(one < other for one, other in pairwise(numbers[each] for each in order if each in numbers)):
            continue
        for number, file_id in enumerate(order, first):
            if numbers.get(file_id, number) != number and (stored := _stored(merged.documents[file_id])):
                changed[file_id] = f"{stored.string[: stored.start(1)]}{number}{stored.string[stored.end(1) :]}"
    return changed, faults


def _are_from(side: Structure, merged: Structure, parent: int) -> bool:
    family = (parent, *merged.children[parent])
    return all(side.documents.get(each) == merged.documents.get(each) for each in family)


def without_root_order(document: str) -> str:
    return _ROOT_ORDER.sub(lambda found: found[0].replace(f" {found[1]}\n", " 0\n"), document)
