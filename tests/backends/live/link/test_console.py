import pytest

ERROR = "Assets\\Scripts\\A.cs(3,14): error CS1002: ; expected"
OLD_ERROR = "Assets/Old.cs(1,1): error CS0103: The name 'x' does not exist in the current context"
FAILED = "*** Tundra build failed (0.86 seconds), 5 items updated, 663 evaluated"


@pytest.fixture
def console(shared):
    shared.call("console", action="clear")
    return shared


def read(live, **args):
    page = live.call("console", action="get", **args)
    return [entry["message"] for entry in page["entries"]], page


def test_it_filters_first_and_ignores_the_windows_filters(console):
    console.host.command("log", "Error|broken|broken")
    console.host.command("log", "Warning|careful")
    console.host.command("log", "Log|" + "|".join(map(str, range(20))))
    console.host.command("console.filters", "129 nothing")  # Collapse, logs only, and a search

    messages, page = read(console, types="ERROR", count=5)
    assert (messages, page["totalCount"], page["entries"][0]["stackTrace"]) == (["broken", "broken"], 23, "")
    assert read(console, count=2)[0] == ["19", "18"]
    assert read(console, types=[])[0] == []
    (warning,) = read(console, types=["warning"], include_stacktrace=True)[1]["entries"]
    assert (warning["index"], warning["stackTrace"].startswith("UnityEngine.Debug")) == (2, True)
    assert console.host.command("console.filters") == "129 nothing"


def test_a_cursor_skips_nothing_across_pages_reloads_and_clearings(console):
    console.host.command("log", "Log|old")
    cursor = read(console)[1]["nextCursor"]
    assert read(console, cursor=cursor)[0] == []
    console.host.command("log", "Log|a|b|c")
    messages, page = read(console, cursor=cursor, count=2)
    assert (messages, page["hasMore"]) == (["b", "a"], True)
    console.host.reload()
    messages, page = read(console, cursor=page["nextCursor"], containing="c", types="log")
    assert (messages, page["hasMore"]) == (["c"], False)

    console.call("console", action="clear")
    console.host.command("log", "Log|old|new")
    assert read(console, cursor=cursor)[0] == ["new", "old"]
    assert console.error("console", action="get", cursor="yesterday")["code"] == "invalid_parameter"


def test_a_repeated_line_is_no_clearing_when_the_window_collapses(console):
    console.host.command("console.filters", "897 ")
    console.host.command("log", "Log|old|tick")
    cursor = read(console)[1]["nextCursor"]
    console.host.command("log", "Log|tick")
    messages, page = read(console, cursor=cursor)
    assert messages == ["tick"]
    console.host.command("log.anew", "Log|old|tick|tick")
    assert read(console, cursor=page["nextCursor"])[0] == ["tick", "tick", "old"]


def test_a_clearing_is_noticed_after_play_mode(console):
    console.host.command("console.filters", "896 ")
    for action in ("play", "stop"):
        assert console.client.call("editor", {"action": action, "wait": True})["ok"]
    console.host.command("log.anew", "Log|again")
    cursor = read(console)[1]["nextCursor"]
    console.host.command("log.anew", "Log|again")
    assert read(console, cursor=cursor)[0] == ["again"]


def test_it_answers_while_the_editor_compiles_and_cuts_long_messages(console):
    console.host.command("log", "Log|" + "x" * 5000)
    console.host.command("flags", "IsCompiling=true")
    try:
        assert len(read(console)[0][0]) < 1100
        assert read(console, max_length=5000)[0] == ["x" * 5000]
    finally:
        console.host.command("flags", "IsCompiling=false")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([OLD_ERROR, FAILED, OLD_ERROR, ERROR, FAILED, ERROR, ERROR], [ERROR]),
        ([ERROR, FAILED, "Scripts have compiler errors."], [ERROR]),
        ([ERROR, FAILED, ERROR, "*** Tundra build success (1.20 seconds)"], []),
    ],
)
def test_without_an_editor_it_reads_the_latest_compile_from_the_log(unity, project, lines, expected):
    (project / "Logs").mkdir()
    (project / "Logs" / "Editor.log").write_bytes("\r\n".join(lines).encode())
    response = unity.invoke("console", action="get")
    entries = response["data"]["entries"]
    assert [entry["message"] for entry in entries] == expected
    assert [(entry["file"], entry["line"]) for entry in entries] == [("Assets/Scripts/A.cs", 3)] * len(expected)
    assert (response["source"], response["data"]["compilationFailed"]) == ("files", bool(expected))


def test_the_shared_log_counts_only_if_it_is_this_projects(unity, project, tmp_path, monkeypatch):
    for variable in ("HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(variable, str(tmp_path))
    for owner, found in ((f"{project} 2", False), (project, True)):
        for folder in (".config/unity3d", "Library/Logs/Unity", "Unity/Editor"):
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / "Editor.log").write_bytes(f"-projectpath\n{owner}\n{ERROR}\n{FAILED}\n".encode())
        response = unity.invoke("console", action="get")
        assert response["data"]["returnedCount"] == 1 if found else response["error"]["code"] == "editor_required"
