"""Makes the folders under Library/UnityCliBridge, where all of a project's state is kept."""

from pathlib import Path

from unitycli.protocol.location import STATE_FOLDER


def state_folder(root: Path) -> Path:
    """Made as needed, because people delete `Library` at any time. Raises `OSError`."""
    folder = root / STATE_FOLDER
    own_folder(folder.parent)
    return own_folder(folder)


def own_folder(folder: Path) -> Path:
    """A link that came with a cloned project must not lead our writes elsewhere."""
    if folder.resolve() != folder.parent.resolve() / folder.name:  # `is_symlink` would miss a junction
        raise PermissionError(f"{folder} is a link, which is not followed; replace it by a folder")
    if not folder.is_dir():
        folder.mkdir(exist_ok=True)
    return folder


def rotating_folder(root: Path, name: str, pattern: str, kept: int) -> Path:
    """A state folder with room for one more of `kept` files, whose names must sort by age."""
    folder = own_folder(state_folder(root) / name)
    for old in sorted(folder.glob(pattern))[: 1 - kept]:
        old.unlink(missing_ok=True)
    return folder
