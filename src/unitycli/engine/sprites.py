"""Where sprites lie in a texture. As in Unity, y counts pixels up from the bottom edge."""

from collections.abc import Iterable

from msgspec import Struct

from unitycli.errors import invalid

MAX_SPRITES = 20_000
# In the order of Unity's SpriteAlignment, whose next value is Custom.
PIVOTS = {
    "center": (0.5, 0.5),
    "top_left": (0.0, 1.0),
    "top": (0.5, 1.0),
    "top_right": (1.0, 1.0),
    "left": (0.0, 0.5),
    "right": (1.0, 0.5),
    "bottom_left": (0.0, 0.0),
    "bottom": (0.5, 0.0),
    "bottom_right": (1.0, 0.0),
}


class Rect(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float

    @property
    def top(self) -> float:
        return self.y + self.height


class Slice(Struct, frozen=True):
    """A sprite of a sheet. In one that is yet to be cut, what is empty or None is kept or takes its default."""

    rect: Rect
    name: str = ""
    pivot: tuple[float, float] | None = None
    border: tuple[float, float, float, float] | None = None  # left, bottom, right, top
    file_id: int = 0


def check_count(count: int) -> None:
    if count > MAX_SPRITES:
        raise invalid("path", f"That makes {count:,} sprites, and a sheet may have {MAX_SPRITES:,}. Cut larger ones.")


def grid_rects(
    size: tuple[int, int], cell: tuple[int, int], offset: tuple[int, int], padding: tuple[int, int]
) -> list[Rect]:
    """Lists the whole cells of a grid that starts `offset` from the top left corner, row by row."""
    lefts = range(offset[0], size[0] - cell[0] + 1, cell[0] + padding[0])
    bottoms = range(size[1] - offset[1] - cell[1], -1, -(cell[1] + padding[1]))
    check_count(len(lefts) * len(bottoms))
    return [Rect(x, y, *cell) for y in bottoms for x in lefts]


def in_reading_order(rects: Iterable[Rect]) -> list[Rect]:
    """Sorts rectangles into rows from the top. A row has all that reach into the height of its highest one."""
    rows: list[list[Rect]] = []
    for rect in sorted(rects, key=lambda rect: -rect.top):
        if not rows or rect.top <= rows[-1][0].y:
            rows.append([])
        rows[-1].append(rect)
    return [rect for row in rows for rect in sorted(row, key=lambda rect: rect.x)]
