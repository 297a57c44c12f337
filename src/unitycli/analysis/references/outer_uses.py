"""Finds the other files that need certain objects of a prefab."""

import re
from collections import deque
from collections.abc import Collection

from unitycli.analysis.references.links import guid_users
from unitycli.analysis.uses.finding import project_index
from unitycli.analysis.visiting import ReportProgress, visit
from unitycli.engine.values import ObjectId
from unitycli.errors import ToolError
from unitycli.project import Project, with_subtrees

_REMOVAL_LIST = rb"m_Removed(?:Components|GameObjects):(?:\s+- \{[^}]*\})+"
_MENTION = rb"\{fileID: (-?\d+),\s+guid: %s[^}]*\}(\s+propertyPath:)?"


def file_ids_under(project: Project, prefab: str, ids: Collection[ObjectId]) -> set[int]:
    """Returns the fileIDs by which other files know these objects, and all that is under them."""
    objects = filter(None, map(project.hierarchy(prefab).by_id, ids))
    return {part.file_id for part in with_subtrees(objects)}


def files_that_need(
    project: Project, prefab: str, wanted: set[int], report: ReportProgress, *, overrides: bool = False
) -> list[str]:
    """Lists the files that point at the objects or add to them, through any number of instances.

    An override or a removal loses nothing when its object goes, so it counts only with `overrides`.
    """
    index, needing = project_index(project, report), set()
    waiting = deque([(project.database.guid_of(prefab), wanted)])
    seen: set[tuple[str, int]] = set()
    while waiting:
        guid, file_ids = waiting.popleft()
        file_ids = {file_id for file_id in file_ids if (guid, file_id) not in seen}
        seen.update((guid, file_id) for file_id in file_ids)
        users = guid_users(index, [guid]) if guid and file_ids else []
        for path in visit(project, users, "Looking for uses", report):
            data = project.workspace.read(path) or b""
            if not overrides:
                data = re.sub(_REMOVAL_LIST, b"", data)
            # A reference to an object of an instance, or an addition to it, goes through a stripped document.
            mentions = re.findall(_MENTION % guid.encode(), data)
            if any(int(file_id) in file_ids and (overrides or not is_override) for file_id, is_override in mentions):
                needing.add(path.removesuffix(".meta"))
            if path.lower().endswith(".prefab"):
                waiting.append((project.database.guid_of(path), _inherited(project, path, guid, file_ids)))
    return sorted(needing - {prefab})


def _inherited(project: Project, path: str, guid: str, file_ids: set[int]) -> set[int]:
    """Returns the fileIDs that these objects of the prefab `guid` have in the prefab at `path`."""
    try:
        instances = [instance for instance in project.hierarchy(path).instances.values() if instance.guid == guid]
    except ToolError:
        return set()
    inherited = set()
    for instance in instances:
        for file_id in file_ids:
            member = instance.member(file_id)
            # Outer files may still use the fileID of an object that the source has lost.
            inherited.add(member.file_id if member else instance.key_of(file_id))
    return inherited
