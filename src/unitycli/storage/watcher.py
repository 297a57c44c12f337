"""Asks Linux which names in a set of folders have changed.

inotify queues an event before the change that caused it returns, so an empty queue proves that nothing has changed.
The libraries that wrap it deliver events through a thread, some time later, and cannot give that proof.
"""

import ctypes
import os
import struct
import sys

_MODIFY, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE, _OVERFLOW = 0x2, 0x40, 0x80, 0x100, 0x200, 0x4000
_ATTRIBUTES, _IGNORED = 0x4, 0x8000
_EVENT = struct.Struct("iIII")
# ext, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS, bcachefs. A share or a VM's mount does not report its host's writes.
_LOCAL_FILE_SYSTEMS = {0xEF53, 0x58465342, 0x9123683E, 0x1021994, 0x794C7630, 0x2FC12FC1, 0xF2F52010, 0xCA451A4E}


class Watcher:
    """One inotify instance, and the folders that it watches."""

    _libc: ctypes.CDLL
    _status: "ctypes.Array[ctypes.c_char]"

    def __init__(self) -> None:
        """Raises `OSError` where there is no inotify."""
        self._descriptor = -1
        if sys.platform != "linux":
            raise OSError("inotify is Linux's")
        self._libc = ctypes.CDLL(None)
        self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._descriptor < 0:
            raise OSError("no inotify instance is left")
        self._folders: dict[int, str] = {}
        self._status = ctypes.create_string_buffer(256)

    def watch(self, path: str, folder: str) -> bool:
        """Reports the changes in `path` under the name `folder` from now on. False if that cannot be promised."""
        encoded = os.fsencode(path)
        if self._libc.statfs(encoded, self._status):
            return False
        if ctypes.c_ulong.from_buffer(self._status).value & 0xFFFFFFFF not in _LOCAL_FILE_SYSTEMS:
            return False
        mask = _MODIFY | _ATTRIBUTES | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE
        handle: int = self._libc.inotify_add_watch(self._descriptor, encoded, mask)
        if handle >= 0:
            self._folders[handle] = folder
        return handle >= 0

    def changes(self) -> set[tuple[str, str]] | None:
        """Returns the folder and name of each change since the last call, or None if events were lost.

        The name is empty if the folder itself is gone, or has other permissions.
        """
        found: set[tuple[str, str]] = set()
        while True:
            try:
                events = os.read(self._descriptor, 2**16)
            except BlockingIOError:
                return found
            position = 0
            while position < len(events):
                handle, mask, _, size = _EVENT.unpack_from(events, position)
                position += _EVENT.size + size
                if mask & _OVERFLOW:
                    return None
                folder = self._folders.get(handle)
                if mask & _IGNORED:  # the watch has ended
                    self._folders.pop(handle, None)
                if folder:
                    found.add((folder, os.fsdecode(events[position - size : position].rstrip(b"\0"))))

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    __del__ = close
