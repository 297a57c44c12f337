"""What every project's settings have in common."""

import re

from msgspec import Struct


class BuildScene(Struct, frozen=True):
    path: str
    enabled: bool


VERSION_FILE = "ProjectSettings/ProjectVersion.txt"
BUILT_IN_TAGS = ("Untagged", "Respawn", "Finish", "EditorOnly", "MainCamera", "Player", "GameController")


def version_in(project_version: bytes) -> str:
    match = re.search(rb"m_EditorVersion: *([!-~]+)", project_version)
    return match[1].decode() if match else ""
