"""Runs all checks on the whole project or a part of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from unitycli.analysis.checks.contents import FileCheck, SyntaxCheck
from unitycli.analysis.checks.findings import SEVERITIES, Finding, Severity
from unitycli.analysis.checks.metas import check_guids, check_metas
from unitycli.analysis.checks.rules import RULES
from unitycli.analysis.checks.targets import ReferenceTargets, former_guids
from unitycli.analysis.git_history import Repository
from unitycli.analysis.guid_search import FileGuids
from unitycli.analysis.index import Derivation
from unitycli.analysis.kept_results import sharing
from unitycli.analysis.own_files import has_hierarchy, own_roots
from unitycli.analysis.references.index import ReferenceIndex
from unitycli.analysis.uses.finding import project_index
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.engine.asset_names import is_asset_path
from unitycli.errors import ToolError
from unitycli.project import Project

_BUILD_SETTINGS = "ProjectSettings/EditorBuildSettings.asset"
_UNSEARCHED = {
    "binary": "It is saved as binary, so it was not checked.",
    "lfs_pointer": "It is a Git LFS pointer, so it was not checked. Download it with `git lfs pull`.",
    "too_large": "It is larger than 1 GB, so it was not checked.",
    "unreadable": "It could not be opened, so it was not checked. Look at its permissions.",
}


def _may_have_faults(path: str, contents: FileGuids) -> bool:
    is_structured = contents.is_yaml or has_hierarchy(path) or (path.endswith(".meta") and contents.guids)
    return bool(is_structured or contents.conflict or contents.unsearched)


class ProjectCheck:
    """One run of all checks. It covers the whole project unless it is limited first."""

    def __init__(self, project: Project, report: ReportProgress, since: str) -> None:
        self._project, self._report, self._since = project, report, since
        self._index = ReferenceIndex(project, report)
        self.targets = ReferenceTargets(project, since)
        self._syntax = SyntaxCheck()
        # The assets and folders to check; None for all.
        self._chosen: set[str] | None = None
        # Other files are checked only for what they have to do with these.
        self._guids: set[str] = set()
        self.file_count = 0

    def limit_to(self, paths: Sequence[str]) -> None:
        """Adds these files and folders to the part that is checked."""
        self._chosen = (self._chosen or set()) | {path.removesuffix(".meta") for path in paths}

    def limit_to_changes(self) -> None:
        """Adds the files that Git shows as changed to the part that is checked."""
        repository = Repository(self._project.root)
        revision = repository.revision(self._since, "since")
        changed = repository.changed(revision)
        self.limit_to([self._project.workspace.layout.asset_path(place) for place in changed])
        self._guids.update(former_guids(repository, revision, changed))

    def run(self) -> list[Finding]:
        """Returns the findings, the worst first. A limited check also finds what its part has broken in other files."""
        part = None if self._chosen is None else dict(self._index.within(self._chosen))
        # The whole index is gone through several times, since a copy with full paths would be as large again.
        chosen = self._index if part is None else part.items()
        self.file_count = sum(not path.endswith(".meta") for path, _ in chosen)
        tops = own_roots(self._project) if self._chosen is None else self._chosen
        findings = list(check_metas(self._project, self._index, tops, chosen))
        findings += check_guids(self._project, chosen, self._is_chosen)
        paths = [path for path, contents in chosen if _may_have_faults(path, contents)]
        if part is not None:
            paths += (path for path in self._affected(part) if path not in part)
        shared = sharing()
        for path in visit(self._project, sorted(paths), "Checking", self._report):
            found = self._check_file(path, self._index.get(path) or FileGuids())
            findings += (
                each._replace(message=shared(each.message), path=shared(each.path))
                for each in found
                if part is None or path in part or each.about in self._guids
            )
        index = project_index(self._project, self._report)
        for rule in RULES:
            chooser = Derivation[None](name="", type=None, reads=rule.reads, compute=lambda lookup, path: None)
            for path in filter(self._is_chosen, index.files(chooser)):
                with suppress(ToolError):
                    findings += rule.check(index.lookup, path)
        findings += self._build_scenes()
        return sorted(findings, key=lambda each: (SEVERITIES.index(each.severity), each.file, each.line))

    def _is_chosen(self, path: str) -> bool:
        if self._chosen is None:
            return True
        path = path.removesuffix(".meta")
        while path and path not in self._chosen:
            path = path.rpartition("/")[0]
        return bool(path)

    def _affected(self, chosen: dict[str, FileGuids]) -> list[str]:
        """Lists the users of the chosen assets, and what is built on those: a script can come through a prefab."""
        owned = (
            (meta.removesuffix(".meta"), contents.own_guid) for meta, contents in chosen.items() if contents.own_guid
        )
        self._guids.update(guid for path, guid in owned if self.targets.can_fail_its_users(path, guid))
        self._guids.discard("")
        reached = set(self._guids)
        while True:
            users = self._index.users(reached)
            built_on = {self._project.database.guid_of(path) for path in users if has_hierarchy(path)} - {""}
            if built_on <= reached:
                return users
            reached |= built_on

    def _check_file(self, path: str, contents: FileGuids) -> Iterator[Finding]:
        if contents.conflict:
            yield Finding("error", "conflict_markers", path, contents.conflict, "It has an unresolved merge conflict.")
        elif contents.unsearched:
            yield Finding("unknown", "not_checked", path, 1, _UNSEARCHED[contents.unsearched])
        elif _may_have_faults(path, contents):
            try:
                yield from FileCheck(self._project, self.targets, self._syntax, path).run()
            except ToolError as error:
                details = error.details if isinstance(error.details, dict) else {}
                # A source that cannot be read has a finding of its own.
                if details.get("path", path) == path:
                    yield Finding("error", "unreadable_file", path, details.get("line") or 1, error.message)

    def _build_scenes(self) -> Iterator[Finding]:
        workspace = self._project.workspace
        try:
            scenes = self._project.settings.build_scenes()
        except ToolError:
            return  # The settings file has a finding of its own.
        for index, scene in enumerate(scenes):
            if is_asset_path(scene.path) and workspace.exists(scene.path):
                continue
            if self._is_chosen(_BUILD_SETTINGS) or self._is_chosen(scene.path):
                severity: Severity = "error" if scene.enabled else "warning"
                if any(scene.path.startswith(f"Packages/{name}/") for name in self.targets.absent_packages):
                    severity = "unknown"
                line = workspace.parsed(_BUILD_SETTINGS).file.main.line_of(("m_Scenes", index, "path"))
                message = f"The build scene '{scene.path}' is not on disk. Restore it, or take it out of the build."
                yield Finding(severity, "missing_build_scene", _BUILD_SETTINGS, line, message)
