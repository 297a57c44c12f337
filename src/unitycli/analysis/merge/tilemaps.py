"""Merges a Tilemap cell by cell.

A cell holds indices into arrays whose entries count their cells. Each side fills those arrays by itself, so the same
index can mean another tile on each. Cells are compared by what they point to, and the arrays are built again.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from unitycli.analysis.merge.entries import block_of, child, key_of, value_of
from unitycli.analysis.merge.markers import BASE, OURS, THEIRS, Conflict, Hunk, Pieces, Texts
from unitycli.analysis.merge.versions import header_and_body
from unitycli.formats.lazy_regex import lazy_regex

CLASS = "Tilemap"
_TILES, _ANIMATED, _ORIGIN, _SIZE = "m_Tiles", "m_AnimatedTiles", "m_Origin", "m_Size"
# A cell's field -> the array that it points into.
_ARRAYS = {
    "m_TileIndex": "m_TileAssetArray",
    "m_TileSpriteIndex": "m_TileSpriteArray",
    "m_TileMatrixIndex": "m_TileMatrixArray",
    "m_TileColorIndex": "m_TileColorArray",
    "m_TileObjectToInstantiateIndex": "m_TileObjectToInstantiateArray",
}
FIELDS = (_TILES, _ANIMATED, *_ARRAYS.values(), _ORIGIN, _SIZE)
_VECTOR = lazy_regex(r"\{x: (-?\d{1,10}), y: (-?\d{1,10}), z: (-?\d{1,10})\}")
_INDEX = lazy_regex(rf"({'|'.join(_ARRAYS)}): (\d{{1,10}})\b")
_COUNT = lazy_regex(r"m_RefCount: \d+")
_REFERENCE = lazy_regex(r"\{fileID: [^}]*\}")
_MOST_NAMED = 3
_CELLS_AT = f"{_TILES} at "

Place: TypeAlias = tuple[int, int, int]  # y, x and z: the order in which Unity saves cells
Entry: TypeAlias = tuple[str, Hashable]  # an array's name, and a value in it


class _Content(NamedTuple):
    """What is in a cell. `text` has `{}` for the index of each of the `entries`."""

    text: str
    entries: tuple[Entry, ...]
    animation: str


class _UnknownLayout(Exception):
    pass


def _items(entry: str) -> list[str]:
    block = block_of(entry) if entry else None
    if entry and (block is None or (block.children and not block.is_list)):
        raise _UnknownLayout
    return block.children if block else []


def _vector(text: str) -> tuple[int, int, int]:
    if not (found := _VECTOR.search(text)):
        raise _UnknownLayout
    return int(found[1]), int(found[2]), int(found[3])


def _by_place(entry: str) -> dict[Place, str]:
    """Gives the items of a list of cells, each without its first line, which has the place."""
    cells = {}
    for item in _items(entry):
        first, _, rest = item.partition("\n")
        x, y, z = _vector(first)
        cells[y, x, z] = rest
    return cells


class _Side:
    def __init__(self, fields: dict[str, str]) -> None:
        self.arrays = {name: _items(fields.get(name, "")) for name in _ARRAYS.values()}
        self.values = {name: [value_of(child(each, "m_Data")) for each in items] for name, items in self.arrays.items()}
        tiles, animated = _by_place(fields.get(_TILES, "")), _by_place(fields.get(_ANIMATED, ""))
        if not animated.keys() <= tiles.keys():
            raise _UnknownLayout
        resolved = {text: self._resolved(text) for text in set(tiles.values())}
        self.cells = {place: _Content(*resolved[text], animated.get(place, "")) for place, text in tiles.items()}
        self.origin, self.size = _vector(fields.get(_ORIGIN, "")), _vector(fields.get(_SIZE, ""))

    def _resolved(self, text: str) -> tuple[str, tuple[Entry, ...]]:
        text, entries = text.replace("{", "{{").replace("}", "}}"), []
        for field, index in _INDEX.findall(text):
            values = self.values[_ARRAYS[field]]
            if int(index) < len(values):  # A larger one stands for none.
                entries.append((_ARRAYS[field], values[int(index)]))
                text = text.replace(f"{field}: {index}\n", f"{field}: {{}}\n", 1)
        return text, tuple(entries)


def merged_fields(file_id: int, fields: Sequence[dict[str, str]]) -> dict[str, Pieces]:
    """Merges `FIELDS` if both sides changed them. The cells that they changed differently are one conflict."""
    versions = [[side.get(name, "") for name in FIELDS] for side in fields]
    if versions[OURS] in (versions[BASE], versions[THEIRS]) or versions[THEIRS] == versions[BASE]:
        return {}
    try:
        return _merged(file_id, [_Side(each) for each in fields])
    except _UnknownLayout:
        conflict = Conflict("changed", file_id, _TILES)
        return {
            name: [_piece(conflict, texts)] for name, texts in zip(FIELDS, zip(*versions, strict=True), strict=True)
        }


def disputed_tiles(conflict: Conflict, hunks: list[Hunk], document: str) -> list[str] | None:
    """Gives the tiles that one version has in the cells of a conflict, or None if it is not about cells."""
    block = block_of(header_and_body(document)[1]) if document and conflict.property.startswith(_CELLS_AT) else None
    if block is None:
        return None
    firsts = (text for text in (max(each.texts) for each in hunks) if text.startswith("  - first:"))
    try:
        cells = _Side({key_of(each): each for each in block.children}).cells
        contents = [cells.get((y, x, z)) for x, y, z in dict.fromkeys(map(_vector, firsts))]
    except _UnknownLayout:
        return None
    return [str(each.entries[0][1]) if each and each.entries else "empty" for each in contents]


def _piece(conflict: Conflict, texts: Sequence[str]) -> str | Hunk:
    three: Texts = texts[BASE], texts[OURS], texts[THEIRS]
    return texts[OURS] if len(set(three)) == 1 else Hunk(conflict, three)


def _merged(file_id: int, sides: list[_Side]) -> dict[str, Pieces]:
    # The cells as they would be with the base, with ours, and with theirs in the conflict.
    results: list[dict[Place, _Content]] = [{}, {}, {}]
    places, disputed = sorted({place for side in sides for place in side.cells}), []
    for place in places:
        base, ours, theirs = contents = [side.cells.get(place) for side in sides]
        if ours in (base, theirs) or theirs == base:
            contents = [theirs if ours == base else ours] * 3
        else:
            disputed.append(f"{place[1]},{place[0]}")
        for result, content in zip(results, contents, strict=True):
            if content:
                result[place] = content
    more = f" and {len(disputed) - _MOST_NAMED} more" if len(disputed) > _MOST_NAMED else ""
    conflict = Conflict("changed", file_id, f"{_CELLS_AT}{' '.join(disputed[:_MOST_NAMED])}{more}")
    counts = [Counter(entry for content in result.values() for entry in content.entries) for result in results]
    used = {entry for each in counts for entry in each}
    indices: dict[Entry, int] = {}
    rows: dict[str, list[Sequence[str]]] = {}
    for name in _ARRAYS.values():
        slots = _slots(name, sides, used)
        indices |= {entry: index for index, (entry, _) in enumerate(slots) if entry}
        rows[name] = [[_counted(text, each[entry] if entry else 0) for each in counts] for entry, text in slots]
    rows[_TILES], rows[_ANIMATED] = [], []
    for place in places:
        first = f"  - first: {{x: {place[1]}, y: {place[0]}, z: {place[2]}}}\n"
        cells = [result.get(place) for result in results]
        rows[_TILES].append([first + c.text.format(*map(indices.get, c.entries)) if c else "" for c in cells])
        rows[_ANIMATED].append([first + c.animation if c and c.animation else "" for c in cells])
    return {name: _list(name, items, conflict) for name, items in rows.items()} | _bounds(sides[OURS:])


def _slots(name: str, sides: list[_Side], used: set[Entry]) -> list[tuple[Entry | None, str]]:
    """Lays out an array. A value keeps its index in the base, or else that on its side, where that is free."""
    offers = sorted(
        (
            (side is not sides[BASE], index, _COUNT.sub("m_RefCount: 0", text), (name, value))
            for side in sides
            for index, (text, value) in enumerate(zip(side.arrays[name], side.values[name], strict=True))
        ),
        key=lambda offer: offer[:3],
    )
    slots: dict[int, tuple[Entry | None, str]] = {}
    placed: set[Entry] = set()
    for _, index, text, entry in offers:
        if entry in used and entry not in placed and index not in slots:
            slots[index] = entry, text
            placed.add(entry)
    free = (index for index in count() if index not in slots)
    for _, _, text, entry in offers:
        if entry in used and entry not in placed:
            slots[next(free)] = entry, text
            placed.add(entry)
    for _, index, text, _ in offers:
        slots.setdefault(index, (None, text))
    return [slots[index] for index in range(len(slots))]


def _counted(entry: str, cells: int) -> str:
    """As in Unity, an entry without cells lets go of its asset."""
    return _COUNT.sub(f"m_RefCount: {cells}", entry if cells else _REFERENCE.sub("{fileID: 0}", entry))


def _list(name: str, items: list[Sequence[str]], conflict: Conflict) -> Pieces:
    empty = f"  {name}: {'{}' if name in (_TILES, _ANIMATED) else '[]'}\n"
    head = [f"  {name}:\n" if any(item[side] for item in items) else empty for side in (BASE, OURS, THEIRS)]
    return [piece for texts in (head, *items) if (piece := _piece(conflict, texts))]


def _bounds(sides: list[_Side]) -> dict[str, Pieces]:
    """Gives the box around those of both sides. An empty Tilemap's does not count."""
    sides = [side for side in sides if all(side.size)] or sides
    low = [min(side.origin[axis] for side in sides) for axis in range(3)]
    size = [max(side.origin[axis] + side.size[axis] for side in sides) - low[axis] for axis in range(3)]
    return {name: [f"  {name}: {{x: {x}, y: {y}, z: {z}}}\n"] for name, (x, y, z) in ((_ORIGIN, low), (_SIZE, size))}
