"""Reads a target that is no asset, such as `tag:Enemy`."""

from unitycli.analysis.uses.kind import Target
from unitycli.errors import invalid, suggestion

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
