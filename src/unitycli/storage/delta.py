"""Where two versions of a file differ, found at the speed of comparing memory."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from unitycli.formats.unityyaml import Rope

# A stretch this short is not worth dividing further.
_SMALL = 2048
_ANCHOR_BYTES = 200
# A step that holds the difference is compared again in halves.
_LONGEST_STEP = 2**17


class Region(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`. Both are whole lines."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Patch(NamedTuple):
    kept: int  # how many unchanged bytes lie between the previous splice and this one
    old: bytes
    new: bytes


def regions(old: bytes, new: bytes) -> list[Region]:
    """In order. Trims what the two share at each end, then divides what is left at lines that both have."""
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
                if budget < 0 or (cut := _cut(old, new, region, share)):
                    break
                budget -= new_size
        if cut:
            waiting.append(Region(cut[0], region.old_end, cut[1], region.new_end))
            waiting.append(Region(region.old_start, cut[0], region.new_start, cut[1]))
        elif old_size or new_size:
            found.append(region)
    return found


def _trimmed(old: bytes, new: bytes, region: Region) -> Region:
    old_start, old_end, new_start, new_end = region
    view = memoryview(old)

    limit, same, step = min(old_end - old_start, new_end - new_start), 0, 256
    while step := min(step, limit - same):
        if new.startswith(view[old_start + same : old_start + same + step], new_start + same):
            same, step = same + step, min(step * 2, _LONGEST_STEP)
        else:
            limit, step = same + step - 1, step // 2
    if same == old_end - old_start == new_end - new_start:
        return Region(old_end, old_end, new_end, new_end)
    same = max(old.rfind(b"\n", old_start, old_start + same) + 1 - old_start, 0)
    old_start, new_start = old_start + same, new_start + same

    limit, same, step = min(old_end - old_start, new_end - new_start), 0, 256
    while step := min(step, limit - same):
        if new.endswith(view[old_end - same - step : old_end - same], 0, new_end - same):
            same, step = same + step, min(step * 2, _LONGEST_STEP)
        else:
            limit, step = same + step - 1, step // 2
    if not (_starts_line(old, old_end - same) and _starts_line(new, new_end - same)):
        same = old_end - (old.find(b"\n", old_end - same, old_end) + 1 or old_end)
    return Region(old_start, old_end - same, new_start, new_end - same)


def _starts_line(data: bytes, at: int) -> bool:
    return at == 0 or data[at - 1] == ord("\n")


def _cut(old: bytes, new: bytes, region: Region, share: float) -> tuple[int, int] | None:
    """The start of a line in each version where the two agree. A document's marker is best, being unique."""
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
    result, position = [], 0
    for start, before, after in _unshared(old, new):
        for old_start, old_end, new_start, new_end in regions(before, after):
            result.append(Patch(start + old_start - position, before[old_start:old_end], after[new_start:new_end]))
            position = start + old_end
    return result


def _unshared(old: Rope, new: Rope) -> Iterator[tuple[int, bytes, bytes]]:
    """What lies between the pieces that both have: its offset in `old`, and its bytes in each."""
    places = {id(piece): at for at, piece in enumerate(old.pieces)}
    offset = old_from = new_from = 0
    for new_at, piece in enumerate(new.pieces):
        if (old_at := places.get(id(piece), -1)) >= old_from:
            if (old_at, new_at) != (old_from, new_from):
                before = b"".join(old.pieces[old_from:old_at])
                yield offset, before, b"".join(new.pieces[new_from:new_at])
                offset += len(before)
            offset, old_from, new_from = offset + len(piece), old_at + 1, new_at + 1
    yield offset, b"".join(old.pieces[old_from:]), b"".join(new.pieces[new_from:])


def patched(data: Rope, edits: list[Patch], *, backwards: bool) -> Rope:
    """Copies nothing."""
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
        parts += [*take(kept), old if backwards else new]
        take(len(new if backwards else old))
    return Rope([*parts, *waiting])
