"""Lists the scenes that the Editor has open, and closes and reopens them around an import."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from unitycli.backends.live.link.turn import Ask
from unitycli.port import SceneInfo


class SceneSetup(NamedTuple):
    """The handles of the loaded scenes, and that of the active one."""

    handles: Sequence[str]
    active: str

    @classmethod
    def of(cls, scenes: Sequence[SceneInfo]) -> "SceneSetup":
        loaded = [scene for scene in scenes if scene.is_loaded]
        active = next((scene.handle for scene in loaded if scene.is_active), "")
        return cls([scene.handle for scene in loaded], active)


def listed(ask: Ask) -> list[SceneInfo]:
    """Lists the scenes in the Editor's Hierarchy, loaded or not."""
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


def reopen_around(ask: Ask, changed: Collection[str], wanted: SceneSetup, run_import: Callable[[], None]) -> None:
    """Runs an import of changed files, and leaves the scenes of `wanted` open.

    A scene is closed while its file changes, or Unity would ask in a dialog whether to reload it.
    """
    before = listed(ask)
    unchanged = [each for each in before if each.path not in changed]
    keep = [each.handle for each in unchanged if each.handle in wanted.handles or not each.is_loaded]
    if len(keep) < len(before):
        ask("scene.arrange", keep=keep)
    run_import()
    absent = [handle for handle in wanted.handles if handle not in keep and handle.lower().endswith(".unity")]
    active = wanted.active if wanted.active in keep + absent else None
    ask("scene.arrange", keep=keep, open=absent, active=active)
