"""Finds the type and the method that an edit names."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from tree_sitter import Node

from unitycli.errors import ToolError, not_found, suggestion
from unitycli.formats.csharp.reader import MemberKey, MemberKeys, parameters_of, type_key, type_parameters_of
from unitycli.formats.csharp.syntax import (
    Syntax,
    TypeNode,
    compact,
    has_balanced_braces,
    line_of,
    members_of,
    name_of,
    parts,
    types_in,
)

T = TypeVar("T")

_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")


class Member(NamedTuple):
    """One member of a type, and the bytes of the file that it takes up."""

    node: Node
    start: int  # with its attributes, also those under an `#if`
    end: int

    @property
    def line(self) -> int:
        return line_of(self.node)

    @property
    def is_method(self) -> bool:
        return self.node.type in ("method_declaration", "constructor_declaration")

    @property
    def name(self) -> str:
        """The name, with the interface that it implements explicitly and with its type parameters."""
        interface = "".join(map(compact, parts(self.node, "explicit_interface_specifier")))
        return interface + _generic_name(self.node)

    @property
    def signature(self) -> str:
        types = (" ".join((*parameter.modifiers, parameter.type)) for parameter in parameters_of(self.node))
        return f"{self.name}({', '.join(types)})"


class TypeBody(NamedTuple):
    """One declaration of a type, with the members of all its `#if` branches."""

    node: Node
    full_name: str
    members: list[Member]

    @property
    def line(self) -> int:
        return line_of(self.node)


def type_parts(syntax: Syntax) -> list[TypeBody]:
    """Lists the file's type declarations that have a body, in the order of the text."""
    found: dict[int, tuple[TypeNode, dict[MemberKey, Member]]] = {}
    member_keys = MemberKeys()
    for root in syntax.roots:
        for declared in types_in(root):
            if declared.node.child_by_field_name("body") is None:
                continue
            _, members = found.setdefault(type_key(declared.node), (declared, {}))
            for node in members_of(declared.node):
                key = member_keys.of(node)
                member = Member(node, *syntax.balanced(node.start_byte, node.end_byte))
                first = members.setdefault(key, member)
                members[key] = first._replace(start=min(first.start, member.start))
    return [
        TypeBody(declared.node, _full_name(declared), sorted(members.values(), key=lambda member: member.start))
        for _, (declared, members) in sorted(found.items())
    ]


def _preferring(candidates: list[T], is_better: Callable[[T], bool]) -> list[T]:
    """Narrows the candidates to the better ones, if there are any."""
    return list(filter(is_better, candidates)) or candidates


def find_type(syntax: Syntax, name: str) -> list[TypeBody]:
    """Returns the declarations of the one type whose full name ends in `name`, such as `Pool` or `Game.Pool<T>`."""
    if not all(map(has_balanced_braces, syntax.roots)) and (problems := syntax.problems()):
        raise ToolError(
            "tool_execution_failed",
            f"The file's braces are not balanced (line {problems[0].line}: {problems[0].message}), so its members"
            " cannot be told apart. Mend that with script.text_edits first.",
            problems[0]._asdict(),
        )
    every = type_parts(syntax)
    matches = [part for part in every if _ends_with(part.full_name, name)]
    matches = _preferring(matches, lambda part: _ends_with(part.full_name, name, exactly=True))
    matches = _preferring(matches, lambda part: _arities(part.full_name) == _arities(name))
    if not matches:
        known = list(dict.fromkeys(part.full_name for part in every))
        hint = suggestion(name, (name_of(part.node) for part in every))
        raise not_found(f"The file declares no type '{name}'.{hint}", candidates=known[:50])
    names = list(dict.fromkeys(part.full_name for part in matches))
    if len(names) > 1:
        raise several(f"'{name}' can mean {' or '.join(names)}. Give one of these as className.", names)
    return matches


def find_method(type_: list[TypeBody], wanted: str, line: int | None) -> Member:
    """Returns the one method that `wanted` names and that, if `line` is given, covers that line.

    `wanted` is a name, or a signature with or without parameter names: `Heal`, `Heal(int)`, `Get<T>(string key)`.
    """
    name, has_parameters, given = wanted.strip().removesuffix(")").partition("(")
    methods = [member for part in type_ for member in part.members if member.is_method]
    named = matches = [method for method in methods if _ends_with(method.name, name)]
    if has_parameters:
        given = _squeezed(given)
        exact = [method for method in named if given in _spellings(method.node, with_modifiers=True)]
        matches = exact or [method for method in named if given in _spellings(method.node, with_modifiers=False)]
    if line is not None:
        matches = [method for method in matches if method.node.start_point[0] < line <= method.node.end_point[0] + 1]
    if has_parameters:
        matches = _preferring(matches, lambda method: _arities(method.name) == _arities(name))
    if len(matches) == 1:
        return _separable(matches[0], type_)
    listed = [f"{method.signature} on line {method.line}" for method in matches or named]
    if matches:
        raise several(f"'{wanted}' can mean {' or '.join(listed)}. Give its signature as the name, or `line`.", listed)
    names = (name_of(method.node) for method in methods)
    hint = f" It has {', '.join(listed)}." if named else suggestion(name, names)
    where = f" on line {line}" if line else ""
    raise not_found(
        f"{type_[0].full_name} has no method '{wanted}'{where}.{hint}",
        candidates=[method.signature for method in named or methods][:50],
    )


def several(message: str, candidates: list[str]) -> ToolError:
    """Makes the error for a name that can mean more than one thing."""
    return ToolError("duplicate_name", message, {"matchCount": len(candidates), "candidates": candidates[:50]})


def _separable(method: Member, type_: list[TypeBody]) -> Member:
    """Refuses a method whose text cannot be taken out without taking other code along."""
    others = (member for part in type_ for member in part.members if member is not method)
    if any(method.start <= other.start < method.end or method.start < other.end <= method.end for other in others):
        reason = "shares an #if with other members"
    elif not has_balanced_braces(method.node) or (method.node.has_error and _has_unsure_end(method.node)):
        reason = "has a syntax error that hides where it ends"
    else:
        return method
    raise ToolError(
        "tool_execution_failed",
        f"{method.signature} on line {method.line} {reason}. Change it with script.text_edits.",
        {"line": method.line},
    )


def _has_unsure_end(method: Node) -> bool:
    """An error in its header or expression body may have joined it to a neighbour."""
    return any(child.has_error and child.type != "block" for child in method.children)


def _generic_name(node: Node) -> str:
    names = type_parameters_of(node)
    return name_of(node) + (f"<{', '.join(names)}>" if names else "")


def _full_name(declared: TypeNode) -> str:
    return ".".join(filter(None, (declared.namespace, *map(_generic_name, (*declared.outer, declared.node)))))


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("@", "")


@lru_cache(4096)
def _arities(name: str) -> list[tuple[str, int]]:
    """Splits a dotted name into its parts, each with its number of type arguments."""
    name, count = _squeezed(name).replace("+", "."), 1
    while count:
        name, count = _TYPE_ARGUMENTS.subn(
            lambda match: "`" * (match[0].count(",") + 1), re.sub("`+(?=[>,])", "", name)
        )
    return [(piece.rstrip("`"), piece.count("`")) for piece in name.split(".")]


def _ends_with(full_name: str, name: str, *, exactly: bool = False) -> bool:
    """Compares the last parts of two names. Unless `exactly`, `Pool` also matches `Pool<T>`."""
    have, want = _arities(full_name), _arities(name)
    return len(want) <= len(have) and all(
        piece == other or (not exactly and piece == (other[0], 0))
        for piece, other in zip(reversed(want), reversed(have), strict=False)
    )


def _spellings(method: Node, *, with_modifiers: bool) -> tuple[str, str]:
    """Writes a method's parameter list without spaces: once with the parameters' names, and once without."""
    named, unnamed = [], []
    for parameter in parameters_of(method):
        modifiers = "".join(parameter.modifiers) if with_modifiers else ""
        named.append(modifiers + parameter.type + parameter.name)
        unnamed.append(modifiers + parameter.type)
    return _squeezed(",".join(named)), _squeezed(",".join(unnamed))
