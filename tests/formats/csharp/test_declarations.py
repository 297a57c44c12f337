import pytest

from unitycli.formats.csharp import constant, declarations, holds

SOURCE = """
using UnityEngine;
using Ids = System.Collections.Generic.List<int>;
namespace Game.Units
{
    [RequireComponent(typeof(Rigidbody), typeof(Game.Hit))]
    public abstract partial class Unit<T> : MonoBehaviour, IDamageable where T : class
    {
        const int Base = Later + 1, Later = 3;
        [SerializeField, FormerlySerializedAs("hp\\u00e9")] private Dictionary < string, int > [] a = null, b;
        [field: UnityEngine.SerializeFieldAttribute] public float Speed { get; private set; } = 2f;
        public int Computed { get { return 1; } set { } }
#if UNITY_EDITOR
        public bool gizmos;
#elif UNITY_IOS
        public bool haptics;
#else
        public bool other;
#endif
#if SERVER
        [System.NonSerialized]
#endif
        public string secret = @"
#if not a directive";
        [System.Flags] public enum Mode : byte { None, A = 1 << 2, B, C = A | Base + 4, D = Other.X, E, All = 0xFF }
        public void Hit(ref int amount, params string[] tags) { }
    }
}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_data(encoding, newline):
    found = declarations(SOURCE.replace("\n", newline).encode(encoding))
    unit, mode = found.walk()
    assert not found.has_errors
    assert (unit.full_name, unit.type_parameters) == ("Game.Units.Unit", ("T",))
    assert (unit.modifiers, unit.bases) == (("public", "abstract", "partial"), ("MonoBehaviour", "IDamageable"))
    assert [argument.typeof for argument in unit.attributes[0].arguments] == ["Rigidbody", "Game.Hit"]
    assert (unit.usings[1].alias, unit.usings[1].target) == ("Ids", "System.Collections.Generic.List<int>")
    fields = {field.name: field for field in unit.fields}
    assert list(fields) == ["Base", "Later", "a", "b", "Speed", "gizmos", "haptics", "other", "secret"]
    assert (fields["b"].type, fields["b"].attributes[1].arguments[0].value) == ("Dictionary<string,int>[]", "hpé")
    speed = fields["Speed"]
    assert (speed.is_property, speed.initializer) == (True, "2f")
    assert (speed.attributes[0].name, speed.attributes[0].target) == ("SerializeField", "field")
    assert [name for name in ("gizmos", "haptics", "other") if holds(fields[name].condition, {"UNITY_IOS"})] == [
        "haptics"
    ]
    assert [(each.name, each.condition) for each in fields["secret"].attributes] == [("NonSerialized", "SERVER")]
    assert fields["secret"].condition == ""
    assert [member.value for member in mode.members] == [0, 4, 5, 12, None, None, 255]
    assert [(each.modifiers, each.type) for each in unit.methods[0].parameters] == [
        (("ref",), "int"),
        (("params",), "string[]"),
    ]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-(1 << 3) * 2.5f", -20),
        ("-7 / 2", -3),
        ("010", 10),
        ("0b1_01u", 5),
        ("unchecked((int)0xFFFFFFFF)", -1),
        ("'a'", 97),
        ('@"a""b" + nameof(X.y)', 'a"by'),
        ("int.MaxValue", 2**31 - 1),
        ("1 / 0", None),
        ("new Vector3()", None),
        ('"a" * 99999999999', None),
    ],
)
def test_constants(expression, value):
    assert constant(expression) == value


@pytest.mark.parametrize(
    ("condition", "expected"), [("A || B && C", True), ("!(A || B)", False), ("A == !B", True), ("A &&", False)]
)
def test_conditions(condition, expected):
    assert holds(condition, {"A"}) is expected


def test_every_branch_is_read_however_many_there_are():
    fields = "".join(f"#if S{index}\nint f{index};\n#endif\n" for index in range(300))
    assert len(declarations(f"class A {{\n{fields}}}".encode()).types[0].fields) == 300


def test_deep_nesting_needs_no_recursion():
    source = "class A { const int X = " + "(" * 3000 + "1" + ")" * 3000 + "; " + "class B { " * 300 + "}" * 301
    assert len(list(declarations(source.encode()).walk())) == 301
