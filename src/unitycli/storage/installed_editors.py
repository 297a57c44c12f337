"""Finds the Unity Editors that are installed on this machine."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from unitycli.engine.settings import VERSION_FILE, version_in
from unitycli.errors import not_found
from unitycli.storage import disk
from unitycli.system.user_config import app_data_folder

if sys.platform == "win32":
    _HUB_FOLDER = Path(os.environ.get("PROGRAMFILES", r"C:\Program Files"), "Unity", "Hub", "Editor")
    _EXECUTABLE = Path("Editor", "Unity.exe")
elif sys.platform == "darwin":
    _HUB_FOLDER = Path("/Applications/Unity/Hub/Editor")
    _EXECUTABLE = Path("Unity.app", "Contents", "MacOS", "Unity")
else:
    _HUB_FOLDER = Path("~/Unity/Hub/Editor")
    _EXECUTABLE = Path("Editor", "Unity")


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
    folders = hub_folders()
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
    folders = hub_folders()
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


def contents_folder(program: Path) -> Path:
    """Gives the folder of an Editor's own data, such as its compiler and its packages."""
    folder = program.resolve().parent
    return folder.parent if folder.name == "MacOS" else folder / "Data"


def hub_folders() -> list[Path]:
    setting = app_data_folder() / "UnityHub" / "secondaryInstallPath.json"
    with suppress(OSError, msgspec.DecodeError):
        if chosen := msgspec.json.decode(setting.read_bytes(), type=str):
            return [Path(chosen), _HUB_FOLDER.expanduser()]
    return [_HUB_FOLDER.expanduser()]
