"""`console`: the Editor's console, or without an Editor the compile errors in its log."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, UnsetType

from unitycli.errors import editor_required, invalid
from unitycli.toolkit import Args, Capability, Change, Context, Effect, Result, Tool, arg, as_json
from unitycli.toolkit.binding import as_list
from unitycli.tools.summaries.console import ENTRY_TYPES, LONGEST_ENTRY, ConsoleEntry, compiler_message, console_entries

EntryType: TypeAlias = Literal["error", "warning", "log"]

_FROM_LOG = "No Editor is connected: these are only the compile errors in its log, which may be older than the files."

tool = Tool("console", "Read or clear the Editor's console.", Capability.ReadOnly)


class ReadConsoleArgs(Args, kw_only=True):
    types: Annotated[list[EntryType] | EntryType | None, arg("Which of error, warning and log; all by default.")] = None
    count: Annotated[int, arg("How many entries.", ge=0, le=1_000_000)] = 10
    include_stacktrace: Annotated[bool, arg("Add each entry's stack trace.")] = False
    cursor: Annotated[str | None, arg("Only what came after an earlier answer's `nextCursor`; 0 for all.")] = None
    containing: Annotated[str, arg("Only messages that contain this text.")] = ""
    max_length: Annotated[int, arg("Cut each message and trace at this many characters.", gt=0)] = LONGEST_ENTRY


class ReadConsoleResult(Result, kw_only=True):
    total_count: Annotated[int, "entries in the console, of any type"]
    requested_count: int
    returned_count: int
    entries: list[ConsoleEntry]
    has_more: bool | UnsetType = UNSET
    next_cursor: str | UnsetType = UNSET
    compilation_failed: bool | UnsetType = UNSET


@tool.action("get", Effect.READ, example="console get --types error --count 5")
def get(ctx: Context, args: ReadConsoleArgs) -> ReadConsoleResult:
    """Read the latest entries, newest first, whatever the Console window's filters hide.

    With `cursor` it takes the oldest unread ones instead, so that following `nextCursor` skips none.
    """
    types = ENTRY_TYPES if args.types is None else as_list(args.types)
    if args.cursor is not None and not args.cursor.partition("-")[0].isdecimal():
        raise invalid("cursor", f"'{args.cursor[:80]}' is not a cursor. Pass the `nextCursor` of an earlier answer.")
    if ctx.editors.unity.present:
        query = {"types": types, "count": args.count, "containing": args.containing, "cursor": args.cursor}
        page = ctx.editors.unity.call("console.read", **query)
    else:
        page = _from_log(ctx, args, "error" in types)
    entries = console_entries(page, traces=args.include_stacktrace, max_length=args.max_length)
    if page.get("wasCleared"):
        ctx.warnings.append("The console was cleared since that cursor, so it was read from its start.")
    return ReadConsoleResult(
        total_count=page["total"],
        requested_count=args.count,
        returned_count=len(entries),
        entries=entries,
        has_more=page.get("hasMore", UNSET),
        next_cursor=page.get("nextCursor", UNSET),
        compilation_failed=page.get("compilationFailed", UNSET),
    )


class ClearConsoleResult(Result, kw_only=True):
    cleared: bool = True


@tool.action("clear", Effect.IRREVERSIBLE, destructive=True, example="console clear")
def clear(ctx: Context, args: Args) -> ClearConsoleResult:
    """Empty the console. Unity keeps compile errors until they are fixed."""
    ctx.intend(Change(op="clear", target="console"))
    ctx.editor.unity.call("console.clear")
    return ClearConsoleResult()


def _from_log(ctx: Context, args: ReadConsoleArgs, wants_errors: bool) -> dict[str, Any]:
    lines = ctx.editors.unity.logged_compile_errors()
    if lines is None:
        raise editor_required("The project has no Editor log, so reading the console")
    ctx.warnings.append(_FROM_LOG)
    rows = [
        as_json(compiler_message(line)) | {"type": "error", "message": line, "stackTrace": "", "index": index}
        for index, line in enumerate(lines)
        if wants_errors and args.containing in line
    ]
    shown = rows[max(0, len(rows) - args.count) :]
    return {"total": len(lines), "entries": shown, "hasMore": len(shown) < len(rows), "compilationFailed": bool(lines)}
