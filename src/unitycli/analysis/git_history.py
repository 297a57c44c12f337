"""Reads a project's Git history. Nothing that the repository's own configuration names is run."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from unitycli.errors import ToolError, invalid, not_found

if TYPE_CHECKING:
    from subprocess import CompletedProcess

_TIMEOUT_SECONDS = 120
_NO_REPOSITORY = "The project is not in a Git repository, so nothing shows what changed. Name the files."


class Repository:
    """The Git repository that a project is in. Paths are relative to the project's root, which may be a subfolder."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._settings = ["core.fsmonitor=false"]

    def revision(self, name: str, parameter: str) -> str:
        """Returns the id of the tree that a commit, branch or tag names. An error blames the argument `parameter`."""
        root = self._root.resolve()
        if not any(os.path.lexists(os.path.join(folder, ".git")) for folder in (root, *root.parents)):
            raise not_found(_NO_REPOSITORY)
        self._run("rev-parse", "--git-dir")
        found = None
        if not name.startswith("-") and "\0" not in name:
            found = self._try("rev-parse", "-q", "--verify", f"{name}^{{tree}}")
        if not found:
            raise invalid(parameter, f"Git knows no revision '{name[:100]}'. Name a commit, a branch or a tag.")
        return found.decode().strip()

    def changed(self, old: str, new: str | None = None) -> list[str]:
        """Lists the files that differ between two revisions. Without `new`, between `old` and all files on disk."""
        diff = ("diff", "--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff", "--ignore-submodules")
        if new is not None:
            listed = self._run(*diff, old, new, "--")
        else:
            self._turn_off_filters()
            listed = self._run(*diff, old, "--") + self._run("ls-files", "-z", "--others", "--exclude-standard")
        return sorted(set(_names(listed)))

    def _turn_off_filters(self) -> None:
        """Keeps Git from running the configured filters, through which it passes files on disk to compare them."""
        names = self._try("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b""
        for section in {name.rpartition(".")[0] for name in _names(names)}:
            self._settings += [f"{section}.clean=", f"{section}.process=", f"{section}.required=false"]

    def read(self, revision: str, paths: list[str]) -> list[bytes | None]:
        """Returns each file's bytes in a revision; None for a file that the revision lacks."""
        # Git takes one name a line. For a path with a line break it is asked for the tree, which is no blob.
        names = [f"{revision}:./{path}" if "\n" not in path else revision for path in paths]
        output = self._run("cat-file", "--batch", given=os.fsencode("".join(f"{name}\n" for name in names)))
        found: list[bytes | None] = []
        at = 0
        for _ in paths:
            end = output.index(b"\n", at)
            *_, kind, size = output[at:end].split(b" ")
            at = end + 1
            if not size.isdigit():  # Git says "missing", and no content follows.
                found.append(None)
                continue
            found.append(output[at : at + int(size)] if kind == b"blob" else None)
            at += int(size) + 1
        return found

    def _try(self, *words: str) -> bytes | None:
        done = self._start(words, b"")
        return None if done.returncode else done.stdout

    def _run(self, *words: str, given: bytes = b"") -> bytes:
        done = self._start(words, given)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            if cause.startswith("not a git repository"):
                raise not_found(_NO_REPOSITORY)
            raise not_found(f"Git cannot read the project's history: {cause}. Check that `git status` works there.")
        return done.stdout

    def _start(self, words: tuple[str, ...], given: bytes) -> "CompletedProcess[bytes]":
        import subprocess

        # A bridge that a Git hook started has that hook's variables, long after they held.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {
            "GIT_ALLOW_PROTOCOL": "",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_CONFIG_COUNT": str(len(self._settings)),
        }
        for number, setting in enumerate(self._settings):
            key, _, value = setting.rpartition("=")
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        try:
            return subprocess.run(
                [_program(), "-C", str(self._root), *words],
                input=given,
                env=environment,
                capture_output=True,
                check=False,
                timeout=_TIMEOUT_SECONDS,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired:
            raise ToolError("tool_execution_failed", "Git did not answer within two minutes. Try again.") from None


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def _program() -> str:
    """Finds Git on the PATH. Left to itself, Windows would look first in the working directory, maybe the project."""
    import shutil

    for folder in filter(os.path.isabs, os.get_exec_path()):
        if found := shutil.which(os.path.join(folder, "git.exe" if os.name == "nt" else "git")):
            return found
    raise not_found("Git is not on the PATH. Install it, then run `unitycli bridge stop`.")
