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
        """The result itself, which is known once the transaction has been committed."""
        if "results" not in self._transaction.result:
            raise RuntimeError("This result is known only after its transaction has been committed.")
        call_index, *keys = self._path
        value = self._transaction.result["results"][call_index]["data"]
        for key in keys:
            value = value[key]
        return value

    def as_argument(self) -> Any:
        """Returns what a later call sends for it: a batch's `$result` reference, or afterwards the value."""
        if self._transaction.is_open:
            return {"$result": ".".join(map(str, self._path))}
        return self.value
