"""The live back end, for one call."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal

from unitycli.backends.files.editor import FilesEditor
from unitycli.backends.live.adapters.assets import LiveAssets
from unitycli.backends.live.adapters.class_lookup import LiveTypes
from unitycli.backends.live.adapters.history import LiveHistory
from unitycli.backends.live.adapters.packages import LivePackages
from unitycli.backends.live.adapters.properties import LiveProperties
from unitycli.backends.live.adapters.scenes import LiveScenes
from unitycli.backends.live.adapters.settings import LiveSettings
from unitycli.backends.live.adapters.stage import LiveStage
from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.backends.live.link.turn import Turn
from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.lifecycle import LiveTransaction
from unitycli.port import Call, IdSlot, Scope, Stage


class LiveEditor:
    source: Literal["editor", "files"] = "editor"
    # Applying and reverting would run the user's callbacks.
    can_rehearse = False

    def __init__(self, link: EditorLink, call: Call, open_files: Callable[[list[str]], FilesEditor]) -> None:
        """Raises `EditorBusy`. A read takes the Editor's main thread only when it first needs it."""
        self.root = link.root
        self._live = LiveTransaction(link, call, open_files)
        self.warnings = self._live.warnings
        self.scenes = LiveScenes(self._live)
        self.assets = LiveAssets(self._live)
        self.properties = LiveProperties(self._live)
        self.settings = LiveSettings(self._live, self.properties)

    @property
    def is_playing(self) -> bool:
        return self._live.is_playing

    @property
    def can_roll_back(self) -> bool:
        return self._live.call.atomic or not self._live.saves_a_scene

    @property
    def unity(self) -> Turn:
        return self._live.engage()

    @property
    def packages(self) -> LivePackages:
        return LivePackages(self._live.engage(), self._live.call)

    @property
    def types(self) -> LiveTypes:
        return self._live.types

    @cached_property
    def history(self) -> LiveHistory:
        return LiveHistory(self._live)

    def stage(self, scope: Scope) -> Stage:
        live = self._live
        path = scope.prefab or scope.scene
        if path is None or (scope.scene and self._is_loaded(scope.scene)):
            live.documents.save()
            return LiveStage(live, scene=path)
        if scope.scene and not live.writes:
            live.let_go()
            return live.files.stage(scope)
        live.documents.open(path, prefab=scope.prefab is not None)
        return LiveStage(live, document=path)

    def _is_loaded(self, handle: str) -> bool:
        return any(each.handle == handle and each.is_loaded for each in open_scenes.listed(self._live.ask))

    def new_prefab(self, path: str, root_name: str, base: str | None, *, rect: bool = True) -> Stage:
        self._live.begin_writing()
        self._live.settle()
        self._live.files.new_prefab(path, root_name, base, rect=rect)
        return self.stage(Scope(prefab=path))

    def on_disk(self, *, scenes: bool = True) -> FilesEditor:
        self._live.settle()
        if scenes and (unsaved := [each.handle for each in self.scenes.opened() if each.is_dirty]):
            self.warnings.append(f"This was read from the files, without the unsaved changes to {', '.join(unsaved)}.")
        self._live.let_go()
        return self._live.files.on_disk()

    def saved(self) -> bool:
        return self._live.saved()

    def diff(self) -> None:
        return None

    def commit(self, response: dict[str, Any] | None, ids: Iterable[IdSlot] = ()) -> None:
        self._live.commit(response, ids)

    def rollback(self) -> None:
        self._live.rollback()
