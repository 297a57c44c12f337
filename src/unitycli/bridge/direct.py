"""Carries requests to a dispatcher in the same process."""

import threading
from collections.abc import Callable

from unitycli.bridge.routes import DeferredReply, Routes


class DirectTransport:
    def __init__(self, routes: Routes, *, in_process: bool, on_close: Callable[[], None] = lambda: None) -> None:
        self.in_process = in_process
        self._routes = routes
        self._on_close = on_close

    def exchange(self, method: str, path: str, body: bytes, timeout: float) -> bytes:
        """Returns the body of the reply. `timeout` is not used, because every wait is bounded by its route."""
        answer = self._routes.handle(method, path, body)
        if isinstance(answer, DeferredReply):
            changed = threading.Event()
            answer.job.watch(changed.set)
            try:
                while not answer.ready() and changed.wait(answer.seconds):
                    changed.clear()
            finally:
                answer.job.unwatch(changed.set)
            answer = answer.answer()
        return answer.body

    def close(self) -> None:
        self._on_close()
