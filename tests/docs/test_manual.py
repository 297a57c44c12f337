"""Runs what the manual shows.

In a `sh` block, each `unitycli` line is run, in order, on the page's own copy of the example project. It must exit 0,
or N if it ends in `# exits N`. A `python` block is run too. Blocks marked `check-only` are only parsed.
"""

import re
import runpy
import shlex

import click
import pytest

from support.projects import REPOSITORY
from support.terminal import FakeTerminal
from unitycli.cli.session import Session
from unitycli.cli.tree import root
from unitycli.client.connection import connect
from unitycli.protocol.relay import split_options
from unitycli.setup.agents import SKILL

PAGES = [REPOSITORY / "README.md", SKILL, *sorted((REPOSITORY / "docs").glob("*.md"))]
GENERATOR = runpy.run_path(str(REPOSITORY / "docs" / "generate.py"))
EXAMPLES = [
    (tool["id"], each["example"])
    for tool in GENERATOR["built_in_tools"]()
    for each in tool["actions"]
    if each["example"]
]


def words_of(line):
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"|\s#.*", "", line)
    assert not re.search(r"[<>|&;$*()\[{]", unquoted), f"a shell would not pass this on as it stands: {line}"
    return shlex.split(re.sub(r"\s# [^'\"]*$", "", line))


def parse(words, project):
    """Goes down to the command and has it read its arguments, without running anything."""
    session = Session(FakeTerminal(project), connect)
    session.no_bridge = True
    context, command, name, words = None, root, "unitycli", split_options(words)[0]
    try:
        while True:
            context = command.make_context(name, list(words), context, obj=session)
            if not isinstance(context.command, click.Group) or not words:
                return
            name, command, words = command.resolve_command(context, words)
    finally:
        session.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setenv("UNITYCLI_NO_BRIDGE", "1")
    text, variables = page.read_text("utf-8"), {"__name__": "manual"}
    for language, check_only, body in re.findall(r"^```(\w*)( check-only)?\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "python":
            code = compile(body, page.name, "exec")
            if not check_only:
                exec(code, variables)
        for line in re.findall(r"^unitycli (.*)", body.replace("\\\n", " "), re.MULTILINE) if language == "sh" else ():
            if check_only:
                parse(words_of(line), project)
            else:
                ran = FakeTerminal(project).run(*words_of(line))
                expected = re.search(r"# exits (\d+)$", line)
                assert ran.code == int(expected[1] if expected else 0), f"{line}\n{ran.stdout}{ran.stderr}"
    for link in re.findall(r"\]\((?!\w+:)([^)#]+)", text):
        assert (page.parent / link).exists(), f"{page.name} links to {link}"


@pytest.mark.parametrize(("tool", "example"), EXAMPLES, ids=[example[:40] for _, example in EXAMPLES])
def test_example(tool, example, project):
    words = words_of(example)
    if tool in ("editor", "console", "tests", "build", "code.execute"):
        return parse(words, project)
    ran = FakeTerminal(project).run(*words)
    assert ran.code == 0 or "[editor_required]" in ran.stderr, ran.stderr
    return None


def test_generated_files_are_current():
    stale = [path.name for path, text in GENERATOR["outputs"]().items() if path.read_text("utf-8") != text]
    assert not stale, "run `python docs/generate.py`"
