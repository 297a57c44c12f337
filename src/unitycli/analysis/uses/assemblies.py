"""Uses of an assembly by its name, in an .asmdef or .asmref file. One by `GUID:` is only judged here."""

from collections.abc import Iterable, Iterator
from typing import Any

from unitycli.analysis.index import Lookup, ending
from unitycli.analysis.packages import absent_packages
from unitycli.analysis.uses.kind import Definition, Kind, Resolution, SourceFile, Target, Use
from unitycli.analysis.uses.shared import NOTHING, broken
from unitycli.formats.json_files import json_object
from unitycli.formats.unityyaml import as_list, as_text

ASSEMBLY_KIND = "assembly"
PREDEFINED = "Assembly-CSharp"
_BY_GUID = "GUID:"


def _references(members: dict[str, Any]) -> list[str]:
    listed = [*as_list(members.get("references")), members.get("reference")]
    return [name for name in listed if name and isinstance(name, str)]


def _find(file: SourceFile) -> Iterator[Use | Definition]:
    members = json_object(file.data)
    if name := as_text(members.get("name")):
        yield Definition(name)
    for reference in _references(members):
        at = file.data.find(f'"{reference}"'.encode())
        yield Use(reference, file.data.count(b"\n", 0, max(at, 0)) + 1)


def _members(lookup: Lookup, path: str | None) -> dict[str, Any]:
    return (lookup.project.workspace.derive(path, json_object) if path else None) or {}


def _keys(lookup: Lookup, target: Target) -> Iterable[str]:
    is_definition = target.sort == "asset" and target.name.lower().endswith(".asmdef")
    return [as_text(_members(lookup, target.name).get("name"))] if is_definition else ()


def assemblies_on_disk(lookup: Lookup) -> dict[str, str]:
    """Gives the .asmdef file of each assembly, those of downloaded packages included."""
    return {
        as_text(_members(lookup, path).get("name")): path for path in sorted(lookup.project.database.files(".asmdef"))
    }


def _resolve(lookup: Lookup, path: str, use: Use) -> Resolution:
    if use.key.startswith(_BY_GUID):
        if lookup.project.database.path_of(use.key.removeprefix(_BY_GUID), sure=True):
            return NOTHING
    elif found := lookup.shared(assemblies_on_disk).get(use.key):
        return Resolution((found,))
    elif use.key.startswith(("Unity.", "UnityEngine.", "UnityEditor.")):
        return NOTHING
    message = f"No assembly definition on disk is '{use.key}'."
    if absent_packages(lookup.project):
        return broken("unknown", "missing_assembly", f"{message} It may be in a package that is not on disk.")
    # Unity passes over such a reference, which is how optional packages are used.
    return broken("note", "missing_assembly", message)


def can_see(lookup: Lookup, user: str, other: str) -> bool:
    """Says whether the code of one assembly may name the types of another."""
    if user == other:
        return True
    definitions = lookup.shared(assemblies_on_disk)
    if user in definitions:
        references = _references(_members(lookup, definitions[user]))
        guid = lookup.project.database.guid_of(definitions[other]) if other in definitions else ""
        return other in definitions and (other in references or _BY_GUID + guid in references)
    if other in definitions:
        return _members(lookup, definitions[other]).get("autoReferenced") is not False
    # The predefined assemblies see those that are compiled before them, but a game's never sees an Editor's.
    return ("Editor" in user or "Editor" not in other) and ("firstpass" in other or "firstpass" not in user)


ASSEMBLY = Kind(name=ASSEMBLY_KIND, reads=ending(".asmdef", ".asmref"), find=_find, keys=_keys, resolve=_resolve)
