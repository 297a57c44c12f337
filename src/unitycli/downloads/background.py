"""Runs work on threads that do not keep the process alive while a server is silent."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from threading import Event, Thread
from typing import TypeVar

from unitycli.errors import ToolError

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")
_AT_ONCE = 4


def failure(message: str) -> ToolError:
    return ToolError("tool_execution_failed", message)


def stop_if(cancelled: Event) -> None:
    if cancelled.is_set():
        raise failure("The download was cancelled.")


def start(work: Callable[[], _Outcome]) -> Future[_Outcome]:
    future: Future[_Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, name="unitycli-download", daemon=True).start()
    return future


def for_each(items: Iterable[_Item], work: Callable[[_Item], None]) -> None:
    """Works on a few items at a time, and returns when all are done."""
    waiting = deque(items)

    def drain() -> None:
        while True:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            work(item)

    for worker in [start(drain) for _ in range(_AT_ONCE)]:
        worker.result()
