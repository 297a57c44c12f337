"""Lists all that differs between two versions of a file: its place, its GUID, its import settings and its content."""

from collections.abc import Iterator
from typing import Any

from unitycli.analysis.diff.changes import Change, compare
from unitycli.analysis.diff.revisions import Pair
from unitycli.analysis.diff.value_changes import DiffSide, differences
from unitycli.engine.asset_types import extension_of
from unitycli.formats.unityyaml import UnityFile, format_property_path, is_unity_yaml
from unitycli.project import Project

# These should be text. If one is not, that is reported.
_OF_OBJECTS = frozenset(("unity", "prefab", "asset", "mat", "anim", "controller", "overridecontroller", "playable"))
_UNREAD = "The submodule is not checked out, or lacks one of the two commits. Fetch it."


def all_changes(project: Project, pair: Pair) -> Iterator[Change]:
    """Yields the changes to a file and its `.meta` file. Of a file without objects it says only that it has changed."""
    old, new = pair.old, pair.new
    if pair.unread:
        yield {"change": "not_compared", "reason": _UNREAD}
    if pair.moved_from:
        yield {"change": "file_moved", "from": pair.moved_from, "to": pair.path}
    if (old is None) != (new is None):
        yield {"change": "file_added" if old is None else "file_removed"}
    if pair.path.endswith(".meta"):
        yield from _meta_changes(project, pair.path, old, new)
        return
    old_meta, new_meta = pair.metas
    if (old_meta is None) != (new_meta is None):
        yield from _lone_meta(pair)
    yield from _meta_changes(project, f"{pair.path}.meta", old_meta, new_meta)
    if old == new:
        return
    if extension_of(pair.path) in _OF_OBJECTS or any(is_unity_yaml(each[:16]) for each in (old, new) if each):
        yield from compare(project, pair)
    elif old is not None and new is not None and _with_lf(old) != _with_lf(new):
        yield {"change": "file_changed"}


def _with_lf(data: bytes) -> bytes:
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def _lone_meta(pair: Pair) -> Iterator[Change]:
    """Reports a `.meta` file that came or went, unless its file did so with it."""
    old_meta, new_meta = pair.metas
    if (pair.old is None, pair.new is None) != (old_meta is None, new_meta is None):
        subject = "folder" if b"folderAsset: yes" in (old_meta or new_meta or b"") else "meta"
        yield {"change": f"{subject}_added" if old_meta is None else f"{subject}_removed"}


def _meta_changes(project: Project, path: str, old: bytes | None, new: bytes | None) -> Iterator[Change]:
    if old is None or new is None or old == new:
        return
    side = DiffSide(project, project.loader.hierarchy_of(UnityFile.new(path), path, ""))
    before, after = (side.comparable(_fields(data, path)) for data in (old, new))
    for steps, was, now in differences(before, after):
        values = {name: side.words(value) for name, value in (("from", was), ("to", now)) if value is not None}
        if steps == ("guid",):
            yield {"change": "guid_changed", **values}
        elif len(steps) > 1 and str(steps[0]).endswith("Importer"):
            name = format_property_path(steps[1:], short=True)
            yield {"change": "changed", "component": steps[0], "property": name, **values}
        else:
            name = format_property_path(steps, short=True)
            yield {"change": "changed", "component": "meta", "property": name, **values}


def _fields(meta: bytes, path: str) -> dict[str, Any]:
    return UnityFile.parse_meta(meta, path).main.read()
