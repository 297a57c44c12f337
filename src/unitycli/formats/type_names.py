"""Finds the names of the types in C# source without a parser."""

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.utf16 import as_utf8

_DECLARATION = lazy_regex(rb"\b(?:class|struct|enum|interface|record|delegate\s+\S+)\s+@?([\w\x80-\xff]+)")


def declared_type_names(data: bytes) -> frozenset[str]:
    """The type names that a file may declare. It is quick and may give too many, which a parse then sorts out."""
    return frozenset(name.decode("utf-8", "replace") for name in _DECLARATION.findall(as_utf8(data)))
