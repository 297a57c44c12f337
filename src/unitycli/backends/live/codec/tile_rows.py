"""Translates a Tilemap's cells to and from the lists that the package uses: x, y, z and a brush's index for each."""

from collections.abc import Mapping
from typing import Any

from unitycli.backends.live.codec.ids import EditorIds
from unitycli.backends.live.codec.node_rows import NodeRows
from unitycli.backends.live.codec.property_values import float32
from unitycli.engine.tilemaps import Brush, Cell, CellBounds, Numbers
from unitycli.engine.values import Ref


def bounds(numbers: list[int]) -> CellBounds:
    x, y, z, width, height, depth = numbers
    return CellBounds((x, y, z), (width, height, depth))


def _numbers(sent: list[Any] | None) -> Numbers | None:
    return tuple(map(float32, sent)) if sent else None


def read_cells(reply: dict[str, Any], ids: EditorIds) -> tuple[dict[Cell, Brush], CellBounds]:
    rows, flat = NodeRows(reply, ids), reply["cells"]
    brushes = [
        Brush(
            rows.ref(each["tile"]) if each.get("tile") else Ref(missing=True),
            _numbers(each.get("color")),
            _numbers(each.get("matrix")),
        )
        for each in reply["brushes"]
    ]
    cells = {(flat[at], flat[at + 1], flat[at + 2]): brushes[flat[at + 3]] for at in range(0, len(flat), 4)}
    return cells, bounds(reply["bounds"])


def sent_cells(cells: Mapping[Cell, Brush | None]) -> dict[str, Any]:
    indices: dict[Brush | None, int] = {}
    flat = [number for cell, brush in cells.items() for number in (*cell, indices.setdefault(brush, len(indices)))]
    return {"cells": flat, "brushes": [_sent_brush(brush) if brush else {} for brush in indices]}


def _sent_brush(brush: Brush) -> dict[str, Any]:
    tile = {"guid": brush.tile.guid, "fileId": brush.tile.file_id}
    return {"tile": tile, "color": brush.color, "matrix": brush.matrix}
