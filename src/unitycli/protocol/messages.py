"""Reads requests, and builds responses and the errors of the protocol itself."""

import os
import time
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from unitycli.errors import ToolError
from unitycli.protocol import wire
from unitycli.protocol.location import ENDPOINT_FILE

PROTOCOL_VERSION = "1.0"
DEFAULT_TIMEOUT_MS = 30_000
MAX_TIMEOUT_MS = 2**31 - 1
MAX_ID_LENGTH = 256

Response: TypeAlias = dict[str, Any]


class Request(msgspec.Struct, frozen=True):
    """What every frame from a caller holds. `body` is JSON as text."""

    token: str
    method: str
    path: str
    body: str


class Invocation(msgspec.Struct, frozen=True):
    """A call of a tool: the body of `POST /invoke`."""

    tool: str
    args: dict[str, Any]
    request_id: str
    timeout_ms: int = DEFAULT_TIMEOUT_MS
    pending_after_ms: int | None = None  # a call that takes longer is answered as a job
    full: bool = False  # a long answer is not cut


def new_id() -> str:
    return os.urandom(16).hex()


def timestamp(seconds: float) -> str:
    """Writes a Unix time as .NET does: in UTC, with seven decimals."""
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1e7):07}Z"


def invalid_request(message: str) -> ToolError:
    return ToolError("invalid_request", message)


def json_object(text: bytes | str, what: str) -> dict[str, Any]:
    """Parses a JSON object. `what` names the text at the start of an error's message."""
    try:
        value = wire.decode(text)
    except ValueError as error:
        raise invalid_request(f"{what} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise invalid_request(f"{what} must be a JSON object.")
    return value


def parse_request(frame: bytes) -> Request:
    """Reads a request, whose keys may be in any letter case."""
    fields = _with_lower_case_keys(json_object(frame, "The request"))
    token, method, path, body = (fields.get(name) or "" for name in Request.__struct_fields__)
    if not all(isinstance(field, str) for field in (token, method, path, body)):
        raise invalid_request("'token', 'method', 'path' and 'body' must be strings; 'body' holds JSON as text.")
    return Request(token, method.strip().upper(), path.strip().rstrip("/") or "/", body)


def parse_invocation(body: bytes | str) -> Invocation:
    """Reads and checks a call. One without a request id is given a new one."""
    fields = _with_lower_case_keys(json_object(body, "The body"))
    tool, args, request_id = fields.get("tool"), fields.get("args"), fields.get("requestid") or ""
    if not isinstance(tool, str) or not tool.strip() or len(tool) > MAX_ID_LENGTH:
        raise invalid_request("'tool' must be the id of a tool. `unitycli tools list` shows them.")
    if not isinstance(args, dict | None):
        raise invalid_request("'args' must be a JSON object.")
    if not isinstance(request_id, str | int) or len(str(request_id)) > MAX_ID_LENGTH:
        raise invalid_request(f"'requestId' must be a string of at most {MAX_ID_LENGTH} characters.")
    if fields.get("dry_run"):
        raise invalid_request("'dry_run' belongs inside 'args'. The call was not run.")
    timeout = milliseconds(fields.get("timeoutms"), "timeoutMs")
    pending_after = milliseconds(fields.get("pendingafterms"), "pendingAfterMs")
    request_id = str(request_id).strip() or new_id()
    return Invocation(
        tool, args or {}, request_id, timeout or DEFAULT_TIMEOUT_MS, pending_after, fields.get("full") is True
    )


def milliseconds(value: Any, name: str) -> int | None:
    """Reads a duration that a caller gave as `name`. It returns None if that is absent or not positive."""
    try:
        number = 0 if value is None else round(float(value))
    except (TypeError, ValueError, OverflowError):
        number = MAX_TIMEOUT_MS + 1
    if abs(number) > MAX_TIMEOUT_MS:
        raise invalid_request(f"'{name}' must be a number of milliseconds, at most {MAX_TIMEOUT_MS}.")
    return number if number > 0 else None


def _with_lower_case_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.lower(): value for name, value in fields.items()}


def completed(request_id: str, data: Any, message: str | None = None) -> Response:
    """Builds the response to a call that has succeeded."""
    return present(requestId=request_id, ok=True, status="completed", message=message, data=data)


def pending(request_id: str, data: Any, job_id: str, message: str | None = None) -> Response:
    """Builds the response to a call that goes on as a job."""
    return present(requestId=request_id, ok=True, status="pending", message=message, data=data, jobId=job_id)


def failure(request_id: str, error: ToolError) -> Response:
    """Builds the response to a call that has failed."""
    return {"requestId": request_id, "ok": False, "status": "error", "error": error_fields(error)}


def error_fields(error: ToolError) -> dict[str, Any]:
    return present(code=error.code, message=error.message, details=error.details)


def error_in(body: Any) -> ToolError | None:
    """Returns the error that a reply reports, or None if it reports none."""
    if isinstance(body, dict) and body.get("ok") is False:
        return ToolError(body["error"]["code"], body["error"]["message"], body["error"].get("details"))
    return None


def present(**fields: Any) -> dict[str, Any]:
    """Makes a dict of the fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}


def still_running(request_id: str, job_id: str) -> Response:
    """Builds the failure for a call that outlasts its timeout and goes on."""
    message = (
        "The call has started but has not finished in time. It goes on: do not send it again. "
        f"Get its result with `unitycli job-status {job_id}`, or stop it with `unitycli job cancel {job_id}`."
    )
    return failure(request_id, ToolError("tool_timeout", message, {"started": True, "jobId": job_id}))


def unavailable(
    root: Path, reason: str, remedy: str = "To work on the files without it, add --no-bridge."
) -> ToolError:
    """Makes the error for a bridge that cannot be reached."""
    details = {"endpointFile": str(root / ENDPOINT_FILE), "reason": reason}
    return ToolError("bridge_unavailable", f"The bridge is not available: {reason}. {remedy}", details)
