"""The steps of the self-test, in the order in which they run."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from unitycli.errors import invalid, suggestion
from unitycli.setup.selftest import authoring_steps as authoring
from unitycli.setup.selftest import lifetime_steps as lifetime
from unitycli.setup.selftest import playing_steps as playing
from unitycli.setup.selftest.trial import Trial


class Step(Struct, frozen=True):
    name: str
    run: Callable[[Trial], str | None]  # it returns a remark, or raises
    needs: tuple[str, ...] = ("open",)  # the steps that must have passed


STEPS = (
    Step("create", lifetime.create, ()),
    Step("write-files", authoring.write_files, ("create",)),
    Step("open", lifetime.open_editor, ("create",)),
    Step("custom-tool", lifetime.custom_tool),
    Step("unfocused", lifetime.unfocused, ("custom-tool",)),
    Step("resave", authoring.resave, ("write-files", "custom-tool")),
    Step("author", authoring.author),
    Step("undo", authoring.undo),
    Step("rollback", authoring.roll_back),
    Step("console", authoring.console, ("custom-tool",)),
    Step("compile", authoring.compile_good),
    Step("compile-errors", authoring.compile_broken, ("compile",)),
    Step("code", authoring.run_code),
    Step("play", partial(playing.play, reloads=True)),
    Step("play-no-reload", partial(playing.play, reloads=False)),
    Step("screenshot-camera", partial(playing.screenshot, "camera"), ("custom-tool",)),
    Step("screenshot-game", partial(playing.screenshot, "game"), ("custom-tool",)),
    Step("add-test-framework", partial(lifetime.add_package, "com.unity.test-framework")),
    Step("tests", authoring.run_tests, ("add-test-framework",)),
    Step("add-ugui", partial(lifetime.add_package, "com.unity.ugui")),
    Step("add-input-system", partial(lifetime.add_package, "com.unity.inputsystem")),
    Step("click", playing.click, ("custom-tool", "add-ugui")),
    Step("input", playing.press_key, ("add-input-system",)),
    Step("example-playground", partial(playing.example, "Playground")),
    Step("example-platformer", partial(playing.built_example, "platformer"), ("add-ugui",)),
    Step("bridge-restart", lifetime.restart_bridge),
    Step("quit", lifetime.quit_editor),
    Step("compile-closed", lifetime.compile_closed, ("quit",)),
)


def select(names: list[str]) -> list[Step]:
    """Gives the named steps with those that they need, or all if none is named."""
    known = [step.name for step in STEPS]
    for name in names:
        if name not in known:
            raise invalid("only", f"There is no step '{name}'.{suggestion(name, known)} They are {', '.join(known)}.")
    wanted = set(names or known)
    for step in reversed(STEPS):
        if step.name in wanted:
            wanted.update(step.needs)
    return [step for step in STEPS if step.name in wanted]
