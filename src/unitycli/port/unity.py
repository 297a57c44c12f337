"""What only a running Editor can do: Play Mode, compiling, the console, tests, builds, running C#."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from unitycli.engine.values import ObjectId
from unitycli.errors import ToolError


class UnityTurn(Protocol):
    def call(self, op: str, /, **args: Any) -> Any:
        """Runs one of the Unity package's primitives. There is no second back end to hide, so they have no wrappers."""

    def native_id(self, target: ObjectId) -> int:
        """What a primitive calls an object of the open scenes."""


class Launch(Protocol):
    def poll(self) -> int | None:
        """The exit code, once it has one."""


class UnityProcess(Protocol):
    """The Editor as seen from outside any transaction, by actions that wait for it."""

    @property
    def present(self) -> bool:
        """Whether one is connected, or will be again in a moment."""

    def call(self, op: str, /, **args: Any) -> Any:
        """A primitive in a turn of its own, even while the Editor compiles. Raises `EditorBusy` while it reloads.

        Not for use while a transaction is open, since that holds the Editor's main thread.
        """

    def check_can_connect(self) -> None:
        """Raises, with the remedy, if an Editor that opens the project would never connect."""

    def launch(self, *, headless: bool) -> Launch:
        """Starts the project's version of Unity."""

    def logged_compile_errors(self) -> list[str] | None:
        """The lines that the latest compile in the Editor's log failed with; None if this project has no log."""


def editor_lost(*, started: bool) -> ToolError:
    what = (
        "while the call was running. Changes that it had not saved are gone; check what it had done"
        if started
        else "before the call started, so nothing was changed. Run it again, on the files or"
    )
    message = f"The Editor closed or crashed {what} after `unitycli editor open`."
    return ToolError("editor_lost", message, {"started": started})


@contextmanager
def under_way() -> Iterator[None]:
    """Around a later step: the link knows only that this step did not start, but the call has."""
    try:
        yield
    except ToolError as error:
        raise editor_lost(started=True) if error.code == "editor_lost" else error from None
