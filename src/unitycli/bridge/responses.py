"""Builds the response to a call from what its action returned."""

from msgspec import UNSET

from unitycli.protocol import messages
from unitycli.protocol.messages import Response
from unitycli.toolkit import Action
from unitycli.toolkit.changes import Change, Preview
from unitycli.toolkit.foreign import Verbatim
from unitycli.toolkit.results import JsonResult, Result, as_json


def preview(result: Result, changes: list[Change], diff: str | None) -> Result:
    """Returns what a dry run answers: the changes, and the action's own result only if that reports a failure."""
    shown = as_json(Preview(changes=changes, diff=diff or UNSET))
    if result.has_failed:
        return JsonResult(data=as_json(result.to_dict()) | shown, failed=True)
    return JsonResult(data=shown)


def success(
    request_id: str, action: Action, result: Result, warnings: list[str], saved: bool | None = None
) -> Response:
    """Returns the response of a call that ran to its end. `saved` is None unless the call wrote something.

    It can be encoded as it is. Code that looks into its data takes `as_json` of it first.
    """
    if isinstance(result, Verbatim):
        response = messages.completed(request_id, result.data, result.message)
    else:
        data = {"action": action.name, **result.to_dict()} if action.name else result.to_dict()
        if saved is not None:
            data.setdefault("saved", saved)
        response = messages.completed(request_id, data)
    if result.has_failed:
        response["failed"] = True
    if warnings:
        response["warnings"] = list(dict.fromkeys(warnings))
    return response
