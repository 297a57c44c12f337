"""What `editor compile` does when no Editor is open."""

from concurrent.futures import ThreadPoolExecutor
from concurrent.futures import wait as wait_for
from pathlib import Path

from unitycli.analysis.compilation.rebuild import Rebuild, Verdict
from unitycli.errors import ToolError
from unitycli.storage import disk
from unitycli.toolkit import Context, Steps
from unitycli.tools.editor_control.waiting import Wait

# An unchanged project is often done by then, and is spared the pause.
_FIRST_LOOK_SECONDS = 0.05


def compile_closed(ctx: Context, timeout: float) -> Steps[Verdict]:
    """Compiles on a thread of its own. It begins no transaction, so other calls go on meanwhile."""
    rebuild = Rebuild(ctx.root, lambda: _contents_folder(ctx))
    wait = Wait(ctx, "the compiler", timeout, {"compiled": rebuild.verdict.compiled})
    wait.hint = "Run it again: the assemblies that are done are kept."
    with ThreadPoolExecutor(1, "unitycli-compile") as thread:
        running = thread.submit(rebuild.run)
        try:
            wait_for([running], _FIRST_LOOK_SECONDS)
            while not running.done():
                yield from wait.pause()
        finally:
            rebuild.cancelled.set()
    try:
        verdict = running.result()
    except OSError as error:
        raise disk.failure(error, str(error.filename)) from None
    if verdict.unchecked:
        count, first = len(verdict.unchecked), verdict.unchecked[0]
        ctx.warnings.append(f"Changed scripts that only a player compiles were not checked: {count}, such as {first}.")
    return verdict


def _contents_folder(ctx: Context) -> Path:
    try:
        return ctx.editors.unity.contents_folder()
    except ToolError as error:
        raise ToolError("editor_required", f"Compiling needs Unity's own compiler. {error.message}") from None
