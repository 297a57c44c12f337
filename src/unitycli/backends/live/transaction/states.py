"""The states of a live transaction, and the ways in which it commits.

A call holds two things, which end together:

- The Editor's main thread, for one turn. Changes to loaded scenes are one Undo group there.
- The project's files, through the files back end. Every file goes through its journal, whether we write it or Unity
  does, and the Editor then imports it.

A write takes the turn and then the files as it begins. A read takes each at first use, and so does an irreversible
call with the files. While the call is LOOSE it may give the turn back and take another, so that long work on files
does not freeze the Editor. Once it has changed something, or left something open in the Editor, it is ENGAGED.

    LOOSE -> ENGAGED -> SAVING_SCENE -> SAVED_AS        each may commit or roll back

A rollback takes back the Undo group, restores the files and has the Editor import them again. A commit goes one of
the ways in `CommitWay`; if it fails part way, the call rolls back from the state that it was in.
"""

from enum import Enum, auto


class TransactionState(Enum):
    LOOSE = auto()  # nothing depends on the turn yet
    ENGAGED = auto()  # the turn is held to the end
    SAVING_SCENE = auto()  # Unity has been asked to save a scene, so it is too late to cancel
    SAVED_AS = auto()  # a scene has a new name, and the new file holds the only copy of the user's work
    COMMITTED = auto()
    ROLLED_BACK = auto()
    FILES_KEPT = auto()  # it failed after SAVED_AS: the Editor rolled back, but the files stay


class TransactionEvent(Enum):
    ENGAGE = auto()
    SAVE_SCENE = auto()
    SAVE_AS = auto()
    COMMIT = auto()
    ROLL_BACK = auto()


class CommitWay(Enum):
    """Which of the Editor and the files keeps the outcome of the call, and in which order they commit."""

    NOTHING_WRITTEN = auto()  # a read: the turn ends and the files are let go
    EDITOR_ALONE = auto()  # an irreversible call that never opened the files
    UNDO_STEP = auto()  # no file changed: the Editor commits, and the history gets a note of its Undo step
    EDITOR_THEN_FILES = auto()  # loaded scenes and files changed: the outcome lasts only as long as the Editor
    FILES_THEN_EDITOR = auto()  # only files changed: they keep the outcome, whatever becomes of the Editor


_State, _Event = TransactionState, TransactionEvent

TRANSITIONS = {
    _State.LOOSE: {
        _Event.ENGAGE: _State.ENGAGED,
        _Event.COMMIT: _State.COMMITTED,
        _Event.ROLL_BACK: _State.ROLLED_BACK,
    },
    _State.ENGAGED: {
        _Event.ENGAGE: _State.ENGAGED,
        _Event.SAVE_SCENE: _State.SAVING_SCENE,
        _Event.COMMIT: _State.COMMITTED,
        _Event.ROLL_BACK: _State.ROLLED_BACK,
    },
    _State.SAVING_SCENE: {
        _Event.ENGAGE: _State.SAVING_SCENE,
        _Event.SAVE_SCENE: _State.SAVING_SCENE,
        _Event.SAVE_AS: _State.SAVED_AS,
        _Event.COMMIT: _State.COMMITTED,
        _Event.ROLL_BACK: _State.ROLLED_BACK,
    },
    _State.SAVED_AS: {
        _Event.ENGAGE: _State.SAVED_AS,
        _Event.SAVE_SCENE: _State.SAVED_AS,
        _Event.SAVE_AS: _State.SAVED_AS,
        _Event.COMMIT: _State.COMMITTED,
        _Event.ROLL_BACK: _State.FILES_KEPT,
    },
    # Rolling back a call that has ended does nothing, so that every failure path may do it.
    _State.COMMITTED: {_Event.ROLL_BACK: _State.COMMITTED},
    _State.ROLLED_BACK: {_Event.ROLL_BACK: _State.ROLLED_BACK},
    _State.FILES_KEPT: {_Event.ROLL_BACK: _State.FILES_KEPT},
}
ENDED = (_State.COMMITTED, _State.ROLLED_BACK, _State.FILES_KEPT)


def after(state: TransactionState, event: TransactionEvent) -> TransactionState:
    """Gives the state that an event leads to. An event that the table lacks is a fault of ours, and raises."""
    try:
        return TRANSITIONS[state][event]
    except KeyError:
        raise RuntimeError(f"A live transaction that is {state.name} cannot {event.name}.") from None
