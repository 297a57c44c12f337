"""Which animation clips move an object. A clip names it by its path from the Animator."""

from unitycli.analysis.guids import guids_in
from unitycli.editor.asset_types import extension_of
from unitycli.editor.files.editor import FilesEditor
from unitycli.patterns import lazy_regex
from unitycli.unityyaml import UnityFile, UnreadableAsset

_HOLDERS = ("controller", "overridecontroller", "anim")
# Clips can be too large to parse for this. A long path is folded.
_CURVE_PATH = lazy_regex(rb"\n    path: [^\r\n]+(?:\r?\n      [^\r\n]+)*")


def clips_that_move(files: FilesEditor, assets: list[str], target: str) -> list[str]:
    """Of these clips and controllers and those that they use, the ones with a curve for `target` or below it."""
    found, waiting = [], list(dict.fromkeys(assets))
    for asset in waiting:
        if extension_of(asset) not in _HOLDERS or not files.workspace.is_yaml(asset):
            continue
        data = files.workspace.read(asset) or b""
        if any(f"{_path_in(line)}/".startswith(f"{target}/") for line in set(_CURVE_PATH.findall(data))):
            found.append(asset)
        if extension_of(asset) != "anim":
            used = map(files.database.path_of, guids_in(data))
            waiting += [path for path in used if path and path not in waiting]
    return sorted(found)


def _path_in(line: bytes) -> object:
    """A damaged clip is no reason to refuse a new name."""
    try:
        clip = UnityFile.parse(b"%YAML 1.1\n--- !u!74 &1\nAnimationClip:\n  curve:" + line + b"\n").main
        return clip.read()["curve"]["path"]
    except UnreadableAsset:
        return None
