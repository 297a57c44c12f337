"""Finds assets by GUID, name or folder within one call, and creates them with their `.meta` files."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Literal

from unitycli.engine.asset_names import is_indexed
from unitycli.engine.builtin_assets import is_built_in
from unitycli.errors import invalid
from unitycli.formats.meta_files import guid_in_meta, new_guid, new_meta
from unitycli.project.database.file_index import FileIndex
from unitycli.project.database.index_records import META_GROUPS
from unitycli.project.database.path_guard import guard
from unitycli.storage.overlay import FOLDER, Content
from unitycli.storage.workspace import Workspace

_KEPT_ANSWERS = 5000
_SEARCH_ORDER = {"script": ("script",), "prefab": ("prefab", "other"), None: META_GROUPS}


class AssetDatabase:
    """The project's assets as one call sees them: the file index, checked against the disk and the call's writes."""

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
        """Forgets what this call has checked, because something else has written to the disk."""
        self._is_fresh = False
        self._doubted = set()
        self._answers = {}

    def guid_of(self, path: str) -> str:
        """The GUID of an asset; empty if it has no `.meta` file."""
        return self._workspace.derive(path + ".meta", guid_in_meta) or ""

    def path_of(
        self, guid: str, expect: Literal["script", "prefab"] | None = None, *, sure: bool = False
    ) -> str | None:
        """The path of the asset with this GUID. Only its `.meta` file need exist.

        `expect` says which `.meta` files to search. `sure` is for a None that will be reported as an error: it also
        finds a GUID that was typed into an old file.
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
        unchecked = set(mounts) - self._doubted
        if unchecked:
            self._index.doubt(unchecked)
            self._doubted |= unchecked

    def _find(self, guid: str, expect: str | None) -> str | None:
        if not guid or is_built_in(guid):
            return None
        if (path := self._own.get(guid)) and self.guid_of(path) == guid:
            return path
        if path := self._known(guid):
            return path
        self._refresh()
        for group in _SEARCH_ORDER[expect]:
            self._index.read_metas(group, self._index.records.mounts)
            if path := self._known(guid):
                return path
        return None

    def _known(self, guid: str) -> str | None:
        paths = self._index.records.paths.get(guid)
        if len(paths) > 1:
            # One whose asset exists comes before a `.meta` file that was left behind.
            paths = sorted(paths, key=lambda path: (not self._workspace.exists(path), path))
        for path in paths:
            if self.guid_of(path) == guid:
                return path
            folder, _, name = path.rpartition("/")
            self._index.records.forget_guids(folder, [name])
        return None

    def shared_guids(self, metas: Iterable[tuple[str, str]], mounts: Collection[str]) -> Iterator[tuple[str, set[str]]]:
        """Finds which of these pairs of path and GUID share their GUID with another path, as a copy does.

        Gives each such GUID with all its paths. Paths outside `mounts` may be missed.
        """
        self._refresh()
        self._doubt(mounts)
        for group in META_GROUPS:
            self._index.read_metas(group, mounts)
        self._index.save()  # That takes a copy, for which there is less room at the end of a long call.
        written: dict[str, list[str]] = {}
        for place in self._workspace.overlay.pending:
            if place.endswith(".meta"):
                path = self._workspace.layout.asset_path(place).removesuffix(".meta")
                written.setdefault(self.guid_of(path), []).append(path)
        seen: set[str] = set()
        for path, guid in metas:
            if guid in seen:
                continue
            paths = {path, *self._index.records.paths.get(guid), *written.get(guid, ())}
            if len(paths) > 1:
                seen.add(guid)
                yield guid, {other for other in paths if other == path or self.guid_of(other) == guid}

    def scripts_named(self, class_name: str) -> list[str]:
        """The paths of the scripts that are called `<class_name>.cs`."""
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
        """Whether the file or folder exists and Unity imports it."""
        self._refresh()
        folder, _, name = path.rpartition("/")
        on_disk = [path] if name in self._index.records.names(folder).entries else []
        return path in self._as_written(on_disk, lambda written: written == path)

    def walk(self, folder: str) -> list[str]:
        """The files and folders under `folder` that Unity imports."""
        self._refresh()
        tops = []
        if folder == "Packages":
            tops = [f"Packages/{name}" for name in self._workspace.layout.packages()]
        found = [*tops, *(path for top in tops or [folder] for path in self._index.records.walk(top))]
        return self._as_written(found, lambda path: path.startswith(folder + "/"))

    def _as_written(self, on_disk: list[str], matches: Callable[[str], bool]) -> list[str]:
        """`on_disk` without what this call has deleted, and with what it has written that `matches`."""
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
        """Writes a file or a folder, with any folders and `.meta` files that it lacks. Gives its GUID."""
        workspace = self._workspace
        path = guard(workspace, path, write=True)
        names = path.split("/")
        fewest_names = 3 if names[0] == "Packages" else 2
        for depth in range(fewest_names, len(names)):
            folder = "/".join(names[:depth])
            if not workspace.is_folder(folder):
                self._put(folder, FOLDER, 0)
        if len(names) < fewest_names or path.lower().endswith(".meta"):
            raise invalid("path", f"'{path}' cannot be written as an asset. Name a file or folder inside a folder.")
        return self._put(path, data, main_file_id)

    def _put(self, path: str, content: Content, main_file_id: int) -> str:
        self._workspace.write(path, content)
        return self.add_meta(path, main_file_id)

    def add_meta(self, path: str, main_file_id: int = 0) -> str:
        """Gives an asset a `.meta` file, and returns its GUID. An old one stays, so references work again."""
        workspace = self._workspace
        if not workspace.exists(path + ".meta"):
            meta = new_meta(path, new_guid(), is_folder=workspace.is_folder(path), main_file_id=main_file_id)
            workspace.write(path + ".meta", meta)
        return self.register(path)

    def register(self, path: str) -> str:
        """Makes known the GUID of a `.meta` file that this call has written, and returns it."""
        guid = guid_in_meta(self._workspace.head(path + ".meta", 1024))
        self._own[guid] = path
        return guid
