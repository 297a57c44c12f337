"""Compares the serialized fields that UnityCli reads from a project's C# source with what Unity wrote in its files.

Usage: python benchmarks/field_agreement.py PROJECT [--details]
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from unitycli.backends.files.editor import FilesEditor
from unitycli.engine.catalog import BOOKKEEPING, SerializedField, SerializedType
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.formats.unityyaml import Reference, UnreadableAsset
from unitycli.formats.unityyaml.managed_references import TABLE
from unitycli.port import Call, Effect
from unitycli.project import Project
from unitycli.project.caches import ProjectCaches
from unitycli.project.schema.values.raw import packing

AGREES = "agrees in name and type"
NOT_ON_DISK = "agrees in name; its type's source is not on disk"
FORMER_NAME = "in the file under a [FormerlySerializedAs] name"
OTHER_TYPE = "in the file with a value of another type"
UNKNOWN_BASE = "only in the file; a base class's source is not on disk"
ONLY_IN_FILE = "only in the file"
ONLY_IN_SOURCE = "only in the source"
_HEADER = BOOKKEEPING | {"m_Enabled", "m_Name", TABLE}


def fits(kind: SerializedType, raw: Any) -> bool:
    """Whether the data in a file has the form of this type."""
    match kind.kind:
        case "bool":
            return raw in ("0", "1")
        case "int" | "enum" | "char":
            return isinstance(raw, str) and re.fullmatch(r"-?\d+", raw) is not None
        case "float":
            return isinstance(raw, str) and re.fullmatch(r"[-+.e\d]+|-?Infinity|NaN", raw) is not None
        case "string":
            return isinstance(raw, str)
        case "reference":
            return isinstance(raw, Reference)
        case "managed":
            return isinstance(raw, dict) and set(raw) in ({"rid"}, {"id"})
        case "array" if packed := packing(kind):
            return isinstance(raw, str) and re.fullmatch(f"([0-9a-f]{{{packed[0] * 2}}})*", raw) is not None
        case "array" if kind.element is not None:
            return isinstance(raw, list) and all(fits(kind.element, item) for item in raw)
        case "struct":
            return isinstance(raw, dict) or (raw == "" and not kind.fields)
    return True


class Tally:
    """Counts the fields of each class by how source and file compare."""

    def __init__(self) -> None:
        self.cases: dict[str, Counter[str]] = defaultdict(Counter)

    def compare(self, owner: str, fields: list[SerializedField], data: dict[str, Any], closed: bool) -> None:
        """Counts each key once, and goes on into the project's own serializable types."""
        unseen = set(data) - _HEADER
        for field in fields:
            name = next((name for name in (field.name, *field.former_names) if name in data), None)
            unseen.discard(name)
            if field.name in _HEADER or (name is None and field.optional):
                continue
            verdict = self._verdict(field, name, data)
            self.cases[verdict][f"{owner}.{field.name}"] += 1
            inner = field.type.element or field.type
            if name and verdict != OTHER_TYPE and inner.closed:
                for item in data[name] if field.type.element else [data[name]]:
                    self.compare(inner.name, list(inner.fields), item or {}, True)
        for name in unseen:
            self.cases[ONLY_IN_FILE if closed else UNKNOWN_BASE][f"{owner}.{name}"] += 1

    def _verdict(self, field: SerializedField, name: str | None, data: dict[str, Any]) -> str:
        if name is None:
            return ONLY_IN_SOURCE
        if (field.type.element or field.type).kind == "unknown":
            return NOT_ON_DISK
        if not fits(field.type, data[name]):
            return OTHER_TYPE
        return AGREES if name == field.name else FORMER_NAME


def measure(project: Project) -> tuple[Tally, int, int]:
    """Compares every script object, and gives the tally with the numbers of objects and of classes."""
    tally, objects, classes = Tally(), 0, set()
    workspace = project.workspace
    for path in project.database.files(".unity", ".prefab", ".asset"):
        try:
            documents = workspace.parsed(path).file.documents if workspace.exists(path) else []
        except UnreadableAsset:
            continue
        for document in documents:
            if document.class_id == MONO_BEHAVIOUR and not document.stripped:
                data = document.read()
                layout = project.schema.layout(document.class_id, document.type_name, data)
                name = layout.described.full_name
                if project.schema.types.path_of(name):
                    tally.compare(name, layout.fields(), data, layout.closed)
                    objects += 1
                    classes.add(name)
        workspace.release(path)
    return tally, objects, len(classes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--details", action="store_true", help="name each field that does not agree")
    arguments = parser.parse_args()
    caches = ProjectCaches(arguments.project.resolve())
    editor = FilesEditor(caches, Call(request_id="agreement", label="agreement", effect=Effect.READ))
    try:
        tally, objects, classes = measure(editor.project)
    finally:
        editor.rollback()
        caches.close()
    total = sum(cases.total() for cases in tally.cases.values())
    print(f"{total:,} fields in {objects:,} objects of {classes:,} classes")
    for verdict, cases in sorted(tally.cases.items(), key=lambda item: -item[1].total()):
        print(f"{cases.total() / total:7.2%} {cases.total():7,} ({len(cases):,} distinct)  {verdict}")
        if arguments.details and verdict != AGREES:
            print("".join(f"\t{count:5} {name}\n" for name, count in cases.most_common()), end="")


if __name__ == "__main__":
    main()
