"""Reads requests from connections, checks their token, and writes the answers."""

import asyncio
import hmac
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeAlias

import msgspec

from unitycli.bridge.routes import DeferredReply, Reply, Routes, refusal, wrong_method
from unitycli.errors import ToolError
from unitycli.protocol import messages
from unitycli.protocol.frames import (
    MAX_FRAME_BYTES,
    FrameBuffer,
    FrameError,
    frame,
    read_frame,
)
from unitycli.protocol.messages import Request

READ_SECONDS = 10.0  # for a connection's first request, and for the rest of any frame that has begun
WRITE_SECONDS = 60.0
MAX_CONNECTIONS = 200
_CHUNK_BYTES = 1 << 20

# Takes a connection over after its request, and answers that itself.
Upgrade: TypeAlias = Callable[[str, asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]


class _Refused(Exception):
    """Ends a connection, with a last reply."""

    def __init__(self, status: int, code: str, message: str) -> None:
        self.reply = refusal(status, ToolError(code, message))


class Server:
    """Serves the connections that `sockets.listen` accepts."""

    def __init__(self, routes: Routes, token: str) -> None:
        self.is_closing = False
        self.connections: set[asyncio.StreamWriter] = set()
        self.answering = 0  # how many requests are being answered
        self.last_active = time.monotonic()
        self._routes = routes
        self._upgrades: dict[str, tuple[Upgrade, bool]] = {}
        self._token = token.encode()

    def add_upgrade(self, route: str, upgrade: Upgrade, *, lasting: bool) -> None:
        """Lets `upgrade` take over connections to a route. Unless it is `lasting`, it counts as being answered."""
        self._upgrades[route] = upgrade, lasting

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Answers the requests of one connection until it ends."""
        self.connections.add(writer)
        try:
            with suppress(OSError, asyncio.CancelledError):
                try:
                    await self._converse(reader, writer)
                except _Refused as refused:
                    await _refuse(reader, writer, refused.reply)
                except FrameError as error:
                    await _refuse(reader, writer, refusal(413, ToolError("request_too_large", str(error))))
        finally:
            self.connections.discard(writer)
            self.last_active = time.monotonic()
            writer.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # The first frame is read exactly, so that an upgrade finds whatever follows it.
        async with _reading():
            request = self._admit(await read_frame(reader))
        if len(self.connections) > MAX_CONNECTIONS and request.path != "/shutdown":
            raise _Refused(503, "editor_busy", f"The bridge has {MAX_CONNECTIONS} connections already. Close some.")
        if request.path in self._upgrades:
            return await self._upgrade(request, reader, writer)
        buffer = FrameBuffer()
        while True:
            self.answering += 1
            try:
                answer = self._routes.handle(request.method, request.path, request.body)
                if isinstance(answer, DeferredReply):
                    answer = await _when_ready(answer)
                await send(writer, answer)
            finally:
                self.answering -= 1
            if buffer.is_empty:
                buffer.feed(await reader.read(_CHUNK_BYTES))
                if buffer.is_empty:
                    return None
            request = self._admit(await _next_frame(reader, buffer))

    async def _upgrade(self, request: Request, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if request.method != "POST":
            return await send(writer, wrong_method("POST"))
        upgrade, lasting = self._upgrades[request.path]
        if lasting:
            return await upgrade(request.body, reader, writer)
        self.answering += 1
        try:
            return await upgrade(request.body, reader, writer)
        finally:
            self.answering -= 1

    def _admit(self, payload: bytes) -> Request:
        try:
            request = messages.parse_request(payload)
        except ToolError as error:
            raise _Refused(400, error.code, error.message) from None
        if not hmac.compare_digest(request.token.encode(), self._token):
            raise _Refused(401, "unauthorized", "The token is missing or wrong. Read endpoint.json again.")
        if self.is_closing and not request.path.startswith(("/job/", "/cancel/")):
            raise ConnectionAbortedError  # the client sends it again, to the next bridge
        return request


@asynccontextmanager
async def _reading() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(READ_SECONDS):
            yield
    except EOFError:
        raise _Refused(400, "invalid_request", "The request was cut off before the end of its frame.") from None
    except TimeoutError:
        raise _Refused(408, "request_timeout", f"No complete request came within {READ_SECONDS:g} s.") from None


async def _next_frame(reader: asyncio.StreamReader, buffer: FrameBuffer) -> bytes:
    """Returns the payload of the next frame. Most have come whole, and need no timer."""
    payload = buffer.take()
    if payload is not None:
        return payload
    async with _reading():
        while payload is None:
            data = await reader.read(_CHUNK_BYTES)
            if not data:
                raise EOFError
            buffer.feed(data)
            payload = buffer.take()
    return payload


async def send(writer: asyncio.StreamWriter, reply: Reply) -> None:
    """Writes a reply, or an error if it does not fit a frame."""
    payload = _envelope(reply)
    if len(payload) > MAX_FRAME_BYTES:
        payload = _envelope(_too_large(reply))
    writer.write(frame(payload))
    if writer.transport.get_write_buffer_size():
        try:
            await asyncio.wait_for(writer.drain(), WRITE_SECONDS)
        except TimeoutError:
            writer.transport.abort()
            raise


def _envelope(reply: Reply) -> bytes:
    return msgspec.json.encode({"statusCode": reply.status, "body": reply.body.decode()})


def _too_large(reply: Reply) -> Reply:
    """Returns the error for a reply that is too large. A job's status keeps its shape, for a client that polls."""
    body = msgspec.json.decode(reply.body)
    outer = body if isinstance(body, dict) else {}
    response = outer.get("result", outer)
    message = (
        f"The reply is larger than {MAX_FRAME_BYTES >> 20} MB. The call itself ran, and what it changed stays changed. "
        "Ask for less at a time."
    )
    error = ToolError("response_too_large", message, {"started": True, "status": response.get("status")})
    failure = messages.failure(response.get("requestId", ""), error)
    if "result" in outer:
        failure = outer | {"result": failure}
    return Reply(reply.status, msgspec.json.encode(failure))


async def _refuse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, reply: Reply) -> None:
    """Sends a last reply and reads on: closing with input unread would reset the connection and lose the reply."""
    await send(writer, reply)
    if writer.can_write_eof():
        writer.write_eof()
    async with asyncio.timeout(READ_SECONDS):
        while await reader.read(_CHUNK_BYTES):
            pass


async def _when_ready(wait: DeferredReply) -> Reply:
    loop = asyncio.get_running_loop()
    woken: asyncio.Future[None] = loop.create_future()

    def wake() -> None:
        if not woken.done():
            woken.set_result(None)

    def on_change() -> None:
        if wait.ready():
            loop.call_soon_threadsafe(wake)

    wait.job.watch(on_change)
    try:
        if not wait.ready():
            timer = loop.call_later(wait.seconds, wake)
            await woken
            timer.cancel()
    finally:
        wait.job.unwatch(on_change)
    return wait.answer()
