"""Each kind of use is seen by `references`, `dependencies` and `check`, and each rule finds its fault."""

import hashlib
from pathlib import PurePosixPath

import pytest

from support.tampering import CRATE, HEALTH, HEAVY, SCENE, WOOD, delete, edit, guid_of, line_at, put, text_of
from support.unity_text import set_version
from unitycli.analysis.checks.breaking import newly_breaking
from unitycli.analysis.checks.findings import Finding

SPAWNER = "Assets/Scripts/Spawner.cs"
TAGS = "ProjectSettings/TagManager.asset"
MANIFEST = "Packages/manifest.json"
CLIP, CONTROLLER = "Assets/Open.anim", "Assets/Crate.controller"
USER = "Assets/User.cs"
YAML = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def add(project, path, text):
    """Writes an asset, with any folders that it needs. Returns its GUID."""
    for each in (*reversed(PurePosixPath(path).parents[:-2]), PurePosixPath(path)):
        (project / each).parent.mkdir(exist_ok=True)
        if not (project / f"{each}.meta").exists():
            put(project, f"{each}.meta", f"fileFormatVersion: 2\nguid: {hashlib.md5(str(each).encode()).hexdigest()}\n")
    put(project, path, text)
    return guid_of(project, path)


def move(project, path, new):
    add(project, new, text_of(project, path))
    put(project, new + ".meta", text_of(project, path + ".meta"))
    delete(project, path)


def replace(project, path, old, new):
    assert old in text_of(project, path)
    put(project, path, text_of(project, path).replace(old, new))


def found(unity):
    findings = unity.call("project.check", severity="note", every=True)["findings"]
    return sorted({(each["severity"], each["rule"], each["file"]) for each in findings})


def users(unity, target):
    return {each["file"]: each["uses"] for each in unity.call("asset", action="references", path=target)["results"]}


def calling(code):
    return f"using UnityEngine;\nclass User {{\n  void Run() {{ {code}; }}\n}}\n"


def curve(path, attribute="m_IsActive", class_id=1, script="{fileID: 0}"):
    keys = "  - curve:\n      m_Curve: []\n"
    return f"{keys}    attribute: {attribute}\n    path: {path}\n    classID: {class_id}\n    script: {script}\n"


def animate(unity, project, curves="", event="", target=("Crate", CRATE)):
    """Gives an object an Animator that plays one clip."""
    events = f"\n  - time: 0\n    functionName: {event}\n    data: " if event else " []"
    body = f"  m_Name: Open\n  m_FloatCurves:\n{curves}  m_Events:{events}\n"
    clip = add(project, CLIP, f"{YAML}--- !u!74 &7400000\nAnimationClip:\n{body}")
    add(
        project,
        CONTROLLER,
        f"""{YAML}--- !u!91 &9100000
AnimatorController:
  m_Name: Crate
  m_AnimatorParameters:
  - m_Name: IsOpen
  m_AnimatorLayers:
  - m_StateMachine: {{fileID: 2}}
--- !u!1102 &2
AnimatorState:
  m_Transitions:
  - {{fileID: 3}}
  m_Motion: {{fileID: 7400000, guid: {clip}, type: 2}}
--- !u!1101 &3
AnimatorStateTransition:
  m_Conditions:
  - m_ConditionEvent: IsOpen
--- !u!1101 &4
AnimatorStateTransition:
  m_Conditions:
  - m_ConditionEvent: LeftBehind
""",
    )
    name, file = target
    where = {"prefab_path": file} if file != SCENE else {}
    unity.call(
        "component",
        action="add",
        target=name,
        component_type="Animator",
        properties={"m_Controller": CONTROLLER},
        **where,
    )


# The file that is used and its text; its user and that one's text, with the use in line 3; the finding without it.
NAMED = {
    "include": (
        ("Assets/Shaders/Inc/Fog.hlsl", ""),
        (
            "Assets/Shaders/A.shader",
            'Shader "A" {\n// #include "Gone.hlsl"\n#include "inc\\Fog.hlsl"\n#include "UnityCG.cginc"\n}',
        ),
        ("error", "missing_include"),
    ),
    "conditional include": (
        ("Assets/Fog.hlsl", ""),
        ("Assets/A.compute", '\r\n#ifdef FOG\r\n#include "Assets/Fog.hlsl"\r\n#endif\r\n'),
        ("warning", "missing_include"),
    ),
    "style sheet": (
        ("Assets/UI/My Style.uss", ""),
        (
            "Assets/A.uxml",
            '<UXML>\n<!-- <Style src="x.uss"/> -->\n<ui:Style '
            'src="project://database/Assets/UI/My%20Style.uss"/></UXML>',
        ),
        ("error", "missing_file"),
    ),
    "image in a style": (
        ("Assets/Icon.png", b"\0"),
        (
            "Assets/UI/A.uss",
            "@import url('unity-theme://default');\n/* url(x.png) */\na { background-image: url(../Icon.png); }",
        ),
        ("warning", "missing_file"),
    ),
    "resource": (
        ("Assets/Art/Resources/Texts/Intro.txt", ""),
        (USER, calling('Resources.Load<TextAsset>("texts/intro"); Resources.Load("Texts/" + name)')),
        ("warning", "missing_resource"),
    ),
    "folder of resources": (
        ("Assets/Resources/Texts/Intro.txt", ""),
        (
            USER,
            'class U { const string Folder = "Texts";\n// Resources.Load("x")\nvar a = Resources.LoadAll(Folder); }',
        ),
        ("warning", "missing_resource"),
    ),
    "shader": (
        ("Assets/Toon.shader", 'Shader "Game/Toon" { Fallback "Diffuse" }'),
        (USER, calling('Shader.Find("Game/Toon"); Shader.Find("Standard")')),
        ("warning", "missing_shader"),
    ),
    "base class": (
        ("Assets/Actors.cs", "public class Enemy<T> : UnityEngine.MonoBehaviour where T : class { }"),
        (USER, "using UnityEngine;\n// class A : B { }\nclass Boss : Enemy<Boss>, System.IDisposable { }"),
        ("warning", "missing_base_class"),
    ),
    "assembly": (
        ("Assets/Core/Core.asmdef", '{"name": "Game.Core"}'),
        ("Assets/UI/UI.asmdef", '\ufeff{"name": "Game.UI",\n"references": [\n"Game.Core"]}'),
        ("unknown", "missing_assembly"),
    ),
}


@pytest.mark.parametrize(("used", "user", "finding"), NAMED.values(), ids=NAMED)
def test_a_use_by_name_is_followed_both_ways_and_checked(unity, project, used, user, finding):
    add(project, *used)
    add(project, *user)
    assert found(unity) == []
    assert [use["line"] for use in users(unity, used[0])[user[0]]] == [3]
    assert used[0] in [each.get("path") for each in unity.call("asset", action="dependencies", path=user[0])["results"]]
    delete(project, used[0])
    assert found(unity) == [(*finding, user[0])]


def test_a_build_has_no_resources_of_the_editor(unity, project):
    add(project, "Assets/Editor/Resources/Intro.txt", "")
    add(project, USER, calling('Resources.Load("Intro")'))
    assert found(unity) == [("note", "missing_resource", USER)]
    move(project, USER, "Assets/Editor/User.cs")
    assert found(unity) == []


def test_an_event_in_a_models_clip_needs_its_method(unity, project):
    animate(unity, project, target=("Player", SCENE))
    guid = add(project, "Assets/Hero.fbx", b"\0")
    clips = "".join(
        f"    - serializedVersion: 16\n      name: {name}\n"
        f"      events:\n      - time: 0\n        functionName: {method}\n"
        for name, method in (("Idle", "Blink"), ("Walk", "Heal"))
    )
    table = "  internalIDToNameTable:\n  - first:\n      74: -55\n    second: Walk\n"
    importer = f"ModelImporter:\n{table}  animations:\n    clipAnimations:\n{clips}"
    put(project, "Assets/Hero.fbx.meta", text_of(project, "Assets/Hero.fbx.meta") + importer)
    replace(project, CONTROLLER, f"7400000, guid: {guid_of(project, CLIP)}", f"-55, guid: {guid}")
    assert found(unity) == []
    replace(project, HEALTH, "Heal(", "Restore(")
    assert found(unity) == [("warning", "missing_event_method", SCENE)]


def test_an_override_controller_plays_its_own_clips(unity, project):
    animate(unity, project, curve("Gone"))
    other = add(project, "Assets/Shut.anim", text_of(project, CLIP).replace("Gone", "Lid"))
    base, clip = guid_of(project, CONTROLLER), guid_of(project, CLIP)
    text = f"""{YAML}--- !u!221 &22100000
AnimatorOverrideController:
  m_Controller: {{fileID: 9100000, guid: {base}, type: 2}}
  m_Clips:
  - m_OriginalClip: {{fileID: 7400000, guid: {clip}, type: 2}}
    m_OverrideClip: {{fileID: 7400000, guid: {other}, type: 2}}
"""
    overriding = add(project, "Assets/Shut.overrideController", text)
    assert found(unity) == [("note", "dead_curve", CRATE)]
    replace(project, CRATE, f"9100000, guid: {base}", f"22100000, guid: {overriding}")
    assert found(unity) == []


def test_a_scene_is_loaded_by_name_only_from_the_build(unity, project):
    add(project, USER, calling('SceneManager.LoadSceneAsync("Main", mode)'))
    assert (found(unity), USER in users(unity, SCENE)) == ([], True)
    edit(project, "ProjectSettings/EditorBuildSettings.asset", "enabled: 1", "enabled: 0")
    assert found(unity) == [("note", "scene_not_in_build", USER)]
    move(project, SCENE, "Assets/Scenes/Other.unity")
    assert found(unity) == [("warning", "missing_scene", USER)]


@pytest.fixture
def spawner(unity):
    properties = {"waves": [{"count": 3}], "rule": {"$type": "LimitRule", "limit": 4}}
    unity.call("component", action="add", target="Ground", component_type="Spawner", properties=properties)


def second_rigidbody(project):
    """Copies the Rigidbody of the scene's player, as a merge may."""
    text = text_of(project, SCENE)
    start = text.index("--- !u!54 &")
    document = text[start : text.index("--- !u!", start + 1)]
    file_id = document.split("&")[1].split()[0]
    listed = f"  - component: {{fileID: {file_id}}}\n"
    put(
        project,
        SCENE,
        text.replace(listed, f"{listed}  - component: {{fileID: 77}}\n") + document.replace(file_id, "77"),
    )


def with_text(path, old, new):
    return lambda project: replace(project, path, old, new)


FAULTS = {
    "renamed managed class": (with_text(SPAWNER, "class LimitRule", "class CapRule"), "error", "missing_class", SCENE),
    "asmdef over a managed class": (
        lambda p: add(p, "Assets/Scripts/G.asmdef", '{"name": "G"}'),
        "error",
        "missing_class",
        SCENE,
    ),
    "renamed field": (with_text(HEALTH, "maxHealth", "hitPoints"), "note", "stale_field", SCENE),
    "field made private": (with_text(HEALTH, "public float", "float"), "note", "stale_field", SCENE),
    "field of a list's elements": (with_text(SPAWNER, "int count;", "int amount;"), "note", "stale_field", SCENE),
    "field of a managed class": (with_text(SPAWNER, "limit", "cap"), "note", "stale_field", SCENE),
    "field of another shape": (
        with_text(HEALTH, "int maxHealth = 100", "Vector3[] maxHealth"),
        "note",
        "stale_value",
        SCENE,
    ),
    "abstract script": (with_text(HEALTH, "public class", "public abstract class"), "error", "invalid_script", SCENE),
    "Editor script": (lambda p: move(p, HEALTH, "Assets/Editor/Health.cs"), "error", "editor_script", SCENE),
    "no MonoBehaviour": (with_text(HEALTH, "MonoBehaviour", "ScriptableObject"), "error", "invalid_script", SCENE),
    "no class": (lambda p: put(p, HEALTH, "enum Health { }"), "error", "invalid_script", SCENE),
    "class of another name": (with_text(HEALTH, "class Health", "class Life"), "note", "misnamed_script", SCENE),
    "reference of another type": (with_text(HEALTH, "Transform spawn", "Material spawn"), "error", "wrong_type", SCENE),
    "shader for a material": (
        lambda p: edit(
            p, CRATE, f"2100000, guid: {guid_of(p, WOOD)}", f"4800000, guid: {add(p, 'Assets/A.shader', '')}"
        ),
        "error",
        "wrong_type",
        CRATE,
    ),
    "syntax": (lambda p: add(p, USER, "class User { int a }"), "error", "syntax_error", USER),
    "syntax under #if": (
        lambda p: add(p, USER, "class User {\n#if RARE\nint a\n#endif\n}"),
        "warning",
        "syntax_error",
        USER,
    ),
    "field twice": (with_text(HEALTH, "int lost;", "int lost, lost;"), "error", "duplicate_member", HEALTH),
    "method twice": (with_text(HEALTH, "void Hurt", "void Heal"), "error", "duplicate_member", HEALTH),
    "class twice": (lambda p: add(p, USER, "class User { }\nclass User { }"), "error", "duplicate_class", USER),
    "unknown tag": (lambda p: edit(p, CRATE, "Untagged", "Loot"), "warning", "missing_tag", CRATE),
    "unnamed layer": (lambda p: edit(p, CRATE, "m_Layer: 0", "m_Layer: 9"), "note", "missing_layer", CRATE),
    "layer in code": (
        lambda p: add(p, USER, calling('LayerMask.GetMask("UI", "Loot")')),
        "warning",
        "missing_layer",
        USER,
    ),
    "sorting layer": (lambda p: edit(p, CRATE, "LayerID: 0", "LayerID: 5"), "warning", "missing_sorting_layer", CRATE),
    "streamed material": (lambda p: move(p, WOOD, "Assets/StreamingAssets/Wood.mat"), "warning", "not_imported", CRATE),
    "another extension": (lambda p: move(p, WOOD, "Assets/Wood.txt"), "warning", "not_imported", CRATE),
    "script as text": (lambda p: move(p, HEALTH, "Assets/Health.txt"), "error", "invalid_script", SCENE),
    "impossible path": (
        lambda p: add(p, "Assets/A.uss", f"a {{ b: url(%00); c: url({'x' * 999}) }}"),
        "warning",
        "missing_file",
        "Assets/A.uss",
    ),
    "unreadable tags": (
        lambda p: put(p, TAGS, "version https://git-lfs.github.com/spec/v1\n"),
        "unknown",
        "not_checked",
        TAGS,
    ),
    "two Rigidbodies": (second_rigidbody, "error", "duplicate_component", SCENE),
    "module": (lambda p: edit(p, MANIFEST, ".*modules.audio.*\n", ""), "error", "missing_module", SCENE),
    "manifest syntax": (with_text(MANIFEST, '"1.0.0"\n', '"1.0.0",\n'), "error", "invalid_manifest", MANIFEST),
    "module's version": (
        with_text(MANIFEST, 'ui": "1.0.0"\n', 'ui": "2.0.0"\n'),
        "error",
        "invalid_manifest",
        MANIFEST,
    ),
    "nameless asmdef": (
        lambda p: add(p, "Assets/A/A.asmdef", '{"a": 1}'),
        "error",
        "invalid_assembly_definition",
        "Assets/A/A.asmdef",
    ),
}


@pytest.mark.parametrize(("fault", "severity", "rule", "file"), FAULTS.values(), ids=FAULTS)
def test_each_fault_has_its_finding(unity, project, spawner, fault, severity, rule, file):
    fault(project)
    assert found(unity) == [(severity, rule, file)]


def test_what_unity_follows_is_no_fault(unity, project, spawner):
    replace(project, HEALTH, "maxHealth", "hitPoints")
    replace(project, HEALTH, "public int hitPoints", '[FormerlySerializedAs("maxHealth")] public int hitPoints')
    replace(project, SPAWNER, "public class LimitRule", '[MovedFrom(false, null, null, "LimitRule")] class CapRule')
    overloads = "void A(int a) { } void A(ref int a) { } void A<T>(int a) { } void IRule.A(int a) { }"
    add(project, USER, f"partial class User {{ {overloads}\n#if X\nint b;\n#else\nfloat b;\n#endif\n}}")
    add(project, "Assets/More.cs", "partial class User { public int c; }\nnamespace Other { class User { } }")
    assert found(unity) == []
    assert list(users(unity, "field:Health.hitPoints")) == [SCENE]
    replace(project, USER, "void A(int a) { } void A(ref", "public int c; void A(ref")
    assert found(unity) == [("error", "duplicate_member", "Assets/More.cs"), ("error", "duplicate_member", USER)]


def test_a_check_of_a_script_finds_what_it_has_orphaned(unity, project, spawner):
    replace(project, SPAWNER, "class LimitRule", "class CapRule")
    replace(project, SPAWNER, "waves", "rounds")
    findings = unity.call("project.check", paths=[SPAWNER], severity="note")["findings"]
    assert [(each["rule"], each["object"]) for each in findings] == [
        ("missing_class", "Ground"),
        ("stale_field", "Ground"),
    ]


def test_the_index_follows_what_a_use_depends_on(unity, project):
    add(project, USER, calling('Resources.Load("Intro"); Shader.Find("Game/Toon")') + "class Boss : Enemy { }")
    assert [rule for _, rule, _ in found(unity)] == ["missing_base_class", "missing_resource", "missing_shader"]
    add(project, "Assets/Resources/Intro.txt", "")
    add(project, "Assets/Toon.shader", 'Shader "Game/Toon" { }')
    add(project, "Assets/Actors.cs", "class Enemy { }")
    assert found(unity) == []


def test_before_unity_2022_2_a_script_needs_the_name_of_its_class(unity, project):
    set_version(project, "2021.3.45f1")
    replace(project, HEALTH, "class Health", "class Life")
    assert found(unity) == [("error", "misnamed_script", SCENE)]


def test_a_base_class_without_source_leaves_fields_unknown(unity, project):
    put(project, HEALTH, "using Net;\nclass Health : NetworkBehaviour { }")
    assert found(unity) == [("unknown", "missing_base_class", HEALTH), ("unknown", "stale_field", SCENE)]


def test_a_base_class_must_be_in_reach_of_the_assembly(unity, project):
    add(project, "Assets/Core/Enemy.cs", "namespace Game { public class Enemy { } }")
    add(project, "Assets/Other.cs", "namespace Other { public class Enemy { } }")
    add(project, "Assets/Bosses/Boss.cs", "using Game;\nclass Boss : Enemy { }")
    assert (found(unity), users(unity, "Assets/Other.cs")) == ([], {})
    add(project, "Assets/Bosses/Bosses.asmdef", '{"name": "Bosses", "references": []}')
    assert found(unity) == [("warning", "unreachable_base_class", "Assets/Bosses/Boss.cs")]
    core = add(project, "Assets/Core/Core.asmdef", '{"name": "Core"}')
    replace(project, "Assets/Bosses/Bosses.asmdef", "[]", f'["GUID:{core}"]')
    assert found(unity) == []


def test_an_override_of_a_field_that_is_gone_is_stale(unity, project):
    unity.call("component", action="add", target="Crate", component_type="Health", prefab_path=CRATE)
    unity.call(
        "component",
        action="set_property",
        target="HeavyCrate",
        component_type="Health",
        properties={"regeneration": 2},
        prefab_path=HEAVY,
    )
    assert set(users(unity, "field:Health.regeneration")) == {CRATE, HEAVY, SCENE}
    replace(project, HEALTH, "regeneration", "healing")
    assert found(unity) == [("note", "stale_field", file) for file in (CRATE, HEAVY, SCENE)]


def test_a_component_that_a_variant_has_added_clashes_with_its_prefabs(unity, project):
    unity.call("component", action="add", target="Crate", component_type="Light", prefab_path=CRATE)
    text = text_of(project, CRATE)
    unity.call("history", action="undo")
    unity.call("component", action="add", target="HeavyCrate", component_type="Light", prefab_path=HEAVY)
    put(project, CRATE, text)
    assert found(unity) == [("warning", "duplicate_component", HEAVY)]


def test_a_package_is_needed_by_its_scripts_and_may_come_with_another(unity, project):
    unity.call("component", action="add", target="Crate", component_type="EventSystem", prefab_path=CRATE)
    edit(project, MANIFEST, ".*com.unity.ugui.*\n", "")
    assert found(unity) == []
    assert list(users(unity, "package:com.unity.ugui")) == [CRATE]
    replace(project, MANIFEST, "com.unity.textmeshpro", "com.unity.timeline")
    assert found(unity) == [("unknown", "missing_package", CRATE)]
    edit(project, MANIFEST, ".*com.unity.timeline.*\n", "")
    assert ("error", "missing_package", CRATE) in found(unity)


def test_a_curve_dies_in_the_file_that_breaks_its_path(unity, project):
    animate(unity, project, curve("Lid") + curve("Lid", "m_Enabled", 23))
    assert (found(unity), set(users(unity, CLIP))) == ([], {CONTROLLER, CRATE})
    edit(project, CRATE, "m_Name: Lid", "m_Name: Top")
    assert found(unity) == [("note", "dead_curve", CRATE)]


def test_a_curve_reaches_into_nested_prefabs(unity, project):
    animate(unity, project, curve("'Crate A/Lid'"), target=("Props", SCENE))
    assert found(unity) == []
    edit(project, CRATE, "m_Name: Lid", "m_Name: Top")
    assert found(unity) == [("note", "dead_curve", SCENE)]


def test_a_clip_uses_the_fields_and_methods_of_scripts(unity, project):
    script = f"{{fileID: 11500000, guid: {guid_of(project, HEALTH)}, type: 3}}"
    animate(unity, project, curve("", "regeneration", 114, script), event="Heal", target=("Player", SCENE))
    assert found(unity) == []
    assert set(users(unity, "field:Health.regeneration")) == {CLIP, SCENE}
    assert list(users(unity, "method:Health.Heal")) == [SCENE]
    replace(project, HEALTH, "Heal(", "Restore(")
    replace(project, HEALTH, "regeneration", "healing")
    expected = [("note", "dead_curve"), ("note", "stale_field"), ("warning", "missing_event_method")]
    assert found(unity) == [(*each, SCENE) for each in expected]


def test_a_condition_needs_its_parameter(unity, project):
    animate(unity, project)
    assert list(users(unity, "parameter:IsOpen")) == [CONTROLLER]
    edit(project, CONTROLLER, "m_Name: IsOpen", "m_Name: Open")
    assert found(unity) == [("warning", "missing_parameter", CONTROLLER)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_tags_and_layers_are_found_on_objects_in_overrides_and_in_code(unity, project, newline):
    replace(project, TAGS, "tags: []", "tags:\n  - Loot")
    replace(project, TAGS, "locked: 0", "locked: 0\n  - name: Front\n    uniqueID: 4294967291")
    unity.call("gameobject", action="modify", target="HeavyCrate", tag="Loot", layer="Water", prefab_path=HEAVY)
    edit(project, CRATE, "LayerID: 0", "LayerID: -5")
    add(project, USER, calling('if (a.CompareTag("Loot")) a.layer = LayerMask.NameToLayer("Water")'))
    for path in (HEAVY, CRATE, USER):
        replace(project, path, "\n", newline)
    assert found(unity) == []
    for target, value in (("tag:Loot", "Loot"), ("layer:Water", "4"), ("layer:4", "4")):
        using = users(unity, target)
        assert set(using) == {HEAVY, USER}
        assert line_at(project, {"file": HEAVY, **using[HEAVY][0]}).strip() == f"value: {value}"
    assert list(users(unity, "sorting_layer:Front")) == [CRATE]


def test_the_members_of_a_class_are_used_through_its_subclasses(unity, project, spawner):
    replace(project, HEALTH, "class Health", "class Living")
    add(project, "Assets/Living.cs", text_of(project, HEALTH))
    put(project, HEALTH, "public class Health : Living { }")
    unity.call(
        "component",
        action="set_property",
        target="Player",
        component_type="Health",
        properties={"onDeath": [{"target": "Player", "method": "Health.Heal", "argument": 5}]},
    )
    targets = ("field:Living.maxHealth", "method:Living.Heal", "class:Living", "class:LimitRule", "method:Living.Hurt")
    assert [list(users(unity, each)) for each in targets] == [[SCENE], [SCENE], [HEALTH], [SCENE], []]


def test_only_what_a_change_adds_is_breaking():
    def finding(rule, about, document=1, file=SCENE):
        return Finding("note", rule, file, 0, "", document, (), about)

    before = [finding("stale_field", "old"), finding("dead_curve", "Lid")]
    harmless = [
        finding("stale_field", "old", 2),
        finding("stale_override", "", file=USER),
        finding("missing_scene", "", file=USER),
    ]
    breaking = [finding("stale_field", "new"), finding("dead_curve", "Lid", 2), finding("missing_tag", "Loot")]
    assert newly_breaking(before, [*before, *harmless, *breaking], {USER}) == breaking
