"""Finds the folders for what is kept for the user, outside any project."""

import os
from pathlib import Path


def config_folder() -> Path:
    if home := os.environ.get("UNITYCLI_HOME"):
        return Path(home)
    from platformdirs import user_config_path

    return user_config_path("unitycli", appauthor=False)


def cache_folder() -> Path:
    """Gives the folder for what can be downloaded again."""
    if home := os.environ.get("UNITYCLI_HOME"):
        return Path(home, "cache")
    from platformdirs import user_cache_path

    return user_cache_path("unitycli", appauthor=False)
