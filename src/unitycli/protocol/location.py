"""Finds a project, and the folder that holds its bridge's state."""

import os

STATE_FOLDER = os.path.join("Library", "UnityCliBridge")
ENDPOINT_FILE = os.path.join(STATE_FOLDER, "endpoint.json")
# While this file exists, the Editor does not start a bridge.
STOPPED_FILE = os.path.join(STATE_FOLDER, "stopped")
# Set for what the Editor runs unasked, which may be on its way already when the bridge is stopped.
UNLESS_STOPPED = "UNITYCLI_UNLESS_STOPPED"


def is_project(folder: str) -> bool:
    return all(os.path.isdir(os.path.join(folder, name)) for name in ("Assets", "Packages", "ProjectSettings"))


def find_project(start: str) -> str | None:
    """Finds the project that holds a file or folder. A path that does not exist is in none: it may be a typo."""
    if not os.path.exists(start):
        return None
    folder = os.path.abspath(start)
    while not is_project(folder):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder
