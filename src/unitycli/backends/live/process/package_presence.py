"""Whether an Editor that has our package is running, connected or not."""

from pathlib import Path

from unitycli.backends.open_editor import is_running

PID_FILE = "editor.pid"
_CLOCK_SLACK = 5.0


def announced_pid(state_folder: Path) -> int | None:
    """The Editor writes its process id when the package loads. The file outlives a crash, and ids are reused."""
    path = state_folder / PID_FILE
    try:
        pid, written = int(path.read_bytes()), path.stat().st_mtime
    except (OSError, ValueError):
        return None
    return pid if is_running(pid, started_before=written + _CLOCK_SLACK) else None
