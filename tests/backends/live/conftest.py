import uuid

import pytest

from support.level import Level
from support.live import await_editor, on_double
from support.projects import copy_of_example
from support.unityhost import HOST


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
