"""What only a running Editor can do: Play Mode, compiling, the console, tests, builds, running C#."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from unitycli.engine.values import ObjectId
from unitycli.errors import ToolError


class Dialog(Struct, frozen=True):
    """A modal dialog of the Editor. It has no buttons where the system does not show them."""

    title: str
    message: str
    buttons: tuple[str, ...]

    def hint(self) -> str:
        """Says what the dialog asks, and how to answer it."""
        remedy = "Answer it in the Editor"
        if self.buttons:
            remedy = f"Its buttons are {', '.join(map(repr, self.buttons))}. {remedy}"
            remedy += ", or with `unitycli editor dialog --press LABEL`"
        return f"The Editor is showing the dialog {self.title!r}. {remedy}."


class UnityTurn(Protocol):
    """The Editor's main thread, held for the length of a transaction."""

    def call(self, op: str, /, **args: Any) -> Any:
        """Runs one of the Unity package's primitives. There is no second back end to hide, so they have no wrappers."""

    def native_id(self, target: ObjectId) -> int:
        """Gives the id by which the package's primitives know an object of the open scenes."""

    def public_id(self, native: int) -> ObjectId:
        """Gives the id by which callers know an object that a primitive has named."""


class Launch(Protocol):
    """An Editor process that we have started."""

    def poll(self) -> int | None:
        """Gives its exit code, or None while it runs."""


class UnityProcess(Protocol):
    """The Editor as seen from outside any transaction, by actions that wait for it."""

    @property
    def present(self) -> bool:
        """Whether an Editor is connected, or will be again in a moment."""

    def call(self, op: str, /, **args: Any) -> Any:
        """Runs a primitive in a turn of its own, even during a compile. Raises `EditorBusy` while it reloads.

        Do not use it while a transaction is open, since that holds the Editor's main thread.
        """

    def dialog(self) -> Dialog | None:
        """Gives the dialog that holds the Editor up, if the system shows one. It needs no connection and no turn."""

    def press(self, dialog: Dialog, label: str) -> None:
        """Presses one of its buttons, unless another dialog has taken its place. It does not wait for the effect."""

    def check_can_connect(self) -> None:
        """Raises, with the remedy, if an Editor that opens the project would never connect."""

    def launch(self, *, headless: bool) -> Launch:
        """Starts the project's version of Unity."""

    def contents_folder(self) -> Path:
        """Finds the folder in which the project's version of Unity has its compiler and its libraries."""

    def logged_compile_errors(self) -> list[str] | None:
        """Gives the errors of the latest compile in the Editor's log, or None if this project has no log."""


def editor_lost(*, started: bool) -> ToolError:
    """Makes the error for an Editor that has gone, which says whether the call had started."""
    what = (
        "while the call was running. Changes that it had not saved are gone; check what it had done"
        if started
        else "before the call started, so nothing was changed. Run it again, on the files or"
    )
    message = f"The Editor closed or crashed {what} after `unitycli editor open`."
    return ToolError("editor_lost", message, {"started": started})


@contextmanager
def under_way() -> Iterator[None]:
    """Marks `editor_lost` in a later part of a call as started, which the link alone cannot know."""
    try:
        yield
    except ToolError as error:
        raise editor_lost(started=True) if error.code == "editor_lost" else error from None
