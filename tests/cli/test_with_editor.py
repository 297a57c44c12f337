"""Short commands and custom tools with the package connected, on the Mono host."""

from support.calls import cli, eventually
from support.live import on_double
from support.unityhost import HOST

FENCE = """
@unitycli.tool("fence", writes=True)
def fence(project, posts: int, *, fail: bool = False):
    for _ in range(posts):
        project.gameobject.create("Post")
    assert not fail
"""


def test_commands_reach_the_editor(project, custom_tools):
    custom_tools(FENCE, "fence")
    with on_double(project, sorted((HOST / "Scripts").glob("*.cs"))) as live:

        def run(*words):
            return cli(*words, project=project)

        def posts():
            response = live.invoke("gameobject.find", search_term="Post")
            assert response["source"] == "editor"
            return response["data"]["count"]

        live.enable("my.typed")
        live.call("scene", action="load", path="Assets/Scenes/Main.unity")
        assert (run("fence", "3", "--fail").code, run("fence", "3", "--dry-run").code, posts()) == (1, 0, 0)
        assert ("Not saved yet" in run("fence", "3").stdout, posts()) == (True, 3)
        assert (run("undo").code, posts()) == (0, 0)

        eventually(lambda: "my.typed" in [tool["id"] for tool in live.client.tools()])
        ran = run(
            "my",
            "typed",
            "--name",
            "007",
            "--count",
            "3",
            "--loud",
            "--size",
            "Large",
            "--numbers",
            "-1,2",
            "--format",
            "json",
        )
        data = {key.lower(): value for key, value in ran.json["data"].items()}
        assert [data[key] for key in ("name", "count", "loud", "numbers")] == ["007", 3, True, [-1, 2]]

        live.call("script.create", path="Assets/Fresh.cs", contents="class Fresh\n{\n    int x = Missing;\n}\n")
        for words in (["compile"], ["script", "validate", "Assets/Fresh.cs"]):
            ran = run(*words)
            assert (ran.code, ran.stdout.startswith("Assets/Fresh.cs:3:13: error: "), "CS0103" in ran.stdout) == (
                3,
                True,
                True,
            )
        assert "error: " in run("console", "get", "--types", "error").stdout
        assert "connected" in run("doctor").stdout
