"""Pages of results that fit an agent's context."""

from collections.abc import Iterable
from typing import Annotated, Any, TypeAlias

import msgspec

from unitycli.toolkit import Result, arg

# Leaves room for the rest of the answer within 25 KB.
PAGE_BYTES = 22_000

PageSize: TypeAlias = Annotated[int | None, arg("How many to return. A size that is given is never cut.", gt=0)]
Cursor: TypeAlias = Annotated[int, arg("How many to skip; take it from `nextCursor`.", ge=0)]


def fitting(rows: Iterable[Any], page_size: int | None) -> list[Any]:
    """All the rows if the caller chose the page size; else as many as fit, and at least one."""
    if page_size is not None:
        return list(rows)
    kept: list[Any] = []
    room = PAGE_BYTES
    for row in rows:
        room -= len(msgspec.json.encode(row)) + 1
        if room < 0 and kept:
            break
        kept.append(row)
    return kept


def page_facts(total: int, cursor: int, returned: int) -> Result:
    facts: Result = {"totalCount": total, "cursor": cursor, "returnedCount": returned}
    facts["hasMore"] = cursor + returned < total
    if facts["hasMore"]:
        facts["nextCursor"] = cursor + returned
    return facts
