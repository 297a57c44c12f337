"""Defines the record of what became of a write, by which a repeated request gets the first answer and does not run.

    (no record) --------------------------------> FINISHED    on files: written by the commit itself
    (no record) ---------------> SENT ----------> FINISHED    in an Editor: finished only if the change was saved
    (no record) --> STARTED --> [SENT] ---------> FINISHED    a call that no single commit covers

Each state is written before the effect that it announces, so a kill can leave a record too many but never one too few.
"""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from unitycli.storage.records import Versioned

# Version 1 has no `state`: all of its records are finished.
VERSION = 2


class OutcomeState(StrEnum):
    STARTED = "started"  # the call may have had an effect, and nothing tells how it ended
    SENT = "sent"  # its commit was sent to an Editor, and took effect if that Editor holds the receipt
    FINISHED = "finished"  # the call has ended, with this response


class Receipt(Struct, frozen=True):
    """An Editor notes `token` in the turn that commits, and knows it for as long as its `session` lasts."""

    session: str
    token: str


class Outcome(Versioned, kw_only=True):
    """What is kept under a request id."""

    fingerprint: str = ""  # a hash of the tool and its arguments, which tells a repeat from a reuse of the id
    state: OutcomeState = OutcomeState.FINISHED
    response: dict[str, Any] | None = None
    receipt: Receipt | None = None
    was_started: bool = False  # the call had an effect before it was sent, so it must not run again in any case

    @staticmethod
    def started(fingerprint: str) -> "Outcome":
        return Outcome(VERSION, fingerprint=fingerprint, state=OutcomeState.STARTED)

    @staticmethod
    def sent(fingerprint: str, response: dict[str, Any], receipt: Receipt, *, was_started: bool) -> "Outcome":
        return Outcome(
            VERSION,
            fingerprint=fingerprint,
            state=OutcomeState.SENT,
            response=response,
            receipt=receipt,
            was_started=was_started,
        )

    @staticmethod
    def finished(fingerprint: str, response: dict[str, Any] | None) -> "Outcome":
        return Outcome(VERSION, fingerprint=fingerprint, response=response)

    def settled(self, has_receipt: bool | None) -> "Outcome | None":
        """Returns what a sent write amounts to, or None if it had no effect. `has_receipt` is None if nobody knows."""
        if has_receipt:
            return Outcome.finished(self.fingerprint, self.response)
        if has_receipt is None or self.was_started:
            return Outcome.started(self.fingerprint)
        return None
