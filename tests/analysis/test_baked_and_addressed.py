"""Assets that Addressables, the build's list or baked data name."""

import pytest

from support.binary_assets import binary_asset
from support.tampering import METAL, SCENE, WOOD, edit, guid_of, put, text_of

GROUP = "%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n  m_Script: {{fileID: 0}}\n  m_SerializeEntries:\n"
GROUP += "  - m_GUID: {}\n    m_Address: it\n"
COPY, BUILD = "Assets/Scenes/Copy.unity", "ProjectSettings/EditorBuildSettings.asset"


def replace(unity, old, new):
    result = unity.call("asset", action="replace_references", path=old, replacement=new, allow_errors=True)
    return [row["file"] for row in result.get("skipped", ())]


@pytest.mark.parametrize("has_entry", [False, True])
def test_a_replacement_takes_over_an_address_unless_it_has_one(unity, project, has_entry):
    put(project, "Assets/A.asset", GROUP.format(guid_of(project, WOOD)), "a1" * 16)
    if has_entry:
        put(project, "Assets/B.asset", GROUP.format(guid_of(project, METAL)), "b2" * 16)
    assert replace(unity, WOOD, METAL) == ["Assets/A.asset"] * has_entry
    assert text_of(project, "Assets/A.asset") == GROUP.format(guid_of(project, WOOD if has_entry else METAL))


def test_an_assembly_does_not_get_a_reference_twice(unity, project):
    old, new = "a1" * 16, "b2" * 16
    put(project, "Assets/Old.asmdef", '{"name": "Old"}', old)
    put(project, "Assets/New.asmdef", '{"name": "New"}', new)
    put(project, "Assets/User.asmdef", f'{{"references": ["GUID:{old}", "GUID:{new}"]}}', "c3" * 16)
    assert replace(unity, old, new) == ["Assets/User.asmdef"]


def test_the_build_gets_the_path_of_a_replacement_and_lists_it_once(unity, project):
    unity.call("asset", action="copy", path=SCENE, destination=COPY)
    assert replace(unity, SCENE, COPY) == []
    assert f"path: {COPY}\n    guid: {guid_of(project, COPY)}\n" in text_of(project, BUILD)
    unity.call("settings", action="add_build_scene", path=SCENE)
    assert replace(unity, SCENE, COPY) == [BUILD]


def test_a_scene_and_its_copy_keep_the_key_to_their_occlusion_data(unity, project):
    guid = guid_of(project, SCENE)
    data = f"%YAML 1.1\n--- !u!363 &36300000\nOcclusionCullingData:\n  m_Scenes:\n  - scene: {guid}\n"
    put(project, "Assets/Occlusion.asset", data, "a1" * 16)
    edit(project, SCENE, "m_SceneGUID: " + "0" * 32, f"m_SceneGUID: {guid}")
    unity.call("asset", action="copy", path=SCENE, destination=COPY)
    unity.call("asset", action="copy", path=SCENE, destination="Assets/Third.unity")
    replace(unity, SCENE, "Assets/Third.unity")
    assert text_of(project, COPY) == text_of(project, SCENE)
    assert text_of(project, "Assets/Occlusion.asset") == data


@pytest.mark.parametrize("version", [17, 21, 22])
def test_the_header_of_a_binary_asset_says_what_it_uses(unity, project, version):
    lightmap, baked = "Assets/Maps/Lightmap.exr", "Assets/LightingData.asset"
    unity.call("asset", action="create_folder", path="Assets/Maps")
    put(project, lightmap, "", "0123456789abcdef0123456789abcdef")
    put(project, "Assets/Other.exr", "", "c3" * 16)
    put(project, baked, binary_asset(version, bytes.fromhex("1032547698badcfe" * 2)), "b2" * 16)
    found = unity.call("asset", action="references", path=lightmap)
    assert ([row["file"] for row in found["results"]], found.get("unsearched")) == ([baked], None)
    assert [row["path"] for row in unity.call("asset", action="dependencies", path=baked)["results"]] == [lightmap]
    edit(project, SCENE, "m_LightingDataAsset: .*", f"m_LightingDataAsset: {{fileID: 1, guid: {'b2' * 16}, type: 2}}")
    chain = unity.call("asset", action="why", path=lightmap)["chain"]
    assert [link["path"] for link in chain] == [SCENE, baked, lightmap]
    moved = unity.call(
        "asset", action="replace_references", path=lightmap, replacement="Assets/Other.exr", allow_errors=True
    )
    assert [row["file"] for row in moved["skipped"]] == [baked]
    assert unity.call("asset", action="delete", path="Assets/Maps", allow_errors=True)["referencedBy"] == [baked]
    assert unity.call("asset", action="delete", path=SCENE, allow_errors=True)["referencedBy"] == [BUILD]
