"""Begins, commits and rolls back a call in the Editor and on the files together, as `states` describes."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from msgspec import Struct, to_builtins

from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.memory_edits import MemoryEdits
from unitycli.backends.live.transaction.open_scenes import SceneSetup
from unitycli.backends.live.transaction.states import CommitWay, TransactionEvent, TransactionState
from unitycli.backends.live.transaction.temporary_stages import TemporaryStages
from unitycli.errors import EditorBusy, ToolError
from unitycli.port import Effect, IdSlot


class EditorNote(Struct, omit_defaults=True):
    """What the history keeps about a call besides its files. It is stored, so the names of its fields must stay."""

    session: str = ""
    step: str = ""  # its name on the Editor's Undo stack
    # An Undo step that Unity recorded by itself in a temporary stage. It changes nothing, but is in the way.
    empty_step: str = ""
    changed_scenes: list[str] = []  # the paths of the loaded scenes that `step` changes
    scenes: tuple[SceneSetup, SceneSetup] | None = None  # before and after


class LiveTransaction:
    """The beginning and the end of one call."""

    def __init__(self, hold: CallHold, sync: AssetSync, stages: TemporaryStages, edits: MemoryEdits) -> None:
        self._hold = hold
        self._sync = sync
        self._stages = stages
        self._edits = edits
        self._changes_history = False

    def begin(self) -> None:
        """Takes what a write needs from its start. If that fails, as with `EditorBusy`, nothing stays held."""
        hold, call = self._hold, self._hold.call
        try:
            if call.effect.writes:
                hold.turn  # noqa: B018
            # The history needs the files' lock, and waiting for that is only safe before the Editor has changed.
            if hold.writes and call.effect is not Effect.IRREVERSIBLE:
                hold.files  # noqa: B018
            if call.dry_run and call.effect is Effect.OBJECTS:
                self._warn_of_changed_scenes()
        except BaseException:
            self.rollback()
            raise

    def note_history_change(self) -> None:
        """Says that the call undoes, redoes or forgets another, so the files must commit even if no asset changed."""
        self._changes_history = True

    def commit(self, response: dict[str, Any] | None, ids: Iterable[IdSlot] = ()) -> None:
        """Ends the call, and keeps a write's `response` under its request id. If that fails, it rolls back."""
        try:
            if self._hold.writes and self._hold.has_files:
                self._save_everything(response, ids)
            match self._commit_way():
                case CommitWay.NOTHING_WRITTEN:
                    self._end_read()
                    return
                case CommitWay.EDITOR_ALONE:
                    self._hold.turn.commit(response)
                case CommitWay.UNDO_STEP:
                    self._commit_undo_step(response)
                case CommitWay.EDITOR_THEN_FILES:
                    self._commit_editor_then_files(response)
                case CommitWay.FILES_THEN_EDITOR:
                    self._commit_files_then_editor(response)
            self._hold.end(TransactionEvent.COMMIT)
        except BaseException:
            self.rollback()
            raise

    def rollback(self) -> None:
        """Takes back all that can be taken back. It does nothing once the call has ended."""
        self._release(TransactionEvent.ROLL_BACK)

    def _warn_of_changed_scenes(self) -> None:
        for scene in open_scenes.listed(self._hold.turn.call):
            if scene.changed_on_disk:
                outcome = "could not be saved" if scene.is_dirty else "would be refused"
                warning = f"'{scene.path}' has changed on disk, so a change to it {outcome}. Load it again."
                self._hold.warnings.append(warning)

    def _save_everything(self, response: dict[str, Any] | None, ids: Iterable[IdSlot]) -> None:
        self._edits.save_assets()
        self._sync.finish()
        if response and self._stages.were_changed:
            self._hold.ids.make_lasting(ids)
        for handle in self._edits.scenes_to_save:
            self._hold.turn.call("scene.save", handle=handle)

    def _commit_way(self) -> CommitWay:
        if not self._hold.writes:
            return CommitWay.NOTHING_WRITTEN
        if not self._hold.has_files:
            return CommitWay.EDITOR_ALONE
        if not self._sync.touched and not self._changes_history:
            return CommitWay.UNDO_STEP
        if self._edits.changed_loaded_scene:
            return CommitWay.EDITOR_THEN_FILES
        return CommitWay.FILES_THEN_EDITOR

    def _end_read(self) -> None:
        if self._hold.state is TransactionState.ENGAGED:
            self._hold.turn.commit()
        self._release(TransactionEvent.COMMIT)

    def _commit_undo_step(self, response: dict[str, Any] | None) -> None:
        turn, files = self._hold.turn, self._hold.files
        made_undo_step = turn.commit(response, saved=self._edits.will_be_saved())
        # The call stands even if its history cannot be written.
        with suppress(OSError, ToolError):
            if note := self._note(made_undo_step):
                files.history.record_at_once(self._hold.call.request(), note)
        files.rollback()

    def _commit_editor_then_files(self, response: dict[str, Any] | None) -> None:
        turn, files = self._hold.turn, self._hold.files
        files.transaction.note = self._note(turn.call("undo.recorded"))
        turn.commit(response, saved=self._edits.will_be_saved())
        try:
            files.commit(None)
        except (ToolError, EditorBusy) as error:
            message = f"The open scenes were changed, but the call's files could not be kept: {error}"
            raise ToolError("tool_execution_failed", message, {"started": True}) from None

    def _commit_files_then_editor(self, response: dict[str, Any] | None) -> None:
        turn, files = self._hold.turn, self._hold.files
        files.transaction.note = self._note(turn.call("undo.recorded"))
        files.commit(response)
        with suppress(ToolError), turn:
            turn.commit()

    def _note(self, made_undo_step: bool) -> Any:
        """Gives the call's `EditorNote` as plain data, or None if there is nothing to note."""
        hold = self._hold
        # What is done in Play Mode ends with it, and must not stand in the way of older steps.
        if hold.is_playing:
            return None
        note = EditorNote(hold.turn.identity.session)
        if made_undo_step and self._edits.changed_loaded_scene:
            note.step, note.changed_scenes = hold.undo_name, self._edits.changed_scenes
        elif made_undo_step and self._stages.were_changed:
            note.empty_step = hold.undo_name
        if self._sync.scenes_before and self._sync.touched:
            note.scenes = (self._sync.scenes_before, SceneSetup.of(open_scenes.listed(hold.turn.call)))
        if note.step or note.empty_step or note.scenes:
            return to_builtins(note)
        return None

    def _release(self, event: TransactionEvent) -> None:
        """Ends the call, and rolls back the turn and the files where they are still open."""
        turn, files = self._hold.end(event)
        try:
            if turn:
                turn.rollback()
        finally:
            if files and self._hold.state is TransactionState.FILES_KEPT and files.transaction.is_open:
                files.commit(None)
            elif files:
                try:
                    files.rollback()
                finally:
                    self._sync.import_restored()
