"""Builds hierarchies on the prefabs of another time, such as a Git revision."""

from collections.abc import Callable, Mapping
from functools import cached_property

from unitycli.formats.unityyaml import UnityFile
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.hierarchy.loader import HierarchyLoader
from unitycli.project.hierarchy.object_tree import Hierarchy
from unitycli.storage.workspace import Workspace

# By GUID: a prefab's path at that time, and a way to read it.
PastPrefabs = Mapping[str, tuple[str, Callable[[], bytes]]]


class PastLoader(HierarchyLoader):
    """Takes sources from the past. `differing` gives the prefabs that have changed since, on first need."""

    def __init__(
        self,
        workspace: Workspace,
        database: AssetDatabase,
        warn: Callable[[str], None],
        differing: Callable[[], PastPrefabs],
    ) -> None:
        super().__init__(workspace, database, warn)
        self._differing = differing
        self._guids: dict[str, str] = {}
        self._files: dict[str, UnityFile] = {}
        self._hierarchies: dict[str, Hierarchy] = {}

    @cached_property
    def _prefabs(self) -> PastPrefabs:
        return self._differing()

    def _path_of(self, guid: str) -> str | None:
        path: str | None
        if guid in self._prefabs:
            path, _ = self._prefabs[guid]
        else:
            path = super()._path_of(guid)
        if path:
            self._guids[path] = guid
        return path

    def _file(self, path: str) -> UnityFile:
        if path not in self._files:
            guid = self._guids[path]
            if guid in self._prefabs:
                _, read = self._prefabs[guid]
                self._files[path] = UnityFile.parse(read(), path)
            else:
                self._files[path] = super()._file(path)
        return self._files[path]

    def hierarchy(self, path: str) -> Hierarchy:
        if path not in self._hierarchies:
            with self._inside(path):
                self._hierarchies[path] = self._build(self._file(path), path, self._guids[path])
        return self._hierarchies[path]
