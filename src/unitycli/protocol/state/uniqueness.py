"""The claim that makes a bridge its project's only one. It is no file, so deleting `Library` does not end it."""

import os
import sys
from collections.abc import Callable


def project_key(root: str) -> str:
    """Returns a short digest of the project's real path, for the names of its socket, pipe and mutex."""
    from hashlib import blake2b

    return blake2b(os.fsencode(os.path.normcase(os.path.realpath(root))), digest_size=6).hexdigest()


def claimed_folder(root: str) -> str:
    """Chooses the folder that the claim locks.

    It is not the root, which transactions lock, and not a symbolic link, whose target clones of a project may share.
    """
    folders = [os.path.join(root, name) for name in ("Packages", "ProjectSettings", "Assets")]
    return min(folders, key=os.path.islink)


def claim(root: str) -> Callable[[], object] | None:
    """Claims the project, and returns the function that ends the claim, or None if another process has it.

    The claim also ends with the process.
    """
    if sys.platform == "win32":
        from unitycli.system.windows import create_mutex, user_sid

        return create_mutex(f"Global\\unitycli-{user_sid()}-{project_key(root)}")
    import fcntl

    folder = os.open(claimed_folder(root), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(folder)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return lambda: os.close(folder)


def is_claimed(root: str) -> bool:
    """Whether a bridge is running or starting for the project."""
    try:
        release = claim(root)
    except FileNotFoundError:
        return False
    if release:
        release()
    return release is None
