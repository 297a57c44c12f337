"""What earlier releases stored still opens. The files beside this one are theirs, and never change."""

import shutil
from pathlib import Path

STORED = Path(__file__).with_name("written-by-0.4.0")


def test_the_history_is_undone_and_redone(unity, project):
    shutil.copytree(STORED / "history", project / "Library/UnityCliBridge/history")

    def scripts_after(action):
        unity.call("history", action=action)
        return {path.stem: path.read_bytes() for path in (project / "Assets").glob("*.cs")}

    first, second = (b"class Door\n{\n    int width = %d;\n}\n" % width for width in (1, 2))
    states = [{}, {"Door": first}, {"Door": second}, {"Gate": second}, {}, {"Wall": b"class Wall {}"}]
    assert [scripts_after("undo") for _ in range(4)] == states[3::-1]
    assert [scripts_after("redo") for _ in range(5)] == states[1:]


def test_the_allowlist_holds(unity, project):
    shutil.copy(STORED / "UnityCliAllowlist.json", project / "ProjectSettings")
    assert unity.invoke("packages", action="list")["error"]["code"] == "tool_not_found"
    assert unity.invoke("code.execute", code="return 1;")["error"]["code"] == "editor_required"
