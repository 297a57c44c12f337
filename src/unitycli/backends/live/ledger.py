"""The writes that were sent to an Editor, kept on disk so that a repeated request id never runs twice.

An entry is written before its commit is sent. If the bridge dies in between, the Editor's receipts settle it.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.state.folders import state_folder
from unitycli.system.files import replace_file

CAPACITY = 2000
_MAX_BYTES = 16 * 1024 * 1024
_FILE = "live-writes.v1.jsonl"


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """True if the Editor of `session` holds `receipt`; once that Editor is gone, only if it is `saved`."""

    request_id: str
    fingerprint: str
    session: str
    receipt: str
    response: dict[str, Any]
    saved: bool = False


class Ledger:
    """One line of JSON for each entry; the last one for an id counts. Only the bridge writes it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._path: Path | None = None
        self._lines: dict[str, bytes] | None = None

    def get(self, request_id: str) -> Entry | None:
        line = self._loaded().get(request_id)
        return None if line is None else msgspec.json.decode(line, type=Entry)

    def put(self, entry: Entry) -> None:
        line = msgspec.json.encode(entry)
        _remember(self._loaded(), entry.request_id, line)
        path = self._checked_path()
        with path.open("ab") as file:
            # The break comes first, so that a line cut short by a kill cannot spoil the next.
            file.write(b"\n" + line)
            full = file.tell() > _MAX_BYTES
        if full:
            self._compact(path)

    def _checked_path(self) -> Path:
        """Looking for links takes longer than the rest of a commit, so it is done again only if the file has gone."""
        if self._path is None or not self._path.exists():
            self._path = state_folder(self._root) / _FILE
            if self._path.is_symlink():
                self._path.unlink()
        return self._path

    def _loaded(self) -> dict[str, bytes]:
        if self._lines is None:
            self._lines = {}
            path = self._root / STATE_FOLDER / _FILE
            for line in path.read_bytes().splitlines() if path.is_file() else ():
                with suppress(msgspec.DecodeError):
                    _remember(self._lines, msgspec.json.decode(line, type=Entry).request_id, line)
        return self._lines

    def _compact(self, path: Path) -> None:
        lines = self._loaded()
        size = sum(map(len, lines.values()))
        while size > _MAX_BYTES // 2 and len(lines) > 1:
            size -= len(lines.pop(next(iter(lines))))
        replace_file(path, b"\n".join(lines.values()))


def _remember(lines: dict[str, bytes], request_id: str, line: bytes) -> None:
    lines.pop(request_id, None)
    lines[request_id] = line
    if len(lines) > CAPACITY:
        del lines[next(iter(lines))]
