from support import unity_links
from support.calls import Caller
from support.level import Level
from support.stages import stage_files, tree

LOCOMOTION = "Assets/Scenes/LocomotionTestScene.unity"


def test_every_scene_and_prefab_gives_a_hierarchy(real_project):
    files = stage_files(real_project)
    assert len(files) > 150
    with Caller(real_project) as unity:
        for path, file in files.items():
            own = unity_links.documents(file.read_bytes()).values()
            least = sum(each.class_id in (1, 1001) and not each.stripped for each in own)
            where = {"scene" if path.endswith(".unity") else "prefab_path": path}
            response = unity.invoke("scene", action="get_hierarchy", page_size=1, **where)
            assert response["data"]["totalCount"] >= least, path
            assert "warnings" not in response


def test_a_move_changes_one_line_and_moving_back_restores_the_bytes(real_projects):
    project = real_projects("explorer")
    file = project / LOCOMOTION
    before = file.read_bytes()
    with Caller(project) as unity:
        level = Level(unity)
        shapes = (node for node in tree(unity, LOCOMOTION) if "UnityEngine.BoxCollider" in node["components"])
        target = next(node for node in shapes if node["depth"] and "prefab" not in node)
        start = level.get(target["instanceId"], "Transform", "position", scene=LOCOMOTION)
        level.modify(target["instanceId"], position=[1, 2, 3], scene=LOCOMOTION)
        moved = file.read_bytes()
        level.modify(target["instanceId"], position=list(start.values()), scene=LOCOMOTION)
    lines = zip(before.splitlines(), moved.splitlines(), strict=True)
    assert [new.partition(b":")[0] for old, new in lines if old != new] == [b"  m_LocalPosition"]
    assert file.read_bytes() == before


def test_a_renamed_script_goes_by_its_new_name(project, unity):
    (project / "Assets/Scripts/Health.cs").unlink()
    scene = project / "Assets/Scenes/Main.unity"
    saved = scene.read_bytes()
    for identifier, name in ((b"Game::Rules.Health", "Rules.Health"), (b"Game::Rules.Stamina", "Health")):
        scene.write_bytes(saved.replace(b"m_EditorClassIdentifier: ", b"m_EditorClassIdentifier: " + identifier))
        assert Level(unity).nodes(root="Player")[0]["components"][-1] == name
