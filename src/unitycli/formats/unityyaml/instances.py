"""Reads a PrefabInstance document. Its overrides are most of a typical scene, so they have a fast path."""

from collections.abc import Container
from sys import intern
from typing import Any, NamedTuple

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.block import read_block
from unitycli.formats.unityyaml.document import Document
from unitycli.formats.unityyaml.faults import Malformed
from unitycli.formats.unityyaml.inline import REFERENCE, read_inline
from unitycli.formats.unityyaml.lenient_fields import as_list, as_reference, as_text
from unitycli.formats.unityyaml.values import NULL, Reference

_LIST_START = "\n    m_Modifications:"
_ITEM_START = "\n    - target: "
_LIST_END = lazy_regex(r"\n    m_")
_ITEM = lazy_regex(
    rf"{_ITEM_START}{REFERENCE}\n      propertyPath: ([^\n]++)"
    r"\n      value: ?+([^\n]*+(?:\n++(?:       |')[^\n]*+)*+)"
    rf"\n      objectReference: {REFERENCE}(?=\n    [-m])"
)
_TARGET = lazy_regex(f"{_ITEM_START}{REFERENCE}".encode())
_PREFAB_INSTANCE = 1001
_new = tuple.__new__
_SOUND_SHAPES: set[int] = set()
_KEPT_SHAPES = 10_000


class Modification(NamedTuple):
    """One override of a prefab instance: an item of `m_Modifications`."""

    target: Reference
    property_path: str
    value: str
    object_reference: Reference


def read_instance(document: Document, only: Container[str] | None = None) -> dict[str, Any]:
    """Returns the document's fields, with each item of `m_Modification.m_Modifications` as a `Modification`.

    `only` keeps the overrides of those property paths and skips the work for the rest.
    """
    try:
        if fields := _read_usual(document.raw.decode().replace("\r\n", "\n"), only):
            return fields
    except Malformed:
        pass  # Reading the whole document reports the fault with its line.
    fields = document.read()
    block = fields.get("m_Modification")
    if isinstance(block, dict):
        found = [_from_fields(item) for item in as_list(block.get("m_Modifications")) if isinstance(item, dict)]
        block["m_Modifications"] = [each for each in found if only is None or each.property_path in only]
    return fields


def override_targets(document: Document) -> list[Reference]:
    """Returns the target of each override, far faster than `read_instance`. The document must be known to parse."""
    raw = document.raw
    spelt = _TARGET.findall(raw)
    if len(spelt) != raw.count(b"propertyPath"):
        block = read_instance(document).get("m_Modification")
        return [each.target for each in block["m_Modifications"]] if isinstance(block, dict) else []
    targets = {parts: Reference(int(parts[0]), parts[1].decode(), int(parts[2] or 0)) for parts in set(spelt)}
    return list(map(targets.__getitem__, spelt))


def check_syntax(document: Document) -> None:
    """Raises `UnreadableAsset` unless the document parses."""
    # Documents that differ only in their numbers and GUIDs parse alike, unless they have escapes.
    raw = document.raw
    shape = hash((document.class_id, raw if b"\\" in raw else raw.translate(None, b"0123456789abcdef.")))
    if shape in _SOUND_SHAPES:
        return
    if document.class_id == _PREFAB_INSTANCE:
        read_instance(document, only=())
    else:
        document.read()
    if len(_SOUND_SHAPES) >= _KEPT_SHAPES:
        _SOUND_SHAPES.clear()
    _SOUND_SHAPES.add(shape)


def _from_fields(item: dict[str, Any]) -> Modification:
    return Modification(
        as_reference(item.get("target")),
        as_text(item.get("propertyPath")),
        as_text(item.get("value")),
        as_reference(item.get("objectReference")),
    )


def _read_usual(text: str, only: Container[str] | None) -> dict[str, Any] | None:
    """Reads the overrides with one regular expression. Returns None unless all are laid out as Unity writes them."""
    start = text.find(_LIST_START + _ITEM_START) + len(_LIST_START)
    end = _LIST_END.search(text, start)
    if start < len(_LIST_START) or end is None:
        return None
    rows = _ITEM.findall(text, start, end.end())
    if len(rows) != text.count("\n    -", start, end.start()):
        return None
    modifications = []
    for file_id, guid, kind, path, value, other_id, other_guid, other_kind in rows:
        if path[0] in "'\"[{" or " " in path:
            path = as_text(read_inline(path))
        if only is not None and path not in only:
            continue
        if value and (value[0] in "'\"{[#" or " " in value):
            value = as_text(read_block(f"\n      _: {value}\n")["_"])
        target = _new(Reference, (int(file_id), intern(guid), int(kind or 0)))
        other = NULL if other_id == "0" else Reference(int(other_id), other_guid, int(other_kind or 0))
        modifications.append(_new(Modification, (target, intern(path), value, other)))
    outer = read_block(text[text.index("\n") : start] + text[end.start() :])
    fields = next(iter(outer.values()))
    if not isinstance(fields, dict) or not isinstance(fields.get("m_Modification"), dict):
        return None
    fields["m_Modification"]["m_Modifications"] = modifications
    return fields
