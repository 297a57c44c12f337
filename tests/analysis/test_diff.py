import shutil
import sys
from pathlib import Path

import pytest

from support.calls import cli
from support.level import Level, refused
from support.tampering import CRATE, HEAVY, METAL, SCENE, WOOD, commit_all, delete, edit, git, needs_git, put, text_of
from unitycli.cli.views.changes import render


def lines(unity, **args):
    return [line.strip() for line in render(unity.call("project.diff", **args)["changes"]).splitlines()]


EDITS = {
    "add": (
        lambda level: (level.create("Box", primitive_type="Cube", parent="Props"), level.create("In", parent="Box")),
        ["+ Props/Box  [Transform, MeshFilter, MeshRenderer, BoxCollider, 1 below]"],
    ),
    "instantiate": (
        lambda level: level.create("Third", prefab_path=HEAVY),
        [f"+ Third  [instance of {HEAVY}, 1 below]"],
    ),
    "remove": (lambda level: level.gameobject("delete", "Props"), ["- Props  [Transform, 4 below]"]),
    "rename": (lambda level: level.modify("Player", new_name="Hero"), ["> Hero renamed from Player"]),
    "rename an instance": (
        lambda level: level.modify("Crate A", new_name="First"),
        ["> Props/First renamed from Crate A"],
    ),
    "move": (
        lambda level: level.modify("Hand", parent="Props", keep_world=False),
        ["> Props/Hand moved from Player/Hand"],
    ),
    "reorder": (lambda level: level.modify("Props", sibling_index=0), ["> Props reordered from 4 to 0"]),
    "properties": (
        lambda level: (
            level.set("Player", "Health", "spawnPoint", "Props/Crate B/Lid"),
            level.set("Player", "Transform", "localScale", [2, 2, 2]),
            level.modify("Player", tag="Finish"),
        ),
        [
            "~ Player m_TagString: Player -> Finish",
            "~ Player:Transform m_LocalScale: (1, 1, 1) -> (2, 2, 2)",
            "~ Player:Health spawnPoint: Ground#Transform -> Props/Crate B/Lid#Transform",
        ],
    ),
    "components": (
        lambda level: (level.component("remove", "Player", "Health"), level.add("Crate A", "Light")),
        ["- Player:Health", "+ Props/Crate A:Light  [override]"],
    ),
    "override": (
        lambda level: level.set("Props/Crate B/Lid", "MeshRenderer", "m_Materials[0]", METAL),
        [f"~ Props/Crate B/Lid:MeshRenderer m_Materials[0]: {WOOD} -> {METAL}  [override]"],
    ),
    "remove from an instance": (
        lambda level: level.component("remove", "Crate A", "BoxCollider"),
        ["- Props/Crate A:BoxCollider  [override]"],
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_reads_as_what_was_done(unity, project, name):
    do, expected = EDITS[name]
    before = text_of(project, SCENE)
    do(Level(unity))
    assert lines(unity, path=SCENE, old_text=before) == [SCENE, *expected]


def test_a_reverted_override_shows_the_value_that_comes_back(unity, project):
    before = text_of(project, SCENE)
    Level(unity).set("Crate A", "BoxCollider", "isTrigger", True)
    assert lines(unity, path=SCENE, old_text=text_of(project, SCENE), new_text=before)[1:] == [
        "~ Props/Crate A:BoxCollider m_IsTrigger: 1 -> 0  [reverted]"
    ]


def test_an_item_that_is_put_into_a_list_is_one_change(unity):
    old = "%YAML 1.1\n--- !u!21 &1\nMaterial:\n  words:\n  - a\n  - b\n  - c\n  - d\n"
    new = old.replace("- b", "- new\n  - b").replace("- d", "- e")
    assert lines(unity, path=WOOD, old_text=old, new_text=new)[1:] == [
        "~ Material words[1]: (none) -> new",
        "~ Material words[4]: d -> e",
    ]


def test_other_line_ends_are_no_change(unity, project):
    assert lines(unity, path=SCENE, old_text=text_of(project, SCENE).replace("\n", "\r\n")) == []


def test_two_materials_are_compared_by_property_name(unity):
    changes = unity.call("project.diff", path=WOOD, other=METAL)["changes"]
    assert {"m_Name", "m_SavedProperties.m_Colors._Color"} <= {change["property"] for change in changes}


@needs_git
def test_revisions_of_a_project_in_a_subfolder(unity, project):
    commit_all(project.parent)
    edit(project, CRATE, "m_Name: Lid", "m_Name: Top")
    delete(project, HEAVY)
    put(project, "Assets/Terrain.asset", b"\0\0")
    changes = unity.call("project.diff")["changes"]
    assert [change["change"] for change in changes] == [
        "renamed",
        "file_removed",
        "removed",
        "file_added",
        "not_compared",
    ]
    commit_all(project.parent)
    assert lines(unity) == []
    assert lines(unity, path=CRATE, **{"from": "HEAD~1", "to": "HEAD"}) == [CRATE, "> Crate/Top renamed from Lid"]
    with refused("not_found", "neither"):
        lines(unity, path="Assets/Typo.prefab")
    with refused("invalid_parameter", "no revision 'nope'"):
        lines(unity, **{"from": "nope"})


@needs_git
def test_a_revision_inherits_from_its_own_prefabs(unity, project):
    level = Level(unity)
    commit_all(project)
    level.set("Props/Crate A/Lid", "Transform", "localScale.x", 7)
    level.set("Lid", "Transform", "localScale.x", 3, prefab_path=CRATE)
    commit_all(project)
    between = {"path": SCENE, "from": "HEAD~1", "to": "HEAD"}
    wanted = [SCENE, "~ Props/Crate A/Lid:Transform m_LocalScale.x: 1.1 -> 7  [override]"]
    level.gameobject("delete", "Lid", prefab_path=CRATE, allow_errors=True)
    assert lines(unity, **between) == wanted
    unity.call("asset", action="delete", path=CRATE, allow_errors=True)
    assert lines(unity, **between) == wanted


@needs_git
def test_as_a_git_diff_driver(project):
    top = project.parent
    put(top, ".gitattributes", "*.prefab diff=unity\n")
    commit_all(top)
    edit(project, CRATE, "m_Name: Lid", r'm_Name: "\\e[31m\\nTop"')
    edit(project, HEAVY, "GameObject|PrefabInstance:", "\n<<<<<<< HEAD\n")
    driver = f"diff.unity.command='{Path(sys.executable).as_posix()}' -m unitycli diff --git"
    shown = git(top, "-c", driver, "diff").splitlines()
    assert shown[:2] == [CRATE, r"  > Crate/\u001b[31m\nTop renamed from Lid"]
    assert "not compared" in shown[3]


def test_the_command_compares_with_a_file_from_elsewhere(project, tmp_path):
    backup = shutil.copy(project / CRATE, tmp_path / "backup.txt")
    edit(project, CRATE, "m_Name: Lid", "m_Name: Top")
    ran = cli("--no-bridge", "diff", backup, CRATE, project=project)
    assert (ran.code, ran.stdout.splitlines()[1:]) == (0, ["  > Crate/Top renamed from Lid"])


def test_the_tool_reads_nothing_outside_the_project(unity, project, tmp_path):
    with refused("path_violation"):
        lines(unity, path=CRATE, other=str(shutil.copy(project / CRATE, tmp_path)))
