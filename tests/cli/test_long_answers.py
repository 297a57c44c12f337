import json

import pytest

SOURCE = """
from typing import Any
@unitycli.tool("give")
def give(project, value: dict[str, Any], page_size: int | None = None):
    return value
"""


def nested(depth):
    return {"pad": "x" * 600, "next": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    "value",
    [
        {"small": 1, "rows": [{"n": n} for n in range(9000)], "text": "line é\n" * 9000},
        {"one": [["\x01😀" * 30000]]},
        {f"key {n}": n for n in range(9000)},
        {f"key {n}": "x" * 900 for n in range(90)},
        nested(60),
    ],
)
def test_any_answer_is_cut_and_can_be_had_whole(unity, custom_tools, project, value):
    custom_tools(SOURCE, "give")
    response = unity.invoke("give", value=value, full=False)
    assert 10_000 < len(json.dumps(response, separators=(",", ":"), ensure_ascii=False).encode()) <= 25_000
    assert response["truncated"][0]["shown"] < response["truncated"][0]["total"]
    (file,) = (project / "Library/UnityCliBridge/answers").iterdir()
    assert file.name in response["warnings"][0]
    assert json.loads(file.read_bytes())["data"] == value
    assert unity.invoke("give", value=value, full=True)["data"] == value
    assert unity.invoke("give", value=value, page_size=1, full=False)["data"] == value


def test_a_cut_page_goes_on_where_it_was_cut(unity, custom_tools):
    custom_tools(SOURCE, "give")
    page = {"cursor": 5, "returnedCount": 9000, "hasMore": False, "rows": list(range(5, 9005))}
    data = unity.invoke("give", value=page, full=False)["data"]
    assert (data["hasMore"], data["nextCursor"], data["returnedCount"]) == (
        True,
        data["rows"][-1] + 1,
        len(data["rows"]),
    )


def test_a_result_of_any_shape_is_a_success(run, custom_tools):
    custom_tools(SOURCE, "give")
    ran = run("give", '{"dry_run": true, "changes": 5}')
    assert (ran.code, ran.json["data"]["changes"]) == (0, 5)


def test_a_failure_beyond_the_cut_is_still_shown(run):
    commands = [{"tool": "__test.echo", "args": {"text": "x" * 200}}] * 200 + [{"tool": "nothing"}]
    ran = run("batch", "--arg-file", "commands=-", stdin=json.dumps(commands).encode())
    assert ran.code == 3
    assert "There is no tool 'nothing'" in ran.stdout
    assert "of 201 items" in ran.stderr
