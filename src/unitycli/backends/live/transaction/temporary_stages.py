"""Has the Editor open a prefab, or a scene that is not loaded, for the length of one call.

The Unity package calls such a prefab or scene a document.
"""

from unitycli.backends.live.transaction.asset_sync import AssetSync
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.engine.object_ids import object_id
from unitycli.engine.prefabs import member_key
from unitycli.errors import not_allowed, not_found


def id_on_files(path: str, guid: str, file_id: int, instance: int) -> int:
    """Gives the id that the files back end has for an object. `instance` is its prefab instance's fileID, or 0."""
    if not instance:
        return object_id(guid, file_id)
    return object_id(guid, member_key(instance, file_id, in_scene=path.lower().endswith(".unity")))


class TemporaryStages:
    """The prefabs and scenes that one call has opened, by path. The Editor closes them when the turn ends."""

    def __init__(self, hold: CallHold, sync: AssetSync) -> None:
        self.were_changed = False
        self._hold = hold
        self._sync = sync
        self._guids: dict[str, str] = {}
        self._unsaved: dict[str, None] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._guids

    def open(self, path: str, *, prefab: bool) -> None:
        """Opens a prefab or a scene. The others are saved first, since it may hold instances of them."""
        hold = self._hold
        self.save(but=path)
        if path in self._guids:
            return
        if not hold.workspace.exists(path):
            raise not_found(f"There is no {'prefab' if prefab else 'scene'} '{path}'.", path=path)
        hold.engage()
        if hold.call.effect.writes and hold.is_playing:
            raise not_allowed(f"In Play Mode only the loaded scenes can be changed, not '{path}'. Stop playing first.")
        self._sync.ask("document.open", path=path, prefab=prefab)
        self._guids[path] = hold.files.project.database.guid_of(path)
        self._learn_ids(path)

    def note_change(self, path: str) -> None:
        """Marks an open prefab or scene as changed. It raises if the file may not be written."""
        if path not in self._unsaved:
            self._hold.workspace.writable(path)
        self._unsaved[path] = None
        self.were_changed = True

    def path_holding(self, raw: int) -> str | None:
        """Gives the open prefab or scene that holds the object with this Editor id, if there is one."""
        if not self._guids:
            return None
        path: str | None = self._sync.ask("document.of", id=raw)
        return path

    def save(self, but: str | None = None) -> None:
        """Saves those that have changed."""
        for path in [path for path in self._unsaved if path != but]:
            del self._unsaved[path]
            with self._sync.unity_writes([path]):
                self._hold.turn.call("document.save", path=path)
            self._learn_ids(path)

    def close(self, but: str | None = None) -> None:
        """Saves and closes them. Call it before something else changes their files or opens them."""
        self.save(but)
        for path in [path for path in self._guids if path != but]:
            del self._guids[path]
            self._hold.turn.call("document.close", path=path)

    def _learn_ids(self, path: str) -> None:
        for raw, file_id, instance in self._sync.ask("document.ids", document=path):
            self._hold.ids.learn(raw, id_on_files(path, self._guids[path], file_id, instance))
