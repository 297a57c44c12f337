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

_MODULES = {
    "Pending": "unitycli.client.pending",
    "Project": "unitycli.client.custom.functions",
    "ToolError": "unitycli.errors",
    "Transaction": "unitycli.client.unity",
    "Unity": "unitycli.client.unity",
    "UnityWarning": "unitycli.client.unity",
    "WorkFailed": "unitycli.client.methods",
    "connect": "unitycli.client.unity",
    "tool": "unitycli.client.custom.functions",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module 'unitycli' has no attribute '{name}'")
        return getattr(import_module(_MODULES[name]), name)
