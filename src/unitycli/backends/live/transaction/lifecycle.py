"""One call's hold on the Editor and on the files, which end together.

Changes to loaded scenes are one Undo group in the Editor. Every file, whether we write it or Unity does, goes through
the journal of the files back end, and the Editor then imports it.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from unitycli.backends.live.adapters.class_lookup import LiveTypes
from unitycli.backends.live.adapters.property_routes import Slots
from unitycli.backends.live.codec.ids import Ids
from unitycli.backends.live.codec.property_values import Values
from unitycli.backends.live.link.editor_link import QUIET_LIMIT, EditorLink
from unitycli.backends.live.link.package_messages import Identity
from unitycli.backends.live.link.turn import Likely, Turn
from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.asset_sync import Imports
from unitycli.backends.live.transaction.open_scenes import Setup
from unitycli.backends.live.transaction.temporary_stages import Documents
from unitycli.engine import catalog
from unitycli.errors import EditorBusy, ToolError, not_allowed
from unitycli.port import Call, Effect, IdSlot

if TYPE_CHECKING:
    from collections.abc import Callable

    from unitycli.backends.files.editor import FilesEditor

# Seconds. The Editor hears nothing while a large folder is being copied.
_QUIET_LIMIT_FOR_ASSETS = 300.0


class Note(Struct, omit_defaults=True):
    """What the history keeps about a call besides its files."""

    session: str = ""
    step: str = ""  # its name on the Editor's Undo stack
    # A step that Unity recorded by itself in a document, since closed. It changes nothing, but is in the way.
    empty_step: str = ""
    scenes: tuple[Setup, Setup] | None = None  # before and after


class KnownClasses(Struct):
    """What holds until the Editor reloads its scripts."""

    by_name: dict[str, list[dict[str, Any]]] = {}
    slots: dict[tuple[str, bool], Slots] = {}  # of components, by class and whether the Editor is playing


@lru_cache(maxsize=1)
def _known_classes(identity: Identity) -> KnownClasses:
    return KnownClasses()


class LiveTransaction:
    def __init__(self, link: EditorLink, call: Call, open_files: "Callable[[list[str]], FilesEditor]") -> None:
        self.link, self.call = link, call
        self.writes = call.effect.writes and not call.dry_run
        self.warnings: list[str] = []
        self.documents = Documents(self)
        self.imports = Imports(self)
        self.changed_loaded_scene = False
        self.scenes_before: Setup | None = None
        self.saves_a_scene = False
        self.replays = False
        # Set once a file of this call holds the only copy of the user's work: a scene saved under a new name.
        self.is_past_return = False
        self.scenes_to_save: list[str] = []
        self._step = f"{call.label} (unitycli {os.urandom(3).hex()})"
        self._open_files = open_files
        self._files: FilesEditor | None = None
        self._turn: Turn | None = None
        self._engaged = False
        self._edited_assets: dict[str, None] = {}
        try:
            if call.effect.writes:
                self.turn  # noqa: B018
            # The history needs the files' lock, and waiting for that is only safe before the Editor has changed.
            if self.writes and call.effect is not Effect.IRREVERSIBLE:
                self.files  # noqa: B018
            if call.dry_run and call.effect is Effect.OBJECTS:
                self._warn_of_changed_scenes()
        except BaseException:
            self.rollback()
            raise

    def _warn_of_changed_scenes(self) -> None:
        for scene in open_scenes.listed(self.turn.call):
            if scene.changed_on_disk:
                outcome = "could not be saved" if scene.is_dirty else "would be refused"
                self.warnings.append(f"'{scene.path}' has changed on disk, so a change to it {outcome}. Load it again.")

    @property
    def turn(self) -> Turn:
        if self._turn is None:
            quiet_limit = _QUIET_LIMIT_FOR_ASSETS if self.call.effect is Effect.ASSETS else QUIET_LIMIT
            self._turn = self.link.begin(replace(self.call, label=self._step), quiet_limit=quiet_limit)
        return self._turn

    @property
    def files(self) -> "FilesEditor":
        if self._files is None:
            self._files = files = self._open_files(self.warnings)
            if files.transaction.recovered:
                self.turn.call("asset.import", restored=True)
        return self._files

    @property
    def is_playing(self) -> bool:
        return self.link.state.is_playing

    @cached_property
    def ids(self) -> Ids:
        return Ids(self.turn.identity.session)

    @property
    def known(self) -> KnownClasses:
        return _known_classes(self.turn.identity)

    @cached_property
    def values(self) -> Values:
        return Values(self.ids, catalog.parse_version(self.turn.identity.unity_version))

    @cached_property
    def types(self) -> LiveTypes:
        return LiveTypes(self.ask, self.values.version, self.known.by_name)

    def ask(self, op: str, /, **args: Any) -> Any:
        """Runs a primitive, in an Editor that has seen the files that this call has written."""
        if self.writes and self._files:
            self.imports.catch_up()
        return self.turn.call(op, **args)

    def ask_ahead(self, op: str, args: dict[str, Any], likely: Likely) -> Any:
        if self._files:
            self.imports.catch_up()
        return self.turn.call_ahead(op, args, likely)

    def engage(self) -> Turn:
        """For work after which the turn must be held to the end."""
        self._engaged = True
        return self.turn

    def let_go(self) -> None:
        """Before long work on files: a turn freezes the Editor, and expires."""
        if self._turn and not self._engaged:
            self._turn.rollback()
            self._turn = None

    def begin_writing(self) -> None:
        if not self.writes:
            raise not_allowed("A preview cannot change the Editor.")
        self.engage()

    def about_to_change(self, raw: int, asset: str) -> None:
        self.begin_writing()
        if not asset:
            self.changed_loaded_scene |= not self.documents.note_change_to(raw)
        elif asset not in self._edited_assets:
            if self.is_playing:
                raise not_allowed(f"'{asset}' is an asset, which cannot be changed in Play Mode. Stop playing first.")
            self.files.project.workspace.writable(asset)
            self.documents.release()
            self.imports.make_current([asset])
            self._edited_assets[asset] = None

    def has_changed(self, asset: str) -> bool:
        return asset in self._edited_assets or asset in self.imports.touched

    @contextmanager
    def unity_writes(self, paths: Iterable[str]) -> Iterator[None]:
        """Within the block, Unity may write these assets and their .meta files."""
        self.begin_writing()
        self.imports.catch_up()
        with self.imports.journalled(list(paths)):
            yield

    def settle(self) -> None:
        """Puts on disk what the call has changed in the Editor's memory, apart from the loaded scenes."""
        if paths := list(self._edited_assets):
            self._edited_assets.clear()
            with self.unity_writes(paths):
                self.turn.call("asset.save", paths=paths)
        self.documents.save()

    def remember_scenes(self) -> None:
        """Before the first change to which scenes are open."""
        self.begin_writing()
        self.scenes_before = self.scenes_before or Setup.of(open_scenes.listed(self.turn.call))

    def saved(self) -> bool:
        if not self.changed_loaded_scene:
            return True
        if self.is_playing or not self.saves_a_scene:
            return False
        scenes = open_scenes.listed(self.turn.call)
        return all(not each.is_dirty or each.handle in self.scenes_to_save for each in scenes)

    def commit(self, response: dict[str, Any] | None, ids: Iterable[IdSlot] = ()) -> None:
        try:
            if not self.writes:
                if self._engaged:
                    self.turn.commit()
                self.rollback()
            elif self._files is None:
                self.turn.commit(response)
            else:
                self._commit_with_files(self._files, response, ids)
        except BaseException:
            self.rollback()
            raise

    def _commit_with_files(self, files: "FilesEditor", response: dict[str, Any] | None, ids: Iterable[IdSlot]) -> None:
        self.settle()
        self.imports.finish()
        if response and self.documents.were_changed:
            self.ids.make_lasting(ids)
        turn = self.turn
        for handle in self.scenes_to_save:
            turn.call("scene.save", handle=handle)
        if not self.imports.touched and not self.replays:
            made_step = turn.commit(response, saved=self.saved())
            # The call stands even if its history cannot be written.
            with suppress(OSError, ToolError):
                if note := self._note(made_step):
                    files.history.record_at_once(self.call.request(), note)
            files.rollback()
            return
        files.transaction.note = self._note(turn.call("undo.recorded"))
        if self.changed_loaded_scene:
            turn.commit(response, saved=self.saved())
            try:
                files.commit(None)
            except (ToolError, EditorBusy) as error:
                message = f"The open scenes were changed, but the call's files could not be kept: {error}"
                raise ToolError("tool_execution_failed", message, {"started": True}) from None
        else:
            # All of it is on disk, so it stands, and its outcome is known, whatever becomes of the Editor.
            files.commit(response)
            with suppress(ToolError), turn:
                turn.commit()

    def _note(self, made_step: bool) -> Any:
        # What is done in Play Mode ends with it, and must not stand in the way of older steps.
        if self.is_playing:
            return None
        note = Note(self.turn.identity.session)
        if made_step and (self.changed_loaded_scene or self.documents.were_changed):
            note.step, note.empty_step = (self._step, "") if self.changed_loaded_scene else ("", self._step)
        if self.scenes_before and self.imports.touched:
            note.scenes = (self.scenes_before, Setup.of(open_scenes.listed(self.turn.call)))
        return to_builtins(note) if note.step or note.empty_step or note.scenes else None

    def rollback(self) -> None:
        turn, files, self._turn, self._files = self._turn, self._files, None, None
        try:
            if turn:
                turn.rollback()
        finally:
            if files and self.is_past_return and files.transaction.is_open:
                files.commit(None)
            elif files:
                try:
                    files.rollback()
                finally:
                    self.imports.take_back(self.scenes_before)
