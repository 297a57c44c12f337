"""The prefabs, and the scenes that are not loaded, which the Editor opens for the length of one call."""

from typing import TYPE_CHECKING

from unitycli.engine.object_ids import object_id
from unitycli.engine.prefabs import member_key
from unitycli.errors import not_allowed, not_found

if TYPE_CHECKING:
    from unitycli.backends.live.transaction.lifecycle import LiveTransaction


def id_on_files(path: str, guid: str, file_id: int, instance: int) -> int:
    in_scene = path.lower().endswith(".unity")
    return object_id(guid, member_key(instance, file_id, in_scene=in_scene) if instance else file_id)


class Documents:
    def __init__(self, transaction: "LiveTransaction") -> None:
        self._live = transaction
        self._guids: dict[str, str] = {}
        self._changed: dict[str, None] = {}
        self.were_changed = False

    def __contains__(self, path: str) -> bool:
        return path in self._guids

    def open(self, path: str, *, prefab: bool) -> None:
        live = self._live
        self.save(but=path)
        if path in self._guids:
            return
        if not live.files.project.workspace.exists(path):
            raise not_found(f"There is no {'prefab' if prefab else 'scene'} '{path}'.", path=path)
        live.engage()
        if live.call.effect.writes and live.is_playing:
            raise not_allowed(f"In Play Mode only the loaded scenes can be changed, not '{path}'. Stop playing first.")
        if live.call.effect.writes:
            live.imports.refuse_in_prefab_mode([path])
        elif live.ask("asset.unsaved").get("prefabMode") == path:
            live.warnings.append(f"'{path}' has unsaved changes in Prefab Mode. This answer is of the saved prefab.")
        live.ask("document.open", path=path, prefab=prefab)
        self._guids[path] = live.files.project.database.guid_of(path)
        self._identify(path)

    def _identify(self, path: str) -> None:
        """Gives its objects the ids that they have on files."""
        for raw, file_id, instance in self._live.ask("document.ids", path=path):
            self._live.ids.learn(raw, id_on_files(path, self._guids[path], file_id, instance))

    def note_change(self, path: str) -> None:
        if path not in self._changed:
            self._live.files.project.workspace.writable(path)
        self._changed[path] = None
        self.were_changed = True

    def note_change_to(self, raw: int) -> bool:
        """False if the object is in none of the documents."""
        path = self._live.ask("document.of", id=raw) if self._guids else None
        if path:
            self.note_change(path)
        return bool(path)

    def save(self, but: str | None = None) -> None:
        for path in [path for path in self._changed if path != but]:
            del self._changed[path]
            with self._live.unity_writes([path]):
                self._live.turn.call("document.save", path=path)
            self._identify(path)

    def release(self, but: str | None = None) -> None:
        """Saves and closes them, before something else changes their files or opens them."""
        self.save(but)
        for path in [path for path in self._guids if path != but]:
            del self._guids[path]
            self._live.turn.call("document.close", path=path)
