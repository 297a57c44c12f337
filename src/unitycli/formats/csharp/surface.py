"""Compares what two versions of a script declare, which is all that other files can depend on."""

from collections.abc import Container, Hashable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from unitycli.formats.csharp.compile_errors import errors_in
from unitycli.formats.csharp.declarations import Declarations, TypeDeclaration
from unitycli.formats.csharp.reader import declared_in
from unitycli.formats.csharp.source import SourceText
from unitycli.formats.csharp.syntax import Syntax, descendants, line_of, text_of

_LISTS_OF_TYPES = ("type_argument_list", "base_list")


class SurfaceChange(Struct, frozen=True):
    losing: list[TypeDeclaration]  # the types that are gone or declared in another way, or of which a member is
    has_errors: bool  # the new version does not compile
    names: set[str]  # of the types that other scripts could clash with: new ones, and partial ones that have grown


def surface_change(old: bytes, new: bytes) -> SurfaceChange:
    """Compares two versions of a script. A new script's old version is empty."""
    syntax = Syntax(SourceText.decode(new).text)
    errors = errors_in(syntax)
    before, after = _surface(Syntax(SourceText.decode(old).text)), _surface(syntax)
    grown = {after[key] for key in after.keys() - before.keys()}
    known = {each.full_name for each in before.values()}
    names = {
        each.name for each in grown if not each.outer and (each.full_name not in known or "partial" in each.modifiers)
    }
    return SurfaceChange(
        [before[key] for key in before.keys() - after.keys()], bool(errors.syntax or errors.duplicates), names
    )


def _surface(syntax: Syntax) -> dict[Hashable, TypeDeclaration]:
    """Gives each type's header and each member, with the type that it belongs to."""
    types = Declarations(declared_in(syntax), has_errors=False).walk()
    return {(each.full_name, part): each for each in types for part in _parts(each)}


def _parts(declared: TypeDeclaration) -> Iterator[Hashable]:
    yield declared.kind, declared.type_parameters, declared.modifiers, declared.bases, declared.condition
    yield "DisallowMultipleComponent" in (each.name for each in declared.attributes)
    yield from declared.attributes
    for field in declared.fields:
        if not field.attributes and "public" not in field.modifiers:
            continue  # It is not stored.
        yield field.name, field.type, field.modifiers, field.condition
        yield field.name, any(each.name in ("NonSerialized", "SerializeReference") for each in field.attributes)
        yield from ((field.name, each) for each in field.attributes if "Serialize" in each.name)
    yield from (replace(each, line=0) for each in declared.properties)
    yield from (replace(each, line=0) for each in declared.methods)


def type_uses(data: bytes, names: Container[str]) -> dict[str, int]:
    """Gives the first line at which a script uses each of these names as a type, outside any `#if`.

    A name before a dot counts unless the script declares something of that name.
    """
    syntax = Syntax(SourceText.decode(data).text)
    as_type: dict[str, int] = {}
    before_dot: dict[str, int] = {}
    declared = set()
    for node in descendants(syntax.roots[0]):
        name, parent = text_of(node) if node.type == "identifier" else "", node.parent
        if name not in names or parent is None or syntax.condition_at(node.start_byte):
            continue
        if parent.type in _LISTS_OF_TYPES or node in map(parent.child_by_field_name, ("type", "returns")):
            as_type.setdefault(name, line_of(node))
        elif parent.type != "member_access_expression":
            declared.add(name)
        elif node == parent.child_by_field_name("expression"):
            before_dot.setdefault(name, line_of(node))
    return {name: line for name, line in before_dot.items() if name not in declared} | as_type
