"""Finds where a file uses an asset, and which assets an asset uses."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from unitycli.analysis.guid_search import SNIFFED_BYTES, file_guids_of, is_text, lines_with
from unitycli.analysis.instance_fields import is_instance_bookkeeping, source_field
from unitycli.analysis.kept_results import Recent, version_of
from unitycli.analysis.object_locations import Locations, Script
from unitycli.analysis.own_files import is_structured
from unitycli.analysis.references.links import LINKS
from unitycli.analysis.uses.finding import project_index
from unitycli.engine.class_ids import PREFAB_INSTANCE
from unitycli.formats.unityyaml import Document, Occurrence, PropertyPath, Reference, UnreadableAsset, source_prefab
from unitycli.project import Project

# How many uses, and files that they depend on, are kept between calls. Each takes about 400 bytes.
_KEPT = 10_000


class _Use(NamedTuple):
    document: Document
    path: PropertyPath
    line: int


class _KeptUses(NamedTuple):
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
    """Yields a document's references to an asset, and its texts that hold the GUID, in small or capital letters."""
    raw = document.raw
    for spelling in dict.fromkeys((guid, guid.upper())):
        if spelling.encode() not in raw:
            continue
        for found in document.find(spelling):
            text = found.value.guid if isinstance(found.value, Reference) else found.value.lower()
            if guid in text:
                yield found


def uses_in(project: Project, path: str, guid: str, limit: int) -> tuple[int, list[dict[str, Any]]]:
    """Counts a file's uses of an asset, and describes the first `limit`. An instance of a prefab is one use."""
    kept: Recent[_KeptUses] = project.workspace.memo.setdefault(_KeptUses, Recent(_KEPT))
    earlier = kept.get((path, guid, limit))
    if earlier and earlier.is_current(project):
        return earlier.total, [dict(row) for row in earlier.rows]
    with suppress(UnreadableAsset):  # Its lines can still be named.
        if is_structured(project, path) and (uses := _structured_uses(project, path, guid)):
            locations = Locations(project, path, {use.document.file_id for use in uses[:limit]})
            rows = [{"line": use.line, **locations.describe(use.document, use.path)} for use in uses[:limit]]
            if fresh := _to_keep(project, locations, len(uses), rows):
                kept.put((path, guid, limit), fresh, len(rows) + len(fresh.versions) + len(fresh.sources))
            return len(uses), rows
    lines = list(lines_with(project.workspace.read(path) or b"", guid))
    return len(lines), [{"line": line} for line in lines[:limit]]


def _to_keep(project: Project, locations: Locations, total: int, rows: list[dict[str, Any]]) -> _KeptUses | None:
    """Packs the rows with all that they depend on.

    Returns None if a change could go unnoticed, or if a file is damaged, which each call has to say.
    """
    if locations.hierarchy is None:
        return None
    versions: dict[str, int | None] = {}
    sources: dict[str, str] = {}
    hierarchies = [locations.hierarchy]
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
    return _KeptUses(total, [dict(row) for row in rows], versions, sources, locations.class_names)


def _structured_uses(project: Project, path: str, guid: str) -> list[_Use]:
    """Finds the uses in a Unity YAML file. An instance's bookkeeping counts only if there is no other use."""
    uses: list[_Use] = []
    bookkeeping: list[_Use] = []
    in_override_value = re.compile(rb"(?:objectReference: \{[^}]*|value: [^\n]*)" + guid.encode())
    for document in project.workspace.parsed(path).file:
        is_instance = document.class_id == PREFAB_INSTANCE and source_prefab(document).guid == guid
        if is_instance and not in_override_value.search(document.raw):
            # Spares reading thousands of overrides that name their source and nothing else.
            field = source_field(document)
            uses.append(_Use(document, (field,), document.line_of(field)))
            continue
        for at, _, line in occurrences(document, guid):
            if is_instance_bookkeeping(document, at):
                bookkeeping.append(_Use(document, at, line))
            else:
                uses.append(_Use(document, at, line))
    return uses or bookkeeping


def _direct_dependencies(project: Project, path: str) -> tuple[list[str], set[str]]:
    """Returns the GUIDs in an asset and its import settings, and those of them that stand in a reference.

    The others may be any 32 hex digits, such as a hash, so they count only if an asset has them.
    """
    guids: dict[str, None] = {}
    referenced: set[str] = set()
    for part in (path, path + ".meta"):
        data = project.workspace.head(part, SNIFFED_BYTES)
        if data and is_text(data):
            data = project.workspace.read(part) or b""
        contents = file_guids_of(part, data)
        if contents.unsearched:
            project.warn(f"'{part}' is not text ({contents.unsearched}), so what it uses is not known.")
        guids |= dict.fromkeys(contents.guids.split())
        referenced.update(guid for guid in contents.guids.split() if _is_referenced(data, guid))
    return list(guids), referenced


def _is_referenced(data: bytes, guid: str) -> bool:
    return b"guid: %s," % guid.encode() in data or b'"GUID:%s"' % guid.encode() in data


def dependencies(project: Project, path: str, *, recursive: bool) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the paths of the assets that an asset uses, and the GUIDs that it names and no asset on disk has.

    Each maps to the asset through which it was first reached.
    """
    assets: dict[str, str] = {}
    unresolved: dict[str, str] = {}
    waiting = deque([path])
    lookup = project_index(project).lookup
    while waiting:
        user = waiting.popleft()
        guids, referenced = _direct_dependencies(project, user)
        named = [link for link in lookup.result(LINKS, user) if link.kind != "guid" and link.asset]
        found = [(guid, project.database.path_of(guid, sure=True)) for guid in guids]
        for guid, target in [*found, *(("", link.asset) for link in named)]:
            if target is None:
                if guid in referenced:
                    unresolved.setdefault(guid, user)
            elif target != path and target not in assets:
                assets[target] = user
                if recursive:
                    waiting.append(target)
    return assets, unresolved
