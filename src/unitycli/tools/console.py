"""`console`: the Editor's console, or without an Editor the compile errors in its log."""

from typing import Annotated, Literal, TypeAlias

from unitycli.errors import editor_required, invalid
from unitycli.toolkit import Args, Capability, Context, Effect, Result, Tool, arg
from unitycli.tools.live_support.compiler_messages import compiler_message

EntryType: TypeAlias = Literal["error", "warning", "log"]

ALL_TYPES = ["error", "warning", "log"]
_MAX_LENGTH = 1000
_FROM_LOG = "No Editor is connected: these are only the compile errors in its log, which may be older than the files."

tool = Tool("console", "Read or clear the Editor's console.", Capability.ReadOnly)


class Get(Args, kw_only=True):
    types: Annotated[list[EntryType] | EntryType | None, arg("Which of error, warning and log; all by default.")] = None
    count: Annotated[int, arg("How many entries.", ge=0, le=1_000_000)] = 10
    include_stacktrace: Annotated[bool, arg("Add each entry's stack trace.")] = False
    cursor: Annotated[str | None, arg("Only what came after an earlier answer's `nextCursor`; 0 for all.")] = None
    containing: Annotated[str, arg("Only messages that contain this text.")] = ""
    max_length: Annotated[int, arg("Cut each message and trace at this many characters.", gt=0)] = _MAX_LENGTH


@tool.action("get", Effect.READ, example="console get --types error --count 5")
def get(ctx: Context, args: Get) -> Result:
    """Read the latest entries, newest first, whatever the Console window's filters hide.

    With `cursor` it takes the oldest unread ones instead, so that following `nextCursor` skips none.
    """
    types = ALL_TYPES if args.types is None else [args.types] if isinstance(args.types, str) else list(args.types)
    if args.cursor is not None and not args.cursor.partition("-")[0].isdecimal():
        raise invalid("cursor", f"'{args.cursor[:80]}' is not a cursor. Pass the `nextCursor` of an earlier answer.")
    if ctx.editors.unity.present:
        query = {"types": types, "count": args.count, "containing": args.containing, "cursor": args.cursor}
        page = ctx.editors.unity.call("console.read", **query)
    else:
        page = _from_log(ctx, args, "error" in types)
    entries = read_entries(page, traces=args.include_stacktrace, max_length=args.max_length)
    result = {"totalCount": page["total"], "requestedCount": args.count, "returnedCount": len(entries)}
    if page.get("wasCleared"):
        ctx.warnings.append("The console was cleared since that cursor, so it was read from its start.")
    extra = {name: page[name] for name in ("hasMore", "nextCursor", "compilationFailed") if name in page}
    return {**result, "entries": entries, **extra}


@tool.action("clear", Effect.IRREVERSIBLE, destructive=True, example="console clear")
def clear(ctx: Context, args: Args) -> Result:
    """Empty the console. Unity keeps compile errors until they are fixed."""
    ctx.intend({"op": "clear", "target": "console"})
    ctx.editor.unity.call("console.clear")
    return {"cleared": True}


def read_entries(page: Result, *, traces: bool = False, max_length: int = _MAX_LENGTH) -> list[Result]:
    def cut(text: str) -> str:
        return text if len(text) <= max_length else f"{text[:max_length]}... ({len(text)} characters; see max_length)"

    return [
        {
            "type": row["type"],
            "message": cut(row["message"]),
            "stackTrace": cut(row["stackTrace"]) if traces else "",
            "index": row["index"],
            **({"file": row["file"], "line": row["line"]} if row.get("file") else {}),
        }
        for row in reversed(page["entries"])
    ]


def _from_log(ctx: Context, args: Get, wants_errors: bool) -> Result:
    lines = ctx.editors.unity.logged_compile_errors()
    if lines is None:
        raise editor_required("The project has no Editor log, so reading the console")
    ctx.warnings.append(_FROM_LOG)
    rows = [
        compiler_message(line) | {"type": "error", "message": line, "stackTrace": "", "index": index}
        for index, line in enumerate(lines)
        if wants_errors and args.containing in line
    ]
    shown = rows[max(0, len(rows) - args.count) :]
    return {"total": len(lines), "entries": shown, "hasMore": len(shown) < len(rows), "compilationFailed": bool(lines)}
