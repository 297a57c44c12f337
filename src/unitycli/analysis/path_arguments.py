"""File names as people and Git hooks give them."""

import os
from collections.abc import Sequence
from pathlib import Path

from unitycli.analysis.own_files import SETTINGS
from unitycli.errors import not_found
from unitycli.project import Project
from unitycli.storage.layout import violation

_TOPS = ("assets", "packages", SETTINGS.lower())


def asset_path(project: Project, given: str) -> str | None:
    """From an asset path, an absolute one, or one from the root of the repository. None if it is no asset's."""
    text = given.strip().replace("\\", "/").removeprefix("./").rstrip("/")
    names = text.split("/")
    root = Path(os.path.realpath(project.root))
    if "\0" in text or ".." in names:
        raise violation(given, "has '..' or a control character in it. Give the path from the project's root.")
    if os.path.isabs(text):
        if not (full := Path(os.path.realpath(text))).is_relative_to(root):
            raise violation(given, "is outside the project.")
        names = list(full.relative_to(root).parts)
    elif names[0].lower() not in _TOPS:
        depth = next((depth for depth in range(len(names), 0, -1) if root.parts[-depth:] == tuple(names[:depth])), 0)
        names = names[depth:]
    if not names or names[0].lower() not in _TOPS:
        return None
    if names[0].lower() == SETTINGS.lower():
        return "/".join([SETTINGS, *names[1:]])
    if names[0].lower() == "packages" and len(names) == 2 and names[1].lower().endswith(".json"):
        return f"Packages/{names[1].lower()}"
    return project.assets.guard("/".join(names), write=False)


def named_paths(project: Project, given: Sequence[str]) -> list[str]:
    """A hook names every staged file, so those that are no assets are passed over; a name of nothing is an error."""
    paths = []
    for each in given:
        if each.strip() in (".", "./"):
            paths += ["Assets", "Packages", SETTINGS]
        elif (path := asset_path(project, each)) and (
            project.workspace.exists(path) or project.workspace.exists(path + ".meta")
        ):
            paths.append(path)
        elif path or not any(os.path.lexists(folder / each) for folder in (project.root, *project.root.parents)):
            raise not_found(f"There is no file '{each}'. Give its path from the project's root.", path=each)
    return paths
