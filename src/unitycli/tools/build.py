"""`build`: builds the player."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from unitycli.errors import ToolError
from unitycli.toolkit import Args, Capability, Change, Context, Effect, Mode, Result, Steps, Tool, arg
from unitycli.toolkit.paging import fitting
from unitycli.tools.editor_control.compiling import load_current_scripts
from unitycli.tools.editor_control.output_paths import output_path
from unitycli.tools.editor_control.waiting import Wait

# Platform -> Unity's BuildTarget, and the suffix of the player; one without a suffix is a folder.
_TARGETS = {
    "webgl": ("WebGL", ""),
    "android": ("Android", ".apk"),
    "ios": ("iOS", ""),
    "standalone": ("StandaloneWindows64", ".exe"),
    "windows": ("StandaloneWindows64", ".exe"),
    "win": ("StandaloneWindows64", ".exe"),
    "macos": ("StandaloneOSX", ".app"),
    "linux": ("StandaloneLinux64", ".x86_64"),
}
# These players are programs with data beside them.
_NEEDS_FOLDER = (".exe", ".x86_64")

tool = Tool("build", "Build the player.", Capability.WriteAssets | Capability.Dangerous, mode=Mode.EDIT_ONLY)


class BuildArgs(Args, kw_only=True, rename={"output_path": "outputPath"}):
    platform: Annotated[
        Literal["webgl", "android", "ios", "standalone", "windows", "win", "macos", "linux"],
        arg("standalone and win mean 64-bit Windows.", positional=True),
    ]
    output_path: Annotated[str | None, arg("A folder or file in the project; by default Build/<platform>.")] = None
    development: Annotated[bool, arg("Make a development build.")] = False
    compression: Annotated[Literal["gzip", "brotli", "disabled", "none"], arg("For WebGL, in this build only.")] = (
        "gzip"
    )


class BuildResult(Result, kw_only=True):
    platform: str
    output_path: str
    player: Annotated[str, "the program or folder that was made"]
    build_time: Annotated[float, "in seconds"]
    output_size_bytes: int
    output_size_formatted: str
    scenes: int
    development: bool
    errors: int
    warnings: int


@tool.action("", Effect.IRREVERSIBLE, destructive=True, example="build linux --development")
def build(ctx: Context, args: BuildArgs) -> Steps[BuildResult]:
    """Build the enabled scenes of the build settings, switching the active platform first if need be."""
    target, suffix = _TARGETS[args.platform]
    output = output_path(ctx.root, args.output_path or f"Build/{args.platform}")
    yield from load_current_scripts(ctx)
    state = ctx.editor.unity.call("build.state", target=target)
    _check(state, target)
    if unsaved := [scene.name for scene in ctx.editor.scenes.opened() if scene.is_dirty]:
        ctx.warnings.append(f"The unsaved changes to {', '.join(unsaved)} may not be in the build.")
    location = _location(output, ".aab" if target == "Android" and state["isAppBundle"] else suffix, state)
    ctx.intend(Change(op="build", target=str(location)))
    wait = Wait(ctx, "the build", progress={"platform": args.platform})
    # A headless Editor cannot switch; there, the build does it.
    if not state["isActive"] and not state["isBatchMode"]:
        yield from _switch(wait, target)
    compression = args.compression.replace("none", "disabled") if target == "WebGL" else None
    options = {"location": str(location), "development": args.development, "compression": compression}
    report = yield from _run(wait, "build.start", target=target, **options)
    if report["result"] != "Succeeded" or not location.exists():
        errors = fitting(report["messages"], None)
        cause = errors[0] if errors else "See `unitycli console get`."
        raise ToolError("build_failed", f"The build ended as {report['result']}. {cause}", {"errors": errors})
    size = _size(location.parent if location.suffix in _NEEDS_FOLDER else location)
    return BuildResult(
        platform=args.platform,
        output_path=str(output),
        player=str(location),
        build_time=report["seconds"],
        output_size_bytes=size,
        output_size_formatted=_formatted(size),
        scenes=len(state["scenes"]),
        development=args.development,
        errors=report["errors"],
        warnings=report["warnings"],
    )


def _check(state: dict[str, Any], target: str) -> None:
    if not state["scenes"]:
        raise ToolError("build_failed", "No scene is enabled in the build settings. Add one with the settings tool.")
    if not state["isSupported"]:
        raise ToolError("build_failed", f"This Unity lacks the module for {target}. Add it in Unity Hub.")
    if state["flags"]["compilationFailed"]:
        raise ToolError("build_failed", "The project has compile errors. See them with `unitycli editor compile`.")


def _location(output: Path, suffix: str, state: dict[str, Any]) -> Path:
    if not suffix or output.suffix.lower() == suffix:
        return output
    return output / ((re.sub(r'[<>:"/\\|?*]', "", state["productName"]).strip() or "Player") + suffix)


def _switch(wait: Wait, target: str) -> Steps[None]:
    if not (yield from _run(wait, "build.switch", target=target))["switched"]:
        raise ToolError("build_failed", f"Unity could not switch to {target}. See `unitycli console get`.")
    state = yield from wait.ask("build.state", target=target)
    while state["flags"]["isBusy"]:
        state = yield from wait.ask("build.state", target=target)
    _check(state, target)


def _run(wait: Wait, op: str, /, **args: Any) -> Steps[Any]:
    work = os.urandom(8).hex()
    yield from wait.ask(op, id=work, **args)
    result = None
    while result is None:
        result = yield from wait.ask("build.result", id=work)
    if "exception" in result:
        raise ToolError(
            "build_exception", f"The build threw {result['exception'].splitlines()[0]}", result["exception"]
        )
    return result


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def _formatted(size: int) -> str:
    for power, unit, decimals in ((30, "GB", 2), (20, "MB", 1), (10, "KB", 1)):
        if size >= 1 << power:
            return f"{size / (1 << power):.{decimals}f} {unit}"
    return f"{size} B"
