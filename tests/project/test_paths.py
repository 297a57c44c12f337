"""No path, from a caller or from a cloned project, leads a write outside the project."""

import json
import os
import shutil
import sys

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.projects import snapshot
from unitycli.storage import disk

STATE = "Library/UnityCliBridge"
WOOD = "Assets/Materials/Wood.mat"


def code(unity, tool, **args):
    response = unity.invoke(tool, **args)
    assert not response["ok"], response
    return response["error"]["code"]


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.symlink_to(target, target_is_directory=target.is_dir())
    except OSError:
        pytest.skip("this system does not let us make links")
    if not path.is_symlink():
        pytest.skip("this system only pretends to make links")


@pytest.fixture
def outside(tmp_path):
    """A folder beside the project, which no test may change."""
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "Secret.cs").write_bytes(b"secret")
    yield folder
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"Secret.cs": b"secret"}


@pytest.mark.parametrize(
    "path", ["assets/materials/wood.MAT", "Assets\\Materials\\Wood.mat", " ./Assets//Materials/./Wood.mat/ "]
)
def test_a_path_is_read_as_people_type_it(unity, path):
    assert unity.call("asset", action="get_info", path=path)["asset"]["path"] == WOOD


def test_a_new_path_takes_the_spelling_of_the_folders_that_exist(unity, project):
    (project / "Assets/Cafe\u0301").mkdir()
    assert (
        unity.call("asset", action="create_folder", path="assets/scenes/a..b")["folder"]["path"] == "Assets/Scenes/a..b"
    )
    unity.call("asset", action="create_folder", path="Assets/Caf\u00e9/Menu")
    assert (project / "Assets/Cafe\u0301/Menu").is_dir()
    assert code(unity, "asset", action="create_folder", path="Assets/SCENES") == "invalid_parameter"


@pytest.mark.parametrize(
    "path",
    [
        *("/etc", "C:/x", "c:x", "//host/x", "..", "Assets/../x", "Assets\\..\\..\\x", "Library/x", "AssetsX/y"),
        *("Assets/a\0b", "Assets/a\nb", "Assets/a" * 400, "ProjectSettings/x"),
        *("Packages", "Packages/manifest.json", "Packages/com.absent/x"),
    ],
    ids=lambda path: ascii(path[:24]),
)
def test_a_path_outside_the_assets_is_a_violation(unity, path):
    assert code(unity, "asset", action="create_folder", path=path) == "path_violation"


@pytest.mark.parametrize(
    "name", ["CON", "nul.txt", "com1", "a:b", "a?", "a./b", "a /b", ".git", "x~", "x.meta", "я" * 130]
)
def test_a_name_that_fails_on_some_system_or_that_unity_ignores_is_refused(unity, project, name):
    before = snapshot(project)
    assert code(unity, "asset", action="create_folder", path=f"Assets/{name}") in (
        "invalid_parameter",
        "path_violation",
    )
    assert snapshot(project) == before


def test_a_path_longer_than_windows_allows_by_default_works(unity):
    folder = "Assets/" + "/".join(["folder" * 10] * 6)
    unity.call("asset", action="create_folder", path=folder)
    unity.call("asset", action="move", path=WOOD, destination=f"{folder}/Wood.mat")
    assert unity.call("asset", action="search", path=folder)["totalCount"] == 1
    unity.call("history", action="undo")
    unity.call("history", action="undo")


PIECES = [
    "Assets",
    "assets",
    "Packages",
    "..",
    ".",
    "/",
    "/",
    "\\",
    " ",
    "Out",
    "a",
    "é",
    "C:",
    "~",
    ".meta",
    "outside",
]


@settings(max_examples=100, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["", "Assets/", "Assets/Out/"]), st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=7)
)
def test_any_path_is_refused_or_lands_in_assets(unity, project, outside, start, pieces):
    if not (project / "Assets/Out").exists():
        link(project / "Assets/Out", outside)
    response = unity.invoke("asset", action="create_folder", path=start + "".join(pieces))
    if response["ok"]:
        made = (project / response["data"]["folder"]["path"]).resolve(strict=True)
        assert made.is_relative_to(project.resolve() / "Assets")
        unity.call("history", action="undo")
    else:
        assert response["error"]["code"] in ("path_violation", "invalid_parameter", "missing_parameter"), response


@pytest.mark.parametrize("target", ["Secret.cs", "Absent.cs"])
def test_a_linked_file_is_not_written_through(unity, project, outside, target):
    link(project / "Assets/Linked.cs", outside / target)
    assert code(unity, "script.create", path="Assets/Linked.cs", contents="class A {}") == "path_violation"
    assert code(unity, "asset", action="copy", path="Assets/Linked.cs", destination="Assets/B.cs") == "path_violation"


def test_a_linked_meta_file_is_not_written_through(unity, project, outside):
    link(project / "Assets/New.cs.meta", outside / "Absent")
    assert code(unity, "script.create", path="Assets/New.cs", contents="class A {}") == "path_violation"
    (project / f"{WOOD}.meta").unlink()
    link(project / f"{WOOD}.meta", outside / "Secret.cs")
    before = snapshot(project)
    assert code(unity, "asset", action="delete", path=WOOD) == "path_violation"
    assert code(unity, "asset", action="copy", path=WOOD, destination="Assets/Copy.mat") == "path_violation"
    assert code(unity, "asset", action="delete", path="Assets/Materials") == "not_allowed"
    assert snapshot(project) == before


@pytest.mark.parametrize("inner", ["", "/UnityCliBridge", "/UnityCliBridge/journal", "/UnityCliBridge/history"])
def test_a_linked_library_is_not_written_through(unity, project, outside, inner):
    shutil.rmtree(project / f"Library{inner}", ignore_errors=True)
    link(project / f"Library{inner}", outside)
    before = snapshot(project)
    assert not unity.invoke("settings", action="add_tag", name="Enemy")["ok"]
    assert snapshot(project) == before


def test_linked_settings_and_links_into_git_are_not_written_through(unity, project, tmp_path):
    (project / ".git/hooks").mkdir(parents=True)
    link(project / "Assets/Hooks", project / ".git/hooks")
    assert code(unity, "script.create", path="Assets/Hooks/A.cs", contents="class A {}") == "path_violation"
    link(project / "Assets/Tags.cs", project / "ProjectSettings/TagManager.asset")
    assert code(unity, "script.create", path="Assets/Tags.cs", contents="class A {}") == "path_violation"
    link(project / "Linked", shutil.move(project / "ProjectSettings", tmp_path / "shared"))
    (project / "Linked").rename(project / "ProjectSettings")
    assert code(unity, "settings", action="add_tag", name="Enemy") == "path_violation"


def test_a_link_within_the_assets_is_written_through_and_stays_a_link(unity, project):
    link(project / "Assets/Alias.cs", project / "Assets/Scripts/Health.cs")
    before = snapshot(project)
    assert code(unity, "script.create", path="Assets/Alias.cs", contents="class A {}") == "would_break"
    unity.call("script.create", path="Assets/Alias.cs", contents="class A {}", allow_errors=True)
    assert (project / "Assets/Alias.cs").is_symlink()
    assert (project / "Assets/Scripts/Health.cs").read_text() == "class A {}"
    unity.call("history", action="undo")
    assert snapshot(project) == before


@pytest.mark.parametrize("path", ["../outside/Secret.cs", "Assets/../../outside/Secret.cs", "absolute"])
def test_a_journal_or_history_that_came_with_the_project_cannot_reach_outside(unity, project, outside, path):
    change = {"path": str(outside / "Secret.cs") if path == "absolute" else path, "before": ""}
    change["after"] = disk.digest(b"secret")
    for folder in ("journal", "history"):
        (project / STATE / folder).mkdir(parents=True, exist_ok=True)
    (project / STATE / "journal/record.json").write_text(json.dumps({"version": 1, "items": [change]}))
    (project / STATE / "history/00000001-1.done").write_bytes(
        msgspec.msgpack.encode({"version": 1, "changes": [change]})
    )
    assert code(unity, "history", action="undo") == "path_violation"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes in folders")
def test_a_named_pipe_or_a_loop_of_links_does_not_hang_a_call(unity, project):
    os.mkfifo(project / "Assets/Pipe.asset")
    os.mkfifo(project / "Assets/Pipe.asset.meta")
    link(project / "Assets/Scenes/Up", project / "Assets")
    link(project / "Assets/Self", project / "Assets/Self")
    found = unity.call("asset", action="search", path="Assets", page_size=100)["assets"]
    assert [asset["type"] for asset in found if asset["name"] == "Pipe"] == ["Unknown"]
    assert code(unity, "asset", action="get_info", path="f" * 32) == "not_found"
    assert code(unity, "asset", action="delete", path="Assets/Pipe.asset") == "not_allowed"


def test_only_embedded_packages_can_be_changed(unity, project, tmp_path):
    folders = {
        "com.test.embedded": project / "Packages/Own Folder",
        "com.test.cached": project / "Library/PackageCache/com.test.cached@1.0.0",
        "com.test.local": tmp_path / "local",
    }
    for number, (name, folder) in enumerate(folders.items(), 1):
        folder.mkdir(parents=True)
        (folder / "package.json").write_text(json.dumps({"name": name, "version": "1.0.0"}))
        (folder / "Note.txt").write_text(name)
        (folder / "Note.txt.meta").write_text(f"guid: {str(number) * 32}\n")
    unity.call("packages", action="add_package", package="file:../../local")

    for number, name in enumerate(folders, 1):
        note = f"Packages/{name}/Note.txt"
        assert unity.call("asset", action="get_info", path=str(number) * 32)["asset"]["path"] == note
        unity.call("asset", action="copy", path=note, destination=f"Assets/{name}.txt")
        assert (project / f"Assets/{name}.txt").read_text() == name
    for name in ("com.test.cached", "com.test.local"):
        assert code(unity, "asset", action="delete", path=f"Packages/{name}/Note.txt") == "path_violation"
    assert code(unity, "asset", action="delete", path="Packages/com.test.embedded") == "invalid_parameter"
    renamed = unity.call("asset", action="rename", path="Packages/Own Folder/Note.txt", destination="Memo")
    assert renamed["asset"]["path"] == "Packages/com.test.embedded/Memo.txt"
    assert (project / "Packages/Own Folder/Memo.txt.meta").exists()
