"""Gives the files that were copied into a project the `.meta` files that Unity would give them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from unitycli.engine.asset_names import needs_no_meta
from unitycli.engine.asset_types import IMPORTED_EXTENSIONS, extension_of
from unitycli.engine.catalog import parse_version
from unitycli.formats.meta_files import importer_in_meta, importer_lines, new_guid, new_meta
from unitycli.formats.unityyaml import UnreadableAsset
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.project.importers.imported_assets import ImportedAssets
from unitycli.project.importing import defaults
from unitycli.project.settings.settings import ProjectSettings
from unitycli.storage.workspace import Workspace

_EDITOR_SETTINGS = "ProjectSettings/EditorSettings.asset"
_ONLY_COPIED = "Assets/StreamingAssets/"
_NATIVE = frozenset(IMPORTED_EXTENSIONS["NativeFormatImporter"].split())


class NewFiles:
    """Finds the assets that have no `.meta` file, and writes it."""

    def __init__(
        self,
        workspace: Workspace,
        database: AssetDatabase,
        settings: ProjectSettings,
        imported: ImportedAssets,
        warn: Callable[[str], None],
    ) -> None:
        self._workspace = workspace
        self._database = database
        self._imported = imported
        self._warn = warn
        self._version = parse_version(settings.unity_version())

    def assets_at(self, path: str) -> list[str]:
        """Lists the asset at a path and all that is in it, as far as Unity gives them `.meta` files."""
        inner = self._database.walk(path) if self._workspace.is_folder(path) else []
        return [each for each in (path, *sorted(inner)) if _can_have_meta(each)]

    def without_meta(self, path: str) -> list[str]:
        """Lists those of `assets_at(path)`, and of the folders above it, that have no `.meta` file."""
        names = path.split("/")
        above = filter(_can_have_meta, ("/".join(names[:depth]) for depth in range(1, len(names))))
        return [each for each in (*above, *self.assets_at(path)) if not self._workspace.exists(each + ".meta")]

    def importer_of(self, path: str) -> str:
        """Names the importer in an asset's `.meta` file; empty if Unity has yet to fill it in."""
        return self._workspace.derive(path + ".meta", importer_in_meta) or ""

    def add_meta(self, path: str, *, as_2d: bool | None = None) -> None:
        """Writes an asset's `.meta` file, or adds the default settings to one that has little more than a GUID.

        With `as_2d` an image becomes a sprite. None follows the project's Default Behavior Mode.
        """
        workspace = self._workspace
        is_plain = workspace.is_folder(path) or path.startswith(_ONLY_COPIED)
        settings = None if is_plain else defaults.default_settings(path, self._version)
        meta = workspace.read(path + ".meta")
        if meta is not None and (settings is None or self.importer_of(path)):
            return
        if meta is not None and settings:
            newline = b"\r\n" if b"\r\n" in meta else b"\n"
            meta = meta.rstrip() + newline + importer_lines(*settings).replace(b"\n", newline)
        elif is_plain:
            meta = new_meta("", new_guid(), is_folder=workspace.is_folder(path))
        else:
            meta = new_meta(path, new_guid(), main_file_id=self._main_file_id(path), settings=settings)
        workspace.write(path + ".meta", meta)
        self._database.register(path)
        is_texture = settings and settings[0] == defaults.TEXTURE_IMPORTER
        if is_texture and (self._is_2d if as_2d is None else as_2d):
            self.make_sprite(path)

    def make_sprite(self, path: str) -> None:
        """Changes a texture's type to Sprite, with the settings that go with it."""
        defaults.make_sprite(self._workspace.edit(path + ".meta").file.main)

    def _main_file_id(self, path: str) -> int:
        if extension_of(path) in _NATIVE:
            with suppress(UnreadableAsset):
                main = self._imported.main_document(path)
                return main.file_id if main else 0
        return 0

    @cached_property
    def _is_2d(self) -> bool:
        if not self._workspace.exists(_EDITOR_SETTINGS):
            return False
        try:
            return bool(self._workspace.parsed(_EDITOR_SETTINGS).file.main.field("m_DefaultBehaviorMode") == "1")
        except UnreadableAsset:
            self._warn(f"'{_EDITOR_SETTINGS}' is not text, so images got the 3D defaults. For sprites add `--mode 2d`.")
            return False


def _can_have_meta(path: str) -> bool:
    is_root = path.count("/") < (2 if path.startswith("Packages") else 1)
    return not is_root and not needs_no_meta(path)
