import pytest

from support.level import near, refused

WOOD = "Assets/Materials/Wood.mat"
CRATE = "Assets/Prefabs/Crate.prefab"


class Assets:
    def __init__(self, unity):
        self.unity = unity

    def __call__(self, action, path, **args):
        return self.unity.call("asset", action=action, path=path, **args)

    def info(self, path):
        return self("get_info", path)["asset"]

    def found(self, path="Assets", **args):
        return [asset["path"] for asset in self("search", path, page_size=1000, **args)["assets"]]

    def get(self, path, name, **args):
        return self("get_properties", path, fields=name, **args)["properties"][0]["value"]


@pytest.fixture
def asset(unity, folder):
    unity.call("asset", action="create_folder", path=folder)
    return Assets(unity)


def test_an_asset_is_described_by_path_or_guid(asset):
    wood = asset.info(WOOD)
    assert wood == {
        "name": "Wood",
        "path": WOOD,
        "type": "Material",
        "guid": wood["guid"],
        "isFolder": False,
        "fileName": "Wood.mat",
        "extension": ".mat",
    }
    assert asset.info(wood["guid"].upper()) == wood
    kinds = {CRATE: "GameObject", "Assets/Scenes/Main.unity": "SceneAsset", "Assets/Scripts/Health.cs": "MonoScript"}
    for path, kind in (kinds | {"Assets/Scenes": "Folder"}).items():
        assert asset.info(path)["type"] == kind
    with refused("not_found", "Did you mean 'Assets/Materials/Wood.mat'"):
        asset.info("Assets/Materials/Wod.mat")


@pytest.mark.parametrize(
    ("args", "names"),
    [
        ({}, ["Crate.prefab", "Deep", "Deep/Oak [old].mat", "rules.asset"]),
        ({"search_pattern": "deep/o"}, ["Deep/Oak [old].mat"]),
        ({"search_pattern": "*[old].MA?"}, ["Deep/Oak [old].mat"]),
        ({"search_pattern": "c?ate.*"}, ["Crate.prefab"]),
        ({"search_pattern": "?ate.*"}, []),
        ({"filter_type": "Prefab"}, ["Crate.prefab"]),
        ({"filter_type": "t:gameobject"}, ["Crate.prefab"]),
        ({"filter_type": "UnityEngine.Material"}, ["Deep/Oak [old].mat"]),
        ({"filter_type": "GameSettings"}, ["rules.asset"]),
        ({"filter_type": "ScriptableObject"}, ["rules.asset"]),
        ({"filter_type": "DefaultAsset"}, ["Deep"]),
        ({"filter_type": "Texture"}, []),
    ],
)
def test_search(asset, folder, args, names):
    asset("create_folder", f"{folder}/Deep")
    asset("copy", WOOD, destination=f"{folder}/Deep/Oak [old].mat")
    asset("copy", CRATE, destination=f"{folder}/Crate.prefab")
    asset("create", f"{folder}/rules.asset", asset_type="GameSettings")
    assert asset.found(folder, **args) == [f"{folder}/{name}" for name in names]


def test_search_pages(asset):
    everything = asset.found("Assets/Prefabs")
    first = asset("search", "Assets/Prefabs", page_size=1)
    rest = asset("search", "Assets/Prefabs", cursor=first["nextCursor"])
    assert [row["path"] for row in first["assets"] + rest["assets"]] == everything
    assert (first["totalCount"], first["hasMore"], rest["hasMore"]) == (len(everything), True, False)
    with refused("invalid_parameter", "is a file"):
        asset("search", WOOD)


def test_a_material_is_made_with_its_properties(asset, folder):
    path = f"{folder}/Red.mat"
    made = asset("create", path, asset_type="material", properties={"color": [1, 0, 0], "_Metallic": 0.25})
    assert (made["assetType"], made["asset"]) == ("Material", asset.info(path))
    assert asset.get(path, "_Metallic") == 0.25
    assert asset.get(path, "_Color") == asset.get(path, "color") != asset.get(WOOD, "color")
    assert asset.get(path, "shader")["asset"] == "builtin:Standard"


def test_a_scriptable_object_has_its_defaults_and_takes_references(asset, folder):
    path = f"{folder}/Rules.asset"
    made = asset("create", path, asset_type="GameSettings", properties={"title": "1e3", "skin": WOOD})
    assert made["asset"]["type"] == "GameSettings"
    assert (asset.get(path, "title"), asset.get(path, "lives"), asset.get(path, "skin")["asset"]) == ("1e3", 3, WOOD)
    assert asset("set_properties", path, properties={"lives": 5})["updated_properties"][0]["value"] == 5


@pytest.mark.parametrize(
    ("name", "args", "code"),
    [
        ("A.asset", {"asset_type": "Material"}, "invalid_parameter"),
        ("A.mat", {"asset_type": "Texture"}, "invalid_parameter"),
        ("A.asset", {"asset_type": "Health"}, "invalid_parameter"),
        ("A.mat", {"asset_type": "Material", "shader": "No/Such"}, "not_found"),
        ("A.asset", {"asset_type": "GameSettings", "properties": {"livse": 1}}, "not_found"),
        ("A.asset", {"asset_type": "GameSettings", "properties": {"lives": "many"}}, "invalid_parameter"),
    ],
)
def test_a_creation_that_fails_leaves_nothing(asset, folder, name, args, code):
    with refused(code):
        asset("create", f"{folder}/{name}", **args)
    assert asset.found(folder) == []


def test_import_settings(asset, folder):
    path = asset("copy", WOOD, destination=f"{folder}/Oak.mat")["destination"]
    asset("set_properties", path, importer=True, properties={"userData": "a: b"})
    assert asset.get(path, "userData", importer=True) == "a: b"
    with refused("invalid_parameter", "--prefab-path"):
        asset("get_properties", CRATE)


def test_a_copy_has_new_guids_and_a_move_keeps_them(asset, folder):
    asset("copy", "Assets/Materials", destination=f"{folder}/Copy")
    copy = asset.info(f"{folder}/Copy/Wood.mat")
    assert len({copy["guid"], asset.info(WOOD)["guid"], asset.info(f"{folder}/Copy")["guid"]}) == 3
    asset("move", f"{folder}/Copy", destination=f"{folder}/Moved")
    assert asset.info(copy["guid"])["path"] == f"{folder}/Moved/Wood.mat"
    assert asset.found(folder, filter_type="Folder") == [f"{folder}/Moved"]


@pytest.mark.parametrize(("given", "stem"), [("Oak.1", "Oak.1"), ("Pine.MAT", "Pine"), ("OAK", "OAK")])
def test_a_rename_strips_only_the_real_extension(asset, folder, given, stem):
    before = asset("copy", WOOD, destination=f"{folder}/Oak.mat")["asset"]
    renamed = asset("rename", before["path"], destination=given)
    assert (renamed["newName"], renamed["asset"]["guid"]) == (stem, before["guid"])
    assert asset.found(folder) == [f"{folder}/{stem}.mat"]
    assert asset("get_properties", renamed["asset"]["path"])["object"]["name"] == stem


@pytest.mark.parametrize(
    ("action", "path", "destination", "code"),
    [
        ("move", WOOD, "Assets/Materials/metal.mat", "invalid_parameter"),
        ("move", WOOD, "Assets/Prefabs", "invalid_parameter"),
        ("move", WOOD, "Assets/Wood", "invalid_parameter"),
        ("move", WOOD, f"{WOOD}/Inner/Wood.mat", "invalid_parameter"),
        ("move", WOOD, "../Wood.mat", "path_violation"),
        ("move", WOOD + ".meta", "Assets/Wood.txt", "not_found"),
        ("move", "Assets/Materials", "Assets/Materials/Inner", "invalid_parameter"),
        ("copy", WOOD, WOOD.upper(), "invalid_parameter"),
        ("rename", WOOD, "a/b", "invalid_parameter"),
        ("rename", WOOD, " ", "missing_parameter"),
        ("rename", "Assets", "Other", "invalid_parameter"),
        ("delete", "assets/", None, "invalid_parameter"),
    ],
)
def test_refusals(asset, action, path, destination, code):
    before = asset.found()
    with refused(code):
        asset(action, path, destination=destination)
    assert asset.found() == before


def test_a_deletion_names_what_refers_to_it_and_can_be_undone(unity, asset, folder):
    asset("create_folder", f"{folder}/Skins")
    skin = asset("create", f"{folder}/Skins/Skin.mat", asset_type="Material", properties={"_Metallic": 1})["asset"]
    asset("create", f"{folder}/Rules.asset", asset_type="GameSettings", properties={"skin": skin["path"]})

    preview = asset("delete", f"{folder}/Skins", dry_run=True, allow_errors=True)
    deleted = asset("delete", f"{folder}/Skins", allow_errors=True)
    assert preview["changes"][0]["referencedBy"] == deleted["referencedBy"] == [f"{folder}/Rules.asset"]
    assert asset.found(folder) == [f"{folder}/Rules.asset"]

    assert unity.call("history", action="undo")["entry"]["label"] == "asset delete"
    assert asset.info(skin["guid"]) == skin
    assert [asset.get(skin["path"], "_Metallic")] == near(1)
    unity.call("history", action="redo", allow_errors=True)
    assert asset.found(folder) == [f"{folder}/Rules.asset"]


def test_undo_can_insist_on_whose_call_it_takes_back(unity, asset, folder):
    mine = unity.invoke("asset", action="create_folder", path=f"{folder}/Mine")["requestId"]
    asset("create_folder", f"{folder}/Theirs")
    with refused("not_allowed", "asset create_folder"):
        unity.call("history", action="undo", expect=mine)
    assert unity.call("history", action="undo", dry_run=True)["changes"][0]["op"] == "undo"
    assert len(asset.found(folder)) == 2
    unity.call("history", action="undo")
    unity.call("history", action="undo", expect=mine)
    assert asset.found(folder) == []
