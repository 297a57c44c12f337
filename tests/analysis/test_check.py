import os
import shutil
import time

import pytest

from support.calls import Caller, cli
from support.level import Level, refused
from support.projects import snapshot
from support.tampering import (
    CRATE,
    HEALTH,
    HEAVY,
    METAL,
    SCENE,
    WOOD,
    commit_all,
    delete,
    edit,
    git,
    guid_of,
    line_at,
    needs_git,
    put,
    text_of,
)

BUILD = "ProjectSettings/EditorBuildSettings.asset"


@pytest.fixture
def whole(project):
    """With no package that is not on disk, every GUID can be judged."""
    for package in ("textmeshpro", "ugui"):
        edit(project, "Packages/manifest.json", f".*com.unity.{package}.*\n", "")
    return project


def found(unity, **args):
    findings = unity.call("project.check", severity="note", **args)["findings"]
    return [(each["severity"], each["rule"], each["file"], each.get("object")) for each in findings]


def add_listener(unity, target="Player"):
    Level(unity).set(target, "Health", "onDeath", [{"target": target, "method": "Health.Heal", "argument": 5}])


def test_a_sound_project_passes_and_is_not_touched(unity, project):
    add_listener(unity)
    before = snapshot(project)
    assert found(unity) == []
    assert snapshot(project) == before


WOOD_USERS = [("error", "broken_reference", CRATE, "Crate"), ("error", "broken_reference", CRATE, "Crate/Lid")]
FAULTS = {
    "deleted script": (lambda p: delete(p, HEALTH), [("error", "missing_script", SCENE, "Player")]),
    "script deleted without its meta": (
        lambda p: (p / HEALTH).unlink(),
        [("error", "missing_script", SCENE, "Player"), ("warning", "orphaned_meta", HEALTH + ".meta", None)],
    ),
    "no script": (
        lambda p: edit(p, SCENE, r"m_Script: \{.*\}", "m_Script: {fileID: 0}"),
        [("error", "missing_script", SCENE, "Player")],
    ),
    "deleted material": (lambda p: delete(p, WOOD), WOOD_USERS),
    "object gone from its asset": (lambda p: edit(p, WOOD, "&2100000", "&2100002"), WOOD_USERS),
    "dangling local reference": (
        lambda p: edit(p, SCENE, r"spawnPoint: \{.*\}", "spawnPoint: {fileID: 4242}"),
        [("error", "broken_reference", SCENE, "Player")],
    ),
    "absent guid in capitals": (
        lambda p: edit(p, SCENE, r"spawnPoint: \{.*\}", f"spawnPoint: {{fileID: 1, guid: {'AB' * 16}, type: 2}}"),
        [("error", "broken_reference", SCENE, "Player")],
    ),
    "missing meta": (
        lambda p: put(p, "Assets/Notes.txt", ""),
        [("error", "missing_meta", "Assets/Notes.txt", None)],
    ),
    "meta without a guid": (
        lambda p: put(p, "Assets/Notes.txt", "", "oops"),
        [("error", "invalid_meta", "Assets/Notes.txt.meta", None)],
    ),
    "duplicate guid": (
        lambda p: put(p, "Assets/Copy.mat", text_of(p, WOOD), guid_of(p, WOOD)),
        [("error", "duplicate_guid", "Assets/Copy.mat.meta", None), ("error", "duplicate_guid", WOOD + ".meta", None)],
    ),
    "child that its parent does not list": (
        lambda p: edit(p, CRATE, r"m_Children:\n  - .*", "m_Children: []"),
        [("error", "inconsistent_hierarchy", CRATE, "Crate/Lid")],
    ),
    "absent component": (
        lambda p: edit(p, CRATE, "m_Component:\n", "m_Component:\n  - component: {fileID: 4242}\n"),
        [("error", "inconsistent_hierarchy", CRATE, "Crate")],
    ),
    "deleted prefab": (
        lambda p: delete(p, CRATE),
        [
            ("error", "missing_prefab", HEAVY, "HeavyCrate"),
            ("error", "missing_prefab", SCENE, "Props/Crate A"),
            ("error", "missing_prefab", SCENE, "Props/Crate B"),
        ],
    ),
    "conflict in a scene": (
        lambda p: edit(p, SCENE, "  m_Name: Hand\n", "<<<<<<< a\n  m_Name: A\n=======\n  m_Name: B\n>>>>>>> b\n"),
        [("error", "conflict_markers", SCENE, None)],
    ),
    "conflict in a script": (
        lambda p: edit(p, HEALTH, "    int lost;", "<<<<<<< a\n=======\n>>>>>>> b"),
        [("error", "conflict_markers", HEALTH, None)],
    ),
    "bad indentation": (
        lambda p: edit(p, SCENE, "  m_UseGravity", " m_UseGravity"),
        [("error", "unreadable_file", SCENE, None)],
    ),
    "truncated prefab": (
        lambda p: put(p, CRATE, text_of(p, CRATE)[:3000]),
        [("error", "unreadable_file", CRATE, None)],
    ),
    "prefab that contains itself": (
        lambda p: put(p, HEAVY, text_of(p, HEAVY).replace(guid_of(p, CRATE), guid_of(p, HEAVY))),
        [("error", "unreadable_file", HEAVY, None)],
    ),
    "deleted build scene": (lambda p: delete(p, SCENE), [("error", "missing_build_scene", BUILD, None)]),
    "override whose target is gone": (
        lambda p: edit(p, SCENE, r"- target: \{fileID: \d+(?=.*\n.*m_LocalEulerAnglesHint.x)", "- target: {fileID: 42"),
        [("note", "stale_override", SCENE, "Props/Crate A")],
    ),
    "binary scene": (lambda p: put(p, SCENE, b"\0\0\0\x16"), [("unknown", "not_checked", SCENE, None)]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found_and_nothing_else(unity, whole, fault):
    plant, expected = FAULTS[fault]
    plant(whole)
    assert found(unity) == expected


@pytest.mark.parametrize(("old", "new"), [("void Heal", "void Cure"), (r"Heal\(int amount", "Heal(string amount")])
def test_listeners_whose_method_is_gone_also_in_overrides(unity, whole, old, new):
    Level(unity).component("add", "Lid", "Health", prefab_path=CRATE)
    add_listener(unity)
    add_listener(unity, "Props/Crate A/Lid")
    edit(whole, HEALTH, old, new)
    findings = unity.call("project.check")["findings"]
    assert sorted((each["rule"], each["object"], each["component"]) for each in findings) == [
        ("missing_method", "Player", "Health"),
        ("missing_method", "Props/Crate A/Lid", "Health"),
    ]
    assert all("Heal" in line_at(whole, each) for each in findings)


def test_a_reference_to_an_object_that_its_prefab_has_lost(unity):
    Level(unity).set("Player", "Health", "spawnPoint", "Props/Crate B/Lid")
    Level(unity).gameobject("delete", "Lid", prefab_path=CRATE, allow_errors=True)
    assert found(unity)[0] == ("error", "broken_reference", SCENE, "Player")


def test_a_method_that_an_unknown_base_class_may_have_is_not_missing(unity, project):
    add_listener(unity)
    edit(project, HEALTH, "MonoBehaviour([^$]*)void Heal", r"Vendor.Actor\1void Cure")
    expected = [("unknown", "missing_method", SCENE, "Player"), ("unknown", "missing_base_class", HEALTH, None)]
    assert found(unity) == expected


def test_a_guid_that_an_absent_package_may_have_is_unknown(unity, project):
    guid = guid_of(project, HEALTH)
    delete(project, HEALTH)
    response = unity.invoke("project.check", severity="unknown")
    assert [each["severity"] for each in response["data"]["findings"]] == ["unknown"]
    assert "not on disk" in response["warnings"][0]
    assert "failed" not in response
    for name in ("com.unity.ugui@1.0.0", "com.unity.textmeshpro@3.0.7"):
        (project / "Library/PackageCache" / name).mkdir(parents=True)
    assert found(unity) == [("error", "missing_script", SCENE, "Player")]
    put(project, "Library/PackageCache/com.unity.ugui@1.0.0/Health.cs", "", guid)
    assert found(unity) == []


def test_named_files_are_checked_with_what_depends_on_them(unity, whole):
    add_listener(unity)
    delete(whole, WOOD)
    edit(whole, HEALTH, "void Heal", "void Cure")
    put(whole, "README.md", "")
    assert found(unity, paths=[METAL, "README.md"]) == []
    assert found(unity, paths=["assets\\prefabs"]) == WOOD_USERS
    assert found(unity, paths=[f"{whole.name}/{HEALTH}"]) == [("error", "missing_method", SCENE, "Player")]
    assert found(unity, paths=[str(whole / CRATE)]) == WOOD_USERS
    with refused("not_found", "Assets/Typo.prefab"):
        found(unity, paths=["Assets/Typo.prefab"])
    with refused("path_violation"):
        found(unity, paths=["../other"])


@pytest.mark.parametrize("process", ["the same", "a new one"])
def test_a_named_file_is_found_to_share_its_guid_with_a_meta_file_that_was_overwritten(unity, whole, process):
    def check():
        with Caller(whole) as new:
            return found(unity if process == "the same" else new, paths=[SCENE])

    for path in (whole / "Assets").rglob("*"):
        os.utime(path, (1e9 + 0.5, 1e9 + 0.5))
    time.sleep(0.05)
    assert check() == check() == []
    edit(whole, HEAVY + ".meta", guid_of(whole, HEAVY), guid_of(whole, SCENE))
    os.utime(whole / f"{HEAVY}.meta", (1e9 - 0.5, 1e9 - 0.5))
    assert ("error", "duplicate_guid", SCENE + ".meta", None) in check()


def test_an_asset_that_a_batch_has_moved_does_not_share_its_guid_with_its_old_place(unity, whole):
    move = {"tool": "asset", "args": {"action": "move", "path": WOOD, "destination": "Assets/New/Oak.mat"}}
    folder = {"tool": "asset", "args": {"action": "create_folder", "path": "Assets/New"}}
    checks = [{"tool": "project.check", "args": args} for args in ({}, {"paths": ["Assets/New"]})]
    results = unity.call("batch", commands=[folder, move, *checks], atomic=True)["results"][2:]
    assert [result["data"]["findings"] for result in results] == [[], []]
    assert results[1]["data"]["checkedFiles"] == 1


def test_a_named_asset_that_is_gone_is_checked_with_its_users(unity, whole):
    put(whole, "Assets/Grain.png", b"\0", "c1" * 16)
    edit(whole, METAL, r"m_Shader: \{.*\}", f"m_Shader: {{fileID: 4800000, guid: {'c1' * 16}, type: 3}}")
    assert found(unity, paths=["Assets/Grain.png"]) == []
    (whole / "Assets/Grain.png").unlink()
    assert [row[1:3] for row in found(unity, paths=["Assets/Grain.png"])] == [
        ("broken_reference", METAL),
        ("orphaned_meta", "Assets/Grain.png.meta"),
    ]


@needs_git
def test_git_shows_what_changed_and_that_a_guid_was_the_projects_own(unity, project):
    put(project, "Assets/Old.txt", "an older fault")
    commit_all(project)
    assert found(unity, changed=True) == []
    delete(project, WOOD)
    assert found(unity, changed=True) == WOOD_USERS
    commit_all(project)
    assert found(unity, changed=True) == []
    assert found(unity, since="HEAD~1") == WOOD_USERS
    with refused("invalid_parameter", "no revision"):
        found(unity, since="--output=x")


@needs_git
def test_nothing_that_the_repository_configures_is_run(unity, project):
    commit_all(project)
    put(project, ".gitattributes", "* filter=mark diff=mark\n")
    for setting in ("filter.mark.clean", "diff.mark.textconv", "diff.external", "core.fsmonitor"):
        git(project, "config", setting, "touch ran; cat")
    edit(project, CRATE, "m_Name: Lid", "m_Name: Top")
    assert found(unity, changed=True) == []
    assert unity.call("project.diff")["counts"] == {"renamed": 1}
    assert not (project / "ran").exists()


def test_the_command_exits_3_on_errors(whole):
    delete(whole, HEALTH)
    ran = cli("--no-bridge", "invoke", "--tool", "project.check", "--json", "{}", "--format", "json", project=whole)
    (finding,) = ran.json["data"]["findings"]
    assert ran.code == 3
    assert "m_Script" in line_at(whole, finding)


def test_a_real_project_has_no_errors_but_the_files_that_were_left_out_of_it(corpus, tmp_path):
    root = shutil.copytree(corpus / "discover-2022.3", tmp_path / "Discover")
    with Caller(root) as unity:
        findings = unity.call("project.check", severity="error", page_size=100_000)["findings"]
    assert len(findings) > 100
    assert [each for each in findings if "only its .meta file is left" not in each["message"]] == []
