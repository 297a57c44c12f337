"""Finds the project's version of Unity, and starts it."""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from unitycli.backends.live.process.editor_log import PROJECT_LOG
from unitycli.engine.settings import VERSION_FILE, version_in
from unitycli.errors import ToolError, not_found
from unitycli.protocol.state.folders import own_folder
from unitycli.storage import disk

if sys.platform == "win32":
    _HUB_FOLDER = Path(os.environ.get("PROGRAMFILES", r"C:\Program Files"), "Unity", "Hub", "Editor")
    _EXECUTABLE = Path("Editor", "Unity.exe")
    _DETACHED = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
elif sys.platform == "darwin":
    _HUB_FOLDER = Path("/Applications/Unity/Hub/Editor")
    _EXECUTABLE = Path("Unity.app", "Contents", "MacOS", "Unity")
    _DETACHED = 0
else:
    _HUB_FOLDER = Path("~/Unity/Hub/Editor")
    _EXECUTABLE = Path("Editor", "Unity")
    _DETACHED = 0


def project_version(root: Path) -> str | None:
    """Gives the project's Unity version, only if it has the form of one: it goes into the path of a program we run."""
    match = re.match(r"\d+\.\d+\.\w+", version_in(disk.head(str(root / VERSION_FILE), 4096)))
    return match[0] if match else None


def find_editor(root: Path) -> Path:
    """Gives the Unity program that `UNITY_EDITOR` names, or else the project's version in Unity Hub's folders."""
    if chosen := os.environ.get("UNITY_EDITOR"):
        if program := _program_at(chosen):
            return program
        raise not_found(f"UNITY_EDITOR is '{chosen}', and no Unity is there. Fix it, then run `unitycli bridge stop`.")
    version = project_version(root)
    if version is None:
        raise not_found("ProjectSettings/ProjectVersion.txt names no Unity version. Set UNITY_EDITOR to the program.")
    folders = _hub_folders()
    for folder in folders:
        # The Hub adds the processor to the name when a Mac has both builds.
        for name in (version, f"{version}-arm64", f"{version}-x86_64"):
            if (folder / name / _EXECUTABLE).is_file():
                return folder / name / _EXECUTABLE
    raise not_found(
        f"Unity {version} is not in {' or '.join(map(str, folders))}. Install it with Unity Hub, or set UNITY_EDITOR "
        "to the program and run `unitycli bridge stop`, so that a new bridge sees it.",
        version=version,
    )


def choose_editor(wanted: str | None) -> Path:
    """Gives a Unity for no project in particular: by its path or the start of its version, or else the newest."""
    wanted = wanted or os.environ.get("UNITY_EDITOR", "")
    if wanted and (program := _program_at(wanted)):
        return program.absolute()
    folders = _hub_folders()
    installed = {
        name: folder / name / _EXECUTABLE
        for folder in folders
        for name in disk.listing(str(folder))
        if (folder / name / _EXECUTABLE).is_file()
    }
    fitting = [name for name in installed if not wanted or re.match(rf"{re.escape(wanted)}(?!\d)", name)]
    if not fitting:
        raise not_found(
            f"No Unity {wanted and wanted + ' '}is in {' or '.join(map(str, folders))}. Installed there: "
            f"{', '.join(installed) or 'none'}. Install one with Unity Hub, or give the path of its program."
        )
    return installed[max(fitting, key=lambda name: [int(number) for number in re.findall(r"\d+", name)])]


def _program_at(path: str) -> Path | None:
    given = Path(path).expanduser()
    return next(filter(Path.is_file, (given, given / _EXECUTABLE, given / "Contents" / "MacOS" / "Unity")), None)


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


def _hub_folders() -> list[Path]:
    setting = user_config_path("UnityHub", appauthor=False, roaming=True) / "secondaryInstallPath.json"
    with suppress(OSError, msgspec.DecodeError):
        if chosen := msgspec.json.decode(setting.read_bytes(), type=str):
            return [Path(chosen), _HUB_FOLDER.expanduser()]
    return [_HUB_FOLDER.expanduser()]
