"""Tools as methods: `unity.gameobject.create("Crate")`. `typed.pyi` gives their signatures to type checkers."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from unitycli.errors import ToolError, suggestion
from unitycli.protocol.messages import Response, error_in

ResultT = TypeVar("ResultT")

if TYPE_CHECKING:
    from unitycli.client.typed import Tools
else:

    class Tools(Generic[ResultT]):
        pass


class WorkFailed(ToolError):
    """The call ran and its work went wrong, as when tests fail or a check finds errors. `data` is the result."""

    def __init__(self, tool: str, data: Any) -> None:
        super().__init__("work_failed", f"'{tool}' ran and reported a failure; see this error's `data`.", data)
        self.data = data


def data_of(response: Response, tool: str) -> Any:
    if error := error_in(response):
        raise error
    if response.get("failed"):
        raise WorkFailed(tool, response.get("data"))
    return response.get("data")


def plain(value: Any) -> Any:
    """Paths become text, and a `Pending` what a batch takes."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.as_argument() if hasattr(type(value), "as_argument") else value


class Calls(Tools[ResultT], ABC):
    @abstractmethod
    def call(self, tool: str, /, **args: Any) -> ResultT:
        """Calls any tool by its id, with the arguments that `unitycli invoke` takes."""

    @abstractmethod
    def describe(self, tool: str) -> dict[str, Any] | None:
        """A tool's actions and their parameters; None if there is no such tool."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Method(self, name)


class _Method:
    def __init__(self, calls: Calls[Any], path: str) -> None:
        self._calls, self._path = calls, path

    def __getattr__(self, name: str) -> "_Method":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Method(self._calls, f"{self._path}.{name}")

    def __call__(self, *values: Any, **named: Any) -> Any:
        tool, action = self._resolve()
        # `from_` stands for `from`, which Python reserves.
        args = {name.removesuffix("_"): value for name, value in named.items()}
        places = [each["name"] for each in action["parameters"] if each["positional"]]
        if len(values) > len(places) or args.keys() & set(places[: len(values)]):
            raise TypeError(f"{self._path}() takes these by position, each once: {', '.join(places) or 'none'}")
        chosen = {"action": action["name"]} if action["name"] else {}
        return self._calls.call(tool, **chosen, **dict(zip(places, values, strict=False)), **args)

    def _resolve(self) -> tuple[str, dict[str, Any]]:
        owner, _, name = self._path.rpartition(".")
        tool = self._calls.describe(owner) if owner else None
        for action in tool["actions"] if tool else ():
            if name in (action["name"], *action["shortNames"]):
                return owner, action
        if (own := self._calls.describe(self._path)) and not own["actions"][0]["name"]:
            return self._path, own["actions"][0]
        if named := own or tool:
            actions = [action["name"] for action in named["actions"]]
            hint = (
                f"{suggestion(name, actions)} '{named['id']}' has {', '.join(filter(None, actions)) or 'no actions'}."
            )
        else:
            hint = " `unitycli tools list` shows the tools."
        raise ToolError("tool_not_found", f"'{self._path}' is no tool or action.{hint}")
