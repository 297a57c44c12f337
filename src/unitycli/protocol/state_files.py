"""Writes the bridge's own small files."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from unitycli.protocol.location import STATE_FOLDER

_Result = TypeVar("_Result")
_SHARING_PATIENCE_SECONDS = 2.0
# ERROR_DIR_NOT_EMPTY (while a deleted file in it is open), ERROR_DELETE_PENDING and ERROR_USER_MAPPED_FILE.
_PASSING_ERRORS = (145, 303, 1224)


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


def replace_file(
    path: Path, data: bytes, *, private: bool = False, patience: float = _SHARING_PATIENCE_SECONDS
) -> None:
    """A reader sees the old content or the new. A link at `path` is replaced, not followed."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=_create_private if private else None) as file:
            file.write(data)
        patiently(lambda: os.replace(draft, path), patience)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def _create_private(name: str | Path, flags: int) -> int:
    if sys.platform == "win32":
        from unitycli.protocol.windows import create_private_file

        return create_private_file(str(name))
    return os.open(name, flags, 0o600)


def patiently(operation: Callable[[], _Result], seconds: float = _SHARING_PATIENCE_SECONDS) -> _Result:
    """Windows refuses to use a file that is open elsewhere, even once deleted. Scanners and IDEs let go soon."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return operation()
        except OSError as error:
            may_pass = isinstance(error, PermissionError) or getattr(error, "winerror", 0) in _PASSING_ERRORS
            if sys.platform != "win32" or not may_pass or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
