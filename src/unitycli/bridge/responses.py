"""Builds the response to a call from what its action returned."""

from typing import Any

from msgspec import UNSET

from unitycli.protocol import messages
from unitycli.protocol.messages import Response
from unitycli.toolkit import Action
from unitycli.toolkit.changes import Change, Preview
from unitycli.toolkit.foreign import Verbatim
from unitycli.toolkit.results import JsonResult, Result, as_json

_LISTED_FILES = 100


def preview(result: Result, changes: list[Change], diff: str | None) -> Result:
    """Returns what a dry run answers: the changes, and the action's own result only if that reports a failure."""
    shown = as_json(Preview(changes=changes, diff=diff or UNSET))
    if result.has_failed:
        return JsonResult(data=as_json(result.to_dict()) | shown, failed=True)
    return JsonResult(data=shown)


def success(
    request_id: str,
    action: Action,
    result: Result,
    warnings: list[str],
    saved: bool | None = None,
    changed_files: set[str] | None = None,
) -> Response:
    """Returns the response of a call that ran to its end. The last two are None unless it was a write.

    It can be encoded as it is. Code that looks into its data takes `as_json` of it first.
    """
    if isinstance(result, Verbatim):
        response = messages.completed(request_id, result.data, result.message)
    else:
        data = {"action": action.name, **result.to_dict()} if action.name else result.to_dict()
        if changed_files is not None:
            data |= _changed(changed_files)
        if saved is not None:
            data.setdefault("saved", saved)
        response = messages.completed(request_id, data)
    if result.has_failed:
        response["failed"] = True
    if warnings:
        response["warnings"] = list(dict.fromkeys(warnings))
    return response


def _changed(paths: set[str]) -> dict[str, Any]:
    """Returns the keys that name a write's files. A `.meta` file is named only if its asset has not changed too."""
    named = sorted(path for path in paths if not (path.endswith(".meta") and path.removesuffix(".meta") in paths))
    if len(named) <= _LISTED_FILES:
        return {"changedFiles": named}
    return {"changedFiles": named[:_LISTED_FILES], "changedFilesOmitted": len(named) - _LISTED_FILES}
