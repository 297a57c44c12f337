"""Models that are built on the prefabs of another time, such as a Git revision."""

from collections.abc import Callable, Mapping
from functools import cached_property

from unitycli.formats.unityyaml import UnityFile
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.hierarchy.graph import Hierarchy
from unitycli.project.hierarchy.loader import HierarchyLoader
from unitycli.storage.workspace import Workspace

# By GUID: a prefab's path at that time, and a way to read it.
PastPrefabs = Mapping[str, tuple[str, Callable[[], bytes]]]


class PastLoader(HierarchyLoader):
    """`differing` gives the prefabs that were not as they are now. It is asked only once one is needed."""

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
        path = self._prefabs[guid][0] if guid in self._prefabs else super()._path_of(guid)
        if path:
            self._guids[path] = guid
        return path

    def _file(self, path: str) -> UnityFile:
        if path not in self._files:
            past = self._prefabs.get(self._guids[path])
            self._files[path] = UnityFile.parse(past[1](), path) if past else super()._file(path)
        return self._files[path]

    def hierarchy(self, path: str) -> Hierarchy:
        if path not in self._hierarchies:
            with self._inside(path):
                self._hierarchies[path] = self._build(self._file(path), path, self._guids[path])
        return self._hierarchies[path]
