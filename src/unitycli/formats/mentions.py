"""What the readers of source text share: a name with its line, and the means to search past comments."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct


class Mention(Struct, frozen=True):
    """A path or a name that a file gives. `form` says how, such as `#include` or `Shader.Find`."""

    form: str
    text: str
    line: int


def with_lines(matches: Iterable[re.Match[str]]) -> Iterator[tuple[re.Match[str], int]]:
    """Pairs each match of one search with the line on which it starts."""
    line, counted = 1, 0
    for match in matches:
        line += match.string.count("\n", counted, match.start())
        counted = match.start()
        yield match, line


def without_comments(text: str, pattern: re.Pattern[str]) -> str:
    """Replaces each match by its line breaks, unless it is the pattern's group 1, which is for strings."""
    return pattern.sub(lambda match: match[1] or "\n" * match[0].count("\n") or " ", text)
