"""Points every use of one asset at another: all of them, or none."""

import re
from collections import deque
from typing import Any

from unitycli.analysis.guid_search import lines_with, pattern_of
from unitycli.analysis.index import ProjectIndex
from unitycli.analysis.instance_fields import is_instance_bookkeeping
from unitycli.analysis.object_locations import Locations
from unitycli.analysis.own_files import is_structured, is_writable
from unitycli.analysis.references.counterparts import Counterparts
from unitycli.analysis.references.links import guid_users
from unitycli.analysis.references.usage import occurrences
from unitycli.analysis.uses.finding import FACTS
from unitycli.engine.asset_types import extension_of
from unitycli.engine.prefabs import nested_id
from unitycli.errors import not_allowed
from unitycli.formats.unityyaml import Document, Occurrence, Reference
from unitycli.formats.utf16 import is_utf16

_LISTED = 20
_OCCLUSION_DATA = 363
_BUILD_SETTINGS = "ProjectSettings/EditorBuildSettings.asset"
_ADDRESSABLE = r"\n  - m_GUID: %s\s+m_Address:"


class Retargeting:
    """A plan to point the uses of `guid`, whose asset is `old` or gone, at the asset `new`.

    Making the plan checks everything and changes nothing. Then `counts` has the number of uses in each file that
    `apply` will change, and `skipped` the reason for each file that it will leave.
    """

    def __init__(self, index: ProjectIndex, guid: str, old: str | None, new: str, *, keep_file_ids: bool) -> None:
        project = index.project
        self._project, self._index, self._guid, self._new = project, index, guid, new
        self._new_guid = project.database.guid_of(new)
        self._counterparts = Counterparts(project, old, new, keep_file_ids=keep_file_ids)
        # The fileIDs that change, by the GUID of their asset.
        self._renamed: dict[str, dict[int, int]] = {guid: {}}
        self._unmatched: list[dict[str, Any]] = []
        self.skipped: dict[str, str] = {}
        self.counts: dict[str, int] = {}
        nested = self._nested_in_new()
        for path in guid_users(index, [guid]):
            asset = path.removesuffix(".meta")
            if asset == new or asset in nested:
                self.skipped[path] = "The replacement is built on it, and would come to refer to itself."
            elif not is_writable(project, path):
                self.skipped[path] = "It is in a package that is not embedded."
            elif index.lookup.result(FACTS, path).outline.unsearched:
                self.skipped[path] = "It is saved as binary. Change it in Unity."
            elif is_utf16(project.workspace.head(path, 2)):
                self.skipped[path] = "It is saved as UTF-16. Change it in a text editor."
            elif listing := self._listing_twice(path):
                self.skipped[path] = f"The replacement is in '{listing}' already, and can be listed only once."
            elif asset != old:
                self._examine(path)
        self._refuse_unmatched(old)
        self._follow_nested_ids()

    def _nested_in_new(self) -> set[str]:
        """Returns the prefabs that the replacement is built on, at any depth."""
        if extension_of(self._new) != "prefab":
            return set()
        nested, waiting = set(), [self._project.hierarchy(self._new)]
        while waiting:
            for source in waiting.pop().sources.values():
                if source.hierarchy and source.path not in nested:
                    nested.add(source.path)
                    waiting.append(source.hierarchy)
        return nested

    def _listing_twice(self, path: str) -> str | None:
        """Returns the file that already has the replacement in the kind of list in which `path` has the old asset."""

        def lists(file: str, entry: str, guid: str) -> bool:
            return bool(re.search((entry % guid).encode(), self._project.workspace.read(file) or b"", re.IGNORECASE))

        if path.lower().endswith(".asmdef") or path == _BUILD_SETTINGS:
            entry = r'("GUID:|\n    guid: )%s'
            return path if lists(path, entry, self._guid) and lists(path, entry, self._new_guid) else None
        if extension_of(path) == "asset" and lists(path, _ADDRESSABLE, self._guid):
            others = guid_users(self._index, [self._new_guid])
            return next((other for other in others if lists(other, _ADDRESSABLE, self._new_guid)), None)
        return None

    def _uses(self, document: Document) -> list[Occurrence]:
        """Lists the uses to change. Occlusion data and its scenes hold the GUID that it was baked for, which stays."""
        if document.class_id == _OCCLUSION_DATA:
            return []
        return [found for found in occurrences(document, self._guid) if found.path != ("m_SceneGUID",)]

    def _examine(self, path: str) -> None:
        """Finds a counterpart for each use in a file, and counts the uses if there is anything to change."""
        if not is_structured(self._project, path):
            self.counts[path] = len(list(lines_with(self._project.workspace.read(path) or b"", self._guid)))
            return
        locations = Locations(self._project, path)
        for document in self._project.workspace.parsed(path).file:
            for at, value, line in self._uses(document):
                self.counts.setdefault(path, 0)
                is_bookkeeping = is_instance_bookkeeping(document, at)
                if not is_bookkeeping:
                    self.counts[path] += 1
                if not isinstance(value, Reference):
                    continue
                counterpart = self._counterparts.of(value.file_id)
                if counterpart is not None:
                    self._renamed[self._guid][value.file_id] = counterpart
                elif not (is_bookkeeping and self._counterparts.is_stale(value.file_id)):
                    location = locations.describe(document, at) if len(self._unmatched) < _LISTED else {}
                    self._unmatched.append({"file": path, "line": line, **location, "fileID": str(value.file_id)})

    def _refuse_unmatched(self, old: str | None) -> None:
        if self._unmatched:
            first = self._unmatched[0]
            raise not_allowed(
                f"'{self._new}' has no object that is known to stand for the one that {len(self._unmatched)} "
                f"reference(s) name in '{old or self._guid}', the first at {first['file']}:{first['line']}. Nothing "
                "was changed. Choose an asset of the same type and structure or, if it is a copy with the same "
                "fileIDs, pass `keep_file_ids`.",
                unmatched=self._unmatched[:_LISTED],
            )

    def _follow_nested_ids(self) -> None:
        """Finds the fileIDs that change in outer prefabs, and the files that use those.

        A prefab's ids for the objects of an instance derive from the ids in the source.
        """
        self._renamed[self._guid] |= self._counterparts.all()
        waiting = deque([self._guid])
        while waiting:
            guid = waiting.popleft()
            changed = {before: after for before, after in self._renamed[guid].items() if before != after}
            if not changed:
                continue
            for path in guid_users(self._index, [guid]):
                if guid == self._guid and path not in self.counts:
                    continue
                if guid != self._guid and self._mentions(path, guid, changed):
                    self.counts.setdefault(path, 0)
                if extension_of(path) == "prefab" and (outer := self._derived_ids(path, guid, changed)):
                    own_guid = self._project.database.guid_of(path)
                    self._renamed.setdefault(own_guid, {}).update(outer)
                    waiting.append(own_guid)

    def _mentions(self, path: str, guid: str, file_ids: dict[int, int]) -> bool:
        if not is_structured(self._project, path):
            return False
        documents = self._project.workspace.parsed(path).file
        return any(found.value.file_id in file_ids for each in documents for found in each.references(guid))

    def _derived_ids(self, path: str, guid: str, changed: dict[int, int]) -> dict[int, int]:
        """Returns the fileIDs that change in the prefab at `path` when those of its source `guid` do."""
        derived = {}
        for instance_id, instance in self._project.hierarchy(path).instances.items():
            if instance.guid != guid:
                continue
            for before, after in changed.items():
                member = instance.member(before)
                # An object that has a stripped document keeps that document's fileID.
                if member and member.document is None:
                    derived[member.file_id] = nested_id(instance_id, after)
        return derived

    def apply(self) -> None:
        """Makes the planned changes in the workspace."""
        workspace, pattern = self._project.workspace, pattern_of(self._guid)
        for path in self.counts:
            if not is_structured(self._project, path):
                workspace.write(path, re.sub(pattern.encode(), self._new_guid.encode(), workspace.read(path) or b""))
                continue
            for document in workspace.edit(path).file:
                raw = document.raw.lower()
                if any(guid.encode() in raw for guid in self._renamed):
                    document.remap(self._retargeted)
                    for at, text, _ in self._uses(document):
                        document.set(at, re.sub(pattern, self._new_guid, text))
                        if path == _BUILD_SETTINGS and at[0] == "m_Scenes":
                            document.set((*at[:-1], "path"), self._new)

    def _retargeted(self, reference: Reference) -> Reference:
        file_id = self._renamed.get(reference.guid, {}).get(reference.file_id, reference.file_id)
        if reference.guid == self._guid:
            return Reference(file_id, self._new_guid, self._counterparts.type)
        return reference._replace(file_id=file_id)
