"""What a check finds, and how findings are put into words."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from unitycli.analysis.kept_results import sharing
from unitycli.analysis.object_locations import Locations
from unitycli.analysis.uses.kind import Severity as Severity
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import PropertyPath
from unitycli.project import Project
from unitycli.storage.file_cache import give_back

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "unknown", "note")
_LONG_LIST = 1000


class Finding(NamedTuple):
    """One fault, or one thing that could not be judged, in one file."""

    severity: Severity
    rule: str
    file: str
    line: int  # 0 if it is to be looked up from `document` and `path`
    message: str
    # The fileID of the document, and the property in it. They are put into words only for the findings that are shown.
    document: int | None = None
    path: PropertyPath = ()
    about: str = ""  # what else it concerns: the GUID of an asset, or a name. Findings with one cause have the same.


def present(project: Project, findings: Sequence[Finding], report: ReportProgress) -> list[dict[str, Any]]:
    """Returns a row for each finding, in the same order, that names its line, object, component and property."""
    by_file: dict[str, list[int]] = {}
    for index, finding in enumerate(findings):
        by_file.setdefault(finding.file, []).append(index)
    rows: list[dict[str, Any]] = [{}] * len(findings)
    shared = sharing()
    for path in visit(project, sorted(by_file), "Naming objects", report):
        locations = Locations(project, path, {findings[index].document or 0 for index in by_file[path]})
        for index in by_file[path]:
            rows[index] = {key: shared(value) for key, value in _row(project, locations, findings[index]).items()}
        del locations  # so that its hierarchy can go before the next is built
    if len(rows) > _LONG_LIST:
        give_back()
    return rows


def _row(project: Project, locations: Locations, finding: Finding) -> dict[str, Any]:
    row = {"severity": finding.severity, "rule": finding.rule, "file": finding.file, "line": finding.line or 1}
    if finding.document is not None:
        with suppress(ToolError):
            document = project.workspace.parsed(finding.file).file[finding.document]
            row["line"] = finding.line or document.line_of(finding.path)
            row |= locations.describe(document, finding.path)
    return {**row, "message": finding.message}
