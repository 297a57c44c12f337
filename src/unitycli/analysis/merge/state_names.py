"""Finds the states of an Animator Controller that have one name only since the merge."""

from collections.abc import Iterator

from unitycli.analysis.merge.entries import child, inline_value
from unitycli.analysis.merge.structure import Structure
from unitycli.analysis.merge.versions import header_and_body
from unitycli.formats.lazy_regex import lazy_regex

_MACHINE = 1107
_CHILD = lazy_regex(r"\n    m_(State|StateMachine): \{fileID: (-?\d+)\}")
_TRANSITIONS = (1101, 1109)


def namesakes(version: Structure) -> Iterator[tuple[int, int]]:
    """Yields the pairs of states, or of machines, that share a name in one machine."""
    for machine in (key for key, links in version.links.items() if links.class_id == _MACHINE):
        first_by_name: dict[tuple[str, str], int] = {}
        listed = ((kind, int(file_id)) for kind, file_id in _CHILD.findall(version.documents[machine]))
        for kind, file_id in sorted(each for each in listed if each[1] in version.documents):
            name = inline_value(child(header_and_body(version.documents[file_id])[1], "m_Name"))
            if (first := first_by_name.setdefault((kind, name), file_id)) != file_id:
                yield first, file_id


def with_its_parts(side: Structure, other: Structure, node: int) -> list[int]:
    """Lists a state or machine that only `side` has, with what is in it and the transitions that lead to those."""
    own = side.documents.keys() - other.documents.keys()
    parts = [node]
    for file_id in parts:
        is_transition = side.links[file_id].class_id in _TRANSITIONS
        parts += [] if is_transition else sorted((side.links[file_id].uses & own).difference(parts))
    transitions = (each for each in sorted(own.difference(parts)) if side.links[each].class_id in _TRANSITIONS)
    return parts + [each for each in transitions if not side.links[each].uses.isdisjoint(parts)]
