"""Puts the live back end together for one call: the parts of its transaction, and the adapters over them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal

from unitycli.analysis.guard.draft import Draft
from unitycli.backends.files.editor import FilesEditor
from unitycli.backends.live.adapters.assets import LiveAssets
from unitycli.backends.live.adapters.class_lookup import LiveTypes
from unitycli.backends.live.adapters.history import LiveHistory
from unitycli.backends.live.adapters.packages import LivePackages
from unitycli.backends.live.adapters.properties import LiveProperties
from unitycli.backends.live.adapters.rehearsal import Rehearsal
from unitycli.backends.live.adapters.scenes import LiveScenes
from unitycli.backends.live.adapters.settings import LiveSettings
from unitycli.backends.live.adapters.stage import LiveStage
from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.backends.live.link.turn import Turn
from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.backends.live.transaction.memory_edits import MemoryEdits
from unitycli.backends.live.transaction.scene_copies import PREFAB_MODE, path_of
from unitycli.backends.live.transaction.temporary_stages import TemporaryStages
from unitycli.engine.asset_types import MODEL_EXTENSIONS, extension_of
from unitycli.errors import not_allowed
from unitycli.port import Call, Effect, IdSlot, Scope, Stage


class LiveEditor:
    """The port's `Editor`, answered by a connected Unity Editor."""

    source: Literal["editor", "files"] = "editor"
    # Applying and reverting would run the user's callbacks.
    can_rehearse = False

    def __init__(self, link: EditorLink, call: Call, open_files: Callable[[list[str]], FilesEditor]) -> None:
        """Begins the call, or raises `EditorBusy`. A read takes the Editor's main thread only when it needs it."""
        self._hold = hold = CallHold(link, call, open_files)
        self._sync = sync = AssetSync(hold, link)
        self._stages = stages = TemporaryStages(hold, sync)
        self._edits = edits = MemoryEdits(hold, sync, stages)
        self._transaction = LiveTransaction(hold, sync, stages, edits)
        self.root = link.root
        self.warnings = hold.warnings
        self.types = LiveTypes(hold, sync.ask)
        self.scenes = LiveScenes(hold, sync, stages, edits)
        self.assets = LiveAssets(hold, sync, stages, edits, self.types)
        self.properties = LiveProperties(hold, sync, edits)
        self.settings = LiveSettings(hold, sync, edits, self.properties)
        self._transaction.begin()

    @property
    def is_playing(self) -> bool:
        return self._hold.is_playing

    @property
    def can_roll_back(self) -> bool:
        return not self._edits.has_begun_to_save_scene

    @property
    def unity(self) -> Turn:
        return self._hold.engage()

    @property
    def packages(self) -> LivePackages:
        return LivePackages(self._hold.engage(), self._edits.also_changed, atomic=self._hold.call.atomic)

    @cached_property
    def history(self) -> LiveHistory:
        return LiveHistory(self._hold, self._sync, self._edits, self._transaction.note_history_change)

    def stage(self, scope: Scope) -> Stage:
        path = scope.prefab or scope.scene
        if path is None or (scope.scene and self._is_loaded(scope.scene)):
            self._stages.save()
            return LiveStage(self._hold, self._sync, self._stages, self._edits, scene=path)
        if scope.prefab and extension_of(path) in MODEL_EXTENSIONS:
            # Unity loads the contents of a prefab only.
            return self._hold.files.stage(scope)
        if scope.prefab and (scope.in_prefab_mode or self._is_unsaved_in_prefab_mode(path)):
            return self._prefab_mode_stage(path)
        if scope.scene and not self._hold.writes:
            self._hold.let_go()
            return self._hold.files.stage(scope)
        self._stages.open(path, prefab=scope.prefab is not None)
        return LiveStage(self._hold, self._sync, self._stages, self._edits, temporary=path)

    def prefab_mode(self) -> Scope | None:
        path = self._sync.ask("prefabMode.state").get("path")
        return Scope(prefab=path, in_prefab_mode=True) if path else None

    def _is_unsaved_in_prefab_mode(self, path: str) -> bool:
        return path not in self._stages and self._sync.ask("prefabMode.state") == {"path": path, "isDirty": True}

    def _prefab_mode_stage(self, path: str) -> Stage:
        self._stages.save()
        if self._edits.has_changed(path):
            raise not_allowed(f"One call cannot work both on the file of '{path}' and in Prefab Mode. Make it two.")
        warning = f"This call worked on '{path}' as it is in Prefab Mode, not on its file."
        if warning not in self.warnings:
            self.warnings.append(warning)
        self._edits.uses_prefab_mode = True
        return LiveStage(self._hold, self._sync, self._stages, self._edits, scene=PREFAB_MODE)

    def _is_loaded(self, handle: str) -> bool:
        return any(each.handle == handle and each.is_loaded for each in open_scenes.listed(self._sync.ask))

    def new_prefab(self, path: str, root_name: str, base: str | None, *, rect: bool = True) -> Stage:
        self._hold.begin_writing()
        self._edits.save_assets()
        self._hold.files.new_prefab(path, root_name, base, rect=rect)
        return self.stage(Scope(prefab=path))

    def on_disk(self, *, scenes: bool = True) -> FilesEditor:
        self._edits.save_assets()
        if scenes:
            self._warn_of_unsaved_scenes()
        self._hold.let_go()
        return self._hold.files.on_disk()

    def as_files(self, *paths: str) -> FilesEditor:
        if self._hold.writes:
            self.assets.about_to_change(*paths)
        elif unsaved := self._sync.check_prefab_mode(paths):
            self.warnings.append(f"This was read from the files, without the unsaved changes to {', '.join(unsaved)}.")
        return self._hold.files

    def _warn_of_unsaved_scenes(self) -> None:
        if unsaved := [each.handle for each in self.scenes.opened() if each.is_dirty]:
            self.warnings.append(f"This was read from the files, without the unsaved changes to {', '.join(unsaved)}.")

    def draft(self) -> Draft:
        self._edits.save_assets()
        files, copies = self._hold.files, self._edits.copies
        in_memory = list(copies.rewrites(changed_loaded_scene=self._edits.changed_loaded_scene and not self.is_playing))
        return Draft(
            project=files.project,
            rewrites=files.transaction.rewrites() + in_memory,
            shows_all=not (in_memory or files.transaction.writes_through_links()),
            unsaved=copies.unsaved,
            keep_alive=copies.keep_alive,
        )

    def rehearsal(self) -> Rehearsal | None:
        project, copies = self._hold.files.project, self._edits.copies
        if project.workspace.overlay.pending or self.is_playing:
            return None
        if self._hold.call.effect is Effect.TEXT:
            return Rehearsal(project, {}, copies)
        rehearsal = Rehearsal(project, copies.unsaved(), copies)
        loaded = sorted((each for each in self.scenes.opened() if each.is_loaded), key=lambda each: not each.is_active)
        for at, scene in enumerate(loaded):
            rehearsal.project.open_scenes.open(path_of(scene.handle), additive=at > 0)
        return rehearsal

    def saved(self) -> bool:
        return self._edits.will_be_saved()

    def changed_files(self) -> list[str]:
        return self._edits.changed_files()

    def diff(self) -> None:
        return None

    def commit(self, response: dict[str, Any] | None, ids: Iterable[IdSlot] = ()) -> None:
        self._transaction.commit(response, ids)

    def rollback(self) -> None:
        self._transaction.rollback()
