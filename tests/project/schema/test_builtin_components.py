"""Unity's own components, without an Editor."""

import re
import shutil

import pytest

from support.calls import Caller
from support.level import refused
from unitycli.engine import catalog
from unitycli.formats.unityyaml import Reference

SCENE = "Assets/Scenes/Main.unity"
PACKAGES = (
    "com.unity.inputsystem",
    "com.unity.ai.navigation",
    "com.unity.render-pipelines.universal",
    "com.unity.modules.uielements",
    "com.unity.modules.video",
)


@pytest.mark.parametrize("version", ["2021.3.45f2", "6000.4.0f1"])
def test_every_known_component_can_be_added_and_read(bench, version):
    bench.use_unity(version)
    bench.replace(
        "Packages/manifest.json",
        '"com.unity.ugui"',
        "".join(f'"{name}": "1", ' for name in PACKAGES) + '"com.unity.ugui"',
    )
    kinds = [catalog.describe(entry, catalog.parse_version(version)) for entry in catalog.entries()]
    names = [kind.full_name for kind in kinds if kind.creatable and kind.is_component and kind.name != "Transform"]
    commands = [
        {"tool": "gameobject", "args": {"action": "create", "name": name, "components_to_add": ["AudioSource", name]}}
        for name in names
    ]
    assert bench.unity.invoke("batch", commands=commands, atomic=True).get("failed") is None
    for name in names:
        assert bench.listed(name, name)
    written = {type_name for type_name, _ in bench.documents()}
    assert {*written, "FlareLayer"} >= {kind.name for kind in kinds if kind.full_name in names and kind.class_id != 114}


@pytest.mark.parametrize(
    ("version", "name", "key", "number"),
    [("2021.3.1f1", "drag", "m_Drag", "2"), ("6000.0.40f1", "linearDamping", "m_Drag", "4"),
     ("6000.3.1f1", "linearDamping", "m_LinearDamping", "5")],
)  # fmt: skip
def test_a_new_component_has_the_layout_of_the_projects_version(bench, version, name, key, number):
    bench.use_unity(version)
    bench.add("Thing", "Rigidbody", **{name: 3})
    assert (bench.stored()[key], bench.stored()["serializedVersion"]) == ("3", number)


def test_a_component_that_an_older_version_saved_keeps_its_layout(bench):
    bench.add("Thing", "Rigidbody")
    bench.use_unity("6000.3.1f1")
    assert bench.set("Thing", "Rigidbody", "linearDamping", 2) == 2
    assert bench.stored()["m_Drag"] == "2"
    assert "m_LinearDamping" not in bench.stored()
    with refused("not_found"):
        bench.set("Thing", "Rigidbody", "m_LinearDamping", 2)


@pytest.mark.parametrize(
    ("kind", "name", "value", "read", "stored"),
    [
        ("Camera", "FIELDOFVIEW", 45, 45, {"field of view": "45"}),
        ("Camera", "m_CullingMask.m_Bits", 33, 33, {"m_CullingMask": {"serializedVersion": "2", "m_Bits": "33"}}),
        ("AudioSource", "volume", 7, 1, {"m_Volume": "1"}),
        ("Rigidbody", "freezeRotation", True, True, {"m_Constraints": "112"}),
        ("Rigidbody", "centerOfMass.y", -1, -1, {"m_ImplicitCom": "0"}),
        ("Rigidbody2D", "isKinematic", True, True, {"m_BodyType": "1"}),
        ("HingeJoint", "breakForce", 50, 50, {"m_BreakForce": "50", "m_BreakTorque": "Infinity"}),
        ("NavMeshObstacle", "size.y", 4, 4, {"m_Extents": {"x": "0.5", "y": "2", "z": "0.5"}}),
        ("Slider", "value", 5, 1, {"m_Value": "1"}),
        ("TextMesh", "color.g", 0, 0, {"m_Color": {"serializedVersion": "2", "rgba": "4294902015"}}),
        ("TextMeshProUGUI", "fontSize", 12, 12, {"m_fontSize": "12", "m_fontSizeBase": "12"}),
        (
            "TextMeshProUGUI",
            "alignment",
            "Center",
            "Center",
            {"m_HorizontalAlignment": "2", "m_VerticalAlignment": "512"},
        ),
        (
            "TextMeshProUGUI",
            "color",
            "#FF0000",
            [1, 0, 0, 1],
            {"m_fontColor32": {"serializedVersion": "2", "rgba": "4278190335"}},
        ),
        ("Text", "fontSize", 30, 30, {}),
        ("Button", "colors.normalColor.a", 0.5, 0.5, {}),
        ("Light", "shadows", "soft", "Soft", {}),
        ("AudioSource", "spatialBlend", 1, 1, {}),
        ("LineRenderer", "endWidth", 0.25, 0.25, {}),
        ("LineRenderer", "positionCount", 1, 1, {"m_Positions": [{"x": "0", "y": "0", "z": "0"}]}),
        ("ParticleSystem", "startSpeed", 2, 2, {}),
        ("ParticleSystem", "ShapeModule.type", "Donut", "Donut", {}),
    ],
)
def test_a_scripting_name_does_what_its_setter_does(bench, kind, name, value, read, stored):
    bench.add("Thing", kind)
    result = bench.set("Thing", kind, name, value)
    assert (list(result.values()) if isinstance(result, dict) else result) == read
    assert {key: bench.stored()[key] for key in stored} == stored


def test_one_value_changes_one_line(bench):
    before = (bench.root / SCENE).read_text("utf-8").splitlines()
    bench.set("Directional Light", "Light", "shadowStrength", 0.5)
    after = (bench.root / SCENE).read_text("utf-8").splitlines()
    assert [new for old, new in zip(before, after, strict=True) if old != new] == ["    m_Strength: 0.5"]


def test_a_sorting_layer_is_set_by_name(bench):
    layer = "  - name: Front\n    uniqueID: 4000000000\n    locked: 0\n"
    bench.replace("ProjectSettings/TagManager.asset", "    locked: 0\n", "    locked: 0\n" + layer)
    bench.add("Thing", "SpriteRenderer", sortingLayerName="Front")
    assert (bench.stored()["m_SortingLayerID"], bench.stored()["m_SortingLayer"]) == ("-294967296", "1")
    with refused("invalid_parameter", "Did you mean 'Front'"):
        bench.set("Thing", "SpriteRenderer", "sortingLayerName", "Frnt")


def test_a_new_component_takes_up_what_the_object_has(bench):
    bench.add("Ground", "BoxCollider")
    assert list(bench.get("Ground", "BoxCollider", "size").values()) == [10, 0, 10]
    bench.add("Player", "MeshCollider")
    assert bench.get("Player", "MeshCollider", "sharedMesh")["asset"] == "builtin:Capsule"
    bench.add("Thing", "Image")
    bench.add("Thing", "Button")
    assert bench.get("Thing", "Button", "targetGraphic")["type"] == "Image"


def test_a_text_gets_the_projects_default_font_or_a_warning(bench):
    assert "no font yet" in bench.warnings("add", "Ground", "TextMeshProUGUI")
    head = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n"
    head += "  m_Script: {fileID: 11500000, guid: 71c1514a6bd24e1e882cebbe1904ce04, type: 3}\n"
    head += "  m_Name: Font\n  m_EditorClassIdentifier: \n"
    font = bench.write("Assets/Font.asset", head + "  material: {fileID: 77}\n")
    settings = f"  m_defaultFontAsset: {{fileID: 11400000, guid: {font}, type: 2}}\n"
    bench.write("Assets/TextMesh Pro/Resources/TMP Settings.asset", head + settings)
    assert not bench.warnings("add", "Thing", "TextMeshProUGUI")
    assert bench.stored()["m_sharedMaterial"] == Reference(77, font, 2)
    other = bench.write("Assets/Other.asset", head + "  m_Material: {fileID: 88}\n")
    bench.set("Thing", "TextMeshProUGUI", "font", "Assets/Other.asset")
    assert bench.stored()["m_sharedMaterial"] == Reference(88, other, 2)


def test_inside_a_model_only_what_was_set_is_written(corpus, tmp_path):
    root = shutil.copytree(corpus / "discover-2022.3", tmp_path / "discover")
    where = {"prefab_path": "Assets/MRBike/Prefabs/BikeInteraction.prefab", "component_type": "Renderer"}
    where["target"] = (
        "BikeInteraction/BikeInteractive/Bike_v3/Crankset/ArmsParent/Arms/Left_Pedal_Target/LeftPedalSpinAnchor/"
        "ArrowParent/Curved_arrow_centered"
    )

    def overrides(name, value):
        preview = unity.call("component", action="set_property", properties={name: value}, dry_run=True, **where)
        return re.findall(r"^\+ +propertyPath: (.*)", preview["diff"], re.MULTILINE)

    with Caller(root) as unity:
        (renderer,) = unity.call("component", action="get_info", fields=["receiveShadows"], **where)["components"]
        assert renderer["properties"][0]["value"] is None
        assert overrides("shadowCastingMode", "Off") == ["m_CastShadows"]
        assert overrides("m_Materials[2]", "builtin:Default-Material") == ["m_Materials.Array.data[2]"]
        assert overrides("m_Materials.Array.size", 3) == ["m_Materials.Array.size"]


def test_what_cannot_be_done_is_refused_with_the_cause(bench):
    before = (bench.root / SCENE).read_bytes()
    with refused("editor_required", "Cloth", "editor open"):
        bench.add("Thing", "Cloth")
    with refused("not_allowed", "com.unity.inputsystem"):
        bench.add("Thing", "PlayerInput")
    with refused("invalid_parameter", "Did you mean 'Rigidbody'"):
        bench.add("Thing", "Rigidbdy")
    with refused("invalid_parameter", "not a component"):
        bench.add("Thing", "Material")
    with refused("not_allowed", "Rigidbody"):
        bench.add("Player", "BoxCollider2D")
    with refused("invalid_parameter", "bookkeeping"):
        bench.set("Thing", "Transform", "m_Father", "Player")
    with refused("not_found", "1 elements"):
        bench.set("Player", "MeshRenderer", "m_Materials[3]", None)
    with refused("invalid_parameter", "100,000"):
        bench.set("Player", "MeshRenderer", "m_Materials.Array.size", 2_000_000_000)
    with refused("not_found", "Did you mean 'mass'") as caught:
        bench.set("Player", "Rigidbody", "mas", 1)
    assert "m_Mass" in caught.value.details["serializedPaths"]
    assert (bench.root / SCENE).read_bytes() == before
