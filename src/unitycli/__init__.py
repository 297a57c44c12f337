"""Inspect and change a Unity project, with the Editor open or closed."""

# Every command imports this package, so it loads nothing until a name is used. Not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from unitycli.client.custom.functions import Project, tool
    from unitycli.client.methods import WorkFailed
    from unitycli.client.pending import Pending
    from unitycli.client.unity import Transaction, Unity, UnityWarning, connect
    from unitycli.errors import ToolError

__all__ = ["Pending", "Project", "ToolError", "Transaction", "Unity", "UnityWarning", "WorkFailed", "connect", "tool"]

_HOMES = {
    "Pending": "client.pending",
    "Project": "client.custom.functions",
    "ToolError": "errors",
    "WorkFailed": "client.methods",
    "tool": "client.custom.functions",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'unitycli' has no attribute '{name}'")
        return getattr(__import__(f"unitycli.{_HOMES.get(name, 'client.unity')}", fromlist=[name]), name)
