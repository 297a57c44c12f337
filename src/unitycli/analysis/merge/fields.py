"""Merges the three versions of one document, key by key and item by item."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeAlias

from unitycli.analysis.merge import rules, tilemaps
from unitycli.analysis.merge.entries import (
    LOCAL_REFERENCE,
    Block,
    block_of,
    child,
    inline_value,
    key_of,
    numbered,
    same,
    split,
    start_of,
    value_of,
)
from unitycli.analysis.merge.markers import BASE, OURS, THEIRS, Conflict, Hunk, Pieces, Texts, taking
from unitycli.analysis.merge.orders import edits, interleave, is_shifted, merged_order, regions
from unitycli.formats.lazy_regex import lazy_regex

# From the class name down. An item is `[index]` or `[key]`.
Path: TypeAlias = tuple[str, ...]
Lists: TypeAlias = Sequence[list[str]]

_MAX_DEPTH = 100
_PARENT_FIELDS = ("m_Father", "m_TransformParent")
_CHILD_LISTS = ("m_Children", "m_Roots", "m_AddedGameObjects")
_AXES = lazy_regex(r"\{x: ([^,{}\s]+), y: ([^,{}\s]+)(?:, z: ([^,{}\s]+))?\}")


class Disputes:
    """The objects about which a conflict is open. An entry that names one of them is part of that conflict."""

    def __init__(self) -> None:
        self.deleted: dict[int, Conflict] = {}
        self.moved: dict[int, Conflict] = {}
        self.reordered: dict[int, Conflict] = {}  # siblings, whose `m_RootOrder` is disputed
        self.lacking: dict[int, int] = {}  # the side on which each of `deleted` is absent

    def has_place_of(self, file_id: int) -> bool:
        return file_id in self.moved or file_id in self.reordered

    def touch(self, file_id: int, uses: set[int]) -> bool:
        """Says whether a document that refers to `uses` may have a part in a dispute."""
        return self.has_place_of(file_id) or not (uses.isdisjoint(self.deleted) and uses.isdisjoint(self.moved))

    def named_in(self, *texts: str) -> list[int]:
        if not (self.deleted or self.moved):
            return []
        named = (int(each) for text in texts for each in LOCAL_REFERENCE.findall(text))
        return [each for each in named if each in self.deleted or each in self.moved]


def one_sided(base: str, ours: str, theirs: str) -> str | None:
    """Returns the result if the text alone decides it: one side changed nothing, or both did the same."""
    if ours in (base, theirs):
        return theirs
    return ours if theirs == base else None


def _by_value(base: str, ours: str, theirs: str) -> str | None:
    if same(ours, theirs) or same(base, theirs):
        return ours
    return theirs if same(base, ours) else None


def _each(texts: Sequence[str]) -> Texts:
    return texts[BASE], texts[OURS], texts[THEIRS]


class FieldMerge:
    def __init__(self, file_id: int, disputes: Disputes) -> None:
        self._file_id = file_id
        self._disputes = disputes

    def body(self, texts: Sequence[str]) -> Pieces:
        """Merges the entries of a document."""
        return self._mapping([split(text, 0, False) for text in texts], ())

    def _conflict(self, kind: str, path: Path) -> Conflict:
        if len(path) > 1 and path[-2] == rules.OVERRIDES:
            return Conflict(kind, self._file_id, rules.override_parts(path[-1][1:-1])[2])
        steps = (step if step.startswith("[") else f".{step}" for step in path[1:] or path)
        return Conflict(kind, self._file_id, " ".join("".join(steps).removeprefix(".").split()))

    def _entry(self, texts: Texts, path: Path) -> Pieces:
        is_disputed = self._is_disputed(texts)
        if not is_disputed and (text := one_sided(*texts)) is not None:
            return [text]
        if (pieces := self._opened(texts, path, is_disputed)) is not None:
            return pieces
        if is_disputed and (hunk := self._dispute(texts, path)):
            return [hunk]
        text = _by_value(*texts)
        if text is None:
            text = self._settled(texts, path)
        return [Hunk(self._conflict("changed", path), texts) if text is None else text]

    def _is_disputed(self, texts: Sequence[str]) -> bool:
        return self._disputes.has_place_of(self._file_id) or bool(self._disputes.named_in(*texts[OURS:]))

    def _dispute(self, texts: Texts, path: Path) -> Hunk | None:
        """Makes an entry part of the conflict about an object that it names, if it has a part in that."""
        disputes = self._disputes
        named = disputes.named_in(*texts[OURS:])
        if deleted := [each for each in named if each in disputes.deleted]:
            # Where the object is gone, so is what points to it.
            sides = list(texts)
            for file_id in deleted:
                side, reference = disputes.lacking[file_id], f"{{fileID: {file_id}}}"
                is_link = reference in sides[side] and len(path) > 1 and rules.has_keys(path[-2])
                sides[side] = "" if is_link else sides[side].replace(reference, "{fileID: 0}")
            return Hunk(disputes.deleted[deleted[0]], _each(sides))
        if same(texts[OURS], texts[THEIRS]):
            return None
        if self._file_id in disputes.reordered and self._conflict("", path).property == rules.ROOT_ORDER:
            return Hunk(disputes.reordered[self._file_id], texts)
        if path[-1] in _PARENT_FIELDS and self._file_id in disputes.moved:
            return Hunk(disputes.moved[self._file_id], texts)
        if named and len(path) > 1 and path[-2] in _CHILD_LISTS:
            return Hunk(disputes.moved[named[-1]], texts)
        return None

    def _settled(self, texts: Texts, path: Path) -> str | None:
        """Settles a value that both sides changed, where no one's intent is lost by that."""
        base, ours, theirs = texts
        property = self._conflict("", path).property
        name = rules.field_name(property)
        if name in rules.CACHES:
            return max(ours, theirs) if ours and theirs else ""
        if not (ours and theirs):
            return None
        if property == rules.SETTINGS_HASH:
            return min(ours, theirs)
        if len(path) == 3 and path[1] in rules.SYMBOL_SETS:
            return _merged_symbols(texts)
        if rules.differ_by_noise(name, ours, theirs):
            return max(ours, theirs)
        for slight, other in ((ours, theirs), (theirs, ours)):
            if rules.differ_by_noise(name, base, slight) and not rules.differ_by_noise(name, base, other):
                return other
        vectors = [_AXES.fullmatch(inline_value(text)) for text in texts] if name.endswith(rules.VECTORS) else [None]
        if all(vectors):
            axes = [one_sided(*axis) for axis in zip(*(each.groups("") for each in vectors if each), strict=True)]
            if None not in axes:
                members = (f"{letter}: {value}" for letter, value in zip("xyz", axes, strict=True) if value)
                return f"{start_of(ours)}{{{', '.join(members)}}}\n"
        return None

    def _opened(self, texts: Texts, path: Path, is_disputed: bool) -> Pieces | None:
        """Merges what is inside an entry. It returns None if the entry has to be taken as one value."""
        base, ours, theirs = texts
        is_item = path[-1].startswith("[")
        if is_disputed and not (base or is_item or (ours and theirs)):
            # A new entry stays whatever is decided. Only its references depend on that.
            base = ours = theirs = ours or theirs
        if not (ours and theirs) or len(path) > _MAX_DEPTH or path[-2:-1] == (rules.OVERRIDES,):
            return None
        if path[-2:-1] == ("RefIds",) and not same(child(ours, "type"), child(theirs, "type")):
            return None
        blocks = [block_of(text) if text else Block("", [], -1, False) for text in (base, ours, theirs)]
        found = [each for each in blocks if each]
        filled = [each for each in found if each.children]
        if len(found) < 3 or len({(each.column, each.is_list) for each in filled}) != 1:
            return None
        children = [each.children for each in found]
        inner = self._list(children, path, bool(base)) if filled[0].is_list else self._mapping(children, path)
        if inner is None:
            return None
        return _enclosed(filled[-1].head, [piece for piece in inner if piece], filled[0].is_list, (ours, theirs))

    def _mapping(self, children: Lists, path: Path) -> Pieces:
        sides = [dict(zip(numbered([key_of(each) for each in side]), side, strict=True)) for side in children]
        _follow_renames(sides, None)
        members = _members(sides)
        merged = self._bundled(members, rules.field_bundles(list(members)), path, "{}")
        if path == (tilemaps.CLASS,):
            merged |= {
                key: each for key, each in tilemaps.merged_fields(self._file_id, sides).items() if key in members
            }
        for key, texts in members.items():
            if key not in merged:
                merged[key] = self._entry(texts, (*path, key.partition("\n")[0]))
        kept = {key for key, pieces in merged.items() if any(pieces)}
        base, ours, theirs = map(list, sides)
        order = merged_order(base, ours, theirs, kept) or interleave(ours, theirs, kept)
        return [piece for key in order for piece in merged[key]]

    def _list(self, children: Lists, path: Path, has_base: bool) -> Pieces | None:
        keys = [rules.item_keys(path[0], path[-1], side) for side in children]
        keyed = [
            dict(zip(numbered(each), side, strict=True))
            for each, side in zip(keys, children, strict=True)
            if each is not None
        ]
        if len(keyed) == 3:
            return self._keyed(keyed, path)
        return self._positional(children, path) if has_base else None

    def _keyed(self, sides: list[dict[str, str]], path: Path) -> Pieces | None:
        name = path[-1]
        if field := rules.name_field(name):
            _follow_renames(sides, field)
        members = _members(sides)
        bundles = _repeated(list(members))
        if name == rules.OVERRIDES:
            sizes = (key for key in members if key.endswith(".Array.size"))
            changed = {key for key in sizes if len(set(map(value_of, members[key]))) > 1}
            bundles |= rules.override_bundles(list(members), changed)
        merged = self._bundled(members, bundles, path, "[{}]")
        for key, texts in members.items():
            if key not in merged:
                merged[key] = self._entry(texts, (*path, f"[{key}]"))
        if name in rules.UNIQUE and _repeats_field(rules.UNIQUE[name], sides, merged):
            return None
        kept = {key for key, pieces in merged.items() if any(pieces)}
        base, ours, theirs = map(list, sides)
        order = merged_order(base, ours, theirs, kept)
        if not rules.is_ordered(name):
            order = order or interleave(max(ours, theirs), min(ours, theirs), kept)
            rank = {key: rules.sort_key(key) for key in members}.__getitem__
            if all(keys == sorted(keys, key=rank) for keys in (ours, theirs)):
                order.sort(key=rank)
        if order is not None:
            return [piece for key in order for piece in merged[key]]
        mine, yours = (
            [piece for key in interleave(lead, follow, kept) for piece in merged[key]]
            for lead, follow in ((ours, theirs), (theirs, ours))
        )
        texts = "".join(sides[BASE].values()), taking(OURS, mine), taking(THEIRS, yours)
        return [Hunk(self._conflict("reordered", path), texts)]

    def _bundled(
        self, members: dict[str, Texts], bundles: dict[str, list[str]], path: Path, step: str
    ) -> dict[str, Pieces]:
        """Decides the entries that make one value together, where merging each would give a value that nobody wrote."""
        decided: dict[str, Pieces] = {}
        for stem, keys in bundles.items():
            if any(all(members[key][side] == members[key][BASE] for key in keys) for side in (OURS, THEIRS)):
                continue
            leading = {
                key: members[key] for key in keys if rules.field_name(key.rpartition(" ")[2]) not in rules.CACHES
            }
            if all(same(ours, theirs) for _, ours, theirs in leading.values()):
                continue
            side = _prevailing(leading)
            conflict = self._conflict("changed", (*path, step.format(stem)))
            for key in keys:
                texts = members[key]
                if side is None and not same(texts[OURS], texts[THEIRS]):
                    decided[key] = [Hunk(conflict, texts)]
                elif not self._is_disputed(texts):
                    decided[key] = [texts[side or OURS]]
        return decided

    def _positional(self, children: Lists, path: Path) -> Pieces | None:
        if self._disputes.named_in(*children[OURS], *children[THEIRS]) and len(set(map(len, children))) > 1:
            return None
        known = {item: value_of(item) for item in {item for side in children for item in side}}
        base, ours, theirs = values = [[known[item] for item in side] for side in children]
        if base in (ours, theirs) and len(ours) != len(theirs):
            return list(children[THEIRS if base == ours else OURS])
        if len(base) == len(ours) == len(theirs):
            both_changed = base != ours != theirs != base
            if not (both_changed and (is_shifted(base, ours) or is_shifted(base, theirs))):
                return self._in_place(children, path, 0)
        pieces: Pieces = []
        taken: list[Hashable] = []
        for part in regions(len(base), edits(base, ours), edits(base, theirs)):
            items = [side[span] for side, span in zip(children, part, strict=True)]
            old, mine, yours = (side[span] for side, span in zip(values, part, strict=True))
            taker = THEIRS if items[OURS] == items[BASE] else _covering_side(old, mine, yours)
            if taker:
                pieces += items[taker]
                taken += values[taker][part[taker]]
            elif len(old) == len(mine) == len(yours) and not any(each in base for each in (*mine, *yours)):
                pieces += self._in_place(items, path, part[BASE].start)
            else:
                conflict = self._conflict("changed" if old else "inserted", (*path, f"[{part[BASE].start}]"))
                pieces.append(Hunk(conflict, _each(["".join(side) for side in items])))
        # The same item at two places, or a removed item that the other side only moved, is no one's list.
        before, mine_count, yours_count = map(Counter, values)
        for value, count in Counter(taken).items():
            counts = mine_count[value], yours_count[value]
            if count > max(counts) or (count > min(counts) and max(counts) <= before[value]):
                return None
        return pieces

    def _in_place(self, items: Lists, path: Path, start: int) -> Pieces:
        rows = enumerate(zip(*items, strict=True), start)
        return [piece for index, texts in rows for piece in self._entry(_each(texts), (*path, f"[{index}]"))]


def _members(sides: list[dict[str, str]]) -> dict[str, Texts]:
    base, ours, theirs = sides
    return {key: (base.get(key, ""), ours.get(key, ""), theirs.get(key, "")) for key in ours | theirs}


def _repeated(keys: list[str]) -> dict[str, list[str]]:
    """Groups the items that share a key. A side that removes one and a side that repeats it disagree."""
    groups: dict[str, list[str]] = {}
    for key in (each for each in keys if "\n" in each):
        first = key.partition("\n")[0]
        groups.setdefault(first, [first] if first in keys else []).append(key)
    return groups


def _follow_renames(sides: list[dict[str, str]], field: str | None) -> None:
    """Gives an entry that one side only renamed its new name on all sides, so the other side's changes reach it.

    It must have kept its place, and either all its several lines or its name but for case and prefix. The name is
    its key, or else the `field` in it.
    """

    def name_line(entry: str) -> str:
        return child(entry, field).lstrip(" ") if field else entry[: entry.index("\n") + 1]

    for renamer, other in ((OURS, THEIRS), (THEIRS, OURS)):
        base, side = sides[BASE], sides[renamer]
        for old, new in zip(base, side, strict=False):
            # The other side has the old name, or has made the same change of name.
            is_replaced = old not in side and new not in base and (old in sides[other]) != (new in sides[other])
            if not is_replaced or base[old].count("\n") < 3:
                continue
            was, now = name_line(base[old]), name_line(side[new])
            if base[old].replace(was, now, 1) == side[new] or _bare(was) == _bare(now):
                for each in (each for each in (BASE, other) if old in sides[each]):
                    renamed = {old: (new, sides[each][old].replace(was, now, 1))}
                    sides[each] = dict(renamed.get(key, (key, text)) for key, text in sides[each].items())


def _bare(name: str) -> str:
    return name.strip().removeprefix("m_").lstrip("_").lower()


def _covering_side(old: list[Hashable], mine: list[Hashable], yours: list[Hashable]) -> int | None:
    """Finds the side that did all that the other did to a part of a list, and perhaps added more."""
    for side, own, other in ((OURS, mine, yours), (THEIRS, yours, mine)):
        if other == old or (own[: len(other)] == other and len(other) >= len(old)) or own == other:
            return side
    return None


def _merged_symbols(texts: Texts) -> str | None:
    base, ours, theirs = ([each for each in inline_value(text).split(";") if each] for text in texts)
    kept = {each for each in (*ours, *theirs) if each not in base or (each in ours and each in theirs)}
    if not all(each.isidentifier() for each in kept):
        return None
    symbols = dict.fromkeys(interleave(max(ours, theirs), min(ours, theirs), kept))
    return f"{start_of(texts[OURS]).rstrip(' ')} {';'.join(symbols)}\n"


def _prevailing(members: dict[str, Texts]) -> int | None:
    """Finds the side whose version of a bundle holds all that the other side changed in it."""

    def agree(key: str, one: str, other: str) -> bool:
        return same(one, other) or rules.differ_by_noise(rules.field_name(key.rpartition(" ")[2]), one, other)

    fitting = [
        side
        for side, other in ((OURS, THEIRS), (THEIRS, OURS))
        if all(agree(key, each[other], each[BASE]) for key, each in members.items())
        or all(agree(key, each[other], each[side]) for key, each in members.items())
        or all(same(each[other], each[BASE]) or same(each[other], each[side]) for each in members.values())
    ]
    return max(fitting, key=lambda side: sorted(each[side] for each in members.values()), default=None)


def _repeats_field(field: str, sides: list[dict[str, str]], merged: dict[str, Pieces]) -> bool:
    """Says whether items that came from different sides share the value of a field."""
    added = [
        [item for key, item in side.items() if key not in other and any(merged[key])]
        for side, other in (sides[1:], sides[:0:-1])
    ]
    mine, yours = ({value_of(child(item, field)) for item in items} - {None} for items in added)
    return not mine.isdisjoint(yours)


def _enclosed(head: str, inner: Pieces, is_list: bool, sides: tuple[str, str]) -> Pieces | None:
    """Puts merged entries under their key, or behind their dash."""
    if head.endswith("\n"):
        if inner:
            return [head, *inner]
        spelt = (side for side in sides if side.count("\n") == 1)
        return [next(spelt, f"{head[:-1]} {'[]' if is_list else '{}'}\n")]
    first = inner[0] if inner else None
    if isinstance(first, str):
        return [head + first[len(head) :], *inner[1:]]
    if first is None or not all(first.texts[OURS:]):
        return None
    return [Hunk(first.conflict, _each([text and head + text[len(head) :] for text in first.texts])), *inner[1:]]
