"""Turns a change of value into the smallest change of text."""

import re
from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.emit import emit_entries, emit_value, quote
from unitycli.formats.unityyaml.spans import Span, entries
from unitycli.formats.unityyaml.values import FlowMap, Reference, Repeated

_FLAT_MAP = lazy_regex(r" \{(?:\w++: [\w.+-]*+(?:,\s++)?)++\}")
_NAME_PARTS = lazy_regex(r"([\w<>.+/`-]+)", re.ASCII)
_MEMBER = lazy_regex(r"(\w++): ([\w.+-]*+)")


class TextSplice(Struct, frozen=True):
    """New text for the range from `start` to `end`."""

    start: int
    end: int
    text: str  # with LF line ends


class Splicer:
    """Plans splices on one document's text. Values are in the form that reading gives."""

    def __init__(self, text: str, folds_maps: Callable[[], bool]) -> None:
        self.text = text
        self._folds_maps = folds_maps

    def replace(self, span: Span, old: Any, new: Any) -> list[TextSplice]:
        """Changes an entry's value from `old` to `new`. The parts that both have keep their bytes."""
        if old == new:
            return []
        if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
            if isinstance(old, FlowMap):
                return self._replace_members(span, old, new)
            if not any(isinstance(member, Repeated) for member in (*old.values(), *new.values())):
                return [
                    splice
                    for entry in entries(self.text, span)
                    for splice in self.replace(entry, old[entry.step], new[entry.step])
                ]
        if isinstance(old, list) and isinstance(new, list) and new and (items := list(entries(self.text, span))):
            return self._replace_items(span, items, old, new)
        return [self.rewrite(span, new, keep_fold=isinstance(old, Reference | FlowMap))]

    def reword(self, span: Span, old: Any, new: Any) -> list[TextSplice]:
        """Like `replace`, but of two texts that differ only in some names, it replaces only those names."""
        if isinstance(old, str) and isinstance(new, str):
            before, after = _NAME_PARTS.split(old), _NAME_PARTS.split(new)
            spelt = list(_NAME_PARTS.finditer(self.text, span.value, span.end))
            if before[::2] == after[::2] and [each[0] for each in spelt] == before[1::2]:
                pairs = zip(spelt, after[1::2], strict=True)
                changed = [(each, name) for each, name in pairs if each[0] != name]
                if all(quote(name) == name for _, name in changed):
                    return [TextSplice(*each.span(), name) for each, name in changed]
        return self.replace(span, old, new)

    def rewrite(self, span: Span, new: Any, *, keep_fold: bool = False) -> TextSplice:
        """Writes an entry's value anew. With `keep_fold`, braces that were broken over lines may be so again."""
        if span.column < 0:
            return TextSplice(span.value, span.end, folded(lambda fold: emit_entries(new, 0, fold), self._folds_maps))
        was_folded = keep_fold and "\n" in self.text[span.value : span.end]
        column, item = span.column + span.value - span.start, isinstance(span.step, int)
        text = folded(
            lambda fold: emit_value(new, column, span.column, fold, item=item),
            lambda: was_folded or self._folds_maps(),
        )
        return TextSplice(span.value, span.end, text)

    def insert(self, siblings: list[Span], index: int, new: dict[str, Any] | list[Any]) -> TextSplice:
        """Puts the entries of `new` before `siblings[index]`, or last."""
        column = siblings[0].column
        text = folded(lambda fold: emit_entries(new, column, fold), self._folds_maps)
        if index == 0:
            return TextSplice(siblings[0].start, siblings[0].start, f"{text}\n{' ' * column}")
        return TextSplice(siblings[index - 1].end, siblings[index - 1].end, f"\n{' ' * column}{text}")

    def remove(self, parent: Span, siblings: list[Span], indices: Collection[int]) -> list[TextSplice]:
        """Takes out the entries at `indices`. If none is left, the parent gets `[]` or `{}`."""
        first_kept = next((index for index in range(len(siblings)) if index not in indices), None)
        if first_kept is None:
            return [self.rewrite(parent, [] if isinstance(siblings[0].step, int) else {})]
        leading = [TextSplice(siblings[0].start, siblings[first_kept].start, "")] if first_kept else []
        return leading + [TextSplice(siblings[at - 1].end, siblings[at].end, "") for at in indices if at > first_kept]

    def _replace_members(self, span: Span, old: FlowMap, new: dict[str, Any]) -> list[TextSplice]:
        flat = _FLAT_MAP.match(self.text, span.value, span.end)
        if flat is None or not all(isinstance(member, str) for member in new.values()):
            return [self.rewrite(span, FlowMap(new), keep_fold=True)]
        return [
            TextSplice(*member.span(2), quote(new[member[1]], in_flow=True))
            for member in _MEMBER.finditer(self.text, *flat.span())
            if new[member[1]] != old[member[1]]
        ]

    def _replace_items(self, span: Span, items: list[Span], old: list[Any], new: list[Any]) -> list[TextSplice]:
        """Leaves the items at the end that are equal, pairs those at the start, and adds or removes the rest."""
        shared = min(len(old), len(new))
        tail = next((count for count in range(shared) if old[-1 - count] != new[-1 - count]), shared)
        paired = shared - tail
        splices = [splice for at in range(paired) for splice in self.replace(items[at], old[at], new[at])]
        if len(new) > len(old):
            splices.append(self.insert(items, paired, new[paired : len(new) - tail]))
        elif len(new) < len(old):
            splices += self.remove(span, items, range(paired, len(old) - tail))
        return splices

    def apply(self, splices: list[TextSplice], newline: str) -> str:
        """Returns the text with the splices made. They must not overlap."""
        pieces, at = [], 0
        for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
            pieces += [self.text[at : splice.start], splice.text.replace("\n", newline)]
            at = splice.end
        return "".join(pieces) + self.text[at:]


def folded(emit: Callable[[bool], str], folds_maps: Callable[[], bool]) -> str:
    """Returns the text of `emit` in the file's style: with long references broken over two lines, or not.

    Finding that style takes a search, so `folds_maps` is asked only when it makes a difference.
    """
    text = emit(True)
    if ",\n" not in text:
        return text
    return text if folds_maps() else emit(False)
