"""The actions that open and quit the Editor."""

from typing import Annotated

from unitycli.errors import ToolError
from unitycli.toolkit import Args, Change, Context, Result, Steps, arg, as_json
from unitycli.toolkit.paging import fitting
from unitycli.tools.breakage.unsaved_scenes import Dirty, give_up
from unitycli.tools.editor_control.modes import flags_in_mode
from unitycli.tools.editor_control.waiting import Timeout, Wait
from unitycli.tools.summaries.console import compiler_message
from unitycli.tools.summaries.editor_status import EditorStatus

# Seconds between looks at the log of an Editor that is starting.
_LOG_INTERVAL = 2
# Seconds that errors must stand in it: a first import may fail to compile, and then succeed once packages are in.
_ERRORS_GRACE = 60


class OpenEditorArgs(Args, kw_only=True):
    headless: Annotated[bool, arg("Run without a window, as in CI.")] = False
    timeout: Timeout = 1800


class QuitEditorArgs(Args, kw_only=True):
    dirty: Dirty = None
    timeout: Timeout = 120


class OpenEditorResult(Result, kw_only=True):
    success: bool = True
    started: Annotated[bool, "false if it was open already"]
    status: EditorStatus


class QuitEditorResult(Result, kw_only=True):
    success: bool = True
    was_open: bool


def open_editor(ctx: Context, args: OpenEditorArgs) -> Steps[OpenEditorResult]:
    """Start the project's version of Unity, unless it is open, and wait until it is connected and idle."""
    unity, launched = ctx.editors.unity, None
    if not unity.present:
        unity.check_can_connect()
        if ctx.editors.status()["state"] == "closed":
            ctx.intend(Change(op="open", target="Editor"))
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
            if not errors:
                last_clean = looked_at
    return OpenEditorResult(started=launched is not None, status=EditorStatus.from_json(status))


def _not_started(errors: list[str] | None, ended: bool) -> ToolError:
    if not errors:
        message = "The Editor ended before it connected. Logs/Editor.log says why; often it is the licence."
        return ToolError("tool_execution_failed", message)
    state = "stopped" if ended else "cannot connect (it will be offering Safe Mode)"
    message = f"The project has compile errors, so the Editor {state}. Fix them first: {errors[0]}"
    return ToolError("compile_errors", message, {"errors": as_json(fitting(map(compiler_message, errors), None))})


def quit_editor(ctx: Context, args: QuitEditorArgs) -> Steps[QuitEditorResult]:
    """Close the Editor, and wait until it has gone."""
    if ctx.editors.status()["state"] == "closed":
        return QuitEditorResult(was_open=False)
    flags_in_mode(ctx, playing=False)
    give_up(ctx, ctx.editor.scenes.opened(), args.dirty, Change(op="quit", target="Editor"))
    ctx.editor.unity.call("editor.quit", discard=args.dirty == "discard")
    wait = Wait(ctx, "the Editor to quit", args.timeout)
    yield from wait.pause()
    while ctx.editors.status()["state"] != "closed":
        yield from wait.pause()
    return QuitEditorResult(was_open=True)
