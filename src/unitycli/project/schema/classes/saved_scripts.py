"""What a project's scenes, prefabs and assets show of scripts whose source is in a package that is not on disk.

It reads all those files, so it is the last resort of a call that would otherwise fail.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from unitycli.engine.catalog import BOOKKEEPING
from unitycli.formats.json_files import json_object
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import MAX_FILE_BYTES, NULL, Reference, read_scalar
from unitycli.project.database.asset_database import AssetDatabase
from unitycli.storage.workspace import Workspace

_SCRIPTED = lazy_regex(
    rb"\n--- !u!114 &(-?\d{1,20})\r?\nMonoBehaviour:\r?\n(?:  .*\n){0,8}?  m_GameObject: \{fileID: (-?\d+)\}\r?\n"
    rb"(?:  .*\n){0,3}?  m_Script: \{fileID: (-?\d{1,20}), guid: ([0-9a-f]{32}),\s+type: 3\}\r?\n"
    rb"  m_Name:.*\n  m_EditorClassIdentifier: ?([^\r\n]*)"
)


class SavedScript(Struct, frozen=True):
    """One saved object of a script."""

    path: str
    file_id: int
    script: Reference
    identifier: str  # its m_EditorClassIdentifier, which Unity fills in since 6.2
    is_component: bool

    @property
    def class_name(self) -> str:
        return self.identifier.partition("::")[2]


def _first_of_each_script(data: bytes) -> list[tuple[int, Reference, str, bool]]:
    firsts = {match.group(3, 4, 5): match for match in reversed(list(_SCRIPTED.finditer(data)))}
    return [
        (int(file_id), Reference(int(script), guid.decode(), 3), read_scalar(name.decode(errors="replace")), on != b"0")
        for file_id, on, script, guid, name in (match.groups() for match in firsts.values())
    ]


def _detached(value: Any) -> Any:
    """A copy without its references to other objects of the file that it is from."""
    if isinstance(value, Reference):
        return value if value.guid else NULL
    if isinstance(value, dict):
        return type(value)({key: _detached(member) for key, member in value.items()})
    return type(value)(map(_detached, value)) if isinstance(value, list) else value


class SavedScripts:
    def __init__(self, workspace: Workspace, database: AssetDatabase) -> None:
        self._workspace, self._database = workspace, database

    @cached_property
    def all(self) -> list[SavedScript]:
        """One object of each script, from a prefab if there is one. None while every package is on disk."""
        if not self._workspace.layout.package_search().lacking:
            return []
        firsts: dict[tuple[Reference, str], SavedScript] = {}
        for saved in self._in_files():
            firsts.setdefault((saved.script, saved.identifier), saved)
        return list(firsts.values())

    def _in_files(self) -> Iterator[SavedScript]:
        workspace = self._workspace
        for suffix in (".prefab", ".unity", ".asset"):
            for path in sorted(self._database.files(suffix)):
                if workspace.is_yaml(path) and workspace.size(path) <= MAX_FILE_BYTES:
                    yield from (SavedScript(path, *row) for row in workspace.derive(path, _first_of_each_script) or ())
                    workspace.release(path)

    def from_packages(self, name: str) -> list[SavedScript]:
        """One object of each script that has this full or short name, or is `MonoBehaviour(<guid>)`, and is absent.

        A script of one of the project's own assemblies is left out: that has been deleted.
        """
        named = [
            saved
            for saved in self.all
            if name in (saved.class_name, saved.class_name.rpartition(".")[2], f"MonoBehaviour({saved.script.guid})")
        ]
        deleted = {saved.script for saved in self.all if self._is_in_own_assembly(saved)} if named else set()
        by_script = {saved.script: saved for saved in reversed(named) if saved.script not in deleted}
        return [saved for saved in by_script.values() if not self._database.path_of(saved.script.guid, sure=True)]

    def _is_in_own_assembly(self, saved: SavedScript) -> bool:
        assembly = saved.identifier.partition("::")[0]
        return assembly.startswith("Assembly-CSharp") or assembly in self._own_assemblies

    @cached_property
    def _own_assemblies(self) -> set[str]:
        definitions = (self._workspace.derive(path, json_object) or {} for path in self._database.files(".asmdef"))
        return {str(definition.get("name")) for definition in definitions}

    def fields_of(self, saved: SavedScript) -> dict[str, Any]:
        """The script's own fields in that object, fit to be pasted into another file."""
        data = self._workspace.parsed(saved.path).file[saved.file_id].data
        header = {*BOOKKEEPING, "m_Enabled", "m_Name"}
        return {key: _detached(value) for key, value in data.items() if key not in header}
