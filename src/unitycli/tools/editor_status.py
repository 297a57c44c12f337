"""`editor.status`: answered outside the queue, so it works while the Editor is busy."""

from unitycli.toolkit import Args, Capability, Context, Effect, Result, Tool
from unitycli.tools.summaries.editor_status import EditorStatus

tool = Tool("editor.status", "Whether the Editor is open, connected, compiling or playing.", Capability.ReadOnly)


class EditorStatusResult(Result, kw_only=True):
    status: EditorStatus


@tool.action("", Effect.NONE, example="editor status")
def status(ctx: Context, args: Args) -> EditorStatusResult:
    """Show the state of the Editor, at once."""
    return EditorStatusResult(status=EditorStatus.from_json(ctx.editors.status()))
