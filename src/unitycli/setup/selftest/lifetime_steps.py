"""The steps that make the project, start and end the Editor, and break its link."""

import subprocess

from unitycli.protocol.calling import control
from unitycli.protocol.state.allowlist import Allowlist
from unitycli.setup.selftest.trial import FOLDER, OWN_TOOL, Failed, Skipped, Trial, comes_true, expect, refusal
from unitycli.setup.unity_package import install
from unitycli.storage.installed_editors import project_version
from unitycli.tools import BUILT_IN

_CREATE_SECONDS = 1800
_FOCUS_SECONDS = 30
_BOTH_INPUT_SYSTEMS = 2


def create(trial: Trial) -> str:
    """Unity makes the project, so its settings are those of a new one in that version."""
    command = [str(trial.program), "-batchmode", "-nographics", "-quit", "-createProject", str(trial.root)]
    null = subprocess.DEVNULL
    command += ["-logFile", str(trial.creation_log)]
    code = subprocess.run(command, stdin=null, stdout=null, stderr=null, timeout=_CREATE_SECONDS).returncode
    version = project_version(trial.root)
    if code or not version:
        raise Failed(f"Unity made no project (exit code {code}). Often it is the licence: sign in to Unity Hub.")
    trial.facts["Unity"] = version
    install(trial.root)
    Allowlist(trial.root, ()).change([*BUILT_IN, OWN_TOOL], enabled=True)
    trial.copy_fixture("Game")
    # With the legacy Input Manager alone, the Input System would open a dialog when it is added.
    trial.settings.set("ProjectSettings", properties={"activeInputHandler": _BOTH_INPUT_SYSTEMS})
    return f"Unity {version}"


def open_editor(trial: Trial) -> None:
    expect("The Editor's state", trial.editor.open(headless=trial.headless, timeout=1800)["state"], "ready")


def custom_tool(trial: Trial) -> None:
    if not comes_true(lambda: trial.describe(OWN_TOOL) is not None, 30):
        raise Failed("The Editor has not announced the project's C# tool.")
    missing = trial.call(OWN_TOOL)["missingMembers"]
    trial.facts["Missing reflected members"] = ", ".join(missing) or "none"


def unfocused(trial: Trial) -> None:
    """The later steps mean most in an Editor that is in the background. No system lets us put it there."""
    if trial.headless:
        raise Skipped("A headless Editor has no window.")
    if trial.call(OWN_TOOL)["hasFocus"]:
        trial.say("Click on another window, such as this one, and leave Unity's Game view in sight.")
        if not comes_true(lambda: not trial.call(OWN_TOOL)["hasFocus"], _FOCUS_SECONDS):
            raise Skipped(f"The Editor kept the focus for {_FOCUS_SECONDS} s, so the steps below ran with it.")


def add_package(name: str, trial: Trial) -> str:
    """The Package Manager chooses the version that suits this Unity."""
    version = trial.packages.add_package(name)["result"]["version"]
    trial.facts[name] = version
    trial.editor.compile()
    return version


def restart_bridge(trial: Trial) -> None:
    trial.new_scene("Restart")
    creation = {"action": "create", "name": "Once"}
    expect("The first call's success", trial.invoke("gameobject", creation, request_id="selftest-once")["ok"], True)
    expect("Whether a bridge was running", control.stop(trial.root), True)
    if not comes_true(lambda: trial.editor.status()["state"] == "ready", 60):
        raise Failed("The Editor did not connect to the new bridge within 60 s.")
    expect("The repeated call's success", trial.invoke("gameobject", creation, request_id="selftest-once")["ok"], True)
    expect("What the two calls made", [name for name in trial.names() if name.startswith("Once")], ["Once"])


def quit_editor(trial: Trial) -> None:
    trial.new_scene("Quit")
    trial.gameobject.create("Unsaved")
    refusal("not_allowed", trial.editor.quit)
    trial.editor.quit(dirty="save")
    expect("The Editor's state", trial.editor.status()["state"], "closed")
    expect("Whether the change was saved", "Unsaved" in trial.names(f"{FOLDER}/Quit.unity"), True)


def compile_closed(trial: Trial) -> None:
    expect("What an unchanged project compiles", trial.editor.compile().get("compiled"), [])
    probe = trial.root / FOLDER / "Game" / "SelfTestProbe.cs"
    text = probe.read_bytes()
    probe.write_bytes(text.replace(b"frames++", b"frames += 2"))
    expect("What one edited method compiles", trial.editor.compile().get("compiled"), ["Assembly-CSharp"])
    probe.write_bytes(text.replace(b"frames++", b'frames = "text"'))
    errors = refusal("work_failed", trial.editor.compile)["errors"]
    expect("What a wrong type brings", [error.get("code") for error in errors], ["CS0029"])
