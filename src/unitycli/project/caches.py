"""Holds what is known about a project from one call to the next."""

from pathlib import Path
from typing import Any

from unitycli.project.database.file_index import FileIndex
from unitycli.project.schema.classes.class_names import ClassNames
from unitycli.project.settings.yaml_style import folds_maps
from unitycli.storage.file_cache import FileCache
from unitycli.storage.layout import Layout
from unitycli.storage.workspace import Workspace


class ProjectCaches:
    """The indexes and the parsed files of one project. Each is checked against the disk before it is used."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.layout = Layout(str(root))
        self.index = FileIndex(self.layout)
        self.class_names = ClassNames(self.layout)
        self._cache = FileCache()
        self._memo: dict[Any, Any] = {}

    def workspace(self) -> Workspace:
        """Returns a new workspace for one call, which starts from the files that earlier calls have parsed."""
        return Workspace(self.root, self.layout, self._cache, self._memo, folds_maps)

    def save_indexes(self) -> None:
        self.index.save()
        self.class_names.save()

    def close(self) -> None:
        self.index.close()
