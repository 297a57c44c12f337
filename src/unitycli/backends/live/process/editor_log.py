"""Reads compile errors from the Editor's log, for when the Editor is closed or in Safe Mode."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

PROJECT_LOG = Path("Logs", "Editor.log")

_HEAD_BYTES = 64 * 1024
_TAIL_BYTES = 8 * 1024 * 1024
_BUILD_END = re.compile(r"\*\*\* Tundra build (success|failed)")
_ERROR = re.compile(r"^(?:.+\(\d+,\d+\): )?error [A-Z]+\d+: .*\S", re.MULTILINE)


def compile_errors(root: Path) -> list[str] | None:
    """Gives the errors of the latest compile in the project's newest log, or None if no log is this project's."""
    logs = []
    for path in (root / PROJECT_LOG, _shared_log()):
        with suppress(OSError), path.open("rb") as file:
            if path.is_relative_to(root) or _is_of(root, file.read(_HEAD_BYTES).decode(errors="replace")):
                facts = os.fstat(file.fileno())
                file.seek(max(0, facts.st_size - _TAIL_BYTES))
                logs.append((facts.st_mtime, file.read().decode(errors="replace")))
    if not logs:
        return None
    _, newest = max(logs)
    return _latest_errors(newest)


def _shared_log() -> Path:
    """Gives the log of whichever project was opened last without a log of its own."""
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA", ""), "Unity", "Editor", "Editor.log")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Logs" / "Unity" / "Editor.log"
    return Path.home() / ".config" / "unity3d" / "Editor.log"


def _is_of(root: Path, head: str) -> bool:
    """Tells whether the start of a log names this project."""
    lines = head.replace("\\", "/").casefold().splitlines()
    path = root.as_posix().casefold()
    return any(line.rstrip("/ ") == path or line.rstrip("/ ").endswith(f": {path}") for line in lines)


def _latest_errors(log: str) -> list[str]:
    """Finds the last compile's errors. They come before its last line, and in most versions again after it."""
    *earlier, after = _BUILD_END.split(log)
    if not earlier:
        return list(dict.fromkeys(_ERROR.findall(after)))
    before, verdict = earlier[-2:]
    if verdict == "success":
        return []
    errors = _ERROR.findall(after) or _ERROR.findall(before)
    if not errors:
        return ["Scripts have compiler errors that name no line. Look for 'Tundra build failed' in the Editor's log."]
    return list(dict.fromkeys(errors))
