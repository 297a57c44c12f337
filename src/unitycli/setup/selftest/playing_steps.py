"""The steps that play the game, look at it and feed it input."""

import runpy
import shutil
from pathlib import Path
from typing import Literal

from unitycli.setup.selftest.trial import OWN_TOOL, Failed, Skipped, Trial, expect

# Unlike its own mirror image, and with a middle value: swapped channels and a wrong gamma both show.
_COLOUR = (255, 128, 0)
_COLOUR_TOLERANCE = 8
_SOLID_COLOR = 2  # of CameraClearFlags
_DISABLE_DOMAIN_RELOAD = 1  # of EnterPlayModeOptions


def play(trial: Trial, *, reloads: bool) -> None:
    """Enters Play Mode twice. A static field tells whether the domain was reloaded in between."""
    options = 0 if reloads else _DISABLE_DOMAIN_RELOAD
    trial.settings.set(
        "EditorSettings", properties={"m_EnterPlayModeOptionsEnabled": True, "m_EnterPlayModeOptions": options}
    )
    trial.new_scene("Reloading" if reloads else "NotReloading")
    trial.gameobject.create("Probe", components_to_add=["SelfTestProbe"])
    starts = []
    for _ in range(2):
        with trial.playing():
            trial.editor.wait_until("Probe", "SelfTestProbe", "frames", 3, comparison="at_least", timeout=30)
            trial.editor.wait_until(log="SelfTestProbe started")
            trial.editor.pause()
            frames = trial.value("Probe", "SelfTestProbe", "frames")
            trial.editor.step(2)
            expect("The frames of two steps", trial.value("Probe", "SelfTestProbe", "frames") - frames, 2)
            starts.append(trial.value("Probe", "SelfTestProbe", "starts"))
    expect("The starts that the domain remembers", starts[1], 1 if reloads else starts[0] + 1)


def screenshot(view: Literal["camera", "game"], trial: Trial) -> str:
    from PIL import Image

    _need_graphics(trial, window=view == "game")
    trial.new_scene(f"Colour-{view}")
    background = [*(channel / 255 for channel in _COLOUR), 1]
    trial.component.set_property(
        "Main Camera", "Camera", properties={"clearFlags": _SOLID_COLOR, "backgroundColor": background}
    )
    trial.gameobject.create("Not blank", primitive_type="Cube")
    with trial.playing():
        path = trial.editor.screenshot(view=view)["path"]
    with Image.open(path) as picture:
        size, corner = picture.size, picture.convert("RGB").crop((4, 4, 5, 5)).tobytes()
    if any(abs(found - wanted) > _COLOUR_TOLERANCE for found, wanted in zip(corner, _COLOUR, strict=True)):
        raise Failed(f"The background is #{corner.hex()}, and should be #{bytes(_COLOUR).hex()}.")
    return "{}x{}".format(*size)


def click(trial: Trial) -> None:
    _need_graphics(trial, window=True)
    with trial.own_folder("Clicks"):
        trial.copy_fixture("Clicks")
        trial.editor.compile()
        trial.new_scene("Clicks")
        trial.gameobject.create("Start", ui="button", components_to_add=["SelfTestClicks"])
        with trial.playing():
            trial.game.click("Start")
            expect("The clicks that arrived", trial.value("Start", "SelfTestClicks", "clicks"), 1)


def press_key(trial: Trial) -> None:
    with trial.own_folder("Keys"):
        trial.copy_fixture("Keys")
        trial.editor.compile()
        trial.new_scene("Keys")
        trial.gameobject.create("Keys", components_to_add=["SelfTestKeys"])
        with trial.playing():
            trial.game.input(["space"], frames=3)
            expect("The frames with the key down", trial.value("Keys", "SelfTestKeys", "heldFrames"), 3)


def example(name: str, trial: Trial) -> str:
    """Copies in one of the example projects, with its tags and layers, and plays each scene without an error."""
    source = _examples() / name
    trial.new_scene(f"Before{name}")
    with trial.own_folder(name) as folder:
        shutil.copytree(source / "Assets", folder, copy_function=shutil.copyfile)
        shutil.copyfile(source / "ProjectSettings/TagManager.asset", trial.root / "ProjectSettings/TagManager.asset")
        trial.editor.compile()
        scenes = [path.relative_to(trial.root).as_posix() for path in sorted(folder.rglob("*.unity"))]
        for scene in scenes:
            _play_without_errors(trial, scene)
    return f"scenes played: {len(scenes)}"


def built_example(name: str, trial: Trial) -> None:
    """Runs an example's `build.py`, and plays the scene that it gives without an error."""
    trial.new_scene(f"Before{name}")
    build = runpy.run_path(str(_examples() / name / "build.py"))["build"]
    _play_without_errors(trial, build(trial, trial.root))


def _examples() -> Path:
    in_wheel = Path(__file__).parents[2] / "examples"
    return in_wheel if in_wheel.is_dir() else Path(__file__).parents[4] / "examples"


def _play_without_errors(trial: Trial, scene: str) -> None:
    trial.console.clear()
    trial.scene.load(scene, dirty="discard")
    errors = trial.console.get(types="error")["entries"]
    errors += trial.game.run([{"do": "wait", "frames": 10}])["errors"]
    expect(f"The errors of {scene}", [entry["message"] for entry in errors], [])


def _need_graphics(trial: Trial, *, window: bool) -> None:
    if window and trial.headless:
        raise Skipped("A headless Editor draws no Game view.")
    if not trial.call(OWN_TOOL)["hasGraphics"]:
        raise Skipped("The Editor runs without a graphics device.")
