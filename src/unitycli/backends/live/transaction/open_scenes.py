"""Which scenes the Editor has open, and changing that."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from unitycli.port import SceneInfo

Ask = Callable[..., Any]


class Setup(NamedTuple):
    handles: Sequence[str]
    active: str

    @classmethod
    def of(cls, scenes: Sequence[SceneInfo]) -> "Setup":
        loaded = [scene for scene in scenes if scene.is_loaded]
        return cls([scene.handle for scene in loaded], next((scene.handle for scene in loaded if scene.is_active), ""))


def listed(ask: Ask) -> list[SceneInfo]:
    return [
        SceneInfo(
            handle=row["handle"],
            name=row["name"],
            path=row["path"],
            is_dirty=row["isDirty"],
            is_loaded=row["isLoaded"],
            is_active=row["isActive"],
            root_count=row["rootCount"],
            changed_on_disk=row["changedOnDisk"],
        )
        for row in ask("scene.list")
    ]


def take_in(ask: Ask, changed: Collection[str], wanted: Setup, run_import: Callable[[], None]) -> None:
    """Imports changed files, and leaves the scenes of `wanted` open.

    A scene is closed while its file changes, or Unity would ask in a dialog whether to reload it.
    """
    before = listed(ask)
    staying = [each for each in before if each.path not in changed]
    keep = [each.handle for each in staying if each.handle in wanted.handles or not each.is_loaded]
    if len(keep) < len(before):
        ask("scene.arrange", keep=keep)
    run_import()
    absent = [handle for handle in wanted.handles if handle not in keep and handle.lower().endswith(".unity")]
    ask("scene.arrange", keep=keep, open=absent, active=wanted.active if wanted.active in keep + absent else None)
