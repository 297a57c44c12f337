"""Keeps the Editor's assets in step with the files that a call writes, and the journal with those that Unity writes."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.backends.live.link.turn import Ask, LikelyReads
from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.hold import CallHold
from unitycli.backends.live.transaction.open_scenes import SceneSetup
from unitycli.errors import ToolError, not_allowed
from unitycli.port import SceneInfo

# Importing one of these starts a compilation or the Package Manager.
_CODE = (".cs", ".asmdef", ".asmref", ".dll", ".rsp", "packages/manifest.json", "packages/packages-lock.json")
_SETTINGS = "ProjectSettings/"
_RECOVERY_SECONDS = 5


def _is_code(path: str) -> bool:
    return path.lower().endswith(_CODE)


class AssetSync:
    """Imports what a call has written before the Editor is asked anything. Code is imported only after the commit."""

    def __init__(self, hold: CallHold, link: EditorLink) -> None:
        """`link` is for importing restored files, when the call's own turn is over."""
        self.touched: dict[str, None] = {}  # the assets that have changed on disk
        self.scenes_before: SceneSetup | None = None  # what was open before the call changed that
        self.next_setup: SceneSetup | None = None  # the scenes to have open after the next import
        self._hold = hold
        self._link = link
        self._wrote_code = False
        self._saved_for_user: set[str] = set()
        self._seen_revision = 0
        self._scene_guids: dict[str, str] = {}

    def ask(self, op: str, /, **args: Any) -> Any:
        """Runs a primitive, in an Editor that has seen the files that this call has written."""
        if self._hold.writes and self._hold.has_files:
            self.catch_up()
        return self._hold.turn.call(op, **args)

    def ask_ahead(self, op: str, args: dict[str, Any], likely: LikelyReads) -> Any:
        """Runs a writing primitive as `ask` does, and fetches the reads that usually follow it."""
        if self._hold.has_files:
            self.catch_up()
        return self._hold.turn.call_ahead(op, args, likely)

    @contextmanager
    def unity_writes(self, paths: Iterable[str]) -> Iterator[None]:
        """Lets Unity write these assets and their .meta files within the block, covered by rollback and undo."""
        self._hold.begin_writing()
        self.catch_up()
        with self._journalled(list(paths)):
            yield

    @contextmanager
    def unity_creates(self, path: str) -> Iterator[None]:
        """Lets Unity write a new asset within the block. It makes the folder first, which Unity does not do."""
        self._hold.begin_writing()
        assets = self._hold.files.assets
        folder = assets.guard(path, write=True).rpartition("/")[0]
        if not self._hold.workspace.is_folder(folder):
            assets.create_folder(folder)
        with self.unity_writes([path]):
            yield

    def check_prefab_mode(self, paths: Collection[str]) -> list[str]:
        """Refuses if one of `paths` has unsaved changes in Prefab Mode. Gives those with other unsaved changes."""
        unsaved = self._hold.turn.call("asset.unsaved", paths=list(paths))
        prefab = unsaved.get("prefabMode")
        if prefab in paths:
            message = f"'{prefab}' has unsaved changes in Prefab Mode. Save or discard them in the Editor first."
            raise not_allowed(message, path=prefab)
        return [path for path in unsaved["assets"] if path not in self._saved_for_user]

    def save_users_edits(self, paths: Collection[str]) -> None:
        """Saves the user's unsaved changes to these assets, so that neither the call nor its undo loses them."""
        self._hold.begin_writing()
        self.catch_up()
        if unsaved := self.check_prefab_mode(paths):
            with self._hold.files.external([]):
                self._hold.turn.call("asset.save", paths=unsaved)
            self._saved_for_user.update(unsaved)

    def make_current(self, paths: list[str]) -> None:
        """Brings assets up to date before Unity saves them from its memory, which may be older than their files."""
        self.save_users_edits(paths)
        self._import(self._hold.turn.call, paths)

    def remember_scenes(self) -> None:
        """Notes which scenes are open, for rollback and undo. Call it before changing that."""
        self._hold.begin_writing()
        if self.scenes_before is None:
            self.scenes_before = SceneSetup.of(open_scenes.listed(self._hold.turn.call))

    def remember_scene_guids(self) -> None:
        """Notes the GUIDs of the open scenes, so that they can be found again. Call it before files move."""
        guid_of = self._hold.files.project.database.guid_of
        self._scene_guids |= {each.path: guid_of(each.path) for each in open_scenes.listed(self.ask) if each.path}

    def catch_up(self) -> None:
        """Writes the files that are pending, and imports all but code."""
        workspace = self._hold.workspace
        if workspace.revision == self._seen_revision:
            return
        paths = self._pending()
        assets = [path for path in paths if not _is_code(path)]
        ask = self._hold.engage().call
        scenes = open_scenes.listed(ask) if assets else []
        self._refuse_unsaved(assets, scenes)
        self.touched |= dict.fromkeys(paths)
        self._wrote_code |= len(assets) < len(paths)
        ask("asset.releaseFiles")
        self._hold.files.flush()
        self._seen_revision = workspace.revision

        def run_import() -> None:
            # Unity may rewrite what it imports.
            with self._journalled([path for path in assets if workspace.exists(path)]):
                self._import(ask, assets)

        if self.next_setup or any(each.path in assets for each in scenes):
            self.remember_scenes()
            wanted = self._after_moves(self.next_setup or SceneSetup.of(scenes))
            open_scenes.reopen_around(ask, assets, wanted, run_import)
            self.next_setup = None
        elif assets:
            run_import()

    def check_pending(self) -> None:
        """Refuses what `catch_up` would refuse, and writes nothing. It is for previews."""
        self._refuse_unsaved(self._pending(), open_scenes.listed(self.ask))

    def finish(self) -> None:
        """Imports what is still pending, and has the Editor import any code once the turn is over."""
        self.catch_up()
        if self._wrote_code:
            self._hold.turn.call("asset.import", later=True)

    def import_restored(self) -> None:
        """Imports the files that a rollback has restored, and reopens the scenes that were open.

        An Editor that cannot be reached sees the files at its next refresh.
        """
        assets = [path for path in self.touched if not _is_code(path)]
        if not assets and not self.scenes_before:
            return
        with suppress(ToolError), self._link.turn("rollback", while_busy=True, timeout=_RECOVERY_SECONDS) as turn:

            def run_import() -> None:
                self._import(turn.call, assets, restored=True)

            if self.scenes_before:
                open_scenes.reopen_around(turn.call, assets, self.scenes_before, run_import)
            else:
                run_import()

    @contextmanager
    def _journalled(self, paths: list[str]) -> Iterator[None]:
        self.touched |= dict.fromkeys(paths)
        metas = [path + ".meta" for path in paths if not path.startswith(_SETTINGS)]
        try:
            with self._hold.files.external([*paths, *metas]):
                yield
        finally:
            self._seen_revision = self._hold.workspace.revision

    def _pending(self) -> list[str]:
        paths = self._hold.files.transaction.pending_paths()
        return list(dict.fromkeys(path.removesuffix(".meta") for path in paths))

    def _refuse_unsaved(self, assets: list[str], scenes: list[SceneInfo]) -> None:
        unsaved = [each.path for each in scenes if each.is_dirty and each.path in assets]
        if assets:
            unsaved += self.check_prefab_mode(assets)
        if unsaved:
            message = f"The Editor has unsaved changes to {', '.join(unsaved[:5])}. Save or discard them first."
            raise not_allowed(message, paths=unsaved[:100])

    def _after_moves(self, setup: SceneSetup) -> SceneSetup:
        handles = map(self._handle_after_moves, setup.handles)
        return SceneSetup([handle for handle in handles if handle], self._handle_after_moves(setup.active))

    def _handle_after_moves(self, handle: str) -> str:
        """Gives the handle that a scene has now, which is empty if its file was deleted."""
        if not handle.lower().endswith(".unity") or self._hold.workspace.exists(handle):
            return handle
        if handle not in self._scene_guids:
            return ""
        return self._hold.files.assets.path_of(self._scene_guids[handle]) or ""

    def _import(self, ask: Ask, paths: list[str], *, restored: bool = False) -> None:
        """Imports the files one by one or, if any has moved or gone, refreshes the project: only that sees it."""
        root = self._link.root
        are_plain_files = all(path.startswith("Assets/") and os.path.isfile(root / path) for path in paths)
        ask("asset.import", paths=paths if are_plain_files else None, restored=restored)
