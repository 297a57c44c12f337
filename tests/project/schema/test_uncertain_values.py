"""Values of which the files show too little, or which they spell in an unusual way."""

import pytest

from support.level import refused

SCENE = "Assets/Scenes/Main.unity"


def with_script(bench, source, fields=None, keep_source=True):
    bench.script("Note", f"public class Note : MonoBehaviour {{ {source} }}")
    bench.add("Thing", "Note")
    for old, new in (fields or {}).items():
        bench.replace(SCENE, old, new)
    if not keep_source:
        (bench.root / "Assets/Scripts/Note.cs").unlink()


@pytest.mark.parametrize("text", ["007", "1.20", "hello", "true", "1e3", "5.0", "12"])
def test_digits_without_a_source_may_be_a_string(bench, text):
    with_script(bench, 'public string code = "5";', keep_source=False)
    bench.set("Thing", "Note", "code", text)
    assert bench.own_fields() == {"code": text}


def test_a_word_that_may_be_an_enum_is_text_only_in_quotes(bench):
    with_script(bench, 'public string code = "5";', keep_source=False)
    with refused("invalid_parameter", "double quotes"):
        bench.set("Thing", "Note", "code", "Fast")
    assert bench.set("Thing", "Note", "code", '"Fast"') == "Fast"


def test_a_word_is_not_written_into_a_number_of_the_engine(bench):
    bench.write(
        "Assets/Odd.asset",
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!226 &22600000\nBillboardAsset:\n  mode: 2\n",
    )
    with refused("invalid_parameter", "a number"):
        bench.asset("Assets/Odd.asset", mode="Fast")


@pytest.mark.parametrize("keep_source", [True, False])
def test_floats_in_hexadecimal_are_read_and_kept(bench, keep_source):
    spelt = {"{x: 1, y: 2, z: 3}": "{x: 0x40a00000(5), y: -0, z: 3}", "speed: 9": "speed: 0x3dcccccd(0.1)"}
    with_script(bench, "public Vector3 at = new Vector3(1, 2, 3); public float speed = 9;", spelt, keep_source)
    assert (bench.get("Thing", "Note", "at.x"), bench.get("Thing", "Note", "speed")) == (5, 0.1)
    bench.set("Thing", "Note", "at", [5, 0, 4])
    assert "at: {x: 0x40a00000(5), y: -0, z: 4}" in (bench.root / SCENE).read_text("utf-8")


def test_a_position_is_moved_from_its_real_value_or_not_at_all(bench):
    bench.modify("Thing", position=[77, 1, 0])
    bench.replace(SCENE, "{x: 77,", "{x: 0x40a00000(5),")
    moved = bench.gameobject("move_relative", "Thing", direction="up", distance=1)
    assert moved["gameObject"]["position"] == [5, 2, 0]
    bench.modify("Thing", position=[77, 1, 0])
    bench.replace(SCENE, "{x: 77,", "{x: five,")
    assert bench.listed("Thing", "Transform")["localPosition"]["value"]["x"] == "five"
    with refused("unreadable_asset", "m_LocalPosition.x", "five"):
        bench.set("Thing", "Transform", "position.y", 3)
    assert bench.set("Thing", "Transform", "localPosition", {"x": "five", "y": 3, "z": 0})["x"] == "five"
    bench.set("Thing", "Transform", "localPosition.x", 0)
    assert bench.get("Thing", "Transform", "position") == {"x": 0, "y": 3, "z": 0}


def test_a_default_that_the_file_lacks_stays_out_when_its_neighbour_changes(bench):
    source = "[Serializable] public class Pair { public int one = 1; public int two = 2; } "
    source += "public Pair pair; public int three = 3;"
    with_script(bench, source, {"    two: 2\n  three: 3\n": ""})
    bench.component("set_property", "Thing", "Note", properties={"pair": {"one": 5, "two": 2}, "three": "3"})
    assert bench.own_fields() == {"pair": {"one": "5"}}


def test_an_element_of_a_list_of_unknown_type_is_whole_or_refused(bench):
    lists = "  empty: []\n  known:\n  - title: a\n    kind: 1\n    part:\n      size: 2\n      shape: 3\n"
    bench.write(
        "Assets/Odd.asset", f"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!226 &22600000\nBillboardAsset:\n{lists}"
    )
    first = {"title": "a", "kind": 1, "part": {"size": 2, "shape": 3}}
    for element in ({"title": "b"}, "b"):
        with refused("editor_required", "elements of 'empty'"):
            bench.asset("Assets/Odd.asset", empty=[element])
    for element, absent in (({"title": "b"}, "kind, part"), (first | {"part": {"size": 1}}, "shape")):
        with refused("invalid_parameter", f"Give {absent} too"):
            bench.asset("Assets/Odd.asset", known=[first, element])
    assert bench.asset("Assets/Odd.asset", known=[{"kind": 4}, first])["known"] == [first | {"kind": 4}, first]


@pytest.mark.parametrize("kind", ["Health", "Networked", "XRGrabInteractable", "UnityEngine.UI.Button"])
@pytest.mark.parametrize("is_saved", [True, False])
def test_a_reference_to_a_script_takes_no_object_of_the_engine(bench, kind, is_saved):
    bench.script("Networked", "public class Networked : NetworkBehaviour {}")
    with_script(bench, f"public int first = 41; public {kind} one; public {kind}[] many;")
    if is_saved and "one" not in bench.own_fields():
        bench.replace(SCENE, "  first: 41\n", "  first: 41\n  one: {fileID: 0}\n  many:\n  - {fileID: 0}\n")
    for wrong in ({"target": "Player", "component": "Rigidbody"}, {"asset": "Assets/Materials/Wood.mat"}):
        for name, value in (("one", wrong), ("many", [wrong])):
            with refused("invalid_parameter", f"takes a {kind.rpartition('.')[2]}"):
                bench.set("Thing", "Note", name, value)


def test_a_script_whose_source_is_absent_may_fit(bench):
    bench.script("Grabber", "public class Grabber : MonoBehaviour {}")
    bench.add("Ground", "Grabber")
    (bench.root / "Assets/Scripts/Grabber.cs").unlink()
    with_script(
        bench,
        "public int first = 41; public XRGrabInteractable one;",
        {"first: 41\n": "first: 41\n  one: {fileID: 0}\n"},
    )
    assert bench.set("Thing", "Note", "one", "Ground")["type"] == "Grabber"
