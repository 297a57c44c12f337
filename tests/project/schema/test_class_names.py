"""Classes whose documents do not name them: a FlareLayer, and scripts in DLLs."""

import json
import re
import shutil

import pytest

from support.csharp import compiled
from support.level import refused
from unitycli.engine.dll_scripts import dll_file_id, md4

MAIN = "Assets/Scenes/Main.unity"
UGUI = "f70555f144d8491a825f0804e09c671c"
PLUGIN = """
namespace UnityEngine { public class MonoBehaviour { } }
namespace Acme { public abstract class Gun : UnityEngine.MonoBehaviour { } public class Laser : Gun { class Beam { } }
                 public class Unused : Gun { } public class Helper { } }
"""


def found(unity, component):
    return unity.call("project.query", component=component)["totalCount"]


def add_document(project, owner, class_id, text):
    """Puts a component with the fileID 77 on an object of the main scene."""
    scene = (project / MAIN).read_text("utf-8")
    match = re.search(rf"&(\d+)\nGameObject:\n(?:  .*\n)*?(?=  m_Layer: \d+\n  m_Name: {owner}\n)", scene)
    added = f"--- !u!{class_id} &77\n{text}  m_GameObject: {{fileID: {match[1]}}}\n  m_Enabled: 1\n"
    scene = f"{scene[: match.end()]}  - component: {{fileID: 77}}\n{scene[match.end() :]}{added}"
    (project / MAIN).write_bytes(scene.encode())


def test_a_flare_layer_goes_by_its_class_id(unity, project):
    add_document(project, "Main Camera", 124, "Behaviour:\n")
    assert found(unity, "FlareLayer") == 1
    camera = {"target": "Main Camera", "component_type": "FlareLayer"}
    unity.call("component", action="set_property", properties={"enabled": False}, **camera)
    with refused("not_allowed", "FlareLayer"):
        unity.call("component", action="add", **camera)
    unity.call("component", action="remove", **camera)
    unity.call("component", action="add", **camera)
    assert re.findall(r"--- !u!124 &\d+\n(\w+):", (project / MAIN).read_text("utf-8")) == ["Behaviour"]


@pytest.mark.parametrize(
    ("message", "digest"),
    [(b"", "31d6cfe0d16ae931b73c59d7e0c089c0"), (b"1234567890" * 8, "e33b4ddc9c38f2199c3e7b164fcc0536")],
)
def test_md4_gives_the_digests_of_its_rfc(message, digest):
    assert md4(message).hex() == digest


def test_ugui_is_a_dll_before_2019_2(unity, project):
    (project / "ProjectSettings/ProjectVersion.txt").write_text("m_EditorVersion: 2018.4.36f1\n")
    modules = {f"com.unity.modules.{name}": "1.0.0" for name in ("audio", "physics", "ui")}
    (project / "Packages/manifest.json").write_text(json.dumps({"dependencies": modules}))
    unity.call("scene", action="create", path="Assets/Menu.unity")
    before = found(unity, "Button")
    unity.call("gameobject", action="create", name="Play", ui="button")
    scene = (project / "Assets/Menu.unity").read_text("utf-8")
    scripts = re.findall(r"m_Script: \{fileID: (-?\d+), guid: (\w+)", scene)
    assert {guid for _, guid in scripts} == {UGUI}
    # Image and Text, as Unity writes them.
    assert {"-765806418", "708705254"} < {file_id for file_id, _ in scripts}
    assert "m_RaycastPadding" not in scene
    assert found(unity, "Button") == before + 1
    unity.call(
        "component",
        action="set_property",
        target="Play",
        component_type="Selectable",
        properties={"interactable": False},
    )
    assert "Menu.unity" not in str(unity.call("project.check"))


@pytest.fixture
def plugin(project, tmp_path):
    (tmp_path / "Acme.cs").write_text(PLUGIN.split("\n", 2)[2])
    (tmp_path / "Engine.cs").write_text(PLUGIN.split("\n", 2)[1])
    engine = compiled("UnityEngine.dll", [tmp_path / "Engine.cs"])
    shutil.copy(compiled("Acme.dll", [tmp_path / "Acme.cs"], [engine]), project / "Assets/Acme.dll")
    (project / "Assets/Acme.dll.meta").write_text(f"fileFormatVersion: 2\nguid: {'d1' * 16}\n")
    script = f"{{fileID: {dll_file_id('Acme.Laser')}, guid: {'d1' * 16}, type: 3}}"
    add_document(project, "Ground", 114, f"MonoBehaviour:\n  m_Script: {script}\n  power: 3\n")


def test_a_script_in_a_dll_has_its_name_and_its_bases(unity, plugin):
    assert [found(unity, name) for name in ("Laser", "Acme.Laser", "Gun", "Unused")] == [1, 1, 1, 0]
    unity.call("component", action="set_property", target="Ground", component_type="Laser", properties={"power": 4})
    with refused("invalid_parameter", "Acme.Helper is not a component"):
        found(unity, "Helper")
    with refused("editor_required"):
        unity.call("component", action="add", target="Ground", component_type="Unused")


def test_a_dll_that_cannot_be_read_names_nothing(unity, project, plugin):
    whole = (project / "Assets/Acme.dll").read_bytes()
    for damaged in (whole[:700] + b"Laser\0", b"version https://git-lfs.github.com/spec/v1\n"):
        (project / "Assets/Acme.dll").write_bytes(damaged)
        with refused("invalid_parameter", "No component type is called 'Laser'"):
            found(unity, "Laser")
