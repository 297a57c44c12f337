"""Builds the response to a call from what its action returned."""

from typing import Any

from unitycli.protocol import messages
from unitycli.protocol.messages import Response
from unitycli.toolkit import Action, Failed, Result
from unitycli.toolkit.foreign import Verbatim


def preview(result: Result, changes: list[Any], diff: str | None) -> Result:
    """Returns what a dry run answers: the changes, and the action's own result only if that reports a failure."""
    shown = messages.present(dry_run=True, changes=changes, diff=diff or None)
    return Failed(result | shown) if isinstance(result, Failed) else shown


def success(
    request_id: str, action: Action, result: Result, warnings: list[str], saved: bool | None = None
) -> Response:
    """Returns the response of a call that ran to its end. `saved` is None unless the call wrote something."""
    if saved is not None:
        result.setdefault("saved", saved)
    if isinstance(result, Verbatim):
        response = messages.completed(request_id, result.data, result.message)
    elif action.name:
        response = messages.completed(request_id, {"action": action.name, **result})
    else:
        response = messages.completed(request_id, dict(result))
    if isinstance(result, Failed):
        response["failed"] = True
    if warnings:
        response["warnings"] = list(dict.fromkeys(warnings))
    return response
