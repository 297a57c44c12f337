"""The `script.text_edits` tool, which edits a C# file by line and column."""

from typing import Annotated

from msgspec import field

from unitycli.errors import ToolError
from unitycli.formats.csharp.ranges import RangeEdit, apply_ranges
from unitycli.toolkit import Args, AssetPath, Capability, Change, Context, Effect, Result, Tool, arg
from unitycli.tools.script.files import (
    ScriptFile,
    read_source,
    script_file,
    script_path,
    sha256,
    write_edited,
)

tool = Tool("script.text_edits", "Edit a C# file by line and column.", Capability.WriteAssets)


class RangeEditArgs(Args, rename="camel"):
    start_line: int
    start_col: int
    end_line: int
    end_col: int
    new_text: str


class TextEditsArgs(Args):
    uri: Annotated[AssetPath, arg("Asset path, ending in .cs.", positional=True, aliases=("path",))]
    edits: Annotated[
        list[RangeEditArgs],
        arg("Positions count from 1 and refer to the original text; ends are exclusive.", min_length=1),
    ]
    precondition_sha256: Annotated[str, arg("Refuse unless the text has this hash, as script.validate gives it.")] = ""


class TextEditsResult(Result, kw_only=True):
    file: ScriptFile
    edit_count: int
    imported: bool
    sha256_before: str = field(name="sha256_before")
    sha256_after: str = field(name="sha256_after")


@tool.action(
    "",
    Effect.TEXT,
    destructive=True,
    example="script text-edits Assets/Scripts/Health.cs"
    " --edits startLine=1 startCol=1 endLine=1 endCol=1 'newText=using System; '",
)
def text_edits(ctx: Context, args: TextEditsArgs) -> TextEditsResult:
    """Replace ranges of a script's text, all or none."""
    path = script_path(ctx, args.uri, write=True)
    source = read_source(ctx, path)
    actual, expected = sha256(source.text), args.precondition_sha256.strip().lower()
    if expected and expected != actual:
        message = f"'{path}' has changed since that hash was taken. Read it again, and redo the edits on the new text."
        raise ToolError("precondition_failed", message, {"path": path, "expected": expected, "actual": actual})
    ranges = [
        RangeEdit((edit.start_line, edit.start_col), (edit.end_line, edit.end_col), edit.new_text)
        for edit in args.edits
    ]
    text = apply_ranges(source.text, ranges)
    changes = [Change(op="edit_text", target=path, line=edit.start_line) for edit in args.edits]
    write_edited(ctx, path, source, text, changes)
    return TextEditsResult(
        file=script_file(ctx, "text_edits", path),
        edit_count=len(ranges),
        imported=ctx.editor.assets.are_imported(),
        sha256_before=actual,
        sha256_after=sha256(text),
    )
