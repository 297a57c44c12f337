"""What Unity's own classes serialize, per version, kept as data and loaded only as far as a call needs."""

from unitycli.engine.catalog.classes import (
    ClassEntry,
    engine_class,
    entries,
    entry,
    lineage,
    overloads,
    package_script,
    saved_class,
)
from unitycli.engine.catalog.layouts import describe, saves, value_type
from unitycli.engine.catalog.members import BOOKKEEPING, unknown_property
from unitycli.engine.catalog.serialized import SerializedField, SerializedType, UnityClass, UnityVersion, port_type
from unitycli.engine.catalog.text import LATEST, parse_version

__all__ = [
    "BOOKKEEPING",
    "LATEST",
    "ClassEntry",
    "SerializedField",
    "SerializedType",
    "UnityClass",
    "UnityVersion",
    "describe",
    "engine_class",
    "entries",
    "entry",
    "lineage",
    "overloads",
    "package_script",
    "parse_version",
    "port_type",
    "saved_class",
    "saves",
    "unknown_property",
    "value_type",
]
