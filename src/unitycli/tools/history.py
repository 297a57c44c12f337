"""The `history` tool: list, undo and redo calls."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

from unitycli.errors import invalid, not_allowed, not_found
from unitycli.storage.history import HistoryEntry
from unitycli.toolkit import Args, Capability, Context, Effect, Result, Tool, arg
from unitycli.toolkit.paging import Cursor, PageSize, fitting, page_facts

_LISTED_FILES = 20

tool = Tool(
    "history",
    "List the calls that changed the project, and undo or redo them.",
    Capability.ReadOnly | Capability.WriteAssets | Capability.SceneMutation,
)


def _shape(entry: HistoryEntry) -> Result:
    return {
        "requestId": entry.request_id,
        "label": entry.label,
        "time": datetime.fromtimestamp(entry.time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "undone": entry.undone,
        "fileCount": len(entry.files),
        "files": entry.files[:_LISTED_FILES],
    }


class List(Args):
    page_size: PageSize = None
    cursor: Cursor = 0


@tool.action("list", Effect.READ, example="history list")
def list_entries(ctx: Context, args: List) -> Result:
    """List the calls that can be undone or redone, newest first."""
    entries = ctx.editor.history.entries()
    rows = fitting(map(_shape, entries[args.cursor :][: args.page_size]), args.page_size)
    return {**page_facts(len(entries), args.cursor, len(rows)), "entries": rows}


class Step(Args):
    count: Annotated[int, arg("How many calls: all of them, or none.", positional=True, ge=1)] = 1
    expect: Annotated[
        str | None, arg("Refuse unless the first has this request id, as when others work in the project too.")
    ] = None


def _take(ctx: Context, verb: str, entries: list[HistoryEntry], args: Step, run: Callable[[], HistoryEntry]) -> Result:
    if not entries:
        raise not_found(f"There is nothing to {verb}.")
    if args.count > len(entries):
        raise invalid("count", f"The history has only {len(entries)} to {verb}. See `history list`.")
    first = entries[0]
    if args.expect is not None and first.request_id != args.expect:
        found = f"'{first.label}' ({first.request_id})"
        message = f"The next call to {verb} is {found}, not {args.expect}. See `history list`."
        raise not_allowed(message, entry=_shape(first))
    if ctx.dry_run and not ctx.editor.can_rehearse:
        # A step can be tried out on any back end, and only that shows whether it would be refused.
        for _ in range(args.count):
            run()
    ctx.intend(
        *(
            {"op": verb, "target": entry.label, "requestId": entry.request_id, "files": entry.files[:_LISTED_FILES]}
            for entry in entries[: args.count]
        )
    )
    taken = [_shape(run()) for _ in range(args.count)]
    return {"entry": taken[0], "further": taken[1:]} if taken[1:] else {"entry": taken[0]}


# TEXT, so that a script that has put the Editor in Safe Mode can be taken back. The back end checks the files.
@tool.action("undo", Effect.TEXT, destructive=True)
def undo(ctx: Context, args: Step) -> Result:
    """Take back the newest call, or several. Refused if something else has changed their files since."""
    history = ctx.editor.history
    return _take(ctx, "undo", [entry for entry in history.entries() if not entry.undone], args, history.undo)


@tool.action("redo", Effect.TEXT, destructive=True)
def redo(ctx: Context, args: Step) -> Result:
    """Make the call that was last undone take effect again, or several."""
    history = ctx.editor.history
    return _take(ctx, "redo", [entry for entry in reversed(history.entries()) if entry.undone], args, history.redo)


@tool.action("forget", Effect.TEXT, destructive=True)
def forget(ctx: Context, args: Step) -> Result:
    """Drop the newest call from the history without undoing it, so that `undo` reaches older ones."""
    history = ctx.editor.history
    return _take(ctx, "forget", [entry for entry in history.entries() if not entry.undone], args, history.forget)
