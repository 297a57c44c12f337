"""The `project.fix` tool, which is `check --fix`: it makes the repairs that are certain."""

from collections import Counter
from typing import Annotated

from msgspec import UNSET

from unitycli.analysis.checks import FINDINGS, ProjectCheck
from unitycli.analysis.checks.repairs import apply, plan
from unitycli.analysis.path_arguments import named_paths
from unitycli.storage.overlay import changed_meanwhile
from unitycli.toolkit import Args, AssetPath, Capability, Change, Context, Effect, Record, Result, Steps, Tool, arg
from unitycli.tools.indexing import indexed

tool = Tool(
    "project.fix",
    "Repair missing and orphaned .meta files, and overrides whose target is gone.",
    Capability.WriteAssets | Capability.SceneMutation,
)

_LISTED = 50


class FixProjectArgs(Args, kw_only=True):
    paths: Annotated[list[AssetPath] | None, arg("Repair only these files and folders.", positional=True)] = None


class LeftFinding(Record, kw_only=True):
    file: str
    rule: str
    reason: str


class FixProjectResult(Result, kw_only=True):
    repaired: Annotated[dict[str, int], "by kind of repair"]
    left_count: int
    left: Annotated[list[LeftFinding], "the first 50 whose repair is not certain"]


@tool.action("", Effect.ASSETS, destructive=True, example="project fix")
def fix(ctx: Context, args: FixProjectArgs) -> Steps[FixProjectResult]:
    """Make the repairs that are certain, and say why others are not. `unitycli check --fix` is the same."""
    index = yield from indexed(ctx, FINDINGS)
    chosen = findings = ProjectCheck(index, "HEAD").run()
    if args.paths:
        tops = tuple(f"{path.removesuffix('.meta')}/" for path in named_paths(index.project, args.paths))
        chosen = [each for each in findings if f"{each.file.removesuffix('.meta')}/".startswith(tops)]
    planned = list(plan(index, chosen, findings))
    repairs = [each for each in planned if each.op != "leave"]
    left = [each for each in planned if each.op == "leave"]
    if left and ctx.dry_run:
        ctx.warnings.append(f"{len(left)} finding(s) would be left, such as '{left[0].finding.file}': {left[0].reason}")
    edited = {each.finding.file: index.project.workspace.read(each.finding.file) for each in repairs if each.overrides}
    project = ctx.editor.as_files(*edited).project
    for path, planned_on in edited.items():
        if project.workspace.read(path) != planned_on:  # An Editor has just saved it.
            raise changed_meanwhile(path)
    ctx.intend(
        *(Change(op=each.op, target=each.finding.file, deleted_count=len(each.overrides) or UNSET) for each in repairs)
    )
    for each in repairs:
        apply(project, each)
    return FixProjectResult(
        repaired=dict(Counter(each.op for each in repairs)),
        left_count=len(left),
        left=[
            LeftFinding(file=each.finding.file, rule=each.finding.rule, reason=each.reason) for each in left[:_LISTED]
        ],
    )
