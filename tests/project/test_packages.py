import json
import shutil

import pytest

from support.calls import Caller
from unitycli.engine.manifest_entries import rejection
from unitycli.errors import ToolError
from unitycli.project.settings.manifest import Manifest

MANIFEST = "Packages/manifest.json"
CONTENT = {
    "scopedRegistries": [{"name": 'Ours "}"', "scopes": ["com.a", "org"], "dependencies": {}}],
    "dependencies": {"com.b": "1.0.0", "com.unity.ugui": "1.0.0", "com.unity.modules.ui": "1.0.0"},
    "testables": ["com.b"],
}
STYLES = {
    "unity": lambda content: json.dumps(content, indent=2) + "\n",
    "windows": lambda content: "\ufeff" + json.dumps(content, indent="\t").replace("\n", "\r\n"),
    "one line": lambda content: json.dumps(content, separators=(",", ":")),
}


def rows(unity):
    return {row["name"]: row for row in unity.call("packages", action="list")["packages"]}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("name", "place"), [("com.a", 0), ("org.z", 2), ("com.unity.modules.xr", 3)])
def test_the_manifest_keeps_its_formatting_and_order(unity, project, style, name, place):
    before = STYLES[style](CONTENT).encode()
    (project / MANIFEST).write_bytes(before)
    dependencies = list(CONTENT["dependencies"].items())
    dependencies.insert(place, (name, "1.0.0"))

    unity.call("packages", action="add_package", package=name if "modules" in name else f"{name}@0.1.0-pre.1")
    result = unity.call("packages", action="add_package", package=f"{name}@1.0.0")["result"]
    assert (result["packageId"], result["isDirectDependency"]) == (f"{name}@1.0.0", True)
    assert (project / MANIFEST).read_bytes() == STYLES[style](CONTENT | {"dependencies": dict(dependencies)}).encode()
    unity.call("packages", action="remove_package", package=name, allow_errors=True)
    assert (project / MANIFEST).read_bytes() == before


@pytest.mark.parametrize("manifest", [None, "{}", '{\n  "dependencies": {}\n}'])
def test_the_first_package_and_the_last(unity, project, manifest):
    shutil.rmtree(project / "Packages") if manifest is None else (project / MANIFEST).write_bytes(manifest.encode())
    unity.call("packages", action="add_package", package="com.unity.modules.audio")
    assert (project / MANIFEST).read_text().strip() == json.dumps(
        {"dependencies": {"com.unity.modules.audio": "1.0.0"}}, indent=2
    )
    unity.call("packages", action="remove_package", package="com.unity.modules.audio", allow_errors=True)
    assert json.loads((project / MANIFEST).read_text()) == {"dependencies": {}}


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        ({"action": "add_package", "package": "com.unity.timeline"}, "tool_execution_failed", "not asked"),
        ({"action": "add_package", "package": "https://example.com/a.git"}, "editor_required", "Give the name too"),
        ({"action": "add_package", "package": "com.a@latest"}, "invalid_parameter", "not a version"),
        ({"action": "add_package", "package": 'Com"A@1.0.0'}, "invalid_parameter", "not a package name"),
        ({"action": "add_package", "package": "com.unity.timeline@1.07.6"}, "invalid_parameter", "not a version"),
        ({"action": "add_package", "package": "com.a@https://example.com/a.tgz"}, "invalid_parameter", "not a version"),
        ({"action": "add_package", "package": "com.unity.modules.xr@2.0.0"}, "invalid_parameter", "always 1.0.0"),
        ({"action": "add_package", "package": "com.unityx.tool@1.0.0"}, "invalid_parameter", "scopedRegistries"),
        ({"action": "add_package", "package": "file:../absent"}, "not_found", "package.json"),
        ({"action": "remove_package", "package": "com.unity.ugiu"}, "not_found", "Did you mean 'com.unity.ugui'"),
        ({"action": "get_info", "package": "com.absent"}, "not_found", "no package"),
        ({"action": "search", "query": "com.unity.timeline"}, "tool_execution_failed", "not asked"),
    ],
)
def test_what_the_files_cannot_do_is_refused(unity, project, args, code, words):
    before = (project / MANIFEST).read_bytes()
    with pytest.raises(ToolError, match=words) as caught:
        unity.call("packages", **args)
    assert caught.value.code == code
    assert (project / MANIFEST).read_bytes() == before


def test_a_git_package_is_added_under_its_name_with_a_warning(unity):
    response = unity.invoke("packages", action="add_package", package="com.a@git@example.com:a/b.git#v1")
    assert response["data"]["result"]["source"] == "Git"
    assert "Only the manifest has changed" in response["warnings"][0]


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("https://example.com/a/b", "git+https://example.com/a/b"),
        ("https://example.com/a/b?path=/c.git#v1", "git+https://example.com/a/b?path=/c.git#v1"),
        ("git@example.com:a/b#v1", "git@example.com:a/b.git#v1"),
        ("https://example.com/a/b.git?path=/c#v1", "https://example.com/a/b.git?path=/c#v1"),
        ("git://example.com/a/b", "git://example.com/a/b"),
    ],
)
def test_a_git_url_is_written_so_that_unity_recognises_it(unity, project, given, written):
    unity.call("packages", action="add_package", package=f"com.a@{given}")
    assert json.loads((project / MANIFEST).read_text("utf-8"))["dependencies"]["com.a"] == written


@pytest.mark.parametrize("name", ["mrtk-2021.3", "discover-2022.3", "explorer-6000.4"])
def test_no_entry_of_a_real_manifest_is_rejected_even_without_the_lock_file(corpus, name):
    manifest = Manifest((corpus / name / MANIFEST).read_bytes())
    assert len(manifest.dependencies) > 30
    assert not any(rejection(*entry, manifest.scopes) for entry in manifest.dependencies.items())


@pytest.mark.parametrize("text", ['{"dependencies": {"a": "1",}}', "<<<<<<< HEAD\n{}", '{"dependencies": []}'])
def test_a_broken_manifest_is_named_and_left_alone(unity, project, text):
    (project / MANIFEST).write_text(text)
    assert unity.invoke("packages", action="add_package", package="com.a@1.0.0")["error"]["code"] == "unreadable_asset"
    assert (project / MANIFEST).read_text() == text


def test_the_cache_describes_a_package_only_if_it_holds_that_version(unity, project):
    folder = project / "Library/PackageCache/com.a@0123abcd"
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"version": "1.0.0", "displayName": "Ay", "author": "Us"}))
    (project / MANIFEST).write_text(json.dumps(CONTENT))
    unity.call("packages", action="add_package", package="com.a@1.0.0")
    found = unity.call("packages", action="get_info", package="AY")
    assert (found["isInstalled"], found["foundInRegistry"], found["info"]["author"]["name"]) == (True, False, "Us")
    result = unity.call("packages", action="add_package", package="com.a@2.0.0")["result"]
    assert (result["version"], result["resolvedPath"]) == ("2.0.0", "")


@pytest.mark.parametrize("is_shared", [False, True])
def test_removing_names_the_users_of_what_leaves_with_a_package(unity, project, is_shared):
    needs = {"com.a": {"com.inner": "1.0.0"}, "com.b": {"com.inner": "1.0.0"} if is_shared else {}, "com.inner": {}}
    for name, dependencies in needs.items():
        folder = project / f"Library/PackageCache/{name}@1.0.0"
        folder.mkdir(parents=True)
        (folder / "package.json").write_text(json.dumps({"version": "1.0.0", "dependencies": dependencies}))
    (folder / "Tool.cs").touch()
    (folder / "Tool.cs.meta").write_text(f"guid: {'a1' * 16}\n")
    (project / "Assets/User.txt").write_text("a1" * 16)
    (project / MANIFEST).write_text(json.dumps({"dependencies": {"com.a": "1.0.0", "com.b": "1.0.0"}}))
    response = unity.invoke("packages", action="remove_package", package="com.a")
    assert ("Assets/User.txt" in str(response.get("error"))) != is_shared


@pytest.mark.parametrize("name", ["discover-2022.3", "explorer-6000.4"])
def test_a_real_project_lists_what_unity_locked(corpus, project, name):
    shutil.rmtree(project / "Packages")
    shutil.copytree(corpus / name / "Packages", project / "Packages")
    locked = json.loads((project / "Packages/packages-lock.json").read_text("utf-8"))["dependencies"]
    with Caller(project) as unity:
        listed = rows(unity)
        assert {name: row["source"].lower() for name, row in listed.items()} == {
            name: entry["source"] for name, entry in locked.items()
        }
        for package, entry in locked.items():
            assert listed[package]["isDirectDependency"] == (entry["depth"] == 0)
            assert entry["source"] != "registry" or listed[package]["version"] == entry["version"]

        indirect = next(package for package, entry in locked.items() if entry["depth"])
        assert unity.invoke("packages", action="remove_package", package=indirect)["error"]["code"] == "not_allowed"
        unity.call("packages", action="remove_package", package="com.unity.render-pipelines.universal")
        assert len(rows(unity)) <= len(listed)
