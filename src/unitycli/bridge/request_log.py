"""Appends to bridge-log.tsv. A log that cannot be written never fails a call."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from unitycli.protocol.state import log_rows
from unitycli.protocol.state.folders import state_folder
from unitycli.protocol.state.log_rows import KEPT_ROWS, LOG_FILE
from unitycli.system.files import replace_file

# Trimming rewrites the file, so it waits until there is plenty to trim.
MAX_BYTES = 256 << 10
_APPEND = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


class RequestLog:
    """Numbers and writes the rows. The file is open only for each, or Windows could not delete `Library`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._path = root / LOG_FILE
        self._name = str(self._path)
        self._lock = threading.Lock()
        self._sequence = 0
        self._size = -1  # as we left it; if it differs, a call without a bridge has added rows

    def add(
        self, category: str, status: str, message: str, tool: str = "", request_id: str = "", /, **details: object
    ) -> None:
        with self._lock:
            try:
                self._append(log_rows.render(category, status, message, tool, request_id, details))
            except OSError:
                self._size = -1

    def _open(self) -> int:
        if self._size >= 0:
            try:
                return os.open(self._name, _APPEND, 0o600)
            except FileNotFoundError:
                pass
        state_folder(self._root)
        if self._path.is_symlink():
            self._path.unlink()
        return os.open(self._name, _APPEND, 0o600)

    def _append(self, row: bytes) -> None:
        file = self._open()
        try:
            size = os.lseek(file, 0, os.SEEK_END)
            line_break = b""
            if size != self._size:
                os.lseek(file, max(0, size - log_rows.MAX_ROW_BYTES), os.SEEK_SET)
                tail = os.read(file, log_rows.MAX_ROW_BYTES)
                self._sequence = log_rows.last_sequence(tail)
                if tail and not tail.endswith(b"\n"):  # a kill has cut the last row short
                    line_break = b"\n"
            self._sequence += 1
            self._size = size + os.write(file, b"%s%d\t%s\n" % (line_break, self._sequence, row))
        finally:
            os.close(file)
        if self._size > MAX_BYTES:
            with suppress(OSError):
                kept = b"".join(log_rows.tail(self._path).splitlines(keepends=True)[-KEPT_ROWS:])
                replace_file(self._path, kept, private=True)
                self._size = len(kept)
