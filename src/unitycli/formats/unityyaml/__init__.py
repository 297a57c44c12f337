"""Reads and edits Unity's text files, and keeps every byte that an edit does not touch."""

from unitycli.formats.unityyaml.document import Document, Occurrence
from unitycli.formats.unityyaml.emit import as_read, scalar_text
from unitycli.formats.unityyaml.envelope import check_size, conflict_line, is_unity_yaml
from unitycli.formats.unityyaml.faults import MAX_FILE_BYTES, MAX_NESTING, UnreadableAsset
from unitycli.formats.unityyaml.file import Place, UnityFile
from unitycli.formats.unityyaml.instances import Modification, check_syntax, override_targets, read_instance
from unitycli.formats.unityyaml.numbers import as_signed, format_double, format_float, pack_hex, to_float32, unpack_hex
from unitycli.formats.unityyaml.paths import (
    ARRAY_SIZE,
    format_property_path,
    parse_property_path,
    paths_overlap,
    short_property_path,
)
from unitycli.formats.unityyaml.rope import Rope
from unitycli.formats.unityyaml.values import (
    NULL,
    FlowMap,
    Path,
    Quoted,
    Reference,
    Repeated,
    Step,
    Writable,
    value_at,
    walk,
)

__all__ = [
    "ARRAY_SIZE",
    "MAX_FILE_BYTES",
    "MAX_NESTING",
    "NULL",
    "Document",
    "FlowMap",
    "Modification",
    "Occurrence",
    "Path",
    "Place",
    "Quoted",
    "Reference",
    "Repeated",
    "Rope",
    "Step",
    "UnityFile",
    "UnreadableAsset",
    "Writable",
    "as_read",
    "as_signed",
    "check_size",
    "check_syntax",
    "conflict_line",
    "format_double",
    "format_float",
    "format_property_path",
    "is_unity_yaml",
    "override_targets",
    "pack_hex",
    "parse_property_path",
    "paths_overlap",
    "read_instance",
    "scalar_text",
    "short_property_path",
    "to_float32",
    "unpack_hex",
    "value_at",
    "walk",
]
