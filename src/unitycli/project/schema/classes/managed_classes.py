"""Finds the classes that [SerializeReference] fields hold. Files name them as `Assembly Namespace.Outer/Inner`."""

from unitycli.engine.catalog import SerializedType
from unitycli.engine.catalog.members import dotted_class_name
from unitycli.errors import ambiguous, invalid, suggestion
from unitycli.project.schema.classes.registry import OBJECT, ClassRegistry, short


def managed_struct(registry: ClassRegistry, type_text: str) -> SerializedType:
    """The fields of a managed class, as far as its source shows them."""
    name = dotted_class_name(type_text)
    for thorough in (False, True):
        for part in registry.parts_named(name, [], thorough=thorough):
            if part.declaration.full_name == name:
                return registry.scripts.struct(registry.sources.symbol(part))
    return SerializedType("struct", name)


def _only(given: str, candidates: list[str]) -> str:
    if len(candidates) > 1:
        raise ambiguous(given, candidates)
    return candidates[0]


def managed_class(registry: ClassRegistry, given: str, base: str, in_use: list[str]) -> str:
    """The class that `given` names, if a field of type `base` can hold it. Those `in_use` already need no source."""
    name = dotted_class_name(given)
    sources = registry.sources
    parts = [part for part in registry.parts_named(name, [], thorough=True) if part.declaration.kind == "class"]
    if not parts:
        dotted = {text: dotted_class_name(text) for text in in_use}
        used = [text for text, full_name in dotted.items() if name in (full_name, short(full_name))]
        if used:
            return _only(given, used)
        raise invalid("$type", f"No class '{given}' has its source on disk.{suggestion(name, sources.all_names())}")
    symbols = {part.declaration.full_name: sources.symbol(part) for part in parts}
    fitting = [key for key, symbol in symbols.items() if not base or base in registry.scripts.supertypes(symbol)]
    if not fitting:
        raise invalid("$type", f"'{given}' is not a {short(base)}.")
    symbol = symbols[name if name in fitting else _only(given, fitting)]
    declaration, described = symbol.first, registry.of_part(symbol.parts[0]).described
    if described.abstract or declaration.type_parameters or described.is_a(OBJECT):
        reason = "is abstract, generic or a UnityEngine.Object"
        raise invalid("$type", f"{declaration.full_name} {reason}, which [SerializeReference] cannot hold.")
    spelling = ".".join(filter(None, (declaration.namespace, "/".join((*declaration.outer, declaration.name)))))
    return f"{registry.assemblies.of(symbol.parts[0].path).name} {spelling}"
