"""The files back end, for one call. Each part is imported and built when the call first needs it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from unitycli.editor.files.database import AssetDatabase
from unitycli.editor.files.history import FilesHistory
from unitycli.editor.files.presence import open_editor
from unitycli.editor.files.project import Project
from unitycli.editor.files.transaction import Gate, Transaction
from unitycli.editor.port import Call, Properties, Scenes, Scope, Stage, Types
from unitycli.errors import ToolError, editor_required

if TYPE_CHECKING:
    from unitycli.editor.files.assets import FilesAssets
    from unitycli.editor.files.objects.access import Objects
    from unitycli.editor.files.packages import FilesPackages
    from unitycli.editor.files.schema import Schema
    from unitycli.editor.files.settings import FilesSettings


class FilesEditor:
    source: Literal["editor", "files"] = "files"
    is_playing = False
    can_rehearse = True
    can_roll_back = True

    def __init__(self, project: Project, call: Call, allow: Gate | None = None) -> None:
        """Takes the project's lock. `allow` is asked just before the commit changes any file."""
        self.root = project.root
        self.workspace = project.workspace()
        self.database = AssetDatabase(self.workspace, project.index)
        self.class_names = project.class_names
        self.transaction = Transaction(self.workspace, call, allow)
        self.warnings = [*project.notices, *filter(None, [self.transaction.recovered])]
        project.notices.clear()
        self._project = project

    @cached_property
    def schema(self) -> "Schema":
        from unitycli.editor.files.schema import Schema

        return Schema(self)

    @cached_property
    def objects(self) -> "Objects":
        from unitycli.editor.files.objects.access import Objects

        return Objects(self)

    @cached_property
    def assets(self) -> "FilesAssets":
        from unitycli.editor.files.assets import FilesAssets

        return FilesAssets(self)

    @cached_property
    def settings(self) -> "FilesSettings":
        from unitycli.editor.files.settings import FilesSettings

        return FilesSettings(self)

    @cached_property
    def packages(self) -> "FilesPackages":
        from unitycli.editor.files.packages import FilesPackages

        return FilesPackages(self.workspace, self.warnings)

    @property
    def history(self) -> FilesHistory:
        return self.transaction.history

    @property
    def types(self) -> Types:
        return self.schema.types

    @property
    def scenes(self) -> Scenes:
        return self.objects.scenes

    @property
    def properties(self) -> Properties:
        return self.objects.properties

    @property
    def unity(self) -> NoReturn:
        if evidence := open_editor(str(self.root)):
            cause = f"This call needs the Unity Editor, which is open ({evidence}) but not connected."
            raise ToolError("editor_required", f"{cause} {self._project.ways_to_connect}")
        raise editor_required("This call")

    def warn(self, message: str) -> None:
        """Once, however many objects give cause for it."""
        if message not in self.warnings:
            self.warnings.append(message)

    def stage(self, scope: Scope) -> Stage:
        return self.objects.stage(scope)

    def new_prefab(self, path: str, root_name: str, base: str | None, *, rect: bool = True) -> Stage:
        return self.objects.new_prefab(path, root_name, base, rect=rect)

    def on_disk(self, *, scenes: bool = True) -> "FilesEditor":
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
            self.database.disk_changed()

    @contextmanager
    def external(self, paths: Iterable[str]) -> Iterator[None]:
        """Unity writes these files and folders within the block; rollback and undo cover them."""
        try:
            with self.transaction.external(paths):
                yield
        finally:
            self.database.disk_changed()

    def commit(self, response: dict[str, Any] | None) -> None:
        self._project.save_indexes()
        self.transaction.commit(response)
        self._drop_parts()

    def rollback(self) -> None:
        if self.transaction.is_open:
            self._project.save_indexes()
            self.transaction.rollback()
        self._drop_parts()

    def _drop_parts(self) -> None:
        """They point back here, and the cycle would keep an evicted scene in memory until the next collection."""
        for part in ("schema", "objects", "assets", "settings", "packages"):
            vars(self).pop(part, None)
