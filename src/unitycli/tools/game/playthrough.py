"""`game run`: a list of steps, played at a fixed time step."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType

from unitycli.errors import ToolError, invalid, suggestion
from unitycli.protocol.state.folders import state_folder
from unitycli.system.files import replace_file
from unitycli.toolkit import Args, Context, Record, Result, Steps, arg
from unitycli.toolkit.binding import bind, unwrapped
from unitycli.tools.editor_control.compiling import require_current_scripts
from unitycli.tools.game import observing, pointer
from unitycli.tools.game.captures import Capture, Captures, CaptureStep
from unitycli.tools.game.device_input import Devices, InputArgs
from unitycli.tools.game.observing import Series
from unitycli.tools.game.session import INTERRUPTED, Game, Played, drive

_MOST_STEPS = 10_000
_MOST_CAPTURES = 36
_LISTED_VALUES = 200


class WaitStep(Args, kw_only=True):
    frames: Annotated[int, arg("", gt=0, le=1_000_000)]


class _Run:
    """What the steps of one play-through share."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.devices = Devices(game)
        self.captures = Captures(game)
        self.samples: dict[str, Series] = {}


# A step's `do` -> its arguments, and what plays it. That gives `Steps` if it takes frames.
_KINDS: dict[str, tuple[type[Args], Callable[[_Run, Any], Steps[Any] | None]]] = {
    "click": (pointer.ClickArgs, lambda run, step: pointer.click_in(run.game, step)),
    "type": (pointer.TypeArgs, lambda run, step: pointer.type_in(run.game, step)),
    "drag": (pointer.DragArgs, lambda run, step: pointer.drag_in(run.game, step)),
    "input": (InputArgs, lambda run, step: run.devices.send(step)),
    "hold": (InputArgs, lambda run, step: run.devices.send(step, keep=True)),
    "release": (Args, lambda run, step: run.devices.release()),
    "wait": (WaitStep, lambda run, step: run.game.advance(step.frames)),
    "wait_until": (observing.WaitUntilStep, lambda run, step: observing.wait_until(run.game, step)),
    "expect": (observing.ExpectStep, lambda run, step: observing.expect(run.game, step)),
    "sample": (observing.SampleStep, lambda run, step: observing.sample(run.game, step, run.samples)),
    "capture": (CaptureStep, lambda run, step: run.captures.take(step)),
}


class RunArgs(Args, kw_only=True):
    steps: Annotated[
        list[Any],
        arg(
            'Each is {"do": KIND, ...}. click, type, drag, input: as those actions. hold: an input that lasts until '
            "release. wait: frames. expect: target, component_type, property, value, comparison?; or ui; or log; "
            "absent turns ui, log or a bare target round. wait_until: the same, and at most frames. "
            "sample: target, component_type, property, every?. capture: label?.",
            positional=True,
            min_length=1,
        ),
    ]
    fps: Annotated[int, arg("Each frame is 1/fps seconds of game time.", gt=0, le=1000)] = 60
    fail_on_errors: Annotated[bool, arg("Also fail if an error is logged.")] = False


class Failure(Record, kw_only=True):
    step: Annotated[int | UnsetType, "counted from 0"] = UNSET
    frame: int
    code: str
    message: str


class RunResult(Result, kw_only=True):
    passed: bool
    steps_done: int
    failure: Failure | UnsetType = UNSET
    played: Played
    samples: list[Series]
    samples_file: Annotated[str | UnsetType, "has all values, if they do not fit"] = UNSET
    captures: list[Capture]
    contact_sheet: Annotated[str | UnsetType, "a PNG with all captures"] = UNSET

    @property
    def has_failed(self) -> bool:
        return not self.passed


def run(ctx: Context, args: RunArgs) -> Steps[RunResult]:
    """Play a list of steps at a fixed time step. It stops at the first that fails, and the command line exits 3.

    From Edit Mode it compiles what has changed, enters Play Mode, starts with the game, and leaves again.
    """
    steps = _checked(args.steps)
    is_playing = ctx.editor.unity.call("editor.state")["flags"]["isPlaying"]
    if not is_playing:
        yield from require_current_scripts(ctx)

    def work(game: Game) -> Steps[RunResult]:
        shared = _Run(game)
        try:
            return (yield from _play(shared, steps, args.fail_on_errors))
        finally:
            shared.captures.delete_parts()

    has_captures = any(kind == "capture" for kind, _ in steps)
    playing = drive(ctx, "run", work, fps=args.fps, enter_play_mode=not is_playing, show_view=has_captures)
    return (yield from playing)


def _checked(given: list[Any]) -> list[tuple[str, Args]]:
    """Reads all the steps before any is played. An unknown key is an error, or a slip could make a check pass."""
    if len(given) > _MOST_STEPS:
        raise invalid("steps", f"A run has at most {_MOST_STEPS} steps.")
    steps = []
    for index, step in enumerate(map(unwrapped, given)):
        where = f"steps[{index}]"
        if isinstance(step, str) and step.lower().endswith(".json"):
            raise invalid(where, f"{where} is a file's name. To play that file, use `--arg-file steps=FILE`.")
        fields = dict(step) if isinstance(step, dict) else {}
        kind = str(fields.pop("do", ""))
        if kind not in _KINDS:
            raise invalid(where, f"{where} needs 'do': one of {', '.join(_KINDS)}.{suggestion(kind, _KINDS)}")
        if isinstance(fields.get("keys"), str | int):
            fields["keys"] = str(fields["keys"]).split(",")
        unknown: list[str] = []
        try:
            steps.append((kind, bind(_KINDS[kind][0], fields, unknown)))
        except ToolError as error:
            unknown.append(error.message)
        if unknown:
            raise invalid(where, f"{where} ({kind}): {unknown[0]}")
        if kind == "hold" and "touch" in fields:
            raise invalid(where, f"{where} (hold): A touch lasts for one step. Use 'input' with 'frames'.")
    if sum(kind == "capture" for kind, _ in steps) > _MOST_CAPTURES:
        raise invalid("steps", f"A contact sheet holds at most {_MOST_CAPTURES} captures.")
    return steps


def _play(shared: _Run, steps: list[tuple[str, Args]], fail_on_errors: bool) -> Steps[RunResult]:
    game = shared.game
    done, failure = 0, None
    for kind, step in steps:
        game.progress = {"step": done, "do": kind}
        if failure := (yield from _failure_of(game, _KINDS[kind][1], shared, step)):
            failure.step = done
            break
        done += 1
    played = game.played()
    if not failure and fail_on_errors and played.errors:
        failure = Failure(frame=game.frame, code="error_logged", message=played.errors[0].message)
    game.watchers.clear()
    undrawn = yield from _failure_of(game, shared.captures.await_files)
    failure = failure or undrawn
    sheet, captures = shared.captures.contact_sheet()
    result = RunResult(
        passed=failure is None,
        steps_done=done,
        failure=failure or UNSET,
        played=played,
        samples=list(shared.samples.values()),
        captures=captures,
        contact_sheet=str(sheet) if sheet else UNSET,
    )
    _thin_samples(game.ctx, result)
    return result


def _failure_of(game: Game, play: Callable[..., Steps[Any] | None], *arguments: Any) -> Steps[Failure | None]:
    """Plays one step, and gives what went wrong in the game. What goes wrong with the Editor is raised."""
    try:
        yield from play(*arguments) or ()
    except ToolError as error:
        if error.code in (INTERRUPTED, "editor_lost"):
            raise
        return Failure(frame=game.frame, code=error.code, message=error.message)
    return None


def _thin_samples(ctx: Context, result: RunResult) -> None:
    """Keeps every so many values of long series, and their last, and writes them whole to a file."""
    total = sum(len(series.values) for series in result.samples)
    if total <= _LISTED_VALUES:
        return
    file = state_folder(ctx.root) / "game-samples.json"
    replace_file(file, msgspec.json.encode(result.samples))
    result.samples_file = str(file)
    stride = total // _LISTED_VALUES + 1
    for series in result.samples:
        series.frames = series.frames[:-1:stride] + series.frames[-1:]
        series.values = series.values[:-1:stride] + series.values[-1:]
    ctx.warnings.append(f"Only one value in {stride} is listed. All are in samplesFile.")
