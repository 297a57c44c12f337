"""Reads C# source: what it declares and whether it parses. Its other modules make edits that keep the format.

Importing this module does not load the parser.
"""

from collections.abc import Callable

from unitycli.formats.csharp.conditions import holds
from unitycli.formats.csharp.declarations import (
    Argument,
    Attribute,
    Constant,
    Declarations,
    EnumMember,
    FieldDeclaration,
    MethodDeclaration,
    ParameterDeclaration,
    PropertyDeclaration,
    TypeDeclaration,
    Using,
)

__all__ = [
    "Argument",
    "Attribute",
    "Constant",
    "Declarations",
    "EnumMember",
    "FieldDeclaration",
    "MethodDeclaration",
    "ParameterDeclaration",
    "PropertyDeclaration",
    "TypeDeclaration",
    "Using",
    "constant",
    "declarations",
    "holds",
]


def declarations(data: bytes) -> Declarations:
    """Reads what a `.cs` file declares, in all `#if` branches. A file with errors gives what can be read."""
    from unitycli.formats.csharp.reader import read

    return read(data)


def constant(expression: str, lookup: Callable[[str], Constant] = lambda name: None) -> Constant:
    """Evaluates a constant expression, or returns None. `lookup` gives the value of a name such as `Mode.Loop`."""
    from unitycli.formats.csharp.constants import evaluate_text

    return evaluate_text(expression, lookup)
