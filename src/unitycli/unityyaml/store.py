"""The bytes of a file's documents, their order and their style.

Documents point here and nothing here points back, so a dropped file is freed at once, without the cycle collector.
"""

from itertools import accumulate, compress, count, islice

from unitycli.patterns import lazy_regex
from unitycli.unityyaml.emit import WIDTH

# Stands for a slot before the first.
START = -1
_REFERENCE_END = lazy_regex(rb" type: [0-9]\}")


class Store:
    """A document keeps its slot for life. Every chunk ends with a line break; a removed one is empty."""

    def __init__(self, name: str, newline: str, fold_default: bool) -> None:
        self.name = name
        self.newline = newline
        self.preamble = b""
        self.chunks: list[bytes | bytearray] = []
        self.revision = 0
        # Slots in file order. New ones wait beside it until the order is needed, so adding many is linear.
        self.settled: list[int] = []
        self._before: dict[int | None, list[tuple[int, int]]] = {}
        self._after: dict[int, list[int]] = {}
        self._last: list[int] = []
        self._is_settled = True
        self._has_gaps = False
        self._fold_default = fold_default
        self._folds: bool | None = None
        self._lines: dict[int, int] = {}
        self._lines_revision = -1

    def fill(self, preamble: bytes, chunks: list[bytes | bytearray]) -> None:
        self.preamble, self.chunks, self.settled = preamble, chunks, list(range(len(chunks)))

    def put(self, slot: int, chunk: bytes | bytearray) -> None:
        self.chunks[slot] = chunk
        self.revision += 1
        if not chunk:
            self._is_settled, self._has_gaps = False, True

    def add(self, chunk: bytes, after: int | None) -> int:
        slot = self._new_slot(chunk)
        (self._last if after is None else self._after.setdefault(after, [])).append(slot)
        return slot

    def add_sorted(self, chunk: bytes, rank: int, before: int | None) -> int:
        """`rank` orders the chunks that go before the same slot."""
        slot = self._new_slot(chunk)
        self._before.setdefault(before, []).append((rank, slot))
        return slot

    def _new_slot(self, chunk: bytes) -> int:
        self.chunks.append(chunk)
        self.revision += 1
        self._is_settled = False
        return len(self.chunks) - 1

    def order(self) -> list[int]:
        if not self._is_settled:
            settled, anchors = self.settled, {*self._after, *self._before}
            order, start = self._unfolded(self._after.pop(START, [])), 0
            for at in compress(count(), map(anchors.__contains__, settled)):
                order += settled[start:at]
                order += self._unfolded([settled[at]])
                start = at + 1
            order += settled[start:]
            order += self._unfolded([*self._last[::-1], *self._take_before(None)])
            self.settled = list(filter(self.chunks.__getitem__, order)) if self._has_gaps else order
            self._last, self._is_settled, self._has_gaps = [], True, False
        return self.settled

    def _unfolded(self, waiting: list[int]) -> list[int]:
        """The slots of a stack, each among the new ones that wait before and after it."""
        order = []
        while waiting:
            slot = waiting.pop()
            if slot in self._after or slot in self._before:
                waiting += [*self._after.pop(slot, ()), slot, *self._take_before(slot)]
            else:
                order.append(slot)
        return order

    def _take_before(self, slot: int | None) -> list[int]:
        return [new for _, new in sorted(self._before.pop(slot, ()), reverse=True)]

    def line(self, slot: int) -> int:
        if self._lines_revision != self.revision:
            order = self.order()
            heights = (self.chunks[slot].count(b"\n") for slot in order)
            self._lines = dict(zip(order, accumulate(heights, initial=self.preamble.count(b"\n") + 1), strict=False))
            self._lines_revision = self.revision
        return self._lines.get(slot, 0)

    def folds_maps(self) -> bool:
        """As the file's first long reference is written; the default if it has none."""
        if self._folds is None:
            ends = ((chunk, end.start()) for chunk in self.chunks[:5000] for end in _REFERENCE_END.finditer(chunk))
            for chunk, at in islice(ends, 5000):
                before = chunk[chunk.rfind(b"\n", 0, at) + 1 : at]
                if len(before) > WIDTH or before.isspace():
                    self._folds = before.isspace()
                    break
            else:
                self._folds = self._fold_default
        return self._folds
