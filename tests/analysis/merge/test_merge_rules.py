"""One small file for each rule of the merge."""

import pytest

from unitycli.analysis.merge import markers
from unitycli.analysis.merge.files import merge
from unitycli.analysis.merge.versions import Unmergeable

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
GUID = "a" * 32


def asset(fields):
    return (HEADER + "--- !u!114 &1\nMonoBehaviour:\n" + "".join(f"  {each}\n" for each in fields.split("|"))).encode()


def overrides(**values):
    target = f"  - target: {{fileID: 5, guid: {GUID}, type: 3}}"
    paths = {key.replace("__", "."): value for key, value in values.items()}
    rows = (f"{target}|    propertyPath: {key}|    value: {value}" for key, value in paths.items())
    return "m_Modification:|  m_Modifications:|" + "|".join(f"{row}|    objectReference: {{fileID: 0}}" for row in rows)


def items(*values):
    return "list:" + "".join(f"|- {each}" for each in values)


def conflicts(merged):
    return [f"{each.kind} {each.property}".strip() for each in markers.hunks_by_conflict(merged.pieces)]


CLEAN = {
    "other fields": ("a: 1|b: 1", "a: 2|b: 1", "a: 1|b: 1.50", "a: 2|b: 1.50"),
    "a deleted key": ("a: 1|b: 1", "b: 1", "a: 1|b: 2", "b: 2"),
    "spelling": ("a: one two|b: 1", "a: 'one|  two'|b: 1", "a: three|b: 1", "a: three|b: 1"),
    "axes": (*(f"m_LocalPosition: {{x: {x}, y: {y}, z: 0}}" for x, y in ((0, 0), (1, 0), (0, 2), (1, 2))),),
    "an edit beside an insertion": (items(1, 2), items(1, 5), items(1, 2, 3), items(1, 5, 3)),
    "the last items go": (items(1, 2) + "|a: 1", items(1) + "|a: 1", items(2) + "|a: 1", "list: []|a: 1"),
    "an item that moved": (
        items("a: 1", "a: 2", "a: 3"),
        items("a: 2", "a: 3", "a: 4"),
        items("a: 1", "a: 7", "a: 3"),
        items("a: 7", "a: 3", "a: 4"),
    ),
    "overrides": (overrides(a=1), overrides(a=1, b=2), overrides(a=3), overrides(a=3, b=2)),
    "symbols": (*(f"scriptingDefineSymbols:|  Android: {each}" for each in ("A;B", "A", "A;B;C", "A;C")),),
    "a cache": (*(f"m_IndirectSpecularColor: {{r: {each}}}" for each in (1, 2, 3, 3)),),
}
OPEN = {
    "one value": ("a: 1", "a: 2", "a: 3", "changed a"),
    "text that looks like a number": ("a: 1.0", "a: 1.1", "a: 1.10", "changed a"),
    "small numbers": ("a: 1", "a: 0.00001", "a: 0.00002", "changed a"),
    "removed and changed": ("a: 1|b: 1", "b: 1", "a: 2|b: 1", "changed a"),
    "a reference": (*(f"a: {{fileID: {n}, guid: {g * 32}, type: 2}}" for n, g in ("1a", "2a", "1b")), "changed a"),
    "a quaternion": (
        *(f"m_LocalRotation: {{x: {x}, y: {y}, z: 0, w: 1}}" for x, y in ("00", "10", "01")),
        "changed m_LocalRotation",
    ),
    "an overridden rotation": (
        *(overrides(m_LocalRotation__x=x, m_LocalRotation__y=y) for x, y in ("00", "10", "01")),
        "changed m_LocalRotation",
    ),
    "an overridden array": (
        overrides(a=1),
        overrides(a=1, list__Array__size=1, **{"list.Array.data[0]": 5}),
        overrides(a=1, list__Array__size=1, **{"list.Array.data[0]": 6}),
        "changed list",
    ),
    "keys and values": ("keys:|- a|values:|- 1", "keys:|- b|values:|- 1", "keys:|- a|values:|- 2", "changed keys"),
    "two insertions": (items(1), items(1, 2), items(1, 3), "inserted list[1]"),
    "one item at two places": (items(1, 2), items(9, 1, 2), items(1, 2, 9), "changed list"),
}


@pytest.mark.parametrize("case", CLEAN)
def test_merges(case):
    base, ours, theirs, result = map(asset, CLEAN[case])
    assert merge(base, ours, theirs).data == merge(base, theirs, ours).data == result


@pytest.mark.parametrize("case", OPEN)
def test_stays_open(case):
    *texts, conflict = OPEN[case]
    base, ours, theirs = map(asset, texts)
    merged = merge(base, ours, theirs)
    assert conflicts(merged) == [conflict]
    assert markers.taking(markers.OURS, merged.pieces).encode() == ours
    assert markers.taking(markers.THEIRS, merged.pieces).encode() == theirs


def test_fields_are_not_blended_across_a_change_of_header():
    base = asset("a: 1|b: 1")
    assert conflicts(merge(base, base.replace(b"&1", b"&1 stripped"), asset("a: 1|b: 2"))) == ["object"]


def test_a_managed_reference_that_one_side_removes_and_the_other_uses():
    managed = "references:|  RefIds:|  - rid: 7|    type: {class: A, ns: , asm: B}"
    base, ours = (
        asset(f"a:|  rid: 7|b:|  rid: -2|{managed}"),
        asset("a:|  rid: -2|b:|  rid: -2|references:|  RefIds: []"),
    )
    assert conflicts(merge(base, ours, asset(f"a:|  rid: 7|b:|  rid: 7|{managed}"))) == ["object"]


def test_a_meta_file_with_a_bom_and_crlf():
    def meta(readable, label, guid=GUID):
        text = f"\ufefffileFormatVersion: 2\nguid: {guid}\nlabels:\n- {label}\n"
        text += f"TextureImporter:\n  isReadable: {readable}\n"
        return text.replace("\n", "\r\n").encode()

    assert merge(meta(0, "A"), meta(1, "A"), meta(0, "B")).data == meta(1, "B")
    assert conflicts(merge(b"", meta(0, "A"), meta(0, "A", "b" * 32))) == ["changed guid"]


@pytest.mark.parametrize("theirs", [b"", b"{}\n", asset("a: 3") + b"--- !u!114 &1\nMonoBehaviour:\n  a: 4\n"])
def test_other_text_is_one_conflict(theirs):
    assert conflicts(merge(asset("a: 1"), asset("a: 2"), theirs))[0].startswith("file their version")


@pytest.mark.parametrize(
    "theirs", [b"\0\1", b"version https://git-lfs.github.com/spec/v1\n", asset("a: 1") + b"<<<<<<< HEAD\n"]
)
def test_what_cannot_hold_markers_is_refused(theirs):
    with pytest.raises(Unmergeable, match="their version"):
        merge(asset("a: 1"), asset("a: 2"), theirs)
