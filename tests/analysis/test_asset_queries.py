"""`project.query` and `project.set` on assets and import settings, and rows as CSV."""

import csv
import io

import pytest

from support.level import Level, refused
from support.projects import snapshot
from support.tampering import METAL, WOOD, edit, put, text_of

TEXTURE_META = """fileFormatVersion: 2
guid: {}
TextureImporter:
  isReadable: 0
  platformSettings:
  - buildTarget: DefaultTexturePlatform
    maxTextureSize: {}
"""


@pytest.fixture(autouse=True)
def settings_and_textures(unity, project):
    for name, lives in (("Easy", 5), ("Hard", 1)):
        create = {"path": f"Assets/{name}.asset", "asset_type": "GameSettings"}
        unity.call("asset", action="create", properties={"title": name, "lives": lives, "skin": WOOD}, **create)
    for name, size in (("a", 512), ("b", 4096)):
        put(project, f"Assets/{name}.png", b"\x89PNG\0")
        put(project, f"Assets/{name}.png.meta", TEXTURE_META.format(name * 32, size))


def files(unity, **args):
    return [row["file"] for row in unity.call("project.query", **args)["results"]]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ({"asset_type": "ScriptableObject"}, ["Assets/Easy.asset", "Assets/Hard.asset"]),
        ({"asset_type": "gamesettings", "where": "lives < 3"}, ["Assets/Hard.asset"]),
        ({"asset_type": "GameSettings,Material", "name": "?e*"}, [METAL]),
        ({"asset_type": "Material", "where": "_Metallic > 0.5"}, [METAL]),
        ({"asset_type": "TextureImporter", "where": "maxTextureSize > 2048"}, ["Assets/b.png"]),
        ({"asset_type": "TextureImporter", "files": "Assets/a.png"}, ["Assets/a.png"]),
        ({"asset_type": "AnimationClip"}, []),
    ],
)
def test_selectors(unity, selector, expected):
    assert files(unity, **selector) == expected


@pytest.mark.parametrize(
    ("selector", "words"),
    [
        ({"asset_type": "GameSetings"}, "GameSettings"),
        ({"asset_type": "Rigidbody"}, "`component`"),
        ({"asset_type": "Material", "tag": "Player"}, "no tag"),
    ],
)
def test_a_mistake_is_not_an_empty_answer(unity, selector, words):
    with refused("invalid_parameter", words):
        files(unity, **selector)


def test_a_sub_asset_is_named_as_asset_get_takes_it(unity, project):
    hard = text_of(project, "Assets/Hard.asset")
    inner = hard[hard.index("--- ") :].replace("&11400000", "&-77").replace("m_Name: Hard", "m_Name: Inner")
    put(project, "Assets/Easy.asset", text_of(project, "Assets/Easy.asset") + inner)
    unity.call("project.set", asset_type="GameSettings", name="Inner", properties={"lives": 9})
    (row,) = unity.call("project.query", asset_type="GameSettings", where="lives = 9")["results"]
    read = unity.call("asset", action="get_properties", path=row["file"], sub_asset=row["subAsset"], fields="lives")
    assert (row["object"], read["properties"][0]["value"]) == ("Inner", 9)


def test_set_changes_only_the_matches_and_is_one_undo_step(unity, project):
    before = snapshot(project)
    large = {"asset_type": "TextureImporter", "where": "maxTextureSize > 2048"}
    assert unity.call("project.set", properties={"maxTextureSize": 1024}, **large)["changedCount"] == 1
    assert text_of(project, "Assets/b.png.meta") == TEXTURE_META.format("b" * 32, 1024)
    assert files(unity, **large) == []
    assert unity.call("project.set", asset_type="GameSettings", properties={"skin": METAL})["fileCount"] == 2
    assert len(files(unity, asset_type="GameSettings", where=f"skin = {METAL}")) == 2
    for _ in range(2):
        unity.call("history", action="undo")
    assert snapshot(project) == before


def test_an_unreadable_scriptable_object_stops_a_write_but_baked_data_does_not(unity, project):
    put(project, "Assets/LightingData.asset", b"\0\0\0\1binary", "c" * 32)
    assert "unreadable" not in unity.call("project.query", asset_type="GameSettings")
    put(project, "Assets/Hard.asset", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    with refused("unreadable_asset", "Hard.asset"):
        unity.call("project.set", asset_type="GameSettings", properties={"lives": 2})


def test_a_condition_follows_a_changed_default(unity, project):
    edit(project, "Assets/Hard.asset", "  lives: 1\n", "")
    assert files(unity, asset_type="GameSettings", where="lives = 3") == ["Assets/Hard.asset"]
    edit(project, "Assets/Scripts/GameSettings.cs", "lives = 3", "lives = 4")
    assert files(unity, asset_type="GameSettings", where="lives = 3") == []


def sheet(run, *words):
    done = run("project", "query", *words, "--format", "csv")
    assert done.code == 0, done
    return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))


def test_all_fields_as_csv(run):
    rows = sheet(run, "--type", "GameSettings", "--all-fields")
    assert [(row["object"], row["lives"], row["skin"]) for row in rows] == [("Easy", "5", WOOD), ("Hard", "1", WOOD)]


def test_csv_has_every_page_and_a_column_for_each_member(run, unity, monkeypatch):
    monkeypatch.setattr("unitycli.cli.short.all_rows._PAGE_SIZE", 4)
    Level(unity).set("Player", "Transform", "localPosition.x", -2.5)
    rows = sheet(run, "--component", "Transform", "--fields", "localPosition")
    assert len(rows) == unity.call("project.query", component="Transform")["totalCount"] > 8
    assert [row["localPosition.x"] for row in rows if row["object"] == "Player"] == ["-2.5"]


def test_text_stays_text_in_a_spreadsheet(run, unity):
    shown = {
        "=1+1": "'=1+1",
        " @SUM(A1)": "' @SUM(A1)",
        "-x": "'-x",
        "a;=1;b\n+2": "a;'=1;b\n'+2",
        "007": "'007",
        "1-2": "'1-2",
        "Mar 3": "'Mar 3",
        'Ünï, "q"': 'Ünï, "q"',
        "Level 2 - hard": "Level 2 - hard",
        "\x1b[31m": "\\u001b[31m",
    }
    for text, cell in shown.items():
        unity.call("asset", action="set_properties", path="Assets/Easy.asset", properties={"title": text})
        assert sheet(run, "--type", "GameSettings", "--fields", "title")[0]["title"] == cell


def test_csv_is_refused_before_a_write(run, project):
    before = snapshot(project)
    assert run("asset", "delete", METAL, "--format", "csv").code == 1
    assert snapshot(project) == before


def test_an_asset_that_was_copied_by_hand_goes_by_its_file_name(unity, project):
    put(project, "Assets/Oak.mat", (project / "Assets/Materials/Wood.mat").read_bytes(), "0a" * 16)
    for name, file in (("Oak", "Assets/Oak.mat"), ("Wood", "Assets/Materials/Wood.mat")):
        rows = unity.call("project.query", asset_type="Material", name=name)["results"]
        assert [row["file"] for row in rows] == [file]
