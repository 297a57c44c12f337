"""The claim that makes a bridge its project's only one. It is no file, so deleting `Library` does not end it."""

import os
import sys
from collections.abc import Callable


def project_key(root: str) -> str:
    from hashlib import blake2b

    return blake2b(os.fsencode(os.path.normcase(os.path.realpath(root))), digest_size=6).hexdigest()


def claimed_folder(root: str) -> str:
    """Not the root, which transactions lock, and not a link, which clones of a project may share."""
    folders = [os.path.join(root, name) for name in ("Packages", "ProjectSettings", "Assets")]
    return min(folders, key=os.path.islink)


def claim(root: str) -> Callable[[], object] | None:
    """Gives what ends the claim, as the death of the process also does; None if another process has it."""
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
    try:
        release = claim(root)
    except FileNotFoundError:
        return False
    if release:
        release()
    return release is None
