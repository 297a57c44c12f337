"""Takes and keeps a call's turn in the Editor and its lock on the files."""

import os
from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from unitycli.backends.files.editor import FilesEditor
from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.codec.property_values import ValueCodec
from unitycli.backends.live.link.editor_link import QUIET_LIMIT, EditorLink
from unitycli.backends.live.link.turn import Turn
from unitycli.backends.live.transaction.states import ENDED, TransactionEvent, TransactionState, after
from unitycli.engine import catalog
from unitycli.errors import not_allowed
from unitycli.port import Call, Effect
from unitycli.storage.workspace import Workspace

# Seconds. The Editor hears nothing while a large folder is being copied.
_QUIET_LIMIT_FOR_ASSETS = 300.0


class CallHold:
    """The turn and the files of one call, each taken at first use, and the state that says how long they are kept."""

    def __init__(self, link: EditorLink, call: Call, open_files: Callable[[list[str]], FilesEditor]) -> None:
        """`open_files` takes the project's lock, and is given the list that collects the call's warnings."""
        self.call = call
        self.writes = call.effect.writes and not call.dry_run
        self.state = TransactionState.LOOSE
        self.warnings: list[str] = []
        self.undo_name = f"{call.label} (unitycli {os.urandom(3).hex()})"
        self._link = link
        self._open_files = open_files
        self._turn: Turn | None = None
        self._files: FilesEditor | None = None

    @property
    def turn(self) -> Turn:
        """The call's turn. Taking it may raise `EditorBusy`."""
        if self._turn is None:
            self._check_not_ended()
            quiet_limit = _QUIET_LIMIT_FOR_ASSETS if self.call.effect is Effect.ASSETS else QUIET_LIMIT
            self._turn = self._link.begin(replace(self.call, label=self.undo_name), quiet_limit=quiet_limit)
        return self._turn

    @property
    def files(self) -> FilesEditor:
        """The files back end. If opening it restores the files of a call that was killed, the Editor imports them."""
        if self._files is None:
            self._check_not_ended()
            self._files = self._open_files(self.warnings)
            if self._files.transaction.recovered:
                self.turn.call("asset.import", restored=True)
        return self._files

    @property
    def has_files(self) -> bool:
        return self._files is not None

    @property
    def workspace(self) -> Workspace:
        return self.files.project.workspace

    @property
    def is_playing(self) -> bool:
        return self._link.editor_state.is_playing

    @cached_property
    def ids(self) -> EditorIds:
        """The ids of the Editor that answers this call. Which Editor that is, is known only once the turn is taken."""
        return EditorIds(self.turn.identity.session)

    @cached_property
    def codec(self) -> ValueCodec:
        """The translation of property values for that Editor's version of Unity."""
        return ValueCodec(self.ids, catalog.parse_version(self.turn.identity.unity_version))

    def advance(self, event: TransactionEvent) -> None:
        self.state = after(self.state, event)

    def engage(self) -> Turn:
        """Gives the turn, and keeps it to the end of the call."""
        self.advance(TransactionEvent.ENGAGE)
        return self.turn

    def begin_writing(self) -> None:
        """Engages the turn for a change, which a preview may not make."""
        if not self.writes:
            raise not_allowed("A preview cannot change the Editor.")
        self.engage()

    def let_go(self) -> None:
        """Gives back a turn that is not engaged. Call it before long work on files: a turn freezes the Editor."""
        if self._turn and self.state is TransactionState.LOOSE:
            self._turn.rollback()
            self._turn = None

    def end(self, event: TransactionEvent) -> tuple[Turn | None, FilesEditor | None]:
        """Enters a final state, and hands over what was still held for the caller to close."""
        self.advance(event)
        held = self._turn, self._files
        self._turn = self._files = None
        return held

    def _check_not_ended(self) -> None:
        if self.state in ENDED:
            raise RuntimeError(f"'{self.call.label}' was used after the end of its transaction.")
