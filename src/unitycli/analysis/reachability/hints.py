"""Finds in each file the signs that an asset may be needed, beyond the uses that `references` lists.

They are too loose to be uses: a file's name in a comment counts. That errs on the side of keeping an asset.
"""

from msgspec import Struct

from unitycli.analysis.guid_search import is_text
from unitycli.analysis.index import Derivation, Lookup, Outline
from unitycli.engine.asset_types import (
    GAME_OBJECT_CLASS,
    MODEL_EXTENSIONS,
    TEXTURE,
    extension_of,
    extensions_of,
)
from unitycli.errors import ToolError
from unitycli.formats.lazy_regex import lazy_regex

TEXTURES = extensions_of(TEXTURE)
MEDIA = TEXTURES | extensions_of("UnityEngine.AudioClip", "UnityEngine.Font", "UnityEngine.Video.VideoClip")
MODELS = frozenset((*MODEL_EXTENSIONS, "gltf", "glb", "mtl"))
# What Unity saves itself.
NATIVE = frozenset(
    """unity prefab asset mat anim controller overridecontroller mask physicmaterial physicsmaterial physicsmaterial2d
    rendertexture cubemap flare lighting terrainlayer mixer playable signal guiskin fontsettings mesh""".split()  # noqa: SIM905
)
# The sorts of file that only a use makes Unity load. Code, plug-ins and all else count by being there.
CONTENT = MEDIA | NATIVE | extensions_of(GAME_OBJECT_CLASS) | {"gltf", "glb", "vfx"}

ADDRESSABLES, BUILD_PROFILE, BUNDLE, SCRIPTABLE, NAMED_MATERIALS = "group", "profile", "bundle", "script", "materials"
_IN_ASSETS = {
    ADDRESSABLES: lazy_regex(rb"\n  m_SerializeEntries:"),
    BUILD_PROFILE: lazy_regex(rb"\n  m_PlatformBuildProfile:"),
    SCRIPTABLE: lazy_regex(rb"\n--- !u!114 &11400000\b"),
}
_IN_METAS = {
    BUNDLE: lazy_regex(rb"\n  assetBundleName: *[^\s]"),
    SCRIPTABLE: lazy_regex(rb"\n  mainObjectFileID: 11400000\b"),
    # A model finds its materials by name in the legacy location, which was the only one before there was a choice.
    NAMED_MATERIALS: lazy_regex(rb"\n    materialLocation: 0|\n    materialSearch: \d\s+animations:"),
}
_ENDING = lazy_regex(rf"\.(?i:{'|'.join(sorted(CONTENT | MODELS))})\b".encode())
_REVERSED_STEM = lazy_regex(rb'[^\x00-\x1f"/\\:<>|=*?]+')
_LONGEST_STEM, _SNIFFED_BYTES = 200, 4096
_NAME_NOTHING = MEDIA | {"dll", "so", "a", "aar", "jar", "dylib", "bytes", "zip", "pdf", "md"}


class Hints(Struct, gc=False, omit_defaults=True):
    marks: list[str] = []  # the keys of `_IN_ASSETS` and `_IN_METAS`
    names: list[str] = []  # the file names in it, in lower case
    unsearched: str = ""  # as in `Outline`, which has none for a model


def _file_names(data: bytes) -> set[str]:
    """Where a name starts is not always clear, so each is given from every word on."""
    found: set[str] = set()
    for ending in _ENDING.finditer(data):
        if stem := _REVERSED_STEM.match(data[max(ending.start() - _LONGEST_STEM, 0) : ending.start()][::-1]):
            words = (stem[0][::-1] + ending[0]).decode(errors="replace").casefold().split(" ")
            found.update(" ".join(words[at:]).lstrip("'(") for at in range(len(words)))
    return found


def _hints(lookup: Lookup, path: str) -> Hints:
    extension, workspace = extension_of(path), lookup.project.workspace
    try:
        if extension not in MODELS and not is_text(workspace.head(path, _SNIFFED_BYTES)):
            return Hints()
        data = workspace.read(path) or b""
    except (OSError, ToolError):
        return Hints(unsearched="unreadable")
    if data.startswith(b"version https://git-lfs"):
        return Hints(unsearched="lfs_pointer" if extension in MODELS | NATIVE else "")
    if extension == "meta":
        return Hints([mark for mark, pattern in _IN_METAS.items() if pattern.search(data)])
    marks = [mark for mark, pattern in _IN_ASSETS.items() if extension == "asset" and pattern.search(data)]
    return Hints(marks, sorted(_file_names(data)))


def _may_name_others(path: str, outline: Outline) -> bool:
    return extension_of(path) not in _NAME_NOTHING


def _keys(hints: Hints) -> list[tuple[str, str]]:
    return [("hints", "any")] if hints != Hints() else []


HINTS: Derivation[Hints] = Derivation(name="hints", type=Hints, reads=_may_name_others, compute=_hints, keys=_keys)
