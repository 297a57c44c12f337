"""What we write, against what Unity wrote in real projects."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support.calls import Caller
from support.projects import snapshot
from unitycli.backends.files.editor import FilesEditor
from unitycli.formats.meta_files import guid_in_meta
from unitycli.formats.unityyaml import UnityFile
from unitycli.port import Call, Effect
from unitycli.project.caches import ProjectCaches

PROJECTS = ["mrtk-2021.3", "discover-2022.3", "explorer-6000.4"]
STANDARD = "{fileID: 46, guid: 0000000000000000f000000000000000, type: 0}"
URP_LIT = "{fileID: 4800000, guid: 933532a4fcc9baf4fa0491de14d08ed7, type: 3}"


@pytest.fixture(params=PROJECTS)
def real(request, corpus, project):
    """A real project, and the example's assets under its settings."""
    source = corpus / request.param
    shutil.copytree(source / "ProjectSettings", project / "ProjectSettings", dirs_exist_ok=True)
    for name in ("manifest.json", "packages-lock.json"):
        shutil.copy(source / "Packages" / name, project / "Packages")
    return source


def material(path):
    return next(document for document in UnityFile.parse(path.read_bytes()) if document.class_id == 21).data


def property_names(data):
    lists = [entries for entries in data["m_SavedProperties"].values() if isinstance(entries, list)]
    return {name for entries in lists for entry in entries for name in entry}


def test_a_new_material_has_the_pipelines_shader_and_the_fields_of_real_ones(real, project):
    shader = STANDARD if "mrtk" in real.name else URP_LIT
    with Caller(project) as unity:
        unity.call("asset", action="create", path="Assets/New.mat", asset_type="Material")
    assert f"m_Shader: {shader}\n" in (project / "Assets/New.mat").read_text()
    ours = material(project / "Assets/New.mat")
    theirs = [material(path) for path in real.rglob("*.mat") if shader.encode() in path.read_bytes()]
    assert any(list(data) == list(ours) and property_names(ours) <= property_names(data) for data in theirs)


def without_guid(path):
    return re.sub(rb"guid: [0-9a-f]{32}", b"", path.read_bytes())


def test_new_meta_files_are_as_unity_writes_them(corpus, unity, project):
    unity.call("asset", action="create", path="Assets/New.mat", asset_type="Material")
    unity.call("asset", action="create", path="Assets/New.asset", asset_type="GameSettings")
    unity.call("script.create", path="Assets/Folder/New.cs", contents="class New {}")
    real = {without_guid(path) for path in (corpus / "discover-2022.3").rglob("*.meta")}
    for name in ("New.mat", "New.asset", "Folder", "Folder/New.cs"):
        assert without_guid(project / f"Assets/{name}.meta") in real


def test_tags_layers_and_build_scenes_come_out_as_unity_wrote_them(real, project):
    before = snapshot(project)
    tag_manager = project / "ProjectSettings/TagManager.asset"
    with Caller(project) as unity:
        found = unity.call("settings", action="list")
        tag, layer, scene = found["tags"][-1], found["layers"][-1], found["buildScenes"][-1]
        text = tag_manager.read_bytes().replace(f"  - {layer['name']}\n".encode(), b"  - \n", layer["index"] > 5)
        tag_manager.write_bytes(
            text.replace(f"  - {tag}\n  layers".encode(), b"  layers").replace(b"s:\n  lay", b"s: []\n  lay")
        )
        unity.call("settings", action="add_tag", name=tag)
        unity.call("settings", action="add_layer", **layer)

        (project / scene["path"]).parent.mkdir(parents=True, exist_ok=True)
        for suffix in ("", ".meta"):
            shutil.copy(real / (scene["path"] + suffix), project / (scene["path"] + suffix))
        unity.call("settings", action="remove_build_scene", path=scene["path"])
        unity.call("settings", action="add_build_scene", path=scene["path"], enabled=scene["enabled"])
        assert len(unity.call("history", action="list")["entries"]) >= 2
    for name in ("TagManager", "EditorBuildSettings"):
        assert (project / f"ProjectSettings/{name}.asset").read_bytes() == before[f"ProjectSettings/{name}.asset"]


def test_every_real_settings_file_can_be_read(real, project):
    with Caller(project) as unity:
        names = unity.call("settings", action="list")["files"]
        assert len(names) > 15
        assert "XRSettings" not in names
        assert sum(unity.call("settings", action="get", name=name)["totalCount"] for name in names) > 400


def test_a_moved_scene_stays_in_the_build(unity, project):
    unity.call("asset", action="rename", path="Assets/Scenes", destination="Levels")
    assert "path: Assets/Levels/Main.unity\n" in (project / "ProjectSettings/EditorBuildSettings.asset").read_text()
    assert unity.call("scene", action="get_active")["scene"]["path"] == "Assets/Levels/Main.unity"


SHADER = """\ufeff// Shader "Old/Name"\r
Shader "Ours/Glow // 2" {\r
  Properties {\r
    [HDR] _Tint ("Tint (RGB)", Color) = (1, .5, 0, 1)\r
    _Power ("Power", Range(0, 8)) = 2.5 /* _Gone ("Gone", Float) = 1 */\r
    [NoScaleOffset] _Mask("Mask", 2D) = "white" {}\r
  }\r
  SubShader { Pass { } }\r
}"""


@pytest.mark.parametrize("shader", ["Ours/Glow // 2", "Assets/Glow.shader"])
def test_a_material_takes_its_defaults_from_a_shader_in_the_project(unity, project, shader):
    (project / "Assets/Glow.shader").write_bytes(SHADER.encode())
    (project / "Assets/Glow.shader.meta").write_text(f"guid: {'a' * 32}\n")
    unity.call("asset", action="create", path="Assets/Glow.mat", asset_type="Material", shader=shader)
    data = material(project / "Assets/Glow.mat")
    assert data["m_Shader"] == (4800000, "a" * 32, 3)
    assert property_names(data) == {"_Tint", "_Power", "_Mask"}
    assert data["m_SavedProperties"]["m_Floats"] == [{"_Power": "2.5"}]
    assert data["m_SavedProperties"]["m_Colors"] == [{"_Tint": {"r": "1", "g": "0.5", "b": "0", "a": "1"}}]


def test_a_shader_of_a_pipeline_that_is_not_installed_is_refused(unity):
    response = unity.invoke("asset", action="create", path="Assets/A.mat", asset_type="Material", shader="HDRP/Lit")
    assert response["error"]["code"] == "not_found"


def test_a_copy_changes_only_the_guid_of_a_messy_meta_file(unity, project):
    meta = f"\ufefffileFormatVersion: 2\r\nguid: {'A' * 32}\r\nlabels:\r\n- Hero".encode()
    (project / "Assets/Hero.png").write_bytes(b"\x89PNG\0")
    (project / "Assets/Hero.png.meta").write_bytes(meta)
    guid = unity.call("asset", action="copy", path="a" * 32, destination="Assets/Twin.png")["asset"]["guid"]
    assert (project / "Assets/Twin.png.meta").read_bytes() == meta.replace(b"A" * 32, guid.encode())
    assert (project / "Assets/Twin.png").stat().st_nlink == 1


@pytest.mark.skipif(sys.platform == "win32", reason="slow there, and the same on every system")
@pytest.mark.parametrize("name", PROJECTS)
def test_the_objects_of_imported_files_have_the_ids_that_real_references_use(corpus, project, name):
    paths = [os.path.join(folder, file) for folder, _, files in os.walk(corpus / name) for file in files]
    text = b"".join(Path(path).read_bytes() for path in paths if path.endswith((".prefab", ".mat")))
    used = {}
    for file_id, guid in set(re.findall(rb"fileID: (-?\d+), guid: (\w{32}), type: 3", text)):
        used.setdefault(guid.decode(), set()).add(int(file_id))
    for kind in ("png", "jpg", "hdr", "wav", "shader", "shadergraph", "txt"):
        for meta in paths:
            if meta.endswith(f".{kind}.meta") and (guid := guid_in_meta(Path(meta).read_bytes())) in used:
                shutil.copy(meta, project / f"Assets/{guid}.{kind}.meta")
    editor = FilesEditor(ProjectCaches(project), Call(request_id="", label="", effect=Effect.READ))
    try:
        known = [
            file_id in {ref.file_id for ref in editor.assets.objects(path)}
            for guid, file_ids in used.items()
            if (path := editor.project.database.path_of(guid))
            for file_id in file_ids
        ]
    finally:
        editor.rollback()
    assert len(known) > 50
    assert all(known)


def test_a_texture_becomes_a_sprite_by_its_import_settings(corpus, unity, project):
    metas = sorted((corpus / "discover-2022.3").rglob("*.png.meta"))
    shutil.copy(
        next(meta for meta in metas if b"textureType: 0" in meta.read_bytes()), project / "Assets/Hero.png.meta"
    )
    (project / "Assets/Hero.png").write_bytes(b"\x89PNG\0")
    assert unity.call("asset", action="search", filter_type="Texture")["totalCount"] == 1
    assert unity.call("asset", action="search", filter_type="Sprite")["totalCount"] == 0
    unity.call(
        "asset", action="set_properties", path="Assets/Hero.png", importer=True, properties={"textureType": "Sprite"}
    )
    assert unity.call("asset", action="search", filter_type="Sprite")["totalCount"] == 1
    sprites = unity.call("asset", action="get_info", path="Assets/Hero.png")["subAssets"]
    assert sprites == [{"name": "Hero", "type": "Sprite", "fileID": "21300000"}]
