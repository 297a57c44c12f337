"""Turns an absolute path in the project into an asset path, since file managers and agents hand out absolute ones."""

import os
from pathlib import Path
from typing import Any

_LONGEST_PATH = 4096


def from_root(root: Path, value: Any) -> Any:
    """Gives a path, or each path of a list, from the project's root. Any other value stays, for the tool to judge."""
    if isinstance(value, list):
        return [from_root(root, item) for item in value]
    if not isinstance(value, str) or not os.path.isabs(value) or "\0" in value or len(value) > _LONGEST_PATH:
        return value
    path, real_root = Path(value), Path(os.path.realpath(root))
    is_network_share = path.drive.startswith("\\\\")
    if is_network_share and path.drive.casefold() not in (root.drive.casefold(), real_root.drive.casefold()):
        return value  # Windows would log in to that machine just to resolve it.
    for depth, name in enumerate(path.parts):
        # Only the root may be reached through a file-system link: the path guard must see those inside it.
        if name in ("Assets", "Packages") and Path(os.path.realpath(Path(*path.parts[:depth]))) == real_root:
            return "/".join(path.parts[depth:])
    return value
