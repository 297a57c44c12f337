"""What `asset references` and `project.query` keep between calls follows every change on disk."""

import time

import pytest

from support.tampering import CRATE, HEALTH, HEAVY, METAL, SCENE, delete, edit, guid_of, put, text_of
from unitycli.storage import disk


def settled(project, ask):
    """Nothing is kept about a file whose time is too recent to trust."""
    while not all(disk.stamp(str(path)).is_settled() for path in (project / "Assets").rglob("*")):
        time.sleep(0.02)
    first = ask()
    assert ask() == first
    return first


@pytest.fixture
def used_by(unity, project):
    def ask(asset):
        rows = unity.call("asset", action="references", path=asset)["results"]
        return [(use["object"], use.get("component")) for row in rows if row["file"] == SCENE for use in row["uses"]]

    return lambda asset: settled(project, lambda: ask(asset))


@pytest.fixture
def holders(unity, project):
    def ask(component):
        return [row["object"] for row in unity.call("project.query", component=component, files=SCENE)["results"]]

    return lambda component: settled(project, lambda: ask(component))


def test_places_follow_the_file_and_its_prefabs(unity, project, used_by):
    lid = {"scene": SCENE, "target": "Props/Crate B/Lid", "component_type": "MeshRenderer"}
    unity.call("component", action="set_property", properties={"m_Materials[0]": METAL}, **lid)
    assert ("Props/Crate B/Lid", "MeshRenderer") in used_by(METAL)
    edit(project, CRATE, "m_Name: Lid", "m_Name: Top")
    assert ("Props/Crate B/Top", "MeshRenderer") in used_by(METAL)
    edit(project, SCENE, "m_Name: Props", "m_Name: Stuff")
    assert ("Stuff/Crate B/Top", "MeshRenderer") in used_by(METAL)
    prefab, meta = text_of(project, CRATE), text_of(project, CRATE + ".meta")
    delete(project, CRATE)
    assert ("Stuff/Crate B/Top", "MeshRenderer") not in used_by(METAL)
    (project / CRATE).write_text(prefab, "utf-8")
    (project / f"{CRATE}.meta").write_text(meta, "utf-8")
    assert ("Stuff/Crate B/Top", "MeshRenderer") in used_by(METAL)


def test_places_follow_a_renamed_script(project, used_by):
    guid, renamed = guid_of(project, HEALTH), HEALTH.replace("Health", "Vigour")
    assert used_by(guid) == [("Player", "Health")]
    for ending in ("", ".meta"):
        (project / f"{HEALTH}{ending}").rename(project / f"{renamed}{ending}")
    edit(project, renamed, "class Health", "class Vigour")
    assert used_by(guid) == [("Player", "Vigour")]


def test_a_query_finds_a_component_that_a_nested_prefab_has_gained(unity, project):
    def found():
        return settled(project, lambda: unity.call("project.query", component="Joint")["results"])

    assert found() == []
    unity.call("component", action="add", in_prefab=CRATE, target="Crate/Lid", component_type="HingeJoint")
    assert {row["file"] for row in found()} == {CRATE, HEAVY, SCENE}


def test_a_query_follows_a_new_base_class(project, holders):
    put(project, "Assets/Scripts/Vital.cs", "public class Vital : UnityEngine.MonoBehaviour { }\n", "a1" * 16)
    assert holders("Vital") == []
    edit(project, HEALTH, ": MonoBehaviour", ": Vital")
    assert holders("Vital") == ["Player"]


def test_a_query_finds_a_script_that_only_an_override_names(unity, project):
    unity.call("component", action="add", in_prefab=CRATE, target="Crate", component_type="Health")
    script = "Assets/Scripts/Armour.cs"
    put(project, script, "public class Armour : UnityEngine.MonoBehaviour { }\n", "a2" * 16)
    file_id = text_of(project, CRATE).partition("--- !u!114 &")[2].split()[0]
    override = (
        f"    - target: {{fileID: {file_id}, guid: {guid_of(project, CRATE)}, type: 3}}\n"
        "      propertyPath: m_Script\n      value: \n"
        f"      objectReference: {{fileID: 11500000, guid: {guid_of(project, script)}, type: 3}}\n"
    )
    edit(project, HEAVY, "    m_Modifications:\n", f"    m_Modifications:\n{override}")
    assert [row["file"] for row in unity.call("project.query", component="Armour")["results"]] == [HEAVY]
