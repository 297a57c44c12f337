"""Lists the rules of `check`. A rule is a function from one file to its findings."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from unitycli.analysis.checks.assembly_definitions import check_definition
from unitycli.analysis.checks.components import check_asset_types, check_combinations
from unitycli.analysis.checks.findings import Finding
from unitycli.analysis.checks.imports import check_imports
from unitycli.analysis.checks.manifest import check_manifest
from unitycli.analysis.checks.script_classes import check_script_classes
from unitycli.analysis.checks.scripts import check_script
from unitycli.analysis.index import Lookup, Reads, ending, unity_yaml
from unitycli.analysis.own_files import HIERARCHY_SUFFIXES
from unitycli.analysis.uses.finding import DERIVED_USES, uses_in
from unitycli.analysis.uses.shared import is_script
from unitycli.storage.package_folders import MANIFEST


class Rule(Struct, frozen=True):
    """`reads` chooses the files to `check`. Its findings are in that file. A `ToolError` from it ends them."""

    reads: Reads
    check: Callable[[Lookup, str], Iterable[Finding]]


def _broken_uses(lookup: Lookup, path: str) -> Iterator[Finding]:
    """Reports each use whose kind finds a problem with it. What cannot be judged is said once for a file."""
    unknown = set()
    for kind, use in uses_in(lookup, path):
        if problem := kind.resolve(lookup, path, use).problem:
            about = f"{kind.name} {use.key}"
            if problem.severity == "unknown":
                if about in unknown:
                    continue
                unknown.add(about)
            yield Finding(
                problem.severity, problem.rule, path, use.line, problem.message, use.document, use.path, about
            )


RULES: tuple[Rule, ...] = (
    Rule(lambda path, outline: outline.has_uses or DERIVED_USES.reads(path, outline), _broken_uses),
    Rule(lambda path, outline: path == MANIFEST and not outline.conflict, check_manifest),
    Rule(lambda path, outline: is_script(path, outline) and not outline.conflict, check_script),
    Rule(unity_yaml, check_imports),
    Rule(ending(".asmdef", ".asmref"), check_definition),
    Rule(unity_yaml, check_script_classes),
    Rule(ending(*HIERARCHY_SUFFIXES), check_combinations),
    Rule(unity_yaml, check_asset_types),
)
