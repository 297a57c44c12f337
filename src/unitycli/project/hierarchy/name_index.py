"""Finds the GameObjects of a hierarchy by name, everywhere or among the children of one parent."""

from bisect import bisect_left, insort
from collections.abc import Callable
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

_index = attrgetter("index")


class _Child(Protocol):
    name: str
    index: int  # among its siblings


Child = TypeVar("Child", bound=_Child)


class NameIndex(Generic[Child]):
    """Builds each table when it is first asked for. From then on it must be told of every change."""

    def __init__(self) -> None:
        self._everywhere: dict[str, dict[Child, None]] | None = None
        self._by_parent: dict[Child | None, dict[str, list[Child]]] = {}

    def everywhere(self, name: str, walk: Callable[[], list[Child]]) -> list[Child]:
        """Gives all objects of that name, in no particular order. `walk` lists the whole hierarchy."""
        if self._everywhere is None:
            self._everywhere = {}
            for each in walk():
                self._everywhere.setdefault(each.name, {})[each] = None
        return list(self._everywhere.get(name, ()))

    def among(self, parent: Child | None, children: list[Child], name: str) -> list[Child]:
        """Gives those of a parent's `children` that have the name, in order."""
        if len(children) < 2:
            return [each for each in children if each.name == name]
        by_name = self._by_parent.get(parent)
        if by_name is None:
            by_name = self._by_parent[parent] = {}
            for each in children:
                by_name.setdefault(each.name, []).append(each)
        return by_name.get(name, [])

    def add(self, newcomer: Child) -> None:
        if self._everywhere is not None:
            self._everywhere.setdefault(newcomer.name, {})[newcomer] = None

    def remove(self, leaver: Child) -> None:
        self._by_parent.pop(leaver, None)
        if self._everywhere is not None:
            del self._everywhere[leaver.name][leaver]

    def add_child(self, parent: Child | None, child: Child) -> None:
        by_name = self._by_parent.get(parent)
        if by_name is not None:
            insort(by_name.setdefault(child.name, []), child, key=_index)

    def remove_child(self, parent: Child | None, child: Child) -> None:
        by_name = self._by_parent.get(parent)
        if by_name is not None:
            namesakes = by_name[child.name]
            del namesakes[bisect_left(namesakes, child.index, key=_index)]

    def rename(self, parent: Child | None, child: Child, name: str) -> None:
        """Gives the object its new name, and files it under that."""
        self.remove_child(parent, child)
        if self._everywhere is not None:
            del self._everywhere[child.name][child]
        child.name = name
        self.add_child(parent, child)
        self.add(child)
