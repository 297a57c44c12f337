"""Tracks what a call has changed in the Editor's memory, and saves it."""

from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.scene_copies import SceneCopies
from unitycli.backends.live.transaction.states import TransactionEvent, TransactionState
from unitycli.backends.live.transaction.temporary_stages import TemporaryStages
from unitycli.errors import not_allowed


class MemoryEdits:
    """Assets and temporary stages are saved by the commit at the latest; a loaded scene only if the call asks."""

    def __init__(self, hold: CallHold, sync: AssetSync, stages: TemporaryStages) -> None:
        self.changed_loaded_scene = False  # Prefab Mode counts as one
        self.uses_prefab_mode = False
        self.scenes_to_save: list[str] = []  # the handles that an atomic batch leaves for its commit
        self.also_changed: set[str] = set()  # files that Unity changes outside the journal and the Undo step
        self.changed_scenes: list[str] = []  # the paths of the loaded scenes in the Undo step, after `changed_files`
        self.copies = SceneCopies(hold)
        self._hold = hold
        self._sync = sync
        self._stages = stages
        self._unsaved_assets: dict[str, None] = {}

    @property
    def has_begun_to_save_scene(self) -> bool:
        return self._hold.state in (TransactionState.SAVING_SCENE, TransactionState.SAVED_AS)

    def about_to_change_stage(self, path: str | None) -> None:
        """Gets ready for a change to a temporary stage or, with no path, to a loaded scene."""
        self._hold.begin_writing()
        if path:
            self._stages.note_change(path)
        else:
            self.changed_loaded_scene = True

    def about_to_change_object(self, raw: int, asset: str) -> None:
        """Gets ready for a change to an object's properties. `asset` is its path if it is an asset, else empty."""
        self._hold.begin_writing()
        if not asset:
            self.about_to_change_stage(self._stages.path_holding(raw))
        elif asset not in self._unsaved_assets:
            if self._hold.is_playing:
                raise not_allowed(f"'{asset}' is an asset, which cannot be changed in Play Mode. Stop playing first.")
            self._hold.workspace.writable(asset)
            self._stages.close()
            self._sync.make_current([asset])
            self._unsaved_assets[asset] = None

    def has_changed(self, asset: str) -> bool:
        """Tells whether the call has changed an asset, in memory or on disk."""
        return asset in self._unsaved_assets or asset in self._sync.touched

    def save_assets(self) -> None:
        """Puts on disk all that the call has changed in memory, apart from the loaded scenes."""
        if paths := list(self._unsaved_assets):
            self._unsaved_assets.clear()
            with self._sync.unity_writes(paths):
                self._hold.turn.call("asset.save", paths=paths)
        self._stages.save()

    def save_scene(self, handle: str) -> None:
        """Saves a loaded scene. Saving cannot be rolled back, so an atomic batch leaves it for its commit."""
        self._hold.begin_writing()
        self._hold.workspace.writable(handle)
        self.also_changed.add(handle)
        if self._hold.call.atomic:
            self.scenes_to_save.append(handle)
        else:
            self._hold.advance(TransactionEvent.SAVE_SCENE)
            self._sync.ask("scene.save", handle=handle)

    def save_scene_as(self, handle: str, path: str) -> None:
        """Saves a loaded scene under a new name. From then on, even a rollback keeps the call's files."""
        self._hold.begin_writing()
        if self._hold.call.atomic:
            raise not_allowed("Saving a scene under a new name cannot be rolled back. Do it outside the atomic batch.")
        self._hold.advance(TransactionEvent.SAVE_SCENE)
        self._sync.remember_scenes()
        with self._sync.unity_creates(path):
            self._sync.ask("scene.save", handle=handle, path=path)
        self._hold.advance(TransactionEvent.SAVE_AS)

    def changed_files(self) -> list[str]:
        """Saves what the commit would, and lists the changed files. What Play Mode changes belongs to no file."""
        if self.changed_loaded_scene and not self._hold.is_playing:
            self.changed_scenes = self._hold.turn.call("scene.changed")
        on_disk = []
        if self._hold.has_files:
            self.save_assets()
            on_disk = self._hold.files.changed_files()
        return [*on_disk, *self.changed_scenes, *self.also_changed]

    def will_be_saved(self) -> bool:
        """Tells whether all that the call has changed will be on disk after the commit."""
        if not self.changed_loaded_scene:
            return True
        saves_a_scene = self.has_begun_to_save_scene or bool(self.scenes_to_save)
        if self._hold.is_playing or self.uses_prefab_mode or not saves_a_scene:
            return False
        scenes = open_scenes.listed(self._hold.turn.call)
        return all(not each.is_dirty or each.handle in self.scenes_to_save for each in scenes)
