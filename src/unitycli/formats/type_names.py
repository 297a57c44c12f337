"""Finds the names of the types in C# source without a parser."""

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.utf16 import as_utf8

# One pattern for each word, since a search for a fixed start is fast. The name is only looked at: where a comment ends
# in such a word, what follows may be the start of a declaration.
_DECLARATIONS = [
    lazy_regex(rb"%s(?<!\w%s)(?=%s\s+@?([\w\x80-\xff]+))" % (word, word, rb"\s+\S+" if word == b"delegate" else b""))
    for word in (b"class", b"struct", b"enum", b"interface", b"record", b"delegate")
]


def declared_type_names(data: bytes) -> frozenset[str]:
    """The type names that a file may declare. It is quick and may give too many, which a parse then sorts out."""
    data = as_utf8(data)
    return frozenset(name.decode("utf-8", "replace") for pattern in _DECLARATIONS for name in pattern.findall(data))
