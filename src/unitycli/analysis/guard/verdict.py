"""Compares the project before and after a call, as far as the risks of its writes reach."""

from collections.abc import Iterator

from unitycli.analysis.checks.breaking import newly_breaking
from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.checks.pending import FindingsChange, findings_change, moved_and_deleted
from unitycli.analysis.checks.scripts import check_script
from unitycli.analysis.guard import animation, losses
from unitycli.analysis.guard.draft import Draft
from unitycli.analysis.guard.risks import Risk
from unitycli.analysis.own_files import has_hierarchy
from unitycli.analysis.uses.finding import project_index
from unitycli.analysis.visiting import ReportProgress
from unitycli.storage.package_folders import MANIFEST


class Verdict:
    """What a draft breaks (`broken`), and the paths to rename in each clip so that it does not (`renames`)."""

    def __init__(self, draft: Draft, risks: dict[str, Risk], report: ReportProgress, *, is_replay: bool) -> None:
        """An undo or a redo `is_replay`: it must restore exact bytes, so it repairs nothing."""
        self._draft, self._risks, self._is_replay = draft, risks, is_replay
        self._written = {each.path for each in draft.rewrites}
        self._report = report
        self._before, self.after = project_index(draft.before({}), report), project_index(draft.after({}), report)
        self._has_unsaved_scenes = False
        self._taken_from = {path for path, risk in risks.items() if risk is Risk.TAKES_AWAY}
        self._animated = {path for path in risks if has_hierarchy(path) and self.after.project.workspace.exists(path)}
        self._moved: dict[str, str] = {}
        self.renames: dict[str, dict[str, str]] = {}
        found = [*self._in_all_files(), *self._in_scripts(), *self._of_sub_assets(), *self._of_curves()]
        # What a call has made cannot be in a file that was already unreadable, so that does not stop its undo.
        if not is_replay:
            found += losses.unknown_users(self.after, self._taken_from)
        self.broken = sorted(dict.fromkeys(found), key=lambda each: (each.severity == "unknown", each.file))

    def _add_unsaved_scenes(self) -> None:
        """Puts the Editor's unsaved scenes in the place of their files. Call it before asking who uses something."""
        if not self._has_unsaved_scenes and (unsaved := self._draft.unsaved()):
            self._before = project_index(self._draft.before(unsaved), self._report)
            self.after = project_index(self._draft.after(unsaved), self._report)
        self._has_unsaved_scenes = True

    def _in_all_files(self) -> Iterator[Finding]:
        if not {Risk.USERS, Risk.TAKES_AWAY}.intersection(self._risks.values()):
            return
        self._add_unsaved_scenes()
        before, after = self._before, self.after
        change = findings_change(after, since=before)
        self._moved, deleted = moved_and_deleted(before.project, after.project, self._written)
        is_folder = before.project.workspace.is_folder
        self._taken_from |= {path for path in deleted.values() if not (is_folder(path) or path.endswith(".unity"))}
        self._animated |= {each.file for each in change.after if each.rule == "dead_curve"}
        found = [each for each in self._new_in(change) if each.about in deleted or self._is_its_own(each)]
        told = {(each.file, each.about) for each in found} | {(each.file, deleted.get(each.about)) for each in found}
        for each in found:
            is_gone = each.about in deleted
            yield each._replace(message=f"It uses '{deleted[each.about]}', which would be gone.") if is_gone else each
        gone = list(losses.users_of_gone(after, deleted, "broken_reference"))
        yield from (
            each for each in gone if told.isdisjoint((each.file, what) for what in (each.about, deleted[each.about]))
        )
        if MANIFEST in self._risks:
            users = losses.users_of_gone(after, losses.leaving_with_packages(before, after), "missing_package")
            files = {each.file for each in found}
            yield from (each for each in users if each.file not in files)
        for path in self._risks:
            if path.lower().endswith(".prefab"):
                yield from losses.misplaced_instances(before.project, after, path)

    def _new_in(self, change: FindingsChange) -> Iterator[Finding]:
        """Yields the new errors, and the new findings that mean a lost value. Curves are compared apart."""
        yield from (each for each in change.new() if each.severity == "error")
        for each in newly_breaking(change.before, change.after, self._written):
            is_a_doubt_about_new_text = each.severity == "unknown" and each.file in self._written
            if each.rule != "dead_curve" and not is_a_doubt_about_new_text:
                yield each

    def _is_its_own(self, finding: Finding) -> bool:
        """Says whether the call causes a finding. A copy or a restored file only brings along those that it had."""
        path = finding.file
        return (
            path.lower().endswith(".cs") or path in self._moved.values() or self._before.project.workspace.exists(path)
        )

    def _in_scripts(self) -> Iterator[Finding]:
        if {Risk.USERS, Risk.TAKES_AWAY}.intersection(self._risks.values()):
            return
        for path in (path for path, risk in self._risks.items() if risk is Risk.ITSELF):
            if after := list(check_script(self.after.lookup, path)):
                yield from self._new_in(FindingsChange(list(check_script(self._before.lookup, path)), after))

    def _of_sub_assets(self) -> Iterator[Finding]:
        for path in (path.removesuffix(".meta") for path, risk in self._risks.items() if risk is Risk.SUB_ASSETS):
            if lost := losses.lost_sub_assets(self._before.project, self.after.project, path):
                self._add_unsaved_scenes()
                self._taken_from.add(path)
                yield from losses.users_of_sub_assets(self.after, path, lost)

    def _of_curves(self) -> Iterator[Finding]:
        former = {new: old for old, new in self._moved.items()}
        before, after = self._before.lookup, self.after.lookup
        paths = sorted(self._animated)
        lost = [each for path in paths for each in animation.lost_curves(before, after, path, former.get(path, path))]
        if lost and not self._is_replay:
            self._add_unsaved_scenes()
            self.renames = animation.renames_for(self.after, lost)
            # A file that cannot be searched may play the clips too.
            if any(losses.unknown_users(self.after, self.renames)):
                self.renames = {}
        yield from (each.finding for each in lost if each.clip not in self.renames)
