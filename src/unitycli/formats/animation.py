"""Reads what clips animate and call. It searches the text, since clips can be far too large to parse for this."""

import zlib
from collections.abc import Mapping

from msgspec import Struct

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.mentions import with_lines
from unitycli.formats.unityyaml import UnityFile, as_list, read_scalar, value_at

_TRANSFORM = 4
_CURVE_LISTS = (
    "m_RotationCurves", "m_CompressedRotationCurves", "m_EulerCurves", "m_PositionCurves", "m_ScaleCurves",
    "m_FloatCurves", "m_PPtrCurves", "m_EditorCurves", "m_EulerEditorCurves",
)  # fmt: skip
# A long path is folded. Curves of position, rotation and scale have only a path.
_BINDING = lazy_regex(
    r"\n    (?:attribute: ([^\n]*(?:\n      [^\n]*)*)\n    )?path:( [^\n]*(?:\n      [^\n]*)*|)"
    r"(?:\n    classID: (\d{1,10})\n    script: \{fileID: -?\d+(?:,\s+guid: (\w{32}))?)?"
)
_EVENT = lazy_regex(r"\n +functionName: ([^\n]+)")
# In `internalIDToNameTable`, or before that in `fileIDToRecycleName`.
_CLIP_NAME = lazy_regex(rb"\n +(?:74: )?(-?\d+)(?:\n +second)?: ([^\n]+)")


class Curve(Struct, frozen=True):
    """One property that a clip animates. `path` leads from the Animator to the object, and is empty for itself."""

    path: str
    class_id: int
    script: str  # its GUID
    attribute: str  # empty for position, rotation and scale
    line: int


class AnimationEvent(Struct, frozen=True):
    method: str
    line: int


class Clip(Struct, frozen=True):
    curves: tuple[Curve, ...]
    events: tuple[AnimationEvent, ...]


def read_clip(data: bytes) -> Clip:
    """Reads an AnimationClip's document. Of the parts of a vector or a colour, only the first is kept."""
    text = data.decode(errors="replace").replace("\r\n", "\n")
    curves: dict[tuple[str, int, str, str], int] = {}
    for match, line in with_lines(_BINDING.finditer(text)):
        class_id = int(match[3] or _TRANSFORM)
        attribute = "" if class_id == _TRANSFORM else read_scalar(match[1] or "")
        if attribute[-2:-1] == ".":
            attribute = attribute[:-2]
        curves.setdefault((read_scalar(match[2]), class_id, match[4] or "", attribute), line + 1)
    events = (AnimationEvent(read_scalar(match[1]), line + 1) for match, line in with_lines(_EVENT.finditer(text)))
    return Clip(tuple(Curve(*key, line) for key, line in curves.items()), tuple(each for each in events if each.method))


def with_renamed_paths(data: bytes, paths: Mapping[str, str]) -> bytes:
    """Returns a clip's file with new paths for old ones. Its table of bindings holds each as a CRC-32."""
    file = UnityFile.parse(data)
    clip = file.main
    hashes = {str(zlib.crc32(old.encode())): zlib.crc32(new.encode()) for old, new in paths.items()}
    tables: list[tuple[tuple[str, ...], Mapping[str, str | int]]] = [((name,), paths) for name in _CURVE_LISTS]
    fields = clip.read()
    for table, renames in (*tables, (("m_ClipBindingConstant", "genericBindings"), hashes)):
        for at, row in enumerate(as_list(value_at(fields, table))):
            key = "m_Path" if "m_Path" in row else "path"
            if row.get(key) in renames:
                clip.set((*table, at, key), renames[row[key]])
    return file.to_bytes()


def events_in_model(meta: bytes, file_id: int) -> tuple[AnimationEvent, ...]:
    """Lists the events that a model's import settings give one of its clips."""
    head, *clips = meta.replace(b"\r\n", b"\n").split(b"\n    - serializedVersion: ")
    number = b"%d" % file_id
    names = [name for found, name in _CLIP_NAME.findall(head) if found == number]
    marks = [b"\n      internalID: %s\n" % number, *(b"\n      name: %s\n" % name for name in names)]
    return next((read_clip(clip).events for clip in clips if any(mark in clip for mark in marks)), ())
