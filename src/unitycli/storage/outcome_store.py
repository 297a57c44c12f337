"""Keeps the outcome of every write, in one file for each request id: `outcomes/<digest of the id>.json`.

A commit on files writes its record through the journal, together with the files. Every other record replaces the one
before by a single rename, and only its owner can read it.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from unitycli.errors import ToolError
from unitycli.storage import disk, outcome_migration
from unitycli.storage.journal import JOURNAL, recover_interrupted
from unitycli.storage.layout import STATE, Layout
from unitycli.storage.outcome import VERSION, Outcome, OutcomeState, Receipt
from unitycli.storage.records import decode
from unitycli.system.files import replace_file

KEPT_OUTCOMES = 5000
KEPT_BYTES = 64 * 2**20
_LARGE_BYTES = 2**18
# A batch must outlast the records of its own commands, or it would run again after a crash.
_SPARED_WHILE_STARTED_SECONDS = 24 * 3600
_ONE_NAME_IN_1024 = ("000.json", "400.json", "800.json", "c00.json")
_FOLDER = "outcomes"


class _File(NamedTuple):
    modified: int
    size: int
    path: str


def place_of(request_id: str) -> str:
    return f"{STATE}/{_FOLDER}/{disk.digest(request_id.encode(errors='surrogatepass'))}.json"


def _read(path: str) -> Outcome | None:
    data = disk.read(path)
    if data is None:
        return None
    # If a power failure has cut it short, the write ran, but its answer is lost.
    return decode(msgspec.json, data, Outcome, VERSION, "The outcome of this request") or Outcome.started("")


class OutcomeStore:
    """Holds nothing in memory, so any number of these, in any thread or process, can share a project."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout

    def find(
        self, request_id: str, has_receipt: Callable[[Receipt], bool | None], warn: Callable[[str], None]
    ) -> Outcome | None:
        """Returns the started or finished outcome of a request, or None if it has had no effect.

        `has_receipt` asks the Editor about a write that was sent to it. An interrupted commit may be this very
        request's, so it is recovered first, and `warn` gets what the user must be told. That may take the project's
        lock: do not call this within a transaction.
        """
        try:
            if notice := recover_interrupted(self._layout):
                warn(notice)
            outcome_migration.move_live_writes(self._layout, self._adopt)
            outcome = self._load(request_id) or outcome_migration.old_call(self._layout, request_id)
        except OSError as error:
            raise disk.failure(error, JOURNAL) from error
        if outcome and outcome.receipt:
            return outcome.settled(has_receipt(outcome.receipt))
        return outcome

    def is_finished(self, request_id: str) -> bool:
        """Whether a response is on record. Unlike `find`, this may be asked while holding the project's lock."""
        outcome = self._load(request_id)
        return outcome is not None and outcome.state is OutcomeState.FINISHED

    def start(self, request_id: str, fingerprint: str) -> None:
        """Records that a call is about to have an effect which no rollback can take back."""
        self._put(request_id, Outcome.started(fingerprint))

    def retract(self, request_id: str) -> None:
        """Takes back `start`, because the effect has not come about."""
        outcome = self._load(request_id)
        if outcome and outcome.state is OutcomeState.STARTED:
            disk.remove(self._path(request_id))

    def send(self, request_id: str, fingerprint: str, response: dict[str, Any], receipt: Receipt) -> None:
        """Records that a commit is about to be sent to an Editor."""
        earlier = self._load(request_id)
        was_started = earlier is not None and (earlier.state is OutcomeState.STARTED or earlier.was_started)
        self._put(request_id, Outcome.sent(fingerprint, response, receipt, was_started=was_started))

    def finish(self, request_id: str, fingerprint: str, response: dict[str, Any]) -> None:
        """Records the response of a call that was started or sent. If that fails, the earlier record stands."""
        with suppress(OSError, ToolError):
            self._put(request_id, Outcome.finished(fingerprint, response))

    def trim(self, request_id: str, size: int) -> None:
        """Drops the oldest records beyond the bound, after one of `size` bytes was written for `request_id`.

        Counting them takes a while, so it is done after one write in 1,024, and after each large answer.
        """
        if size < _LARGE_BYTES and not place_of(request_id).endswith(_ONE_NAME_IN_1024):
            return
        total = 0
        for newer, file in enumerate(self._newest_first()):
            total += file.size
            if newer >= KEPT_OUTCOMES or (newer > 0 and total > KEPT_BYTES):
                with suppress(OSError, ToolError):
                    if not _may_be_running(file):
                        disk.remove(file.path)

    def _newest_first(self) -> list[_File]:
        files = []
        with os.scandir(self._layout.state_folder(_FOLDER)) as entries:
            for entry in entries:
                status = entry.stat()
                files.append(_File(status.st_mtime_ns, status.st_size, entry.path))
        return sorted(files, reverse=True)

    def _path(self, request_id: str) -> str:
        return self._layout.absolute(place_of(request_id))

    def _load(self, request_id: str) -> Outcome | None:
        return _read(self._path(request_id))

    def _put(self, request_id: str, outcome: Outcome) -> None:
        size = self._write(request_id, outcome)
        with suppress(OSError):
            self.trim(request_id, size)

    def _adopt(self, request_id: str, outcome: Outcome) -> None:
        if disk.stamp(self._path(request_id)) is None:
            self._write(request_id, outcome)

    def _write(self, request_id: str, outcome: Outcome) -> int:
        data = msgspec.json.encode(outcome)
        self._layout.state_folder(_FOLDER)  # makes the folder, and refuses one that is reached through a link
        replace_file(self._path(request_id), data, private=True)
        return len(data)


def _may_be_running(file: _File) -> bool:
    if time.time() - file.modified / 1e9 > _SPARED_WHILE_STARTED_SECONDS:
        return False
    outcome = _read(file.path)
    return outcome is not None and outcome.state is OutcomeState.STARTED
