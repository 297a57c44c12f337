"""Reads and writes the spellings in which Unity stores the name of a class."""

from collections.abc import Callable, Iterator
from re import Match
from typing import Any, TypeAlias

from msgspec import Struct

from unitycli.analysis.migrate.plan import named_texts
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import Document, FlowMap, PropertyPath, managed_references, value_at

_NAME = r"(?P<name>[^\s\[\],`]+)"
_QUALIFIED = rf"{_NAME}(?:`\d+)?(?:\[.*\])?, (?P<assembly>[^\[\],]+)"
_ARGUMENT = lazy_regex(rf"(?<=\[){_NAME}(?:`\d+)?, (?P<assembly>[^\[\],]+)")
_OF_LISTENER = lazy_regex(f"^{_QUALIFIED}")
# By the key, or the start of it: the pattern, and what stands before the name of a nested class.
_SPELLINGS = {
    "m_TargetAssemblyTypeName": (_OF_LISTENER, "+"),
    "m_ObjectArgumentAssemblyTypeName": (_OF_LISTENER, "+"),
    "m_EditorClassIdentifier": (lazy_regex(rf"^(?P<assembly>[^:]+)::{_NAME}"), "/"),
    managed_references.OVERRIDE_ROOT: (lazy_regex(rf"^(?P<assembly>[^`\[]+) {_NAME}"), "/"),
}


class TypeName(Struct, frozen=True, order=True):
    assembly: str
    namespace: str
    names: tuple[str, ...]  # of the classes around it, and its own

    @property
    def dotted(self) -> str:
        return self.spelt(".")

    def spelt(self, nesting: str) -> str:
        return f"{self.namespace}.{nesting.join(self.names)}".removeprefix(".")


Renaming: TypeAlias = Callable[[TypeName], TypeName]


def parse_type_name(assembly: str, text: str) -> TypeName:
    namespace, _, name = text.rpartition(".")
    return TypeName(assembly, namespace, tuple(name.replace("+", "/").split("/")))


def _in_match(match: Match[str], nesting: str, renaming: Renaming) -> str:
    old = parse_type_name(match["assembly"], match["name"])
    new, text = renaming(old), match[0]
    if new == old:
        return text
    nesting = next((mark for mark in "+/" if mark in match["name"]), nesting)
    parts = {"assembly": new.assembly, "name": new.spelt(nesting)}
    for group in sorted(parts, key=match.start, reverse=True):
        text = text[: match.start(group) - match.start()] + parts[group] + text[match.end(group) - match.start() :]
    return text


def _in_arguments(text: str, nesting: str, renaming: Renaming) -> str:
    """Renames the type arguments of a generic class, as in ``Box`1[[Game.Rule, Game]]``."""
    return _ARGUMENT.sub(lambda match: _in_match(match, nesting, renaming), text)


def _in_text(key: str, text: str, renaming: Renaming) -> str:
    pattern, nesting = _SPELLINGS[key]
    return _in_arguments(pattern.sub(lambda match: _in_match(match, nesting, renaming), text), nesting, renaming)


def _in_entry(stored: dict[str, str], renaming: Renaming) -> FlowMap:
    name, tick, arguments = stored["class"].partition("`")
    new = renaming(TypeName(stored["asm"], stored["ns"], tuple(name.split("/"))))
    spelt = "/".join(new.names) + tick + _in_arguments(arguments, "/", renaming)
    return FlowMap({"class": spelt, "ns": new.namespace, "asm": new.assembly})


def renamed_types(document: Document, renaming: Renaming) -> Iterator[tuple[PropertyPath, Any]]:
    """Passes each class that a document names through `renaming`, and yields the values that this changes."""
    raw = document.raw
    if not any(mark in raw for mark in (b"AssemblyTypeName", b"::", b"managedReferences[", b"{class:")):
        return
    for key, at, text in named_texts(document, ""):
        if key == "class" and at[0] == managed_references.TABLE and at[-2] == "type" and "data" not in at and text:
            old = value_at(document.data, at[:-1])
            if old.keys() == {"class", "ns", "asm"} and (entry := _in_entry(old, renaming)) != old:
                yield at[:-1], entry
        elif (form := key.partition("[")[0]) in _SPELLINGS and (new := _in_text(form, text, renaming)) != text:
            yield at, new
