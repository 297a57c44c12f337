"""The open scenes. With no Editor they are only a choice of where calls work, kept from one call to the next."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import msgspec

from unitycli.errors import ToolError, not_found
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset, as_list, as_text
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.database.path_guard import guard
from unitycli.storage.workspace import Workspace

if TYPE_CHECKING:
    from unitycli.project.settings.settings import ProjectSettings

_STATE = "open-scenes.json"
_REMEDY = "Open one with `unitycli scene load PATH`, or pass `scene`."
_EDITOR_SETUP = "Library/LastSceneManagerSetup.txt"


class SceneChoice(NamedTuple):
    """The paths of the open scenes, and that of the active one."""

    paths: list[str]
    active: str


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
    entries = [_Entry(as_text(each.get("path")), is_active=each.get("isActive") == "1") for each in loaded]
    return _State(entries, crc32(data))


class OpenScenes:
    """Knows and changes which scenes are open. It does not read the scenes."""

    def __init__(
        self, workspace: Workspace, database: AssetDatabase, settings: "Callable[[], ProjectSettings]"
    ) -> None:
        self._workspace = workspace
        self._database = database
        self._settings = settings
        self._choice = SceneChoice([], "")

    def current(self) -> SceneChoice:
        """Gives the scenes chosen last, here or in the Editor; else the build's first; else the only one; else none.

        A chosen scene whose file is gone stays chosen, so that no call lands in another scene unasked.
        """
        if not self._choice.paths or not all(map(self._workspace.exists, self._choice.paths)):
            self._choice = self._last_chosen() or self._default()
        return self._choice

    def paths_to_work_in(self) -> list[str]:
        """Gives the open scenes, and fails with `not_found` if there is none or one is gone."""
        paths = self.current().paths
        if not paths:
            raise not_found(f"No scene is open. {_REMEDY}")
        for path in paths:
            self.require_scene(path)
        return paths

    def require_scene(self, path: str) -> None:
        """Fails with `not_found` unless the scene exists, open or not."""
        if self._workspace.exists(path):
            return
        if path in self.current().paths:
            raise not_found(f"The open scene '{path}' is gone, as after a switch of branches. {_REMEDY}", path=path)
        raise not_found(f"There is no scene '{path}'.", path=path)

    def open(self, path: str, *, additive: bool = False) -> None:
        """Opens a scene instead of the others or, if `additive`, beside them."""
        paths, active = self.current() if additive else SceneChoice([], "")
        paths = list(filter(self._workspace.exists, paths))
        self._remember(list(dict.fromkeys([*paths, path])), active if active in paths else path)

    def close(self, path: str) -> None:
        """Closes a scene. If it was the active one, the first that is left becomes active."""
        paths, active = self.current()
        left = [each for each in paths if each != path]
        if left and active not in left:
            active = left[0]
        self._remember(left, active)

    def set_active(self, path: str) -> None:
        self._remember(self.current().paths, path)

    def save_as(self, path: str, new_path: str) -> None:
        """Writes a copy of an open scene, and opens the copy in its stead."""
        paths, active = self.current()
        data = self._workspace.read(path)
        if data is None:
            raise not_found(f"There is no file '{path}'.", path=path)
        self._database.create(new_path, data)
        renamed = {path: new_path}
        self._remember([renamed.get(each, each) for each in paths], renamed.get(active, active))

    def _last_chosen(self) -> SceneChoice | None:
        editors = self._last_in_editor()
        try:
            ours = msgspec.json.decode(self._workspace.state(_STATE) or b"", type=_State)
        except msgspec.DecodeError:
            ours = _State([], 0)
        is_ours_newer = editors.editor_setup in (0, ours.editor_setup)
        if is_ours_newer and (choice := self._choice_in(ours)):
            return choice
        return self._choice_in(editors)

    def _choice_in(self, state: _State) -> SceneChoice | None:
        found = {path: entry for entry in state.scenes if (path := self._whereabouts(entry))}
        if not found:
            return None
        paths = list(found)
        return SceneChoice(paths, next((path for path in paths if found[path].is_active), paths[0]))

    def _default(self) -> SceneChoice:
        # Without the build's list, the only scene is still the right one.
        with suppress(UnreadableAsset):
            for scene in self._settings().build_scenes():
                if scene.enabled and self._whereabouts(_Entry(scene.path)) and self._workspace.exists(scene.path):
                    return SceneChoice([scene.path], scene.path)
        indexed = self._database.files(".unity")
        scenes = [path for path in indexed if path.startswith("Assets/") and self._workspace.exists(path)]
        if len(scenes) == 1:
            return SceneChoice(scenes, scenes[0])
        return SceneChoice([], "")

    def _last_in_editor(self) -> _State:
        return self._workspace.derive(_EDITOR_SETUP, _editor_setup) or _State([], 0)

    def _whereabouts(self, entry: _Entry) -> str | None:
        """Gives the path that a remembered scene has or last had, or None if it is invalid. The GUID follows moves."""
        try:
            path = guard(self._workspace, entry.path, write=False)
        except ToolError:
            return None
        if entry.guid and self._database.guid_of(path) != entry.guid:
            path = self._database.path_of(entry.guid) or path
        return path if path.casefold().endswith(".unity") else None

    def _remember(self, paths: list[str], active: str) -> None:
        self._choice = SceneChoice(paths, active)
        entries = [_Entry(path, self._database.guid_of(path), path == active) for path in paths]
        state = _State(entries, self._last_in_editor().editor_setup)
        self._workspace.set_state(_STATE, msgspec.json.encode(state))
