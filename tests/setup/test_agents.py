import json
import shutil
import sys
import tomllib

import pytest
import yaml

from unitycli.formats import jsonc

RUN = {"command": "unitycli", "args": ["mcp"]}


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name)


def test_skills(run, project):
    assert run("skill", "install").code == 0
    files = [project / folder / "skills/unitycli/SKILL.md" for folder in (".opencode", ".claude", ".agents", ".cursor")]
    header = yaml.safe_load(files[0].read_text("utf-8").split("---")[1])
    assert (header["name"], len(header["description"]) <= 1024) == ("unitycli", True)
    assert len({file.read_bytes() for file in files}) == 1
    files[1].write_bytes(b"mine")
    files[2].write_bytes(files[2].read_bytes().replace(b"\n", b"\r\n"))
    statuses = [row["status"] for row in run("skill", "install", "--format", "json").json["data"]]
    assert (statuses, files[1].read_bytes()) == (["current", "kept", "current", "current"], b"mine")
    run("skill", "install", "claude", "--force")
    assert files[1].read_bytes() == files[0].read_bytes()


def test_servers_in_new_files(run, project):
    assert run("mcp", "install").code == 0
    read = {name: (project / name).read_text("utf-8") for name in ("opencode.json", ".mcp.json", ".cursor/mcp.json")}
    assert json.loads(read["opencode.json"]) == {"mcp": {"unitycli": {"type": "local", "command": ["unitycli", "mcp"]}}}
    assert json.loads(read[".mcp.json"]) == {"mcpServers": {"unitycli": {"type": "stdio", **RUN}}}
    assert json.loads(read[".cursor/mcp.json"])["mcpServers"]["unitycli"]["args"][-1] == "${workspaceFolder}"
    assert (
        RUN.items()
        <= tomllib.loads((project / ".codex/config.toml").read_text("utf-8"))["mcp_servers"]["unitycli"].items()
    )


def test_an_agent_above_the_project(run, project):
    run("mcp", "install", "claude", "--into", "..")
    entry = json.loads((project.parent / ".mcp.json").read_bytes())["mcpServers"]["unitycli"]
    assert entry["args"] == ["mcp", "--project", project.name]


@pytest.mark.parametrize(
    ("name", "text", "path"),
    [
        (
            "opencode.jsonc",
            '// top {\n{\n\t"url": "http://a/*}", // why\n\t"mcp": { "x": {"a": [1,],}, /* c */ },\n}',
            "mcp",
        ),
        ("opencode.json", '\ufeff{\r\n    "mcp": {"servers": {"x": {}} }, "é": 1 // last\r\n}\r\n', "mcp.servers"),
        (".mcp.json", '{"a": 1 // last\n}', "mcpServers"),
        (
            ".codex/config.toml",
            '# top\r\nmodel = "m" # why\r\n[mcp_servers.x]\r\ncommand = "x"\r\n[other]\r\na = 1',
            "mcp_servers",
        ),
        (".codex/config.toml", 'mcp_servers = { x = { command = "x" } } # why\n', "mcp_servers"),
        (".codex/config.toml", 'mcp_servers.x.command = "x"\nmodel = "m"\n', "mcp_servers"),
    ],
)
def test_everything_else_in_the_file_stays(run, project, name, text, path):
    file, load = project / name, tomllib.loads if name.endswith("toml") else jsonc.loads
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())
    assert [row["status"] for row in run("mcp", "install", "--format", "json").json["data"]] == ["updated"]
    new = file.read_bytes().decode()
    remaining = iter(new)
    assert all(character in remaining for character in text if character != " ")
    assert new.count("\r\n") == new.count("\n") * ("\r\n" in text)
    servers = settings = load(new.removeprefix("\ufeff"))
    for step in path.split("."):
        servers = servers[step]
    assert servers.pop("unitycli")["command"]
    assert {key: value for key, value in settings.items() if value} == load(text.removeprefix("\ufeff"))
    assert run("mcp", "install", "--format", "json").json["data"][0]["status"] == "current"


def test_a_changed_entry_is_replaced_only_by_force(run, project):
    (project / ".mcp.json").write_text(text := '{"mcpServers": {"unitycli": {"command": "mine"}, "x": {}}}')
    assert "--force" in run("mcp", "install").stdout
    assert (project / ".mcp.json").read_text() == text
    run("mcp", "install", "--force")
    assert json.loads((project / ".mcp.json").read_text())["mcpServers"] == {
        "unitycli": {"type": "stdio", **RUN},
        "x": {},
    }


def test_a_damaged_file_stops_everything(run, project):
    (project / ".mcp.json").write_text('{\n"a" 1}')
    assert "line 2" in run("mcp", "install", "opencode", "claude").stderr
    assert not (project / "opencode.json").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX's")
def test_links_out_are_refused_and_modes_kept(run, project, tmp_path):
    (project / ".cursor").symlink_to(tmp_path)
    assert "leads out" in run("skill", "install").stderr
    (project / ".mcp.json").touch(0o600)
    assert run("mcp", "install", "claude").code == 0
    assert (project / ".mcp.json").stat().st_mode & 0o777 == 0o600
