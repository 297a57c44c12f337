"""An edit changes its own bytes only, in the style of the file."""

import random

import pytest

from unitycli.errors import ToolError
from unitycli.formats.unityyaml import Quoted, Reference, UnityFile

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
GUID = "0123456789abcdef0123456789abcdef"
OTHER = "f" * 32
TEXT = f"""{HEADER}--- !u!21 &10
Material:
  m_Name: 'needlessly quoted'
  m_Color: {{r: 0.33333334, g: 0.33333334, b: 0.33333334, this_is_long_enough: 0.33333334,
    a: 1.000}}
  m_ExampleMaterialSlotWithALongName: {{fileID: 2100000, guid: {GUID},
    type: 2}}
  m_Empty: []
  items:
  - speed: 1.50
    owner: {{fileID: 30}}
  - speed: 2.50
    owner: {{fileID: 10}}
  old:
    data: 1
    data: 2
--- !u!21 &30
Material:
  last: 1
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda d: d.set("m_Name", "needlessly quoted"), "", ""),
        (lambda d: d.set("m_Name", "é\n--- !u!1 &1"), "'needlessly quoted'", r'"\xE9\n--- !u!1 &1"'),
        (lambda d: d.set("m_Name", "a\n--- !u!1 &1\n"), "'needlessly quoted'", "'a\n\n    --- !u!1 &1\n\n'"),
        (lambda d: d.set("m_Name", Quoted("a[0]")), "needlessly quoted", "a[0]"),
        (lambda d: d.set("m_Name", ""), "'needlessly quoted'", ""),
        (lambda d: d.set("m_Name", "word " * 16 + "end"), "'needlessly quoted'", "word " * 14 + "word\n    word end"),
        (lambda d: d.set(("m_Color", "g"), 0.5), "g: 0.33333334", "g: 0.5"),
        (lambda d: d.set(("m_Color", "a"), True), "1.000", "1"),
        (lambda d: d.set(("items", 1, "speed"), 3), "2.50", "3"),
        (lambda d: d.set(("old", "data", 1), 3), "data: 2", "data: 3"),
        (lambda d: d.set("items", d.read()["items"][1:]), "  - speed: 1.50\n    owner: {fileID: 30}\n", ""),
        (lambda d: d.set("m_ExampleMaterialSlotWithALongName", Reference(2100000, OTHER, 2)), GUID, OTHER),
        (lambda d: d.remap(lambda r: r._replace(guid=OTHER) if r.guid else r), GUID, OTHER),
        (lambda d: d.append("m_Empty", {"x": 1, "y": 2}), " []", "\n  - {x: 1, y: 2}"),
        (
            lambda d: d.append("items", {"aKeyThatMakesTheLineLongEnough": Reference(1, GUID, 3)}),
            "  old:",
            f"  - aKeyThatMakesTheLineLongEnough: {{fileID: 1, guid: {GUID},\n      type: 3}}\n  old:",
        ),
        (lambda d: d.insert("new", [], after="m_Empty"), "  items:", "  new: []\n  items:"),
        (lambda d: d.insert(("items", 1, "id"), 4, before="speed"), "- speed: 2.50", "- id: 4\n    speed: 2.50"),
        (lambda d: d.insert(("items", 0), "first"), "  items:", "  items:\n  - first"),
        (lambda d: d.remove(("items", 0, "speed")), "speed: 1.50\n    ", ""),
        (lambda d: d.remove_all("items", [0, 1]), TEXT[TEXT.index("\n  - speed") : TEXT.index("\n  old")], " []"),
    ],
)
def test_edits(edit, old, new, newline):
    file = UnityFile.parse(TEXT.replace("\n", newline).encode())
    edit(file[10])
    assert file.to_bytes().decode() == TEXT.replace(old, new).replace("\n", newline)
    assert file[10].data == UnityFile.parse(file.to_bytes())[10].data
    assert (file.revision > 0) == (old != new)


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda f: f[10].set("absent", 1), "not_found"),
        (lambda f: f[10].set(("items", 2), 1), "not_found"),
        (lambda f: f[10].set(("items", -1), 1), "not_found"),
        (lambda f: f[10].set(("m_Color", "x"), 1), "not_found"),
        (lambda f: f[10].set("m_Name", None), "invalid_parameter"),
        (lambda f: f[10].append("m_Name", 1), "not_found"),
        (lambda f: f[10].insert("m_Name", 1), "already_exists"),
        (lambda f: f[10].insert(("items", 3), 1), "not_found"),
        (lambda f: f[10].remove_all("items", [0, 5]), "not_found"),
        (lambda f: f.add(21, 30, "Material", {"a": 1}), "already_exists"),
        (lambda f: f.remove(11), "not_found"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, code):
    file = UnityFile.parse(TEXT.encode())
    with pytest.raises(ToolError) as caught:
        edit(file)
    assert caught.value.code == code
    assert file.to_bytes().decode() == TEXT


def test_documents_are_placed_sorted_or_after_another():
    file = UnityFile.parse(TEXT.encode())
    for file_id in (25, 40, -5, 20, 35):
        file.add(21, file_id, "Material", {"a": 1})
    first = file.add(21, 99, "Material", {"a": 1}, position=file[10])
    file.add(21, 98, "Material", {"a": 1}, position=first)
    file.add(21, 97, "Material", {"a": 1}, position=file[10])
    file.add(21, 1, "Material", {"a": 1}, position="end")
    file.add(21, 2, "Material", {"a": 1}, position="start")
    assert [each.file_id for each in file] == [2, -5, 10, 97, 99, 98, 20, 25, 30, 35, 40, 1]
    assert [each.line for each in file] == [each.line for each in UnityFile.parse(file.to_bytes())]
    for file_id in (25, 40, -5, 20, 35, 99, 98, 97, 1, 2):
        file.remove(file_id)
    assert file.to_bytes().decode() == TEXT


def test_a_copy_follows_its_new_file_and_refers_to_the_other_copies():
    source = UnityFile.parse(TEXT.encode())
    target = UnityFile.new(newline="\r\n")
    for document in source:
        target.add_copy(document, {10: 11, 30: 31})
    expected = TEXT.replace("&10", "&11").replace("&30", "&31").replace("10}", "11}").replace("30}", "31}")
    assert target.to_bytes().decode() == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(("default", "folds"), [(False, False), (True, True)])
def test_the_default_decides_folding_only_where_the_file_does_not(default, folds):
    fields = {"aKeyThatMakesTheLineLongEnoughToFold": Reference(1, GUID, 3)}
    empty = UnityFile.new(fold_maps=default)
    assert (b",\n" in empty.add(21, 1, "Material", fields).raw) == folds
    unfolded = UnityFile.parse(TEXT.replace(",\n    type", ", type").encode(), fold_maps=default)
    assert b",\n" not in unfolded.add(21, 1, "Material", fields).raw


def test_a_meta_file_keeps_its_bom_line_ends_and_missing_last_newline():
    file = UnityFile.parse_meta(f"\ufefffileFormatVersion: 2\r\nguid: {GUID}\r\nImporter:\r\n  userData: ".encode())
    file.main.set("guid", OTHER)
    file.main.insert("labels", ["a"], after="guid")
    file.main.append("labels", "b")
    file.main.insert(("Importer", "z"), 1)
    assert file.to_bytes().decode() == (
        f"\ufefffileFormatVersion: 2\r\nguid: {OTHER}\r\nlabels:\r\n- a\r\n- b\r\nImporter:\r\n  userData: \r\n  z: 1"
    )


def test_ten_thousand_documents_and_items():
    file = UnityFile.parse(TEXT.encode())
    parent = file[10]
    for file_id in range(10_100, 100, -1):
        file.add(21, file_id, "Material", {"a": 1})
        parent.append("m_Empty", Reference(file_id))
        parent.append("items", "é")
        assert parent.field("m_Empty")[-1] == Reference(file_id)
    again = UnityFile.parse(file.to_bytes())
    assert [each.file_id for each in again] == [10, 30, *range(101, 10_101)]
    assert again[10].data == parent.data
    assert len(parent.data["items"]) == 10_002
    expected = parent.read()["m_Empty"]
    for index in (0, 255, 256, 257, 5000, 9999):
        parent.remove(("m_Empty", index))
        parent.insert(("m_Empty", index), "new")
        parent.set(("m_Empty", index // 2), "set")
        expected[index], expected[index // 2] = "new", "set"
    assert parent.field("m_Empty") == expected


@pytest.mark.parametrize("count", [20, 2000])
def test_documents_that_are_made_together_stay_together_in_an_unsorted_file(count):
    ids = random.Random(1).sample(range(100, 100 * count + 100, 100), count)
    file = UnityFile.parse((HEADER + "".join(f"--- !u!21 &{each}\nMaterial:\n  a: 1\n" for each in ids)).encode())
    for first in range(150, 100 * count, 5 * count):
        made = [file.add(21, first + offset, "Material", {"a": 1}) for offset in range(4)]
        assert file.documents[file.documents.index(made[0]) :][:4] == made
