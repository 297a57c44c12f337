"""`compile` with the Editor closed."""

import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from support import bee
from support.calls import Caller, eventually
from support.terminal import FakeTerminal

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its stand-in for Unity's runtime is a shell script")

CORE, GAME = "Assets/Core/Maths.cs", "Assets/Bob's, Spiel/Hero.cs"
FILES = {
    "Assets/Core/Core.asmdef": '{"name": "Core"}',
    "Assets/Core/Core.asmdef.meta": f"fileFormatVersion: 2\nguid: {'c0' * 16}\n",
    CORE: "public static class Maths { public static int Twice(int x) { return x * 2; } }",
    "Assets/Core/Kind.cs": "\ufeffpublic enum Kind { Ä }\r\n",
    GAME: "class Hero { int Power => Maths.Twice((int)Kind.Ä); }",
    "Assets/Phone/Phone.asmdef": '{"name": "Phone", "includePlatforms": ["Android"]}',
    "Assets/Phone/Buzz.cs": "class Buzz { }",
    "Assets/Tests/Tests.asmdef": '{"name": "Tests", "defineConstraints": ["UNITY_INCLUDE_TESTS"]}',
    "Packages/manifest.json": '{"dependencies": {}}',
    "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.1f1\n",
    "ProjectSettings/ProjectSettings.asset": "PlayerSettings:\n  productName: A\n  scriptingDefineSymbols: {}\n",
}
PROFILE = "MonoBehaviour:\n  m_PlatformBuildProfile:\n    rid: 1\n  m_ScriptingDefines:\n  - DEMO\n"
ASSEMBLIES = {
    "Core": ("Assets/Core/Core.asmdef", [CORE, "Assets/Core/Kind.cs"], []),
    "Assembly-CSharp": (None, [GAME], ["Core"]),
}


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    unity = bee.install_unity(folder / "Unity Hub")
    write(folder / "project", FILES)
    bee.record(folder / "project", unity, ASSEMBLIES, compiles=True)
    return unity, folder / "project"


class Closed(Caller):
    """A project that Unity has compiled and closed."""

    def write(self, path, text):
        write(self.project, {path: text})

    def compile(self):
        """The result, after checking that it names one assembly for each start of a compiler."""
        before = self.starts
        result = self.call("editor", action="compile")
        assert len(result["compiled"]) == self.starts - before
        return result

    def outcome(self):
        result = self.compile()
        return result["compiled"], [(error["file"], error["code"]) for error in result["errors"]]

    def refusal(self, code="editor_required"):
        error = self.invoke("editor", action="compile")["error"]
        assert error["code"] == code, error
        return error["message"]

    def record(self, assemblies=ASSEMBLIES, **settings):
        bee.record(self.project, self.unity, assemblies, **settings)

    @property
    def starts(self):
        return (self.unity.parents[1] / "starts").stat().st_size


@pytest.fixture
def closed(built, tmp_path, monkeypatch):
    unity, original = built
    monkeypatch.setenv("UNITY_EDITOR", str(unity))
    write(tmp_path / "p", FILES)
    bee.record(tmp_path / "p", unity, ASSEMBLIES)
    for output in (*(original / bee.DAG).glob("*.dll"), *(original / bee.DAG).glob("*.pdb")):
        shutil.copyfile(output, tmp_path / "p" / bee.DAG / output.name)
    with Closed(tmp_path / "p") as caller:
        caller.unity, caller.hook = unity, unity.parents[1] / "hook.sh"
        yield caller
    caller.hook.unlink(missing_ok=True)


def unitys_files(root):
    files = (path for path in root.rglob("*") if path.is_file() and "UnityCliBridge" not in path.parts)
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def test_only_what_has_changed_is_compiled_and_nothing_of_unitys_is_written(closed):
    assert closed.outcome() == ([], [])
    closed.write(CORE, FILES[CORE].replace("x * 2", "x + x"))
    before = unitys_files(closed.project)
    assert closed.outcome() == (["Core"], [])
    assert closed.outcome() == ([], [])
    assert unitys_files(closed.project) == before

    closed.write(CORE, FILES[CORE].replace("Twice", "Double"))
    assert closed.outcome() == (["Core", "Assembly-CSharp"], [(GAME, "CS0117")])
    ran = FakeTerminal(closed.project).run("compile")
    assert (ran.code, ran.stdout.splitlines()[0]) == (
        3,
        f"{GAME}:1:33: error: 'Maths' does not contain a definition for 'Twice' [CS0117]",
    )
    assert "compiled anew: none" in ran.stdout
    closed.write(CORE, FILES[CORE])
    assert closed.outcome() == ([], [])


def test_new_and_deleted_scripts_go_to_their_assemblies(closed):
    for ignored in ("Assets/Old~/A.cs", "Assets/.hidden/A.cs", "Assets/StreamingAssets/A.cs", "Assets/Phone/A.cs"):
        closed.write(ignored, "not C#")
    assert "Assets/Phone/A.cs" in closed.invoke("editor", action="compile")["warnings"][0]
    closed.write("Assets/More/More.asmref", f'{{"reference": "GUID:{"c0" * 16}"}}')
    closed.write("Assets/More/Editor/Extra.cs", "class Extra { Hero hero; }")
    result = closed.compile()
    assert (result["compiled"], result["blocked"]) == (["Core"], ["Assembly-CSharp"])
    assert [error["code"] for error in result["errors"]] == ["CS0246"]

    shutil.rmtree(closed.project / "Assets" / "More")
    for script in ASSEMBLIES["Core"][1]:
        (closed.project / script).unlink()
    assert closed.outcome() == (["Assembly-CSharp"], [(GAME, "CS0103")] * 2)


def test_outputs_that_a_failed_build_left_behind_are_no_all_clear(closed):
    """Unity has compiled Core anew. The older outputs of what it broke are still there, and look recent."""
    closed.write(CORE, FILES[CORE].replace("Twice", "Double"))
    closed.record(compiles=True)
    os.utime(closed.project / bee.DAG / "Assembly-CSharp.pdb")
    assert closed.outcome() == (["Assembly-CSharp"], [(GAME, "CS0117")])


def test_an_edit_that_keeps_size_and_time_is_seen(closed):
    script = closed.project / GAME
    time.sleep(0.03)
    assert closed.outcome() == ([], [])
    before = script.stat()
    closed.write(GAME, FILES[GAME].replace("Twice", "Twize"))
    os.utime(script, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert closed.outcome() == (["Assembly-CSharp"], [(GAME, "CS0117")])


@pytest.mark.parametrize("looked_before", [False, True])
@pytest.mark.parametrize(
    ("path", "text", "named"),
    [
        ("Assets/Core/Core.asmdef", '{"name": "Core", "autoReferenced": false}', ""),
        ("Assets/Core/Core.asmdef", None, ""),
        ("Assets/csc.rsp", "-warnaserror", ""),
        ("Assets/Anywhere/Demo.asset", PROFILE, ""),
        ("Assets/Plugins/Lib.dll", "MZ", ""),
        ("Packages/manifest.json", '{"dependencies": {"com.unity.ugui": "1.0.0"}}', ""),
        ("Packages/mine/package.json", '{"name": "com.mine"}', "Packages/mine"),
        ("ProjectSettings/ProjectSettings.asset", "P:\n  scriptingDefineSymbols:\n    Standalone: CHEATS\n", ""),
        ("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 6000.0.1f1\n", ""),
        ("Assets/Editor/First.cs", "class First { }", "Assembly-CSharp-Editor"),
        ("Assets/Tests/First.cs", "class First { }", "Tests.asmdef"),
        (f"{bee.DAG}/Core.rsp", None, ""),
        ("Library/Bee/1900b0aE-inputdata.json", "{", ""),
    ],
)
def test_it_refuses_where_unity_would_compile_differently(closed, path, text, named, looked_before):
    if looked_before:
        closed.compile()
    closed.write(path, text) if text else (closed.project / path).unlink()
    assert (named or path) in closed.refusal()


def test_settings_count_by_their_content_once_they_have_been_seen(closed):
    closed.write("Assets/csc.rsp", "-nowarn:0168")
    closed.record()
    for output in (closed.project / bee.DAG).glob("*.pdb"):
        os.utime(output)
    closed.compile()
    (closed.project / "Assets" / "csc.rsp").unlink()
    assert "Assets/csc.rsp" in closed.refusal()
    closed.write("Assets/csc.rsp", "-nowarn:0168")
    settings = "ProjectSettings/ProjectSettings.asset"
    closed.write(settings, FILES[settings].replace("productName: A", "productName: B"))
    assert closed.outcome() == ([], [])


def test_what_changed_before_the_first_look_is_found(closed, tmp_path):
    for option in ("-unsafe", "-define:FAST", "-langversion:preview", "-nowarn:0168", "-warnaserror-", "-r:Zip.dll"):
        closed.write("Assets/csc.rsp", option)
        closed.record(options=[option])
        (closed.project / "Assets/csc.rsp").unlink()
        assert "Assets/csc.rsp" in closed.refusal()
    closed.record()
    closed.write("Assets/Core/csc.rsp.meta", "left behind")
    assert "Assets/Core/csc.rsp" in closed.refusal()
    (closed.project / "Assets/Core/csc.rsp.meta").unlink()
    closed.write("ProjectSettings/ProjectSettings.asset", "P:\n  scriptingDefineSymbols:\n    Standalone: CHEATS\n")
    closed.write("Library/LastSceneManagerSetup.txt", "Unity writes this when it quits")
    assert "ProjectSettings.asset" in closed.refusal()
    with Closed(shutil.copytree(closed.project, tmp_path / "copy")) as copy:
        assert "another folder" in copy.refusal()


@pytest.mark.parametrize(("own", "shared"), [("-unsafe", ""), ("", "-warnaserror")])
def test_a_deleted_response_file_is_found_where_that_of_assets_takes_its_place(closed, own, shared):
    write(closed.project, {"Assets/Core/csc.rsp": own, "Assets/csc.rsp": shared})
    closed.record(options=[own])
    (closed.project / "Assets/Core/csc.rsp").unlink()
    assert "Assets/Core/csc.rsp" in closed.refusal()


def test_a_build_profile_that_was_deleted_is_found_and_other_new_files_are_no_obstacle(closed):
    context = "MonoBehaviour:\r\n  m_CachedEditorScriptingDefines:\r\n  - DEMO\r\n  m_Other: []\r\n"
    write(closed.project, {"Library/BuildProfileContext.asset": context, "Assets/csc.rsp": "-unsafe -nowarn:0168"})
    closed.record()
    assert "Build Profile" in closed.refusal()
    closed.write("Assets/Demo.asset", PROFILE)
    closed.record(options=["-unsafe+", "/nowarn:0168"])
    for output in (closed.project / bee.DAG).glob("*.pdb"):
        os.utime(output)
    closed.write("Assets/Core/Data.asset", "MonoBehaviour:\n  m_Name: Data\n")
    assert closed.outcome() == ([], [])


@pytest.mark.parametrize(
    "line", ["@Assets/more.rsp", "-lib:Assets", "/recurse:*.cs", '"-define:A -unsafe"', r"-r:\\server\share\A.dll"]
)
def test_unknown_options_are_refused(closed, line):
    closed.record(options=[line])
    starts = closed.starts
    assert line.strip('"').replace("\\", "/").removeprefix("-r:") in closed.refusal().replace("\\", "/")
    assert closed.starts == starts


def test_a_response_file_chooses_no_place_to_write_and_runs_no_foreign_code_untrusted(closed, tmp_path):
    outputs = [f'-{option}:"{tmp_path}/out/{option}"' for option in ("out", "refout", "doc", "errorlog", "pdb")]
    (tmp_path / "out").mkdir()
    closed.write("Assets/Analyzer.dll", "It does not load, which the compiler reports.")
    through_unity = closed.unity.parent / "Data" / os.path.relpath(closed.project, closed.unity.parent / "Data")
    core = {"Core": ("Assets/Core/Core.asmdef", [CORE, "Assets/Core/Kind.cs"], [])}
    (closed.project / GAME).unlink()
    for analyzer in (f'-analyzer:"{through_unity}/Assets/Analyzer.dll"', "-define:A /a:Assets/Analyzer.dll"):
        closed.record(core, options=[*outputs, analyzer])
        assert "unitycli trust" in closed.refusal("not_allowed")
    assert FakeTerminal(closed.project).run("trust").code == 0
    assert "CS8034" in [warning["code"] for warning in closed.compile()["warnings"]]
    assert not list((tmp_path / "out").iterdir())


def test_unitys_own_analyzers_need_no_trust(closed):
    analyzer = closed.unity.parent / "Data" / "Tools" / "Generator.dll"
    analyzer.write_bytes(b"It does not load, which the compiler reports.")
    closed.write(CORE, "class {")
    closed.record(options=[f'-analyzer:"{analyzer}"'])
    assert [warning["code"] for warning in closed.compile()["warnings"]] == ["CS8034"]


def test_a_compiler_that_dies_or_reads_other_text_gives_no_verdict(closed):
    closed.write(GAME, "class Hero { }")
    for code in (0, 134):
        closed.hook.write_text(f"echo Aborted; exit {code}")
        assert f"code {code}" in closed.refusal("tool_execution_failed")
    closed.hook.write_text(f"echo '// more' >> \"{GAME}\"; echo 'A.cs(1,1): error CS1: x'; exit 1")
    assert "changed during the compile" in closed.refusal("tool_execution_failed")


def test_other_calls_go_on_while_the_compiler_runs_and_a_timeout_ends_it(closed):
    closed.write(GAME, "class Hero { }")
    closed.hook.write_text("echo $$ > compiler.pid; exec sleep 60")
    pid_file = closed.project / "compiler.pid"
    with Caller(closed.project, bridge=True) as first, ThreadPoolExecutor() as thread:
        compiling = thread.submit(first.invoke, "editor", action="compile", timeout=3)
        pid = int(eventually(lambda: pid_file.exists() and pid_file.read_text()))
        with closing(Caller(closed.project, bridge=True).client) as second:
            assert second.call("script.create", {"path": "Assets/A.cs", "contents": "class A { }"})["ok"]
        closed.call("script.create", path="Assets/B.cs", contents="class B { }")
        assert not compiling.done()
        assert compiling.result()["error"]["code"] == "wait_timeout"
    assert not psutil.pid_exists(pid)


def test_validate_says_that_it_checked_only_the_syntax(closed):
    closed.write("Assets/Wrong.cs", 'class Wrong { int x = "text"; }')
    assert closed.call("script.validate", path="Assets/Wrong.cs")["syntaxOnly"] is True
    assert "Only the syntax" in FakeTerminal(closed.project).run("script", "validate", "Assets/Wrong.cs").stdout


def test_packages_that_can_be_edited_are_searched_and_those_in_the_cache_are_as_unity_listed_them(closed, tmp_path):
    local, cached = (tmp_path / "local").as_posix(), "Library/PackageCache/com.cached@1.0.0"
    packages, assemblies = {"com.own": "Packages/Own", "com.local": local, "com.cached": cached}, {}
    for name, folder in packages.items():
        closed.write(f"{folder}/package.json", f'{{"name": "{name}"}}')
        closed.write(f"{folder}/Runtime/A.asmdef", f'{{"name": "{name}"}}')
        closed.write(f"{folder}/Runtime/A.cs", "class A { }")
        closed.write(f"{folder}/Loose.cs", "Unity ignores a package's script that has no assembly definition.")
        assemblies[name] = (f"Packages/{name}/Runtime/A.asmdef", [f"{folder}/Runtime/A.cs"], [])
    closed.record(assemblies | ASSEMBLIES, packages=packages)
    for output in (closed.project / bee.DAG).glob("*.pdb"):
        os.utime(output)
    for folder in packages.values():
        closed.write(f"{folder}/Runtime/New.cs", "class New : Absent { }")
    compiled, errors = closed.outcome()
    assert compiled == ["com.cached", "com.local", "com.own"]
    assert errors == [(f"{local}/Runtime/New.cs", "CS0246"), ("Packages/Own/Runtime/New.cs", "CS0246")]
