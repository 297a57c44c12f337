"""Caches make warm calls cheap, and never give a stale answer."""

import gc
import os
import random
import shutil
import sys
from contextlib import contextmanager

import pytest

from support.faults import STRIDE
from support.projects import snapshot
from unitycli.backends.files.editor import FilesEditor
from unitycli.errors import EditorBusy
from unitycli.port import Call, Effect
from unitycli.project.caches import ProjectCaches
from unitycli.project.hierarchy.object_tree import Hierarchy
from unitycli.storage import disk, file_cache, watcher

TAGS = "ProjectSettings/TagManager.asset"
NOWHERE = "f" * 32


@contextmanager
def call(files, effect=Effect.READ, request_id=""):
    editor = FilesEditor(files, Call(request_id=request_id, label="test", effect=effect))
    try:
        yield editor
        editor.commit({})
    finally:
        editor.rollback()


@pytest.fixture
def files(project):
    opened = ProjectCaches(project)
    yield opened
    opened.close()


def add_script(path, guid):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("")
    path.with_name(path.name + ".meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")


def age(project, then=1e9):
    """As files are long after a checkout, when their stamps can be trusted."""
    for path in project.rglob("*"):
        os.utime(path, (then, then))


def no_watcher(self):
    self._descriptor = -1
    raise OSError


@pytest.mark.parametrize("process", ["watching", "polling", "new each time"])
def test_the_index_follows_any_sequence_of_outside_changes(project, files, monkeypatch, process):
    if "polling" in process:
        monkeypatch.setattr(watcher.Watcher, "__init__", no_watcher)
    chance, top, guids = random.Random(7), project / "Assets/Area", []
    for number in range(70 // STRIDE):
        top.mkdir(exist_ok=True)
        folder = chance.choice([top, *(path for path in top.rglob("*") if path.is_dir())])
        scripts = sorted(top.rglob("*.cs"))
        guids.append(f"{number + 1:x}".ljust(32, "e"))
        match chance.choice(["add", "add", "add", "move", "remove", "move folder", "remove folder", "replace", "top"]):
            case "add":
                add_script(folder / chance.choice([".", f"D{number}/Deep"]) / f"S{number}.cs", guids[-1])
            case "move" if scripts:
                script = chance.choice(scripts)
                for suffix in ("", ".meta"):
                    os.rename(f"{script}{suffix}", folder / f"M{number}.cs{suffix}")
            case "remove" if scripts:
                script = chance.choice(scripts)
                for suffix in ("", ".meta"):
                    os.remove(f"{script}{suffix}")
            case "move folder" if folder != top:
                folder.rename(top / f"R{number}")
            case "remove folder" if folder != top:
                shutil.rmtree(folder)
                add_script(folder / "Again.cs", guids[-1])
            case "replace" if scripts:
                add_script(chance.choice(scripts), guids[-1])
            case "top" if number % 2:
                (project / "Assets").rename(project / f"Gone{number}")
                shutil.copytree(project / f"Gone{number}", project / "Assets")
        if chance.random() < 0.3:
            age(project / "Assets", 1e9 + number)
        truth = {
            meta.read_text().split()[-1]: meta.relative_to(project).as_posix()[:-5] for meta in top.rglob("*.meta")
        }
        with call(ProjectCaches(project) if process == "new each time" else files) as editor:
            assert {guid: path for guid in guids if (path := editor.assets.path_of(guid))} == truth, number
            assert sorted(path for path in editor.project.database.files(".cs") if "/Area/" in path) == sorted(
                truth.values()
            )


@pytest.fixture
def disk_calls(monkeypatch):
    calls = []

    def counted(real):
        return lambda path, *more: calls.append(path) or real(path, *more)

    for name in ("stamp", "head", "read", "listing"):
        monkeypatch.setattr(disk, name, counted(getattr(disk, name)))
    return calls


def fill(project, start, stop):
    for number in range(start, stop):
        add_script(project / f"Assets/Bulk/{number // 3}/S{number}.cs", f"{number + 1:x}".ljust(32, "e"))
    age(project)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a miss compares the stamp of every folder")
def test_a_warm_miss_does_not_touch_more_files_as_the_project_grows(project, files, disk_calls):
    counts = []
    for start, stop in ((0, 30), (30, 300)):
        fill(project, start, stop)
        for _ in range(3):
            disk_calls.clear()
            with call(files) as editor:
                assert editor.project.database.path_of(NOWHERE) is None
        counts.append(len(disk_calls))
    assert max(counts) < 15


def test_a_cold_call_reads_only_the_meta_files_that_it_needs_and_the_next_process_none(project, disk_calls):
    fill(project, 0, 300)
    for expect, metas_read in (("prefab", range(1, 30)), ("script", range(300, 330)), ("script", [0])):
        disk_calls.clear()
        with call(ProjectCaches(project)) as editor:
            assert editor.project.database.path_of(NOWHERE, expect) is None
        assert sum(path.endswith(".meta") for path in disk_calls) in metas_read


@pytest.mark.parametrize("saved", [b"", b"\x93junk"])
def test_a_damaged_index_is_rebuilt(project, saved):
    fill(project, 0, 3)
    (project / "Library/UnityCliBridge/index").mkdir(parents=True)
    (project / "Library/UnityCliBridge/index/index.sqlite").write_bytes(saved)
    with call(ProjectCaches(project)) as editor:
        assert editor.project.database.path_of("1".ljust(32, "e")) == "Assets/Bulk/0/S0.cs"


def test_an_edit_that_keeps_size_and_time_stamp_is_seen(unity, project):
    unity.call("settings", action="add_tag", name="AAAA")
    for name in ("BBBB", "CCCC", "DDDD"):
        status, old = (project / TAGS).stat(), unity.call("settings", action="list")["tags"][-1]
        (project / TAGS).write_bytes((project / TAGS).read_bytes().replace(old.encode(), name.encode()))
        if sys.platform != "win32":  # where the time of the last change of any kind is kept too
            os.utime(project / TAGS, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert unity.call("settings", action="list")["tags"][-1] == name


def test_parsed_files_survive_our_own_commit_but_not_a_rollback(files):
    with call(files, Effect.ASSETS) as editor:
        editor.settings.add_tag("Kept")
        parsed = editor.project.workspace.parsed(TAGS)
    with call(files, Effect.ASSETS) as editor:
        assert editor.project.workspace.parsed(TAGS) is parsed
        editor.settings.add_tag("Dropped")
        editor.rollback()
    with call(files) as editor:
        assert editor.settings.tags()[-1] == "Kept"


@pytest.mark.parametrize("among_many", [False, True])
def test_a_write_is_refused_if_a_file_that_it_only_read_has_changed(project, files, among_many):
    age(project)
    with pytest.raises(EditorBusy, match=r"Health\.cs"), call(files, Effect.ASSETS) as editor:
        editor.project.workspace.read("Assets/Scripts/Health.cs")
        if among_many:
            editor.project.workspace.overlay.pack_stamps()
        editor.settings.add_tag("Enemy")
        (project / "Assets/Scripts/Health.cs").write_text("class Health {}")
    assert b"Enemy" not in (project / TAGS).read_bytes()


def test_files_that_no_call_uses_leave_the_cache(project, files, monkeypatch):
    monkeypatch.setattr(file_cache, "IDLE_BYTES", 10_000)
    paths = [f"Assets/M{number}.mat" for number in range(20)]
    first = {}
    for path in paths:
        shutil.copy(project / "Assets/Materials/Wood.mat", project / path)
        with call(files) as editor:
            first[path] = editor.project.workspace.parsed(path)
    with call(files) as editor:
        kept = [path for path in paths if editor.project.workspace.parsed(path) is first[path]]
    assert paths[-1] in kept
    assert len(kept) < 8


@pytest.mark.parametrize("cause", ["a changed prefab", "a comparison"])
def test_hierarchies_that_are_no_longer_needed_do_not_pile_up(project, unity, monkeypatch, request, cause):
    monkeypatch.setattr(file_cache, "_GARBAGE_BYTES", 0)
    monkeypatch.setattr(file_cache.Parsed, "alive", -(2**40))
    gc.collect()
    gc.disable()
    request.addfinalizer(gc.enable)
    scene = "Assets/Scenes/Counted.unity"
    shutil.copy(project / "Assets/Scenes/Main.unity", project / scene)
    for number in range(2, 10):
        if cause == "a comparison":
            unity.call("project.diff", path=scene, old_text=(project / scene).read_text("utf-8") + "\n")
        else:
            unity.call(
                "prefab", action="modify_contents", prefab_path="Assets/Prefabs/Crate.prefab", scale=[number] * 3
            )
            unity.call("scene", action="get_hierarchy", scene=scene)
    assert 1 <= sum(isinstance(each, Hierarchy) and each.path == scene for each in gc.get_objects()) <= 3


def test_what_was_flushed_or_written_by_another_program_is_rolled_back_or_undone_with_the_call(project, files):
    before = snapshot(project)
    for ending in ("rollback", "undo"):
        with call(files, Effect.ASSETS, ending) as editor:
            editor.settings.add_tag("Flushed")
            editor.assets.delete("Assets/Materials/Metal.mat")
            assert TAGS in editor.flush()
            assert b"Flushed" in (project / TAGS).read_bytes()
            with editor.external([TAGS, "Assets/Materials/Wood.mat", "Assets/Made", "Assets/Made/A.txt"]):
                (project / TAGS).write_bytes((project / TAGS).read_bytes().replace(b"Flushed", b"Rewritten"))
                (project / "Assets/Materials/Wood.mat").write_text("in place")
                (project / "Assets/Made").mkdir()
                (project / "Assets/Made/A.txt").write_text("new")
            editor.settings.add_tag("Last")
            assert editor.settings.tags()[-2:] == ["Rewritten", "Last"]
            if ending == "rollback":
                editor.rollback()
        if ending == "undo":
            with call(files, Effect.ASSETS) as editor:
                editor.history.undo()
                editor.flush()
        assert snapshot(project) == before
