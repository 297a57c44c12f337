"""Edits the dependencies in `Packages/manifest.json`, and leaves every other byte as it is."""

import json
from codecs import BOM_UTF8
from typing import Any

from unitycli.engine.manifest_entries import MODULE_PREFIX
from unitycli.errors import ToolError
from unitycli.formats import jsonc
from unitycli.formats.unityyaml import as_list
from unitycli.storage.package_folders import MANIFEST


class Manifest:
    """A parsed package manifest. A project that has none gets an empty one."""

    def __init__(self, data: bytes | None) -> None:
        if data is None:
            data = b'{\n  "dependencies": {}\n}\n'
        self._bom = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
        try:
            self._text = data.decode("utf-8-sig")
            content = json.loads(self._text)
        except (ValueError, RecursionError) as error:
            raise _unreadable(f"it is not valid JSON in UTF-8 ({error})") from None
        dependencies: Any = content.get("dependencies", {}) if isinstance(content, dict) else None
        if not isinstance(dependencies, dict) or not all(isinstance(value, str) for value in dependencies.values()):
            raise _unreadable("its 'dependencies' must map each package's name to a version")
        self.dependencies: dict[str, str] = dependencies
        # What its scoped registries serve. None if it replaces Unity's own registry, and so may have any package.
        self.scopes = None if "registry" in content else _scopes(content.get("scopedRegistries"))

    def with_package(self, name: str, version: str) -> bytes:
        """The file's bytes with a dependency added or changed."""
        return self._bom + jsonc.with_member(self._text, ["dependencies", name], version, _rank).encode()

    def without_package(self, name: str) -> bytes:
        """The file's bytes with a dependency removed."""
        return self._bom + jsonc.without_member(self._text, ["dependencies", name]).encode()


def _scopes(registries: Any) -> list[str]:
    listed = [each.get("scopes") for each in as_list(registries) if isinstance(each, dict)]
    return [scope for scopes in listed for scope in as_list(scopes) if isinstance(scope, str)]


def _rank(name: str) -> tuple[bool, str]:
    """Unity sorts by name, with the engine's modules last."""
    return name.startswith(MODULE_PREFIX), name


def _unreadable(cause: str) -> ToolError:
    message = f"Cannot read '{MANIFEST}': {cause}. Correct it, or restore it from version control."
    return ToolError("unreadable_asset", message, {"path": MANIFEST, "reason": "syntax"})
