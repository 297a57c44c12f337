"""Reads the JSON files of a project, which may be missing, malformed or saved with a BOM."""

from typing import Any

import msgspec


def json_object(data: bytes | None) -> dict[str, Any]:
    """Returns the members of a JSON file, or none if it is absent or malformed."""
    try:
        return msgspec.json.decode((data or b"").decode("utf-8-sig"), type=dict[str, Any])
    except (ValueError, RecursionError):
        return {}
