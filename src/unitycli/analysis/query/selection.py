"""Picks objects across all scenes and prefabs."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from unitycli.analysis.own_files import hierarchy_files
from unitycli.analysis.path_arguments import asset_path
from unitycli.analysis.query.classes import ClassFilter
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.errors import ToolError, not_found
from unitycli.project import GameObject, Hierarchy, Project, UnityObject


class ObjectSelector(NamedTuple):
    """The conditions that an object must all meet. In a pattern, `*` is any text and `?` any one character."""

    files: Sequence[str] = ()
    path: str | None = None
    name: str | None = None
    components: Sequence[str] = ()
    tag: str | None = None
    layer: int | None = None
    own_only: bool = False


class Match(NamedTuple):
    """An object that was selected, and the hierarchy that it is in."""

    hierarchy: Hierarchy
    obj: UnityObject  # a component if the selector names any, else the GameObject


def last_changed(match: Match) -> tuple[str, int]:
    """Returns the file and key of the object in the outermost file that defines it or overrides any of its values."""
    path, obj = match.hierarchy.path, match.obj
    while obj.instance and obj.source and not obj.instance.overrides_of(obj):
        path, obj = obj.instance.source_path, obj.source
    return path, obj.key


def matches_pattern(text: str, pattern: str) -> bool:
    """Compares without regard to case. Brackets stand for themselves, as in `[Managers]` and `Slot[1]`."""
    return fnmatchcase(text.casefold(), pattern.casefold().replace("[", "[[]"))


def chosen_files(project: Project, patterns: Sequence[str]) -> list[str]:
    """Lists the project's own scenes and prefabs that match any pattern; without patterns, all of them.

    A pattern is a file, a folder, or a path or file name with wildcards. One that matches nothing is an error.
    """
    everything = hierarchy_files(project)
    chosen: set[str] = set()
    for given in patterns:
        pattern = given.strip().replace("\\", "/").replace("**/", "*")
        if not set(pattern) & set("*?"):
            pattern = asset_path(project, given) or pattern
        found = [
            path
            for path in everything
            if any(matches_pattern(path, form) for form in (pattern, f"{pattern}/*", f"*/{pattern}"))
        ]
        if not found:
            raise not_found(f"No scene or prefab of the project matches '{given}'.", parameter="files")
        chosen.update(found)
    return sorted(chosen) if patterns else everything


class ObjectSelection:
    """Iterates over the objects that a selector picks.

    Files that cannot be read are left out, and put in `unreadable`.
    """

    def __init__(self, project: Project, selector: ObjectSelector, report: ReportProgress) -> None:
        self._project, self._selector, self._report = project, selector, report
        self._is_wanted: Callable[[str], bool] = cache(self._is_wanted_class)
        self._seen_classes: set[str] = set()
        self.paths = chosen_files(project, selector.files)
        self.unreadable: dict[str, str] = {}

    def __iter__(self) -> Iterator[Match]:
        classes = ClassFilter(self._project, self._is_wanted)
        for path in visit(self._project, self.paths, "Searching", self._report):
            if self._selector.components and not classes.may_hold(path):
                continue
            try:
                hierarchy = self._project.hierarchy(path)
            except ToolError as error:
                if error.code != "unreadable_asset":
                    raise
                self.unreadable[path] = error.message
                continue
            yield from (Match(hierarchy, obj) for obj in self._in_hierarchy(hierarchy))
        # A misspelt class must not look like a search that found nothing.
        for name in set(self._selector.components) - self._seen_classes:
            self._project.types.component(name)

    def _in_hierarchy(self, hierarchy: Hierarchy) -> Iterator[UnityObject]:
        selector, type_name = self._selector, self._project.type_name
        for target in hierarchy.walk():
            if not self._fits(target):
                continue
            parts: Sequence[UnityObject] = [target]
            if selector.components:
                parts = [part for part in target.components if self._is_wanted(type_name(part))]
            parts = [part for part in parts if not (selector.own_only and part.instance)]
            if parts and self._is_at_path(hierarchy, target):
                yield from parts

    def has_owner_of(self, match: Match) -> bool:
        """Says whether the match's GameObject fits the selector, whichever file it is in."""
        owner = match.obj.owner
        return owner is not None and self._fits(owner) and self._is_at_path(match.hierarchy, owner)

    def _is_at_path(self, hierarchy: Hierarchy, target: GameObject) -> bool:
        return self._selector.path is None or matches_pattern(hierarchy.path_of(target), self._selector.path.strip("/"))

    def _fits(self, target: GameObject) -> bool:
        selector = self._selector
        return (
            (selector.name is None or matches_pattern(target.name, selector.name))
            and (selector.tag is None or target.tag.casefold() == selector.tag.casefold())
            and (selector.layer is None or target.layer == selector.layer)
        )

    def _is_wanted_class(self, class_name: str) -> bool:
        spellings = (class_name.casefold(), class_name.rpartition(".")[2].casefold())
        names = [
            name
            for name in self._selector.components
            if name.casefold() in spellings or self._project.types.is_a(class_name, name)
        ]
        self._seen_classes.update(names)
        return bool(names)
