"""Finds out whether an Editor that has our package is running, connected or not."""

from pathlib import Path

from unitycli.backends.open_editor import is_running

PID_FILE = "editor.pid"
_CLOCK_SLACK = 5.0


def announced_pid(state_folder: Path) -> int | None:
    """Gives the process id that the Editor wrote when the package loaded, if that Editor still runs.

    The file outlives a crash and ids are reused, so the process must be older than the file.
    """
    path = state_folder / PID_FILE
    try:
        pid, written = int(path.read_bytes()), path.stat().st_mtime
    except (OSError, ValueError):
        return None
    return pid if is_running(pid, started_before=written + _CLOCK_SLACK) else None
