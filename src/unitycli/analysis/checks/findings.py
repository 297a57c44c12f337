"""One thing that a check has found."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeAlias

from unitycli.analysis.places import Places
from unitycli.analysis.survey import Report, visit
from unitycli.editor.files.editor import FilesEditor
from unitycli.errors import ToolError
from unitycli.unityyaml import Path

Severity: TypeAlias = Literal["error", "warning", "unknown", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "unknown", "note")


class Finding(NamedTuple):
    severity: Severity
    rule: str
    file: str
    line: int  # 0 if it is to be looked up from `document` and `path`
    message: str
    # The fileID of the document, and the place in it. They are put into words only for the findings that are shown.
    document: int | None = None
    path: Path = ()
    about: str = ""  # the GUID of the other asset that it concerns


def present(files: FilesEditor, findings: Iterable[Finding], report: Report) -> Iterator[dict[str, Any]]:
    runs = [list(run) for _, run in groupby(findings, key=attrgetter("file"))]
    for path, run in zip(visit(files, [run[0].file for run in runs], "Naming objects", report), runs, strict=True):
        yield from map(partial(_row, files, Places(files, path)), run)


def _row(files: FilesEditor, places: Places, finding: Finding) -> dict[str, Any]:
    row = {"severity": finding.severity, "rule": finding.rule, "file": finding.file, "line": finding.line or 1}
    if finding.document is not None:
        with suppress(ToolError):
            document = files.workspace.parsed(finding.file).file[finding.document]
            row["line"] = finding.line or document.line_of(finding.path)
            row |= places.describe(document, finding.path)
    return {**row, "message": finding.message}
