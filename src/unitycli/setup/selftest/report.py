"""The report of a self-test, as Markdown that can be attached to a public bug."""

import os
import platform
import re
from pathlib import Path
from typing import Literal

from msgspec import Struct

_LOG_LINES = 150
_EVIDENCE_LINES = 200
_REMOVED = "<removed>"
# Unity's log has the licence's serial, the machine's id, and each word of its command line on a line of its own.
_PRIVATE_LINE = re.compile(
    r"^-(?:serial|username|password|\w*token|\w*sessionid|licensingipc)\s*\n.*"
    r"|^.*(?:serial(?!iz)|access.?token|password|(?:machine|session|correlation|user).?id|LicenseClient-|\[IP\]).*",
    re.IGNORECASE | re.MULTILINE,
)
_EMAIL = re.compile(r"\b[\w.+-]{1,64}@(?:[\w-]+\.)+[a-z]{2,}\b(?![./\\]\w)", re.IGNORECASE)


class StepResult(Struct, frozen=True):
    name: str
    status: Literal["passed", "failed", "skipped"]
    seconds: float = 0
    message: str = ""
    evidence: list[str] = []


def render(facts: dict[str, str], results: list[StepResult], logs: dict[str, str], project: Path) -> str:
    lines = ["# unitycli selftest", "", *(f"- {name}: {_cell(value)}" for name, value in facts.items()), ""]
    lines += ["| Step | Result | Seconds | Remark |", "|---|---|---|---|"]
    lines += [f"| {each.name} | {each.status} | {each.seconds:.1f} | {_cell(each.message)} |" for each in results]
    for result in results:
        if result.evidence:
            shown = (line for text in result.evidence for line in text.splitlines()[:_EVIDENCE_LINES])
            lines += _section(result.name, "\n".join(shown))
    for name, log in logs.items():
        tail = _PRIVATE_LINE.sub(_REMOVED, log.replace("\r", "")).splitlines()[-_LOG_LINES:]
        lines += _section(f"End of {name}", "\n".join(tail))
    return _anonymous("\n".join(lines) + "\n", project)


def _cell(text: str) -> str:
    """Keeps a text on its line and in its cell, and from being read as Markdown or HTML."""
    return "`" + " ".join(text.split()).replace("`", "'").replace("|", "\\|") + "`" if text else ""


def _section(title: str, text: str) -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return ["", f"## {title}", "", f"{fence}text", text, fence]


def _anonymous(text: str, project: Path) -> str:
    """Takes out the home folder and the project's, however they are spelled, and the user's and machine's names."""
    home = Path.home()
    for folder, name in ((project.parent, "<temp>"), (home, "~"), (Path(os.path.realpath(home)), "~")):
        if len(folder.parts) > 1:
            parts = re.split(r"[\\/]", str(folder))
            text = re.sub(r"[\\/]+".join(map(re.escape, parts)) + r"(?![\w-])", name, text, flags=re.IGNORECASE)
    text = _EMAIL.sub(_REMOVED, text)
    # A very short name would take ordinary words with it.
    for name in (platform.node(), home.name):
        if len(name) > 2:
            text = re.sub(rf"(?<![\w.]){re.escape(name)}(?!\w)", _REMOVED, text)
    return text
