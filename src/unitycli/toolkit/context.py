"""What an action is given while it runs, and what it gives back."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from unitycli.port import Editor, Editors

Result: TypeAlias = dict[str, Any]


class Failed(Result):
    """A result whose work went wrong, such as failing tests: the call is `ok`, and the command line exits 3."""


class Progress(NamedTuple):
    """Yielded by a long action. Its transaction ends, other calls run, and after `wait` seconds a new one begins.

    Cancelling closes the generator, inside a transaction, so `finally` can stop the work.
    """

    data: Any  # JSON, or a `Verbatim`
    wait: float = 0.05
    needs_editor: bool = True  # False resumes it even while the Editor is busy; it then uses only `editors.unity`


_Outcome = TypeVar("_Outcome")
# A long action, or a part of one: it yields whenever it waits, and returns its outcome.
Steps: TypeAlias = Generator[Progress, None, _Outcome]


class Previewed(Exception):
    """Ends a preview on a back end that cannot rehearse the writes."""


class Context:
    def __init__(self, root: Path, editors: Editors, begin: Callable[[], Editor], *, dry_run: bool = False) -> None:
        """`begin` gives the current transaction, and starts one if there is none."""
        self.root = root
        self.editors = editors
        self.dry_run = dry_run
        self.changes: list[Any] = []
        self.warnings: list[str] = []
        self.report: Callable[[dict[str, Any]], None] = lambda progress: None  # progress from within one long step
        self._begin = begin

    @property
    def editor(self) -> Editor:
        """Ask again after each `yield`."""
        return self._begin()

    def intend(self, *changes: Result, unchecked: str = "") -> None:
        """Say what is about to change: once, after all checks and before the first write.

        Each change has `op` and `target`, and may have `property`, `from`, `to` and the like. `unchecked` names
        what can be checked only by doing it, which a preview that stops here must admit.
        """
        self.changes.extend(changes)
        if self.dry_run and not self.editor.can_rehearse:
            if unchecked:
                self.warnings.append(f"A preview in the Editor cannot check {unchecked}.")
            raise Previewed
