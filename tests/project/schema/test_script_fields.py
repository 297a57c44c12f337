"""A script's fields, read from its source."""

import pytest

from support.level import refused
from unitycli.formats.unityyaml import NULL

SCENE = "Assets/Scenes/Main.unity"


def behaviour(body, name="Sample"):
    return f"public class {name} : MonoBehaviour {{\n{body}\n}}\n"


def test_only_what_unity_serializes_becomes_a_field(bench):
    body = """
        public int open; int closed; [SerializeField] int marked; [HideInInspector] public int hidden;
        public static int shared; public const int fixedValue = 1; public readonly int once;
        [NonSerialized] public int skipped; public event Action changed; public Action callback;
        public int Plain { get; set; } [field: SerializeField] public int Backed { get; private set; }
        [field: SerializeField] public int GetOnly { get; }
        public Dictionary<string, int> map; public int[,] grid; public List<int[]> jagged; public int? maybe;
        public (int, int) pair; public IRule rule; public Unmarked unmarked; public Shape shape; public object any;
        [SerializeReference] public Transform notManaged;
        #if UNITY_EDITOR
        public int inEditor;
        #else
        public int inPlayer;
        #endif
        #if UNITY_EDITOR
        [NonSerialized]
        #endif
        public int skippedInEditor;
        #if UNITY_ANDROID
        public int onSomePlatforms;
        #endif
        #if UNITY_6000_0_OR_NEWER
        public int newer;
        #endif
        public class Unmarked { public int x; } [Serializable] public abstract class Shape { public int x; }
    """
    bench.script("Sample", behaviour(body))
    bench.add("Thing", "Sample", Backed=4)
    assert bench.own_fields() == {
        "open": "0", "marked": "0", "hidden": "0", "<Backed>k__BackingField": "4", "notManaged": NULL, "inEditor": "0",
    }  # fmt: skip


def test_initialisers_are_the_defaults(bench):
    cases = {
        "float a = 1.5f * Factor": "3",
        "double b = 0.1234567890123": "0.1234567890123",
        'string c = "a: b"': "a: b",
        "char d = 'A'": "65",
        "bool e = !false": "1",
        "Mode f = Mode.B | Mode.C": "6",
        "KeyCode g = KeyCode.Space": "32",
        "float h = Mathf.Infinity": "Infinity",
        "Vector3 i = Vector3.up * 2f": {"x": "0", "y": "2", "z": "0"},
        "Vector2 j = new(1, -2f)": {"x": "1", "y": "-2"},
        "Color k = new Color(1, 0.5f, 0)": {"r": "1", "g": "0.5", "b": "0", "a": "1"},
        "Color32 l = Color.red": {"serializedVersion": "2", "rgba": "4278190335"},
        "LayerMask m = ~0": {"serializedVersion": "2", "m_Bits": "4294967295"},
        "int[] n = { 2, -1 }": "02000000ffffffff",
        'List<string> o = new List<string> { "x, y", "z" }': ["x, y", "z"],
        "bool[] p = new bool[2]": "0000",
        "List<float> q = new()": [],
        "Part r = new Part { size = 3 }": {"size": "3", "label": "part"},
        "Part s": {"size": "1", "label": "part"},
        "Transform t = null!": NULL,
        "Small[] u = new[] { Small.Two }": "02",
    }
    types = """const int Factor = 2; [Flags] public enum Mode { A = 1, B = 2, C = 4 }
        public enum Small : byte { Two = 2 }
        [Serializable] public class Part { public int size = 1; public string label = "part"; }"""
    bench.script("Sample", behaviour("".join(f"public {case};\n" for case in cases) + types))
    bench.add("Thing", "Sample")
    assert list(bench.own_fields().values()) == list(cases.values())


def test_an_initialiser_that_needs_running_is_left_to_unity(bench):
    bench.script(
        "Sample", behaviour("public int first; public float seed = Compute(); public int last; void Reset() {}")
    )
    assert "Reset() was not run" in bench.warnings("add", "Thing", "Sample")
    assert list(bench.own_fields()) == ["first", "last"]
    assert bench.get("Thing", "Sample", "seed") is None
    bench.set("Thing", "Sample", "seed", 2)
    assert list(bench.own_fields()) == ["first", "seed", "last"]


def test_fields_that_a_constructor_may_set_are_left_to_unity(bench):
    types = """[Serializable] public class Built { public int a; public int b; public Built() { a = 3; } }
        [Serializable] public class Plain { public int a; public Plain() { } public Plain(int x) { a = x; } }"""
    bench.script("Sample", behaviour("public Built built; public Plain plain;") + types)
    bench.add("Thing", "Sample", built={"b": 1})
    assert bench.own_fields() == {"built": {"b": "1"}, "plain": {"a": "0"}}


def test_bases_generics_partials_and_namespaces_across_files(bench):
    bench.script(
        "Common",
        """namespace Game.Data { public enum Space { Near, Far }
        [Serializable] public struct Pair<T> { public T low; public T high; } }""",
    )
    bench.script(
        "Holder",
        """namespace Game { [RequireComponent(typeof(Rigidbody))] [DisallowMultipleComponent]
        public abstract class Holder<T> : MonoBehaviour { [SerializeField] private Data.Pair<T> range;
        public enum Grip { Loose, Tight } } }""",
    )
    bench.script(
        "Sample",
        """using Where = Game.Data.Space; namespace Game.Data;
        public partial class Sample : Holder<float>, IRule { public Grip grip; public Space own; public Where aliased;
        public UnityEngine.Space engines; }""",
    )
    bench.script("Sample.More", "namespace Game.Data { partial class Sample { public Light lamp; } }")
    values = {"range": {"high": 2.5}, "grip": "Tight", "own": "Far", "aliased": "Far", "engines": "Self"}
    bench.add("Thing", "Game.Data.Sample", lamp="Directional Light", **values)
    assert bench.types("Thing") == ["Transform", "Rigidbody", "Sample"]
    stored = bench.own_fields()
    assert next(iter(stored)) == "range"
    assert [stored[name] for name in values] == [{"low": "0", "high": "2.5"}, "1", "1", "1", "1"]
    with refused("not_allowed"):
        bench.add("Thing", "Sample")
    with refused("invalid_parameter", "takes a Light"):
        bench.set("Thing", "Sample", "lamp", "Player")
    with refused("not_found", "Did you mean 'grip'"):
        bench.set("Thing", "Sample", "grpi", "Loose")


def test_a_script_that_derives_from_a_package_class_has_its_fields(bench):
    bench.script("Sample", "public class Sample : UnityEngine.UI.Button { public Transition other; }")
    bench.add("Thing", "Sample", interactable=False, other="SpriteSwap")
    assert (bench.stored()["m_Interactable"], bench.stored()["other"]) == ("0", "2")
    assert bench.get("Thing", "Selectable", "transition") == "ColorTint"


def test_fields_follow_edits_to_the_source(bench):
    bench.script("Sample", behaviour("public int speed; public int gone;"))
    bench.add("Thing", "Sample", speed=7)
    renamed = '[UnityEngine.Serialization.FormerlySerializedAs("speed")] public int pace; public int added = 5;'
    bench.script("Sample", behaviour(renamed))
    assert {name: member["value"] for name, member in bench.listed("Thing", "Sample").items()} == {
        "enabled": True, "pace": 7, "added": 5,
    }  # fmt: skip
    with refused("not_found"):
        bench.set("Thing", "Sample", "gone", 1)
    bench.set("Thing", "Sample", "pace", 8)
    assert bench.own_fields() == {"pace": "8", "gone": "0"}


def test_a_batch_can_write_a_script_and_use_it(bench):
    def create(body):
        contents = "using UnityEngine;\n" + behaviour(body)
        return {"tool": "script.create", "args": {"path": "Assets/Sample.cs", "contents": contents}}

    def component(action, **properties):
        args = {"action": action, "target": "Thing", "component_type": "Sample", "properties": properties}
        return {"tool": "component", "args": args}

    commands = [
        create("public int a;"),
        component("add", a=1),
        create("public int a; public bool b;"),
        component("set_property", b=True),
    ]
    assert bench.unity.invoke("batch", commands=commands, atomic=True).get("failed") is None
    assert bench.own_fields() == {"a": "1", "b": "1"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_source_as_editors_save_it(bench, encoding):
    source = "using UnityEngine;\r\n" + behaviour("public int скорость = 3; // né", "Герой").replace("\n", "\r\n")
    bench.write("Assets/Герой.cs", source.encode(encoding))
    bench.add("Thing", "Герой")
    assert bench.set("Thing", "Герой", "скорость", 4) == 4


def test_packed_arrays_and_lists_of_structs_are_edited_in_part(bench):
    bench.add("Thing", "Spawner", counts=[2, 5], waves=[{"label": "a"}, {"count": 2}])
    bench.set("Thing", "Spawner", "counts[1]", -1)
    bench.set("Thing", "Spawner", "counts.Array.size", 3)
    bench.set("Thing", "Spawner", "waves.Array.data[1].delay", 0.5)
    assert bench.stored()["counts"] == "02000000ffffffffffffffff"
    assert bench.stored()["waves"] == [
        {"label": "a", "count": "0", "delay": "0"}, {"label": "", "count": "2", "delay": "0.5"},
    ]  # fmt: skip
    bench.set("Thing", "Spawner", "counts", [])
    assert bench.stored()["counts"] == ""


def test_managed_objects_come_and_go_with_their_fields(bench):
    bench.write("Assets/Scripts/Rules.asmdef", '{"name": "Game.Rules"}')
    bench.script(
        "Sample",
        behaviour("[SerializeReference] public List<IRule> rules;")
        + """namespace Logic {
        public class Rules { [Serializable] public class Not : IRule {
        [SerializeReference] public IRule inner; } } }""",
    )
    bench.add("Thing", "Sample", rules=[{"$type": "Not", "inner": {"$type": "LimitRule", "limit": 2}}, None])

    def table():
        return {entry["type"]["class"]: entry for entry in bench.stored()["references"]["RefIds"]}

    assert table().keys() == {"", "Rules/Not", "LimitRule"}
    assert table()["Rules/Not"]["type"] == {"class": "Rules/Not", "ns": "Logic", "asm": "Game.Rules"}
    rid = table()["LimitRule"]["rid"]
    bench.set("Thing", "Sample", "rules[0].inner.limit", 3)
    assert bench.set("Thing", "Sample", f"managedReferences[{rid}].limit", 4) == 4
    assert (table()["LimitRule"]["rid"], table()["LimitRule"]["data"]) == (rid, {"limit": "4"})
    with refused("invalid_parameter", "is not a IRule"):
        bench.set("Thing", "Sample", "rules[1]", "Wave")
    bench.set("Thing", "Sample", "rules", [])
    assert table() == {}


def test_recursive_types_and_circular_bases_end(bench):
    node = "[Serializable] public class Node { public Node next; public List<Node> left, right, more; }"
    bench.script("Sample", behaviour("public Node root;") + node)
    bench.add("Thing", "Sample", root={"left": [{}]})
    empty = {"left": [], "right": [], "more": []}
    assert bench.own_fields() == {"root": {**empty, "left": [empty]}}
    bench.script("Loop", "public class Loop : Pool {} public class Pool : Loop {}")
    with refused("editor_required"):
        bench.add("Thing", "Loop")


def test_without_source_the_text_shows_the_types(bench):
    values = {"counts": [2, 5], "mask": "UI", "rule": {"$type": "LimitRule", "limit": 1}, "waves": [{"label": "a"}]}
    bench.add("Thing", "Spawner", **values)
    (bench.root / "Assets/Scripts/Spawner.cs").unlink()
    types = {name: member["type"] for name, member in bench.listed("Thing", "Spawner").items()}
    assert [types[name] for name in ("mode", "mask", "tint", "counts")] == ["number", "LayerMask", "Color", "string"]
    assert bench.set("Thing", "Spawner", "rule", {"$type": "LimitRule", "limit": 9}) == {
        "$type": "LimitRule",
        "limit": 9,
    }
    bench.set("Thing", "Spawner", "waves", [{"label": "a"}, {"count": 3}])
    assert bench.stored()["waves"][1] == {"label": "", "count": "3", "delay": "0"}
    with refused("invalid_parameter", "not on disk"):
        bench.set("Thing", "Spawner", "mode", "Loop")
    with refused("editor_required"):
        bench.add("Player", "Spawner")


def test_a_field_whose_type_is_not_on_disk_is_set_with_a_warning(bench):
    bench.script("Sample", behaviour("public Cinemachine.Lens lens;"))
    bench.add("Thing", "Sample")
    assert bench.own_fields() == {}
    assert "will drop the value" in bench.warnings("set_property", "Thing", "Sample", properties={"lens": 2})


@pytest.mark.parametrize(
    ("path", "source", "code", "cause"),
    [
        ("Editor/Sample", behaviour(""), "not_allowed", "Editor script"),
        ("Other", behaviour("") + behaviour("", "Other"), "not_allowed", "Sample.cs"),
        ("Sample", behaviour("public int a = ;"), "not_allowed", "syntax error"),
        ("Sample", "public class Sample : Mirror.NetworkBehaviour {}", "editor_required", "base class"),
        ("Sample", "public class Sample {}", "invalid_parameter", "not a component"),
        (
            "Sample",
            f"namespace A {{ {behaviour('')} }} namespace B {{ {behaviour('')} }}",
            "duplicate_name",
            "A.Sample",
        ),
    ],
)
def test_a_script_that_unity_could_not_attach_is_refused(bench, path, source, code, cause):
    bench.script(path, source)
    before = (bench.root / SCENE).read_bytes()
    with refused(code, cause):
        bench.add("Thing", "Sample")
    assert (bench.root / SCENE).read_bytes() == before


def test_unity_6_names_the_class_and_its_assembly(bench):
    bench.use_unity("6000.4.0f1")
    bench.unity.call("asset", action="create", path="Assets/Rules.asset", type="GameSettings")
    assert bench.documents("Assets/Rules.asset")[0][1]["m_EditorClassIdentifier"] == "Assembly-CSharp::GameSettings"


def test_a_script_that_unity_has_not_seen_gets_its_meta_file(bench):
    (bench.root / "Assets/Sample.cs").write_bytes(b"using UnityEngine;" + behaviour("public int a;").encode())
    bench.add("Thing", "Sample", a=2)
    assert bench.stored()["m_Script"].guid in (bench.root / "Assets/Sample.cs.meta").read_text("utf-8")
    assert bench.get("Thing", "Sample", "a") == 2
