"""Works out from two versions of scripts what was renamed, and writes the `project migrate` command for it."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.git_history import Repository
from unitycli.analysis.guard.draft import Draft
from unitycli.analysis.index import ProjectIndex
from unitycli.analysis.uses.classes import BASE_KIND, simple_name
from unitycli.errors import ToolError
from unitycli.formats.csharp import FieldDeclaration, TypeDeclaration, declarations
from unitycli.formats.lazy_regex import lazy_regex

T = TypeVar("T")
# The option that mends the findings of each rule.
_OPTIONS = {
    "stale_field": "field",
    "missing_method": "method",
    "missing_event_method": "method",
    "missing_class": "class",
}
_COMMITS_SEARCHED = 10
_STORED_MARKS = ("SerializeField", "SerializeReference")
_MOVED = lazy_regex(r"It holds a (\S+) of the assembly ([\w. -]+), but that class is now in ([\w. -]+?)\. ")


class Rename(Struct, frozen=True):
    option: str
    old: str  # the simple name, which a finding has in its message
    text: str  # the option's value


def _pairs(
    old: Sequence[T], new: Sequence[T], name: Callable[[T], str], *traits: Callable[[T], Hashable]
) -> list[tuple[T, T]]:
    """Pairs what has gone with what has come, wherever only those two share a trait. Earlier traits decide first."""
    old_names, new_names = set(map(name, old)), set(map(name, new))
    gone, come = [each for each in old if name(each) not in new_names], [x for x in new if name(x) not in old_names]
    found = []
    for trait in traits:
        for value in dict.fromkeys(map(trait, gone)):
            left, right = ([each for each in side if trait(each) == value] for side in (gone, come))
            if len(left) == len(right) == 1:
                found.append((left[0], right[0]))
                gone.remove(left[0])
                come.remove(right[0])
    return found


def _stored(declared: TypeDeclaration) -> list[FieldDeclaration]:
    return [
        field
        for field in declared.fields
        if ("public" in field.modifiers and not field.is_property)
        or any(each.name in _STORED_MARKS for each in field.attributes)
    ]


def _of_members(old: TypeDeclaration, new: TypeDeclaration) -> Iterator[Rename]:
    before, after = _stored(old), _stored(new)
    places = {id(each): at for side in (before, after) for at, each in enumerate(side)}
    fields = _pairs(before, after, lambda x: x.name, lambda x: x.type, lambda x: (x.type, places[id(x)]))
    methods = _pairs(
        old.methods, new.methods, lambda x: x.name, lambda x: (x.returns, *(each.type for each in x.parameters))
    )
    setters = _pairs(old.properties, new.properties, lambda x: x.name, lambda x: (x.type, x.has_setter))
    names = [
        *(("field", was.name, now.name) for was, now in fields),
        *(("method", was.name, now.name) for was, now in methods),
        *(("method", f"set_{was.name}", f"set_{now.name}") for was, now in setters),
    ]
    return (Rename(option, was, f"{new.full_name}.{was}={now}") for option, was, now in names)


def renames_between(old: Iterable[bytes], new: Iterable[bytes]) -> Iterator[Rename]:
    """Compares the old and the new text of some scripts. A class may have moved from one to another."""
    before, after = ([each for data in side for each in declarations(data).walk()] for side in (old, new))
    classes = _pairs(
        before,
        after,
        lambda each: each.full_name,
        lambda each: each.name,
        lambda each: (each.kind, each.bases, *(field.name for field in each.fields)),
        lambda each: (each.kind, each.bases, *(field.type for field in each.fields)),
    )
    for was, now in classes:
        to_global = "." if was.namespace and not now.namespace else ""
        yield Rename("class", was.name, f"{was.full_name}={to_global}{now.full_name}")
    kept = [(was, now) for was in before for now in after if was.full_name == now.full_name]
    for was, now in (*kept, *classes):
        yield from _of_members(was, now)


def _explains(rename: Rename, finding: Finding) -> bool:
    return _OPTIONS[finding.rule] == rename.option and rename.old in re.findall(r"\w+", finding.message)


def _command(renames: Iterable[Rename], findings: list[Finding]) -> str:
    """Gives the command for those renames that explain a finding; empty if none does."""
    options = [f"--{x.option} {x.text}" for x in renames if any(_explains(x, finding) for finding in findings)]
    for moved in filter(None, (_MOVED.match(each.message) for each in findings)):
        options.append(f'--class "{moved[1]}, {moved[2]}={moved[1]}, {moved[3]}"')
    return " ".join(["project migrate", *dict.fromkeys(options)]) if options else ""


def _mendable(findings: Iterable[Finding]) -> list[Finding]:
    """Keeps one finding for each cause that a migration could mend."""
    return list(
        {each.message: each for each in findings if each.rule in _OPTIONS and each.severity != "unknown"}.values()
    )


def command_for_draft(draft: Draft, findings: Iterable[Finding]) -> str:
    """Gives the command that would mend what a call's script edits break; empty if they show no rename."""
    mendable, overlay = _mendable(findings), draft.project.workspace.overlay
    scripts = [each for each in draft.rewrites if each.path.lower().endswith(".cs")] if mendable else []
    old = [bytes(overlay.rope_of(each.old) or b"") for each in scripts]
    new = [bytes(overlay.rope_of(each.new) or b"") for each in scripts]
    return _command(renames_between(old, new), mendable)


def command_from_history(index: ProjectIndex, findings: list[Finding], listed: list[Finding], since: str) -> str:
    """Gives the command for the renames that Git shows since a revision; empty if there are none, or no Git.

    Old stale fields are common, so only the scripts of their classes are compared. If such a finding is among those
    `listed`, all changed scripts are, and then those of the last commits.
    """
    is_thorough = bool(_mendable(listed))
    mendable, workspace = _mendable(findings), index.project.workspace
    repository, found = Repository(workspace.root), list[Rename]()
    revisions = [since, *(f"HEAD~{count}" for count in range(1, _COMMITS_SEARCHED + 1) if is_thorough)]
    with suppress(ToolError):
        for name in revisions:
            unexplained = [each for each in mendable if not any(_explains(rename, each) for rename in found)]
            if not unexplained:
                break
            revision = repository.span(name, "since")[0]
            paths = repository.changed(revision) if is_thorough else _scripts_of(index, unexplained)
            paths = [path for path in paths if path.lower().endswith(".cs")]
            versions = zip(repository.contents(revision, paths), map(workspace.read, paths), strict=True)
            changed = [(old or b"", new or b"") for old, new in versions if old != new]
            renames = renames_between((old for old, _ in changed), (new for _, new in changed))
            found += [each for each in renames if any(_explains(each, finding) for finding in unexplained)]
    return _command(found, mendable)


def _scripts_of(index: ProjectIndex, findings: list[Finding]) -> list[str]:
    classes = {simple_name(each.about.rpartition(" ")[2].rpartition(".")[0]) for each in findings}
    return sorted({path for name in classes for path in index.lookup.definers(BASE_KIND, name)})
