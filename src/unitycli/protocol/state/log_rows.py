"""The format of bridge-log.tsv: nine columns, of which the last six are Base64."""

import os
import time
from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.messages import timestamp

LOG_FILE = os.path.join(STATE_FOLDER, "bridge-log.tsv")
KEPT_ROWS = 100
_MAX_TEXT_BYTES = 300
MAX_ROW_BYTES = 2_560

_TEXT_COLUMNS = ("category", "message", "tool", "requestId", "status", "details")
_UNIX_EPOCH_TICKS = 621_355_968_000_000_000
_LOG_TYPES = {"error": 0, "failed": 0, "pending": 2, "running": 2}  # Unity's LogType; 3 is a plain message


def render(
    category: str, status: str, message: str, tool: str, request_id: str, details: Mapping[str, object]
) -> bytes:
    """Writes a row, without its sequence number."""
    items = " · ".join([f"{name}={value}" for name, value in details.items()])
    texts = [
        b2a_base64(text.encode(errors="replace")[:_MAX_TEXT_BYTES], newline=False) or b"_"
        for text in (category, message, tool, request_id, status, items)
    ]
    return b"%d\t%d\t%s" % (time.time_ns() // 100 + _UNIX_EPOCH_TICKS, _LOG_TYPES.get(status, 3), b"\t".join(texts))


def tail(path: Path) -> bytes:
    """Reads the end of the log, far enough back to hold the kept rows."""
    with path.open("rb") as file:
        start = path.stat().st_size - (KEPT_ROWS + 1) * MAX_ROW_BYTES
        if start > 0:
            file.seek(start)
            file.readline()  # the rest of a row that was cut
        return file.read()


def last_sequence(text: bytes) -> int:
    """Returns the number of the last well-formed row, or 0."""
    for line in reversed(text.splitlines()):
        if row := _parse(line):
            return int(row["sequence"])
    return 0


def read(root: Path) -> list[dict[str, Any]]:
    """Reads the last rows, oldest first. Malformed ones are skipped."""
    path = root / LOG_FILE
    if not path.is_file():
        return []
    rows = map(_parse, tail(path).splitlines())
    return [row for row in rows if row][-KEPT_ROWS:]


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        sequence, ticks, _, *texts = line.split(b"\t")
        columns = {
            name: "" if text == b"_" else a2b_base64(text, strict_mode=True).decode(errors="replace")
            for name, text in zip(_TEXT_COLUMNS, texts, strict=True)
        }
        return {"sequence": int(sequence), "time": timestamp((int(ticks) - _UNIX_EPOCH_TICKS) / 1e7), **columns}
    except (ValueError, OverflowError, OSError):
        return None
