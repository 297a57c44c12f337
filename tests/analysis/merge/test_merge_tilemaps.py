"""Two sides that paint one Tilemap. A map is a row of tiles, each a hex digit, with `.` for an empty cell."""

import pytest

from unitycli.analysis.merge import markers
from unitycli.analysis.merge.files import merge
from unitycli.analysis.merge.naming import Names
from unitycli.formats.unityyaml import UnityFile


def tilemap(row):
    """Numbers the tiles in the order in which they first appear, so an index means another tile on each side."""
    tiles = list(dict.fromkeys(row.replace(".", "")))
    cells = "".join(
        f"\n  - first: {{x: {x}, y: 0, z: 0}}\n    second:\n      m_TileIndex: {tiles.index(tile)}\n"
        "      m_TileSpriteIndex: 4294967295\n      m_AllTileFlags: 1"
        for x, tile in enumerate(row)
        if tile != "."
    )
    assets = "".join(
        f"\n  - m_RefCount: {row.count(tile)}\n    m_Data: {{fileID: 11400000, guid: {tile * 32}, type: 2}}"
        for tile in tiles
    )
    return (
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1839735485 &1\nTilemap:\n"
        f"  m_Tiles:{cells or ' {}'}\n  m_AnimatedTiles: {{}}\n  m_TileAssetArray:{assets or ' []'}\n"
        f"  m_TileSpriteArray: []\n  m_Origin: {{x: 0, y: 0, z: 0}}\n  m_Size: {{x: {len(row)}, y: 1, z: 1}}\n"
    ).encode()


def row_in(data):
    """Reads the map back, and checks the counts."""
    document = UnityFile.parse(data).main
    assets, row = document.field("m_TileAssetArray"), ["."] * int(document.field("m_Size")["x"])
    indices = {int(each["first"]["x"]): int(each["second"]["m_TileIndex"]) for each in document.field("m_Tiles")}
    for x, index in indices.items():
        row[x] = assets[index]["m_Data"].guid[0]
    assert [int(each["m_RefCount"]) for each in assets] == [[*indices.values()].count(n) for n in range(len(assets))]
    return "".join(row)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        (".a.", "aa.", ".aa", "aaa"),
        (".a.", "ba.", ".ac", "bac"),
        ("aa.", "bb.", "aaa", "bba"),
        ("", "a", "..b", "a.b"),
        ("ab", ".b", "a.", ".."),
    ],
)
def test_cells_merge_by_what_they_show(base, ours, theirs, expected):
    merged = merge(tilemap(base), tilemap(ours), tilemap(theirs))
    assert row_in(merged.data) == expected
    assert merge(tilemap(base), tilemap(theirs), tilemap(ours)).data == merged.data


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "results"),
    [("aaa", "bca", "ade", ("bae", "bce", "bde")), ("a", ".", "b", ("a", ".", "b"))],
)
def test_a_side_decides_only_the_cells_that_both_painted(base, ours, theirs, results):
    pieces = markers.read(merge(tilemap(base), tilemap(ours), tilemap(theirs)).data.decode())
    assert len(markers.hunks_by_conflict(pieces)) == 1
    assert tuple(row_in(markers.taking(side, pieces).encode()) for side in range(3)) == results


def test_a_conflict_names_its_cells_and_their_tiles():
    merged = merge(tilemap("aa"), tilemap("ab"), tilemap("a."))
    (conflict,) = markers.hunks_by_conflict(merged.pieces).items()
    row = Names(merged.versions, lambda guid: (f"{guid[0]}.asset", b"")).describe(*conflict)
    assert [row[key] for key in ("property", "base", "ours", "theirs")] == [
        "m_Tiles at 1,0",
        "a.asset",
        "b.asset",
        "empty",
    ]
