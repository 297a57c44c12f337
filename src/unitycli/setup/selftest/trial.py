"""The throwaway project with its Editor, and how a step says that it has failed or cannot run."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from unitycli.client.methods import data_of
from unitycli.client.unity import Data, Unity
from unitycli.errors import ToolError

OWN_TOOL = "selftest.editor"
FOLDER = "Assets/SelfTest"
_FIXTURES = Path(__file__).with_name("fixtures")
# No call waits for ever, as one would behind a dialog. Those that say how long they take get more.
_CALL_SECONDS = 600


class Failed(Exception):
    """Unity or the package did not do what a step expects."""


class Skipped(Exception):
    """A step cannot run here. The message says why."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failed(f"{what} is {found!r}, and should be {wanted!r}.")


def refusal(code: str, call: Callable[[], object]) -> Any:
    """Makes a call that is meant to fail with this code, and gives the error's details."""
    try:
        call()
    except ToolError as error:
        if error.code != code:
            raise
        return error.details
    raise Failed(f"A call that should have failed with {code} has succeeded.")


class Trial(Unity):
    """A connection to the throwaway project, which also collects what goes into the report."""

    def __init__(self, root: Path, program: Path, headless: bool, say: Callable[[str], None]) -> None:
        super().__init__(root)
        self.program, self.headless, self.say = program, headless, say
        self.creation_log = root.with_name("creation.log")
        self.facts: dict[str, str] = {}
        self.evidence: list[str] = []  # the current step's warnings, errors and diffs
        self.written: dict[str, str] = {}  # the files back end's text, by asset path

    def call(self, tool: str, /, **args: Any) -> Data:
        seconds = max(_CALL_SECONDS, args.get("timeout", 0) + 10)
        response = self.invoke(tool, args, timeout_ms=int(seconds * 1000))
        self.evidence += [f"{tool}: {warning}" for warning in response.get("warnings", ())]
        data: Data = data_of(response, tool)
        return data

    def value(self, target: str, component: str, name: str) -> Any:
        found = self.call("component", action="get_info", target=target, component_type=component, fields=[name])
        return found["components"][0]["properties"][0]["value"]

    def names(self, scene: str | None = None) -> list[str]:
        """Gives the paths of the objects in a scene, by default the open one."""
        return [node["path"] for node in self.call("scene", action="get_hierarchy", scene=scene)["nodes"]]

    def copy_fixture(self, name: str) -> None:
        shutil.copytree(_FIXTURES / name, self.root / FOLDER / name, copy_function=shutil.copyfile)

    @contextmanager
    def own_folder(self, name: str) -> Iterator[Path]:
        """Gives a step a folder for scripts, and empties it if the step fails: they might break all later steps."""
        folder = self.root / FOLDER / name
        try:
            yield folder
        except Exception:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_name(f"{name}.meta").unlink(missing_ok=True)
            with suppress(ToolError):
                self.editor.compile()
            raise

    def new_scene(self, name: str) -> None:
        self.scene.create(f"{FOLDER}/{name}.unity", dirty="discard")

    @contextmanager
    def playing(self) -> Iterator[None]:
        self.scene.save()
        try:
            self.editor.play(wait=True)
            yield
        finally:
            if self.editor.status()["isPlaying"]:
                self.editor.stop(wait=True)


def comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
