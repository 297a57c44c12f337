"""`game profile`: where the frames of the running game spend their time and memory."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Annotated, Any, TypeAlias

from unitycli.errors import ToolError
from unitycli.toolkit import Args, Context, Record, Result, Steps, arg
from unitycli.tools.game.session import Game, drive

# A sample's name -> its own milliseconds, bytes and calls in one frame.
_Frame: TypeAlias = dict[str, list[float]]

_COUNTERS = {
    "Draw Calls Count": "drawCalls",
    "SetPass Calls Count": "setPassCalls",
    "Batches Count": "batches",
    "Triangles Count": "triangles",
    "Total Used Memory": "usedMemoryBytes",
}
# Time in these is not the game's work.
_LEFT_OUT = [
    "EditorLoop",
    "WaitForTargetFPS",
    "Gfx.WaitForPresentOnGfxThread",
    "Gfx.WaitForPresent",
    "Profiler.CollectEditorStats",
    "Profiler.CollectGlobalStats",
    "Profiler.FlushCounters",
]
_WARM_UP_FRAMES = 5
# The Profiler's frames come late, and those in which the game was held must stay out.
_MARGIN = 3
_SPIKE_FACTOR = 2
_SMALLEST_SPIKE_MS = 1
_LISTED_SPIKES = 5


class ProfileArgs(Args, kw_only=True):
    frames: Annotated[int, arg("How many frames to record.", positional=True, gt=0, le=2000)] = 120
    top: Annotated[int, arg("How many samples to list.", gt=0, le=50)] = 10


class Spread(Record, kw_only=True):
    median: float
    mean: float
    p95: float
    max: float


class ProfiledSample(Record, kw_only=True):
    """Means for a frame, without what the sample's children took."""

    name: str
    ms: float
    bytes: int
    calls: float


class Spike(Record, kw_only=True):
    frame: Annotated[int, "counted from the first that was recorded"]
    ms: float
    cause: Annotated[str, "the sample that is furthest above its own median"]
    cause_ms: float


class ProfileResult(Result, kw_only=True):
    frames: int
    frame_ms: Annotated[Spread, "the main thread's work in PlayerLoop"]
    allocated_bytes: Annotated[Spread, "managed memory, for each frame"]
    counters: Annotated[dict[str, Spread], "such as drawCalls"]
    slowest: list[ProfiledSample]
    allocating: list[ProfiledSample]
    spike_count: Annotated[int, "frames that took over twice the median"]
    spikes: list[Spike]


def profile(ctx: Context, args: ProfileArgs) -> Steps[ProfileResult]:
    """Record some frames, and give frame time, allocations, draw calls, the top samples and the spikes."""

    def record(game: Game) -> Steps[Any]:
        if game.call("profile.enable")["deep"]:
            ctx.warnings.append("Deep Profile is on, which makes scripts look much slower than they are.")
        yield from game.advance(_WARM_UP_FRAMES)
        game.call("profile.record", frames=args.frames, skip=_MARGIN, counters=list(_COUNTERS), leftOut=_LEFT_OUT)
        yield from game.advance(args.frames + 2 * _MARGIN)
        return game.call("profile.read")

    recording = yield from drive(ctx, "profile", record)
    frames: list[_Frame] = recording["frames"][: args.frames]
    if not frames:
        message = "The Profiler recorded no frame of the game. Is its window attached to a player, or Record off?"
        raise ToolError("tool_execution_failed", message)
    if len(frames) < args.frames:
        ctx.warnings.append(f"The Profiler gave only {len(frames)} of {args.frames} frames.")
    counters = _counters(recording["counters"])
    if "drawCalls" not in counters or not counters["drawCalls"].max:
        ctx.warnings.append("No draw calls were counted. A Game view that is hidden or headless does not draw.")
    times = [sum(ms for ms, _, _ in frame.values()) for frame in frames]
    samples, spikes = _samples(frames), _spikes(times)
    return ProfileResult(
        frames=len(frames),
        frame_ms=_spread(times),
        allocated_bytes=_spread([sum(size for _, size, _ in frame.values()) for frame in frames]),
        counters=counters,
        slowest=sorted(samples, key=lambda each: -each.ms)[: args.top],
        allocating=sorted((each for each in samples if each.bytes), key=lambda each: -each.bytes)[: args.top],
        spike_count=len(spikes),
        spikes=[_spike(frames, index, times[index]) for index in spikes[:_LISTED_SPIKES]],
    )


def _spread(values: Sequence[float]) -> Spread:
    ranked = sorted(values)
    figures = median(ranked), fmean(ranked), ranked[min(len(ranked) * 95 // 100, len(ranked) - 1)], ranked[-1]
    return Spread(**{name: round(figure, 3) for name, figure in zip(Spread.__struct_fields__, figures, strict=True)})


def _counters(recorded: list[dict[str, Any]]) -> dict[str, Spread]:
    """Takes each counter by its name. Where Unity has only one draw call count for each render path, it sums those."""
    values = {each["name"]: each["values"] for each in recorded if each["values"]}
    by_path = [series for name, series in values.items() if name.endswith(" Draw Calls Count")]
    if by_path:
        values.setdefault("Draw Calls Count", [sum(parts) for parts in zip(*by_path, strict=False)])
    return {key: _spread(values[name]) for name, key in _COUNTERS.items() if name in values}


def _samples(frames: list[_Frame]) -> list[ProfiledSample]:
    rows: defaultdict[str, list[list[float]]] = defaultdict(list)
    for frame in frames:
        for name, row in frame.items():
            rows[name].append(row)
    samples = []
    for name, own in rows.items():
        ms, size, calls = (sum(column) / len(frames) for column in zip(*own, strict=True))
        samples.append(ProfiledSample(name=name, ms=round(ms, 3), bytes=round(size), calls=round(calls, 2)))
    return samples


def _spikes(times: list[float]) -> list[int]:
    """Gives the indices of the slow frames, slowest first."""
    usual = median(times)
    limit = max(usual * _SPIKE_FACTOR, usual + _SMALLEST_SPIKE_MS)
    return sorted((index for index, ms in enumerate(times) if ms > limit), key=lambda index: -times[index])


def _spike(frames: list[_Frame], index: int, ms: float) -> Spike:
    def excess(name: str) -> float:
        return frames[index][name][0] - median(frame[name][0] if name in frame else 0 for frame in frames)

    cause = max(frames[index], key=excess)
    return Spike(frame=index, ms=round(ms, 3), cause=cause, cause_ms=round(frames[index][cause][0], 3))
