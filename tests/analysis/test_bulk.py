"""`project.query`, `project.set` and `project.info`."""

import shutil

import pytest

from support.calls import Caller
from support.level import Level, refused
from support.live import on_double
from support.projects import snapshot
from support.tampering import CRATE, HEAVY, METAL, SCENE, WOOD, edit, guid_of, put, text_of


def objects(unity, **args):
    return [row["object"] for row in unity.call("project.query", **args)["results"]]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ({"component": "Rigidbody"}, ["HeavyCrate", "Player"]),
        ({"component": "light, Camera"}, ["Main Camera", "Directional Light"]),
        ({"component": "Collider", "files": SCENE, "own_only": True}, ["Ground", "Player"]),
        ({"name": "crate ?"}, ["Props/Crate A", "Props/Crate B"]),
        ({"path": "Props/*/Lid"}, ["Props/Crate A/Lid", "Props/Crate B/Lid"]),
        ({"name": "Lid", "files": "*.prefab"}, ["Crate/Lid", "HeavyCrate/Lid"]),
        ({"name": "Lid", "files": "assets\\prefabs", "own_only": True}, ["Crate/Lid"]),
        ({"tag": "Player", "layer": "Default"}, ["Player"]),
        ({"component": "Rigidbody", "where": "mass > 1"}, ["HeavyCrate"]),
        ({"component": "Rigidbody", "where": ["mass<=1", "useGravity = true"]}, ["Player"]),
        ({"component": "Component", "where": "maxHealth == 100"}, ["Player"]),
        ({"component": "Light", "where": "type = Directional"}, ["Directional Light"]),
        ({"component": "Health", "where": "spawnPoint != null"}, ["Player"]),
        ({"component": "MeshRenderer", "where": f"m_Materials[0] = {WOOD}", "files": CRATE}, ["Crate", "Crate/Lid"]),
        ({"component": "MeshFilter", "where": "sharedMesh ~ Plan*"}, ["Ground"]),
    ],
)
def test_selectors(unity, selector, expected):
    assert objects(unity, **selector) == expected


def test_a_condition_sees_the_overrides_of_each_instance(unity):
    Level(unity).set("Props/Crate B", "BoxCollider", "isTrigger", True)
    assert objects(unity, component="BoxCollider", where="isTrigger = true") == ["Props/Crate B"]
    assert objects(unity, component="BoxCollider", where="isTrigger = false") == [
        "Crate",
        "HeavyCrate",
        "Props/Crate A",
    ]


def test_a_condition_sees_what_each_instance_gets_from_its_parent(unity):
    level = Level(unity)
    level.create("Panel", ui="image")
    level.create("Badge", ui="image", parent="Panel")
    level.set("Badge", "RectTransform", "anchors", "TopRight")
    level.prefab("create_from_gameobject", target="Canvas/Panel", prefab_path="Assets/Panel.prefab")
    level.gameobject("delete", "Panel")
    level.create("Panel", prefab_path="Assets/Panel.prefab", parent="Canvas")
    level.set("Panel", "RectTransform", "sizeDelta.x", 1000)
    assert objects(unity, component="RectTransform", name="Badge", where="localPosition.x > 400") == [
        "Canvas/Panel/Badge"
    ]
    assert objects(unity, component="RectTransform", name="Badge", where="localPosition.x < 400") == ["Panel/Badge"]


def test_fields_pages_and_ids(unity):
    page = unity.call("project.query", component="BoxCollider", fields="isTrigger,size.x", page_size=1, cursor=2)
    (row,) = page["results"]
    assert (page["totalCount"], page["nextCursor"]) == (4, 3)
    assert (row["file"], row["definedIn"], row["values"]) == (SCENE, CRATE, {"isTrigger": False, "size.x": 1})
    assert Level(unity).nodes(root=row["instanceId"])[0]["path"] == row["object"]


@pytest.mark.parametrize(
    ("selector", "code", "word"),
    [
        ({"component": "Rigidbodi"}, "invalid_parameter", "Rigidbody"),
        ({"component": "Rigidbody", "where": "mas > 1"}, "not_found", "mass"),
        ({"component": "Rigidbody", "fields": "mas"}, "not_found", "mass"),
        ({"where": "mass"}, "invalid_parameter", "not a condition"),
        ({"files": "Assets/Prefab"}, "not_found", "Assets/Prefab"),
    ],
)
def test_a_mistake_is_not_an_empty_answer(unity, selector, code, word):
    with refused(code, word):
        objects(unity, **selector)


def test_a_value_that_no_file_shows_meets_no_condition(unity, project):
    (project / CRATE).unlink()
    assert objects(unity, component="Transform", where="localScale.x > 1", files=SCENE) == ["Ground"]
    assert objects(unity, component="Transform", where="localScale.x != 1", name="Crate*") == []


def test_a_value_is_set_where_it_is_defined_and_masks_are_reported_from_everywhere(unity, project):
    level = Level(unity)
    level.set("Crate A", "BoxCollider", "size.y", 5)
    level.set("Crate B", "BoxCollider", "size.y", 2)
    before = snapshot(project)
    args = {"component": "BoxCollider", "files": HEAVY, "properties": {"size": [2, 2, 2]}}
    preview = unity.call("project.set", dry_run=True, **args)
    assert [(change["file"], change["target"]) for change in preview["changes"]] == [(CRATE, "Crate:BoxCollider")]
    assert snapshot(project) == before

    result = unity.call("project.set", **args)
    assert [path for path, data in snapshot(project).items() if data != before[path]] == result["files"] == [CRATE]
    assert [(row["file"], row["object"], row["value"]["y"]) for row in result["masked"]] == [
        (SCENE, "Props/Crate A", 5)
    ]

    result = unity.call("project.set", overrides="update", **args)
    assert (result["files"], result["masked"]) == ([SCENE], [])
    assert objects(unity, component="BoxCollider", where="size != 2,2,2") == []
    assert unity.call("project.set", **args)["changedCount"] == 0
    for _ in range(2):
        unity.call("history", action="undo")
    assert snapshot(project) == before


def test_gameobjects_can_be_set_too(unity):
    assert unity.call("project.set", name="Lid", properties={"layer": 4})["changedCount"] == 1
    assert len(objects(unity, layer="Water")) == 4


@pytest.mark.parametrize(
    ("args", "code"),
    [
        ({"component": "Collider", "properties": {"isTrigger": True, "size.x": 3}}, "not_found"),
        ({"component": "Rigidbody", "properties": {"mass": "heavy"}}, "invalid_parameter"),
        ({"component": "Transform", "properties": {"position": [1, 2, 3]}}, "invalid_parameter"),
        ({"name": "Nobody", "properties": {"layer": 1}}, "not_found"),
        ({"properties": {"layer": 1}}, "invalid_parameter"),
    ],
)
def test_one_bad_match_changes_nothing(unity, project, args, code):
    before = snapshot(project)
    with refused(code):
        unity.call("project.set", **args)
    assert snapshot(project) == before


def test_a_file_that_cannot_be_read_is_named_and_stops_a_write(unity, project):
    edit(project, HEAVY, "PrefabInstance:", "\n<<<<<<< HEAD\n")
    assert HEAVY in unity.call("project.query", component="Rigidbody")["unreadable"][0]
    with refused("unreadable_asset", HEAVY):
        unity.call("project.set", component="Rigidbody", properties={"mass": 3})


def test_a_prefab_of_a_downloaded_package_is_overridden_instead(unity, project):
    package = project / "Library/PackageCache/com.example.props@1.0.0"
    package.mkdir(parents=True)
    for ending in ("", ".meta"):
        (project / (CRATE + ending)).rename(package / f"Crate.prefab{ending}")
    assert unity.call("project.set", component="BoxCollider", properties={"isTrigger": True})["files"] == [HEAVY, SCENE]


def test_with_an_editor_the_files_change_unless_it_has_unsaved_work_in_them(project):
    with on_double(project) as unity:
        level = Level(unity)
        unity.call("scene", action="load", path=SCENE)
        unity.call("project.set", component="Rigidbody", properties={"mass": 3})
        assert level.get("Player", "Rigidbody", "mass") == 3
        unity.call("asset", action="replace_references", path=WOOD, replacement=METAL)
        assert guid_of(project, WOOD) not in text_of(project, CRATE)
        level.create("Unsaved")
        assert "unsaved" in unity.invoke("project.query", name="*")["warnings"][0]
        with refused("not_allowed", "unsaved"):
            unity.call("project.set", component="Rigidbody", properties={"mass": 4})
        assert "m_Mass: 4" not in text_of(project, HEAVY)


def test_raycast_targets_of_all_texts_in_a_real_project(corpus, tmp_path):
    root = shutil.copytree(corpus / "discover-2022.3", tmp_path / "Discover")
    before = snapshot(root)
    with Caller(root) as unity:
        result = unity.call(
            "project.set", component="TMP_Text", properties={"raycastTarget": False}, overrides="update"
        )
        assert objects(unity, component="TMP_Text", where="raycastTarget = true") == []
    changed = [
        (old.strip(), new.strip())
        for path, data in snapshot(root).items()
        if data != before[path]
        for old, new in zip(before[path].split(b"\n"), data.split(b"\n"), strict=True)
        if old != new
    ]
    assert len(changed) == result["changedCount"] > 50
    assert set(changed) <= {(b"m_RaycastTarget: 1", b"m_RaycastTarget: 0"), (b"value: 1", b"value: 0")}


def test_info(unity, project):
    put(project, "Assets/Scripts/Game.asmdef", '{"name": "Game"}', "a1" * 16)
    unity.call("settings", action="add_tag", name="Enemy")
    info = unity.call("project.info")
    assert (info["unityVersion"], info["renderPipeline"], info["tags"]) == ("2022.3.52f1", "builtin", ["Enemy"])
    assert info["buildScenes"] == [{"path": SCENE, "enabled": True}]
    assert info["assemblies"] == [{"name": "Game", "scripts": 3}]
    assert (info["layers"]["5"], info["packages"]["com.unity.ugui"]) == ("UI", "1.0.0")


def test_info_of_a_real_project(corpus, tmp_path):
    root = shutil.copytree(corpus / "discover-2022.3", tmp_path / "Discover")
    with Caller(root) as unity:
        info = unity.call("project.info")
    assert (info["renderPipeline"], info["colorSpace"], info["counts"]["prefabs"]) == ("urp", "linear", 145)
    assert len(str(info)) < 5000


def test_a_search_that_has_let_other_calls_run_is_still_one_write(unity, project, monkeypatch):
    monkeypatch.setattr("unitycli.analysis.index.building.WORTH_A_POOL", 0)
    before, heavy = snapshot(project), {"component": "Rigidbody", "where": "mass > 1"}
    with refused("invalid_parameter", "mass"):
        unity.call("project.set", properties={"mass": "heavy"}, **heavy)
    assert unity.call("project.set", properties={"mass": 1}, **heavy)["files"] == [HEAVY]
    assert objects(unity, **heavy) == []
    unity.call("history", action="undo")
    assert snapshot(project) == before


@pytest.mark.parametrize("component", ["Transform", "boxcollider,BoxCollider,Collider", "Component"])
def test_pages_by_class_alone_agree_with_a_search_of_every_table(unity, component):
    whole = unity.call("project.query", component=component, name="*", page_size=500)["results"]
    assert len({row["file"] for row in whole}) > 1
    for cursor in range(0, len(whole) + 3, 3):
        page = unity.call("project.query", component=component, page_size=3, cursor=cursor)
        assert (page["totalCount"], page["results"]) == (len(whole), whole[cursor : cursor + 3])
