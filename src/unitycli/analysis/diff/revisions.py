"""Reads from Git the two versions of each file that a comparison is between."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from unitycli.analysis.git_history import Repository
from unitycli.analysis.own_files import has_hierarchy
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.engine.asset_types import extension_of
from unitycli.errors import not_found
from unitycli.formats.meta_files import guid_in_meta
from unitycli.project import HierarchyLoader, PastPrefabs, Project

_COMPARED = frozenset(("unity", "prefab", "asset", "mat", "anim", "controller", "overridecontroller", "playable"))


class Pair(NamedTuple):
    """The old and the new version of one file."""

    path: str
    old: bytes | None  # None if the file does not exist there
    new: bytes | None
    # Where the prefabs of each side come from, if not from the disk.
    loaders: tuple[HierarchyLoader, HierarchyLoader] | None = None
    # The asset that each side is, if it is simply that: its hierarchy may be there already.
    assets: tuple[str, str] = ("", "")


def between_revisions(
    project: Project, path: str | None, old: str, new: str | None, report: ReportProgress
) -> Iterator[Pair]:
    """Yields the versions of one file, or of all that differ in a folder or the project.

    Without `new`, the new version is the file on disk.
    """
    repository, layout = Repository(project.root), project.workspace.layout
    old_tree = repository.revision(old, "from")
    new_tree = None if new is None else repository.revision(new, "to")
    is_one_file = path is not None and not project.workspace.is_folder(path)
    if is_one_file:
        paths = [path] if path else []
    else:
        tops = (f"{path}/",) if path else ("Assets/", "Packages/", "ProjectSettings/")
        changed = map(layout.asset_path, repository.changed(old_tree, new_tree))
        paths = [each for each in changed if each.startswith(tops) and extension_of(each) in _COMPARED]
    old_prefabs = cache(partial(_differing_prefabs, project, repository, old_tree))

    @cache
    def new_prefabs() -> PastPrefabs:
        # A prefab that is gone by then is still needed to describe its instances on the old side.
        gone = {guid: past for guid, past in old_prefabs().items() if not project.database.path_of(guid, sure=True)}
        if new_tree is None:
            return gone
        return {**gone, **_differing_prefabs(project, repository, new_tree)}

    loader = project.past_loader
    for each in visit(project, paths, "Comparing", report):
        (before,) = repository.read(old_tree, [layout.place(each)])
        if new_tree is None:
            after = project.workspace.read(each)
        else:
            (after,) = repository.read(new_tree, [layout.place(each)])
        if is_one_file and before is None and after is None:
            raise not_found(f"'{each}' is in neither {old} nor {new or 'the project'}.", path=each)
        if new_tree is None and after is not None and has_hierarchy(each) and not new_prefabs():
            yield Pair(each, before, after, (loader(old_prefabs), project.loader), ("", each))
        else:
            yield Pair(each, before, after, (loader(old_prefabs), loader(new_prefabs)))


def _differing_prefabs(project: Project, repository: Repository, tree: str) -> PastPrefabs:
    """Returns the prefabs of a revision that differ from those on disk. Each is read when it is first needed."""
    changed = sorted({place.removesuffix(".meta") for place in repository.changed(tree)})
    places = [place for place in changed if extension_of(place) == "prefab"]

    def read(place: str) -> bytes:
        return repository.read(tree, [place])[0] or b""

    metas = repository.read(tree, [f"{place}.meta" for place in places])
    return {
        guid_in_meta(meta): (project.workspace.layout.asset_path(place), cache(partial(read, place)))
        for place, meta in zip(places, metas, strict=True)
        if meta
    }
