"""The port's `History` with an Editor: a step is files, a group on the Editor's Undo stack, or both."""

import re
from collections.abc import Callable
from itertools import takewhile

import msgspec

from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.lifecycle import EditorNote
from unitycli.backends.live.transaction.memory_edits import MemoryEdits
from unitycli.errors import not_allowed
from unitycli.port import SceneInfo
from unitycli.storage.history import PAST_IT, HistoryEntry, HistoryStep

# What Unity calls a step that only changes the selection.
_SELECTION = re.compile(r"Selection Change|Clear Selection|Select .+")


class _UndoStack(msgspec.Struct, rename="camel"):
    """The names of the Editor's Undo steps, in the order in which they were first done."""

    done: list[str]
    undone: list[str]
    is_whole: bool  # if not, it shows only the top of `done`

    def side(self, backwards: bool) -> list[str]:
        return self.done if backwards else self.undone

    def upcoming(self, backwards: bool) -> str | None:
        """Gives the next step that is no mere selection: to undo, or to redo if not `backwards`."""
        return next(iter(self._in_order(backwards)[self.selections_ahead(backwards) :]), None)

    def selections_ahead(self, backwards: bool) -> int:
        return len(list(takewhile(_SELECTION.fullmatch, self._in_order(backwards)))) if self.is_whole else 0

    def _in_order(self, backwards: bool) -> list[str]:
        return self.done[::-1] if backwards else self.undone

    def has_taken(self, note: EditorNote, backwards: bool) -> bool:
        """Tells whether the Editor has already undone the note's Undo step, or redone it if not `backwards`."""
        return bool(note.step) and note.step in self.side(not backwards)


def _note(step: HistoryStep | None) -> EditorNote:
    if step is None or not step.note:
        return EditorNote()
    return msgspec.convert(step.note, EditorNote)


class LiveHistory:
    def __init__(self, hold: CallHold, sync: AssetSync, edits: MemoryEdits, on_change: Callable[[], None]) -> None:
        """`on_change` is called before this call undoes, redoes or forgets a step."""
        self._hold = hold
        self._sync = sync
        self._edits = edits
        self._on_change = on_change
        self._history = hold.files.history
        self._history.with_editor = True
        self._stack = self._read_stack()
        self._follow_editor()

    def _read_stack(self) -> _UndoStack:
        return msgspec.convert(self._hold.turn.call("undo.list"), _UndoStack)

    def _follow_editor(self) -> None:
        """Catches up with steps of ours that the user has undone or redone from the Edit menu."""
        for backwards in (True, False):
            while self._was_taken_from_menu(backwards):
                self._flip(backwards)

    def _was_taken_from_menu(self, backwards: bool) -> bool:
        step = self._history.upcoming(backwards=backwards)
        return step is not None and not step.changes and self._stack.has_taken(_note(step), backwards)

    def _flip(self, backwards: bool) -> HistoryEntry:
        """Undoes or redoes the files of the next step, and marks it so in the history."""
        return self._history.undo() if backwards else self._history.redo()

    def entries(self) -> list[HistoryEntry]:
        return self._history.entries()

    def undo(self) -> HistoryEntry:
        return self._replay(backwards=True)

    def redo(self) -> HistoryEntry:
        return self._replay(backwards=False)

    def forget(self) -> HistoryEntry:
        self._on_change()
        return self._history.forget()

    def _replay(self, *, backwards: bool) -> HistoryEntry:
        step = self._history.upcoming(backwards=backwards)
        note = _note(step)
        # The Edit menu may have taken its part of the step already, which leaves the files.
        in_editor = bool(note.step) and not self._stack.has_taken(note, backwards)
        if step and in_editor:
            self._check_stack(step.label, note, backwards)
        empty_step_is_next = bool(note.empty_step) and note.empty_step == self._stack.upcoming(backwards)
        performs = in_editor or empty_step_is_next
        if not self._hold.writes:
            return self._rehearse(backwards, performs)
        self._hold.begin_writing()
        self._on_change()
        self._edits.changed_loaded_scene |= in_editor
        if in_editor:
            self._edits.also_changed.update(note.changed_scenes)
        self._sync.remember_scene_guids()
        scenes = [each for each in open_scenes.listed(self._sync.ask) if each.is_loaded]
        entry = self._flip(backwards)
        self._plan_open_scenes(note, scenes, backwards)
        # An instance must never be ahead of its prefab.
        if not backwards:
            self._sync.catch_up()
            # Reopening a scene for its file takes that scene's steps off the stack.
            self._stack = self._read_stack()
            if step and in_editor:
                self._check_stack(step.label, note, backwards)
        if performs and self._stack.upcoming(backwards) in (note.step, note.empty_step):
            for _ in range(self._stack.selections_ahead(backwards) + 1):
                self._hold.turn.call("undo.perform", redo=not backwards)
        self._sync.catch_up()
        self._stack = self._read_stack()
        return entry

    def _plan_open_scenes(self, note: EditorNote, loaded: list[SceneInfo], backwards: bool) -> None:
        """Has the next import restore which scenes were open, unless the user has opened or changed any since."""
        if not note.scenes or note.step or any(each.is_dirty for each in loaded):
            return
        expected, wanted = reversed(note.scenes) if backwards else note.scenes
        if list(expected.handles) == [each.handle for each in loaded]:
            self._sync.next_setup = wanted

    def _rehearse(self, backwards: bool, performs: bool) -> HistoryEntry:
        """Previews a replay: the files are turned back only in memory, and the stack only in our copy of it."""
        entry = self._flip(backwards)
        self._sync.check_pending()
        if performs:
            for _ in range(self._stack.selections_ahead(backwards) + 1):
                self._stack.side(backwards).pop(-1 if backwards else 0)
        return entry

    def _check_stack(self, label: str, note: EditorNote, backwards: bool) -> None:
        """Refuses, with the cause, unless the note's Undo step is the one that the Editor would take next."""
        first = self._stack.upcoming(backwards)
        if first == note.step:
            return
        refusal = f"Cannot {'undo' if backwards else 'redo'} '{label}'"
        if note.session != self._hold.turn.identity.session:
            cause = "it was done in an Editor that has closed since"
        elif not self._stack.is_whole:
            cause = "this Unity shows only the step that Edit > Undo would take. Use its Edit menu"
        elif note.step not in self._stack.side(backwards):
            cause = "the Editor's Undo history no longer has it, as after its scene was closed"
        else:
            cause = "was done in the Editor since. Undo" if backwards else "comes first in the Editor. Redo"
            raise not_allowed(f"{refusal}: '{first}' {cause} that from its Edit menu first.", top=first)
        raise not_allowed(f"{refusal}: {cause}. {PAST_IT if backwards else 'Make the call again.'}")
