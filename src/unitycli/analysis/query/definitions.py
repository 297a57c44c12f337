"""Finds where an object's values are defined, and which overrides hide them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from unitycli.analysis.index import ProjectIndex
from unitycli.analysis.own_files import has_hierarchy, is_writable
from unitycli.analysis.query.selection import Match
from unitycli.analysis.uses.finding import FACTS
from unitycli.analysis.uses.guids import GUID
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import paths_overlap
from unitycli.project import Project


class Address(NamedTuple):
    """Names an object across edits, which rebuild the hierarchies that depend on the edited file."""

    file: str
    key: int


def levels(match: Match) -> list[Address]:
    """Lists the object's address in its own file, then in each prefab that it comes through."""
    found = [Address(match.hierarchy.path, match.obj.key)]
    for level in match.obj.levels():
        if level.instance and level.source and level.instance.kind == "prefab":
            found.append(Address(level.instance.source_path, level.source.key))
    return found


def definition(project: Project, match: Match, fits: Callable[[Address], bool]) -> Address | None:
    """Returns the innermost level that can be written. One in a downloaded package cannot.

    The way in ends where the object no longer `fits`: a change there would reach instances that were not asked for.
    """
    own, *inner = levels(match)
    for level in reversed([own, *takewhile(fits, inner)]):
        if is_writable(project, level.file):
            return level
    return None


def find(project: Project, address: Address) -> Match:
    """Returns the object at an address, as its file is now."""
    hierarchy = project.hierarchy(address.file)
    return Match(hierarchy, hierarchy.objects[address.key])


def masks(index: ProjectIndex, properties: Mapping[Address, Sequence[str]], report: ReportProgress) -> list[Address]:
    """Lists the objects, anywhere in the project, that override these serialized properties; the innermost first."""
    project = index.project
    users = _built_on(index, {address.file for address in properties if has_hierarchy(address.file)})
    fields = {path.partition(".")[0].encode() for paths in properties.values() for path in paths}
    found: list[tuple[int, Address]] = []
    for path in visit(project, sorted(users), "Looking for overrides", report):
        text = project.workspace.read(path) or b""
        try:
            if any(b"propertyPath: " + quote + field in text for field in fields for quote in (b"", b"'")):
                found += _masks_in(project, path, properties)
        except ToolError as error:
            project.warn(f"Overrides in '{path}' were not looked at. {error.message}")
    return [address for _, address in sorted(found)]


def _built_on(index: ProjectIndex, prefabs: set[str]) -> set[str]:
    """Returns the scenes and prefabs that use these prefabs, directly or through others."""
    users: set[str] = set()
    while True:
        guids = {index.project.database.guid_of(path) for path in prefabs} - {""}
        fresh = set(filter(has_hierarchy, index.having(FACTS, f"uses {GUID.name}", guids))) - users
        if not fresh:
            return users
        users |= fresh
        prefabs = {path for path in fresh if path.lower().endswith(".prefab")}


def _masks_in(
    project: Project, path: str, properties: Mapping[Address, Sequence[str]]
) -> Iterator[tuple[int, Address]]:
    """Yields one file's overriding objects, each after the number of prefabs that it comes through."""
    hierarchy = project.hierarchy(path)
    for instance in hierarchy.instances.values():
        for source_id, overrides in instance.overrides.items():
            if member := instance.member(source_id):
                here, *inner = levels(Match(hierarchy, member))
                names = [name for level in inner for name in properties.get(level, ())]
                if any(paths_overlap(name, other) for name in names for other in overrides):
                    yield len(inner), here
