"""Keeps small results from call to call, where the parsed files that they came from are too large to keep."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar, cast

from unitycli.project import Project

T = TypeVar("T")


def version_of(project: Project, path: str) -> int | None:
    """Returns a number that differs after any change to the file.

    It is None if the file is absent, was changed by this call, or is too new for its time stamp to be trusted.
    """
    overlay, place = project.workspace.overlay, project.workspace.layout.place(path)
    if place in overlay.pending or (stamp := overlay.stamp(place)) is None:
        return None
    entry = overlay.entries.get(place)
    is_settled = entry.settled if entry else stamp.is_settled()
    return hash(stamp) if is_settled else None


def sharing() -> Callable[[T], T]:
    """Returns a function that swaps a value for an equal one that it saw lately, so that many rows hold only one."""
    return cast("Callable[[T], T]", lru_cache(1024, typed=True)(lambda value: value))


class Recent(Generic[T]):
    """A cache that drops what was used longest ago once the weights add up to more than `limit`."""

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._items: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: Hashable, value: T, weight: int) -> None:
        if key in self._items:
            self._room += self._items.pop(key)[1]
        self._items[key] = (value, weight)
        self._room -= weight
        while self._room < 0:
            self._room += self._items.popitem(last=False)[1][1]
