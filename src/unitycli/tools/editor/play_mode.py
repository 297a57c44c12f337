"""Entering, leaving, pausing and stepping Play Mode."""

from typing import Annotated, Any

from unitycli.errors import ToolError, not_allowed
from unitycli.toolkit import Args, Context, Result, Steps, arg
from unitycli.tools.live_support.waiting import Timeout, Wait

_FRAME_TIMEOUT = 30


class Change(Args, kw_only=True):
    wait: Annotated[bool, arg("Return only once the mode has changed.")] = False
    timeout: Timeout = 120


class Pause(Args, kw_only=True):
    paused: Annotated[bool | None, arg("Pause or resume; without it, toggle.", positional=True)] = None


class Step(Args, kw_only=True):
    frames: Annotated[int, arg("How many frames to run.", positional=True, gt=0, le=10_000)] = 1


def flags_in_mode(ctx: Context, *, playing: bool) -> dict[str, Any]:
    """The Editor's state, if it is in that mode."""
    flags: dict[str, Any] = ctx.editor.unity.call("editor.state")["flags"]
    if flags["isPlaying"] and not playing:
        message = "The Editor is in Play Mode. Leave it with `unitycli editor stop`."
        raise not_allowed(message, expected="Edit", current="Play")
    if playing and not flags["isPlaying"]:
        message = "The Editor is not in Play Mode. Enter it with `unitycli editor play`."
        raise not_allowed(message, expected="Play", current="Edit")
    return flags


def refuse_compile_errors(flags: dict[str, Any]) -> None:
    if flags["compilationFailed"]:
        raise not_allowed("The project has compile errors. See them with `unitycli editor compile`.")


def play(ctx: Context, args: Change) -> Steps[Result]:
    """Enter Play Mode."""
    refuse_compile_errors(flags_in_mode(ctx, playing=False))
    return (yield from _change_mode(ctx, args, playing=True))


def stop(ctx: Context, args: Change) -> Steps[Result]:
    """Leave Play Mode."""
    flags_in_mode(ctx, playing=True)
    return (yield from _change_mode(ctx, args, playing=False))


def _change_mode(ctx: Context, args: Change, *, playing: bool) -> Steps[Result]:
    mode = "Play Mode" if playing else "Edit Mode"
    ctx.intend({"op": "enter", "target": mode})
    flags = ctx.editor.unity.call("editor.set_playing", playing=playing)["flags"]
    wait = Wait(ctx, mode, args.timeout)
    while args.wait and flags["isBusy"]:
        flags = (yield from wait.ask("editor.state"))["flags"]
    if flags["isPlayingOrWillChangePlaymode"] != playing:
        raise ToolError("tool_execution_failed", f"The Editor did not enter {mode}. See `unitycli console get`.")
    shown = {name: flags[name] for name in ("isPlaying", "isPlayingOrWillChangePlaymode")}
    return {"success": True, "requested": True, **shown}


def pause(ctx: Context, args: Pause) -> Result:
    """Pause or resume the game."""
    previous = flags_in_mode(ctx, playing=True)["isPaused"]
    wanted = not previous if args.paused is None else args.paused
    ctx.intend({"op": "pause" if wanted else "resume", "target": "Play Mode"})
    current = ctx.editor.unity.call("editor.set_paused", paused=wanted)["flags"]["isPaused"]
    mode = "toggle" if args.paused is None else "set"
    return {"success": True, "mode": mode, "previousPaused": previous, "currentPaused": current}


def step(ctx: Context, args: Step) -> Steps[Result]:
    """Run the game for some frames, and leave it paused."""
    flags_in_mode(ctx, playing=True)
    ctx.intend({"op": "step", "target": "Play Mode", "frames": args.frames})
    state = ctx.editor.unity.call("editor.step")
    for done in range(args.frames):
        wait = Wait(ctx, "the next frame", _FRAME_TIMEOUT, {"frames": done})
        if done:
            state = yield from wait.ask("editor.step")
        before = state["frame"]
        while state["frame"] == before and state["flags"]["isPlaying"]:
            state = yield from wait.ask("editor.state")
        if not state["flags"]["isPlaying"]:
            raise ToolError("tool_execution_failed", f"Play Mode ended after {done} frames.", {"frames": done})
    return {"success": True, "frames": args.frames, "frame": state["frame"], "isPaused": state["flags"]["isPaused"]}
