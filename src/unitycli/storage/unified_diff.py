"""Writes unified diffs in Git's format. Only the stretches that differ are compared line by line."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from unitycli.storage.delta import Region, regions
from unitycli.storage.overlay import FileChange, is_file

MAX_DIFF_BYTES = 200_000
_CONTEXT = 3
# difflib is quadratic; past this many pairs of lines, a stretch is shown as removed and added whole.
_MAX_PAIRS = 250_000


class _Edit(NamedTuple):
    old_line: int
    new_line: int
    region: Region
    old_count: int
    new_count: int


def unified(changes: list[FileChange], old: Callable[[FileChange], bytes], new: Callable[[FileChange], bytes]) -> str:
    """Returns the diff of these changes, cut at `MAX_DIFF_BYTES`. `old` and `new` give the bytes of a file."""
    text = bytearray()
    for line in _all_lines(changes, old, new):
        if len(text) + len(line) > MAX_DIFF_BYTES:
            text += b"... the rest is left out: a diff is cut at %d KB\n" % (MAX_DIFF_BYTES // 1000)
            break
        text += line
    return text.decode(errors="replace")


def _all_lines(
    changes: list[FileChange], old: Callable[[FileChange], bytes], new: Callable[[FileChange], bytes]
) -> Iterator[bytes]:
    changes = sorted(changes, key=lambda change: change.path)
    renamed = _renames(changes)
    sources = set(renamed.values())
    for change in changes:
        path = change.path
        if source := renamed.get(path):
            yield f"diff --git a/{source} b/{path}\nrename from {source}\nrename to {path}\n".encode()
        elif path not in sources and (is_file(change.before) or is_file(change.after)):
            before = old(change) if is_file(change.before) else b""
            after = new(change) if is_file(change.after) else b""
            yield from _file_lines(change, before, after)


def _renames(changes: list[FileChange]) -> dict[str, str]:
    """Returns, for each new file with the content of a removed one, the path of that one."""
    gone: dict[str, list[str]] = {}
    for change in reversed(changes):
        if is_file(change.before) and not is_file(change.after):
            gone.setdefault(change.before, []).append(change.path)
    renamed = {}
    for change in changes:
        if not is_file(change.before) and gone.get(change.after):
            renamed[change.path] = gone[change.after].pop()
    return renamed


def _file_lines(change: FileChange, before: bytes, after: bytes) -> Iterator[bytes]:
    left, right = f"a/{change.path}", f"b/{change.path}"
    header = f"diff --git {left} {right}\n"
    if not is_file(change.before):
        left = "/dev/null"
        header += "new file mode 100644\n"
    elif not is_file(change.after):
        right = "/dev/null"
        header += "deleted file mode 100644\n"
    yield header.encode()
    if b"\0" in before[:8000] or b"\0" in after[:8000]:
        yield f"Binary files {left} and {right} differ\n".encode()
    elif before or after:
        yield f"--- {left}\n+++ {right}\n".encode()
        yield from _hunks(before, after)


def _lines(data: bytes, start: int, end: int) -> Iterator[bytes]:
    while start < end:
        stop = data.find(b"\n", start, end) + 1 or end
        yield data[start:stop]
        start = stop


def _count(data: bytes, start: int, end: int) -> int:
    lines = data.count(b"\n", start, end)
    if start < end and data[end - 1] != ord("\n"):
        lines += 1
    return lines


def _refined(old: bytes, new: bytes, region: Region) -> Iterator[Region]:
    """Divides a region into the runs of lines that differ, unless it is too large for that."""
    pairs = _count(old, region.old_start, region.old_end) * _count(new, region.new_start, region.new_end)
    if not 1 < pairs <= _MAX_PAIRS:
        yield region
        return
    before, after = list(_lines(old, *region.old)), list(_lines(new, *region.new))
    old_at, new_at = region.old_start, region.new_start
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old_end = old_at + sum(map(len, before[old_from:old_to]))
        new_end = new_at + sum(map(len, after[new_from:new_to]))
        if tag != "equal":
            yield Region(old_at, old_end, new_at, new_end)
        old_at, new_at = old_end, new_end


def _hunks(old: bytes, new: bytes) -> Iterator[bytes]:
    group: list[_Edit] = []
    position = old_line = new_line = 0
    for region in (part for whole in regions(old, new) for part in _refined(old, new, whole)):
        gap = old.count(b"\n", position, region.old_start)
        if group and gap > 2 * _CONTEXT:
            yield from _hunk(old, new, group)
            group = []
        edit = _Edit(old_line + gap, new_line + gap, region, _count(old, *region.old), _count(new, *region.new))
        group.append(edit)
        position, old_line, new_line = region.old_end, edit.old_line + edit.old_count, edit.new_line + edit.new_count
    if group:
        yield from _hunk(old, new, group)


def _hunk(old: bytes, new: bytes, edits: list[_Edit]) -> Iterator[bytes]:
    first, last = edits[0], edits[-1]
    start, end = first.region.old_start, last.region.old_end
    lead = min(_CONTEXT, first.old_line)
    for _ in range(lead):
        start = old.rfind(b"\n", 0, start - 1) + 1
    for _ in range(_CONTEXT):
        end = old.find(b"\n", end) + 1 or len(old)
    old_count = _count(old, start, end)
    new_count = old_count + sum(edit.new_count - edit.old_count for edit in edits)
    old_first, new_first = (
        _line_number(first.old_line - lead, old_count),
        _line_number(first.new_line - lead, new_count),
    )
    yield b"@@ -%d,%d +%d,%d @@\n" % (old_first, old_count, new_first, new_count)
    for edit in edits:
        yield from _marked(b" ", old, start, edit.region.old_start)
        yield from _marked(b"-", old, *edit.region.old)
        yield from _marked(b"+", new, *edit.region.new)
        start = edit.region.old_end
    yield from _marked(b" ", old, start, end)


def _line_number(lines_before: int, count: int) -> int:
    """Returns the number of a hunk's first line. An empty hunk is named by the line before it."""
    return lines_before + 1 if count else lines_before


def _marked(sign: bytes, data: bytes, start: int, end: int) -> Iterator[bytes]:
    for line in _lines(data, start, end):
        yield sign + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
