"""What one compile leaves for the next. All of it may be deleted, and two compiles may share it without a lock."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from unitycli.protocol.state.folders import own_folder, state_folder
from unitycli.storage import disk
from unitycli.system.files import replace_file

_NOTES = "notes-v1.json"
_KEPT_SECONDS = 3600


class _Notes(Struct):
    root: str = ""
    digests: dict[str, tuple[disk.Stamp, str]] = {}
    build_time: int = 0
    setup: dict[str, str] = {}
    built_by_unity: dict[str, str] = {}  # by assembly: the fingerprint of the inputs that Unity's outputs come from


class Memory:
    """The notes, and a folder for each assembly that we compiled, named by the fingerprint of its inputs."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self.folder = own_folder(state_folder(root) / "compile")
        self._stored = disk.read(str(self.folder / _NOTES)) or b""
        self._notes = _Notes(self._root)
        with suppress(msgspec.DecodeError):
            notes = msgspec.json.decode(self._stored, type=_Notes)
            self._notes = notes if notes.root == self._root else self._notes
        self.built_by_unity = self._notes.built_by_unity
        self._asked: set[str] = set()
        self._used = {_NOTES}

    def digest(self, path: str) -> str | None:
        """Gives the SHA-256 of a file as it is now, or None if there is no such file."""
        absolute = disk.native(os.path.normpath(os.path.join(self._root, path)))
        stamp = disk.stamp(absolute)
        if stamp is None or not stamp.is_file:
            return None
        self._asked.add(path)
        known_stamp, digest = self._notes.digests.get(path, (None, ""))
        if stamp != known_stamp:
            is_settled = stamp.is_settled()
            with open(absolute, "rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            if is_settled:
                self._notes.digests[path] = stamp, digest
        return digest

    def setup(self, build_time: int) -> dict[str, str] | None:
        """Gives the digests of the files that set up Unity's build of this time, if they were noted."""
        return self._notes.setup if self._notes.build_time == build_time else None

    def note_setup(self, build_time: int, digests: dict[str, str]) -> None:
        self._notes.build_time, self._notes.setup = build_time, digests

    def outputs(self, fingerprint: str) -> Path:
        """Names the folder for what these inputs compile to, and keeps it from being cleared away."""
        self._used.add(fingerprint)
        return self.folder / fingerprint

    def save(self) -> None:
        """Writes the notes, and clears away old outputs that this compile had no use for."""
        self._notes.digests = {path: known for path, known in self._notes.digests.items() if path in self._asked}
        if (encoded := msgspec.json.encode(self._notes)) != self._stored:
            replace_file(self.folder / _NOTES, encoded)
        for entry in self.folder.iterdir():
            with suppress(OSError):
                if entry.name not in self._used and time.time() - entry.lstat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(entry)
