"""Knows which tools there are, and which of them may run."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from unitycli.errors import ToolError, suggestion
from unitycli.protocol.state.allowlist import Allowlist
from unitycli.toolkit import Tool
from unitycli.tools import BUILT_IN, OFF_BY_DEFAULT

# Gives the custom tools that exist now. It is asked often and from any thread, so it answers from memory.
Provider: TypeAlias = Callable[[], Iterable[Tool]]


class Registry:
    """The built-in tools, each imported on first use, and the custom ones that `providers` give."""

    def __init__(self, root: Path) -> None:
        self.defaults = frozenset(BUILT_IN.keys() - OFF_BY_DEFAULT)
        self.allowlist = Allowlist(root, self.defaults)
        self.providers: list[Provider] = []
        self._loaded: dict[str, Tool] = {}

    def ids(self, *, built_in: bool = False) -> list[str]:
        if built_in:
            return sorted(BUILT_IN)
        return sorted(BUILT_IN.keys() | self._custom().keys())

    def find(self, tool_id: str) -> Tool | None:
        """Returns a tool, enabled or not. A custom one cannot take a built-in id to get past the allowlist."""
        if tool_id not in BUILT_IN:
            return self._custom().get(tool_id)
        if tool_id not in self._loaded:
            module, attribute = BUILT_IN[tool_id].split(":")
            self._loaded[tool_id] = getattr(import_module(f"unitycli.tools.{module}"), attribute)
        return self._loaded[tool_id]

    def allowed(self, tool_id: str, unknown: str = "tool_not_found", disabled: str = "tool_not_found") -> Tool:
        """Returns an enabled tool, or raises an error with the code `unknown` or `disabled`."""
        enabled = tool_id in self.allowlist.enabled()
        tool = self.find(tool_id) if enabled else None
        if tool:
            return tool
        ids = self.ids()
        if tool_id in ids:
            message = f"The tool '{tool_id}' is not enabled. Enable it with `unitycli tools enable {tool_id}`."
            raise ToolError(disabled, message, tool_id)
        absent = " A custom C# tool exists only while the Editor is connected; for a Python one, see `unitycli doctor`."
        hint = absent if enabled else suggestion(tool_id, ids)
        raise ToolError(unknown, f"There is no tool '{tool_id}'.{hint} `unitycli tools list` shows the tools.", tool_id)

    def _custom(self) -> dict[str, Tool]:
        return {tool.id: tool for provider in self.providers for tool in provider()}
