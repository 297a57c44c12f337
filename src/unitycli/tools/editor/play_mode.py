"""The actions that enter, leave, pause and step Play Mode."""

from typing import Annotated, Literal

from unitycli.errors import ToolError
from unitycli.toolkit import Args, Change, Context, Result, Steps, arg
from unitycli.tools.editor_control.compiling import require_current_scripts
from unitycli.tools.editor_control.modes import flags_in_mode
from unitycli.tools.editor_control.waiting import Timeout, Wait

_FRAME_TIMEOUT = 30


class ChangeModeArgs(Args, kw_only=True):
    wait: Annotated[bool, arg("Return only once the mode has changed.")] = False
    timeout: Timeout = 120


class PauseArgs(Args, kw_only=True):
    paused: Annotated[bool | None, arg("Pause or resume; without it, toggle.", positional=True)] = None


class StepFramesArgs(Args, kw_only=True):
    frames: Annotated[int, arg("How many frames to run.", positional=True, gt=0, le=10_000)] = 1


class ChangeModeResult(Result, kw_only=True):
    success: bool = True
    requested: bool = True
    is_playing: bool
    is_playing_or_will_change_playmode: bool


class PauseResult(Result, kw_only=True):
    success: bool = True
    mode: Literal["toggle", "set"]
    previous_paused: bool
    current_paused: bool


class StepFramesResult(Result, kw_only=True):
    success: bool = True
    frames: int
    frame: Annotated[int, "the game's frame count now"]
    is_paused: bool


def play(ctx: Context, args: ChangeModeArgs) -> Steps[ChangeModeResult]:
    """Compile what has changed on disk, and enter Play Mode."""
    flags_in_mode(ctx, playing=False)
    yield from require_current_scripts(ctx)
    return (yield from _change_mode(ctx, args, playing=True))


def stop(ctx: Context, args: ChangeModeArgs) -> Steps[ChangeModeResult]:
    """Leave Play Mode."""
    flags_in_mode(ctx, playing=True)
    return (yield from _change_mode(ctx, args, playing=False))


def _change_mode(ctx: Context, args: ChangeModeArgs, *, playing: bool) -> Steps[ChangeModeResult]:
    mode = "Play Mode" if playing else "Edit Mode"
    ctx.intend(Change(op="enter", target=mode))
    flags = ctx.editor.unity.call("editor.set_playing", playing=playing)["flags"]
    wait = Wait(ctx, mode, args.timeout)
    while args.wait and flags["isBusy"]:
        flags = (yield from wait.ask("editor.state"))["flags"]
    if flags["isPlayingOrWillChangePlaymode"] != playing:
        raise ToolError("tool_execution_failed", f"The Editor did not enter {mode}. See `unitycli console get`.")
    return ChangeModeResult(is_playing=flags["isPlaying"], is_playing_or_will_change_playmode=playing)


def pause(ctx: Context, args: PauseArgs) -> PauseResult:
    """Pause or resume the game."""
    previous = flags_in_mode(ctx, playing=True)["isPaused"]
    wanted = not previous if args.paused is None else args.paused
    ctx.intend(Change(op="pause" if wanted else "resume", target="Play Mode"))
    current = ctx.editor.unity.call("editor.set_paused", paused=wanted)["flags"]["isPaused"]
    return PauseResult(
        mode="toggle" if args.paused is None else "set", previous_paused=previous, current_paused=current
    )


def step(ctx: Context, args: StepFramesArgs) -> Steps[StepFramesResult]:
    """Run the game for some frames, and leave it paused."""
    flags_in_mode(ctx, playing=True)
    ctx.intend(Change(op="step", target="Play Mode", frames=args.frames))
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
    return StepFramesResult(frames=args.frames, frame=state["frame"], is_paused=state["flags"]["isPaused"])
