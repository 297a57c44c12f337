"""The unit of an FBX file, in either of its two forms."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from unitycli.formats.model_files import UnreadableModel

MAX_RECORDS = 2_000_000


def damaged(detail: str) -> UnreadableModel:
    return UnreadableModel(f"it is damaged ({detail})")


def too_many_records() -> UnreadableModel:
    return UnreadableModel(f"it has more than {MAX_RECORDS:,} records")


class Record(ABC):
    """A name, some values, and the records inside it."""

    __slots__ = ()
    name: str

    @abstractmethod
    def values(self) -> list[Any]:
        """Reads its numbers and texts. An object's name comes in the form `Class::name`."""

    @abstractmethod
    def children(self) -> "Sequence[Record]": ...

    @abstractmethod
    def array(self, kind: type[int] | type[float], most: int | None = None) -> Sequence[Any]:
        """Reads the array that it holds, or only the start of it."""

    def named(self, *names: str) -> "Iterator[Record]":
        return (child for child in self.children() if child.name in names)

    def inside(self, *names: str) -> "list[Record]":
        """Lists what is in its children of these names."""
        return [each for child in self.named(*names) for each in child.children()]
