"""The action that reads and answers a modal dialog. It runs outside the queue, which the dialog may be holding up."""

import time
from typing import Annotated

from msgspec import UNSET, UnsetType, to_builtins

from unitycli.errors import ToolError, editor_required, invalid, not_allowed, not_found
from unitycli.port.unity import Dialog, UnityProcess
from unitycli.toolkit import Args, Context, Result, arg
from unitycli.tools.summaries.editor_status import EditorDialog

_CLOSING_SECONDS = 3


class DialogArgs(Args, kw_only=True):
    press: Annotated[str | None, arg("The exact label of the button to press.", min_length=1)] = None
    title: Annotated[str | None, arg("Press only if the dialog has this title.")] = None


class DialogResult(Result, kw_only=True):
    pressed: str | UnsetType = UNSET
    dialog: Annotated[EditorDialog | None, "the one that is open now"]


def dialog(ctx: Context, args: DialogArgs) -> DialogResult:
    """Show the modal dialog that holds the Editor up, or press one of its buttons."""
    if ctx.editors.status()["state"] == "closed":
        raise editor_required("This call")
    unity = ctx.editors.unity
    shown = unity.dialog()
    if args.press is None:
        return DialogResult(dialog=_summary(shown))
    if shown is None:
        raise not_found("No dialog of the Editor can be seen, so nothing was pressed.")
    if args.title not in (None, shown.title):
        raise invalid("title", f"Nothing was pressed. {shown.hint()}")
    if not shown.buttons:
        raise not_allowed(f"This system lets no program press the Editor's buttons. {shown.hint()}")
    if args.press not in shown.buttons:
        raise invalid("press", f"There is no button {args.press!r}. {shown.hint()}")
    unity.press(shown, args.press)
    return DialogResult(pressed=args.press, dialog=_summary(_next_dialog(unity, shown)))


def _next_dialog(unity: UnityProcess, answered: Dialog) -> Dialog | None:
    deadline = time.monotonic() + _CLOSING_SECONDS
    while (shown := unity.dialog()) == answered:
        if time.monotonic() > deadline:
            message = f"The dialog {answered.title!r} is still open, or has come up again. It was pressed only once."
            raise ToolError("tool_execution_failed", message)
        time.sleep(0.05)
    return shown


def _summary(shown: Dialog | None) -> EditorDialog | None:
    return None if shown is None else EditorDialog.from_json(to_builtins(shown))
