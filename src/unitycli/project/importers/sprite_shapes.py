"""Works out how large a sprite is in the world, from its texture's import settings."""

from contextlib import suppress
from io import BytesIO
from typing import Any

from msgspec import Struct

from unitycli.errors import ToolError
from unitycli.formats.unityyaml import as_int, as_list, as_text, parse_float, value_at
from unitycli.project.importers.sub_assets import MANY_SPRITES, sprites_of
from unitycli.storage.workspace import Workspace

# The pivot for each SpriteAlignment but the last, which is Custom.
_PIVOTS = dict(enumerate([(0.5, 0.5), (0, 1), (0.5, 1), (1, 1), (0, 0.5), (1, 0.5), (0, 0), (0.5, 0), (1, 0)]))


class SpriteShape(Struct, frozen=True):
    size: tuple[float, ...]  # in units
    pivot: tuple[float, ...]  # from the lower left corner, as a share of the size
    border: tuple[float, ...]  # left, bottom, right and top, in units


def sprite_shape(workspace: Workspace, path: str, file_id: int) -> SpriteShape | None:
    """Gives None if the file is no texture with such a sprite, or if its size cannot be read."""
    importer: Any = None
    with suppress(ToolError):
        importer = workspace.parsed(path + ".meta").file.main.field("TextureImporter")
    name = next((each.name for each in sprites_of(importer) if each.file_id == file_id), None)
    pixels_per_unit = parse_float(value_at(importer, ("spritePixelsToUnits",))) or 0
    if name is None or not pixels_per_unit > 0:
        return None
    if as_int(value_at(importer, ("spriteMode",))) == MANY_SPRITES:
        entries = as_list(value_at(importer, ("spriteSheet", "sprites")))
        entry = next(each for each in entries if as_text(value_at(each, ("name",))) == name)
        pixels = _numbers(entry.get("rect"), "width", "height")
        pivot, border = entry.get("pivot"), entry.get("border")
    else:
        entry, pixels = importer, _image_size(workspace.read(path) or b"")
        pivot, border = entry.get("spritePivot"), entry.get("spriteBorder")
    if not (pixels and all(pixels)):
        return None
    return SpriteShape(
        tuple(each / pixels_per_unit for each in pixels),
        _PIVOTS.get(as_int(entry.get("alignment"))) or _numbers(pivot, *"xy"),
        tuple(each / pixels_per_unit for each in _numbers(border, *"xyzw")),
    )


def _numbers(fields: Any, *names: str) -> tuple[float, ...]:
    return tuple(parse_float(value_at(fields, (name,))) or 0.0 for name in names)


def _image_size(data: bytes) -> tuple[float, ...]:
    from PIL import Image

    try:
        with Image.open(BytesIO(data)) as image:
            return image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return ()
