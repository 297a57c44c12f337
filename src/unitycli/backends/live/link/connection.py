"""Matches the requests sent to the Editor with its replies."""

import itertools
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

import msgspec

from unitycli.backends.live.link.package_messages import Hello, PackageMessage
from unitycli.errors import ToolError
from unitycli.protocol.frames import frame


class Disconnected(Exception):
    """The connection ended before the reply came."""


class EditorConnection:
    """The connection to one script domain. Any thread may send requests; the event loop brings the replies in."""

    def __init__(self, hello: Hello, send: Callable[[bytes], None]) -> None:
        """`send` may be called from any thread, and does not block."""
        self.hello = hello
        self.identity = hello.editor.identity
        self.goodbye = ""  # "reload" or "quit", once the Editor has said it
        self._send = send
        self._numbers = itertools.count(1)
        self._waiting: dict[int, SimpleQueue[PackageMessage | None]] = {}
        self._closed = False
        self._lock = threading.Lock()

    def ask(self, op: str, args: Any = None, timeout: float | None = None) -> Any:
        """Gives the result of a request. Raises the Editor's `ToolError`, `Disconnected` or `TimeoutError`."""
        mailbox: SimpleQueue[PackageMessage | None] = SimpleQueue()
        with self._lock:
            if self._closed:
                raise Disconnected
            seq = next(self._numbers)
            self._waiting[seq] = mailbox
        try:
            self._post(seq, op, args)
            reply = mailbox.get(timeout=timeout)
        except Empty:
            raise TimeoutError from None
        finally:
            with self._lock:
                del self._waiting[seq]
        if reply is None:
            raise Disconnected
        if reply.error:
            raise ToolError(reply.error.code, reply.error.message, reply.error.details)
        return reply.result

    def tell(self, op: str, args: Any = None) -> None:
        """Sends a request that gets no reply."""
        if not self._closed:
            self._post(0, op, args)

    def deliver(self, reply: PackageMessage) -> None:
        """Hands a reply to the thread that waits for it, if one still does."""
        if mailbox := self._waiting.get(reply.seq):
            mailbox.put(reply)

    def close(self) -> None:
        """Fails every waiting and later request with `Disconnected`."""
        with self._lock:
            self._closed = True
            for mailbox in self._waiting.values():
                mailbox.put(None)

    def _post(self, seq: int, op: str, args: Any) -> None:
        self._send(frame(msgspec.json.encode({"seq": seq, "op": op, "args": args})))
