"""Finds the folders for what is kept for the user, outside any project."""

import os
import sys
from pathlib import Path

# For each sort of folder, the variable that names it and its usual place. Most calls without a bridge look for
# packages in both, and importing `platformdirs` would take seven times as long as that search.
if sys.platform == "win32":
    _CACHES, _APP_DATA = ("LOCALAPPDATA", "~/AppData/Local"), ("APPDATA", "~/AppData/Roaming")
elif sys.platform == "darwin":
    _CACHES, _APP_DATA = ("", "~/Library/Caches"), ("", "~/Library/Application Support")
else:
    _CACHES, _APP_DATA = ("XDG_CACHE_HOME", "~/.cache"), ("XDG_CONFIG_HOME", "~/.config")


def _folder(variable: str, usual: str) -> Path:
    named = os.environ.get(variable, "") if variable else ""
    return Path(named if os.path.isabs(named) else os.path.expanduser(usual))


def app_data_folder() -> Path:
    """Gives the folder in which other programs, such as Unity Hub, keep their settings."""
    return _folder(*_APP_DATA)


def config_folder() -> Path:
    if home := os.environ.get("UNITYCLI_HOME"):
        return Path(home)
    from platformdirs import user_config_path

    return user_config_path("unitycli", appauthor=False)


def cache_folder() -> Path:
    """Gives the folder for what can be downloaded again."""
    if home := os.environ.get("UNITYCLI_HOME"):
        return Path(home, "cache")
    # On Windows the folder above holds our settings too.
    return _folder(*_CACHES) / ("unitycli/Cache" if sys.platform == "win32" else "unitycli")
