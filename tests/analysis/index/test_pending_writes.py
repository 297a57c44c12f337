"""What a call's pending writes do to the findings, as the guard of a write asks."""

from contextlib import contextmanager

import pytest

from support.level import Level
from support.projects import snapshot
from support.tampering import CRATE, HEALTH, HEAVY, METAL, SCENE, WOOD, edit, put, text_of
from unitycli.analysis.checks import FINDINGS
from unitycli.analysis.checks.pending import affected_files, findings_change
from unitycli.analysis.uses.finding import project_index
from unitycli.backends.files.editor import FilesEditor
from unitycli.port import Call, Effect
from unitycli.project import ProjectCaches
from unitycli.storage.index_store import FILE


@pytest.fixture
def writing(project):
    """Opens a call whose writes are never committed, and gives its index."""
    caches = ProjectCaches(project)

    @contextmanager
    def call():
        editor = FilesEditor(caches, Call(request_id="", label="test", effect=Effect.ASSETS))
        try:
            yield project_index(editor.project)
        finally:
            editor.rollback()

    yield call
    caches.close()


def rewrite(index, path, old, new):
    text = index.project.workspace.read(path).decode()
    assert old in text
    index.project.workspace.write(path, text.replace(old, new).encode())


def new(index):
    return sorted((each.severity, each.rule, each.file) for each in findings_change(index).new())


def test_a_deleted_asset_breaks_its_users_although_packages_are_absent(writing):
    with writing() as index:
        index.project.assets.delete(WOOD)
        assert affected_files(index) == [CRATE]
        assert new(index) == [("error", "broken_reference", CRATE)] * 2


def test_a_prefab_affects_what_is_built_on_it_at_any_depth(writing, project):
    with writing() as index:
        index.project.workspace.edit(CRATE).file.main.set("m_Name", "Box")
        assert affected_files(index) == [HEAVY, SCENE]
        assert new(index) == []


def test_a_script_affects_its_objects(writing, unity):
    Level(unity).set("Player", "Health", "onDeath", [{"target": "Player", "method": "Health.Heal", "argument": 5}])
    with writing() as index:
        rewrite(index, HEALTH, "void Heal(", "void Cure(")
        assert affected_files(index) == [SCENE]
        assert new(index) == [("error", "missing_method", SCENE)]
        rewrite(index, HEALTH, "void Cure(", "void Heal(")
        assert new(index) == []


def test_an_edit_of_a_scene_does_not_open_the_index(writing, project):
    with writing() as index:
        rewrite(index, SCENE, "m_Name: Player", "m_Name: Hero")
        assert affected_files(index) == []
    assert not (project / FILE).exists()


def test_an_old_finding_is_not_new_after_its_line_or_its_file_has_moved(writing, project):
    edit(project, METAL, r"m_Shader: \{.*\}", "m_Shader: {fileID: 77}")
    with writing() as index:
        rewrite(index, METAL, "  m_Name:", "  m_Extra: 1\n  m_Name:")
        index.project.assets.move(METAL, "Assets/Steel.mat")
        change = findings_change(index)
        assert [(each.rule, each.file) for each in change.before] == [("broken_reference", "Assets/Steel.mat")]
        assert change.after[0].line == change.before[0].line + 1
        assert change.new() == []


def test_the_written_file_and_the_set_of_files_are_judged_too(writing, project):
    with writing() as index:
        rewrite(index, WOOD, "m_Shader: {fileID: 46,", "m_Shader: {fileID: 77}\n  m_Rest: {fileID: 46,")
        index.project.workspace.write("Assets/Copy.mat", text_of(project, METAL).encode())
        index.project.workspace.write("Assets/Copy.mat.meta", text_of(project, METAL + ".meta").encode())
        twins = [("error", "duplicate_guid", path) for path in ("Assets/Copy.mat.meta", METAL + ".meta")]
        assert new(index) == [("error", "broken_reference", WOOD), *twins]


def test_on_a_cold_index_only_the_files_within_reach_are_checked(writing, project):
    for number in range(25):
        put(project, f"Assets/M{number}.mat", text_of(project, METAL), f"{number + 1:032x}".replace("0", "a"))
    with writing() as index:
        index.project.assets.delete(WOOD)
        assert affected_files(index) == [CRATE]
        assert {f"Assets/M{number}.mat" for number in range(25)} <= index.on_disk.stale(FINDINGS)


def test_nothing_of_pending_writes_is_stored(writing, project, unity):
    before = snapshot(project)
    with writing() as index:
        index.project.assets.delete(WOOD)
        index.project.assets.delete(HEALTH)
        assert new(index)
    assert snapshot(project) == before
    assert unity.call("project.check", severity="note")["findings"] == []
    assert unity.call("asset", action="references", path=WOOD)["results"][0]["file"] == CRATE
