"""Gives an action the index, and lets other calls run while much of it has to be built."""

from collections.abc import Collection
from contextlib import closing
from typing import Any

from unitycli.analysis.index import Derivation, ProjectIndex
from unitycli.analysis.index.building import Build
from unitycli.analysis.uses.finding import FACTS, project_index
from unitycli.project import Project
from unitycli.toolkit import Context, Progress, Steps


def indexed(
    ctx: Context, *derivations: Derivation[Any], paths: Collection[str] | None = None, scenes: bool = True
) -> Steps[ProjectIndex]:
    """Builds the facts, and the derivations' results for `paths` or for all files. Use it with `yield from`.

    The call may be in a new transaction afterwards, so take the project from the index. Use it before any write.
    `scenes` says whether unsaved scenes in the Editor deserve a warning.
    """

    def current() -> Project:
        return ctx.editor.on_disk(scenes=scenes).project

    if ctx.can_wait:
        with closing(Build(current, FACTS, derivations, shares_its_time=True).steps(paths, ctx.report)) as steps:
            for pause in steps:
                yield Progress(pause.progress, pause.seconds, needs_editor=not pause.seconds, has_only_read=True)
    return project_index(current(), ctx.report)
