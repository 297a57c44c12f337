"""Who uses an asset, and what an asset uses."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from unitycli.analysis.instance_fields import SOURCE_FIELDS, is_instance_bookkeeping
from unitycli.analysis.kept_results import Recent, version_of
from unitycli.analysis.object_locations import Locations, Script
from unitycli.analysis.own_files import is_structured
from unitycli.analysis.references.guids import SNIFFED_BYTES, contents_of, is_text, lines_with
from unitycli.engine.class_ids import PREFAB_INSTANCE
from unitycli.formats.unityyaml import Document, Occurrence, PropertyPath, Reference, UnreadableAsset, source_prefab
from unitycli.project import Project

# In uses and in the files that they depend on; about 400 bytes each.
_KEPT = 10_000


class _Uses(NamedTuple):
    """The uses of an asset in one scene or prefab, and all that their descriptions depend on."""

    total: int
    rows: list[dict[str, Any]]
    versions: dict[str, int | None]
    sources: dict[str, str]
    class_names: dict[Script, str]

    def is_current(self, project: Project) -> bool:
        return (
            all(version_of(project, path) == version for path, version in self.versions.items())
            and all((project.database.path_of(guid, "prefab") or "") == path for guid, path in self.sources.items())
            and all(project.schema.script_name(*script) == name for script, name in self.class_names.items())
        )


def occurrences(document: Document, guid: str) -> Iterator[Occurrence]:
    """Of references to an asset, and of text that holds its GUID."""
    raw = document.raw
    for spelling in (guid, guid.upper()) if guid != guid.upper() else (guid,):
        if spelling.encode() in raw:
            for found in document.find(spelling):
                if guid in (found.value.guid if isinstance(found.value, Reference) else found.value.lower()):
                    yield found


def uses_in(project: Project, path: str, guid: str, limit: int) -> tuple[int, list[dict[str, Any]]]:
    """How often a file uses an asset, and the first `limit` of those places. An instance of a prefab is one use."""
    kept: Recent[_Uses] = project.workspace.memo.setdefault(_Uses, Recent(_KEPT))
    if (uses := kept.get((path, guid, limit))) and uses.is_current(project):
        return uses.total, [dict(row) for row in uses.rows]
    try:
        if is_structured(project, path) and (found := _structured_uses(project, path, guid)):
            places = Locations(project, path, {document.file_id for document, _, _ in found[:limit]})
            rows = [{"line": line, **places.describe(document, at)} for document, at, line in found[:limit]]
            if uses := _to_keep(project, places, len(found), rows):
                kept.put((path, guid, limit), uses, len(rows) + len(uses.versions) + len(uses.sources))
            return len(found), rows
    except UnreadableAsset:
        pass  # Its lines can still be named.
    lines = list(lines_with(project.workspace.read(path) or b"", guid))
    return len(lines), [{"line": line} for line in lines[:limit]]


def _to_keep(project: Project, places: Locations, total: int, rows: list[dict[str, Any]]) -> _Uses | None:
    """None if a change could go unnoticed, or if a file is damaged, which each call has to say."""
    if places.hierarchy is None:
        return None
    versions: dict[str, int | None] = {}
    sources: dict[str, str] = {}
    hierarchies = [places.hierarchy]
    for hierarchy in hierarchies:
        versions[hierarchy.path] = version_of(project, hierarchy.path)
        for guid in hierarchy.sources.keys() - sources.keys():
            source = hierarchy.sources[guid]
            sources[guid] = source.path
            if source.hierarchy:
                hierarchies.append(source.hierarchy)
            elif source.kind == "missing" and source.path:
                return None
            elif source.path:
                versions[source.path + ".meta"] = version_of(project, source.path + ".meta")
    if None in versions.values():
        return None
    return _Uses(total, [dict(row) for row in rows], versions, sources, places.class_names)


def _structured_uses(project: Project, path: str, guid: str) -> list[tuple[Document, PropertyPath, int]]:
    found: list[tuple[Document, PropertyPath, int]] = []
    bookkeeping: list[tuple[Document, PropertyPath, int]] = []
    other_use = re.compile(rb"(?:objectReference: \{[^}]*|value: [^\n]*)" + guid.encode())
    for document in project.workspace.parsed(path).file:
        is_instance = document.class_id == PREFAB_INSTANCE and source_prefab(document).guid == guid
        if is_instance and not other_use.search(document.raw):
            # Spares reading thousands of overrides that name their source and nothing else.
            field = next(name for name in SOURCE_FIELDS if document.field(name))
            found.append((document, (field,), document.line_of(field)))
            continue
        for at, _, line in occurrences(document, guid):
            (bookkeeping if is_instance_bookkeeping(document, at) else found).append((document, at, line))
    return found or bookkeeping


def direct_dependencies(project: Project, path: str) -> tuple[list[str], set[str]]:
    """The GUIDs in an asset and its import settings, and those of them that stand in a reference.

    The others may be any 32 hex digits, such as a hash, so they count only if an asset has them.
    """
    guids: dict[str, None] = {}
    referenced: set[str] = set()
    for part in (path, path + ".meta"):
        start = project.workspace.head(part, SNIFFED_BYTES)
        data = (project.workspace.read(part) or b"") if start and is_text(start) else start
        contents = contents_of(part, data)
        if contents.unsearched:
            project.warn(f"'{part}' is not text ({contents.unsearched}), so what it uses is not known.")
        guids |= dict.fromkeys(contents.guids.split())
        referenced.update(guid for guid in contents.guids.split() if _is_referenced(data, guid))
    return list(guids), referenced


def _is_referenced(data: bytes, guid: str) -> bool:
    return b"guid: %s," % guid.encode() in data or b'"GUID:%s"' % guid.encode() in data


def dependencies(project: Project, path: str, *, recursive: bool) -> tuple[dict[str, str], dict[str, str]]:
    """Asset paths, and GUIDs that no asset on disk has; each with the asset through which it was first reached."""
    assets: dict[str, str] = {}
    unresolved: dict[str, str] = {}
    waiting = deque([path])
    while waiting:
        user = waiting.popleft()
        guids, referenced = direct_dependencies(project, user)
        for guid in guids:
            target = project.database.path_of(guid, sure=True)
            if target is None:
                if guid in referenced:
                    unresolved.setdefault(guid, user)
            elif target != path and target not in assets:
                assets[target] = user
                if recursive:
                    waiting.append(target)
    return assets, unresolved
