"""Merges three files on disk, as Git asks of a merge driver."""

import os
from functools import cache
from typing import TYPE_CHECKING, Any

from unitycli.analysis.merge import markers
from unitycli.analysis.merge.files import merge
from unitycli.analysis.merge.versions import Unmergeable
from unitycli.errors import ToolError, not_found
from unitycli.protocol.location import is_project

if TYPE_CHECKING:
    from unitycli.analysis.merge.naming import FindAsset
    from unitycli.project import Project

_MAX_FILE_BYTES = 1 << 30


def merge_files(base: str, ours: str, theirs: str, output: str, path: str) -> dict[str, Any]:
    """Writes the merge to `output`, and returns its conflicts and warnings. `path` is the file's real path."""
    try:
        merged = merge(_read(base), _read(ours), _read(theirs))
    except Unmergeable as cause:
        remedy = "Nothing was written. Take one side whole, with `git checkout --ours` or `--theirs`."
        raise ToolError("unreadable_asset", f"The file cannot be merged: {cause}. {remedy}") from None
    _write(output, merged.data)
    hunks = markers.hunks_by_conflict(merged.pieces)
    if not (hunks or merged.twins):
        return {"conflicts": [], "warnings": []}
    from unitycli.analysis.merge.naming import Names

    names = Names(merged.versions, _finder_around(path))
    rows = [names.describe(conflict, its) for conflict, its in hunks.items()]
    twins = (names.locate(each) for each in merged.twins)
    return {
        "conflicts": rows,
        "warnings": [f"Both sides added a {kind} to '{obj}'. Both are kept." for obj, kind in twins],
    }


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > _MAX_FILE_BYTES:
                raise Unmergeable(f"'{path}' is larger than {_MAX_FILE_BYTES >> 20} MB")
            return file.read()
    except OSError as error:
        raise not_found(f"'{path}' cannot be read: {error.strerror}.") from None


def _write(path: str, data: bytes) -> None:
    """Replaces a file in one step, so that a full disk does not destroy our version."""
    real = os.path.realpath(path)
    draft = f"{real}.{os.urandom(4).hex()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            draft = path  # such as /dev/stdout
        with open(draft, "wb") as file:
            file.write(data)
        if draft != path:
            if os.path.exists(real):
                os.chmod(draft, os.stat(real).st_mode)
            os.replace(draft, real)
    except OSError as error:
        if draft != path and os.path.exists(draft):
            os.remove(draft)
        raise ToolError("tool_execution_failed", f"'{path}' cannot be written: {error.strerror}.") from None


def asset_finder(project: "Project") -> "FindAsset":
    @cache
    def find(guid: str) -> tuple[str, bytes] | None:
        try:
            path = project.database.path_of(guid)
            return (path, project.workspace.read(path) or b"" if path.endswith(".prefab") else b"") if path else None
        except (ToolError, OSError):
            return None  # A name is a help, and no reason to fail.

    return find


def _finder_around(path: str) -> "FindAsset":
    folder = os.path.abspath(path)
    while not is_project(folder):
        folder, name = os.path.split(folder)
        if not name:
            return lambda guid: None
    from pathlib import Path

    from unitycli.project import Project, ProjectCaches

    return asset_finder(Project(ProjectCaches(Path(folder)), []))
