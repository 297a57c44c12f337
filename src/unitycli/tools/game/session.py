"""Drives the game frame by frame.

Between two `advance`s the Editor holds the game at the end of a frame and answers from inside the player loop. So
whatever the bridge does there, and however long it takes, happens between the same two frames.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, TypeAlias, TypeVar

from unitycli.errors import EditorBusy, ToolError
from unitycli.port.unity import under_way
from unitycli.toolkit import Change, Context, Inline, Progress, Steps
from unitycli.tools.editor_control.modes import flags_in_mode
from unitycli.tools.editor_control.waiting import Wait
from unitycli.tools.summaries.console import ConsoleEntry, console_entries

Point: TypeAlias = tuple[float, float]  # pixels from the top left, as in a screenshot

# The code for a game that was taken out of our hands, which says nothing about whether it works.
INTERRUPTED = "game_interrupted"

_Outcome = TypeVar("_Outcome")
# Seconds.
_MODE_TIMEOUT = 300
_FRAME_TIMEOUT = 120
_POLL_PER_FRAME = 0.001
_SLOWEST_POLL = 0.05

_LISTED_ERRORS = 10
_LONGEST_ERROR = 600
_MORE_ERRORS = f"Only the first {_LISTED_ERRORS} errors are listed. See `unitycli console get`."


class Played(Inline, kw_only=True):
    frames: Annotated[int, "how many the game ran"]
    errors: Annotated[list[ConsoleEntry], "new in the console, oldest first"]


class Game:
    """The game while one call drives it. `frame` counts from the one at which it was first held."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.id = os.urandom(8).hex()
        self.frame = 0
        self.width = self.height = 0
        self.progress: dict[str, Any] = {}
        # Each is called at every so many frames.
        self.watchers: list[tuple[int, Callable[[], None]]] = []
        self.console_cursor: str = self.call("console.read", types=["error"], count=0)["nextCursor"]
        self._first_frame: int | None = None

    def call(self, op: str, /, **args: Any) -> Any:
        return self.ctx.editor.unity.call(op, **args)

    def advance(self, frames: int = 1) -> Steps[None]:
        """Runs that many frames, and holds the game again."""
        goal = self.frame + frames
        while self.frame < goal:
            stop = min([goal, *(self.frame + every - self.frame % every for every, _ in self.watchers)])
            self.call("game.advance", frames=stop - self.frame)
            yield from self.await_hold(min(_POLL_PER_FRAME * (stop - self.frame), _SLOWEST_POLL), _FRAME_TIMEOUT)
            if self.frame > stop:
                self.ctx.warnings.append(f"The game replaced the player loop, and ran {self.frame - stop} frames more.")
            for every, watcher in self.watchers:
                if stop % every == 0:
                    watcher()

    def await_hold(self, poll_interval: float, timeout: float) -> Steps[None]:
        """Waits until the game is held. `timeout` is how long it may go without finishing a frame."""
        state: dict[str, Any] = {}
        moved_at = time.monotonic()
        while not state.get("held"):
            yield Progress(self.progress | {"frame": self.frame}, poll_interval, needs_editor=False)
            frame_before = state.get("frame")
            with suppress(EditorBusy), under_way():
                state = self.ctx.editors.unity.call("game.poll", id=self.id)
            if reason := state.get("ended"):
                message = f"The call was cut short after {self.frame} frames: {reason}."
                raise ToolError(INTERRUPTED, message, self.progress | {"frame": self.frame})
            if state.get("frame") != frame_before:
                moved_at = time.monotonic()
            elif time.monotonic() - moved_at > timeout:
                message = f"The game has not finished a frame for {timeout:g} s. Is the desktop locked?"
                raise ToolError(INTERRUPTED, message, self.progress | {"frame": self.frame})
        if self._first_frame is None:
            self._first_frame = state["frame"]
        self.frame = state["frame"] - self._first_frame
        self.width, self.height = state["width"], state["height"]

    def played(self) -> Played:
        page = self.call("console.read", types=["error"], count=_LISTED_ERRORS, cursor=self.console_cursor)
        if page["hasMore"] and _MORE_ERRORS not in self.ctx.warnings:
            self.ctx.warnings.append(_MORE_ERRORS)
        return Played(frames=self.frame, errors=console_entries(page, traces=True, max_length=_LONGEST_ERROR)[::-1])


def drive(
    ctx: Context,
    op: str,
    work: Callable[[Game], Steps[_Outcome]],
    *,
    fps: int | None = None,
    enter_play_mode: bool = False,
    show_view: bool = False,
) -> Steps[_Outcome]:
    """Gives `work` the held game. However that ends, the Editor is left in the mode and with the settings it had."""
    flags_in_mode(ctx, playing=not enter_play_mode)
    ctx.intend(Change(op=op, target="Play Mode"))
    game = Game(ctx)
    game.call("game.begin", id=game.id, secondsPerFrame=1 / fps if fps else 0, showView=show_view)
    try:
        yield from game.await_hold(_SLOWEST_POLL if enter_play_mode else _POLL_PER_FRAME, _MODE_TIMEOUT)
        outcome = yield from work(game)
    finally:
        # An Editor that cannot be reached ends the session by itself.
        with suppress(EditorBusy, ToolError):
            game.call("game.end", id=game.id, stop=enter_play_mode)
    if enter_play_mode:
        wait = Wait(ctx, "Edit Mode", _MODE_TIMEOUT)
        while (yield from wait.ask("editor.state"))["flags"]["isPlaying"]:
            pass
    return outcome


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
