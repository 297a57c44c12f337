"""Holds what is known about a project from one call to the next."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from unitycli.project.database.file_index import FileIndex
from unitycli.project.settings.yaml_style import folds_maps
from unitycli.storage.file_cache import FileCache
from unitycli.storage.layout import Layout
from unitycli.storage.workspace import Workspace

if TYPE_CHECKING:
    from unitycli.project.schema.classes.class_names import ClassNames


class ProjectCaches:
    """The indexes and the parsed files of one project. Each is checked against the disk before it is used."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.layout = Layout(str(root))
        self.index = FileIndex(self.layout)
        self._class_names: ClassNames | None = None
        self._cache = FileCache()
        self._memo: dict[Any, Any] = {}

    @property
    def class_names(self) -> "ClassNames":
        """The index of the scripts' class names. It is imported on first use, since it brings the whole schema."""
        if self._class_names is None:
            from unitycli.project.schema.classes.class_names import ClassNames

            self._class_names = ClassNames(self.layout)
        return self._class_names

    def workspace(self) -> Workspace:
        """Returns a new workspace for one call, which starts from the files that earlier calls have parsed."""
        return Workspace(self.root, self.layout, self._cache, self._memo, folds_maps)

    def save_indexes(self) -> None:
        self.index.save()
        if self._class_names is not None:
            self._class_names.save()

    def close(self) -> None:
        self.index.close()
