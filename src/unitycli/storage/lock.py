"""Lets one call at a time work on a project's files, across processes. The system frees it if its holder dies."""

import os
import sys
import time

from unitycli.errors import EditorBusy
from unitycli.storage.layout import Layout

_PATIENCE_SECONDS = 1.0

if sys.platform == "win32":
    import msvcrt
    from contextlib import suppress
    from functools import partial

    from unitycli.errors import ToolError
    from unitycli.storage import disk
    from unitycli.system.files import patiently

    def _open(layout: Layout, writes: bool) -> int | None:
        """Windows cannot lock a folder, but will not let an open file be deleted either."""
        try:
            path = os.path.join(layout.state_folder("locks"), "files")
            if disk.is_link(path):
                disk.remove(path)
            opening = partial(os.open, path, os.O_RDWR | os.O_CREAT)
            return patiently(opening) if writes else opening()
        except (OSError, ToolError):
            if writes:
                raise
            return None  # where we cannot write, there is no writer to wait for

    def _take(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:  # for a lock that is held, Wine sets no error number at all
            return False
        return True

    def _close(descriptor: int) -> None:
        """Windows takes its time over a lock whose file is merely closed."""
        with suppress(OSError):
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        os.close(descriptor)

else:
    import fcntl

    _close = os.close

    def _open(layout: Layout, writes: bool) -> int | None:
        """The root folder itself: a lock file would stop excluding anyone once `Library` is deleted."""
        return os.open(layout.root, os.O_RDONLY)

    def _take(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


class ProjectLock:
    """Takes the lock, or raises `EditorBusy` after a second. Reads hold it too, so that none sees half of a commit."""

    def __init__(self, layout: Layout, *, writes: bool) -> None:
        self._descriptor = _open(layout, writes)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        try:
            while self._descriptor is not None and not _take(self._descriptor):
                if time.monotonic() > deadline:
                    raise EditorBusy("Another unitycli process is working on this project's files.")
                time.sleep(0.002)
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        if self._descriptor is not None:
            _close(self._descriptor)
            self._descriptor = None
