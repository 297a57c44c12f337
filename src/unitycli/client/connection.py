"""Puts front ends, dispatcher and back ends together. `hosting` adds what only the bridge's own process needs."""

import os
from collections.abc import Callable
from pathlib import Path

from unitycli.protocol import messages
from unitycli.protocol.calling.client import Client
from unitycli.protocol.calling.transport import BridgeTransport, Transport
from unitycli.version import VERSION


def connect(root: Path, no_bridge: bool = False, new_id: Callable[[], str] = messages.new_id) -> Client:
    """A client of the project's bridge; of a dispatcher in this process if asked for, or if no bridge can be had."""
    if no_bridge or os.environ.get("UNITYCLI_NO_BRIDGE"):
        return Client(_in_process(root, "it was turned off for this call"), new_id)
    return Client(BridgeTransport(root, lambda reason: _in_process(root, reason)), new_id)


def _in_process(root: Path, reason: str) -> Transport:
    from unitycli.backends.chooser import ProjectEditors
    from unitycli.bridge.direct import DirectTransport
    from unitycli.bridge.dispatcher import Dispatcher
    from unitycli.bridge.routes import Routes
    from unitycli.client.custom.loading import PythonTools

    editors = ProjectEditors(root, why_no_bridge=reason)
    dispatcher = Dispatcher(root, editors)
    dispatcher.registry.providers.append(PythonTools(root).tools)
    identity = {
        "protocolVersion": messages.PROTOCOL_VERSION,
        "transport": "in_process",
        "pid": os.getpid(),
        "version": VERSION,
        "projectPath": str(root),
        "whyNoBridge": reason,
    }

    def close() -> None:
        dispatcher.close()
        editors.close()

    return DirectTransport(Routes(dispatcher, identity), in_process=True, on_close=close)
