"""Finds the animation clips that move an object. A clip names it by its path from the Animator."""

import re

from unitycli.analysis.guid_search import guids_in
from unitycli.engine.asset_types import extension_of
from unitycli.formats.unityyaml import UnityFile, UnreadableAsset
from unitycli.project import Project

_HOLDERS = ("controller", "overridecontroller", "anim")
# Clips can be too large to parse for this. A long path is folded.
_CURVE_PATH = re.compile(rb"\n    path: [^\r\n]+(?:\r?\n      [^\r\n]+)*")


def clips_that_move(project: Project, assets: list[str], target: str) -> list[str]:
    """Lists the clips with a curve for `target` or below it, among these clips and controllers and those they use."""
    found, waiting = [], list(dict.fromkeys(assets))
    for asset in waiting:
        if extension_of(asset) not in _HOLDERS or not project.workspace.is_yaml(asset):
            continue
        data = project.workspace.read(asset) or b""
        if any(f"{_path_in(line)}/".startswith(f"{target}/") for line in set(_CURVE_PATH.findall(data))):
            found.append(asset)
        if extension_of(asset) != "anim":
            used = map(project.database.path_of, guids_in(data))
            waiting += [path for path in used if path and path not in waiting]
    return sorted(found)


def _path_in(line: bytes) -> object:
    """Parses a curve's `path:` line. A damaged one gives None, since it is no reason to refuse a new name."""
    try:
        clip = UnityFile.parse(b"%YAML 1.1\n--- !u!74 &1\nAnimationClip:\n  curve:" + line + b"\n").main
        return clip.read()["curve"]["path"]
    except UnreadableAsset:
        return None
