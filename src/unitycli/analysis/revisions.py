"""The two versions of each file that a comparison is between."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from unitycli.analysis.git import Repository
from unitycli.analysis.survey import Report, has_hierarchy, visit
from unitycli.editor.asset_types import extension_of
from unitycli.editor.files.editor import FilesEditor
from unitycli.editor.files.metas import guid_in
from unitycli.editor.files.objects.library import Library
from unitycli.editor.files.objects.past import PastLibrary, Prefabs
from unitycli.errors import not_found

_COMPARED = frozenset(("unity", "prefab", "asset", "mat", "anim", "controller", "overridecontroller", "playable"))


class Pair(NamedTuple):
    path: str
    old: bytes | None  # None if the file does not exist there
    new: bytes | None
    # Where the prefabs of each side come from, if not from the disk.
    libraries: tuple[Library, Library] | None = None
    # The asset that each side is, if it is simply that: its model may be there already.
    assets: tuple[str, str] = ("", "")


def between_revisions(
    files: FilesEditor, path: str | None, old: str, new: str | None, report: Report
) -> Iterator[Pair]:
    """Of one file, or of all that differ in a folder or the project. Without `new`, against the files on disk."""
    repository, layout = Repository(files.root), files.workspace.layout
    old_tree = repository.revision(old, "from")
    new_tree = None if new is None else repository.revision(new, "to")
    is_one_file = path is not None and not files.workspace.is_folder(path)
    paths = [path] if path and is_one_file else []
    if not is_one_file:
        tops = (f"{path}/",) if path else ("Assets/", "Packages/", "ProjectSettings/")
        changed = map(layout.asset_path, repository.changed(old_tree, new_tree))
        paths = [each for each in changed if each.startswith(tops) and extension_of(each) in _COMPARED]
    old_prefabs = cache(partial(_differing_prefabs, files, repository, old_tree))

    @cache
    def new_prefabs() -> Prefabs:
        """A prefab that is gone by then is still needed to describe its instances on the old side."""
        gone = {guid: past for guid, past in old_prefabs().items() if not files.database.path_of(guid, sure=True)}
        return {**gone, **(_differing_prefabs(files, repository, new_tree) if new_tree else {})}

    library = partial(PastLibrary, files.workspace, files.database, files.warn)
    for each in visit(files, paths, "Comparing", report):
        (before,) = repository.read(old_tree, [layout.place(each)])
        (after,) = repository.read(new_tree, [layout.place(each)]) if new_tree else [files.workspace.read(each)]
        if is_one_file and before is None and after is None:
            raise not_found(f"'{each}' is in neither {old} nor {new or 'the project'}.", path=each)
        if new_tree is None and after is not None and has_hierarchy(each) and not new_prefabs():
            yield Pair(each, before, after, (library(old_prefabs), files.objects.library), ("", each))
        else:
            yield Pair(each, before, after, (library(old_prefabs), library(new_prefabs)))


def _differing_prefabs(files: FilesEditor, repository: Repository, tree: str) -> Prefabs:
    changed = sorted({place.removesuffix(".meta") for place in repository.changed(tree)})
    places = [place for place in changed if extension_of(place) == "prefab"]

    def read(place: str) -> bytes:
        return repository.read(tree, [place])[0] or b""

    metas = repository.read(tree, [f"{place}.meta" for place in places])
    return {
        guid_in(meta): (files.workspace.layout.asset_path(place), cache(partial(read, place)))
        for place, meta in zip(places, metas, strict=True)
        if meta
    }
