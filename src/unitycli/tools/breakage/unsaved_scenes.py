"""Keeps an action from dropping unsaved changes that the caller has not decided about."""

from typing import Annotated, Literal, TypeAlias

from unitycli.errors import not_allowed
from unitycli.port import SceneInfo
from unitycli.toolkit import Change, Context, arg

Dirty: TypeAlias = Annotated[
    Literal["save", "discard"] | None, arg("What to do with unsaved changes that would be lost.")
]


def refuse_overwriting(scene: SceneInfo) -> None:
    """Raises if saving a scene to its own file would overwrite a change that the Editor has not loaded."""
    if scene.changed_on_disk:
        raise not_allowed(
            f"'{scene.path}' has changed on disk since the Editor loaded it, and saving would overwrite that. "
            "Keep the Editor's version with `scene save --name NEW`, or the file's with `scene load --dirty discard`.",
            reason="changed_on_disk",
            path=scene.path,
        )


def give_up(ctx: Context, leaving: list[SceneInfo], dirty: str | None, change: Change) -> None:
    """Announces `change`, and deals with the unsaved work in the scenes that it closes."""
    unsaved = [scene for scene in leaving if scene.is_dirty]
    names = [scene.name or "Untitled" for scene in unsaved]
    if unsaved and dirty is None:
        raise not_allowed(f"{', '.join(names)} has unsaved changes. Pass `dirty` as save or discard.", scenes=names)
    to_save = unsaved if dirty == "save" else []
    if any(not scene.path for scene in to_save):
        raise not_allowed("An untitled scene has unsaved changes. Save it first with `scene save` and a `path`.")
    for scene in to_save:
        refuse_overwriting(scene)
    ctx.intend(*(Change(op=f"{dirty}_scene", target=name) for name in names), change)
    for scene in to_save:
        ctx.editor.scenes.save(scene.handle, None)


def nothing_unsaved(ctx: Context) -> bool:
    """Tells whether all open scenes are saved, which is all that can be known after foreign code has run."""
    return not any(scene.is_dirty for scene in ctx.editor.scenes.opened())
