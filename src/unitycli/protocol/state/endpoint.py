"""endpoint.json, which tells clients where a project's bridge listens."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from unitycli.protocol.location import ENDPOINT_FILE

_MAX_BYTES = 64 * 1024


class Endpoint(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    protocol_version: str = ""
    transport: str = ""
    pipe_name: str
    pid: int
    instance_id: str = ""
    generation: int = 1
    token: str
    started_at: str = ""
    # The .NET implementation writes neither of these.
    version: str = ""
    project_path: str = ""

    def serves(self, root: Path) -> bool:
        """Whether this is the bridge of `root`. It is not if the file came along when a project was copied."""
        try:
            return os.path.samefile(self.project_path, root)
        except (OSError, ValueError):
            return False


def read_endpoint(root: Path) -> Endpoint | None:
    """Reads the project's endpoint file. It returns None if that is missing or damaged."""
    path = root / ENDPOINT_FILE
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and path.stat().st_size <= _MAX_BYTES:
            return msgspec.json.decode(path.read_bytes().decode("utf-8-sig"), type=Endpoint)
    return None
