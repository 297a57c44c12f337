"""The open scenes. With no Editor they are only a choice of where calls work, kept from one call to the next."""

from typing import TYPE_CHECKING
from zlib import crc32

import msgspec

from unitycli.errors import ToolError, not_found
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset, as_list, as_text
from unitycli.port import SceneInfo

if TYPE_CHECKING:
    from unitycli.project.objects.access import ProjectObjects

_STATE = "open-scenes.json"
_EDITOR_SETUP = "Library/LastSceneManagerSetup.txt"


class _Entry(msgspec.Struct):
    path: str
    guid: str = ""
    is_active: bool = False


class _State(msgspec.Struct):
    scenes: list[_Entry]
    # A checksum of what the Editor had open when this was written. If that has changed since, the Editor's is newer.
    editor_setup: int
    version: int = 1


def _editor_setup(data: bytes) -> _State:
    try:
        setups = as_list(UnityFile.parse_meta(data).main.field("sceneSetups"))
    except UnreadableAsset:
        setups = []
    loaded = (each for each in setups if isinstance(each, dict) and each.get("isLoaded") == "1")
    return _State([_Entry(as_text(each.get("path")), "", each.get("isActive") == "1") for each in loaded], crc32(data))


class FilesScenes:
    def __init__(self, objects: "ProjectObjects") -> None:
        self._objects = objects
        self._project = objects.project
        self._current: tuple[list[str], str] | None = None

    def current(self) -> tuple[list[str], str]:
        """The paths of the open scenes, and of the active one."""
        if not self._current or not self._current[0] or not all(map(self._project.workspace.exists, self._current[0])):
            self._current = self._recall()
        return self._current

    def _recall(self) -> tuple[list[str], str]:
        project, last = self._project, self._last_in_editor()
        try:
            ours = msgspec.json.decode(project.workspace.state(_STATE) or b"", type=_State)
        except msgspec.DecodeError:
            ours = _State([], 0)
        for entries in (ours.scenes if last.editor_setup in (0, ours.editor_setup) else [], last.scenes):
            found = {path: entry for entry in entries if (path := self._whereabouts(entry))}
            if found:
                return list(found), next((path for path, entry in found.items() if entry.is_active), next(iter(found)))
        built = (each.path for each in project.settings.build_scenes() if each.enabled)
        first = next((path for path in built if self._whereabouts(_Entry(path))), None)
        if first is None:
            scenes = [path for path in project.database.files(".unity") if path.startswith("Assets/")]
            scenes = [path for path in scenes if project.workspace.exists(path)]
            first = scenes[0] if len(scenes) == 1 else None
        return ([first], first) if first else ([], "")

    def _last_in_editor(self) -> _State:
        return self._project.workspace.derive(_EDITOR_SETUP, _editor_setup) or _State([], 0)

    def _whereabouts(self, entry: _Entry) -> str | None:
        project, path = self._project, entry.path
        try:
            path = project.assets.guard(path, write=False)
        except ToolError:
            return None
        if entry.guid and project.database.guid_of(path) != entry.guid:
            path = project.database.path_of(entry.guid) or path
        return path if path.casefold().endswith(".unity") and project.workspace.exists(path) else None

    def _remember(self, paths: list[str], active: str) -> None:
        self._current = (paths, active)
        entries = [_Entry(path, self._project.database.guid_of(path), path == active) for path in paths]
        state = _State(entries, self._last_in_editor().editor_setup)
        self._project.workspace.set_state(_STATE, msgspec.json.encode(state))

    def opened(self) -> list[SceneInfo]:
        infos = []
        for path in self.current()[0]:
            try:
                infos.append(self.info(path))
            except ToolError as error:
                # A damaged scene must not keep the user from opening another.
                if error.code != "unreadable_asset":
                    raise
                self._project.warn(error.message)
                infos.append(self._info(path, None))
        return infos

    def info(self, scene: str) -> SceneInfo:
        if not self._project.workspace.exists(scene):
            raise not_found(f"There is no scene '{scene}'.", path=scene)
        return self._info(scene, len(self._objects.hierarchy(scene).roots))

    def _info(self, path: str, root_count: int | None) -> SceneInfo:
        paths, active = self.current()
        return SceneInfo(
            handle=path,
            name=path.rpartition("/")[2].rpartition(".")[0],
            path=path,
            is_dirty=False,
            is_loaded=path in paths and root_count is not None,
            is_active=path == active,
            root_count=root_count or 0,
        )

    def create(self, path: str) -> None:
        from unitycli.project.objects.creation import fill_scene

        with self._objects.new_file(path) as writer:
            fill_scene(self._objects, writer)
        self._remember([path], path)

    def load(self, path: str, additive: bool) -> None:
        self.info(path)
        paths, active = self.current() if additive else ([], "")
        self._remember(list(dict.fromkeys([*paths, path])), active or path)

    def close(self, handle: str) -> None:
        paths, active = self.current()
        left = [path for path in paths if path != handle]
        self._remember(left, active if active in left or not left else left[0])

    def set_active(self, handle: str) -> None:
        self._remember(self.current()[0], handle)

    def save(self, handle: str, path: str | None) -> None:
        if path is not None:
            paths, active = self.current()
            self._project.database.create(path, self._project.assets.read_bytes(handle))
            self._remember([path if each == handle else each for each in paths], path if active == handle else active)
