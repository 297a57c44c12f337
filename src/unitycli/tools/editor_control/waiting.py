"""Waiting for the Editor without holding its main thread or the queue."""

import math
import time
from contextlib import suppress
from typing import Annotated, Any, TypeAlias

from unitycli.errors import EditorBusy, ToolError
from unitycli.port.unity import under_way
from unitycli.toolkit import Context, Progress, Steps, arg

Timeout: TypeAlias = Annotated[float, arg("How many seconds to wait at most.", gt=0)]


class Wait:
    """One wait, with its timeout.

    `what` ends the sentence "Gave up waiting for ...". `progress` and the timeout's `hint` may be changed meanwhile.
    """

    def __init__(
        self, ctx: Context, what: str, timeout: float = math.inf, progress: dict[str, Any] | None = None
    ) -> None:
        self._ctx = ctx
        self._what = what
        self._timeout = timeout
        self._began = time.monotonic()
        self.hint = "See `unitycli editor status`."
        self.progress = {"waitingFor": what} if progress is None else progress

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def pause(self) -> Steps[None]:
        """Lets other calls run, briefly at first, as most waits are. Raises `wait_timeout` when time is up."""
        if self.elapsed > self._timeout:
            message = f"Gave up waiting for {self._what} after {self._timeout:g} s. {self.hint}"
            raise ToolError("wait_timeout", message, self.progress)
        progress = self.progress | {"elapsed": round(self.elapsed, 1)}
        yield Progress(progress, min(0.01 + self.elapsed / 50, 0.25), needs_editor=False)

    def ask(self, op: str, /, **args: Any) -> Steps[Any]:
        """Pauses, and then runs a primitive as soon as the Editor can, across any reload."""
        while True:
            yield from self.pause()
            with suppress(EditorBusy), under_way():
                return self._ctx.editors.unity.call(op, **args)
