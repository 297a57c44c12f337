"""Finds the assembly definitions that stop Unity from compiling anything."""

from collections.abc import Iterator

from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.index import Lookup
from unitycli.analysis.uses.assemblies import ASSEMBLY_KIND
from unitycli.formats.json_files import json_object
from unitycli.formats.unityyaml import as_text

_RULE = "invalid_assembly_definition"


def check_definition(lookup: Lookup, path: str) -> Iterator[Finding]:
    """Finds an .asmdef or .asmref file that names no assembly, or shares its folder or its name with another."""
    workspace = lookup.project.workspace
    folder, _, file_name = path.rpartition("/")
    beside = [name for name in workspace.listing(folder) if name.lower().endswith((".asmdef", ".asmref"))]
    if others := sorted(set(beside) - {file_name}):
        message = f"Its folder also has '{others[0]}'. Unity allows one assembly definition in a folder."
        yield Finding("error", _RULE, path, 1, message, about="folder")
    members = workspace.derive(path, json_object)
    key = "name" if path.lower().endswith(".asmdef") else "reference"
    if not members:
        # Unity's own reader passes over some faults, such as a comma too many.
        yield Finding("warning", _RULE, path, 1, "It is empty, or not valid JSON.", about="syntax")
    elif not as_text(members.get(key)):
        yield Finding("error", _RULE, path, 1, f"It has no '{key}'.", about=key)
    elif key == "name" and (twins := [each for each in lookup.definers(ASSEMBLY_KIND, members[key]) if each != path]):
        yield Finding("error", _RULE, path, 1, f"'{twins[0]}' has the same name, {members[key]}.", about="twin")
