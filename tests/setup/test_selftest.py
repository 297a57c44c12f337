"""`unitycli selftest`, with the Mono host in the place of Unity."""

import platform
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from support import bee
from support.calls import cli, stop_bridge
from support.csharp import compiled, toolchain
from support.live import EXAMPLE_SCRIPTS
from support.projects import EXAMPLE
from support.unityhost import launch
from unitycli.setup import selftest
from unitycli.setup.selftest import lifetime_steps, report
from unitycli.setup.selftest.steps import STEPS
from unitycli.setup.selftest.trial import Trial

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="its stand-in for Unity is a shell script")
FIXTURES = Path(selftest.__file__).with_name("fixtures")
# The double has no NUnit, and reports made-up tests.
SCRIPTS = [path for path in sorted(FIXTURES.rglob("*.cs")) if path.parent.name != "Tests"]
CREATE = f"""if [ "$4" = -createProject ]; then
    mkdir -p "$5/Assets" && cd {shlex.quote(str(EXAMPLE))} && cp -R Packages ProjectSettings "$5"
    exec sed 's/"com.unity.ugui"/"com.unity.modules.tilemap": "1.0.0", &/' Packages/manifest.json \\
        > "$5/Packages/manifest.json"
fi"""


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n", "utf-8")
    path.chmod(0o755)
    return path


def host(folder, *setup, at_start=""):
    command, variables = launch(
        [*SCRIPTS, *EXAMPLE_SCRIPTS, *EXAMPLE.parent.glob("platformer/*.cs"), Path(__file__).with_name("HostSetup.cs")]
    )
    variables["UNITYHOST_SCRIPTS"] += "\nSelfTestCases.cs"
    variables["UNITYHOST_SETUP"] = "\n".join(["tests.define Cases.TakesLong Cases.IsReportedAsFailed", *setup])
    variables["MONO_ENV_OPTIONS"] = "-O=-all,aot,intrins,gshared,float32"
    start = shlex.join([*map("=".join, variables.items()), *command])
    lines = [CREATE, at_start, 'echo "Opening $2" > "$4"', f'exec env {start} "$@" 2>> "$4"']
    return write_program(folder / "Unity", "\n".join(lines))


def run_selftest(folder, *words, env=None):
    """Gives the run, each step by its name, and the report. Nothing may be left of the project or its processes."""
    (folder / "temp").mkdir(exist_ok=True)
    ran = cli(
        "selftest", "--format", "json", *words, project=folder, env={"TMPDIR": str(folder / "temp"), **(env or {})}
    )
    assert not list((folder / "temp").glob("unitycli-*/SelfTest"))
    commands = (" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
    assert not [command for command in commands if str(folder / "temp") in command]
    data = ran.json["data"]
    return ran, {step["name"]: step for step in data["steps"]}, Path(data["report"]).read_text("utf-8")


@needs_shell
def test_every_step_passes_on_the_host(tmp_path):
    names = [step.name for step in STEPS if step.name != "compile-closed"]  # the host leaves no Library/Bee
    ran, steps, text = run_selftest(tmp_path, "--unity", host(tmp_path), "--only", ",".join(names))
    assert {name: step["status"] for name, step in steps.items()} == dict.fromkeys(names, "passed"), text
    assert (ran.code, str(tmp_path / "temp") in text, "Opening <temp>/SelfTest" in text) == (0, False, True)


@needs_shell
def test_a_planted_fault_turns_its_step_red_and_no_other(tmp_path):
    misreads = """sed -i 's/m_UseGravity: 1/m_UseGravity: 0/' "$2/Assets/SelfTest/OnFiles.prefab" """
    unity = host(tmp_path, "unity.lacks UndoList", at_start=misreads)
    ran, steps, text = run_selftest(
        tmp_path, "--unity", unity, "--headless", "--only", "resave,undo,rollback,screenshot-game"
    )
    assert {name: step["status"] for name, step in steps.items()} == {
        **dict.fromkeys(["create", "write-files", "open", "custom-tool", "rollback"], "passed"),
        "resave": "failed",
        "undo": "failed",
        "screenshot-game": "skipped",
    }, text
    assert (ran.code, "headless" in steps["screenshot-game"]["message"]) == (3, True)
    assert "Changes: 1," in steps["resave"]["message"] and "m_UseGravity" in steps["resave"]["message"]
    assert "| undo | failed |" in text and "Reflected.UndoList" in text


@needs_shell
def test_without_a_licence_nothing_passes_and_the_log_is_in_the_report(tmp_path):
    hub = tmp_path / ("Library/Application Support" if sys.platform == "darwin" else ".config") / "UnityHub"
    hub.mkdir(parents=True)
    (hub / "secondaryInstallPath.json").write_text(f'"{tmp_path / "Editors"}"', "utf-8")
    inside = "Unity.app/Contents/MacOS/Unity" if sys.platform == "darwin" else "Editor/Unity"
    for version in ("2022.3.9f1", "2022.3.10f1", "2021.3.45f1"):
        write_program(
            tmp_path / "Editors" / version / inside, f'echo "{version}: no licence in $HOME/x" > "$7"; exit 1'
        )
    env = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": "", "UNITY_EDITOR": ""}

    ran, steps, text = run_selftest(tmp_path, env=env)
    assert (ran.code, steps.pop("create")["status"]) == (3, "failed")
    assert {step["status"] for step in steps.values()} == {"skipped"} and "create" in steps["open"]["message"]
    assert "2022.3.10f1: no licence in ~/x" in text
    assert "2021.3.45f1" in run_selftest(tmp_path, "--unity", "2021.3", "--report", "old.md", env=env)[2]
    for words, cause in [
        (["--unity", "6000"], "2022.3.9f1"),
        (["--only", "consle"], "Did you mean 'console'?"),
        (["--report", "old.md"], "exists"),
    ]:
        refused = cli("selftest", *words, project=tmp_path, env=env)
        assert (refused.code, cause in refused.stderr) == (1, True), refused.stderr


@needs_shell
def test_the_step_that_compiles_without_the_editor(tmp_path, monkeypatch):
    unity, root = bee.install_unity(tmp_path / "Hub"), tmp_path / "project"
    monkeypatch.setenv("UNITY_EDITOR", str(unity))
    scripts = ["Assets/SelfTest/Game/SelfTestProbe.cs", "Assets/Engine.cs"]
    for folder in ("Assets/SelfTest/Game", "Packages", "ProjectSettings"):
        (root / folder).mkdir(parents=True)
    (root / scripts[0]).write_bytes((FIXTURES / "Game" / "SelfTestProbe.cs").read_bytes())
    classes = "class Debug { public static void Log(string s) {} } public class GameObject {}"
    classes += " public class MonoBehaviour {}"
    (root / scripts[1]).write_text(f"namespace UnityEngine {{ {classes} }}", "utf-8")
    bee.record(root, unity, {"Assembly-CSharp": (None, scripts, [])}, compiles=True)
    try:
        with Trial(root, unity, True, print) as trial:
            lifetime_steps.compile_closed(trial)
    finally:
        stop_bridge(root)
    assert (tmp_path / "Hub" / "starts").read_text() == "\n\n"


def test_the_fixture_for_the_test_runner_compiles_against_nunit(tmp_path):
    gac = Path(toolchain().mono).resolve().parents[1] / "lib" / "mono" / "gac"
    nunit = next(gac.glob("nunit.framework/*/nunit.framework.dll"), None) or pytest.skip("this Mono has no NUnit")
    attribute = tmp_path / "UnityTest.cs"
    attribute.write_text("namespace UnityEngine.TestTools { class UnityTestAttribute : System.Attribute { } }", "utf-8")
    sources = [FIXTURES / "Tests" / "SelfTestCases.cs", attribute]
    assert b"TakesLong" in compiled("SelfTestCases.dll", sources, [nunit], ["-warnaserror"]).read_bytes()


def test_the_report_names_no_person_and_keeps_text_as_text(tmp_path, monkeypatch):
    home = tmp_path / "Users" / "Zoë Ng"
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.setattr(platform, "node", lambda: "zoes-laptop")
    spellings = [home.as_posix(), str(home).replace("/", "\\"), home.as_posix().replace("/", "\\\\").upper()]
    private = ["-accessToken", "s3cret", "Serial number assigned to: F4-ABCD", "Machine Id: 77aa", "zoe@example.org"]
    kept = ["serializedVersion: 2", "com.unity.ugui@1.0.0", "No valid Unity Editor license found", "```"]
    log = "\r\n".join([*(f"{each}/Logs" for each in spellings), *private, "Zoë Ng on zoes-laptop", *kept])
    results = [report.StepResult("open", "failed", 1, f"a | b\n<img> in {home}", [f"{home}/A.cs"])]
    text = report.render({"Unity": "6000.0.1f1"}, results, {"Editor.log": log}, home / "Temp" / "x" / "SelfTest")
    assert not [word for word in ("Zoë", "ZOË", "zoe", "s3cret", "ABCD", "77aa") if word in text], text
    assert text.count("~/Logs") == 3 and all(line in text for line in kept)
    assert "| open | failed | 1.0 | `a \\| b <img> in ~` |" in text and "````text" in text
