"""Runs a launcher's command line inside the bridge, on a thread of its own."""

import asyncio
import queue
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from unitycli.cli.main import run
from unitycli.cli.session import Connect
from unitycli.cli.terminal import STDOUT, RunLocally, Terminal
from unitycli.protocol import relay
from unitycli.protocol.frames import MAX_FRAME_BYTES, frame, read_frame

_MAX_COMMANDS = 256
_START_SECONDS = 10


class _LauncherGone(BaseException):
    """Ends a command that has nobody left to answer. A call that it has made goes on."""


class RelayedTerminal(Terminal):
    """The terminal of a command that runs in the bridge. It passes input and output to the launcher as frames."""

    is_local = False

    def __init__(self, start: bytes, writer: asyncio.StreamWriter) -> None:
        self.seed, directory, terminals, columns, *rest = start[1:].decode(errors="surrogatepass").split("\0")
        self.directory, self.terminals, self.columns = Path(directory), set(map(int, terminals)), int(columns)
        self.environment = dict(zip(relay.ENVIRONMENT, rest, strict=False))
        self.words = rest[len(relay.ENVIRONMENT) :]
        self.input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.is_gone = False
        self._held: list[bytes] = []
        self._writer = writer
        self._loop = asyncio.get_running_loop()

    def write_bytes(self, stream: int, data: bytes) -> None:
        kind = relay.OUTPUT if stream == STDOUT else relay.ERROR_OUTPUT
        for at in range(0, len(data), relay.CHUNK_BYTES):
            if at:
                self._hand_over()
            self._held.append(frame(kind + data[at : at + relay.CHUNK_BYTES]))
        if stream != STDOUT:
            self.flush()

    def flush(self) -> None:
        if self.is_gone:
            raise _LauncherGone
        data, self._held = b"".join(self._held), []
        self._loop.call_soon_threadsafe(self._deliver, data)

    def _hand_over(self) -> None:
        """Waits for the launcher to read, so that a long answer is not in memory several times over."""
        self.flush()
        try:
            asyncio.run_coroutine_threadsafe(self._writer.drain(), self._loop).result()
        except OSError:
            raise _LauncherGone from None

    def _deliver(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    def pulse_later(self) -> None:
        """Keeps telling the launcher that the bridge is alive, until the launcher leaves."""
        self._loop.call_later(relay.PULSE_SECONDS, self._pulse)

    def _pulse(self) -> None:
        if not self.is_gone:
            self._deliver(frame(relay.ERROR_OUTPUT))
            self.pulse_later()

    def send(self, message: bytes) -> None:
        """Sends a frame at once, after any output that is held back."""
        self._held.append(frame(message))
        self.flush()

    def read_input(self) -> bytes:
        self.send(relay.WANT_INPUT)
        chunks = []
        while chunk := self.input.get():
            chunks.append(chunk)
        if chunk is None:
            raise _LauncherGone
        return b"".join(chunks)


class Relay:
    """Serves the launchers that connect to the bridge."""

    def __init__(self, connect: Connect) -> None:
        self._connect = connect
        self._threads = ThreadPoolExecutor(_MAX_COMMANDS, "unitycli-command")

    async def serve(self, body: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Starts a launcher's command, and passes its input and Ctrl-C on until the launcher leaves."""
        with suppress(asyncio.IncompleteReadError, ValueError):
            async with asyncio.timeout(_START_SECONDS):
                terminal = RelayedTerminal(await read_frame(reader), writer)
            self._threads.submit(self._run, terminal)
            terminal.pulse_later()
            room = 2 * MAX_FRAME_BYTES
            try:
                while room > 0:
                    message = await read_frame(reader)
                    room -= len(message)
                    if message.startswith(relay.INPUT):
                        terminal.input.put(message[1:])
                    else:
                        terminal.interrupted = True
            finally:
                terminal.is_gone = True
                terminal.input.put(None)

    def _run(self, terminal: RelayedTerminal) -> None:
        ending = relay.EXIT + b"1"
        with suppress(_LauncherGone):
            try:
                ending = b"%s%d" % (relay.EXIT, run(terminal.words, terminal, self._connect))
            except RunLocally:
                ending = relay.RUN_LOCALLY
            finally:
                terminal.send(ending)
