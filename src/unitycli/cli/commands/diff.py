"""`unitycli diff`: what changed in scenes and prefabs. It is also a Git diff driver."""

import os
from typing import Any

import click

from unitycli.cli.click_base import command
from unitycli.cli.output.formats import printable
from unitycli.cli.output.progress import showing_progress
from unitycli.cli.session import Session
from unitycli.errors import ToolError
from unitycli.protocol import messages
from unitycli.protocol.location import find_project

_EVERYTHING = 2**31
_SIGNS = {"added": "+", "component_added": "+", "removed": "-", "component_removed": "-"}


@command()
@click.argument("files", nargs=-1, metavar="[PATH [OTHER]]")
@click.option("--from", "old", metavar="REVISION", help="The old Git revision. Default: HEAD.")
@click.option("--to", "new", metavar="REVISION", help="The new Git revision. Default: the files on disk.")
@click.option("--git", is_flag=True, help="Take the arguments that Git gives to a diff driver.")
@click.pass_obj
def diff(session: Session, files: tuple[str, ...], old: str | None, new: str | None, git: bool) -> None:
    """Say what changed in scenes, prefabs and assets: objects, components, properties and overrides.

    PATH is a file or a folder, and is compared with a Git revision. Two files are compared with each other.

    \b
    unitycli diff Assets/Scenes/Main.unity --from main
    """
    if git:
        _drive(session, files)
        return
    if len(files) > 2:
        raise click.UsageError("Give at most two files.")
    session.errors_to_stderr = True
    args: dict[str, Any] = {"from": old, "to": new}
    if len(files) == 2 and not all(_is_in_project(session, each) for each in files) and not (old or new):
        # The tool reads only the project's assets, and the user's own process may read more.
        session.require_local()
        session.no_bridge = True
        texts = {"old_text": _text(session, files[0]), "new_text": _text(session, files[1])}
        args = {"path": os.path.basename(files[1]), **texts}
    else:
        args |= zip(("path", "other"), (_for_tool(session, each) for each in files), strict=False)
    with showing_progress(session.terminal, "unitycli diff") as on_progress:
        response = session.call("project.diff", args | {"page_size": _EVERYTHING}, on_progress=on_progress)
    _show(session, response)


def _drive(session: Session, words: tuple[str, ...]) -> None:
    """Git gives the path, then a file, an id and a mode for each side, then for a rename the new path.

    It gives up on all other files if a driver fails, so a file that cannot be compared is only reported.
    """
    session.require_local()
    if len(words) == 1:
        session.terminal.write(printable(f"{words[0]}\n  has unmerged changes\n"))
        return
    if len(words) not in (7, 9):
        raise click.UsageError("With --git, the arguments come from Git: seven of them, or nine.")
    path = session.path(words[7] if len(words) == 9 else words[0])
    # Git runs it at the top of the repository, and the project may be further down.
    homes = (find_project(str(folder)) for folder in path.parents if folder.is_dir())
    session.project, session.no_bridge = session.project or next(homes, None), True
    try:
        args = {"path": str(path), "old_text": _text(session, words[1]), "new_text": _text(session, words[4])}
        response = session.call("project.diff", args | {"page_size": _EVERYTHING})
        if error := messages.error_in(response):
            raise error
    except ToolError as error:
        session.terminal.write(printable(f"{words[0]}\n  not compared: {error.message}\n"))
        return
    if len(words) == 9:
        session.terminal.write(printable(f"{words[0]} -> {words[7]}\n"))
    _show(session, response, f"{words[0]}\n  no change to any object\n")


def _for_tool(session: Session, given: str) -> str:
    """A path from the working directory if there is such a file, else from the project's root."""
    return os.path.abspath(path) if (path := session.path(given)).exists() else given


def _is_in_project(session: Session, given: str) -> bool:
    path = session.path(given).resolve()
    return not path.exists() or any(path.is_relative_to(session.root.resolve() / top) for top in ("Assets", "Packages"))


def _text(session: Session, given: str) -> str:
    if given in ("/dev/null", "nul"):
        return ""
    try:
        return (session.path(given) if session.path(given).exists() else session.root / given).read_bytes().decode()
    except OSError as error:
        raise ToolError("not_found", f"'{given}' cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ToolError("unreadable_asset", f"'{given}' is not text. Compare assets that are saved as text.") from None


def _show(session: Session, response: messages.Response, if_none: str = "No changes.\n") -> None:
    if session.format != "human" or messages.error_in(response):
        session.emit(response)
    else:
        session.terminal.write(printable(render(response["data"]["changes"]) or if_none))


def render(changes: list[dict[str, Any]]) -> str:
    lines, file = [], None
    for change in changes:
        if change["file"] != file:
            lines.append(file := change["file"])
        lines.append("  " + _line(change).replace("\n", "\\n"))
    return "".join(f"{line}\n" for line in lines)


def _line(change: dict[str, Any]) -> str:
    kind = change["change"]
    if "object" not in change and "component" not in change:
        return f"{kind.replace('_', ' ')}{': ' + change['reason'] if 'reason' in change else ''}"
    subject = ":".join(change[key] for key in ("object", "component") if key in change)
    subject += f" (part {change['part']})" if "part" in change else ""
    was, now = change.get("from", "(none)"), change.get("to", "(none)")
    notes = [kind if kind == "reverted" else "override"] if change.get("override") else []
    if kind in _SIGNS:
        notes += [f"instance of {change['prefab']}"] if "prefab" in change else change.get("components", [])
        notes += [f"{change['descendants']} below"] if "descendants" in change else []
        text = f"{_SIGNS[kind]} {subject}"
    elif "property" in change:
        text = f"~ {subject} {change['property']}: {was} -> {now}"
    else:
        text = f"> {subject} {kind.replace('_', ' ')} from {was}" + (
            "" if kind in ("moved", "renamed") else f" to {now}"
        )
    return text + (f"  [{', '.join(notes)}]" if notes else "")
