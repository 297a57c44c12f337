"""The undo history: one step for each call that changed the project.

A step is the file `history/<number>-<bytes>.done`, or `.undone`. It lists the state of each path before and after, and
for a file that was edited, the stretches that differ. A file that the step took out of the project, in either
direction, waits in `history/<number>/<digest>`. Steps are written and renamed by the commit that they describe.

Each command of a batch that is not atomic is a step of its own. Their names end in the same `-<checksum>` of the
batch's request id, and the limits count them as one call.
"""

import os
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
from msgspec import Struct

from unitycli.errors import ToolError, not_allowed, not_found
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import Rope
from unitycli.storage import disk
from unitycli.storage.delta import Patch, patched, splices
from unitycli.storage.layout import STATE, is_state
from unitycli.storage.overlay import ABSENT, FOLDER, FileChange, Held, PendingContent, Spellings, is_file
from unitycli.storage.records import Versioned, decode
from unitycli.storage.request import StorageRequest
from unitycli.storage.workspace import Workspace

VERSION = 1
KEPT_CALLS = 100
KEPT_BYTES = 2**30
HISTORY = f"{STATE}/history"
PAST_IT = "To reach older calls, drop this one from the history with `unitycli history forget`."
_NAME = lazy_regex(r"([0-9]{1,18})-([0-9]{1,18})(-[0-9a-f]{8})?\.(done|undone)")
# What Finder and Explorer leave in any folder that they have shown.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


class HistoryEntry(Struct, frozen=True, kw_only=True):
    """A step as `history list` shows it."""

    request_id: str
    label: str
    time: float
    files: list[str]
    undone: bool


class HistoryStep(Versioned):
    """A step as it is stored. `note` belongs to the live back end. A damaged step has version 0."""

    request_id: str = ""
    label: str = ""
    time: float = 0
    changes: list[FileChange] = []
    edits: dict[str, list[Patch]] = {}
    note: Any = None


class _Slot(NamedTuple):
    """What the name of a step's file says."""

    number: int
    size: int
    undone: bool
    batch: str = ""

    @property
    def name(self) -> str:
        return f"{self.number:08}-{self.size}{self.batch}.{'undone' if self.undone else 'done'}"

    @property
    def place(self) -> str:
        return f"{HISTORY}/{self.name}"

    def store(self, digest: str) -> str:
        """Returns the place where a file waits that the step took out of the project."""
        return f"{HISTORY}/{self.number:08}/{digest}"


@lru_cache(4 * KEPT_CALLS)
def _slot_named(name: str) -> _Slot | None:
    found = _NAME.fullmatch(name)
    return _Slot(int(found[1]), int(found[2]), found[4] == "undone", found[3] or "") if found else None


def _newest(names: Iterable[str]) -> _Slot | None:
    return next(filter(None, map(_slot_named, sorted(names, reverse=True))), None)


def _slot_after(newest: _Slot | None, call: StorageRequest) -> _Slot:
    batch = f"-{crc32(call.batch_id.encode()):08x}" if call.batch_id else ""
    return _Slot(newest.number + 1 if newest else 1, 0, False, batch)


def _within_limits(slots: list[_Slot]) -> set[_Slot]:
    """Returns the steps of the newest calls, each call whole. The newest one stays whatever its size."""
    calls: dict[str | int, list[_Slot]] = {}
    for slot in reversed(slots):
        calls.setdefault(slot.batch or slot.number, []).append(slot)
    kept: set[_Slot] = set()
    total = 0
    for steps in list(calls.values())[:KEPT_CALLS]:
        total += sum(step.size for step in steps)
        if kept and total > KEPT_BYTES:
            break
        kept.update(steps)
    return kept


def _mixed() -> ToolError:
    return not_allowed("Undo and redo cannot share a transaction with other writes. Make them a call of their own.")


def _changed_since(files: list[str], refusal: str, backwards: bool) -> ToolError:
    shown = ", ".join(files[:5])
    if len(files) > 5:
        shown += f" and {len(files) - 5} more"
    message = f"{refusal}: something else has changed {shown} since. Put that back first, or edit by hand."
    if backwards:
        message += f" {PAST_IT}"
    return not_allowed(message, files=files[:100])


class UndoHistory:
    """Lists, adds, undoes and redoes steps, as pending writes of one call."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._overlay = workspace.overlay
        self._writes_after_replay: int | None = None  # `workspace.writes` after this call's last undo or redo
        self._has_added_call = False
        # Set by the live back end, which takes the part of a step that is on the Editor's Undo stack.
        self.with_editor = False

    def entries(self) -> list[HistoryEntry]:
        return [self._entry(slot, self._load(slot)) for slot in reversed(self._reachable(self._slots()))]

    def undo(self) -> HistoryEntry:
        return self._replay(backwards=True)

    def redo(self) -> HistoryEntry:
        return self._replay(backwards=False)

    def forget(self) -> HistoryEntry:
        slots, slot = self._slots(), self._next(backwards=True)
        if slot is None:
            raise not_found("There is nothing to forget.")
        entry = self._entry(slot, self._load(slot))
        # What it had cut off from being redone stays cut off.
        cut_off = set(slots) - set(self._reachable(slots))
        for each in {slot, *cut_off}:
            self._overlay.put(each.place, None)
        return entry

    def upcoming(self, *, backwards: bool) -> HistoryStep | None:
        """Returns the step that `undo`, or else `redo`, would take."""
        slot = self._next(backwards)
        return self._load(slot) if slot else None

    def _slots(self) -> list[_Slot]:
        return sorted(filter(None, map(_slot_named, self._overlay.listing(HISTORY))))

    @staticmethod
    def _reachable(slots: list[_Slot]) -> list[_Slot]:
        """Returns the steps that can still be undone or redone. A new step ends the chance to redo older ones."""
        newest = max((slot.number for slot in slots if not slot.undone), default=0)
        return [slot for slot in slots if not slot.undone or slot.number > newest]

    def _next(self, backwards: bool) -> _Slot | None:
        slots = [slot for slot in self._reachable(self._slots()) if slot.undone != backwards]
        if not slots:
            return None
        return slots[-1] if backwards else slots[0]

    def _load(self, slot: _Slot) -> HistoryStep:
        data = self._overlay.read(slot.place) or b""
        step = decode(msgspec.msgpack, data, HistoryStep, VERSION, "The undo history")
        return step or HistoryStep(0, label="(damaged)")

    def _entry(self, slot: _Slot, step: HistoryStep) -> HistoryEntry:
        files = [self._workspace.layout.asset_path(change.path) for change in step.changes]
        return HistoryEntry(
            request_id=step.request_id, label=step.label, time=step.time, files=sorted(files), undone=slot.undone
        )

    def record(
        self,
        call: StorageRequest,
        changes: list[FileChange],
        old: Callable[[FileChange], Held],
        new: Callable[[FileChange], PendingContent],
        note: Any,
    ) -> None:
        """Adds the call's step to its own pending writes."""
        is_undo_or_redo = self._writes_after_replay is not None
        if is_undo_or_redo or (not changes and note is None):
            return
        newest = _newest(self._overlay.listing(HISTORY))
        slot = _slot_after(newest, call)
        edits, size = {}, 0
        surviving = {change.after for change in changes}
        for change in changes:
            if is_file(change.before) and is_file(change.after):
                before, after = self._overlay.rope_of(old(change)), self._overlay.rope_of(new(change))
                edits[change.path] = splices(before or Rope([]), after or Rope([]))
            elif is_file(change.before) and change.before not in surviving:
                self._overlay.put(slot.store(change.before), old(change))
                stamp = self._overlay.stamp(old(change).place)
                size += stamp.size if stamp else 0
        data = msgspec.msgpack.encode(
            HistoryStep(VERSION, call.request_id, call.label, time.time(), changes, edits, note)
        )
        slot = slot._replace(size=size + len(data))
        self._overlay.put(slot.place, data)
        self._has_added_call = not (newest and slot.batch and slot.batch == newest.batch)

    def record_at_once(self, call: StorageRequest, note: Any) -> None:
        """Adds a step that changed no file. That is one rename, so it needs no journal and no commit."""
        folder = self._workspace.layout.state_folder("history")
        data = msgspec.msgpack.encode(HistoryStep(VERSION, call.request_id, call.label, time.time(), note=note))
        slot = _slot_after(_newest(os.listdir(folder)), call)._replace(size=len(data))
        disk.put(os.path.join(folder, slot.name), data)
        # Trimming costs more than the step itself.
        self._has_added_call = slot.number % 10 == 0
        self.trim()

    def check_unmixed(self) -> None:
        """Raises if the call has written anything after an undo or a redo."""
        if self._writes_after_replay not in (None, self._workspace.writes):
            raise _mixed()

    def trim(self) -> None:
        """Drops the oldest calls once a new one is committed."""
        if not self._has_added_call:
            return
        folder = self._workspace.layout.state_folder("history")
        names = sorted(os.listdir(folder))
        kept = _within_limits(self._reachable(sorted(filter(None, map(_slot_named, names)))))
        numbers = {slot.number for slot in kept}
        for name in names:
            holds_kept_files = name.isdecimal() and int(name) in numbers
            if _slot_named(name) not in kept and not holds_kept_files:
                disk.remove_tree(os.path.join(folder, name))

    def _replay(self, *, backwards: bool) -> HistoryEntry:
        """Undoes or redoes the next step."""
        if self._workspace.writes != (self._writes_after_replay or 0):
            raise _mixed()
        verb = "undo" if backwards else "redo"
        slot = self._next(backwards)
        if slot is None:
            raise not_found(f"There is nothing to {verb}.")
        step = self._load(slot)
        is_on_undo_stack = isinstance(step.note, dict) and step.note.get("step")
        if is_on_undo_stack and not self.with_editor:
            raise not_allowed(
                f"Cannot {verb} '{step.label}': it changed a scene in the Editor, and only that Editor can {verb} it. "
                + (PAST_IT if backwards else "Make the call again.")
            )
        changes = step.changes
        if backwards:
            changes = [FileChange(each.path, each.after, each.before) for each in changes]
        if not step.version or any(is_state(change.path) for change in changes):
            raise self._damaged(verb)
        litter = self._check_untouched(changes, f"Cannot {verb} '{step.label}'", backwards)
        leaving = {change.before: self._overlay.content(change.path) for change in changes if is_file(change.before)}
        contents = [self._content(slot, step, change, leaving, backwards) for change in changes]
        if any(self._overlay.state_of(content) != each.after for each, content in zip(changes, contents, strict=True)):
            raise self._damaged(verb)
        arriving = {change.after for change in changes}
        for change, content in zip(changes, contents, strict=True):
            self._workspace.replace(change.path, content)
            if is_file(change.after) and self._overlay.exists(slot.store(change.after)):
                self._overlay.put(slot.store(change.after), None)
            if is_file(change.before) and not is_file(change.after) and change.before not in arriving:
                self._overlay.put(slot.store(change.before), leaving[change.before])
        for place in litter:
            self._workspace.replace(place, None)
        flipped = slot._replace(undone=backwards)
        self._overlay.put(flipped.place, self._overlay.content(slot.place))
        self._overlay.put(slot.place, None)
        self._writes_after_replay = self._workspace.writes
        return self._entry(flipped, step)

    def _content(
        self, slot: _Slot, step: HistoryStep, change: FileChange, leaving: dict[str, PendingContent], backwards: bool
    ) -> PendingContent:
        """Returns what an undo or a redo puts at a path. `leaving` has the files that it replaces, by digest."""
        if not is_file(change.after):
            return FOLDER if change.after else None
        if is_file(change.before):
            data = self._overlay.rope_of(self._overlay.content(change.path)) or Rope([])
            return patched(data, step.edits.get(change.path, []), backwards=backwards)
        if change.after in leaving:  # the file only moves
            return leaving[change.after]
        return self._overlay.content(slot.store(change.after))

    def _check_untouched(self, changes: list[FileChange], refusal: str, backwards: bool) -> list[str]:
        """Raises if anything else has changed these paths. Returns the litter in the folders that are to go."""
        layout, overlay = self._workspace.layout, self._overlay
        paths = {change.path for change in changes}
        vacated = {disk.folded(change.path) for change in changes if change.after == ABSENT}
        spelt = Spellings(layout)
        touched: list[str] = []
        litter: list[str] = []
        for change in changes:
            if layout.writable(change.path) != change.path:
                touched.append(change.path)
                continue
            state = overlay.state_of(overlay.content(change.path))
            is_respelt = change.after and disk.folded(change.path) in vacated and change.path not in overlay.pending
            if is_respelt and change.path not in spelt:
                state = ABSENT  # what the disk has shown is the same name in another letter case
            folder = change.path.rpartition("/")[0]
            if state != change.before:
                touched.append(change.path)
            elif change.before == FOLDER:
                for name in overlay.listing(change.path):
                    inner = f"{change.path}/{name}"
                    if inner not in paths:
                        strangers = litter if name in _LITTER else touched
                        strangers.append(inner)
            elif folder not in paths and not overlay.is_folder(folder):
                touched.append(folder)
        if touched:
            raise _changed_since(sorted({layout.asset_path(place) for place in touched}), refusal, backwards)
        return litter

    @staticmethod
    def _damaged(verb: str) -> ToolError:
        return not_allowed(f"Cannot {verb}: the step's record in {HISTORY} is damaged. Use version control instead.")
