"""The port's `Editor` on files: one call's project, its transaction, and the adapters over them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, NoReturn

from unitycli.backends.files.packages import FilesPackages
from unitycli.backends.files.scenes import FilesScenes
from unitycli.backends.files.settings import FilesSettings
from unitycli.backends.open_editor import open_editor, ways_to_connect
from unitycli.errors import ToolError, editor_required
from unitycli.port import Assets, Call, IdSlot, Properties, Scope, Stage, Types
from unitycli.project import Project, ProjectCaches
from unitycli.storage.history import UndoHistory
from unitycli.storage.transaction import FileTransaction, Gate


class FilesEditor:
    source: Literal["editor", "files"] = "files"
    is_playing = False
    can_rehearse = True
    can_roll_back = True

    def __init__(
        self,
        caches: ProjectCaches,
        call: Call,
        allow: Gate | None = None,
        warnings: list[str] | None = None,
        why_no_bridge: str = "",
    ) -> None:
        """Takes the project's lock. `allow` is asked just before the commit changes any file."""
        self.root = caches.root
        self.warnings = [] if warnings is None else warnings
        self.project = Project(caches, self.warnings)
        self.transaction = FileTransaction(self.project.workspace, call.request(), allow)
        if self.transaction.recovered:
            self.warnings.append(self.transaction.recovered)
        self._why_no_bridge = why_no_bridge
        self._caches = caches

    @property
    def assets(self) -> Assets:
        return self.project.assets

    @property
    def settings(self) -> FilesSettings:
        return FilesSettings(self.project)

    @property
    def packages(self) -> FilesPackages:
        return FilesPackages(self.project)

    @property
    def history(self) -> UndoHistory:
        return self.transaction.history

    @property
    def types(self) -> Types:
        return self.project.types

    @cached_property
    def scenes(self) -> FilesScenes:
        return FilesScenes(self.project.objects)

    @property
    def properties(self) -> Properties:
        return self.project.objects.properties

    @property
    def unity(self) -> NoReturn:
        if evidence := open_editor(str(self.root)):
            cause = f"This call needs the Unity Editor, which is open ({evidence}) but not connected."
            raise ToolError("editor_required", f"{cause} {ways_to_connect(self._why_no_bridge)}")
        raise editor_required("This call")

    def stage(self, scope: Scope) -> Stage:
        from unitycli.backends.files.stage import FilesStage

        path = scope.prefab or scope.scene
        if path:
            self.project.hierarchy(path)
        return FilesStage(self.project.objects, self.scenes, path)

    def new_prefab(self, path: str, root_name: str, base: str | None, *, rect: bool = True) -> Stage:
        self.project.objects.new_prefab(path, root_name, base, rect=rect)
        return self.stage(Scope(prefab=path))

    def on_disk(self, *, scenes: bool = True) -> "FilesEditor":
        self.project.workspace.dump()
        return self

    def saved(self) -> bool:
        return True

    def diff(self) -> str:
        return self.transaction.diff()

    def flush(self) -> list[str]:
        """Put the writes so far on disk, where they can still be rolled back. Gives their asset paths."""
        try:
            return self.transaction.flush()
        finally:
            self.project.database.disk_changed()

    @contextmanager
    def external(self, paths: Iterable[str]) -> Iterator[None]:
        """Unity writes these files and folders within the block; rollback and undo cover them."""
        try:
            with self.transaction.external(paths):
                yield
        finally:
            self.project.database.disk_changed()

    def commit(self, response: dict[str, Any] | None, ids: Iterable[IdSlot] = ()) -> None:
        self._caches.save_indexes()
        self.transaction.commit(response)
        self.project.drop_parts()

    def rollback(self) -> None:
        if self.transaction.is_open:
            self._caches.save_indexes()
            self.transaction.rollback()
        self.project.drop_parts()
