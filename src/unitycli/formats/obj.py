"""Reads a Wavefront OBJ file as Unity does: one mesh for each group, whatever its `o` lines say."""

import re
from array import array
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import cached_property

from unitycli.formats.model_files import MAX_NODES, Geometry, ModelFile, ModelNode, UnreadableModel

_UNNAMED_GROUP = "default"


def _lines(keyword: bytes) -> re.Pattern[bytes]:
    """Matches the lines that start with a keyword. The last group is the rest of the line."""
    return re.compile(rb"\n[ \t]*+%s(?![^\s])((?:\\\r?\n|[^\n#])*+)" % keyword)


_HEADING, _FACE, _VERTEX, _LIBRARY = map(_lines, (rb"(g|usemtl)", b"f", b"v", b"mtllib"))


class _Vertices:
    """The vertices of the whole file, which all groups share."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def starts(self) -> Sequence[int]:
        return array("q", (line.start() for line in _VERTEX.finditer(self.data)))

    @cached_property
    def coordinates(self) -> Sequence[float]:
        found = array("d")
        try:
            for line in _VERTEX.finditer(self.data):
                x, y, z = map(float, line[1].replace(b"\\", b" ").split()[:3])
                found.extend((x, y, z))
        except ValueError:
            raise UnreadableModel("it is damaged (a vertex is not three numbers)") from None
        return found


class _Group:
    """The faces of one group, as stretches of the file that each have one material."""

    def __init__(self, vertices: _Vertices) -> None:
        self._vertices = vertices
        self.materials: dict[str, int] = {}
        self._stretches: list[tuple[int, int, int]] = []

    def add(self, start: int, end: int, material: str) -> None:
        self._stretches.append((start, end, self.materials.setdefault(material, len(self.materials))))

    def _faces(self) -> Iterator[tuple[re.Match[bytes], int]]:
        for start, end, material in self._stretches:
            for line in _FACE.finditer(self._vertices.data, start, end):
                yield line, material

    def _corners(self) -> Sequence[int]:
        found = array("q")
        try:
            for line, _ in self._faces():
                numbers = [int(word.partition(b"/")[0]) for word in line[1].replace(b"\\", b" ").split()]
                # A negative number counts back from the last vertex so far.
                before = bisect_left(self._vertices.starts, line.start()) if min(numbers) < 0 else 0
                face = [number - 1 if number > 0 else before + number for number in numbers]
                if 0 in numbers or min(face) < 0:
                    raise ValueError
                found.extend([*face[:-1], ~face[-1]])
        except (ValueError, OverflowError):
            raise UnreadableModel("it is damaged (a face does not list vertices)") from None
        return found

    def geometry(self) -> Geometry:
        return Geometry(
            lambda: self._vertices.coordinates, self._corners, lambda: [material for _, material in self._faces()]
        )


def read_obj(data: bytes) -> ModelFile:
    """Reads the groups, and leaves their faces for later. Raises `UnreadableModel`."""
    data = b"\n%s\ng" % data.removeprefix(BOM_UTF8)
    vertices, has_library = _Vertices(data), bool(_LIBRARY.search(data))
    groups: dict[str, _Group] = {}
    group, material, start = _UNNAMED_GROUP, "", 0
    for heading in _HEADING.finditer(data):
        if _FACE.search(data, start, heading.start()):
            if len(group.split()) > 1:
                raise UnreadableModel(f"some faces are in several groups ({group[:80]!r})")
            if len(groups) > MAX_NODES:
                raise UnreadableModel(f"it has more than {MAX_NODES:,} groups")
            groups.setdefault(group, _Group(vertices)).add(start, heading.start(), material)
        name, start = heading[2].strip().decode(errors="replace"), heading.end()
        if heading[1] == b"g":
            group = name or _UNNAMED_GROUP
        elif has_library:
            material = name
    if not groups:
        raise UnreadableModel("it has no faces")
    nodes = [
        ModelNode(name, "Mesh", geometry=each.geometry(), materials=[*each.materials]) for name, each in groups.items()
    ]
    return ModelFile(nodes, nodes, {"UnitScaleFactor": (100.0,)}, may_collapse=False)
