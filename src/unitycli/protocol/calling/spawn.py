"""Starts a bridge as a process that outlives its starter."""

import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from unitycli.system.installation import own_command

_LOST_THE_RACE = 0


class Spawned:
    """A bridge process that was just started. If it cannot listen, `failure` comes to hold the reason."""

    def __init__(self, root: Path) -> None:
        self.ended = False
        self.failure = ""
        self._process = _detached([*own_command("unitycli.app.daemon"), str(root)])
        threading.Thread(target=self._reap, daemon=True).start()

    def _reap(self) -> None:
        # The bridge lets go of its error stream once it listens, so what is read here is why it could not.
        assert self._process.stderr
        with self._process.stderr as stream:
            lines = stream.read().decode(errors="replace").strip().splitlines()
        if self._process.wait() != _LOST_THE_RACE and lines:
            self.failure = lines[-1]
        self.ended = True


def _detached(command: list[str]) -> "subprocess.Popen[bytes]":
    # A working directory inside the project would keep Windows from moving or deleting it.
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    options |= {"cwd": Path(sys.executable).anchor, "bufsize": 0}
    if sys.platform != "win32":
        return subprocess.Popen(command, start_new_session=True, **options)
    # With DETACHED_PROCESS, the python.exe of a virtual environment would open a console for the real one.
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
    except PermissionError:
        return subprocess.Popen(command, creationflags=flags, **options)
