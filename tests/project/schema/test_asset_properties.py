"""Materials, ScriptableObjects, import settings and project settings."""

import shutil

from support.level import refused

WOOD = "Assets/Materials/Wood.mat"
TEXTURE = """TextureImporter:
  serializedVersion: 12
  mipmaps:
    enableMipMap: 1
    sRGBTexture: 1
  maxTextureSize: 2048
  textureSettings:
    serializedVersion: 2
    filterMode: 1
    wrapU: 0
    wrapV: 0
    wrapW: 0
  spriteMode: 0
  textureType: 0
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: 2048
"""
SHADER = """Shader "Game/Glow" { Properties {
    _Tint ("Tint", Color) = (1, 0, 0, 1)
    _Power ("Power", Range(0, 8)) = 2
} SubShader {} }"""


def saved(bench, path, list_name):
    ((_, material),) = bench.documents(path)
    return {name: value for entry in material["m_SavedProperties"][list_name] for name, value in entry.items()}


def test_a_material_is_set_by_the_shaders_names(bench):
    texture = bench.write("Assets/Bark.png", b"", TEXTURE)
    bench.asset(WOOD, color="#FF0000", _Metallic=1 / 3, mainTexture="Assets/Bark.png", _MainTex_ST=[2, 3, 0, 0.5])
    assert saved(bench, WOOD, "m_Colors")["_Color"] == {"r": "1", "g": "0", "b": "0", "a": "1"}
    assert saved(bench, WOOD, "m_Floats")["_Metallic"] == "0.33333334"
    main = saved(bench, WOOD, "m_TexEnvs")["_MainTex"]
    assert (main["m_Texture"].guid, main["m_Scale"], main["m_Offset"]["y"]) == (texture, {"x": "2", "y": "3"}, "0.5")
    with refused("not_found", "Did you mean '_Metallic'"):
        bench.asset(WOOD, _Metalic=1)


def test_a_shaders_source_decides_which_properties_there_are(bench):
    bench.write("Assets/Glow.shader", SHADER)
    bench.asset(WOOD, shader="Assets/Glow.shader")
    assert bench.asset(WOOD, **{"_Tint.g": 0.5, "_Power": 3}) == {"_Power": 3, "_Tint.g": 0.5}
    assert saved(bench, WOOD, "m_Colors")["_Tint"] == {"r": "1", "g": "0.5", "b": "0", "a": "1"}
    assert list(floats := saved(bench, WOOD, "m_Floats")) == sorted(floats)
    with refused("not_found"):
        bench.asset(WOOD, _Metallic=1)


def test_a_scriptable_object_starts_from_its_initialisers(bench):
    path = "Assets/Rules.asset"
    bench.unity.call(
        "asset", action="create", path=path, type="GameSettings", properties={"title": "1e3", "skin": WOOD}
    )
    ((_, fields),) = bench.documents(path)
    assert [fields[key] for key in ("m_Name", "title", "lives")] == ["Rules", "1e3", "3"]
    assert fields["skin"].file_id == 2100000
    with refused("invalid_parameter", "not a ScriptableObject"):
        bench.unity.call("asset", action="create", path="Assets/Health.asset", type="Health")


def test_import_settings_go_where_unity_reads_them(bench):
    bench.write("Assets/Bark.png", b"", TEXTURE)
    bench.asset("Assets/Bark.png", importer=True, textureType="Sprite", maxTextureSize=512, wrapMode="Clamp")
    expected = TEXTURE.replace("    maxTextureSize: 2048", "    maxTextureSize: 512").replace(
        "spriteMode: 0", "spriteMode: 1"
    )
    for axis in "UVW":
        expected = expected.replace(f"wrap{axis}: 0", f"wrap{axis}: 1")
    meta = (bench.root / "Assets/Bark.png.meta").read_text("utf-8")
    assert meta.endswith(expected.replace("textureType: 0", "textureType: 8"))


def test_import_settings_that_end_a_sprite_in_use_are_refused(bench):
    bench.write("Assets/Bark.png", b"", TEXTURE)
    bench.asset("Assets/Bark.png", importer=True, textureType="Sprite")
    bench.add("Thing", "SpriteRenderer", sprite="Assets/Bark.png")
    for values, is_refused in (({"maxTextureSize": 64}, False), ({"textureType": "Default"}, True)):
        args = {"action": "set_properties", "path": "Assets/Bark.png", "importer": True, "properties": values}
        assert ("import settings remove" in str(bench.unity.invoke("asset", **args).get("error"))) == is_refused


def test_the_fixed_timestep_in_both_of_its_forms(bench, corpus):
    path = bench.root / "ProjectSettings/TimeManager.asset"
    for project, line in (("discover-2022.3", "Fixed Timestep: 0.01"), ("explorer-6000.4", "m_Count: 1411200")):
        shutil.copy(corpus / project / "ProjectSettings/TimeManager.asset", path)
        bench.unity.call("settings", action="set", name="TimeManager", properties={"fixedDeltaTime": 0.01})
        assert line + "\n" in path.read_text("utf-8")
