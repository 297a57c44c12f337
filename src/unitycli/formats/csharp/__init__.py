"""C# source: what it declares, whether it parses, and edits that keep its format.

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
    """What the bytes of a `.cs` file declare, in all `#if` branches. A file with errors gives what can be read."""
    from unitycli.formats.csharp.reader import read

    return read(data)


def constant(expression: str, lookup: Callable[[str], Constant] = lambda name: None) -> Constant:
    """The value of a constant expression, or None. `lookup` gives the value of a name such as `Mode.Loop`."""
    from unitycli.formats.csharp.constants import evaluate_text

    return evaluate_text(expression, lookup)
