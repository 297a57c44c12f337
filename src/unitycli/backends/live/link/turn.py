"""Runs primitives during one call's stay on the Editor's main thread."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeAlias

import msgspec

from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.link.connection import Disconnected, EditorConnection
from unitycli.engine.values import ObjectId
from unitycli.errors import ToolError
from unitycli.port import Call
from unitycli.port.unity import editor_lost
from unitycli.storage.outcome import Receipt
from unitycli.storage.outcome_store import OutcomeStore

# Runs the primitive that is named first, with the keyword arguments, and gives its result.
Ask: TypeAlias = Callable[..., Any]
# From the result of a primitive, the reads that usually follow it, with their arguments.
LikelyReads: TypeAlias = Callable[[Any], list[tuple[str, dict[str, Any]]]]


class Turn:
    """A stay on the main thread, in which the Editor does nothing else and cannot reload.

    Leaving its `with` block rolls back.
    """

    def __init__(
        self, connection: EditorConnection, call: Call, outcomes: OutcomeStore, release: Callable[[], None]
    ) -> None:
        self.identity = connection.identity
        self._connection = connection
        self._call = call
        self._outcomes = outcomes
        self._release = release
        self._writes = call.effect.writes and not call.dry_run
        self._open = True
        self._answered: list[tuple[tuple[str, dict[str, Any]], str | None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.rollback()

    def call(self, op: str, /, **args: Any) -> Any:
        """Runs a primitive, for as long as it takes. If it fails, the turn goes on."""
        if not self._open:
            raise RuntimeError(f"'{op}' was called after the end of its turn.")
        for read, answer in self._answered:
            if answer is not None and read == (op, args):
                return msgspec.json.decode(answer)
        self._answered = []
        try:
            return self._connection.ask(op, args)
        except Disconnected:
            raise editor_lost(started=True) from None

    def call_ahead(self, op: str, args: dict[str, Any], likely: LikelyReads) -> Any:
        """Runs a primitive together with the reads that are likely to follow, which saves their round trips.

        Their answers serve until any other primitive is called.
        """
        reply = self.call("ahead", op=op, args=args, reads=likely({}))
        self._answered = list(zip(likely(reply.get("result")), reply["answers"], strict=True))
        return reply.get("result")

    def native_id(self, target: ObjectId) -> int:
        return EditorIds(self.identity.session).raw(target)

    def public_id(self, native: int) -> ObjectId:
        return EditorIds(self.identity.session).public(native)

    def commit(self, response: dict[str, Any] | None = None, *, saved: bool = False) -> bool:
        """Keeps a write's `response` under its request id, and tells whether the turn has left an Undo step.

        `saved` says that the change is on disk, so that its outcome stays known when the Editor is gone.
        """
        request_id, fingerprint = self._call.request_id, self._call.fingerprint
        if response is None or not request_id:
            return self._commit(None)
        token = os.urandom(8).hex()
        self._outcomes.send(request_id, fingerprint, response, Receipt(self.identity.session, token))
        made_step = self._commit(token)
        if saved:
            self._outcomes.finish(request_id, fingerprint, response)
        return made_step

    def rollback(self) -> None:
        """Takes back the turn's changes to scenes, and ends it. It does nothing once the turn has ended."""
        if not self._open:
            return
        try:
            # An Editor that has stopped listening has rolled back by itself.
            with suppress(Disconnected, ToolError):
                if self._writes:
                    self._connection.ask("rollback")
                else:
                    self._connection.tell("rollback")
        finally:
            self._end()

    def _commit(self, receipt: str | None) -> bool:
        made_step: bool = self.call("commit", receipt=receipt)
        self._end()
        return made_step

    def _end(self) -> None:
        self._open = False
        self._release()
