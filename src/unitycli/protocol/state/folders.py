"""Makes the folders under Library/UnityCliBridge, where all of a project's state is kept."""

from pathlib import Path

from unitycli.protocol.location import STATE_FOLDER


def state_folder(root: Path) -> Path:
    """Returns the state folder, and makes it as needed: people delete `Library` at any time. Raises `OSError`."""
    folder = root / STATE_FOLDER
    own_folder(folder.parent)
    return own_folder(folder)


def own_folder(folder: Path) -> Path:
    """Makes a folder as needed. It refuses a symbolic link, with which a cloned project could redirect writes."""
    if folder.resolve() != folder.parent.resolve() / folder.name:  # `is_symlink` would miss a junction
        raise PermissionError(f"{folder} is a link, which is not followed; replace it by a folder")
    if not folder.is_dir():
        folder.mkdir(exist_ok=True)
    return folder


def rotating_folder(root: Path, name: str, pattern: str, kept: int) -> Path:
    """Returns a state folder, after deleting its oldest files so that it holds `kept` with one more.

    The names that match `pattern` must sort by age.
    """
    folder = own_folder(state_folder(root) / name)
    staying = kept - 1
    for old in sorted(folder.glob(pattern))[:-staying]:
        old.unlink(missing_ok=True)
    return folder
