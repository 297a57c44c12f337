"""Goes through many files in bounded memory, and reports progress."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from unitycli.project import Project
from unitycli.storage.file_cache import FileVersion, Parsed, count_garbage

ReportProgress: TypeAlias = Callable[[dict[str, Any]], None]

_HELD_BYTES = 8 * 2**20
# What a call keeps about a file that it has only looked at, and about its .meta file.
_FILE_BYTES = 2048


def visit(project: Project, paths: Sequence[str], activity: str, report: ReportProgress) -> Iterator[str]:
    """Yields each path, reports progress, and now and then lets go of the files that were read meanwhile."""
    workspace = project.workspace
    baseline, held = Parsed.alive, 0
    visited: list[str] = []
    for done, path in enumerate(paths):
        report({"step": activity, "done": done, "total": len(paths)})
        yield path
        visited.append(path)
        # A file from the cache adds nothing to what is alive, but using it would keep it there.
        held += _FILE_BYTES + _weight(workspace.overlay.entries.get(workspace.layout.place(path)))
        if max(Parsed.alive - baseline, held) > _HELD_BYTES and len(paths) > 1:
            held = _let_go(project, visited, _HELD_BYTES * 3 // 4)
            baseline, visited = Parsed.alive - held, []
    if len(visited) < len(paths):
        _let_go(project, visited, 0)  # The last of many would only fill the cache.
    count_garbage(len(paths))


def _weight(entry: FileVersion | None) -> int:
    return entry.parsed.weight if entry and entry.parsed else 0


def _let_go(project: Project, visited: list[str], room: int) -> int:
    """Releases the visited files, and returns the weight of those that stay.

    The files that they were built on stay if there is `room`, because the next files will need them too.
    """
    workspace = project.workspace
    for path in visited:
        workspace.release(path)
    weight = sum(map(_weight, workspace.overlay.entries.values()))
    is_light = weight < room
    for place, entry in list(workspace.overlay.entries.items()):
        if place.endswith(".meta") or (entry.parsed and not is_light):
            workspace.release(workspace.layout.asset_path(place))
    workspace.overlay.pack_stamps()
    return weight if is_light else 0
