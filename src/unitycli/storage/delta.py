"""Finds where two versions of a file differ, at the speed of comparing memory."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from unitycli.formats.unityyaml import Rope

# A stretch this short is not worth dividing further.
_SMALL = 2048
_ANCHOR_BYTES = 200
# A stretch that holds the difference is compared again in halves.
_LONGEST_STRIDE = 2**17


class Region(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`. Both are whole lines."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def old(self) -> tuple[int, int]:
        return self.old_start, self.old_end

    @property
    def new(self) -> tuple[int, int]:
        return self.new_start, self.new_end


class Patch(NamedTuple):
    kept: int  # how many unchanged bytes lie between the previous patch and this one
    old: bytes
    new: bytes


def regions(old: bytes, new: bytes) -> list[Region]:
    """Returns the regions that differ, in order. It trims their ends, then divides them at lines that both have."""
    found = []
    waiting = [Region(0, len(old), 0, len(new))]
    # Searches that find nothing are the only cost that does not shrink with each division.
    budget = 8 * (len(old) + len(new))
    while waiting:
        region = _trimmed(old, new, waiting.pop())
        old_size, new_size = region.old_end - region.old_start, region.new_end - region.new_start
        cut = None
        if min(old_size, new_size) > _SMALL:
            for share in (0.5, 0.25, 0.75, 0.1, 0.9):
                if budget < 0:
                    break
                cut = _cut(old, new, region, share)
                if cut:
                    break
                budget -= new_size
        if cut:
            old_at, new_at = cut
            waiting.append(Region(old_at, region.old_end, new_at, region.new_end))
            waiting.append(Region(region.old_start, old_at, region.new_start, new_at))
        elif old_size or new_size:
            found.append(region)
    return found


def _trimmed(old: bytes, new: bytes, region: Region) -> Region:
    """Returns the region without the whole lines that both versions have at its start and at its end."""
    old_start, old_end, new_start, new_end = region
    view = memoryview(old)

    def agree_from_start(skipped: int, size: int) -> bool:
        return new.startswith(view[old_start + skipped : old_start + skipped + size], new_start + skipped)

    def agree_from_end(skipped: int, size: int) -> bool:
        return new.endswith(view[old_end - skipped - size : old_end - skipped], 0, new_end - skipped)

    same = _shared_length(agree_from_start, min(old_end - old_start, new_end - new_start))
    if same == old_end - old_start == new_end - new_start:
        return Region(old_end, old_end, new_end, new_end)
    same = max(old.rfind(b"\n", old_start, old_start + same) + 1 - old_start, 0)
    old_start, new_start = old_start + same, new_start + same

    same = _shared_length(agree_from_end, min(old_end - old_start, new_end - new_start))
    if not (_starts_line(old, old_end - same) and _starts_line(new, new_end - same)):
        line_break = old.find(b"\n", old_end - same, old_end)
        same = 0 if line_break < 0 else old_end - line_break - 1
    return Region(old_start, old_end - same, new_start, new_end - same)


def _shared_length(agree: Callable[[int, int], bool], limit: int) -> int:
    """Returns for how many bytes two versions agree, in strides that double on a match and halve on a difference."""
    same, stride = 0, 256
    while stride := min(stride, limit - same):
        if agree(same, stride):
            same, stride = same + stride, min(stride * 2, _LONGEST_STRIDE)
        else:
            limit, stride = same + stride - 1, stride // 2
    return same


def _starts_line(data: bytes, at: int) -> bool:
    return at == 0 or data[at - 1] == ord("\n")


def _cut(old: bytes, new: bytes, region: Region, share: float) -> tuple[int, int] | None:
    """Returns the start of a line in each version where the two agree. A document's marker is best, being unique."""
    near = region.old_start + int((region.old_end - region.old_start) * share)
    at = old.find(b"\n--- ", near, min(near + 2**16, region.old_end))
    if at >= 0:
        end = old.find(b"\n", at + 1, region.old_end) + 1
    else:
        at = old.find(b"\n", near, region.old_end)
        end = at + _ANCHOR_BYTES
    if at < 0 or not at + 1 < end < region.old_end:
        return None
    anchor = old[at:end]
    drift = abs((region.new_end - region.new_start) - (region.old_end - region.old_start)) + _SMALL
    aligned = region.new_start + at - region.old_start
    if new.startswith(anchor, aligned, region.new_end):
        return at + 1, aligned + 1
    match = new.find(anchor, max(region.new_start, aligned - drift), region.new_end)
    if match < 0:
        match = new.find(anchor, region.new_start, min(aligned, region.new_end))
    return None if match < 0 else (at + 1, match + 1)


def splices(old: Rope, new: Rope) -> list[Patch]:
    """Returns the patches that turn `old` into `new`. Pieces that the two share are not compared."""
    result, position = [], 0
    for start, before, after in unshared(old, new):
        for old_start, old_end, new_start, new_end in regions(before, after):
            result.append(Patch(start + old_start - position, before[old_start:old_end], after[new_start:new_end]))
            position = start + old_end
    return result


def unshared(old: Rope, new: Rope) -> Iterator[tuple[int, bytes, bytes]]:
    """Yields what lies between the pieces that both have: its offset in `old`, and its bytes in each."""
    positions = {id(piece): at for at, piece in enumerate(old.pieces)}
    offset = old_from = new_from = 0
    for new_at, piece in enumerate(new.pieces):
        old_at = positions.get(id(piece), -1)
        if old_at >= old_from:
            if (old_at, new_at) != (old_from, new_from):
                before = b"".join(old.pieces[old_from:old_at])
                yield offset, before, b"".join(new.pieces[new_from:new_at])
                offset += len(before)
            offset, old_from, new_from = offset + len(piece), old_at + 1, new_at + 1
    yield offset, b"".join(old.pieces[old_from:]), b"".join(new.pieces[new_from:])


def patched(data: Rope, edits: list[Patch], *, backwards: bool) -> Rope:
    """Applies the patches, or takes them back, without copying the bytes that stay."""
    waiting = deque(memoryview(piece) for piece in data.pieces)

    def take(size: int) -> list[memoryview]:
        taken = []
        while size > 0 and waiting:
            piece = waiting.popleft()
            if len(piece) > size:
                waiting.appendleft(piece[size:])
            taken.append(piece[:size])
            size -= len(piece)
        return taken

    parts: list[bytes | memoryview] = []
    for kept, old, new in edits:
        removed, added = (new, old) if backwards else (old, new)
        parts += [*take(kept), added]
        take(len(removed))
    return Rope([*parts, *waiting])
