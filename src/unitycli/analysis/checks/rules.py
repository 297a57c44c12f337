"""Lists the rules of `check`. A rule is a function from one file to its findings."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.index import Lookup, Reads
from unitycli.analysis.uses.finding import DERIVED_USES, uses_in


class Rule(Struct, frozen=True):
    """`reads` chooses the files to `check`. Its findings are in that file. A `ToolError` from it ends them."""

    reads: Reads
    check: Callable[[Lookup, str], Iterable[Finding]]


def _broken_uses(lookup: Lookup, path: str) -> Iterator[Finding]:
    """Reports each use whose kind finds a problem with it."""
    for kind, use in uses_in(lookup, path):
        if problem := kind.resolve(lookup, path, use).problem:
            about = f"{kind.name} {use.key}"
            yield Finding(
                problem.severity, problem.rule, path, use.line, problem.message, use.document, use.path, about
            )


RULES: tuple[Rule, ...] = (
    Rule(lambda path, outline: outline.has_uses or DERIVED_USES.reads(path, outline), _broken_uses),
)
