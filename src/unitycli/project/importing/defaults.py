"""The import settings that Unity gives a new asset, for each importer and version. The data is in `defaults.txt`."""

import os
from functools import cache
from itertools import pairwise

from unitycli.engine.asset_types import IMPORTED_EXTENSIONS, extension_of
from unitycli.engine.catalog import UnityVersion
from unitycli.engine.catalog.text import split_range
from unitycli.formats.unityyaml import Document, PropertyPath

TEXTURE_IMPORTER = "TextureImporter"
SPRITE_TEXTURE = "8"  # a textureType
_OLDEST = (2019, 4)
# Images that the GPU reads as they are have an importer of their own.
_PRECOMPRESSED = ("dds", "ktx", "pvr", "astc")
_EXTENSIONS = {
    **{name: IMPORTED_EXTENSIONS[name] for name in (TEXTURE_IMPORTER, "ModelImporter", "AudioImporter")},
    "TrueTypeFontImporter": "ttf otf ttc",
    "ShaderImporter": "shader",
}
_IMPORTERS = {
    extension: name
    for name, extensions in _EXTENSIONS.items()
    for extension in extensions.split()
    if extension not in _PRECOMPRESSED
}
# What changes when a texture's type becomes Sprite.
_SPRITE_SETTINGS: dict[PropertyPath, str] = {
    ("mipmaps", "enableMipMap"): "0",
    ("textureSettings", "wrapU"): "1",
    ("textureSettings", "wrapV"): "1",
    ("nPOTScale",): "0",
    ("spriteMode",): "1",
    ("alphaIsTransparency",): "1",
    ("textureType",): SPRITE_TEXTURE,
    ("textureShape",): "1",
}


def default_settings(path: str, version: UnityVersion) -> tuple[str, list[str]] | None:
    """Gives a file's importer and the lines of its settings, or None if there is no data for them."""
    importer = _IMPORTERS.get(extension_of(path))
    if importer is None or version < _OLDEST:
        return None
    return importer, _lines(importer, version)


@cache
def _lines(importer: str, version: UnityVersion) -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "defaults.txt"), encoding="utf-8") as file:
        following = file.read().partition(f"\n{importer}:\n")[2].splitlines()
    lines = []
    for line in following:
        if not line.startswith("  "):
            break
        text, applies = split_range(line[2:], version)
        if applies and not text.startswith("#"):
            lines.append(text)
    # Unity writes a space after the colon of an empty text.
    return [
        f"{line} " if line.endswith(":") and _depth(after) <= _depth(line) else line
        for line, after in pairwise([*lines, ""])
    ]


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" -"))


def make_sprite(meta: Document) -> None:
    """Changes a texture's type to Sprite as the Inspector does, unless it is one."""
    if meta.get((TEXTURE_IMPORTER, "textureType")) != SPRITE_TEXTURE:
        for path, value in _SPRITE_SETTINGS.items():
            if meta.get((TEXTURE_IMPORTER, *path)) is not None:
                meta.set((TEXTURE_IMPORTER, *path), value)
