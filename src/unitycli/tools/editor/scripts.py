"""Importing what changed on disk, and compiling it."""

from collections.abc import Generator
from typing import Annotated, Any, Literal

from unitycli.errors import ToolError
from unitycli.toolkit import Args, Context, Failed, Progress, Result, Steps, arg
from unitycli.toolkit.paging import fitting
from unitycli.tools.editor.play_mode import flags_in_mode
from unitycli.tools.live_support.compiler_messages import compiler_message
from unitycli.tools.live_support.waiting import Timeout, Wait

_REFRESH_WAIT = 2
# A compile that changes nothing may bring no reload, and nothing announces that none is coming.
_RELOAD_GRACE = 1.0
_UNEXPLAINED = "Unity reports that compilation failed, without a message. See `unitycli console get`."


class Refresh(Args, kw_only=True):
    mode: Annotated[Literal["if_dirty", "force"], arg("force imports again what has not changed.")] = "if_dirty"
    scope: Annotated[Literal["all", "assets", "scripts"], arg("Accepted; everything is refreshed.")] = "all"
    compile: Annotated[Literal["none", "request"], arg("Whether to ask for a compile too.")] = "none"
    wait_for_ready: Annotated[bool, arg("Wait up to 2 seconds for the Editor to be idle.")] = True


class Compile(Args, kw_only=True):
    timeout: Timeout = 600


def refresh(ctx: Context, args: Refresh) -> Steps[Result]:
    """Import what has changed on disk. To wait for scripts and get their errors, use `compile`."""
    flags_in_mode(ctx, playing=False)
    ctx.intend({"op": "refresh", "target": "Assets"})
    compiles = args.compile == "request"
    flags = ctx.editor.unity.call("editor.refresh", force=args.mode == "force", compile=compiles)["flags"]
    wait = Wait(ctx, "the import", _REFRESH_WAIT)
    try:
        while args.wait_for_ready and flags["isBusy"]:
            flags = (yield from wait.ask("editor.state"))["flags"]
    except ToolError as error:
        if error.code != "wait_timeout":
            raise
    return {
        "success": True,
        "requested": True,
        "mode": args.mode,
        "scope": args.scope,
        "compile": args.compile,
        "waitForReady": args.wait_for_ready,
        "refreshTriggered": True,
        "compileRequested": compiles,
        "timedOut": args.wait_for_ready and flags["isBusy"],
        "isCompiling": flags["isCompiling"],
        "isUpdating": flags["isUpdating"],
    }


def compile_scripts(ctx: Context, args: Compile) -> Steps[Result]:
    """Compile the scripts as they are on disk, wait until they are loaded, and return errors and warnings."""
    flags_in_mode(ctx, playing=False)
    ctx.intend({"op": "compile", "target": "Assets"})
    before = ctx.editor.unity.call("compile.state")
    ctx.editor.unity.call("editor.refresh", force=False, compile=True)
    wait = Wait(ctx, "the compile", args.timeout)
    state = yield from _settled(wait, before)
    messages = yield from wait.ask("compile.messages")
    errors, warnings = (_of_type(messages, kind) for kind in ("Error", "Warning"))
    if state["flags"]["compilationFailed"] and not errors:
        # Unity does not report again on an assembly that it had no reason to compile again.
        standing = yield from wait.ask("console.compile_errors")
        errors = [compiler_message(text) for text in standing or [_UNEXPLAINED]]
    shown = fitting(errors + warnings, None)
    result: Result = {
        "success": not errors,
        "errorCount": len(errors),
        "warningCount": len(warnings),
        "errors": shown[: len(errors)],
        "warnings": shown[len(errors) :],
        "reloaded": state["domain"] != before["domain"],
    }
    if left := len(errors) + len(warnings) - len(shown):
        ctx.warnings.append(f"{left} more messages are left out. Read them with `unitycli console get`.")
    return Failed(result) if errors else result


def _settled(wait: Wait, before: Result) -> Generator[Progress, None, Any]:
    """The state once a compile that began after `before` has ended, and its reload, if it has one."""
    idle_since = None
    while True:
        state = yield from wait.ask("compile.state")
        if state["flags"]["isBusy"] or not before["started"] < state["started"] == state["finished"]:
            idle_since = None
            continue
        idle_since = idle_since or wait.elapsed
        reloaded = state["domain"] != before["domain"]
        if reloaded or state["flags"]["compilationFailed"] or wait.elapsed - idle_since > _RELOAD_GRACE:
            return state


def _of_type(messages: list[Result], kind: str) -> list[Result]:
    # A source that several assemblies share is reported for each.
    texts = {message["message"]: message for message in messages if message["type"] == kind}
    return [_place(message) | compiler_message(text) for text, message in texts.items()]


def _place(message: Result) -> Result:
    return {name: message[name] for name in ("file", "line", "column")} if message.get("file") else {}
