"""The names, ids, base classes and methods of the engine's classes and of well-known package scripts."""

from functools import cache

from msgspec import Struct

from unitycli.engine.builtin_assets import BUILT_IN_SCRIPTS, DEFAULT_RESOURCES
from unitycli.engine.catalog.serialized import UnityClass
from unitycli.engine.catalog.text import blocks, read
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.engine.dll_scripts import UGUI_ASSEMBLY, UGUI_DLL_GUIDS, dll_file_id


class ClassEntry(Struct, frozen=True):
    """A class in the catalog's list, without its fields. Only a package's script has a GUID and an assembly."""

    name: str
    namespace: str
    base: str
    class_id: int
    abstract: bool
    guid: str = ""
    assembly: str = ""
    packages: str = ""

    @property
    def full_name(self) -> str:
        return f"{self.namespace}.{self.name}"

    @property
    def saved_assembly(self) -> str:
        """The assembly that files name for the class. All of the engine's modules count as `UnityEngine`."""
        return self.assembly or "UnityEngine"


@cache
def _engine() -> dict[str, ClassEntry]:
    entries = {}
    for block in blocks(read("engine-classes.txt")):
        header, _, members = block.partition(":")
        namespace, _, base = header.partition(" ")
        words = members.split()
        for word, class_id in zip(words[::2], words[1::2], strict=True):
            name = word.rstrip("*")
            entries[name] = ClassEntry(name, namespace, base, int(class_id), name != word)
    return entries


@cache
def _scripts() -> dict[str, ClassEntry]:
    entries = {}
    for block in blocks(read("package-scripts.txt")):
        header, *lines = block.split("\t")
        namespace, assembly, packages = header.split(maxsplit=2)
        for line in lines:
            word, base, guid = (*line.split(), "")[:3]
            name = word.rstrip("*")
            entries[name] = ClassEntry(name, namespace, base, MONO_BEHAVIOUR, name != word, guid, assembly, packages)
    return entries


@cache
def _by_id() -> dict[int, ClassEntry]:
    return {entry.class_id: entry for entry in reversed(_engine().values())}


@cache
def _by_guid() -> dict[str, ClassEntry]:
    return {entry.guid: entry for entry in _scripts().values() if entry.guid}


def entry(name: str) -> ClassEntry | None:
    """The class with exactly this short or full name."""
    short = name.rpartition(".")[2]
    found = _engine().get(short) or _scripts().get(short)
    return found if found and name in (short, found.full_name) else None


def entries() -> list[ClassEntry]:
    return [*_engine().values(), *_scripts().values()]


def engine_class(class_id: int) -> ClassEntry | None:
    return _by_id().get(class_id)


def saved_class(class_id: int, type_name: str) -> ClassEntry | None:
    """The class of a document. Its id decides, since Unity heads some with a base's name: a FlareLayer is `Behaviour:`.

    The name only tells apart two names for one id, and stands in for an id that is 0.
    """
    named = entry(type_name)
    if named and class_id in (0, named.class_id):
        return named
    return engine_class(class_id) if class_id else None


@cache
def _in_ugui_dll() -> dict[int, ClassEntry]:
    return {dll_file_id(entry.full_name): entry for entry in _scripts().values() if entry.assembly == UGUI_ASSEMBLY}


def package_script(guid: str, file_id: int = 0) -> ClassEntry | None:
    """The well-known script that a reference points at. The fileID counts only in uGUI's DLL and the engine."""
    if guid == DEFAULT_RESOURCES:
        return next((entry(name) for name, known in BUILT_IN_SCRIPTS.items() if known == file_id), None)
    if guid in UGUI_DLL_GUIDS:
        return _in_ugui_dll().get(file_id)
    return _by_guid().get(guid)


def lineage(start: ClassEntry) -> list[ClassEntry]:
    """`start` and its base classes, nearest first."""
    chain = [start]
    while chain[-1].base and (base := entry(chain[-1].base)):
        chain.append(base)
    return chain


@cache
def _methods() -> dict[str, list[str]]:
    """The signatures of each class, such as `SetActive(bool)`."""
    return {block.partition(":")[0]: block.partition(":")[2].split() for block in blocks(read("methods.txt"))}


def overloads(described: UnityClass, method: str) -> list[list[str]]:
    """The parameter types of the methods and setters of that name that the catalog has. It does not have them all."""
    found = []
    for class_name in (described.full_name, *described.bases):
        for signature in _methods().get(class_name.rpartition(".")[2], ()):
            name, _, parameters = signature.removesuffix(")").partition("(")
            if name == method:
                found.append(parameters.split(",") if parameters else [])
    if method.startswith("set_"):
        found += [[field.type.name] for field in described.fields if method.removeprefix("set_") in field.aliases]
    return found
