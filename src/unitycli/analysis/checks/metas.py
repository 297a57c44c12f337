"""Checks that every asset has one `.meta` file, every `.meta` file one asset, and no two the same GUID."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.guid_search import FileGuids, lines_with
from unitycli.analysis.own_files import own_roots
from unitycli.analysis.references.index import ReferenceIndex
from unitycli.project import Project

# Unity imports such a folder as one plug-in, and gives what is in it no .meta files.
_PLUG_INS = (".bundle/", ".framework/", ".xcframework/", ".plugin/", ".androidlib/", ".androidpack/", ".app/")


def check_metas(
    project: Project, index: ReferenceIndex, tops: Collection[str], chosen: Iterable[tuple[str, FileGuids]]
) -> Iterator[Finding]:
    """Finds missing, orphaned and invalid `.meta` files.

    `tops` are the assets and folders to check, and `chosen` is their part of the index.
    """
    roots, database = tuple(f"{root}/" for root in own_roots(project)), project.database
    inner = (path for top in tops if project.workspace.is_folder(top) for path in database.walk(top))
    assets = {path: None for path in chain(filter(database.is_imported, tops), inner) if path.startswith(roots)}
    for path in assets:
        if index.get(path + ".meta") or _needs_no_meta(path):
            continue
        if project.workspace.is_folder(path):
            message = "The folder has no .meta file. Open the project in Unity and commit the one that it makes."
            yield Finding("warning", "missing_meta", path, 1, message)
        else:
            message = "It has no .meta file, so every machine gives it another GUID. Restore or commit that file."
            yield Finding("error", "missing_meta", path, 1, message)
    for meta, contents in chosen:
        if not meta.endswith(".meta") or _needs_no_meta(meta):
            continue
        if meta.removesuffix(".meta") not in assets:
            message = "Its asset is gone. Restore the asset, or delete this file."
            yield Finding("warning", "orphaned_meta", meta, 1, message)
        elif not (contents.own_guid or contents.conflict or contents.unsearched):
            message = "It has no `guid:` line with 32 hex digits. Restore it from version control."
            yield Finding("error", "invalid_meta", meta, 1, message)


def check_guids(
    project: Project, chosen: Iterable[tuple[str, FileGuids]], is_chosen: Callable[[str], bool]
) -> Iterator[Finding]:
    """Finds the chosen assets whose GUID another asset of the project has too."""
    mounts, database = own_roots(project), project.database
    roots = tuple(f"{root}/" for root in mounts)
    metas = ((meta.removesuffix(".meta"), contents.own_guid) for meta, contents in chosen if contents.own_guid)
    for guid, sharing in database.shared_guids(metas, mounts):
        paths = [
            path
            for path in sharing
            if path.startswith(roots) and not _needs_no_meta(path) and database.is_imported(path)
        ]
        if len(paths) < 2:
            continue
        for path in filter(is_chosen, paths):
            twin = min(other for other in paths if other != path)
            message = f"'{twin}' has the same GUID, {guid}. Delete the copy's .meta file, and Unity makes a new one."
            line = next(lines_with(project.workspace.head(path + ".meta", 1024), guid), 1)
            yield Finding("error", "duplicate_guid", path + ".meta", line, message)


def _needs_no_meta(path: str) -> bool:
    folded = path.lower()
    return folded.startswith("projectsettings/") or any(ending in folded for ending in _PLUG_INS)
