import os
import re
import shutil

import pytest

from support.calls import Caller
from support.level import Level, refused
from support.projects import snapshot
from support.tampering import (
    CRATE,
    HEALTH,
    HEAVY,
    METAL,
    SCENE,
    WOOD,
    delete,
    edit,
    guid_of,
    line_at,
    put,
    text_of,
)

INDEX = "Library/UnityCliBridge/index/index.sqlite"


def users(unity, path):
    found = unity.call("asset", action="references", path=path, uses_per_file=0, page_size=100_000)
    return [row["file"] for row in found["results"]]


def uses(unity, path):
    found = unity.call("asset", action="references", path=path)["results"]
    return [{"file": row["file"], **use} for row in found for use in row["uses"]]


def uses_of(unity, path):
    return [tuple(use.get(key) for key in ("file", "object", "component", "property")) for use in uses(unity, path)]


def replace(unity, old, new, **args):
    return unity.call("asset", action="replace_references", path=old, replacement=new, **args)


def test_each_use_names_its_file_line_object_component_and_property(unity, project):
    Level(unity).set("Props/Crate B/Lid", "MeshRenderer", "m_Materials[0]", METAL)
    assert (SCENE, "Props/Crate B/Lid", "MeshRenderer", "m_Materials[0]") in uses_of(unity, METAL)
    assert uses_of(unity, HEALTH) == [(SCENE, "Player", "Health", "m_Script")]
    assert uses_of(unity, CRATE) == [
        (HEAVY, "HeavyCrate", None, "m_SourcePrefab"),
        (SCENE, "Props/Crate A", None, "m_SourcePrefab"),
        (SCENE, "Props/Crate B", None, "m_SourcePrefab"),
    ]
    assert uses_of(unity, SCENE) == [
        ("ProjectSettings/EditorBuildSettings.asset", None, "EditorBuildSettings", "m_Scenes[0].guid")
    ]
    for asset in (METAL, HEALTH, CRATE):
        assert all(guid_of(project, asset) in line_at(project, use) for use in uses(unity, asset))


def test_a_first_call_names_objects_that_were_added_to_instances(unity, project):
    unity.call("gameobject", action="create", in_prefab=CRATE, name="Knob", parent="Crate/Lid")
    for name, parent in (("Lid", "Props/Crate A"), ("Knob", "Props/Crate B/Lid")):
        made = unity.call("gameobject", action="create", name=name, parent=parent)["gameObject"]
        unity.call("component", action="add", target=made["instanceId"], component_type="Health")
    with Caller(project) as new:
        assert {row[1] for row in uses_of(new, HEALTH)} == {
            "Player",
            "Props/Crate A/Lid[1]",
            "Props/Crate B/Lid/Knob[1]",
        }


def test_a_large_file_is_searched_to_its_end(unity, project):
    put(project, "Assets/Log.txt", "line\n" * 20_000 + f"<<<<<<< ours\n{guid_of(project, METAL)}", "a1" * 16)
    assert "Assets/Log.txt" in users(unity, METAL)
    (finding,) = unity.call("project.check", paths=["Assets/Log.txt"])["findings"]
    assert (finding["rule"], finding["line"]) == ("conflict_markers", 20_001)


def test_bare_guids_are_found_and_replaced_in_any_text(unity, project):
    old, new = "a1" * 16, "b2" * 16
    put(project, "Assets/Old.asmdef", '{"name": "Old"}', old)
    put(project, "Assets/New.asmdef", '{"name": "New"}', new)
    put(project, "Assets/User.asmdef", f'\ufeff{{\r\n"references": ["GUID:{old.upper()}", "0{old}"]}}', "c3" * 16)
    group = f"%YAML 1.1\n--- !u!21 &1\nMaterial:\n  entries:\n  - m_GUID: {old}\n"
    put(project, "Assets/Group.asset", group, "d4" * 16)
    assert [(use["file"], use["line"], use.get("property")) for use in uses(unity, old)] == [
        ("Assets/Group.asset", 5, "entries[0].m_GUID"),
        ("Assets/User.asmdef", 2, None),
    ]
    assert replace(unity, old, new)["replacedCount"] == 2
    assert text_of(project, "Assets/User.asmdef") == f'\ufeff{{\r\n"references": ["GUID:{new}", "0{old}"]}}'
    assert text_of(project, "Assets/Group.asset") == group.replace(old, new)


def test_the_index_follows_the_disk(unity, project):
    wood, metal = guid_of(project, WOOD), guid_of(project, METAL)
    for _ in range(3):
        assert users(unity, WOOD) == [CRATE]
    before = os.stat(project / CRATE)
    put(project, CRATE, text_of(project, CRATE).replace(wood, metal))
    os.utime(project / CRATE, ns=(before.st_atime_ns, before.st_mtime_ns + 1000))
    assert users(unity, WOOD) == []
    (project / "Assets/New/Deep").mkdir(parents=True)
    put(project, "Assets/New/Deep/notes.txt", wood)
    assert users(unity, WOOD) == ["Assets/New/Deep/notes.txt"]
    (project / "Assets/New").rename(project / "Assets/Moved")
    assert users(unity, WOOD) == ["Assets/Moved/Deep/notes.txt"]
    (project / "Assets/Moved").rename(project / "Assets/Hidden~")
    assert users(unity, WOOD) == []


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data.replace(b"e47e", b"0000"), lambda _: b""])
def test_a_damaged_index_is_rebuilt(project, damage):
    for path in (project / "Assets").rglob("*"):
        os.utime(path, (1e9, 1e9))
    with Caller(project) as unity:
        assert users(unity, WOOD) == [CRATE]
    damaged = damage((project / INDEX).read_bytes())
    assert damaged != (project / INDEX).read_bytes()
    put(project, INDEX, damaged)
    with Caller(project) as unity:
        assert users(unity, WOOD) == [CRATE]
    assert (project / INDEX).read_bytes() != damaged


def test_a_batch_sees_its_own_writes(unity):
    commands = [
        {"tool": "asset", "args": {"action": "replace_references", "path": WOOD, "replacement": METAL}},
        {"tool": "asset", "args": {"action": "references", "path": WOOD}},
    ]
    results = unity.call("batch", commands=commands, atomic=True)["results"]
    assert "'totalCount': 0" in str(results[1])


def test_files_that_cannot_be_searched_are_named(unity, project):
    put(project, "Assets/Terrain.asset", b"\0\0\0\x16", "a1" * 16)
    edit(project, CRATE, "  m_Layer", "<<<<<<< HEAD\n  m_Layer")
    found = unity.call("asset", action="references", path=WOOD)
    assert found["unsearched"] == ["Assets/Terrain.asset"]
    assert found["results"][0]["count"] == 2
    with refused("unreadable_asset", "conflict"):
        replace(unity, WOOD, METAL)


def test_dependencies(unity, project):
    def listed(**args):
        found = unity.call("asset", action="dependencies", path=SCENE, **args)["results"]
        return [(row.get("path", row["guid"]), row["exists"], row.get("via")) for row in found]

    assert listed() == [(CRATE, True, None), (HEALTH, True, None)]
    script = guid_of(project, HEALTH)
    delete(project, HEALTH)
    assert listed(recursive=True) == [(WOOD, True, CRATE), (CRATE, True, None), (script, False, None)]


def test_delete_names_the_users_and_a_guid_that_is_gone_can_be_replaced(unity, project):
    before, wood = text_of(project, CRATE), guid_of(project, WOOD)
    assert unity.call("asset", action="delete", path=WOOD, allow_errors=True)["referencedBy"] == [CRATE]
    assert unity.call("asset", action="references", guid=wood.upper())["exists"] is False
    replace(unity, wood, METAL)
    assert text_of(project, CRATE) == before.replace(wood, guid_of(project, METAL))


def test_replacing_can_be_previewed_and_undone(unity, project):
    before = snapshot(project)
    assert (
        f"+  - {{fileID: 2100000, guid: {guid_of(project, METAL)}" in replace(unity, WOOD, METAL, dry_run=True)["diff"]
    )
    assert snapshot(project) == before
    replace(unity, WOOD, METAL)
    assert users(unity, WOOD) == []
    unity.call("history", action="undo")
    assert snapshot(project) == before


@pytest.mark.parametrize(("old", "new"), [(WOOD, HEALTH), (HEALTH, WOOD), (METAL, CRATE), (CRATE, WOOD)])
def test_an_asset_of_another_type_is_refused(unity, project, old, new):
    before = snapshot(project)
    with refused("not_allowed", "no object that is known to stand for"):
        replace(unity, old, new)
    assert snapshot(project) == before


def test_a_script_is_replaced_by_another(unity):
    with refused("would_break", "no serialized field 'maxHealth'"):
        replace(unity, HEALTH, "Assets/Scripts/Spawner.cs")
    replace(unity, HEALTH, "Assets/Scripts/Spawner.cs", allow_errors=True)
    assert "Spawner" in Level(unity).types("Player")


def test_instances_move_to_a_prefab_with_other_file_ids_and_keep_their_overrides(unity, project):
    level = Level(unity)
    level.create("Heavy", prefab_path=HEAVY)
    level.set("Heavy/Lid", "MeshRenderer", "m_Materials[0]", METAL)
    level.set("Props/Crate A/Lid", "Transform", "localScale", [4, 5, 6])
    level.set("Player", "Health", "spawnPoint", "Props/Crate B/Lid")
    paths = level.paths()
    renumbered = re.sub(
        r"(?<=&)\d+|(?<=fileID: )\d{3,}(?=\})", lambda found: str(int(found[0]) + 7), text_of(project, CRATE)
    )
    put(project, "Assets/Prefabs/Box.prefab", renumbered, "a1" * 16)

    replace(unity, CRATE, "Assets/Prefabs/Box.prefab")
    assert users(unity, CRATE) == []
    assert level.paths() == paths
    assert level.get("Heavy/Lid", "MeshRenderer", "m_Materials[0]")["asset"] == METAL
    assert level.get("Props/Crate A/Lid", "Transform", "localScale") == {"x": 4, "y": 5, "z": 6}
    assert level.get("Player", "Health", "spawnPoint")["path"] == "Props/Crate B/Lid"
    assert unity.call("project.check", severity="note")["findings"] == []


def test_an_override_with_no_counterpart_stops_the_replacement(unity, project):
    level = Level(unity)
    level.set("Props/Crate A/Lid", "Transform", "localScale", [4, 5, 6])
    unity.call("asset", action="copy", path=CRATE, destination="Assets/Prefabs/Open.prefab")
    level.gameobject("delete", "Lid", prefab_path="Assets/Prefabs/Open.prefab")
    with refused("not_allowed", SCENE):
        replace(unity, CRATE, "Assets/Prefabs/Open.prefab")


def test_a_variant_that_replaces_its_base_does_not_come_to_contain_itself(unity, project):
    variant = text_of(project, HEAVY)
    assert [row["file"] for row in replace(unity, CRATE, HEAVY)["skipped"]] == [HEAVY]
    assert text_of(project, HEAVY) == variant
    assert Level(unity).get("Props/Crate A", "Rigidbody", "mass") == 50


def test_references_agree_with_a_text_search_for_every_asset_of_a_real_project(corpus, tmp_path):
    root = shutil.copytree(corpus / "discover-2022.3", tmp_path / "Discover")
    texts = {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}
    words = {path: set(re.findall(rb"[0-9a-f]{32}", data)) for path, data in texts.items()}
    metas = [path for path in texts if path.endswith(".meta")]
    used = 0
    with Caller(root) as unity:
        for meta in metas:
            guid = guid_of(root, meta[:-5])
            expected = sorted(path for path in texts if guid.encode() in words[path] and path != meta)
            found = users(unity, guid)
            # A clip is also used by the objects that it animates.
            assert found == expected or (meta.endswith(".anim.meta") and set(found) > set(expected)), meta
            used += bool(expected)
    assert len(metas) > 1000
    assert used > 400
