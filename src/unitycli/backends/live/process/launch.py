"""Starts the project's version of Unity."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from unitycli.backends.live.process.editor_log import PROJECT_LOG
from unitycli.errors import ToolError
from unitycli.protocol.state.folders import own_folder
from unitycli.storage.installed_editors import find_editor

if sys.platform == "win32":
    _DETACHED = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _DETACHED = 0


def start(root: Path, *, headless: bool) -> subprocess.Popen[bytes]:
    """Starts Unity on the project, detached from this process, with a new log in the project's Logs folder."""
    program, log = find_editor(root), root / PROJECT_LOG
    command = [str(program), "-projectPath", str(root), "-logFile", str(log)]
    if headless:
        has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        command.append("-batchmode")
        if not has_display:
            command.append("-nographics")
    try:
        own_folder(log.parent)
        log.unlink(missing_ok=True)
        null = subprocess.DEVNULL
        process = subprocess.Popen(
            command, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=_DETACHED
        )
    except OSError as error:
        raise ToolError("tool_execution_failed", f"Could not start {program}: {error}") from None
    # An Editor that has quit and is not reaped would still look like a process.
    threading.Thread(target=process.wait, name="unitycli-editor", daemon=True).start()
    return process
