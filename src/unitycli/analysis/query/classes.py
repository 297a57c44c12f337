"""Tells which files cannot hold a component of some class, without expanding their prefab instances."""

from collections.abc import Callable
from typing import NamedTuple

from unitycli.analysis.kept_results import version_of
from unitycli.analysis.object_locations import Script, script_of
from unitycli.engine.class_ids import GAME_OBJECT, MONO_BEHAVIOUR, PREFAB_INSTANCE
from unitycli.engine.prefabs import MAX_PREFAB_DEPTH
from unitycli.errors import ToolError
from unitycli.formats.unityyaml import Reference, UnityFile, source_prefab
from unitycli.project import INFERRED_CLASSES, Project
from unitycli.storage.index_file import PathTable

_KEPT_BYTES = 6 * 2**20
_CLASS_BYTES = 300

# A script, or an engine class by id and name.
_Class = Script | tuple[int, str]


class _Outline(NamedTuple):
    """The classes and the source prefabs that one file names. It depends on no other file."""

    classes: tuple[_Class, ...]
    sources: tuple[str, ...]
    # An override swaps a script, or it has no objects and so counts as an absent prefab.
    is_doubtful: bool


def _outline(file: UnityFile) -> _Outline:
    scripts: dict[_Class, None] = {}
    engine: dict[int, str] = {}
    sources: dict[str, None] = {}
    swaps_scripts = has_objects = False
    for document in file:
        if document.class_id == MONO_BEHAVIOUR:
            scripts[script_of(document)] = None
        elif document.class_id == PREFAB_INSTANCE:
            sources[source_prefab(document).guid] = None
            swaps_scripts |= b"m_Script" in document.raw
        elif document.class_id == GAME_OBJECT:
            has_objects |= not document.stripped
        elif document.class_id not in engine:
            engine[document.class_id] = document.type_name
    return _Outline((*scripts, *engine.items()), tuple(sources), swaps_scripts or not (has_objects or sources))


class _Outlines:
    """Keeps the outlines that earlier calls have made, as text, since a project can have 50,000."""

    def __init__(self) -> None:
        self._table = PathTable()
        self._classes: list[_Class] = []
        self._numbers: dict[_Class, str] = {}
        self.size = 0

    def get(self, key: str) -> _Outline | None:
        for text in self._table.get(key):
            numbers, sources, is_doubtful = text.split(";")
            classes = tuple([self._classes[int(number)] for number in numbers.split()])
            return _Outline(classes, tuple(sources.split(",")[1:]), bool(is_doubtful))
        return None

    def put(self, key: str, outline: _Outline) -> None:
        for new in set(outline.classes) - self._numbers.keys():
            self._numbers[new] = str(len(self._classes))
            self._classes.append(new)
            self.size += _CLASS_BYTES
        numbers = " ".join(self._numbers[each] for each in outline.classes)
        text = f"{numbers};{','.join(['', *outline.sources])};{'?' * outline.is_doubtful}"
        self._table.add(key, text)
        self.size += len(key) + len(text)


class ClassFilter:
    """Tells, for one call, which files can hold a component whose class `is_wanted`."""

    def __init__(self, project: Project, is_wanted: Callable[[str], bool]) -> None:
        self._project, self._is_wanted = project, is_wanted
        memo = project.workspace.memo
        if _Outlines not in memo or memo[_Outlines].size > _KEPT_BYTES:
            memo[_Outlines] = _Outlines()
        self._outlines: _Outlines = memo[_Outlines]
        self._of_sources: dict[str, frozenset[_Class] | None] = {}
        self._shared: dict[frozenset[_Class], frozenset[_Class]] = {}
        self._wanted_scripts: set[Reference] = set()

    def may_hold(self, path: str) -> bool:
        """Says whether a file or its prefabs may hold one.

        In any doubt, and for any damaged file, the answer is yes.
        """
        classes = self._classes(path, 0)
        # Each is asked about, since the answer for a script is remembered.
        return classes is None or sum(map(self._wants, classes)) > 0

    def _wants(self, class_: _Class) -> bool:
        kind, name = class_
        if isinstance(kind, int):
            return self._is_wanted(self._project.schema.engine_name(kind, name))
        # A script that is not on disk may be named by only some of its objects.
        if self._is_wanted(self._project.schema.script_name(kind, name)):
            self._wanted_scripts.add(kind)
        return kind in self._wanted_scripts

    def _classes(self, path: str, depth: int) -> frozenset[_Class] | None:
        outline = self._outline(path)
        if outline is None or outline.is_doubtful or depth >= MAX_PREFAB_DEPTH:
            return None
        classes = frozenset(outline.classes)
        for guid in outline.sources:
            if guid not in self._of_sources:
                self._of_sources[guid] = None  # What a prefab that contains itself finds.
                self._of_sources[guid] = self._of_source(guid, depth + 1)
            if (inherited := self._of_sources[guid]) is None:
                return None
            classes |= inherited
        return self._shared.setdefault(classes, classes) if depth else classes

    def _of_source(self, guid: str, depth: int) -> frozenset[_Class] | None:
        path = self._project.database.path_of(guid, expect="prefab") or ""
        return self._classes(path, depth) if path.casefold().endswith(".prefab") else INFERRED_CLASSES

    def _outline(self, path: str) -> _Outline | None:
        version = version_of(self._project, path)
        key = f"{hash((path, version)):x}"
        if version is None or (outline := self._outlines.get(key)) is None:
            try:
                outline = _outline(self._project.workspace.parsed(path).file)
            except ToolError:
                return None
            # A damaged file can give anything as a GUID.
            if version is not None and "".join(["0", *outline.sources]).isalnum():
                self._outlines.put(key, outline)
        return outline
