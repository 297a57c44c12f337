"""Scripts whose package is not on disk. The example project lacks uGUI, so any unknown script could be a package's."""

import pytest

from support.registries import ask_for
from unitycli.errors import ToolError

GUID = "7c" * 16
SCENE = "Assets/Scenes/Main.unity"


def save_one(project, identifier="", guid=GUID, game_object=1, newline="\n"):
    text = f"""%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!114 &2
MonoBehaviour:
  m_ObjectHideFlags: 0
  m_GameObject: {{fileID: {game_object}}}
  m_Enabled: 0
  m_EditorHideFlags: 0
  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}
  m_Name: 
  m_EditorClassIdentifier: {identifier}
  rate: 30
  offset: {{x: 1, y: 2, z: 3}}
  targets:
  - {{fileID: 1}}
"""  # noqa: W291
    (project / "Assets/Other.asset").write_text(text, newline=newline)


def add(unity, name):
    return unity.invoke("component", action="add", target="Player", component_type=name)


@pytest.mark.parametrize(
    ("identifier", "name", "newline"), [("Net::Net.Sync", "Sync", "\n"), ("", f"MonoBehaviour({GUID})", "\r\n")]
)
def test_a_component_is_copied_from_one_in_the_project(unity, project, identifier, name, newline):
    save_one(project, identifier, newline=newline)
    assert "the one in 'Assets/Other.asset'" in add(unity, name)["warnings"][0]
    name = f"MonoBehaviour({GUID})"  # This scene is from before Unity saved class names.
    unity.call("component", action="set_property", target="Player", component_type=name, property="rate", value=5)
    assert (
        f"  m_Enabled: 1\n  m_EditorHideFlags: 0\n  m_Script: {{fileID: 11500000, guid: {GUID}, type: 3}}\n  m_Name: \n"
        "  m_EditorClassIdentifier: \n  rate: 5\n  offset: {x: 1, y: 2, z: 3}\n"
        "  targets:\n  - {fileID: 0}\n"
    ) in (project / SCENE).read_text()


@pytest.mark.parametrize("case", ["deleted", "an asset", "no package is absent"])
def test_what_is_no_component_of_a_package_is_not_copied(unity, project, case):
    assembly = "Assembly-CSharp" if case == "deleted" else "Net"
    save_one(project, f"{assembly}::Net.Sync", game_object=int(case != "an asset"))
    if case == "no package is absent":
        ask_for(project, {})
    before = (project / SCENE).read_bytes()
    assert add(unity, "Sync")["error"]["code"] in ("invalid_parameter", "editor_required")
    assert (project / SCENE).read_bytes() == before


def test_a_base_is_a_component_if_another_script_shows_that(unity, project):
    (project / "Assets/Old.cs").write_text("public class Old : Net.NetworkBehaviour {}")
    (project / "Assets/Old.cs.meta").write_text(f"guid: {GUID}\n")
    (project / "Assets/Hero.cs").write_text("using Net; public class Hero : NetworkBehaviour { public int lives = 3; }")
    (project / "Assets/Else.cs").write_text("public class Else : Net.Message {}")
    with pytest.raises(ToolError, match="packages restore"):
        unity.call("component", action="add", target="Player", component_type="Hero")
    save_one(project)
    assert "NetworkBehaviour is not on disk" in add(unity, "Hero")["warnings"][0]
    assert "  m_EditorClassIdentifier: \n  lives: 3\n" in (project / SCENE).read_text()
    assert add(unity, "Else")["error"]["code"] == "editor_required"
