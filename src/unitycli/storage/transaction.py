"""Holds a project's files for one call, from taking the lock to the commit or the rollback."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import msgspec

from unitycli.errors import ToolError, not_allowed
from unitycli.storage import disk
from unitycli.storage.history import UndoHistory
from unitycli.storage.journal import JOURNAL, Journal
from unitycli.storage.layout import is_state
from unitycli.storage.lock import ProjectLock
from unitycli.storage.outcome import Outcome
from unitycli.storage.outcome_store import OutcomeStore, place_of
from unitycli.storage.overlay import ABSENT, FOLDER, FileChange, Held, PendingContent, Rewrite, Write, changed_meanwhile
from unitycli.storage.request import StorageRequest
from unitycli.storage.workspace import Workspace

Gate: TypeAlias = Callable[[list[FileChange]], None]


class FileTransaction:
    """Puts a workspace's pending writes on disk, all or nothing, with their undo step and their outcome."""

    def __init__(self, workspace: Workspace, call: StorageRequest, allow: Gate | None) -> None:
        """Takes the project's lock. `allow` sees changes just before they are made, and may refuse them."""
        self.call = call
        self._allow = allow
        self.history = UndoHistory(workspace)
        # Kept with the undo step, for the live back end. A call with a note is a step of its own.
        self.note: Any = None
        self.is_open = True
        self._workspace = workspace
        self._overlay = workspace.overlay
        self._layout = workspace.layout
        self._journal = Journal(self._layout)
        self._planned: tuple[int, list[Write]] | None = None  # the last plan, and the workspace's revision then
        with self._disk_errors():
            self._lock = ProjectLock(self._layout, writes=call.writes)
            try:
                self._layout.begin_call()
                # What the user must be told about an interrupted call, if there was one.
                self.recovered = Journal(self._layout).recover()
            except BaseException:
                self._lock.release()
                raise

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = str(error.filename2 or error.filename or "").removeprefix(self._layout.absolute(""))
            path = path.replace("\\", "/")
            if isinstance(error, FileNotFoundError) and disk.stamp(self._layout.root):
                raise changed_meanwhile(path) from error
            if path.startswith(JOURNAL):
                path = JOURNAL
            raise disk.failure(error, path or str(self._workspace.root)) from error

    def _places(self, *, state: bool) -> list[str]:
        return [place for place in self._overlay.pending if is_state(place) == state]

    def _plan(self) -> list[Write]:
        self._workspace.dump()
        if self._planned is None or self._planned[0] != self._workspace.revision:
            self._planned = self._workspace.revision, self._overlay.plan(self._places(state=False))
        return self._planned[1]

    def _net_changes(self, writes: list[Write]) -> list[FileChange]:
        """Returns the changes from the start of the call to its end, across everything that it has flushed."""
        changes = {path: FileChange(path, item.before, item.after) for path, item in self._journal.items.items()}
        for write in writes:
            first = changes.get(write.change.path, write.change)
            changes[first.path] = FileChange(first.path, first.before, write.change.after)
        return [change for change in changes.values() if change.before != change.after and not is_state(change.path)]

    def _old(self, change: FileChange) -> Held:
        return self._journal.original(change.path)

    def pending_paths(self) -> list[str]:
        """Returns the asset paths that `flush` would change."""
        with self._disk_errors():
            return [self._layout.asset_path(write.place) for write in self._plan()]

    def changed_paths(self) -> list[str]:
        """Returns the asset paths of all that the call has changed so far, flushed or not."""
        with self._disk_errors():
            return [self._layout.asset_path(change.path) for change in self._net_changes(self._plan())]

    def rewrites(self) -> list[Rewrite]:
        """Returns all that the call has changed so far, flushed or not."""
        no_files: dict[str, PendingContent] = {ABSENT: None, FOLDER: FOLDER}
        with self._disk_errors():
            writes = self._plan()
            new = _NewContents(writes)
            return [
                Rewrite(
                    self._layout.asset_path(change.path),
                    no_files.get(change.before, self._old(change)),
                    no_files.get(change.after, new.of(change)),
                )
                for change in self._net_changes(writes)
            ]

    def writes_through_links(self) -> bool:
        """Says whether a pending write is known to the workspace under another name than to `rewrites`."""
        return any(write.place != write.change.path for write in self._plan())

    def diff(self) -> str:
        """Returns a unified diff of all that the call has changed so far."""
        from unitycli.storage.unified_diff import unified

        with self._disk_errors():
            writes = self._plan()
            new = _NewContents(writes)
            return unified(
                self._net_changes(writes),
                lambda change: self._overlay.bytes_of(self._old(change)) or b"",
                lambda change: self._overlay.bytes_of(new.of(change)) or b"",
            )

    def flush(self) -> list[str]:
        """Puts the writes so far on disk, where they can still be rolled back. Returns their asset paths."""
        self._refuse_in_preview()
        with self._disk_errors():
            self.history.check_unmixed()
            writes = self._plan()
            # What the history has set aside is named by where it is now, so it must move at the same time.
            state = self._places(state=True) if writes else []
            if writes:
                self._overlay.verify()
            self._apply(self._places(state=False) + state, writes + self._overlay.plan(state), commit=False)
        return [self._layout.asset_path(write.place) for write in writes]

    @contextmanager
    def external(self, paths: Iterable[str]) -> Iterator[None]:
        """Lets another program write these files and folders within the block. Rollback and undo cover them."""
        self.flush()
        places = [self._layout.writable(self._workspace.writable(path)) for path in paths]
        with self._disk_errors():
            self._journal.lend(places)
        try:
            yield
        finally:
            self._workspace.forget([])
            with self._disk_errors():
                self._journal.take_back(places)

    def _refuse_in_preview(self) -> None:
        if self.call.dry_run:
            raise not_allowed("A preview cannot write files.")

    def _apply(self, places: list[str], writes: list[Write], *, commit: bool) -> None:
        def last_check() -> None:
            changes = [write.change for write in writes if not is_state(write.place)]
            if changes and self._allow:
                self._allow(changes)

        stamps = self._journal.apply(writes, commit=commit, last_check=last_check) if writes else {}
        self._planned = None
        self._workspace.written(places, writes, stamps)

    def commit(self, response: dict[str, Any] | None) -> None:
        """Makes the writes last, stores `response` as the call's outcome, and ends the call.

        If this raises, the call has been rolled back.
        """
        if not self.call.writes:
            self.rollback()
            return
        outcome = None
        if response is not None and self.call.request_id:
            outcome = msgspec.json.encode(Outcome.finished(self.call.fingerprint, response))
        try:
            self._refuse_in_preview()
            with self._disk_errors():
                self._commit(outcome)
        except BaseException:
            self.rollback()
            raise
        try:
            # The call has taken effect. Whatever fails from here on, the next call clears up.
            with suppress(OSError, ToolError):
                self._journal.finish()
                self.history.trim()
                if outcome is not None:
                    OutcomeStore(self._layout).trim(self.call.request_id, len(outcome))
        finally:
            self._journal = Journal(self._layout)
            self._end()

    def _commit(self, outcome: bytes | None) -> None:
        self.history.check_unmixed()
        writes = self._plan()
        changes = self._net_changes(writes)
        self.history.record(self.call, changes, self._old, _NewContents(writes).of, self.note)
        if outcome is not None:
            self._overlay.put(place_of(self.call.request_id), outcome)
        state = self._overlay.plan(self._places(state=True))
        if writes:
            self._overlay.verify()
        self._apply(list(self._overlay.pending), writes + state, commit=True)

    def rollback(self) -> None:
        """Takes back what was flushed, and ends the call. It does nothing once the call has ended."""
        try:
            stuck = self._journal.roll_back().stuck
        except OSError as error:
            message = f"The call failed, and its files could not all be put back: {error}. The next call tries again."
            raise ToolError("tool_execution_failed", message) from error
        finally:
            self._journal = Journal(self._layout)
            self._end()
        if stuck:
            raise ToolError(
                "tool_execution_failed",
                f"The call failed part way, and {JOURNAL} was deleted meanwhile, so these files keep its changes: "
                f"{', '.join(stuck[:20])}. Check them against version control.",
                {"files": stuck},
            )

    def _end(self) -> None:
        self.is_open = False
        try:
            self._workspace.close()
        finally:
            self._lock.release()


class _NewContents:
    def __init__(self, writes: list[Write]) -> None:
        self._contents = {write.change.path: write.content for write in writes}

    def of(self, change: FileChange) -> PendingContent:
        return self._contents.get(change.path, Held(change.path))
