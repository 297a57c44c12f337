"""Keeps a write from running twice when no single commit can record it.

A back end keeps the outcome of a one-transaction write in the commit itself. A call that cannot be rolled back, or
that commits more than once, is entered here before its first effect, and gets its response when it ends.
"""

from _blake2 import blake2b  # what `hashlib` gives, without loading OpenSSL
from contextlib import suppress
from pathlib import Path

import msgspec

from unitycli.port import Outcome
from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.state.folders import own_folder, state_folder
from unitycli.system.files import replace_file

MAX_ENTRIES = 500
_FOLDER = "calls-v1"


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


class Ledger:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = str(root / STATE_FOLDER / _FOLDER)
        self._writes = 0

    def get(self, request_id: str) -> Outcome | None:
        try:
            with open(f"{self._folder}/{digest(request_id.encode())}", "rb") as file:
                return msgspec.json.decode(file.read(), type=Outcome)
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, request_id: str, outcome: Outcome) -> None:
        folder = own_folder(state_folder(self._root) / _FOLDER)
        replace_file(folder / digest(request_id.encode()), msgspec.json.encode(outcome), private=True)
        if self._writes % 100 == 0:
            with suppress(OSError):
                for path in sorted(folder.iterdir(), key=lambda path: path.lstat().st_mtime_ns)[:-MAX_ENTRIES]:
                    path.unlink()
        self._writes += 1

    def forget(self, request_id: str) -> None:
        Path(self._folder, digest(request_id.encode())).unlink(missing_ok=True)
