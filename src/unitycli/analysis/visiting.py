"""Goes through many files in bounded memory, and reports progress."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from unitycli.project import Project
from unitycli.storage.file_cache import Parsed

ReportProgress: TypeAlias = Callable[[dict[str, Any]], None]

# What a call keeps about a file that it has only looked at, and about its .meta file.
_FILE_BYTES = 2048


def visit(project: Project, paths: Sequence[str], activity: str, report: ReportProgress) -> Iterator[str]:
    """Yields each path, reports progress, and now and then lets go of the files that were read meanwhile."""
    workspace = project.workspace
    room = workspace.cache.visit_bytes
    baseline, held = Parsed.alive, 0
    visited: list[str] = []
    for done, path in enumerate(paths):
        report({"step": activity, "done": done, "total": len(paths)})
        yield path
        visited.append(path)
        # A file from the cache adds nothing to what is alive, but using it would keep it there.
        held += _FILE_BYTES + workspace.parsed_weight(path)
        if max(Parsed.alive - baseline, held) > room and len(paths) > 1:
            held = _let_go(project, visited, room * 3 // 4)
            baseline, visited = Parsed.alive - held, []
    if len(visited) < len(paths):
        _let_go(project, visited, 0)  # The last of many would only fill the cache.


def _let_go(project: Project, visited: list[str], room: int) -> int:
    """Releases the visited files, and returns the weight of those that stay.

    The files that they were built on stay if there is `room`, because the next files will need them too.
    """
    for path in visited:
        project.workspace.release(path)
    return project.workspace.release_beyond(room)
