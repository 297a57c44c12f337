"""The names, ids and base classes of the engine's classes and of well-known package scripts."""

from functools import cache
from typing import NamedTuple

from unitycli.engine.catalog.text import blocks, read

SCRIPT_CLASS_ID = 114


class ClassEntry(NamedTuple):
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
            entries[name] = ClassEntry(name, namespace, base, SCRIPT_CLASS_ID, name != word, guid, assembly, packages)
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


def package_script(guid: str) -> ClassEntry | None:
    return _by_guid().get(guid)


def lineage(start: ClassEntry) -> list[ClassEntry]:
    """`start` and its base classes, nearest first."""
    chain = [start]
    while base := entry(chain[-1].base) if chain[-1].base else None:
        chain.append(base)
    return chain
