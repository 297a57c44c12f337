"""Tells a file that was cut short from a whole one, as far as its bytes allow.

The format has no end mark. The evidence is a last object that does not parse or lacks a field that ends every object
of its class, and objects that others are built from but that would have come after the end.
"""

from collections.abc import Container, Sequence

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.document import Document
from unitycli.formats.unityyaml.faults import UnreadableAsset
from unitycli.formats.unityyaml.instances import check_syntax

_GAME_OBJECT, _SCENE_ROOTS = 1, 1660057539
_SCENE_SETTINGS = (29, 104, 157, 196)
_NEEDED_FIELD = {
    "GameObject": "m_IsActive",
    "Transform": "m_Father",
    "RectTransform": "m_Father",
    "MonoBehaviour": "m_Script",
    "PrefabInstance": "m_SourcePrefab",
    "SceneRoots": "m_Roots",
}
_STRUCTURAL_REFERENCE = lazy_regex(
    rb"\n  (?:- component:|m_GameObject:|m_Father:|m_PrefabInstance:|  m_TransformParent:) \{fileID: (-?[0-9]{1,20})\}"
)
_CHILDREN = lazy_regex(rb"\n  m_Children:((?:\r?\n  - \{fileID: -?[0-9]{1,20}\})++)")
_TOP_KEY = lazy_regex(rb"\n  ([^ :\n-]++):")
_SCRIPT = lazy_regex(rb"\n  m_Script: [^\n]*+")
_INTEGER = lazy_regex(rb"-?[0-9]+")
# A cut leaves loose ends all over a large file, so looking at some of its objects is enough.
_SAMPLE = 64
_LARGEST_PARSED = 1 << 16


def why_truncated(documents: Sequence[Document], ids: Container[int], ends_in_newline: bool) -> str | None:
    """Returns the evidence that a file was cut short, as part of a sentence; None if it seems whole."""
    last = documents[-1]
    try:
        if not ends_in_newline and not last.read():
            return "its last object has no fields"
        if len(last.raw) < _LARGEST_PARSED:
            check_syntax(last)
        needed = "m_PrefabInstance" if last.stripped else _NEEDED_FIELD.get(last.type_name)
        if needed and last.field(needed) in (None, "") and last.field("m_PrefabInternal") is None:
            return f"its last object ends before its {needed}"
    except UnreadableAsset as error:
        if error.reason == "syntax" and (not ends_in_newline or _is_cut_value(last, error)):
            return "it ends in the middle of an object"
        return None
    if last.class_id == _SCENE_ROOTS:
        return None
    if documents[0].class_id == _SCENE_SETTINGS[0] and last.class_id in _SCENE_SETTINGS[:-1]:
        return "it ends before the last of a scene's settings"
    is_scene = documents[0].class_id in _SCENE_SETTINGS
    lacks_components = not is_scene and _lacks_last_components(documents, ids)
    # A loose end alone is more likely a bad merge, which leaves the rest of the file usable.
    ends_abruptly = lacks_components or not ends_in_newline or _stops_short(last, documents)
    absent = _absent_ids(documents, ids) if is_scene or ends_abruptly else ()
    # Scenes are sorted by fileID: an absent id below the last one was lost in another way.
    if not absent or (is_scene and min(absent) < last.file_id):
        return None
    if lacks_components:
        return "its last GameObject lacks components that would follow it"
    if ends_abruptly or len(absent) > 1:
        return "objects that the others are built from would come after its end"
    return None


def _stops_short(last: Document, documents: Sequence[Document]) -> bool:
    """Says whether an object of the same class and script goes on where the last one ends."""
    kind = (last.class_id, last.stripped, _SCRIPT.findall(last.raw))
    for other in documents[-_SAMPLE * 16 : -1]:
        if other.class_id == last.class_id and (other.class_id, other.stripped, _SCRIPT.findall(other.raw)) == kind:
            keys, others = _TOP_KEY.findall(last.raw), _TOP_KEY.findall(other.raw)
            return len(others) > len(keys) and others[: len(keys)] == keys
    return False


def _is_cut_value(last: Document, error: UnreadableAsset) -> bool:
    lines = last.raw.count(b"\n")
    return lines < 3 or "not closed" in error.cause or error.line == last.line + lines - 1


def _absent_ids(documents: Sequence[Document], ids: Container[int]) -> set[int]:
    """Returns the fileIDs of the parents, children and components that some documents name and the file lacks."""
    sample = [*documents[:: len(documents) // _SAMPLE + 1], *documents[-_SAMPLE:]]
    text = b"".join(document.raw[:4096] for document in sample)
    named = _STRUCTURAL_REFERENCE.findall(text) + _INTEGER.findall(b"".join(_CHILDREN.findall(text)))
    return {file_id for file_id in map(int, named) if file_id and file_id not in ids}


def _lacks_last_components(documents: Sequence[Document], ids: Container[int]) -> bool:
    """Says whether the file ends amid the last GameObject's components. A prefab has them right after it, in order."""
    for following, document in enumerate(reversed(documents[-_SAMPLE:])):
        if document.class_id == _GAME_OBJECT and not document.stripped:
            components = [int(file_id) for file_id in _STRUCTURAL_REFERENCE.findall(document.raw) if file_id != b"0"]
            present = [later.file_id for later in documents[len(documents) - following :]]
            lost = components[following:]
            # Once some components are there, one missing component is not enough to show a cut.
            fewest_lost = 2 if following else 1
            is_in_order = components[:following] == present
            return is_in_order and len(lost) >= fewest_lost and not any(file_id in ids for file_id in lost)
    return False
