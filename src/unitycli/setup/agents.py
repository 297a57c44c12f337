"""Installs our skill and our MCP server where each coding agent looks for them."""

import codecs
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from unitycli.errors import ToolError, not_allowed
from unitycli.formats import jsonc
from unitycli.system.files import replace_file
from unitycli.system.installation import own_command

NAME = "unitycli"
SKILL = Path(__file__).with_name("SKILL.md")
_SIGNED = re.compile(r"(?P<body>.*)<!-- unitycli (?P<digest>\w+) -->\s*", re.DOTALL)
_CODEX_SECONDS = 1800  # its default of 60 is less than a compile or a test run takes


class Agent(NamedTuple):
    """Where one coding agent keeps its settings in a project."""

    signs: tuple[str, ...]  # files that show that a project uses it
    skills: str  # the folder
    configurations: tuple[str, ...]  # the first that exists, else the last
    servers: str  # the key under which a configuration lists MCP servers
    next_step: str


AGENTS = {
    "opencode": Agent(
        (".opencode", "opencode.json", "opencode.jsonc"),
        ".opencode/skills",
        (".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc", "opencode.json"),
        "mcp",
        "Restart OpenCode.",
    ),
    "claude": Agent(
        (".claude", "CLAUDE.md", ".mcp.json"),
        ".claude/skills",
        (".mcp.json",),
        "mcpServers",
        "Restart Claude Code and approve the server.",
    ),
    "codex": Agent(
        (".codex", ".agents"),
        ".agents/skills",
        (".codex/config.toml",),
        "mcp_servers",
        "Restart Codex; it reads this file only in a project that you trust.",
    ),
    "cursor": Agent(
        (".cursor",),
        ".cursor/skills",
        (".cursor/mcp.json",),
        "mcpServers",
        "Switch the server on in Cursor's settings.",
    ),
}


class _Write(NamedTuple):
    agent: str
    path: str
    old: str | None
    new: str | None  # None keeps what the user has


def install_skill(folder: Path, agents: Sequence[str], *, force: bool) -> list[dict[str, str]]:
    """Writes the skill for each agent, and returns a row for each. A copy that was edited is kept, unless `force`."""
    body = SKILL.read_text("utf-8")
    text = f"{body}<!-- {NAME} {_digest(body)} -->\n"
    writes = []
    for agent in _chosen(folder, agents):
        path = f"{AGENTS[agent].skills}/{NAME}/SKILL.md"
        old = _read(folder, path)
        signed = _SIGNED.fullmatch((old or "").replace("\r\n", "\n"))
        is_unedited = signed is not None and signed["digest"] == _digest(signed["body"])
        if signed and signed[0] == text:
            new = old
        elif old is None or is_unedited or force:
            new = text
        else:
            new = None
        writes.append(_Write(agent, path, old, new))
    return [_apply(folder, write) for write in writes]


def install_server(folder: Path, root: Path, agents: Sequence[str], *, force: bool) -> list[dict[str, str]]:
    """Registers the MCP server with each agent, and returns a row for each.

    All files are read before any is written, so that one that is damaged stops the whole command.
    """
    writes = []
    for agent in _chosen(folder, agents):
        *preferred, usual = AGENTS[agent].configurations
        path = next((path for path in preferred if (folder / path).is_file()), usual)
        old = _read(folder, path)
        edit = _edit_toml if path.endswith(".toml") else _edit_json
        try:
            new = edit(old or "", AGENTS[agent].servers, _entry(agent, folder, root), force)
        except (ValueError, RecursionError) as error:
            raise ToolError(
                "invalid_configuration", f"{path} cannot be edited: {error}. Nothing was written."
            ) from None
        writes.append(_Write(agent, path, old, new))
    return [_apply(folder, write, AGENTS[write.agent].next_step) for write in writes]


def _chosen(folder: Path, agents: Sequence[str]) -> list[str]:
    """Returns the agents that were named, else those that the folder has files of, else all."""
    in_use = [name for name, agent in AGENTS.items() if any((folder / sign).exists() for sign in agent.signs)]
    return list(dict.fromkeys(agents)) or in_use or list(AGENTS)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _entry(agent: str, folder: Path, root: Path) -> dict[str, Any]:
    """Makes the server's entry. A team shares these files, so it names no path of this machine if it can help it."""
    program = [NAME] if shutil.which(NAME) else own_command()
    project = Path(os.path.relpath(root, folder)).as_posix()
    if agent == "cursor":  # it does not say in which folder it starts a server
        project = f"${{workspaceFolder}}/{project}".removesuffix("/.")
    command = [*program, "mcp"]
    if project != ".":
        command += ["--project", project]
    if agent == "opencode":
        return {"type": "local", "command": command}
    run = {"command": command[0], "args": command[1:]}
    if agent == "codex":
        return run | {"tool_timeout_sec": _CODEX_SECONDS}
    return {"type": "stdio", **run}


def _merged(
    servers: Any, key: str, entry: dict[str, Any], force: bool, put: Callable[[], str], text: str
) -> str | None:
    """Returns `text` if it has the entry, None if it has a different one that stays, and else what `put` makes."""
    if not isinstance(servers, dict):
        raise ValueError(f"'{key}' is not an object")
    existing = servers.get(NAME)
    if isinstance(existing, dict) and all(existing.get(name) == value for name, value in entry.items()):
        return text
    return put() if existing is None or force else None


def _edit_json(text: str, key: str, entry: dict[str, Any], force: bool) -> str | None:
    text = text if text.strip() else "{}\n"
    settings, path = jsonc.loads(text), [key, NAME]
    if not isinstance(settings, dict):
        raise ValueError("it is not a JSON object")
    servers = settings.get(key, {})
    # OpenCode 2 reads the older layout too, but a file should keep to one.
    if key == "mcp" and isinstance(servers, dict):
        inner = servers.get("servers")
        if isinstance(inner, dict) and "type" not in inner:  # with a type, it is a server of that name
            servers, path = inner, [key, "servers", NAME]
    return _merged(servers, key, entry, force, lambda: jsonc.with_member(text, path, entry), text)


def _edit_toml(text: str, key: str, entry: dict[str, Any], force: bool) -> str | None:
    import tomllib

    import tomlkit

    settings = tomllib.loads(text)

    def put() -> str:
        document = tomlkit.parse(text)
        document.setdefault(key, tomlkit.table(is_super_table=True))[NAME] = entry
        table = tomlkit.dumps({key: {NAME: entry}})
        appended = f"{text}\n{table}" if text else table
        # Only an inline table or an old entry needs tomlkit, which can move keys into the wrong table.
        for new in (appended, tomlkit.dumps(document)):
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads(new) == settings | {key: settings.get(key, {}) | {NAME: entry}}:
                    return new.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else new
        raise ValueError(f"'{key}' is laid out in a way that cannot be added to safely")

    return _merged(settings.get(key, {}), key, entry, force, put, text)


def _inside(folder: Path, path: str) -> Path:
    target = (folder / path).resolve()
    if not target.is_relative_to(folder.resolve()):
        raise ToolError("path_violation", f"{path} is a link that leads out of {folder}, so it is not written.")
    return target


def _read(folder: Path, path: str) -> str | None:
    target = _inside(folder, path)
    try:
        return target.read_bytes().decode("utf-8-sig") if target.is_file() else None
    except UnicodeDecodeError:
        raise ToolError("invalid_configuration", f"{path} is not UTF-8. Save it as UTF-8 first.") from None
    except OSError as error:
        raise not_allowed(f"{path} cannot be read: {error.strerror}.") from None


def _apply(folder: Path, write: _Write, next_step: str = "") -> dict[str, str]:
    row = {"agent": write.agent, "path": write.path}
    if write.new is None:
        return row | {"status": "kept", "note": "It has been changed by hand. Replace it with --force."}
    if write.new == write.old:
        return row | {"status": "current"}
    target = _inside(folder, write.path)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        mode, mark = None, b""
        if write.old is not None:
            if sys.platform != "win32":
                mode = target.stat().st_mode
            if target.read_bytes().startswith(codecs.BOM_UTF8):
                mark = codecs.BOM_UTF8
        # The file may hold other servers' keys, so it is never readable by more people than it was.
        replace_file(target, mark + write.new.encode(), private=mode is not None)
        if mode is not None:
            target.chmod(mode)
    except OSError as error:
        raise not_allowed(f"{write.path} cannot be written: {error.strerror}.") from None
    return row | {"status": "created" if write.old is None else "updated", "note": next_step}
