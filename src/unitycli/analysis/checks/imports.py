"""Finds references to an asset that Unity will no longer import as what it was: it has moved, or changed extension.

The evidence is the importer in its .meta file, which stays until Unity imports the asset again.
"""

from collections.abc import Iterator

from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.guid_search import lines_with
from unitycli.analysis.index import Lookup
from unitycli.analysis.uses.finding import FACTS
from unitycli.analysis.uses.guids import GUID
from unitycli.analysis.uses.shared import STREAMING_ASSETS, is_own
from unitycli.engine.asset_types import IMPORTED_EXTENSIONS, extension_of
from unitycli.formats.lazy_regex import lazy_regex

_IMPORTER = lazy_regex(rb"\n(\w+Importer):")
_HEAD_BYTES = 1024


def _fault(lookup: Lookup, guid: str) -> str:
    project = lookup.project
    path = project.database.path_of(guid)
    named = (
        _IMPORTER.search(project.workspace.head(path + ".meta", _HEAD_BYTES)) if path and is_own(lookup, path) else None
    )
    importer = named[1].decode() if named else ""
    if not path or importer not in IMPORTED_EXTENSIONS:
        return ""
    if path.startswith(STREAMING_ASSETS):
        return f"It uses '{path}', but Unity only copies what is in StreamingAssets. Move it back."
    if extension_of(path) not in IMPORTED_EXTENSIONS[importer].split():
        return f"It uses '{path}', whose extension is not one for its {importer}. Give it the old one again."
    return ""


def check_imports(lookup: Lookup, path: str) -> Iterator[Finding]:
    """Yields a finding for each such asset that a file uses."""
    for use in lookup.result(FACTS, path).uses.get(GUID.name, ()):
        if message := lookup.shared(_fault, use.key):
            line = next(lines_with(lookup.project.workspace.read(path) or b"", use.key), 1)
            yield Finding("warning", "not_imported", path, line, message, about=use.key)
