"""Layouts that the corpus lacks, and files that cannot be read."""

import pytest

from unitycli.errors import ToolError
from unitycli.formats.unityyaml import (
    MAX_FILE_BYTES,
    NULL,
    Modification,
    Reference,
    UnityFile,
    UnreadableAsset,
    check_size,
    format_double,
    format_float,
    format_property_path,
    pack_hex,
    parse_property_path,
    read_instance,
    unpack_hex,
)

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
GUID = "0123456789abcdef0123456789abcdef"
ASSET = HEADER + "--- !u!21 &1\nMaterial:\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" ", ""),
        (" No", "No"),
        (" 0000000000000000e000000000000000", "0000000000000000e000000000000000"),
        (" Würfel 立方体", "Würfel 立方体"),
        (r' "\xE9 \u0416 \U0001F600 \uD83D\uDE00 \L"', "é Ж 😀 😀 \u2028"),
        (' "a\\\n    \\ b"', "a b"),
        (" 'it''s\n\n    b: c\n    # d\n\n'", "it's\nb: c # d\n"),
        (" 12\n    - 13", "12 - 13"),
        (" 12 # typed by hand", "12"),
        (f" {{fileID: -5, guid: {GUID},\n    type: 3}}", Reference(-5, GUID, 3)),
        (f" {{fileID: 5,\n    guid: {GUID.upper()}, type: 3}}", Reference(5, GUID, 3)),
        (" {class: , ns: , asm: }", {"class": "", "ns": "", "asm": ""}),
        (" {class: 'A`1[[B, C]]', ns: N, asm: X-Y}", {"class": "A`1[[B, C]]", "ns": "N", "asm": "X-Y"}),
        (" [1, {fileID: 2}]", ["1", Reference(2)]),
        (
            "\n  - \n  - - a\n    - b\n  -\n    c: d\n  - e: f\n    g: []",
            ["", ["a", "b"], {"c": "d"}, {"e": "f", "g": []}],
        ),
        ("\n    - indented", ["indented"]),
        ("\n    : Any\n    <x>k__BackingField: 1\n    'a[0]': 2", {"": "Any", "<x>k__BackingField": "1", "a[0]": "2"}),
        ("\n    data:\n      a: 1\n    data:\n      a: 2", {"data": [{"a": "1"}, {"a": "2"}]}),
        ("\n    version: 1\n    00000000:\n      data: ", {"version": "1", "00000000": {"data": ""}}),
        ("\n  - component: {fileID: 4}\n  - 23: {fileID: 5}", [{"component": Reference(4)}, {"23": Reference(5)}]),
    ],
)
def test_values(text, value, newline):
    data = f"{ASSET}  before: 1\n  it:{text}\n  after: 2\n".replace("\n", newline).encode()
    file = UnityFile.parse(data)
    assert file[1].field("it") == value
    assert file[1].data == {"before": "1", "it": value, "after": "2"}
    assert file.to_bytes() == data
    file[1].remove("it")
    assert file.to_bytes() == f"{ASSET}  before: 1\n  after: 2\n".replace("\n", newline).encode()


def test_documents_are_indexed_with_their_lines():
    stripped = "--- !u!4 &-9223372036854775808 stripped\nTransform:\n  m_PrefabInstance: {fileID: 1}"
    file = UnityFile.parse(f"\ufeff{ASSET}  a: 1\n{stripped}".encode())
    assert [(each.class_id, each.file_id, each.stripped, each.type_name, each.line) for each in file] == [
        (21, 1, False, "Material", 3),
        (4, -(2**63), True, "Transform", 6),
    ]
    assert file.documents[1].line_of("m_PrefabInstance") == 8


def test_a_reindented_document_reads_the_same():
    document = UnityFile.parse(f"{ASSET}    m_Name: a\n    list:\n        -   b: 1\n            c: 2\n".encode()).main
    assert document.field("m_Name") == "a"
    assert document.get(("list", 0, "c")) == "2"


@pytest.mark.parametrize("key", ["'m_Name'", '"m_Name"', "m_Name "])
def test_a_key_that_is_spelt_in_another_way_is_found(key):
    assert UnityFile.parse(f"{ASSET}  a: 1\n  {key}: b\n".encode()).main.field("m_Name") == "b"


def test_references_come_with_path_and_line_and_text_is_no_reference():
    body = (
        f"  note: '{{fileID: 3, guid: {GUID}, type: 2}}'\n  none: {{fileID: 0}}\n  items:\n  - a: 1\n  - a: 2\n"
        f"    b:\n    - {{fileID: 7}}\n    - {{fileID: 8, guid: {GUID},\n        type: 2}}\n  m_AssetGUID: {GUID}\n"
    )
    document = UnityFile.parse((ASSET + body).encode()).main
    assert list(document.references()) == [
        (("items", 1, "b", 0), Reference(7), 11),
        (("items", 1, "b", 1), Reference(8, GUID, 2), 12),
    ]
    assert [each.path for each in document.find(GUID)] == [("note",), ("items", 1, "b", 1), ("m_AssetGUID",)]


@pytest.mark.parametrize("odd", ["", "\n", "    text: 'a\n\n      - b\n\n'\n", "  m_Other:\n  - 1\n"])
def test_a_search_in_long_lists_counts_the_items_that_it_passes_over(odd):
    filler = "  - a: 1\n    b:\n    - {fileID: 7}\n" * 40
    wanted = "  - b:\n" + "    - {fileID: 7}\n" * 50 + f"    - {{fileID: 8, guid: {GUID}, type: 2}}\n"
    text = f"{ASSET}  m_Name: a\n  m_Items:\n{filler}{odd}{filler}{wanted}{filler}{wanted}"
    document = UnityFile.parse(text.encode()).main
    name, first = ("m_Other", 41) if "m_Other" in odd else ("m_Items", 80)
    lines = [number for number, line in enumerate(text.splitlines(), 1) if GUID in line]
    assert [(each.path, each.line) for each in document.references(GUID)] == [
        ((name, first, "b", 50), lines[0]),
        ((name, first + 41, "b", 50), lines[1]),
    ]


def test_overrides_in_folded_quoted_and_old_forms():
    text = f"""{HEADER}--- !u!1001 &1
Prefab:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications:
    - target: {{fileID: 9, guid: {GUID},
        type: 2}}
      propertyPath: 'a.Array.data[0]'
      value: 'one

        m_Two: 2

'
      objectReference: {{fileID: 0}}
    - target: {{fileID: 9, guid: {GUID}, type: 2}}
      propertyPath: b
      value: 
      objectReference: {{fileID: 4}}
    m_RemovedComponents: []
  m_ParentPrefab: {{fileID: 100100000, guid: {GUID}, type: 2}}
"""  # noqa: W291
    target = Reference(9, GUID, 2)
    expected = [Modification(target, "a.Array.data[0]", "one\nm_Two: 2\n", NULL), (target, "b", "", Reference(4))]
    for variant in (text, text.replace("\n", "\r\n"), text.replace("      value: \n", "")):
        document = UnityFile.parse(variant.encode()).main
        assert read_instance(document)["m_Modification"]["m_Modifications"] == expected
        assert read_instance(document, only={"b"})["m_Modification"]["m_Modifications"] == expected[1:]
        assert read_instance(document)["m_ParentPrefab"].guid == GUID
    damaged = UnityFile.parse(text.replace("propertyPath: b", "propertyPath: [1, 2]").encode()).main
    assert read_instance(damaged)["m_Modification"]["m_Modifications"][1].property_path == ""


LIGHT = "--- !u!108 &{}\nLight:\n  m_GameObject: {{fileID: {}}}\n"
NEXT = "--- !u!21 &2\nMaterial:\n  a: 1\n"


@pytest.mark.parametrize(
    ("data", "reason", "line"),
    [
        (b"\0\0\x01\x02binary", "binary", None),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "lfs_pointer", None),
        ('{"m_SettingKeys": []}', "not_unity_yaml", None),
        (ASSET.encode("utf-16"), "encoding", None),
        (ASSET.encode() + b"  m_Name: W\xfcrfel\n", "encoding", 5),
        (ASSET + "<<<<<<< HEAD\n  a: 1\n=======\n  a: 2\n>>>>>>> other\n", "conflict_markers", 5),
        (ASSET.replace("\n", "\r"), "encoding", 1),
        ("", "truncated", None),
        (HEADER + "--- !u!29 &1\nOcclusionCullingSettings:\n  a: 1\n", "truncated", 5),
        (HEADER + LIGHT.format(1, 0) + "  m_Range: 1\n" + LIGHT.format(2, 9), "truncated", 9),
        (HEADER, "truncated", 2),
        (ASSET + "  a: 1\n--- !u!2", "truncated", 6),
        (ASSET + "  a: 1\n  m_Na", "truncated", 6),
        (ASSET + "  a: {x: 1, y", "truncated", 5),
        (ASSET + "  a: 'one\n\n    two\n", "truncated", 7),
        (ASSET + "  a: 1\n\0\0\0", "truncated", 6),
        (ASSET + "  a: 1\n--- !u!4 &2\nTransform:\n  m_Children: []\n", "truncated", 8),
        (ASSET + "  a: 1\n" + NEXT + NEXT, "syntax", 9),
        (ASSET + "  a: 1\n---\nb: 1\n", "syntax", 6),
        (ASSET + "  a: 1\n  oops\n" + NEXT, "syntax", 6),
        (ASSET + "  a:\n    b: 1\n   c: 1\n" + NEXT, "syntax", 7),
        (ASSET + "  a: 1\n    b: 1\n" + NEXT, "syntax", 5),
        (ASSET + "  a: 1\n\tb: 1\n" + NEXT, "syntax", 6),
        (ASSET + "  a: {fileID: x}\n" + NEXT, "syntax", 5),
        (ASSET + '  a: "\\q"\n' + NEXT, "syntax", 5),
        (ASSET + "  a: |\n    text\n" + NEXT, "syntax", 5),
        (ASSET + "  a: " + "[" * 5000 + "\n" + NEXT, "too_deep", 5),
        (ASSET + "  a:\n  " + "- " * 5000 + "x\n" + NEXT, "too_deep", 6),
        (ASSET + "".join(f"{' ' * depth}a:\n" for depth in range(2, 500)) + NEXT, "too_deep", 104),
    ],
    ids=lambda value: str(value)[-20:].encode("unicode_escape").decode(),
)
def test_unreadable_files_name_the_cause_and_the_line(data, reason, line):
    with pytest.raises(UnreadableAsset) as caught:
        UnityFile.parse(data.encode() if isinstance(data, str) else data, "Assets/A.mat").main.read()
    error = caught.value
    assert (error.code, error.details["reason"], error.details["line"]) == ("unreadable_asset", reason, line)
    assert "Assets/A.mat" in error.message


def test_a_file_past_the_size_limit_is_refused():
    check_size(MAX_FILE_BYTES, "a")
    with pytest.raises(UnreadableAsset, match="larger than 1024 MB"):
        check_size(MAX_FILE_BYTES + 1, "a")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("field of view", ("field of view",)),
        ("items.Array.data[2].speed", ("items", 2, "speed")),
        ("items.Array.size", ("items", "Array", "size")),
        ("managedReferences[-12].<a>k__BackingField", ("managedReferences", -12, "<a>k__BackingField")),
    ],
)
def test_property_paths(text, path):
    assert parse_property_path(text) == path
    assert format_property_path(path) == text
    assert parse_property_path(format_property_path(path, short=True)) == path


@pytest.mark.parametrize("text", ["", "a..b", "a[", "a[x]", "[0]", "a[0]b", "a." * 500 + "a", "a" + "[0]" * 500])
def test_bad_property_paths(text):
    with pytest.raises(ToolError, match="not a property path"):
        parse_property_path(text)


def test_numbers():
    numbers = [1.0, -0.0, 0.1 + 0.2, 2**-0.5, 1e-9, 1e-10, 16777217.0, 3.4028235e38, 1e39, 1e-45, float("nan")]
    assert " ".join(map(format_float, numbers)) == (
        "1 -0 0.3 0.70710677 0.000000001 1e-10 16777216 3.4028235e+38 Infinity 1e-45 NaN"
    )
    assert format_double(0.1 + 0.2) == "0.30000000000000004"
    assert pack_hex([2, -1]) == "02000000ffffffff"
    assert unpack_hex("02000000ffffffff") == [2, -1]
    assert unpack_hex("00ff", 1, signed=False) == [0, 255]
    with pytest.raises(ValueError, match="3 bytes"):
        unpack_hex("000000")
