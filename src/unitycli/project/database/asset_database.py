"""GUIDs and paths within one call: the index, checked against the disk and the call's own writes."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Literal

from unitycli.engine.asset_names import is_indexed
from unitycli.engine.builtin_assets import is_built_in
from unitycli.errors import invalid
from unitycli.formats.meta_files import guid_in_meta, new_guid, new_meta
from unitycli.project.database.file_index import FileIndex
from unitycli.project.database.folders import KINDS
from unitycli.project.database.path_guard import guard
from unitycli.storage.overlay import FOLDER, Content
from unitycli.storage.workspace import Workspace

_KEPT_ANSWERS = 5000
_SEARCH_ORDER = {"script": ("script",), "prefab": ("prefab", "other"), None: KINDS}


class AssetDatabase:
    def __init__(self, workspace: Workspace, index: FileIndex) -> None:
        self._workspace = workspace
        self._index = index
        self._is_fresh = False
        # The mounts whose `.meta` files this call has compared with the disk.
        self._doubted: set[str] = set()
        self._answers: dict[tuple[str, str | None], str | None] = {}
        self._own: dict[str, str] = {}
        self._revision = 0

    def _refresh(self) -> None:
        self._catch_up()
        if not self._is_fresh:
            self._index.refresh()
            self._is_fresh = True

    def _catch_up(self) -> None:
        if self._revision != self._workspace.overlay.revision:
            self._revision = self._workspace.overlay.revision
            self._answers = {}

    def disk_changed(self) -> None:
        self._is_fresh = False
        self._doubted = set()
        self._answers = {}

    def guid_of(self, path: str) -> str:
        """Empty if it has no `.meta` file."""
        return self._workspace.derive(path + ".meta", guid_in_meta) or ""

    def path_of(
        self, guid: str, expect: Literal["script", "prefab"] | None = None, *, sure: bool = False
    ) -> str | None:
        """A path is checked against its `.meta` file, which is all that need exist.

        `sure` is for a None that will be reported as an error: it also finds a GUID that was typed into an old file.
        """
        self._catch_up()
        if (guid, expect) not in self._answers:
            if len(self._answers) >= _KEPT_ANSWERS:
                self._answers.clear()
            self._answers[guid, expect] = self._find(guid.lower(), expect)
        if sure and self._answers[guid, expect] is None and not is_built_in(guid):
            self._refresh()
            self._doubt(self._index.records.mounts)
            self._answers[guid, expect] = self._find(guid.lower(), expect)
        return self._answers[guid, expect]

    def _doubt(self, mounts: Collection[str]) -> None:
        if fresh := set(mounts) - self._doubted:
            self._index.doubt(fresh)
            self._doubted |= fresh

    def _find(self, guid: str, expect: str | None) -> str | None:
        if not guid or is_built_in(guid):
            return None
        if (path := self._own.get(guid)) and self.guid_of(path) == guid:
            return path
        if path := self._known(guid):
            return path
        self._refresh()
        for kind in _SEARCH_ORDER[expect]:
            self._index.read_metas(kind, self._index.records.mounts)
            if path := self._known(guid):
                return path
        return None

    def _known(self, guid: str) -> str | None:
        paths = self._index.records.paths.get(guid)
        # Of several, one whose asset exists comes before a `.meta` file that was left behind.
        for path in sorted(paths, key=lambda path: (not self._workspace.exists(path), path)) if paths[1:] else paths:
            if self.guid_of(path) == guid:
                return path
            folder, _, name = path.rpartition("/")
            self._index.records.forget_guids(folder, [name])
        return None

    def shared_guids(self, metas: Iterable[tuple[str, str]], mounts: Collection[str]) -> Iterator[tuple[str, set[str]]]:
        """Of these pairs of path and GUID, each GUID that another path has too, as a copy does, with all its paths.

        Only within `mounts` is none missed.
        """
        self._refresh()
        self._doubt(mounts)
        for kind in KINDS:
            self._index.read_metas(kind, mounts)
        self._index.save()  # That takes a copy, for which there is less room at the end of a long call.
        written: dict[str, list[str]] = {}
        for place in self._workspace.overlay.pending:
            if place.endswith(".meta"):
                path = self._workspace.layout.asset_path(place)[:-5]
                written.setdefault(self.guid_of(path), []).append(path)
        seen: set[str] = set()
        for path, guid in metas:
            if (
                guid not in seen
                and len(paths := {path, *self._index.records.paths.get(guid), *written.get(guid, ())}) > 1
            ):
                seen.add(guid)
                yield guid, {other for other in paths if other == path or self.guid_of(other) == guid}

    def scripts_named(self, class_name: str) -> list[str]:
        self._refresh()
        name = f"{class_name}.cs"
        found = sorted(self._index.records.paths.get(name), key=lambda path: path.rpartition("/")[0])
        return self._as_written(found, lambda path: path.rpartition("/")[2] == name)

    def files(self, *suffixes: str) -> list[str]:
        """All files with one of these endings, in any letter case, and those that only a `.meta` file shows."""
        self._refresh()
        suffixes = tuple(suffix.lower() for suffix in suffixes)
        found = [path for suffix in suffixes for path in self._index.records.files(suffix)]
        return self._as_written(found, lambda path: path.lower().endswith(suffixes))

    def folders(self) -> Collection[str]:
        """Every folder on disk."""
        self._refresh()
        return self._index.records.folders.keys()

    def generation(self, folder: str) -> int | None:
        """A number that changes when any file in a folder on disk does; None where that is not known."""
        self._refresh()
        return self._index.generation(folder)

    def is_imported(self, path: str) -> bool:
        """Whether `walk` would give it."""
        self._refresh()
        folder, _, name = path.rpartition("/")
        return path in self._as_written(
            [path] if name in self._index.records.names(folder).entries else [], path.__eq__
        )

    def walk(self, folder: str) -> list[str]:
        """The files and folders under `folder` that Unity imports."""
        self._refresh()
        tops = [f"Packages/{name}" for name in self._workspace.layout.packages()] if folder == "Packages" else []
        found = [*tops, *(path for top in tops or [folder] for path in self._index.records.walk(top))]
        return self._as_written(found, lambda path: path.startswith(folder + "/"))

    def _as_written(self, on_disk: list[str], matches: Callable[[str], bool]) -> list[str]:
        workspace = self._workspace
        if not workspace.overlay.pending:
            return on_disk
        paths = dict.fromkeys(on_disk)
        for place, content in workspace.overlay.pending.items():
            path = workspace.layout.asset_path(place)
            if content is None:
                paths.pop(path, None)
            elif matches(path) and not path.endswith(".meta") and all(map(is_indexed, path.split("/"))):
                paths[path] = None
        return list(paths)

    def create(self, path: str, data: Content, main_file_id: int = 0) -> str:
        """Write a file or a folder, with any folders and `.meta` files that it lacks. Gives its GUID."""
        workspace = self._workspace
        path = guard(workspace, path, write=True)
        names = path.split("/")
        for depth in range(3 if names[0] == "Packages" else 2, len(names)):
            if not workspace.is_folder(folder := "/".join(names[:depth])):
                self._put(folder, FOLDER, 0)
        if len(names) < (3 if names[0] == "Packages" else 2) or path.lower().endswith(".meta"):
            raise invalid("path", f"'{path}' cannot be written as an asset. Name a file or folder inside a folder.")
        return self._put(path, data, main_file_id)

    def _put(self, path: str, content: Content, main_file_id: int) -> str:
        self._workspace.write(path, content)
        return self.add_meta(path, main_file_id)

    def add_meta(self, path: str, main_file_id: int = 0) -> str:
        """A `.meta` file that is there already stays, even without its asset: references to it then work again."""
        workspace = self._workspace
        if not workspace.exists(path + ".meta"):
            meta = new_meta(path, new_guid(), is_folder=workspace.is_folder(path), main_file_id=main_file_id)
            workspace.write(path + ".meta", meta)
        return self.register(path)

    def register(self, path: str) -> str:
        """Make known the GUID of a `.meta` file that this call has written."""
        guid = guid_in_meta(self._workspace.head(path + ".meta", 1024))
        self._own[guid] = path
        return guid
