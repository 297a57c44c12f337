"""The project's list of enabled tools. Only the command line and the Editor window change it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from unitycli.errors import ToolError
from unitycli.protocol import wire
from unitycli.system.files import replace_file

ALLOWLIST_FILE = "ProjectSettings/UnityCliAllowlist.json"
_KEY = "enabledTools"
_MAX_BYTES = 1 << 20


class Allowlist:
    """Reads and changes the allowlist file. Without that file, `defaults` are enabled."""

    def __init__(self, root: Path, defaults: Iterable[str]) -> None:
        self._root = root
        self._path = str(root / ALLOWLIST_FILE)
        self._defaults = frozenset(defaults)
        self._parsed: tuple[bytes | None, frozenset[str]] = None, self._defaults

    def enabled(self) -> frozenset[str]:
        """Returns the ids that the file lists now. It raises `invalid_allowlist` if the file cannot be understood."""
        text = self._read()
        known, tools = self._parsed
        if text != known:
            tools = self._defaults if text is None else frozenset(_parse(text)[_KEY])
            self._parsed = text, tools
        return tools

    def change(self, tools: Iterable[str], *, enabled: bool) -> list[str]:
        """Enables or disables tools, and returns the whole list, sorted. Other keys in the file are kept."""
        text = self._read()
        fields = {_KEY: self._defaults} if text is None else _parse(text)
        before = set(fields[_KEY])
        after = before.union(tools) if enabled else before.difference(tools)
        if after != before:
            newline = b"\r\n" if text and b"\r\n" in text else b"\n"
            self._save(fields | {_KEY: sorted(after)}, newline)
        return sorted(after)

    def _save(self, fields: dict[str, Any], newline: bytes) -> None:
        path = Path(self._path)
        if not path.parent.resolve().is_relative_to(self._root.resolve()):
            message = "ProjectSettings is a link that leads out of the project, so the allowlist is not written."
            raise ToolError("path_violation", message, {"path": ALLOWLIST_FILE})
        try:
            replace_file(path, (msgspec.json.format(wire.encode(fields), indent=2) + b"\n").replace(b"\n", newline))
        except OSError as error:
            raise ToolError("not_allowed", f"{ALLOWLIST_FILE} cannot be written: {error.strerror}.") from None

    def _read(self) -> bytes | None:
        if not os.path.lexists(self._path):
            return None
        if not os.path.isfile(self._path):
            raise _unusable("is not a file")
        try:
            with open(self._path, "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, _MAX_BYTES))
        except OSError as error:
            raise _unusable(f"cannot be read ({error.strerror})") from None


def _parse(text: bytes) -> dict[str, Any]:
    try:
        fields = wire.decode(text.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise _unusable("is not saved as UTF-8") from None
    except ValueError as error:
        raise _unusable(f"is not valid JSON ({error})") from None
    if not isinstance(fields, dict):
        raise _unusable("is not a JSON object")
    key = next((name for name in fields if name.lower() == _KEY.lower()), _KEY)
    tools = fields.pop(key, None) or []
    if not isinstance(tools, list) or not all(isinstance(tool, str | None) for tool in tools):
        raise _unusable(f"has an '{_KEY}' that is not an array of tool ids")
    return {_KEY: [tool.strip() for tool in tools if tool and tool.strip()], **fields}


def _unusable(reason: str) -> ToolError:
    message = (
        f"{ALLOWLIST_FILE} {reason}, so no tool is enabled. "
        f'Correct it to the form {{"{_KEY}": ["scene"]}}, or delete it to get the defaults back.'
    )
    return ToolError("invalid_allowlist", message, {"path": ALLOWLIST_FILE})
