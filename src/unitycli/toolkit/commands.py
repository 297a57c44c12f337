"""What the dispatcher offers a tool that runs other tools."""

from typing import Any, Protocol

from unitycli.port import Effect
from unitycli.protocol.messages import Response
from unitycli.toolkit.context import Context, Steps
from unitycli.toolkit.results import Result
from unitycli.toolkit.tool import Action, Tool


class Commands(Protocol):
    def tool(self, tool_id: str) -> Tool:
        """Finds a tool. Raises `not_found`, or `not_allowed` if it is not on the allowlist."""

    def run_alone(self, tool: Tool, args: dict[str, Any], index: int) -> Steps[Response]:
        """Dispatches a command in full, as a transaction of its own."""

    def join(self, effect: Effect) -> None:
        """Makes this call one transaction for `run_joined`; `effect` covers all that the commands will do."""

    def run_joined(self, tool: Tool, action: Action, args: dict[str, Any]) -> tuple[Response, Result]:
        """Runs a command within this call's transaction. Gives its response and its result, or raises `Previewed`."""

    def discard(self) -> None:
        """Rolls this call's transaction back."""


class DispatchedContext(Context):
    """The context of an action that may run other tools."""

    commands: Commands
