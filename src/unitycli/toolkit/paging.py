"""Cuts a long list of results into pages that fit an agent's context."""

from collections.abc import Iterable
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

from unitycli.toolkit import Inline, arg

# Leaves room for the rest of the answer within 25 KB.
PAGE_BYTES = 22_000

PageSize: TypeAlias = Annotated[int | None, arg("How many to return. A size that is given is never cut.", gt=0)]
Cursor: TypeAlias = Annotated[int, arg("How many to skip; take it from `nextCursor`.", ge=0)]


_Row = TypeVar("_Row")


class Paging(Inline, kw_only=True):
    """Says which part of a long list a result has."""

    total_count: int
    cursor: int
    returned_count: int
    has_more: bool
    next_cursor: Annotated[int | UnsetType, "the `cursor` of the next page"] = UNSET


def fitting(rows: Iterable[_Row], page_size: int | None) -> list[_Row]:
    """Gives all the rows if the caller chose the page size, else as many as fit, and at least one."""
    if page_size is not None:
        return list(rows)
    kept: list[_Row] = []
    room = PAGE_BYTES
    for row in rows:
        room -= len(msgspec.json.encode(row)) + 1
        if room < 0 and kept:
            break
        kept.append(row)
    return kept


def paging(total: int, cursor: int, returned: int) -> Paging:
    end = cursor + returned
    if end < total:
        return Paging(total_count=total, cursor=cursor, returned_count=returned, has_more=True, next_cursor=end)
    return Paging(total_count=total, cursor=cursor, returned_count=returned, has_more=False)
