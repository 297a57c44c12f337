"""The port's `History` with an Editor: a step is files, a group on the Editor's Undo stack, or both."""

import msgspec

from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.lifecycle import LiveTransaction, Note
from unitycli.errors import not_allowed
from unitycli.storage.history import PAST_IT, HistoryEntry, HistoryStep


class _Stack(msgspec.Struct, rename="camel"):
    """The names of the Editor's Undo steps, in the order in which they were first done."""

    done: list[str]
    undone: list[str]
    is_whole: bool  # if not, it shows only the top of `done`

    def side(self, backwards: bool) -> list[str]:
        return self.done if backwards else self.undone

    def upcoming(self, backwards: bool) -> str | None:
        return next(reversed(self.done) if backwards else iter(self.undone), None)


def _note(step: HistoryStep | None) -> Note:
    return msgspec.convert((step and step.note) or {}, Note)


class LiveHistory:
    def __init__(self, transaction: LiveTransaction) -> None:
        self._live = transaction
        self._steps = transaction.files.history
        self._steps.with_editor = True
        self._stack = self._read_stack()
        self._follow_editor()

    def _read_stack(self) -> _Stack:
        return msgspec.convert(self._live.turn.call("undo.list"), _Stack)

    def _follow_editor(self) -> None:
        """The user may have undone or redone our steps from the Edit menu."""
        for backwards in (True, False):
            while (step := self._steps.upcoming(backwards=backwards)) and not step.changes:
                if not _note(step).step or _note(step).step not in self._stack.side(not backwards):
                    break
                self._flip(backwards)

    def _flip(self, backwards: bool) -> HistoryEntry:
        return self._steps.undo() if backwards else self._steps.redo()

    def entries(self) -> list[HistoryEntry]:
        return self._steps.entries()

    def undo(self) -> HistoryEntry:
        return self._replay(backwards=True)

    def redo(self) -> HistoryEntry:
        return self._replay(backwards=False)

    def forget(self) -> HistoryEntry:
        self._live.replays = True
        return self._steps.forget()

    def _replay(self, *, backwards: bool) -> HistoryEntry:
        live = self._live
        step = self._steps.upcoming(backwards=backwards)
        note = _note(step)
        # The Edit menu may have taken its part of the step already, which leaves the files.
        in_editor = bool(note.step) and note.step not in self._stack.side(not backwards)
        if step and in_editor:
            self._check_stack(step.label, note, backwards)
        performs = in_editor or note.empty_step == self._stack.upcoming(backwards) != ""
        if not live.writes:
            return self._rehearse(backwards, performs)
        live.begin_writing()
        live.replays = True
        live.changed_loaded_scene |= in_editor
        live.imports.note_open_scenes()
        scenes = [each for each in open_scenes.listed(live.ask) if each.is_loaded]
        entry = self._flip(backwards)
        if note.scenes and not note.step and not any(each.is_dirty for each in scenes):
            now, then = reversed(note.scenes) if backwards else note.scenes
            if list(now.handles) == [each.handle for each in scenes]:
                live.imports.next_setup = then
        # An instance must never be ahead of its prefab.
        if not backwards:
            live.imports.catch_up()
            # Reopening a scene for its file takes that scene's steps off the stack.
            self._stack = self._read_stack()
            if step and in_editor:
                self._check_stack(step.label, note, backwards)
        if performs and self._stack.upcoming(backwards) in (note.step, note.empty_step):
            live.turn.call("undo.perform", redo=not backwards)
        live.imports.catch_up()
        self._stack = self._read_stack()
        return entry

    def _rehearse(self, backwards: bool, performs: bool) -> HistoryEntry:
        """The files are turned back only in memory, and the stack only in our copy of it."""
        entry = self._flip(backwards)
        self._live.imports.check_pending()
        if performs:
            self._stack.side(backwards).pop(-1 if backwards else 0)
        return entry

    def _check_stack(self, label: str, note: Note, backwards: bool) -> None:
        first = self._stack.upcoming(backwards)
        if first == note.step:
            return
        refusal = f"Cannot {'undo' if backwards else 'redo'} '{label}'"
        if note.session != self._live.turn.identity.session:
            cause = "it was done in an Editor that has closed since"
        elif not self._stack.is_whole:
            cause = "this Unity shows only the step that Edit > Undo would take. Use its Edit menu"
        elif note.step not in self._stack.side(backwards):
            cause = "the Editor's Undo history no longer has it, as after its scene was closed"
        else:
            cause = "was done in the Editor since. Undo" if backwards else "comes first in the Editor. Redo"
            raise not_allowed(f"{refusal}: '{first}' {cause} that from its Edit menu first.", top=first)
        raise not_allowed(f"{refusal}: {cause}. {PAST_IT if backwards else 'Make the call again.'}")
