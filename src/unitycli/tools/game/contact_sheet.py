"""Puts the captures of a play-through side by side in one picture."""

import math
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont

_SHEET_WIDTH = 1600
_CAPTION_HEIGHT = 24
_GAP = 4
_NOISE = 8  # of 255: a smaller change in brightness is no change


def write_contact_sheet(captures: list[tuple[Path, str]], destination: Path) -> list[tuple[float | None, bool]]:
    """Draws each file above its caption.

    For each it gives the share of pixels that differ from the one before, and whether it is all one colour.
    """
    columns = math.ceil(math.sqrt(len(captures)))
    with Image.open(captures[0][0]) as first:
        scale = min(1, _SHEET_WIDTH / columns / max(first.size))
        size = max(1, round(first.width * scale)), max(1, round(first.height * scale))
    cell_width, cell_height = size[0] + _GAP, size[1] + _CAPTION_HEIGHT
    sheet = Image.new("RGB", (columns * cell_width - _GAP, math.ceil(len(captures) / columns) * cell_height))
    font = ImageFont.load_default(15)
    figures: list[tuple[float | None, bool]] = []
    previous = None
    for index, (file, caption) in enumerate(captures):
        with Image.open(file) as whole:
            picture = whole.convert("RGB")
        is_blank = picture.getcolors(1) is not None
        picture = picture.resize(size)
        cell = Image.new("RGB", (size[0], cell_height))
        cell.paste(picture)
        ImageDraw.Draw(cell).text((_GAP, size[1] + 3), caption, fill="white", font=font)
        sheet.paste(cell, (index % columns * cell_width, index // columns * cell_height))
        figures.append((None if previous is None else _changed(previous, picture), is_blank))
        previous = picture
    sheet.save(destination)
    return figures


def _changed(before: Image.Image, after: Image.Image) -> float:
    counts = ImageChops.difference(before, after).convert("L").histogram()
    return round(sum(counts[_NOISE:]) / sum(counts), 3)
