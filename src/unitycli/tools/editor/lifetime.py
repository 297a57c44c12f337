"""Opening and quitting the Editor."""

from typing import Annotated

from unitycli.errors import ToolError
from unitycli.toolkit import Args, Context, Result, Steps, arg
from unitycli.toolkit.paging import fitting
from unitycli.tools.editor.play_mode import flags_in_mode
from unitycli.tools.live_support.compiler_messages import compiler_message
from unitycli.tools.live_support.unsaved import Dirty, give_up
from unitycli.tools.live_support.waiting import Timeout, Wait

# Seconds between looks at the log of an Editor that is starting.
_LOG_INTERVAL = 2
# Seconds that errors must stand in it: a first import may fail to compile, and then succeed once packages are in.
_ERRORS_GRACE = 60


class Open(Args, kw_only=True):
    headless: Annotated[bool, arg("Run without a window, as in CI.")] = False
    timeout: Timeout = 1800


class Quit(Args, kw_only=True):
    dirty: Dirty = None
    timeout: Timeout = 120


def open_editor(ctx: Context, args: Open) -> Steps[Result]:
    """Start the project's version of Unity, unless it is open, and wait until it is connected and idle."""
    unity, launched = ctx.editors.unity, None
    if not unity.present:
        unity.check_can_connect()
        if ctx.editors.status()["state"] == "closed":
            ctx.intend({"op": "open", "target": "Editor"})
            launched = unity.launch(headless=args.headless)
    wait = Wait(ctx, "the Editor to connect (is a dialog open?)", args.timeout)
    looked_at = last_clean = 0.0
    while (status := ctx.editors.status())["state"] not in ("ready", "playing"):
        yield from wait.pause()
        ended = launched.poll() is not None if launched else status["state"] == "closed"
        if ended or (not unity.present and wait.elapsed - looked_at > _LOG_INTERVAL):
            unity.check_can_connect()
            looked_at, errors = wait.elapsed, unity.logged_compile_errors()
            if ended or (errors and looked_at - last_clean > _ERRORS_GRACE):
                raise _not_started(errors, ended)
            last_clean = last_clean if errors else looked_at
    return {"success": True, "started": launched is not None, **status}


def _not_started(errors: list[str] | None, ended: bool) -> ToolError:
    if not errors:
        message = "The Editor ended before it connected. Logs/Editor.log says why; often it is the licence."
        return ToolError("tool_execution_failed", message)
    state = "stopped" if ended else "cannot connect (it will be offering Safe Mode)"
    message = f"The project has compile errors, so the Editor {state}. Fix them first: {errors[0]}"
    return ToolError("compile_errors", message, {"errors": fitting(map(compiler_message, errors), None)})


def quit_editor(ctx: Context, args: Quit) -> Steps[Result]:
    """Close the Editor, and wait until it has gone."""
    if ctx.editors.status()["state"] == "closed":
        return {"success": True, "wasOpen": False}
    flags_in_mode(ctx, playing=False)
    give_up(ctx, ctx.editor.scenes.opened(), args.dirty, {"op": "quit", "target": "Editor"})
    ctx.editor.unity.call("editor.quit", discard=args.dirty == "discard")
    wait = Wait(ctx, "the Editor to quit", args.timeout)
    yield from wait.pause()
    while ctx.editors.status()["state"] != "closed":
        yield from wait.pause()
    return {"success": True, "wasOpen": True}
