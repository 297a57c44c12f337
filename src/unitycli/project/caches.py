"""Holds what is known about a project from one call to the next."""

from pathlib import Path

from unitycli.project.database.file_index import FileIndex
from unitycli.project.settings.yaml_style import folds_maps
from unitycli.storage.file_cache import FileCache
from unitycli.storage.index_store import IndexStore
from unitycli.storage.layout import Layout
from unitycli.storage.workspace import Workspace


class ProjectCaches:
    """The index and the parsed files of one project. Each is checked against the disk before it is used."""

    def __init__(self, root: Path, memory_scale: int = 1) -> None:
        self.root = root
        self.layout = Layout(str(root))
        self.store = IndexStore(self.layout)
        self.index = FileIndex(self.layout, self.store)
        self._cache = FileCache(memory_scale)

    def workspace(self) -> Workspace:
        """Returns a new workspace for one call, which starts from the files that earlier calls have parsed."""
        return Workspace(self.root, self.layout, self._cache, folds_maps)

    def adopt(self, snapshot: bytes) -> None:
        """Answers from another process's copy of the index from now on, and compares none of that with the disk."""
        self.store.adopt(snapshot)
        self.index.is_frozen = True

    def close(self) -> None:
        self.index.close()
        self.store.close()
