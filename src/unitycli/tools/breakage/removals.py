"""Tells what breaks in other files when objects leave a prefab or an imported asset."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from unitycli.engine.asset_types import GAME_OBJECT_CLASS, TEXTURE, extension_of, type_by_extension
from unitycli.engine.values import ObjectId
from unitycli.toolkit import Context
from unitycli.tools.breakage.users import some_of


def warn_of_outer_uses(ctx: Context, prefab: str | None, doomed: Collection[ObjectId]) -> None:
    """Warns of other files that need objects of a prefab. Call it before `ctx.intend`, where a preview may stop."""
    if not (prefab and doomed):
        return
    from unitycli.analysis.references.outer_uses import file_ids_under, files_that_need

    doomed = ctx.editor.ids_on_files(prefab, doomed)
    project = ctx.editor.on_disk().project
    if users := files_that_need(project, prefab, file_ids_under(project, prefab, doomed), ctx.report):
        ctx.warnings.append(
            f"What is removed is referred to, or added to, in {some_of(users)}. "
            "Those links break; `unitycli check` lists them."
        )


@contextmanager
def watching_file_ids(ctx: Context, prefab: str | None, ids: Collection[ObjectId]) -> Iterator[None]:
    """Warns if the block gives these objects of a prefab new fileIDs while other files use the old ones."""
    if not (prefab and ids):
        yield
        return
    from unitycli.analysis.references.outer_uses import file_ids_under, files_that_need

    before = file_ids_under(ctx.editor.on_disk(scenes=False).project, prefab, ids)
    yield
    hierarchy = ctx.editor.on_disk(scenes=False).project.hierarchy(prefab)
    lost = {file_id for file_id in before if hierarchy.get(file_id) is None}
    if lost and (users := files_that_need(ctx.editor.on_disk().project, prefab, lost, ctx.report, overrides=True)):
        ctx.warnings.append(
            f"Some objects of '{prefab}' get new fileIDs, so the overrides of them and the references to them in "
            f"{some_of(users)} no longer hold. Set those again, or undo this."
        )


@contextmanager
def watching_imported(ctx: Context, path: str) -> Iterator[None]:
    """Warns if the import settings that the block writes remove a sprite or a clip that is in use."""

    def file_ids() -> set[int]:
        return {ref.file_id for ref in ctx.editor.on_disk(scenes=False).project.assets.objects(path)}

    if type_by_extension(path) not in (TEXTURE, GAME_OBJECT_CLASS) or extension_of(path) == "prefab":
        yield
        return
    before = file_ids()
    yield
    if lost := before - file_ids():
        from unitycli.analysis.references.outer_uses import files_that_need

        if users := files_that_need(ctx.editor.on_disk().project, path, lost, ctx.report):
            ctx.warnings.append(f"With these settings '{path}' loses objects that are used in {some_of(users)}.")
