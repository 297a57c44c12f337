"""Gives the model of a file, cached with the file, and makes sure that it and all its sources are current."""

import gc
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from unitycli.editor.files.cache import count_garbage, sweep
from unitycli.editor.files.database import AssetDatabase
from unitycli.editor.files.objects.building import build
from unitycli.editor.files.objects.entities import PREFAB_INSTANCE
from unitycli.editor.files.objects.fields import source_of
from unitycli.editor.files.objects.model import Model
from unitycli.editor.files.prefabs.link import PREFAB_FILE_ID, Source
from unitycli.editor.files.prefabs.opaque import model_root_ids
from unitycli.editor.files.workspace import Workspace
from unitycli.errors import ToolError
from unitycli.unityyaml import UnityFile, UnreadableAsset

MAX_OBJECTS = 3_000_000
MAX_PREFAB_DEPTH = 64
_MANY_OBJECTS = 200_000


class Library:
    """One for each call."""

    def __init__(self, workspace: Workspace, database: AssetDatabase, warn: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._database = database
        self._warn = warn
        self._revision = workspace.revision
        self._checked: WeakValueDictionary[str, Model] = WeakValueDictionary()
        self._trail: list[str] = []
        self._measured: set[str] = set()

    def model(self, path: str) -> Model:
        if self._revision != self._workspace.revision:
            self._forget()
        parsed = self._workspace.parsed(path)
        model: Model | None = parsed.derived.get("model")
        if model and model is self._checked.get(path) and model.revision == model.file.revision:
            return model
        guid = self._database.guid_of(path)
        with self._inside(path):
            if model is None or not self._is_current(model, path, guid):
                count_garbage(len(model.entities) if model else 0)
                model = parsed.derived["model"] = None
                model = parsed.derived["model"] = self._build(parsed.file, path, guid)
                parsed.weigh(len(model.entities))
        self._checked[path] = model
        return model

    def sketch(self, path: str, wanted: Container[int]) -> Model:
        """Only for naming the documents with these fileIDs, and the objects of those that are instances."""
        parsed = self._workspace.parsed(path)
        if parsed.derived.get("model"):
            return self.model(path)
        if self._revision != self._workspace.revision:
            self._forget()
        with self._inside(path):
            model = self._build(parsed.file, path, self._database.guid_of(path), wanted)
        parsed.weigh(len(model.entities))
        count_garbage(len(model.entities))
        return model

    def model_of(self, file: UnityFile, path: str, guid: str) -> Model:
        """Of a file that is not the project's, such as an old revision."""
        model = self._build(file, path, guid)
        count_garbage(len(model.entities) + 2 * len(file))  # it takes its documents with it
        return model

    def source(self, guid: str, *, is_prefab: bool = True) -> Source:
        path = self._path_of(guid)
        if path is None:
            return Source("missing" if is_prefab else "model")
        if not _is_prefab(path):
            return Source("model", path, root_ids=self._workspace.derive(path + ".meta", model_root_ids))
        if self._readable(path) is None:
            return Source("missing", path)
        model = self.model(path)
        return Source("prefab", path, model, model.revision) if model.roots else Source("missing", path)

    @contextmanager
    def editing(self, model: Model) -> Iterator[None]:
        """Around every write to a model's file. The writer keeps the model in step, or sets its revision to -1."""
        is_in_step = self._revision == self._workspace.revision
        parsed = self._workspace.edit(model.path)
        assert parsed.file is model.file
        if is_in_step and model.is_scene:
            self._revision = self._workspace.revision
        elif is_in_step:
            # Other files may be built on this one, but its own sources are as they were.
            was_checked = self._checked.get(model.path) is model
            self._forget()
            if was_checked:
                self._checked[model.path] = model
        yield
        if model.revision >= 0:
            model.revision = model.file.revision

    def _forget(self) -> None:
        self._revision = self._workspace.revision
        self._checked.clear()
        self._measured.clear()

    def _is_current(self, model: Model, path: str, guid: str) -> bool:
        return (model.revision, model.path, model.guid) == (model.file.revision, path, guid) and all(
            self.source(source_guid, is_prefab=source.kind != "model") == source
            for source_guid, source in model.sources.items()
        )

    def _build(self, file: UnityFile, path: str, guid: str, wanted: Container[int] | None = None) -> Model:
        sweep()
        instances = [source_of(document) for document in file if document.class_id == PREFAB_INSTANCE]
        if instances and path not in self._measured:
            sizes: dict[str, int] = {}
            self._measure(file, [path], sizes)
            self._measured.update(sizes)
        model = Model(file, path, guid)
        for source in dict.fromkeys(instances):
            model.sources[source.guid] = self.source(source.guid, is_prefab=source.file_id in (PREFAB_FILE_ID, 0))
        with _no_collection():
            build(model, wanted)
        return model

    def _measure(self, file: UnityFile, trail: list[str], sizes: dict[str, int]) -> int:
        """Counts what a file expands to without expanding it, so that a runaway nest is refused before any work."""
        size = len(file)
        counts = Counter(source_of(document).guid for document in file if document.class_id == PREFAB_INSTANCE)
        for guid, count in counts.items():
            path = self._path_of(guid)
            if path and path not in sizes and _is_prefab(path) and (source := self._readable(path)):
                _check_nesting(trail, path)
                self._measure(source, [*trail, path], sizes)
            size += count * sizes.get(path or "", 0)
        sizes[trail[-1]] = size
        check_size(trail[0], max(size, sum(sizes.values()) // 2) if len(trail) == 1 else size)
        return size

    def _path_of(self, guid: str) -> str | None:
        return self._database.path_of(guid, expect="prefab") if guid else None

    def _file(self, path: str) -> UnityFile:
        return self._workspace.parsed(path).file

    def _readable(self, path: str) -> UnityFile | None:
        try:
            return self._file(path)
        except ToolError as error:
            if isinstance(error, UnreadableAsset):
                self._warn(f"{error.message} Each of its instances is shown as one node.")
            elif error.code != "not_found":
                raise
            return None

    @contextmanager
    def _inside(self, path: str) -> Iterator[None]:
        _check_nesting(self._trail, path)
        self._trail.append(path)
        try:
            yield
        finally:
            self._trail.pop()


def check_size(path: str, count: int) -> None:
    if count > MAX_OBJECTS:
        raise ToolError(
            "unreadable_asset",
            f"'{path}' expands to more than {MAX_OBJECTS:,} GameObjects and components. "
            "Look for a prefab that is nested many times over, or work on it in the Editor.",
            {"path": path, "reason": "too_large"},
        )


def _check_nesting(trail: list[str], path: str) -> None:
    if path in trail:
        ring = " -> ".join([*trail[trail.index(path) :], path])
        message = f"The prefab '{path}' contains itself ({ring}). Restore one of these files from version control."
        raise ToolError("unreadable_asset", message, {"path": path, "reason": "cyclic_prefab"})
    if len(trail) > MAX_PREFAB_DEPTH:
        message = f"'{trail[0]}' nests prefabs more than {MAX_PREFAB_DEPTH} levels deep. Work on it in the Editor."
        raise ToolError("unreadable_asset", message, {"path": trail[0], "reason": "too_deep"})


def _is_prefab(path: str) -> bool:
    return path.casefold().endswith(".prefab")


@contextmanager
def _no_collection() -> Iterator[None]:
    """Building makes no garbage, and the collector would walk the growing model again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS:
            # Moves them to the oldest generation at once; on their own they would be walked twice on the way.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
