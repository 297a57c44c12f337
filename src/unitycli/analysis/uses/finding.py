"""Finds the uses of all kinds in one file, as two derivations for the index."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from unitycli.analysis.guid_search import SNIFFED_BYTES, is_text
from unitycli.analysis.index import Derivation, Lookup, Outline, ProjectIndex
from unitycli.analysis.uses.kind import Kind, SourceFile, Use
from unitycli.analysis.uses.table import KINDS
from unitycli.analysis.visiting import ReportProgress
from unitycli.errors import ToolError
from unitycli.formats.meta_files import guid_in_meta
from unitycli.formats.unityyaml import conflict_line, is_unity_yaml
from unitycli.project import Project


class Facts(Struct, array_like=True, gc=False):
    """What a file's own bytes say. Uses and definitions are listed by the name of their kind."""

    outline: Outline
    uses: dict[str, list[Use]] = {}
    definitions: dict[str, list[str]] = {}


def _facts(lookup: Lookup, path: str) -> Facts:
    start = lookup.project.workspace.head(path, SNIFFED_BYTES)
    if not is_text(start):
        return Facts(Outline(unsearched="binary"))
    if start.startswith(b"version https://git-lfs"):
        return Facts(Outline(unsearched="lfs_pointer"))
    file = SourceFile(path, lookup.project.workspace.read(path) or b"")
    own_guid = guid_in_meta(file.data) if path.endswith(".meta") else ""
    facts = Facts(Outline(is_unity_yaml(start[:16]), conflict_line(file.data) or 0, own_guid=own_guid))
    for kind in KINDS.values():
        if kind.reads and kind.find and kind.reads(path, facts.outline):
            for found in kind.find(file):
                if isinstance(found, Use):
                    facts.uses.setdefault(kind.name, []).append(found)
                else:
                    facts.definitions.setdefault(kind.name, []).append(found.key)
    facts.outline = replace(facts.outline, has_uses=bool(facts.uses))
    return facts


def _keys_of_uses(uses: dict[str, list[Use]]) -> Iterator[tuple[str, str]]:
    return ((f"uses {kind}", use.key) for kind, listed in uses.items() for use in listed)


def _keys_of_facts(facts: Facts) -> Iterator[tuple[str, str]]:
    yield from _keys_of_uses(facts.uses)
    yield from ((f"defines {kind}", key) for kind, keys in facts.definitions.items() for key in keys)


def _deriving_kinds(path: str, outline: Outline) -> list[Kind]:
    return [kind for kind in KINDS.values() if kind.derives_from and kind.derives_from(path, outline)]


def _derived_uses(lookup: Lookup, path: str) -> dict[str, list[Use]]:
    found: dict[str, list[Use]] = {}
    for kind in _deriving_kinds(path, lookup.result(FACTS, path).outline):
        assert kind.derive
        with suppress(ToolError):  # A damaged file has a finding of its own.
            for use in kind.derive(lookup, path):
                found.setdefault(kind.name, []).append(use)
    return found


FACTS: Derivation[Facts] = Derivation(
    name="facts", type=Facts, reads=lambda path, outline: True, compute=_facts, keys=_keys_of_facts
)
DERIVED_USES: Derivation[dict[str, list[Use]]] = Derivation(
    name="derived uses",
    type=dict[str, list[Use]],
    reads=lambda path, outline: bool(_deriving_kinds(path, outline)),
    compute=_derived_uses,
    keys=_keys_of_uses,
)


def uses_in(lookup: Lookup, path: str) -> Iterator[tuple[Kind, Use]]:
    """Yields a file's uses of every kind."""
    for found in (lookup.result(FACTS, path).uses, lookup.result(DERIVED_USES, path)):
        yield from ((KINDS[name], use) for name, uses in found.items() for use in uses)


def project_index(project: Project, report: ReportProgress = lambda progress: None) -> ProjectIndex:
    """Returns the call's view of the index."""
    return ProjectIndex(project, FACTS, report)
