"""Reads the fields of GameObjects and Transforms that make the tree. In Unity's usual layout one match finds all."""

import sys

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml import Document, as_int, as_text, file_ids, reference_field
from unitycli.project.hierarchy.object_tree import GameObject

_ID = r"\{fileID: -?[0-9]{1,20}\}"
_TEXT = r"(\w(?:[\w ().-]*[\w)])?)"
_OBJECT = lazy_regex(
    rf"\n  m_Component:((?:\r?\n  - component: {_ID})++)\r?\n  m_Layer: ([0-9]{{1,2}})\r?\n  m_Name: {_TEXT}\r?\n"
    rf"  m_TagString: {_TEXT}\r?\n(?:  m_[A-Z][^\n]*+\n)*?  m_IsActive: ([01])\r?\n\Z".encode()
)
_FAMILY = lazy_regex(
    rf"\n  m_Children:(?: \[\]|((?:\r?\n  - {_ID})++))\r?\n  m_Father: \{{fileID: (-?[0-9]{{1,20}})\}}\r?\n".encode()
)


def _ids_in(items: bytes) -> list[int]:
    return [int(item.rpartition(b" ")[2]) for item in items.split(b"}")[:-1]]


def read_game_object(target: GameObject, document: Document) -> list[int]:
    """Sets a GameObject's name, tag, layer and active state from its document, and gives its components' fileIDs."""
    if usual := _OBJECT.search(document.raw):
        components, layer, name, tag, active = usual.groups()
        target.name, target.tag = name.decode(), sys.intern(tag.decode())
        target.active, target.layer = active == b"1", int(layer)
        return _ids_in(components)
    field = document.field
    target.name, target.tag = as_text(field("m_Name")), sys.intern(as_text(field("m_TagString", "Untagged")))
    target.active, target.layer = field("m_IsActive") != "0", as_int(field("m_Layer"))
    return file_ids(field("m_Component"))


def read_family(transform: Document) -> tuple[int, list[int]]:
    """Gives the fileIDs of a Transform's parent and of its children."""
    if usual := _FAMILY.search(transform.raw):
        return int(usual[2]), _ids_in(usual[1]) if usual[1] else []
    return reference_field(transform, "m_Father").file_id, file_ids(transform.field("m_Children"))
