"""Tools as methods: `unity.gameobject.create("Crate")`. `typed.pyi` gives their signatures to type checkers."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from unitycli.client.pending import Pending
from unitycli.errors import ToolError, suggestion
from unitycli.protocol.messages import Response, error_in

ResultT = TypeVar("ResultT")

if TYPE_CHECKING:
    from unitycli.client.typed import PendingTools as PendingTools
    from unitycli.client.typed import Tools as Tools
else:

    class Tools:
        """Stands for the methods that return results."""

    class PendingTools:
        """Stands for the same methods in a transaction, where they return a `Pending`."""


class WorkFailed(ToolError):
    """The call ran and its work went wrong, as when tests fail or a check finds errors. `data` is the result."""

    def __init__(self, tool: str, data: Any) -> None:
        super().__init__("work_failed", f"'{tool}' ran and reported a failure; see this error's `data`.", data)
        self.data = data


def data_of(response: Response, tool: str) -> Any:
    """Returns a response's result, or raises its error or `WorkFailed`."""
    if error := error_in(response):
        raise error
    if response.get("failed"):
        raise WorkFailed(tool, response.get("data"))
    return response.get("data")


def plain(value: Any) -> Any:
    """Prepares arguments for JSON: a path becomes text, and a `Pending` what a batch takes."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.as_argument() if isinstance(value, Pending) else value


class ToolMethods(ABC, Generic[ResultT]):
    """Turns `self.TOOL.ACTION(...)` into `self.call(...)`."""

    @abstractmethod
    def call(self, tool: str, /, **args: Any) -> ResultT:
        """Calls any tool by its id, with the arguments that `unitycli invoke` takes."""

    @abstractmethod
    def describe(self, tool: str) -> dict[str, Any] | None:
        """Returns a tool's actions and their parameters, or None if there is no such tool."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Method(self, name)


class _Method:
    """The dotted name so far. Calling it finds the tool and the action that it names."""

    def __init__(self, tools: ToolMethods[Any], path: str) -> None:
        self._tools, self._path = tools, path

    def __getattr__(self, name: str) -> "_Method":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Method(self._tools, f"{self._path}.{name.removesuffix('_')}")  # as in `asset.import_`

    def __call__(self, *values: Any, **named: Any) -> Any:
        tool, action = self._resolve()
        # `from_` stands for `from`, which Python reserves.
        args = {name.removesuffix("_"): value for name, value in named.items()}
        positional = [each["name"] for each in action["parameters"] if each["positional"]]
        if len(values) > len(positional) or args.keys() & set(positional[: len(values)]):
            raise TypeError(f"{self._path}() takes these by position, each once: {', '.join(positional) or 'none'}")
        chosen = {"action": action["name"]} if action["name"] else {}
        return self._tools.call(tool, **chosen, **dict(zip(positional, values, strict=False)), **args)

    def _resolve(self) -> tuple[str, dict[str, Any]]:
        """Returns the tool's id and the action. The last word names an action, or else ends the id."""
        owner_id, _, name = self._path.rpartition(".")
        owner = self._tools.describe(owner_id) if owner_id else None
        if owner:
            for action in owner["actions"]:
                if name in (action["name"], *action["shortNames"]):
                    return owner_id, action
        tool = self._tools.describe(self._path)
        if tool and not tool["actions"][0]["name"]:
            return self._path, tool["actions"][0]
        raise ToolError("tool_not_found", f"'{self._path}' is no tool or action.{_hint(name, tool or owner)}")


def _hint(name: str, nearest_tool: dict[str, Any] | None) -> str:
    if not nearest_tool:
        return " `unitycli tools list` shows the tools."
    actions = [action["name"] for action in nearest_tool["actions"]]
    listed = ", ".join(filter(None, actions)) or "no actions"
    return f"{suggestion(name, actions)} '{nearest_tool['id']}' has {listed}."
