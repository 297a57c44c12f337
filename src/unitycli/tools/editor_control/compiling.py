"""Has the Editor take in the scripts as they are on disk, which it does by itself only when it gets the focus."""

from typing import Any

from msgspec import Struct

from unitycli.errors import not_allowed
from unitycli.toolkit import Context, Progress, Steps
from unitycli.tools.editor_control.waiting import Wait

COMPILE_TIMEOUT = 600
CANCELLED = "The compile was cancelled, or Unity's build system failed. See `unitycli console get`, and compile again."
# Seconds. A compile that changes nothing may bring no reload, and nothing announces that none is coming.
_RELOAD_GRACE = 1.0
# Seconds for which an Editor has been seen to look idle after a request to compile.
_START_GRACE = 5.0


class CompileOutcome(Struct, frozen=True):
    """How a refresh has ended."""

    has_errors: bool  # from this compile or an earlier one
    has_finished: bool  # a compile ran to its end, so there are new messages
    was_cancelled: bool
    reloaded: bool


def refresh_and_wait(ctx: Context, timeout: float, *, explicit: bool) -> Steps[CompileOutcome]:
    """Refreshes, and waits for any compile and its reload. It yields only if there is something to wait for.

    A refresh that the user has asked for is `explicit`: it compiles in any case, and a changed file replaces the
    unsaved changes to its asset.
    """
    unity = ctx.editor.unity
    before = unity.call("compile.state")
    compiles = explicit or before["started"] != before["finished"]
    unity.call("editor.refresh", force=False, compile=compiles, keepUnsaved=not explicit)
    state = unity.call("compile.state")
    if compiles or state != before:
        state = yield from _settled(Wait(ctx, "the compile", timeout), before, was_busy=state["flags"]["isBusy"])
        yield Progress({}, 0)
    return CompileOutcome(
        has_errors=state["flags"]["compilationFailed"],
        has_finished=state["finished"] > before["started"],
        was_cancelled=state["started"] != state["finished"],
        reloaded=state["domain"] != before["domain"],
    )


def load_current_scripts(ctx: Context) -> Steps[bool]:
    """Makes sure that the code on disk is what runs next, and tells whether compile errors prevent that."""
    outcome = yield from refresh_and_wait(ctx, COMPILE_TIMEOUT, explicit=False)
    if outcome.was_cancelled and not outcome.has_errors:
        raise not_allowed(CANCELLED)
    return outcome.has_errors


def require_current_scripts(ctx: Context) -> Steps[None]:
    if (yield from load_current_scripts(ctx)):
        raise not_allowed("The project has compile errors. See them with `unitycli editor compile`.")


def _settled(wait: Wait, before: dict[str, Any], *, was_busy: bool) -> Steps[Any]:
    """Waits until the Editor is idle. No event says so: a broken assembly definition or a cancellation raises none."""
    idle_since = None
    while True:
        state = yield from wait.ask("compile.state")
        if state["flags"]["isBusy"]:
            was_busy, idle_since = True, None
            continue
        idle_since = idle_since or wait.elapsed
        has_begun = was_busy or state["started"] > before["started"]
        if has_begun and (state["domain"] != before["domain"] or state["flags"]["compilationFailed"]):
            return state
        if wait.elapsed - idle_since > (_RELOAD_GRACE if has_begun else _START_GRACE):
            return state
