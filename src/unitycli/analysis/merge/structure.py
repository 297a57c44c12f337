"""Reads how the documents of a file hang together, and finds where they do not."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import TypeAlias

from unitycli.analysis.merge.entries import LOCAL_REFERENCE
from unitycli.formats.lazy_regex import lazy_regex

# A kind, and the fileIDs that it is about. For `dangling` they are the user and what it lacks.
Fault: TypeAlias = tuple[str, int, int]
FAULTS = {
    "dangling": "&{} refers to &{}, which is not there",
    "parent": "&{} and &{} disagree on whether the first is a child of the second",
    "component": "&{} and &{} disagree on whether the first is a component of the second",
    "cycle": "&{} is its own ancestor, by way of &{}",
    "managed": "&{} lacks its managed reference {}",
    "clash": "&{} and &{} cannot be on one GameObject",
    "name": "&{} and &{} have one name in one state machine",
    "order": "both sides reordered &{} and its sibling &{}",
}

_ID = r"\{fileID: (-?\d+)\}"
_LINK = lazy_regex(rf"\n  (m_GameObject|m_Father|m_PrefabInstance|  m_TransformParent): {_ID}")
_LIST = lazy_regex(r"\n  (?:m_Children|m_Component|m_Roots):((?:\n  - .*)*)")
_SCRIPT = lazy_regex(r"\n  m_Script: \{fileID: (-?\d+),\s+guid: (\w+)")
_MANAGED_USE = lazy_regex(r"[ {]rid: (\d+)\b(?!\n +type: \{class)")
_MANAGED = lazy_regex(r"- rid: (\d+)\n +type: \{class")
GAME_OBJECT, TRANSFORMS, INSTANCE, SCENE_ROOTS, MONO_BEHAVIOUR = 1, (4, 224), 1001, 1660057539, 114


class Links:
    """What one document says of its place. A link that it lacks is 0."""

    __slots__ = ("class_id", "game_object", "instance", "is_stripped", "listed", "parent", "unknown_rids", "uses")

    def __init__(self, document: str) -> None:
        header = document[: document.index("\n")]
        self.class_id = int(header[7 : header.index(" &")]) if header.startswith("---") else 0
        self.is_stripped = header.rstrip().endswith("stripped")
        found = dict(reversed(_LINK.findall(document)))
        has_parent = self.class_id in TRANSFORMS or self.class_id == INSTANCE
        self.parent = int(found.get("m_Father") or found.get("  m_TransformParent", 0)) if has_parent else 0
        self.game_object = int(found.get("m_GameObject", 0))
        self.instance = int(found.get("m_PrefabInstance", 0)) if self.is_stripped else 0
        self.uses = set(map(int, LOCAL_REFERENCE.findall(document)))
        self.unknown_rids: set[str] = set()
        if "\n    RefIds:" in document:
            self.unknown_rids = set(_MANAGED_USE.findall(document)).difference(_MANAGED.findall(document))
        listed = _LIST.search(document) if self.class_id in (GAME_OBJECT, SCENE_ROOTS, *TRANSFORMS) else None
        # The children, the components or the scene's roots.
        self.listed = [int(each) for each in LOCAL_REFERENCE.findall(listed[1])] if listed else []


class Structure:
    """The links of one version's documents. `known` is shared by the versions, which have most documents in common."""

    def __init__(self, documents: dict[int, str], known: dict[str, Links]) -> None:
        self.documents = documents
        self._known = known

    @cached_property
    def links(self) -> dict[int, Links]:
        known = self._known
        return {key: known.get(text) or known.setdefault(text, Links(text)) for key, text in self.documents.items()}

    def of(self, file_id: int) -> Links | None:
        """Reads one document's links, for a caller that needs few of them."""
        text = self.documents.get(file_id)
        return self._known.get(text) or self._known.setdefault(text, Links(text)) if text else None

    def node(self, file_id: int) -> int:
        """Returns the document that has an object's parent: for a part of a prefab instance, the instance."""
        links = self.links.get(file_id)
        return links.instance or file_id if links else file_id

    def owner(self, file_id: int) -> int:
        """Returns the document that this one is deleted with, or 0."""
        links = self.of(file_id)
        if links is None:
            return 0
        if links.class_id == GAME_OBJECT and links.listed:
            return next((each.parent for each in map(self.of, links.listed) if each), 0)
        return links.instance or links.game_object or links.parent

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The Transforms and prefab instances under each parent, by what they say themselves. The roots are under 0."""
        found: dict[int, list[int]] = {}
        for file_id, links in self.links.items():
            if not links.is_stripped and (links.class_id in TRANSFORMS or links.class_id == INSTANCE):
                found.setdefault(links.parent, []).append(file_id)
        return found

    @cached_property
    def components(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for file_id, links in self.links.items():
            if links.game_object and not links.is_stripped:
                found.setdefault(links.game_object, []).append(file_id)
        return found

    @cached_property
    def faults(self) -> set[Fault]:
        return {*self._dangling(), *self._disagreements(), *self._cycles()}

    def _dangling(self) -> Iterator[Fault]:
        present = {*self.documents}
        for file_id, links in self.links.items():
            if not links.uses <= present:
                yield from (("dangling", file_id, target) for target in links.uses - present)
            for rid in links.unknown_rids:
                yield "managed", file_id, int(rid)

    def _disagreements(self) -> Iterator[Fault]:
        for file_id, links in self.links.items():
            if links.is_stripped:
                continue
            if links.class_id == GAME_OBJECT:
                kind, listed, claiming = "component", links.listed, self.components.get(file_id, [])
            elif links.class_id in TRANSFORMS or links.class_id == SCENE_ROOTS:
                claiming = self.children.get(0 if links.class_id == SCENE_ROOTS else file_id, [])
                kind, listed = "parent", [self.node(each) for each in links.listed]
            else:
                continue
            if listed != claiming:
                yield from ((kind, each, file_id) for each in set(listed) ^ set(claiming) if each in self.links)
                if len(set(listed)) < len(listed):
                    yield from ((kind, each, file_id) for each in listed if listed.count(each) > 1)

    def _cycles(self) -> Iterator[Fault]:
        reached_from: dict[int, int] = {}
        for start in (each for children in self.children.values() for each in children):
            node = start
            while node in self.links and node not in reached_from:
                reached_from[node] = start
                node = self.node(self.links[node].parent)
            if reached_from.get(node) == start:
                yield from self._ring(node)

    def _ring(self, start: int) -> Iterator[Fault]:
        node = start
        while True:
            parent = self.node(self.links[node].parent)
            yield "cycle", node, parent
            if (node := parent) == start:
                return

    def script(self, file_id: int) -> tuple[str, int]:
        """Returns the GUID and the fileID of a document's script. The GUID is empty if it has none."""
        found = _SCRIPT.search(self.documents[file_id])
        return (found[2], int(found[1])) if found else ("", 0)


def added_together(merged: Structure, ours: Structure, theirs: Structure) -> Iterator[tuple[int, int]]:
    """Yields the pairs of components that are on one GameObject only since the merge."""
    only_ours = ours.documents.keys() - theirs.documents.keys()
    only_theirs = theirs.documents.keys() - ours.documents.keys()
    for components in merged.components.values() if only_ours and only_theirs else ():
        if not (only_ours.isdisjoint(components) or only_theirs.isdisjoint(components)):
            for one, other in combinations(sorted(components), 2):
                if {one, other} & only_ours and {one, other} & only_theirs:
                    yield one, other


def exclude_each_other(merged: Structure, one: int, other: int) -> bool:
    """Says whether Unity refuses two components on one GameObject. Of a project's own scripts nothing is known."""
    from unitycli.engine import catalog

    described = []
    for file_id in (one, other):
        class_id = merged.links[file_id].class_id
        is_script = class_id == MONO_BEHAVIOUR
        entry = catalog.package_script(*merged.script(file_id)) if is_script else catalog.engine_class(class_id)
        described.append(catalog.describe(entry, catalog.LATEST) if entry else None)
    first, second = described
    if not (first and second):
        return False
    return any(map(second.is_a, first.excludes)) or any(map(first.is_a, second.excludes))
