"""Wires up the bridge's own process: the server, the Editor link, and the command lines that launchers hand over."""

import asyncio
import compileall
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from unitycli.backends.chooser import ProjectEditors
from unitycli.backends.live.custom_tools import CustomTools
from unitycli.backends.live.link import dial_in
from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.bridge.direct import DirectTransport
from unitycli.bridge.dispatcher import Dispatcher
from unitycli.bridge.lifecycle import DEFAULT_IDLE_SECONDS, Bridge
from unitycli.bridge.routes import Routes, found, refusal
from unitycli.bridge.server import send
from unitycli.cli import relayed
from unitycli.cli.terminal import RunLocally
from unitycli.client.custom.loading import PythonTools
from unitycli.errors import ToolError
from unitycli.protocol import relay
from unitycli.protocol.calling.client import Client
from unitycli.system.collector import collect_garbage_rarely
from unitycli.system.installation import record_location
from unitycli.toolkit.binding import as_number


def host(project: str) -> None:
    """Builds the project's bridge, serves until it leaves, and ends the process."""
    collect_garbage_rarely()
    root = Path(os.path.realpath(project))
    link = EditorLink(root)
    editors = ProjectEditors(root, link)
    dispatcher = Dispatcher(root, editors)
    dispatcher.registry.providers += [PythonTools(root).tools, CustomTools(link).tools]
    bridge = Bridge(dispatcher, as_number(os.environ.get("UNITYCLI_IDLE_SECONDS")) or DEFAULT_IDLE_SECONDS)
    transport = DirectTransport(Routes(dispatcher, bridge.identity), in_process=False)

    def connect(wanted: Path, no_bridge: bool, new_id: Callable[[], str]) -> Client:
        # A launcher ends up here also with an endpoint file that was copied along with a project.
        if no_bridge or not os.path.samefile(wanted, root):
            raise RunLocally
        return Client(transport, new_id)

    bridge.server.add_upgrade(relay.ROUTE, relayed.Relay(connect).serve, lasting=False)
    bridge.server.add_upgrade(dial_in.ROUTE, partial(_serve_editor, dial_in.DialIn(link)), lasting=True)
    record_location()
    # Caches the launcher's bytecode, which it cannot do itself under PYTHONDONTWRITEBYTECODE.
    compileall.compile_file(Path(__file__).parents[1] / "launcher.py", quiet=2)
    asyncio.run(_run(bridge))
    editors.close()
    # Tearing down large caches takes seconds, during which the next bridge could not start.
    os._exit(0)


async def _run(bridge: Bridge) -> None:
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, bridge.leave)
    await bridge.run(on_ready=_release_error_stream)


def _release_error_stream() -> None:
    """Closes the pipe from which the starter reads why a bridge could not start."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)


async def _serve_editor(
    editor: dial_in.DialIn, body: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    try:
        welcome = editor.accept(body)
    except ToolError as error:
        await send(writer, refusal(409, error))
    else:
        await send(writer, found(welcome))
        await editor.serve(body, reader, writer)
