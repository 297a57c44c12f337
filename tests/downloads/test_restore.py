import hashlib
import os
import shutil
import subprocess
import tarfile
import threading
from pathlib import Path

import pytest

from support.calls import Caller, eventually
from support.registries import NETCODE, ask_for, package_files, tarball, write_files
from unitycli.downloads import git, unpacking
from unitycli.downloads import registry as client
from unitycli.errors import ToolError

NET = "com.unity.net"
FILES = package_files(NET, "1.0.0", NETCODE)


def folder_of(unity, name):
    return Path(unity.call("packages", action="get_info", package=name)["info"]["resolvedPath"])


def add(unity, component):
    return unity.call("component", action="add", target="Player", component_type=component)


def cached(tmp_path):
    return [path.name for path in (tmp_path / "home/cache").glob("*/*")]


def test_restored_types_can_be_added_and_a_deletion_is_an_error(unity, project, registry, restore):
    registry.publish(NET, "1.0.0", NETCODE)
    ask_for(project, {NET: "1.0.0"})
    unity.call("script.create", path="Assets/Hero.cs", contents="public class Hero : Net.NetworkBehaviour {}")
    with pytest.raises(ToolError, match="not on disk"):
        add(unity, "Hero")
    (project / "Assets/Scripts/Health.cs").unlink()
    (project / "Assets/Scripts/Health.cs.meta").unlink()
    assert "missing_script" not in unity.call("project.check", severity="error")["rules"]
    assert restore(offline=True) == {NET: "needs_download"}
    assert not registry.requests

    assert restore() == {NET: "restored"}
    assert "missing_script" in unity.call("project.check", severity="error")["rules"]
    add(unity, "Hero")
    add(unity, "NetworkSync")
    assert "  rate: 30\n" in (project / "Assets/Scenes/Main.unity").read_text()
    script = folder_of(unity, NET) / "Runtime/NetworkSync.cs"
    assert not script.is_relative_to(project)
    assert script.stat().st_mode & 0o333 == 0
    with pytest.raises(ToolError, match="read-only"):
        unity.call("asset", action="delete", path=f"Packages/{NET}/Runtime/NetworkSync.cs")

    registry.requests.clear()
    assert restore() == {NET: "present"}
    assert not registry.requests
    assert restore(force=True) == {NET: "restored"}


def test_versions_come_from_the_manifest_then_the_lock_then_the_highest_need(unity, project, registry, restore):
    registry.publish("com.unity.a", "2.0.0", dependencies={"com.unity.locked": "1.0.0", "com.unity.free": "1.9.0"})
    registry.publish("com.unity.locked", "1.5.0", dependencies={"com.unity.deep": "1.0.0"})
    registry.publish("com.unity.deep", "1.0.0", dependencies={"com.unity.free": "1.10.0", "com.unity.a": "1.0.0"})
    for version in ("1.9.0", "1.10.0"):
        registry.publish("com.unity.free", version, {"version.txt": version})
    locked = {"com.unity.a": {"version": "1.0.0"}, "com.unity.locked": {"version": "1.5.0", "source": "registry"}}
    ask_for(project, {"com.unity.a": "2.0.0"}, locked)
    rows = unity.call("packages", action="restore")["packages"]
    assert [row["version"] for row in rows] == ["2.0.0", "1.0.0", "1.10.0", "1.5.0"]


def test_unitys_cache_is_used_unless_it_has_another_version(unity, project, registry, restore):
    write_files(project / f"Library/PackageCache/{NET}@abc", FILES)
    registry.publish(NET, "2.0.0")
    ask_for(project, {NET: "1.0.0"})
    assert restore() == {NET: "present"}
    ask_for(project, {NET: "2.0.0"})
    assert restore() == {NET: "restored"}
    assert not folder_of(unity, NET).is_relative_to(project)


def test_one_project_cannot_plant_a_package_for_another(project, registry, other, restore):
    other.publish(NET, "1.0.0")
    ask_for(project, {NET: "1.0.0"}, scopedRegistries=[{"url": other.url, "scopes": ["com.unity"]}])
    assert restore() == {NET: "restored"}
    ask_for(project, {NET: "1.0.0"})
    assert restore(offline=True) == {NET: "needs_download"}


def test_an_installed_editor_brings_its_packages(project, tmp_path, restore):
    ask_for(project, {NET: "1.0.0", "com.unity.bundled": "1.0.0"}, {NET: {"version": "1.0.0", "source": "builtin"}})
    assert restore(offline=True) == {NET: "needs_editor", "com.unity.bundled": "needs_download"}
    manager = tmp_path / "Data/Resources/PackageManager"
    write_files(manager / "BuiltInPackages" / NET, FILES)
    (manager / "Editor").mkdir()
    (manager / "Editor/com.unity.bundled-1.0.0.tgz").write_bytes(tarball(package_files("com.unity.bundled", "1.0.0")))
    (tmp_path / "Unity").touch()
    assert restore(offline=True) == {NET: "present", "com.unity.bundled": "restored"}
    with Caller(project) as unity:
        add(unity, "NetworkSync")


def test_a_local_tarball_is_unpacked_again_when_it_changes(project, restore):
    ask_for(project, {NET: "file:net.tgz"})
    for files in (FILES, package_files(NET, "2.0.0")):
        (project / "Packages/net.tgz").write_bytes(tarball(files))
        assert restore() == {NET: "restored"}


def entry(name, **fields):
    made = tarfile.TarInfo(name)
    for key, value in fields.items():
        setattr(made, key, value)
    return made


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (tarball(FILES, entry("package/../../../escaped")), "leads out"),
        (tarball(FILES, entry("package\\..\\..\\escaped")), "leads out"),
        (tarball(FILES, entry("/package/escaped")), "leads out"),
        (tarball(FILES, entry("package/a", pax_headers={"comment": "a" * 2**18})), "header is too long"),
        (tarball(FILES | {"big": "0" * 2**17}), "unpacks to more"),
        (tarball(FILES)[:200], "damaged"),
        (b"<html>", "damaged"),
        (tarball(NETCODE), "no package.json"),
        (tarball(package_files("com.unity.else", "1.0.0")), "says that it is com.unity.else"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_tarball_leaves_nothing(project, tmp_path, registry, restore, monkeypatch, data, words):
    monkeypatch.setattr(unpacking, "MAX_PACKAGE_BYTES", 2**16)
    registry.publish(NET, "1.0.0", data=data)
    ask_for(project, {NET: "1.0.0"})
    with pytest.raises(ToolError, match=words):
        restore()
    assert not cached(tmp_path)
    assert not list(tmp_path.rglob("escaped"))


def test_links_are_left_out_so_nothing_is_written_through_one(unity, project, tmp_path, registry):
    links = [entry("package/Runtime", type=kind, linkname=str(tmp_path)) for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE)]
    registry.publish(NET, "1.0.0", data=tarball(FILES, *links))
    ask_for(project, {NET: "1.0.0"})
    assert "2 links" in unity.invoke("packages", action="restore")["warnings"][0]
    assert not (folder_of(unity, NET) / "Runtime").is_symlink()
    assert not (tmp_path / "NetworkSync.cs").exists()


@pytest.mark.parametrize(
    ("path", "answer", "words"),
    [
        (f"/{NET}-1.0.0.tgz", tarball(package_files(NET, "1.0.0")), "sha512 digest"),
        (f"/{NET}-1.0.0.tgz", b"0" * 5000, "larger than the limit"),
        (f"/{NET}-1.0.0.tgz", (200, {"Content-Length": "100"}, b"cut"), "Cannot download"),
        (f"/{NET}-1.0.0.tgz", (404, {}, b""), "tarball is gone"),
        (f"/{NET}", b"<html>Sign in</html>", "does not answer as a package registry"),
        (f"/{NET}", {"versions": []}, "no version 1.0.0"),
        (f"/{NET}", {"versions": {"1.0.0": {"dist": {"tarball": "a.tgz"}}}}, "cannot be verified"),
        (f"/{NET}", (302, {"Location": f"/{NET}"}, b""), "redirects more than"),
        (f"/{NET}", (302, {"Location": "file:///absent"}, b""), "no http or https URL"),
        (f"/{NET}", (401, {}, b""), "No token was sent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_fails_that_package_alone(project, tmp_path, registry, restore, monkeypatch, path, answer, words):
    monkeypatch.setattr(client, "MAX_TARBALL_BYTES", 4000)
    registry.publish(NET, "1.0.0", NETCODE)
    registry.answers[path] = answer
    dist = registry.publish("com.unity.good", "1.0.0")
    del dist["integrity"]
    dist["shasum"] = hashlib.sha1(registry.answers["/com.unity.good-1.0.0.tgz"]).hexdigest()
    ask_for(project, {NET: "1.0.0", "com.unity.good": "1.0.0"})
    with pytest.raises(ToolError, match=words):
        restore()
    assert [name.partition("@")[0] for name in cached(tmp_path)] == ["com.unity.good"]


@pytest.mark.parametrize(
    ("name", "version"), [("../../up", "1.0.0"), (NET, "../1.0.0"), (NET, "ext::sh"), (NET, 1), (NET, "file:../gone")]
)
def test_a_bad_entry_of_the_manifest_reaches_no_server(project, registry, restore, name, version):
    ask_for(project, {name: version})
    with pytest.raises(ToolError, match=r"no package name|does not exist"):
        restore()
    assert not registry.requests


def test_a_lock_file_with_a_conflict_is_named(project, restore):
    (project / "Packages/packages-lock.json").write_text("<<<<<<< HEAD\n{}")
    with pytest.raises(ToolError, match=r"packages-lock\.json"):
        restore()


def test_other_calls_run_during_a_download(project, registry):
    registry.publish(NET, "1.0.0", NETCODE)
    data, may_answer = registry.answers[f"/{NET}-1.0.0.tgz"], threading.Event()
    registry.answers[f"/{NET}-1.0.0.tgz"] = lambda: may_answer.wait(60) and data
    ask_for(project, {NET: "1.0.0"})
    with Caller(project, bridge=True) as unity, Caller(project) as without_bridge:
        unity.invoke("packages", action="restore", wait=False)
        eventually(lambda: len(registry.requests) == 2)
        unity.call("gameobject", action="create", name="Meanwhile")
        without_bridge.call("gameobject", action="create", name="Also")
        may_answer.set()
        eventually(lambda: unity.call("packages", action="list")["packages"][0]["resolvedPath"])
        add(unity, "NetworkSync")


def test_a_silent_server_is_given_up_on(project, registry, restore):
    may_answer = threading.Event()
    registry.answers[f"/{NET}"] = lambda: may_answer.wait(60) and b""
    ask_for(project, {NET: "1.0.0"})
    with pytest.raises(ToolError, match="Gave up waiting for the downloads"):
        restore(timeout=0.1)
    may_answer.set()


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Gives its URL, and the hash of the first of its two commits. The user has a filter that must not run."""
    if not shutil.which("git"):
        pytest.skip("no Git")
    folder = tmp_path / "net.git"
    folder.mkdir()
    (tmp_path / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))

    def run(*words):
        return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout.strip()

    run("init")
    for version in ("1.0.0", "2.0.0"):
        attributes = {".gitattributes": "*.cs export-ignore\n*.json filter=fails\n"}
        write_files(folder / "src/net", package_files(NET, version, NETCODE | attributes))
        run("add", ".")
        run("commit", "-m", version)
        run("tag", f"v{version}")
    first = run("rev-parse", "HEAD~")
    run("config", "--global", "filter.fails.smudge", "false")
    run("config", "--global", "filter.fails.required", "true")
    return f"git+{folder.as_uri()}", first


@pytest.mark.parametrize(
    ("revision", "is_locked", "version"),
    [("", True, "1.0.0"), ("", False, "2.0.0"), ("#v1.0.0", False, "1.0.0"), ("#{:.8}", False, "1.0.0")],
)
def test_a_git_package_is_at_its_locked_commit(unity, project, repository, restore, revision, is_locked, version):
    url, commit = repository
    url += "?path=/src/net" + revision.format(commit)
    ask_for(project, {NET: url}, is_locked and {NET: {"version": url, "source": "git", "hash": commit}})
    assert restore() == {NET: "restored"}
    assert unity.call("packages", action="get_info", package=NET)["info"]["version"] == version
    assert sorted(os.listdir(folder_of(unity, NET))) == ["Runtime", "package.json"]
    add(unity, "NetworkSync")


@pytest.mark.parametrize(
    ("suffix", "commit", "words"),
    [
        ("?path=/absent", "", "no folder 'absent'"),
        ("?path=/src/net", "1" * 40, "no folder 'src/net' at 1111"),
        ("?path=/src/net", "--upload-pack=false", "not that of a commit"),
        ("#--upload-pack=false", "", "no repository can have"),
        ("?path=../..", "", "no repository can have"),
        ("-absent", "", "Git failed"),
        ("?path=/src/net", "", "larger than the limit"),
    ],
)
def test_a_bad_git_entry_leaves_nothing(project, tmp_path, repository, restore, monkeypatch, suffix, commit, words):
    if "limit" in words:
        monkeypatch.setattr(git, "MAX_REPOSITORY_BYTES", 100)
    url = repository[0] + suffix
    ask_for(project, {NET: url}, {NET: {"version": url, "hash": commit}})
    with pytest.raises(ToolError, match=words):
        restore()
    assert not cached(tmp_path)
