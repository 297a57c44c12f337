"""Unpacks a package's tarball as plain read-only files, whatever the tarball holds."""

import os
import shutil
import stat
import sys
import tarfile
import zlib
from contextlib import suppress
from gzip import BadGzipFile
from io import BufferedIOBase
from threading import Event, Lock
from typing import IO, cast

from unitycli.downloads.background import failure, stop_if
from unitycli.formats.lazy_regex import lazy_regex

MAX_PACKAGE_BYTES = 8 * 2**30
MAX_RESTORE_BYTES = 32 * 2**30
MOST_ENTRIES = 200_000
_MAX_HEADER_BYTES = 2**17
_MOST_LEVELS = 64
_NO_NAME_ON_WINDOWS = lazy_regex(r'(?is).*[<>:"|?*\x00-\x1f].*|.*[. ]|(con|prn|aux|nul|(com|lpt)[0-9]) *(\..*)?')


class Budget:
    """How much one restore may still unpack, over all its packages and threads."""

    def __init__(self) -> None:
        self._left, self._lock = MAX_RESTORE_BYTES, Lock()

    def spend(self, size: int) -> None:
        with self._lock:
            self._left -= size
            if self._left < 0:
                raise failure(f"The packages together unpack to more than {MAX_RESTORE_BYTES // 2**30} GB.")


class _Rationed:
    """A stream that gives only `allowed` more bytes. `tarfile` would read a header of any length into memory."""

    def __init__(self, stream: BufferedIOBase, cancelled: Event) -> None:
        self._stream, self._cancelled = stream, cancelled
        self.seek, self.tell = stream.seek, stream.tell
        self.allowed = _MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        stop_if(self._cancelled)
        self.allowed -= size
        if size < 0 or self.allowed < 0:
            raise tarfile.ReadError("a header is too long")
        return self._stream.read(size)


def unpack(tar: BufferedIOBase, folder: str, budget: Budget, cancelled: Event) -> list[str]:
    """Writes what is in the one top folder of an uncompressed tar to `folder`. Gives the entries that it left out.

    Those are links, devices, and names that this system cannot have. Names that start with a dot, which Unity
    ignores, are left out without a word.
    """
    stream = _Rationed(tar, cancelled)
    left_out: list[str] = []
    size = 0
    try:
        with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:") as archive:
            for count, entry in enumerate(iter(archive.next, None), 1):
                archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
                size += entry.size
                if entry.size < 0 or size > MAX_PACKAGE_BYTES or count > MOST_ENTRIES:
                    limits = f"{MAX_PACKAGE_BYTES // 2**30} GB or {MOST_ENTRIES} files"
                    raise failure(f"It unpacks to more than {limits}.")
                budget.spend(entry.size)
                stream.allowed = entry.size
                if not _write(archive, entry, folder):
                    left_out.append(entry.name[:200])
                stream.allowed = _MAX_HEADER_BYTES
    except (tarfile.TarError, BadGzipFile, EOFError, zlib.error, RecursionError, ValueError) as error:
        raise failure(f"Its tarball is damaged: {error}") from None
    return left_out


def _write(archive: tarfile.TarFile, entry: tarfile.TarInfo, folder: str) -> bool:
    spelt = entry.name.replace("\\", "/")
    names = [name for name in spelt.split("/") if name not in ("", ".")]
    if spelt.startswith("/") or ".." in names or len(names) > _MOST_LEVELS:
        raise failure(f"Its tarball has the path {entry.name[:200]!r}, which is too deep or leads out of the package.")
    names = names[1:]
    if not names or any(name.startswith(".") for name in names):
        return True
    if sys.platform == "win32" and any(map(_NO_NAME_ON_WINDOWS.fullmatch, names)):
        return False
    path = os.path.join(folder, *names)
    if entry.isdir():
        os.makedirs(path, exist_ok=True)
        return True
    content = archive.extractfile(entry) if entry.isreg() and not entry.issparse() else None
    if content is None:
        return False
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if os.path.isfile(path):  # A later entry replaces an earlier one.
        os.chmod(path, stat.S_IWRITE)
    with open(path, "wb") as file:
        shutil.copyfileobj(content, file)
    os.chmod(path, 0o444)
    return True


def delete(folder: str) -> None:
    """Deletes a folder of ours as far as it can. Windows deletes no file that is read-only."""
    if sys.platform == "win32":
        for parent, _, names in os.walk(folder):
            for name in names:
                with suppress(OSError):
                    os.chmod(os.path.join(parent, name), stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)
