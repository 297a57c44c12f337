"""Reads the outcomes that releases up to 0.4.1 kept outside `outcomes/`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from unitycli.storage import disk
from unitycli.storage.layout import STATE, Layout
from unitycli.storage.lock import ProjectLock
from unitycli.storage.outcome import Outcome, Receipt

_CALLS = f"{STATE}/calls-v1"
_LIVE_WRITES = f"{STATE}/live-writes.v1.jsonl"


class _OldCall(msgspec.Struct):
    fingerprint: str
    response: dict[str, Any] | None


class _OldLiveWrite(msgspec.Struct):
    request_id: str
    fingerprint: str
    session: str
    receipt: str
    response: dict[str, Any]
    saved: bool = False


def old_call(layout: Layout, request_id: str) -> Outcome | None:
    """Returns the outcome of a call that no single commit covered.

    These files stay where they are: one of a call that never ended does not tell its request id, so it cannot be moved.
    """
    if disk.stamp(layout.absolute(_CALLS)) is None:
        return None
    from hashlib import blake2b  # slow to load

    name = blake2b(request_id.encode(errors="surrogatepass"), digest_size=16).hexdigest()
    try:
        call = msgspec.json.decode(disk.read(layout.absolute(f"{_CALLS}/{name}")) or b"", type=_OldCall)
    except (OSError, ValueError):
        return None
    if call.response is None:
        return Outcome.started(call.fingerprint)
    return Outcome.finished(call.fingerprint, call.response)


def move_live_writes(layout: Layout, adopt: Callable[[str, Outcome], None]) -> None:
    """Hands each write in the log of an Editor's commits to `adopt`, and then deletes the log.

    After a kill it starts over, so `adopt` must leave a record that exists already as it is.
    """
    path = layout.absolute(_LIVE_WRITES)
    if disk.stamp(path) is None or layout.real(_LIVE_WRITES) != _LIVE_WRITES:
        return
    lock = ProjectLock(layout, writes=True)
    try:
        writes: dict[str, _OldLiveWrite] = {}
        for line in (disk.read(path) or b"").splitlines():
            with suppress(ValueError):  # a kill has cut the line short
                write = msgspec.json.decode(line, type=_OldLiveWrite)
                writes[write.request_id] = write
        for write in writes.values():
            adopt(write.request_id, _converted(write, old_call(layout, write.request_id)))
        disk.remove(path)
    finally:
        lock.release()


def _converted(write: _OldLiveWrite, call: Outcome | None) -> Outcome:
    """Merges the two records that a call which cannot be rolled back has left."""
    if write.saved:
        return Outcome.finished(write.fingerprint, write.response)
    if call and call.response is not None:
        return call
    receipt = Receipt(write.session, write.receipt)
    return Outcome.sent(write.fingerprint, write.response, receipt, was_started=call is not None)
