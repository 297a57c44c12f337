"""Stands for the result of a call whose transaction has not been sent yet."""

from collections.abc import Iterator
from typing import Any, Protocol


class _Transaction(Protocol):
    is_open: bool
    result: dict[str, Any]


class Pending:
    """The result of a call in a transaction, or by `[...]` a part of it. Later calls take it as an argument."""

    def __init__(self, transaction: _Transaction, path: tuple[Any, ...]) -> None:
        self._transaction, self._path = transaction, path

    def __getitem__(self, key: str | int) -> "Pending":
        return Pending(self._transaction, (*self._path, key))

    def __iter__(self) -> Iterator[Any]:
        yield from self.value

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def value(self) -> Any:
        if "results" not in self._transaction.result:
            raise RuntimeError("This result is known only after its transaction has been committed.")
        value = self._transaction.result["results"][self._path[0]]["data"]
        for key in self._path[1:]:
            value = value[key]
        return value

    def as_argument(self) -> Any:
        return {"$result": ".".join(map(str, self._path))} if self._transaction.is_open else self.value
