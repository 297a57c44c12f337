"""Gets a package out of a Git repository as a tar file. Nothing is checked out, so no hook or filter runs."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from threading import Event
from urllib.parse import unquote

import psutil

from unitycli.downloads.background import failure, stop_if
from unitycli.errors import ToolError
from unitycli.storage.package_origins import Origin, without_secrets

MAX_REPOSITORY_BYTES = 4 * 2**30
_POLL_SECONDS = 0.1
_PROGRAM = "git.exe" if os.name == "nt" else "git"
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "60",
}
# Git sets these for a hook, from which we may have been started.
_OTHER_REPOSITORY = re.compile(r"GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|SHALLOW_FILE|\w*OBJECT_DIRECTOR\w+)")
_SETTINGS = (f"core.hooksPath={os.devnull}", "gc.auto=0", "maintenance.auto=false", "fetch.unpackLimit=1")
# This outranks the repository's own .gitattributes, which could leave files out or start a filter such as LFS.
_AS_STORED = "* -export-ignore -export-subst -filter -text -eol -ident -working-tree-encoding\n"


class _GitFailed(ToolError):
    """Git ran to its end, and reported an error."""


def export(origin: Origin, draft: str, cancelled: Event) -> Path:
    """Fetches the locked commit, or else the URL's revision, into the folder `draft`, and gives the package's tar."""
    url, folder, revision = _parts(origin.address)
    if origin.version and not re.fullmatch(r"[0-9a-f]{40}", origin.version):
        raise failure("Its hash in packages-lock.json is not that of a commit.")
    wanted = origin.version or revision or "HEAD"
    work = Path(draft.removeprefix("\\\\?\\"), "git")
    git = _Git(work, cancelled)
    git.run("init", "--quiet", "--bare", "--template=")
    (work / "repository" / "info").mkdir(exist_ok=True)
    (work / "repository" / "info" / "attributes").write_text(_AS_STORED, "ascii")
    fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
    try:
        git.run(*fetch, "--depth=1", "--", url, wanted)
        commit = origin.version or "FETCH_HEAD"
    except _GitFailed:
        # Not every server gives out a commit by its hash, and none by the start of one.
        git.run(*fetch, "--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
        commit = wanted
    try:
        git.run("archive", "--format=tar", "--prefix=package/", "--output=package.tar", f"{commit}:{folder}")
    except _GitFailed:
        what = f"folder '{folder}' at {wanted}" if folder else f"revision {wanted}"
        raise failure(f"{without_secrets(url)} has no {what}.") from None
    return work / "package.tar"


def _parts(address: str) -> tuple[str, str, str]:
    """Splits Unity's `URL?path=folder#revision`."""
    rest, _, revision = address.removeprefix("git+").partition("#")
    url, _, folder = rest.partition("?path=")
    revision, folder = unquote(revision), unquote(folder).strip("/").removeprefix("./")
    if not re.fullmatch(r"(\w[\w./+@-]*)?", revision) or ".." in folder.split("/") or not folder.isprintable():
        raise failure("Its URL has a revision or a path that no repository can have.")
    # Windows would sign in to the host of a share.
    if url.startswith("file:") and not re.match(r"file://(localhost)?/(?![/\\])", unquote(url)):
        raise failure("A repository on a network share is not read. Give an https or ssh URL.")
    return url, folder, revision


class _Git:
    """Runs Git on a bare repository of its own, with the user's credentials and proxies but never a prompt."""

    def __init__(self, work: Path, cancelled: Event) -> None:
        self._work, self._cancelled = work, cancelled
        # Windows would also look in the working directory, which may be the project.
        folders = filter(os.path.isabs, os.get_exec_path())
        program = next(filter(None, (shutil.which(os.path.join(each, _PROGRAM)) for each in folders)), None)
        if program is None:
            raise failure("It is in a Git repository, and `git` is not on the PATH.")
        self._command = [program, *(word for setting in _SETTINGS for word in ("-c", setting))]
        inherited = {name: value for name, value in os.environ.items() if not _OTHER_REPOSITORY.fullmatch(name)}
        self._environment = inherited | _ENVIRONMENT | {"GIT_DIR": str(work / "repository")}
        work.mkdir()

    def run(self, *words: str) -> None:
        with open(self._work / "errors.txt", "w+b") as errors:
            process = subprocess.Popen(
                [*self._command, *words],
                cwd=self._work,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,  # so that ssh finds no terminal to ask on
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            try:
                self._watch(process)
            finally:
                _end(process)
            if process.returncode:
                errors.seek(0)
                said = " ".join(without_secrets(errors.read(4096).decode(errors="replace")).split())
                raise _GitFailed("tool_execution_failed", f"Git failed: {said[:300]}")

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            stop_if(self._cancelled)
            with suppress(FileNotFoundError):  # Git renames its files as it goes.
                if sum(path.stat().st_size for path in self._work.rglob("*")) > MAX_REPOSITORY_BYTES:
                    raise failure(f"Its repository is larger than the limit of {MAX_REPOSITORY_BYTES // 2**30} GB.")


def _end(process: subprocess.Popen[bytes]) -> None:
    """Ends Git, if it still runs, with the helpers that it has started."""
    if process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()
        process.wait()
