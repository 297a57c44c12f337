"""Draws sprite sheets."""

from PIL import Image


def draw_sheet(file, rows, cell=16):
    """Saves a PNG in which each `#` of `rows` is an opaque cell, and the rest is transparent."""
    image = Image.new("RGBA", (len(rows[0]) * cell, len(rows) * cell))
    for y, row in enumerate(rows):
        for x in (x for x, mark in enumerate(row) if mark == "#"):
            image.paste((40 * x, 40 * y, 90, 255), (x * cell, y * cell, (x + 1) * cell, (y + 1) * cell))
    file.parent.mkdir(parents=True, exist_ok=True)
    image.save(file)
