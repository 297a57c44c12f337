"""Merges three versions of a file, and accepts no result with a fault that neither side had.

The documents are merged one by one, and the whole is checked as it would be with ours, and with theirs, in every
conflict. Each new fault widens a conflict or opens one, and the merge runs again.
"""

from collections.abc import Sequence

from unitycli.analysis.merge import markers, rules
from unitycli.analysis.merge.entries import same
from unitycli.analysis.merge.fields import Disputes, FieldMerge, one_sided
from unitycli.analysis.merge.markers import BASE, OURS, THEIRS, Conflict, Hunk, Pieces, Texts
from unitycli.analysis.merge.orders import interleave
from unitycli.analysis.merge.root_order import renumbered, without_root_order
from unitycli.analysis.merge.state_names import namesakes, with_its_parts
from unitycli.analysis.merge.structure import (
    Fault,
    Links,
    Structure,
    added_together,
    exclude_each_other,
)
from unitycli.analysis.merge.versions import Spelling, Unmergeable, Version, decode, has_markers, header_and_body

_SIDES = ("the base", "our version", "their version")
_MARKED_BASE = "(The base has conflict markers.)\n"
_MAX_ATTEMPTS = 12


class Merged:
    """`data` is the file to write, with markers if `pieces` has hunks."""

    def __init__(
        self, data: bytes, pieces: Pieces, versions: Sequence[Version] = (), twins: Sequence[int] = ()
    ) -> None:
        self.data = data
        self.pieces = pieces
        self.versions = versions  # none if the file did not have to be parsed, or could not be
        self.twins = twins  # components of a kind that the other side added to the same GameObject too


def merge(base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """Merges a file. It raises `Unmergeable` for one that cannot even hold conflict markers, such as a binary one."""
    if ours in (base, theirs) or theirs == base:
        return Merged(theirs if ours == base else ours, [])
    texts = [_text(data, side) for side, data in enumerate((base, ours, theirs))]
    spellings = [Spelling.of(data).traits for data in (base or ours, ours, theirs)]
    spelling = Spelling(*(mine if mine != old else yours for old, mine, yours in zip(*spellings, strict=True)))
    twins: Sequence[int] = ()
    versions: Sequence[Version] = ()
    if (text := one_sided(*texts)) is not None:
        pieces: Pieces = [text]
    else:
        try:
            versions = versions_of(texts)
            file_merge = FileMerge(versions)
            pieces, twins = file_merge.run(), file_merge.twins
        except (Unmergeable, RecursionError) as error:
            cause = str(error) if isinstance(error, Unmergeable) else "its values are nested too deeply"
            pieces = [Hunk(Conflict("file", 0, cause), (texts[BASE], texts[OURS], texts[THEIRS]))]
    for number, conflict in enumerate(markers.hunks_by_conflict(pieces), 1):
        conflict.number = number
    return Merged(spelling.encode(markers.write(pieces)), pieces, versions, twins)


def _text(data: bytes, side: int) -> str:
    try:
        text = decode(data)
        if not has_markers(text):
            return text
        if side != BASE:
            raise Unmergeable("it has conflict markers")
        # Where there are several bases, Git has merged them through this driver first. Of a base with other
        # markers nothing is certain, so the sides get one that is no Unity file, and conflict as a whole.
        return markers.taking(BASE, markers.read(text)) if markers.OWN_MARKER in text else _MARKED_BASE
    except Unmergeable as cause:
        raise Unmergeable(_SIDES[side] + str(cause).removeprefix("it")) from None


def versions_of(texts: Sequence[str]) -> list[Version]:
    """Parses the base, which is empty if both sides added the file, and the two sides."""
    versions = []
    for side, text in enumerate(texts):
        try:
            versions.append(Version.parse(text) if text or side != BASE else Version("", {}))
        except Unmergeable as cause:
            raise Unmergeable(_SIDES[side] + str(cause).removeprefix("it")) from None
    if bool(versions[OURS].preamble) != bool(versions[THEIRS].preamble):
        raise Unmergeable("only one version is a .meta file")
    return versions


class FileMerge:
    def __init__(self, versions: Sequence[Version]) -> None:
        self._versions = versions
        self._known: dict[str, Links] = {}
        self._sides = [Structure(each.documents, self._known) for each in versions]
        self._disputes = Disputes()
        # Documents that are taken whole from one side, with the conflict that decides from which.
        self._whole: dict[int, Conflict] = {}
        self._undisputed: dict[int, Pieces] = {}  # merged documents, for the next attempt
        self._tops: dict[int, dict[int, list[int]]] = {}
        self.twins: list[int] = []

    def run(self) -> Pieces:
        base, ours, theirs = (each.documents for each in self._versions)
        for deleter, kept, other in ((OURS, theirs, ours), (THEIRS, ours, theirs)):
            for file_id in sorted(base.keys() & kept.keys() - other.keys()):
                if base[file_id] != kept[file_id] and not _same_object(base[file_id], kept[file_id]):
                    self._dispute_deletion(file_id, deleter, None)
        preamble = one_sided(*(each.preamble for each in self._versions)) or self._versions[OURS].preamble
        for _ in range(_MAX_ATTEMPTS):
            merged = {file_id: self._document(file_id) for file_id in ours | theirs}
            merged = {file_id: merged[file_id] for file_id in self._order({key for key in merged if any(merged[key])})}
            is_clean = not any(isinstance(piece, Hunk) for pieces in merged.values() for piece in pieces)
            faults: set[Fault] = set()
            for side in (OURS,) if is_clean else (OURS, THEIRS):
                texts = ((file_id, _taking(side, pieces)) for file_id, pieces in merged.items())
                documents, found = self.finish({file_id: text for file_id, text in texts if text})
                faults |= {each for each in found if each[0] != "order" or not self._is_reordered(each)}
            if not faults and is_clean:
                return [preamble, *documents.values()]
            if not faults:
                return [preamble, *(piece for pieces in merged.values() for piece in pieces if piece)]
            self._widen(faults)
        raise Unmergeable("no blend of the two versions keeps its objects linked")

    def finish(self, documents: dict[int, str]) -> tuple[dict[int, str], set[Fault]]:
        """Numbers the siblings in a result, and returns it with the faults that neither side had."""
        merged = Structure(documents, self._known)
        _, ours, theirs = self._sides
        numbered, faults = renumbered(merged, self._sides)
        if merged.faults:
            faults |= merged.faults - ours.faults - theirs.faults
        if pairs := set(namesakes(merged)):
            faults |= {("name", *pair) for pair in pairs.difference(namesakes(ours), namesakes(theirs))}
        self.twins = []
        for one, other in added_together(merged, ours, theirs):
            if exclude_each_other(merged, one, other):
                faults.add(("clash", one, other))
            elif len({(merged.links[each].class_id, merged.script(each)) for each in (one, other)}) == 1:
                self.twins.append(other)
        return documents | numbered, faults

    def _order(self, kept: set[int]) -> list[int]:
        base, ours, theirs = self._versions
        if ours.is_sorted and theirs.is_sorted:
            return sorted(kept)
        if list(ours.documents) == list(base.documents):
            ours, theirs = theirs, ours
        return interleave(list(ours.documents), list(theirs.documents), kept)

    def _document(self, file_id: int) -> Pieces:
        base, ours, theirs = [each.documents.get(file_id, "") for each in self._versions]
        if conflict := self._whole.get(file_id) or self._disputes.deleted.get(file_id):
            return [ours] if ours == theirs else [Hunk(conflict, (base, ours, theirs))]
        if base and not (ours and theirs):
            return []
        if self._is_disputed(file_id):
            return self._blend(file_id, (base, ours, theirs), is_disputed=True)
        if file_id not in self._undisputed:
            self._undisputed[file_id] = self._blend(file_id, (base, ours, theirs), is_disputed=False)
        return self._undisputed[file_id]

    def _is_disputed(self, file_id: int) -> bool:
        disputes = self._disputes
        if not (disputes.deleted or disputes.moved or disputes.reordered):
            return False
        versions = (self._sides[OURS].links.get(file_id), self._sides[THEIRS].links.get(file_id))
        return any(disputes.touch(file_id, links.uses) for links in versions if links)

    def _blend(self, file_id: int, texts: Texts, *, is_disputed: bool) -> Pieces:
        base, ours, theirs = texts
        text = one_sided(base, ours, theirs)
        if text is not None and not is_disputed:
            return [text]
        if not (ours and theirs):
            texts = (ours or theirs,) * 3
        headers, bodies = map(list, zip(*map(header_and_body, texts), strict=True))
        if headers[BASE] != headers[OURS]:
            bodies[BASE] = ""
        are_different_things = headers[OURS] != headers[THEIRS] or (
            not bodies[BASE]
            and ours
            and theirs
            and self._sides[OURS].script(file_id) != self._sides[THEIRS].script(file_id)
        )
        if not (are_different_things or bodies[OURS].startswith(rules.INDIVISIBLE)):
            return markers.joined([headers[OURS], *FieldMerge(file_id, self._disputes).body(bodies)])
        if text is not None:
            return [text]
        if _same_object(ours, theirs) or _same_object(base, theirs):
            return [ours]
        if _same_object(base, ours):
            return [theirs]
        return [Hunk(Conflict("object", file_id), (base, ours, theirs))]

    def _widen(self, faults: set[Fault]) -> None:
        """Answers each fault with the narrowest conflict that has not been tried. A deletion explains most others."""
        disputes = self._disputes
        base, ours, theirs = (each.documents for each in self._versions)
        before = len(disputes.deleted), len(disputes.moved)
        for _, user, target in sorted(fault for fault in faults if fault[0] == "dangling"):
            if target in base and (target in ours) != (target in theirs):
                self._dispute_deletion(target, THEIRS if target in ours else OURS, self._conflict_about(user))
        if len(disputes.deleted) == before[0]:
            for _, child, parent in sorted(fault for fault in faults if fault[0] in ("parent", "cycle")):
                if child in ours and child in theirs:
                    self._dispute_parent(child, parent)
        if (len(disputes.deleted), len(disputes.moved)) != before:
            return
        order = next(iter(disputes.reordered.values()), None)
        for kind, one, other in sorted(faults):
            involved = [one] if kind == "managed" else [one, other]
            if kind == "order":
                order = order or Conflict("reordered", one, rules.ROOT_ORDER)
                disputes.reordered |= {each: order for each in involved if each not in disputes.reordered}
                continue
            conflict = next(filter(None, map(self._conflict_about, involved)), None) or Conflict("object", one)
            if kind == "clash":
                # Each side keeps its own, and the GameObject's list follows as it does for a deletion.
                self._dispute_rivals(involved, conflict)
            elif kind == "name" and all((each in ours) != (each in theirs) for each in involved):
                for each in involved:
                    side = OURS if each in ours else THEIRS
                    parts = with_its_parts(self._sides[side], self._sides[OURS + THEIRS - side], each)
                    self._dispute_rivals(parts, conflict)
            else:
                self._whole |= {each: conflict for each in involved if each not in self._whole}

    def _is_reordered(self, fault: Fault) -> bool:
        return all(each in self._disputes.reordered for each in fault[1:])

    def _conflict_about(self, file_id: int) -> Conflict | None:
        return self._whole.get(file_id) or self._disputes.deleted.get(file_id) or self._disputes.moved.get(file_id)

    def _dispute_rivals(self, components: list[int], conflict: Conflict) -> None:
        for file_id in components:
            self._disputes.deleted.setdefault(file_id, conflict)
            self._disputes.lacking.setdefault(file_id, THEIRS if file_id in self._sides[OURS].documents else OURS)

    def _dispute_parent(self, child: int, parent: int) -> None:
        """Opens a conflict about where an object is, or joins the one about any parent that it has."""
        parents = [side.node(side.links[child].parent) for side in self._sides[OURS:]]
        known = (self._conflict_about(each) for each in (child, parent, *parents))
        conflict = next(filter(None, known), None) or Conflict("moved", child)
        for side in self._sides[OURS:]:
            # A parent lists a prefab instance by a stripped Transform.
            listed = side.links[side.links[child].parent].listed if side.links[child].parent in side.links else []
            for file_id in (child, *(each for each in listed if side.node(each) == child)):
                self._disputes.moved.setdefault(file_id, conflict)

    def _dispute_deletion(self, file_id: int, deleter: int, conflict: Conflict | None) -> None:
        """Opens a conflict about all that was deleted together with a document, and all that was added to that."""
        if file_id in self._disputes.deleted:
            return
        if deleter not in self._tops:
            self._tops[deleter] = self._deleted_families(deleter)
        top, *_ = family = self._tops[deleter][file_id]
        conflict = conflict or Conflict("deleted", top)
        self._disputes.deleted |= dict.fromkeys(family, conflict)
        self._disputes.lacking |= dict.fromkeys(family, deleter)

    def _deleted_families(self, deleter: int) -> dict[int, list[int]]:
        """Groups the documents that one side lacks under the topmost deleted object that owns them, which is first."""
        keeper, base = self._sides[OURS + THEIRS - deleter], self._sides[BASE].documents
        lacking = keeper.documents.keys() - self._sides[deleter].documents.keys()
        tops: dict[int, int] = {}
        for start in sorted(lacking):
            chain: dict[int, None] = {}
            file_id = start
            while file_id in lacking and file_id not in tops and file_id not in chain:
                chain[file_id] = None
                file_id = keeper.owner(file_id)
            top = tops.get(file_id, 0)
            for each in reversed(chain):
                tops[each] = top = top or (each if each in base else 0)
        families = {top: [top] for top in tops.values() if top}
        for file_id, top in tops.items():
            if top and top != file_id:
                families[top].append(file_id)
        return {file_id: families[top] for file_id, top in tops.items() if top}


def _taking(side: int, pieces: Pieces) -> str:
    if len(pieces) > 1:
        return markers.taking(side, pieces)
    return pieces[0] if isinstance(pieces[0], str) else pieces[0].texts[side]


def _same_object(first: str, second: str) -> bool:
    """Compares two documents by value. An index among siblings changes with them, so it does not count."""
    (header, body), (other_header, other_body) = (header_and_body(without_root_order(each)) for each in (first, second))
    return header == other_header and same(body, other_body)
