"""Reads a target that is no asset, such as `tag:Enemy`, and describes the uses that no GUID shows."""

from typing import Any

from unitycli.analysis.object_locations import Locations
from unitycli.analysis.uses.kind import Target, Use
from unitycli.errors import ToolError, invalid, suggestion
from unitycli.project import Project

_MEMBERS = ("field", "method")
_SORTS = ("tag", "layer", "sorting_layer", "class", *_MEMBERS, "parameter", "package")


def named_target(given: str) -> Target | None:
    """Returns the target for `SORT:NAME`, or None for what can be a path or a GUID."""
    written, colon, name = given.strip().partition(":")
    # A single letter is a drive.
    if not colon or len(written) < 2 or "/" in written or "\\" in written:
        return None
    sort, name = written.lower().replace("-", "_"), name.strip()
    if sort not in _SORTS:
        raise invalid("path", f"'{written}:' is none of {', '.join(_SORTS)}.{suggestion(sort, _SORTS)}")
    if not name or (sort in _MEMBERS and "." not in name):
        raise invalid("path", f"Write it as {sort}:{'Class.name' if sort in _MEMBERS else 'NAME'}.")
    return Target(sort, name)


def describe_uses(project: Project, path: str, uses: list[Use]) -> list[dict[str, Any]]:
    """Gives each use's line and, where it is in a document, its object, component and property."""
    locations = Locations(project, path, {use.document or 0 for use in uses})

    def row(use: Use) -> dict[str, Any]:
        try:
            document = None if use.document is None else project.workspace.parsed(path).file.get(use.document)
            if document:
                return {"line": use.line or document.line_of(use.path), **locations.describe(document, use.path)}
        except ToolError:
            pass  # The line of a damaged file can still be named.
        return {"line": use.line or 1}

    return [row(use) for use in uses]
