import uuid
from contextlib import contextmanager

import pytest

from support.calls import Caller, eventually
from support.level import Level
from support.live import EXAMPLE_SCRIPTS, await_editor, on_double
from support.projects import copy_of_example
from support.unityhost import HOST, UnityHost, launch

SCRIPTS = [*sorted((HOST / "Scripts").glob("*.cs")), *EXAMPLE_SCRIPTS]
TOOLS = ["my.repeat", "my.countdown", "my.typed", "my.playing", "my.odd", "my.append", "tests", "build", "code.execute"]
# Every reload compiles all code to machine code again, which takes a third less time without the optimizer.
QUICK_JIT = {"MONO_ENV_OPTIONS": "-O=-all,aot,intrins,gshared,float32"}


class Live(Caller):
    """A caller whose bridge has the Mono host connected to it."""

    host: UnityHost

    def state(self):
        return self.call("editor.status")["state"]

    def error(self, tool, /, **args):
        response = self.invoke(tool, **args)
        assert not response["ok"], response
        return response["error"]

    def start_host(self, *arguments, environment=None):
        self.host = UnityHost(self.project, SCRIPTS, arguments, QUICK_JIT | (environment or {}))
        return self.host


@contextmanager
def _bridged(project):
    launch(SCRIPTS)
    with Live(project, bridge=True) as live:
        live.call("editor.status")
        live.enable(*TOOLS)
        yield live


@contextmanager
def _connected(project):
    with _bridged(project) as live, live.start_host():
        eventually(lambda: "my.repeat" in [tool["id"] for tool in live.client.tools()])
        live.call("scene", action="load", path="Assets/Scenes/Main.unity")
        yield live


@pytest.fixture
def bridged(project):
    """A bridge, and no Editor yet."""
    with _bridged(project) as live:
        yield live


@pytest.fixture
def live(project):
    """For a test that leaves the Editor in a state of its own."""
    with _connected(project) as live:
        yield live


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One Editor for the tests of a module that do not disturb each other."""
    project = copy_of_example(tmp_path_factory.mktemp("Bob's"))
    with _connected(project) as live:
        yield live


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    with on_double(copy_of_example(tmp_path_factory.mktemp("double")), [HOST / "Scripts" / "Gauge.cs"]) as caller:
        yield caller


@pytest.fixture
def level(editor):
    """A new, open scene in a folder of its own."""
    folder = f"Assets/T{uuid.uuid4().hex[:8]}"
    editor.call("scene", action="create", path=folder, name="Level", dirty="discard")
    dialogs = editor.host.log.count("Dialog:")
    yield Level(editor, folder)
    assert editor.host.log.count("Dialog:") == dialogs


@pytest.fixture
def material(editor, level):
    path = f"{level.folder}/Own.mat"
    editor.call("asset", action="copy", path="Assets/Materials/Wood.mat", destination=path)
    return path


@pytest.fixture
def crate(editor, level):
    path = f"{level.folder}/Crate.prefab"
    editor.call("asset", action="copy", path="Assets/Prefabs/Crate.prefab", destination=path)
    return path


@pytest.fixture
def lacking(editor):
    """Call it with a member of the package's `Reflected`, to have a Unity without that."""

    def reload():
        editor.host.reload()
        await_editor(editor)

    def remove(member):
        reload()
        editor.host.command("unity.lacks", member)

    yield remove
    reload()


@pytest.fixture
def playing(editor, level):
    """Call it to enter Play Mode."""

    def switch(on=True):
        editor.host.command("flags", f"IsPlaying={on} WillPlay={on}")
        editor.call("scene", action="get_active")

    yield switch
    switch(False)
