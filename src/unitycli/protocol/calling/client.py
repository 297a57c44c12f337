"""The blocking client under the command line, the Python API and the MCP server. One thread may use it at a time."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import msgspec

from unitycli.errors import ToolError
from unitycli.protocol import messages
from unitycli.protocol.calling.dialog_watch import DialogWatch
from unitycli.protocol.messages import Response

_POLL_MS = 200
_MAX_RESTARTS = 20
# The bridge answers every request of ours within a poll, so this much silence means that it hangs.
_SILENCE_SECONDS = 60.0
_GRACE_SECONDS = 5.0
_WAITED_IN_VAIN = ("tool_timeout", "wait_timeout", "editor_busy")


class Transport(Protocol):
    """Carries requests to a dispatcher, in a bridge or in this process."""

    @property
    def in_process(self) -> bool:
        """Whether the dispatcher, and so any job, ends with this process."""

    def exchange(self, method: str, path: str, body: bytes, timeout: float) -> bytes:
        """Sends a request and returns the response's body. The other end may stay silent for `timeout` seconds."""

    def close(self) -> None: ...


class Client:
    """Calls and describes a project's tools.

    A failure of the connection raises `ToolError`. `call` returns a tool's failure; the other methods raise it.
    """

    def __init__(self, transport: Transport, new_id: Callable[[], str] = messages.new_id) -> None:
        self._transport = transport
        self._new_id = new_id
        self._silence = _SILENCE_SECONDS

    def close(self) -> None:
        self._transport.close()

    def request(self, method: str, route: str, name: str | None = None, body: Any = None) -> Any:
        """Sends a request to `route`, or to `route/name`, and returns the response's body, even if it is an error."""
        try:
            path = route if name is None else f"{route}/{_escaped(name)}"
            payload = b"" if body is None else msgspec.json.encode(body)
        except (TypeError, ValueError, RecursionError) as error:
            raise ToolError("invalid_arguments", f"The request cannot be written as JSON: {error}.") from None
        return msgspec.json.decode(self._transport.exchange(method, path, payload, self._silence))

    def tools(self) -> list[dict[str, Any]]:
        """Lists the descriptors of the enabled tools."""
        return list(self._get("/tools"))

    def catalog(self, *, built_in: bool = False) -> list[dict[str, Any]]:
        """Lists `id`, `enabled` and `default` of every tool. No built-in tool is imported for this."""
        return list(self._get("/catalog", body={"builtIn": True} if built_in else None))

    def describe(self, tool: str) -> dict[str, Any]:
        """Returns a tool's descriptor with `enabled`, and its `actions` with their typed parameters."""
        return dict(self._get("/catalog", tool))

    def call(
        self,
        tool: str,
        args: dict[str, Any],
        *,
        request_id: str | None = None,
        timeout_ms: int | None = None,
        wait: bool = True,
        full: bool = False,
        on_progress: Callable[[Any], None] | None = None,
        should_cancel: Callable[[], bool] | None = None,
    ) -> Response:
        """Calls a tool and returns the final response or, without `wait`, the pending one of a job.

        With no `timeout_ms` a call has 30 s to start, and is then awaited for as long as it runs, unless a dialog
        in the Editor stays unanswered. Running out of time does not stop a call that has started in a bridge;
        `should_cancel` and `KeyboardInterrupt` do.
        """
        request_id = request_id or self._new_id()
        body = {
            "requestId": request_id,
            "tool": tool,
            "args": args,
            "timeoutMs": timeout_ms,
            "pendingAfterMs": _POLL_MS,
            "full": full,
        }
        deadline = time.monotonic() + (timeout_ms / 1000 if timeout_ms else float("inf"))
        self._silence = min(_SILENCE_SECONDS, deadline - time.monotonic() + _GRACE_SECONDS)
        restarts = 0
        watch = DialogWatch(self._editor_status)
        try:
            response: Response = self.request("POST", "/invoke", body=body)
            while self._must_await(response, wait):
                if on_progress and "data" in response:
                    on_progress(response["data"] | {"dialog": watch.dialog} if watch.dialog else response["data"])
                if should_cancel and should_cancel():
                    return self._cancel(response)
                left_ms = (deadline - time.monotonic()) * 1000
                wait_ms = int(min(_POLL_MS, max(5, left_ms)))
                status = self.request("GET", "/job", response["jobId"], {"waitMs": wait_ms})
                response = status.get("result", status)
                if _job_is_gone(response, request_id):
                    restarts += 1
                    if restarts > _MAX_RESTARTS:
                        raise _keeps_dying(request_id)
                    response = self.request("POST", "/invoke", body=body)
                elif status["status"] == "running" and (left_ms <= 0 or self._is_held_up(watch, timeout_ms)):
                    response = self._out_of_time(response, timeout_ms, watch)
                    break
            if (failure := response.get("error")) and failure["code"] in _WAITED_IN_VAIN:
                failure["message"], details = watch.explain(failure["message"], failure.get("details"))
                failure |= messages.present(details=details)
        except KeyboardInterrupt:
            with suppress(ToolError):
                self.request("POST", "/cancel", request_id)
            raise
        except ToolError as error:
            if isinstance(error.details, dict):
                error.details["requestId"] = request_id
            raise
        finally:
            self._silence = _SILENCE_SECONDS
        return response

    def _is_held_up(self, watch: DialogWatch, timeout_ms: int | None) -> bool:
        """Tells whether to stop waiting because of a dialog. A caller that gave a timeout waits that long."""
        return timeout_ms is None and not self._transport.in_process and watch.is_unanswered()

    def _editor_status(self) -> dict[str, Any]:
        body = {"requestId": self._new_id(), "tool": "editor.status", "args": {}}
        return dict(self.request("POST", "/invoke", body=body).get("data", {}))

    def _must_await(self, response: Response, wait: bool) -> bool:
        """A call that is only slow is always awaited, and so is a job that would end with this process."""
        if response["status"] != "pending":
            return False
        return wait or bool(response.get("synchronous")) or self._transport.in_process

    def _cancel(self, pending: Response) -> Response:
        """Cancels a call and returns its final response, which is a success if it was too late."""
        response = pending
        while response["status"] == "pending":
            status = self.request("POST", "/cancel", pending["jobId"], {"waitMs": _POLL_MS})
            response = status.get("result") or self.request("GET", "/outcome", pending["requestId"])
        return response

    def _out_of_time(self, pending: Response, timeout_ms: int | None, watch: DialogWatch) -> Response:
        job_id = pending["jobId"]
        if self._transport.in_process:
            response = self._cancel(pending)
            if not response["ok"] and response["error"]["code"] == "cancelled":
                error = response["error"]
                cause = f"It took more than {timeout_ms} ms, and there is no bridge in which it could go on."
                error |= {"code": "tool_timeout", "message": f"{error['message']} {cause}"}
            return response
        if pending.get("synchronous"):
            return messages.still_running(pending["requestId"], job_id) | {"source": pending["source"]}
        within = f" within {timeout_ms} ms" if timeout_ms else ""
        message = f"The job has not finished{within}. It goes on: see `unitycli job-status {job_id}`."
        raise ToolError("wait_timeout", *watch.explain(message, {"jobId": job_id, "timeoutMs": timeout_ms}))

    def _get(self, route: str, name: str | None = None, body: Any = None) -> Any:
        body = self.request("GET", route, name, body)
        if error := messages.error_in(body):
            raise error
        return body


def _escaped(name: str) -> str:
    """Percent-encodes a name for a route."""
    return "".join(char if char.isalnum() or char in "._-" else f"%{char.encode().hex('%')}" for char in name)


def _keeps_dying(request_id: str) -> ToolError:
    message = (
        f"The bridge ended {_MAX_RESTARTS} times during this call. "
        f"See whether it took effect with `unitycli job outcome {request_id}`."
    )
    return ToolError("bridge_unavailable", message, {})


def _job_is_gone(response: Response, request_id: str) -> bool:
    """Whether the job's bridge has ended. Sending a write again under its id then fetches the recorded outcome."""
    return not response["ok"] and response["error"]["code"] == "bridge_reloaded" and response["requestId"] != request_id
