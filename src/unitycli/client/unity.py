"""A kept connection to one project, and transactions on it."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from unitycli.client import connection
from unitycli.client.methods import PendingTools, ToolMethods, Tools, WorkFailed, data_of, plain
from unitycli.client.pending import Pending
from unitycli.errors import ToolError
from unitycli.protocol.location import find_project
from unitycli.protocol.messages import Response, unavailable

Data = dict[str, Any]


class UnityWarning(UserWarning):
    """Something that a call's response warned of."""


def connect(project: str | os.PathLike[str] = ".", *, no_bridge: bool = False) -> "Unity":
    """Connects to the Unity project that is or holds `project`. The bridge is started by the first call."""
    root = find_project(os.fspath(project))
    if root is None:
        remedy = "Give a folder that has Assets, Packages and ProjectSettings."
        raise unavailable(Path(project), f"{os.path.abspath(project)} is in no Unity project", remedy)
    return Unity(Path(root), no_bridge)


class Unity(Tools, ToolMethods[Data]):
    """A connection to one project, with its tools as methods. Threads may share it; their calls then take turns."""

    def __init__(self, root: Path, no_bridge: bool = False) -> None:
        self.root = root
        self._client = connection.connect(root, no_bridge)
        self._lock = threading.RLock()
        self._built_in: dict[str, Data] = {}  # descriptions, which never change; each is empty until it is needed

    def call(self, tool: str, /, **args: Any) -> Data:
        """Calls a tool and returns its whole result, after any job has ended. Raises `ToolError` or `WorkFailed`."""
        response = self.invoke(tool, args)
        for warning in response.get("warnings", ()):
            warnings.warn(warning, UnityWarning, stacklevel=3)
        data: Data = data_of(response, tool)
        return data

    def invoke(
        self,
        tool: str,
        args: Data,
        *,
        request_id: str | None = None,
        timeout_ms: int | None = None,
        on_progress: Callable[[Any], None] | None = None,
    ) -> Response:
        """Calls a tool and returns the response, with `source`, `warnings` or `error`.

        Only a failed connection raises.
        """
        with self._lock:
            return self._client.call(
                tool, plain(args), request_id=request_id, timeout_ms=timeout_ms, on_progress=on_progress, full=True
            )

    def describe(self, tool: str) -> Data | None:
        with self._lock:
            if not self._built_in:
                self._built_in = {entry["id"]: {} for entry in self._client.catalog(built_in=True)}
            if self._built_in.get(tool):
                return self._built_in[tool]
            try:
                described = self._client.describe(tool)
            except ToolError as error:
                if error.code == "tool_not_found":
                    return None
                raise
            if tool in self._built_in:
                self._built_in[tool] = described
            return described

    @contextmanager
    def transaction(self, *, dry_run: bool = False, allow_errors: bool = False) -> Iterator["Transaction"]:
        """Collects the calls made on it, and sends them as one atomic batch unless the block raises."""
        transaction = Transaction(self)
        try:
            yield transaction
        finally:
            transaction.is_open = False
        transaction.send(dry_run, allow_errors)

    def close(self) -> None:
        with self._lock:
            self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class Transaction(PendingTools, ToolMethods[Pending]):
    """Collects calls that are to take effect together. Each returns a `Pending`."""

    def __init__(self, unity: Unity) -> None:
        self.is_open = True
        self.result: Data = {}  # the batch's; for a dry run it has `changes` and perhaps `diff`
        self._unity = unity
        self._commands: list[Data] = []

    def call(self, tool: str, /, **args: Any) -> Pending:
        if not self.is_open:
            raise RuntimeError("This transaction has ended. Make the call inside its `with` block.")
        self._commands.append({"tool": tool, "args": plain(args)})
        return Pending(self, (len(self._commands) - 1,))

    def describe(self, tool: str) -> Data | None:
        return self._unity.describe(tool)

    def send(self, dry_run: bool, allow_errors: bool) -> None:
        """Runs the calls as one atomic batch, and raises the error of one that fails."""
        if not self._commands:
            return
        try:
            options = {"dry_run": dry_run} | ({"allow_errors": True} if allow_errors else {})
            self.result = self._unity.call("batch", commands=self._commands, atomic=True, **options)
        except WorkFailed as failure:
            *earlier, last = failure.data["results"]
            if "error" not in last:
                raise WorkFailed(last["tool"], last.get("data")) from None
            error = last["error"]
            message = f"Call {len(earlier) + 1} of the transaction failed, so nothing was changed. {error['message']}"
            raise ToolError(error.get("code", "invalid_parameter"), message, error.get("details")) from None
        for item in self.result.get("results", ()):
            for warning in item.get("warnings", ()):
                warnings.warn(warning, UnityWarning, stacklevel=4)
