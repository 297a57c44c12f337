"""Whole answers are compared between the back ends, where the contract tests look at chosen fields."""

import shutil

from support.level import Level
from support.live import without_ids
from support.unity_classes import VERSION
from unitycli.engine import catalog
from unitycli.engine.computed_members import COMPUTED_MEMBERS

MAIN = "Assets/Scenes/Main.unity"
# The double has no code behind these.
COMPUTED = {name for owner, names in COMPUTED_MEMBERS.items() if not owner.endswith("Importer") for name in names}
UNTYPED = ("unknown[]", "Map")


def members(level, target, kind=None):
    components = level.component("get_info", target, kind, page_size=20)["components"]
    return {
        (target, part["type"], member["name"]): without_ids(member)
        for part in components
        for member in part["properties"]
        if member["name"] not in COMPUTED
    }


def differences(on_files, live):
    return {key: pair for key in on_files | live if (pair := (on_files.get(key), live.get(key)))[0] != pair[1]}


def test_the_example_scene_reads_alike(editor, unity):
    editor.call("scene", action="load", path=MAIN, dirty="discard")

    def read(level):
        found = {"nodes": level.nodes(), "overrides": level.prefab("get_overrides", target="Crate B")}
        for node in found["nodes"]:
            found |= members(level, node["path"])
        return without_ids(found)

    assert differences(read(Level(unity)), read(Level(editor))) == {}


def test_every_component_of_the_catalog_is_read_alike(editor, unity, level):
    """It is made on files, and the Editor opens that scene."""
    classes = (catalog.describe(entry, VERSION) for entry in catalog.entries())
    names = [each.full_name for each in classes if each.creatable and each.is_component]
    names.remove("UnityEngine.SpriteMask")  # the double lacks its material
    names = [
        name for name in names if unity.invoke("gameobject", action="create", name=name, components_to_add=[name])["ok"]
    ]
    assert len(names) > 60
    shutil.copy(unity.project / MAIN, editor.project / level.folder / "All.unity")
    editor.call("scene", action="load", path=f"{level.folder}/All.unity")

    def read(caller):
        return {key: member for name in names for key, member in members(Level(caller), name, name).items()}

    # Where the files show no type, as for the elements of an empty list or map, the Editor does.
    found = differences(read(unity), read(editor))
    assert {key: pair for key, pair in found.items() if not pair[0] or pair[0]["type"] not in UNTYPED} == {}
