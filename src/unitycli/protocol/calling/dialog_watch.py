"""Tells the caller of a slow call about a dialog in the Editor, which the call itself may be stuck behind."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from unitycli.errors import ToolError

LOOK_SECONDS = 5.0


class DialogWatch:
    """Looks at the Editor's status for the length of one call."""

    def __init__(self, ask_status: Callable[[], dict[str, Any]]) -> None:
        self._ask_status = ask_status
        self._looked_at = time.monotonic()
        self.dialog: dict[str, Any] | None = None
        self._hint = ""

    def is_unanswered(self) -> bool:
        """Tells whether two looks in a row found the same dialog. One without buttons may be a progress bar."""
        if time.monotonic() - self._looked_at < LOOK_SECONDS:
            return False
        earlier = self.dialog
        self._look()
        return self.dialog is not None and self.dialog == earlier and bool(self.dialog["buttons"])

    def explain(self, message: str, details: Any) -> tuple[str, Any]:
        """Gives the message and the details of a timeout, with the dialog that is open now, if one is."""
        self._look()
        if self.dialog is None:
            return message, details
        return f"{self._hint} {message}", (details or {}) | {"dialog": self.dialog}

    def _look(self) -> None:
        status: dict[str, Any] = {}
        with suppress(ToolError):
            status = self._ask_status()
        self.dialog, self._hint = status.get("dialog"), status.get("hint", "")
        self._looked_at = time.monotonic()
