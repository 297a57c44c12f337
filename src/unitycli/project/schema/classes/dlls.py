"""The scripts in a project's DLLs: their names and base classes. Their fields are known only from a file's text."""

from unitycli.engine import catalog
from unitycli.engine.catalog import UnityClass
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.engine.dll_scripts import dll_file_id
from unitycli.formats.dotnet import read_classes
from unitycli.project.schema.classes.layout import ClassLayout
from unitycli.storage.workspace import Workspace


def _names_by_file_id(dll: bytes) -> dict[int, str]:
    return {dll_file_id(name): name for name in read_classes(dll)}


def class_name(workspace: Workspace, path: str, file_id: int) -> str:
    """The full name of the class with this fileID in a DLL; empty if it has none."""
    return (workspace.derive(path, _names_by_file_id) or {}).get(file_id, "")


def classes_named(workspace: Workspace, path: str, name: str) -> list[ClassLayout]:
    """The classes of a DLL that have this short or full name."""
    classes = workspace.derive(path, read_classes) or {}
    found = []
    for full_name in classes:
        if name not in (full_name, full_name.rpartition(".")[2]):
            continue
        bases, base = [], classes[full_name].base
        while base in classes and base not in bases:
            bases.append(base)
            base = classes[base].base
        entry = catalog.entry(base)
        bases += [each.full_name for each in catalog.lineage(entry)] if entry else filter(None, [base])
        short_name, abstract = full_name.rpartition(".")[2], classes[full_name].abstract
        described = UnityClass(short_name, full_name, MONO_BEHAVIOUR, tuple(bases), abstract=abstract)
        found.append(ClassLayout(described, bases_known=entry is not None or base == "System.Object"))
    return found
