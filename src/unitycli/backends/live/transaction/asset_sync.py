"""Keeps the Editor's assets in step with the files that a call writes."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from unitycli.backends.live.transaction import open_scenes
from unitycli.backends.live.transaction.open_scenes import Setup
from unitycli.errors import ToolError, not_allowed
from unitycli.port import SceneInfo

if TYPE_CHECKING:
    from unitycli.backends.live.transaction.lifecycle import LiveTransaction

# Importing one of these starts a compilation or the Package Manager.
_CODE = (".cs", ".asmdef", ".asmref", ".dll", ".rsp", "packages/manifest.json", "packages/packages-lock.json")
_SETTINGS = "ProjectSettings/"
_RECOVERY_SECONDS = 5


def _is_code(path: str) -> bool:
    return path.lower().endswith(_CODE)


class Imports:
    def __init__(self, transaction: "LiveTransaction") -> None:
        self._live = transaction
        self.touched: dict[str, None] = {}  # the assets that have changed on disk
        self.next_setup: Setup | None = None  # the scenes to have open after the next import
        self._wrote_code = False
        self._saved_for_user: set[str] = set()
        self._seen_revision = 0
        self._scene_guids: dict[str, str] = {}

    def refuse_in_prefab_mode(self, paths: Collection[str]) -> list[str]:
        """Gives those of `paths` that have other unsaved changes."""
        unsaved = self._live.turn.call("asset.unsaved", paths=list(paths))
        if (prefab := unsaved.get("prefabMode")) in paths:
            message = f"'{prefab}' has unsaved changes in Prefab Mode. Save or discard them in the Editor first."
            raise not_allowed(message, path=prefab)
        return [path for path in unsaved["assets"] if path not in self._saved_for_user]

    def save_users_edits(self, paths: Collection[str]) -> None:
        """So that the journal starts from what the user sees, and neither the call nor its undo loses that."""
        self._live.begin_writing()
        self.catch_up()
        if unsaved := self.refuse_in_prefab_mode(paths):
            with self._live.files.external([]):
                self._live.turn.call("asset.save", paths=unsaved)
            self._saved_for_user.update(unsaved)

    def make_current(self, paths: list[str]) -> None:
        """Before Unity saves assets from its memory, which may be older than their files."""
        self.save_users_edits(paths)
        self._import(self._live.turn.call, paths)

    def note_open_scenes(self) -> None:
        """Before files move, so that a scene can be found again."""
        guid_of = self._live.files.project.database.guid_of
        self._scene_guids |= {each.path: guid_of(each.path) for each in open_scenes.listed(self._live.ask) if each.path}

    @contextmanager
    def journalled(self, paths: list[str]) -> Iterator[None]:
        self.touched |= dict.fromkeys(paths)
        metas = [path + ".meta" for path in paths if not path.startswith(_SETTINGS)]
        try:
            with self._live.files.external([*paths, *metas]):
                yield
        finally:
            self._seen_revision = self._live.files.project.workspace.revision

    def catch_up(self) -> None:
        """Writes the files that are pending, and imports all but code."""
        live, files = self._live, self._live.files
        if files.project.workspace.revision == self._seen_revision:
            return
        paths = self._pending()
        assets = [path for path in paths if not _is_code(path)]
        ask = live.engage().call
        scenes = open_scenes.listed(ask) if assets else []
        self._refuse_unsaved(assets, scenes)
        self.touched |= dict.fromkeys(paths)
        self._wrote_code |= len(assets) < len(paths)
        files.flush()
        self._seen_revision = files.project.workspace.revision

        def run_import() -> None:
            # Unity may rewrite what it imports.
            with self.journalled([path for path in assets if files.project.workspace.exists(path)]):
                self._import(ask, assets)

        if self.next_setup or any(each.path in assets for each in scenes):
            live.remember_scenes()
            open_scenes.take_in(ask, assets, self._whereabouts(self.next_setup or Setup.of(scenes)), run_import)
            self.next_setup = None
        elif assets:
            run_import()

    def _pending(self) -> list[str]:
        return list(dict.fromkeys(path.removesuffix(".meta") for path in self._live.files.transaction.pending_paths()))

    def check_pending(self) -> None:
        """For a preview: refuses what `catch_up` would."""
        self._refuse_unsaved(self._pending(), open_scenes.listed(self._live.ask))

    def _refuse_unsaved(self, assets: list[str], scenes: list[SceneInfo]) -> None:
        unsaved = [each.path for each in scenes if each.is_dirty and each.path in assets]
        if unsaved := unsaved + (self.refuse_in_prefab_mode(assets) if assets else []):
            message = f"The Editor has unsaved changes to {', '.join(unsaved[:5])}. Save or discard them first."
            raise not_allowed(message, paths=unsaved[:100])

    def _whereabouts(self, setup: Setup) -> Setup:
        files = self._live.files

        def now_at(handle: str) -> str:
            if not handle.lower().endswith(".unity") or files.project.workspace.exists(handle):
                return handle
            return (handle in self._scene_guids and files.assets.path_of(self._scene_guids[handle])) or ""

        return Setup(list(filter(None, map(now_at, setup.handles))), now_at(setup.active))

    def _import(self, ask: Callable[..., Any], paths: list[str], *, restored: bool = False) -> None:
        """Only a refresh of the whole project sees what has moved or gone, and it keeps what was imported already."""
        root = self._live.link.root
        are_plain_files = all(path.startswith("Assets/") and os.path.isfile(root / path) for path in paths)
        ask("asset.import", paths=paths if are_plain_files else None, restored=restored)

    def finish(self) -> None:
        self.catch_up()
        if self._wrote_code:
            self._live.turn.call("asset.import", later=True)

    def take_back(self, scenes: Setup | None) -> None:
        """After the journal has restored the files. An Editor that cannot be reached sees them at its next refresh."""
        assets = [path for path in self.touched if not _is_code(path)]
        if not assets and not scenes:
            return
        with suppress(ToolError), self._live.link.turn("rollback", while_busy=True, timeout=_RECOVERY_SECONDS) as turn:
            if scenes:
                open_scenes.take_in(turn.call, assets, scenes, lambda: self._import(turn.call, assets, restored=True))
            else:
                self._import(turn.call, assets, restored=True)
