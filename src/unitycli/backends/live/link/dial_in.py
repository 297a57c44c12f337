"""Takes over the connections on which an Editor dials in, and feeds them to the link."""

import asyncio
import threading
from contextlib import suppress
from typing import Any

import msgspec

from unitycli.backends.live.link.connection import EditorConnection
from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.backends.live.link.package_messages import LINK_VERSION, Hello, PackageMessage, Versions
from unitycli.backends.open_editor import is_running
from unitycli.errors import ToolError, not_allowed
from unitycli.protocol.frames import FrameError, read_frame
from unitycli.version import VERSION

ROUTE = "/editor/link"
_MAX_FRAME_BYTES = 512 * 1024 * 1024
_decode = msgspec.json.Decoder(PackageMessage).decode


class DialIn:
    """Pairs the two connections that an Editor opens in turn: the first carries requests, the second replies."""

    def __init__(self, link: EditorLink) -> None:
        self._link = link
        self._unpaired: dict[str, asyncio.StreamWriter] = {}

    def accept(self, body: str) -> dict[str, Any]:
        """Checks a hello, and gives the body of the response or raises `ToolError`. `serve` comes next."""
        link = self._link
        try:
            versions = msgspec.json.decode(body, type=Versions)
            if versions.link_version != LINK_VERSION:
                link.package_version = versions.package_version
                link.refusal = link.version_mismatch() or "The Unity package speaks another version of the link."
                raise ToolError("version_mismatch", link.refusal)
            identity = msgspec.json.decode(body, type=Hello).editor.identity
        except msgspec.DecodeError as error:
            raise ToolError("invalid_request", f"This is not the hello of the Unity package: {error}") from None
        other = link.identity
        if link.connected and other and other.pid != identity.pid and is_running(other.pid):
            raise not_allowed(f"Another Editor (process {other.pid}) is connected to this project's bridge.")
        link.package_version, link.refusal = versions.package_version, None
        return {"bridgeVersion": VERSION}

    async def serve(self, body: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serves an accepted connection until it ends."""
        hello = msgspec.json.decode(body, type=Hello)
        try:
            with suppress(OSError, asyncio.IncompleteReadError, FrameError):
                if hello.channel == "requests":
                    self._unpaired[hello.connection] = writer
                    await reader.read(1)  # nothing comes this way but the end
                elif requests := self._unpaired.pop(hello.connection, None):
                    await self._converse(hello, reader, requests)
        finally:
            self._unpaired.pop(hello.connection, None)
            writer.close()

    async def _converse(self, hello: Hello, replies: asyncio.StreamReader, requests: asyncio.StreamWriter) -> None:
        sender = _Sender(requests)
        connection = EditorConnection(hello, sender.send)
        self._link.attach(connection)
        try:
            while not connection.goodbye:
                self._link.receive(connection, _decode(await read_frame(replies, _MAX_FRAME_BYTES)))
        finally:
            self._link.detach(connection)
            # Closing our end is what lets the Editor's blocked read return, and so its reload go on.
            sender.close()


class _Sender:
    """Sends frames from any thread.

    Going through the event loop costs a wake-up for each primitive, so a socket with nothing queued is written
    directly. A Windows pipe has no such way.
    """

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._loop = asyncio.get_running_loop()
        shared = writer.get_extra_info("socket")
        self._socket = shared.dup() if shared else None
        self._queued = 0
        self._lock = threading.Lock()

    def send(self, frame: bytes) -> None:
        with self._lock:
            if self._socket and not self._queued and not self._writer.transport.get_write_buffer_size():
                with suppress(OSError):
                    frame = frame[self._socket.send(frame) :]
            if frame:
                self._queued += 1
                self._loop.call_soon_threadsafe(self._write, frame)

    def close(self) -> None:
        with self._lock:
            if self._socket:
                self._socket.close()
            self._socket = None
        self._writer.transport.abort()

    def _write(self, frame: bytes) -> None:
        with self._lock:
            self._queued -= 1
            if not self._writer.is_closing():
                self._writer.write(frame)
