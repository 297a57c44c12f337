"""What the dispatcher offers a tool that runs other tools."""

from collections.abc import Generator
from typing import Any, Protocol

from unitycli.port import Effect
from unitycli.toolkit.context import Context, Progress, Result
from unitycli.toolkit.tool import Action, Tool


class Commands(Protocol):
    def tool(self, tool_id: str) -> Tool:
        """Raises `not_found`, or `not_allowed` if it is not on the allowlist."""

    def run_alone(self, tool: Tool, args: dict[str, Any], index: int) -> Generator[Progress, None, Result]:
        """Dispatch a command in full, as a transaction of its own. Gives its response."""

    def join(self, effect: Effect) -> None:
        """Make this call one transaction for `run_joined`; `effect` covers all that the commands will do."""

    def run_joined(self, tool: Tool, action: Action, args: dict[str, Any]) -> Result:
        """Run a command within this call's transaction. Gives its response, or raises `Previewed`."""

    def discard(self) -> None:
        """Roll this call's transaction back."""


class DispatchedContext(Context):
    commands: Commands
