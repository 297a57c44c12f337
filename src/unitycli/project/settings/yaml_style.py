"""Reads from a project's Editor settings how Unity lays out its YAML."""

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.storage.workspace import Workspace

_ONE_LINE_MAPS = lazy_regex(rb"m_SerializeInlineMappingsOnOneLine: *1")


def folds_maps(workspace: Workspace) -> bool:
    """Whether this project's Editor breaks long references over two lines."""
    return bool(workspace.derive("ProjectSettings/EditorSettings.asset", _lacks_one_line_maps))


def _lacks_one_line_maps(editor_settings: bytes) -> bool:
    return not _ONE_LINE_MAPS.search(editor_settings)
