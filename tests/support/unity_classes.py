"""Writes the double's engine and package classes from the catalog: their serialized fields and their C# properties.

What tests/unityhost/Double declares by hand is left out.
"""

import hashlib
import math
import re

from support.csharp import CACHE
from unitycli.engine import catalog

VERSION = catalog.parse_version("2022.3.52f1")
HAND_SERIALIZED = {"GameObject", "Transform", "RectTransform"}
STRUCTS = {"Vector2", "Vector3", "Vector4", "Quaternion", "Color", "Rect", "Bounds", "LayerMask"}
KINDS = {"bool": "Boolean", "int": "Integer", "char": "Character", "float": "Float", "string": "String", "enum": "Enum"}
UNLISTED = {"serializedVersion", "m_Name", "m_Script", "m_EditorHideFlags", "m_EditorClassIdentifier"}


def generated(handwritten):
    """The path of a C# file that completes the files `handwritten`."""
    text = _Generator([path.read_text(encoding="utf-8") for path in handwritten]).text()
    path = CACHE / f"Classes-{hashlib.sha256(text.encode()).hexdigest()[:20]}.cs"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        scratch = path.with_suffix(f".{id(text)}")
        scratch.write_text(text, encoding="utf-8")
        scratch.replace(path)
    return path


class _Generator:
    def __init__(self, sources):
        self.declared = {}
        for source in sources:
            for kind, name, body in re.findall(
                r"^    \w[\w ]*?(class|enum) (\w+)(.*?(?:\}$|(?=\Z)))(?=\n\n    \S|\n\}|\n?\Z)", source, re.M | re.S
            ):
                self.declared[kind, name] = self.declared.get((kind, name), "") + body
        self.enums = {}

    def text(self):
        classes = [self._class(entry) for entry in catalog.entries() if entry.name != "PrefabInstance"]
        return "\n".join(["#pragma warning disable 108, 114", *classes, *self.enums.values()])

    def _class(self, entry):
        described = catalog.describe(entry, VERSION)
        fields = [] if entry.name in HAND_SERIALIZED else described.fields
        layout = "".join(
            line for field in fields if field.name not in UNLISTED for line in _lines(field, field.default)
        )
        excludes = " ".join(name.rpartition(".")[2] for name in described.excludes)
        guid = f'"{entry.guid}"' if entry.guid else "null"
        attributes = f'[UnityDouble.Layout({entry.class_id}, {guid}, "{excludes}", @"{layout}")]'
        for required in described.requires:
            attributes += f"[UnityEngine.RequireComponent(typeof(global::{required}))]"
        base = catalog.entry(entry.base) if entry.base else None
        inherited = set(_aliases(catalog.describe(base, VERSION))) if base else set()
        own = self.declared.get(("class", entry.name), "")
        members = [
            f'public {spelled} @{name} {{ get => Get<{spelled}>("{path}"); set => Set("{path}", value); }}'
            for name, (path, kind) in _aliases(described).items()
            if fields and name not in inherited and name != entry.name
            if not re.search(rf"public [^=(\n]*\b{name}\b\s*[{{=;,]", own) and (spelled := self._spelled(kind))
        ]
        abstract = "abstract " if entry.abstract and not own and entry.name != "MonoBehaviour" else ""
        header = f"public {abstract}partial class {entry.name}" + (f" : global::{base.full_name}" if base else "")
        return f"namespace {entry.namespace} {{ {attributes} {header} {{\n" + "\n".join(members) + "\n} }"

    def _spelled(self, kind):
        """The C# type, or None for one that the double lacks."""
        if kind.kind == "array":
            return (element := self._spelled(kind.element)) and element + "[]"
        if kind.kind == "enum":
            return self._enum(kind)
        if kind.kind == "reference" or kind.name.removeprefix("UnityEngine.") in STRUCTS:
            return f"global::{kind.name}"
        return kind.name if kind.kind in ("bool", "int", "float", "string") else None

    def _enum(self, kind):
        namespace, _, name = kind.name.rpartition(".")
        if (
            catalog.entry(namespace)
            or not namespace.startswith(("Unity", "TMPro"))
            or catalog.value_type(name, VERSION) != kind
        ):
            namespace, name = "UnityDouble.Nested", kind.name.replace(".", "_")
        if ("enum", name) not in self.declared:
            members = ", ".join(f"@{member} = {value}" for member, value in kind.members.items())
            flags = "[System.Flags] " * kind.flags
            self.enums[kind.name] = f"namespace {namespace} {{ {flags}public enum {name} : long {{ {members} }} }}"
        return f"global::{namespace}.{name}"


def _aliases(described):
    found = {alias: (field.name, field.type) for field in described.fields for alias in field.aliases}
    for alias, path in described.nested_aliases.items():
        fields = described.fields
        for step in path.split("."):
            field = next((each for each in fields if each.name == step), None)
            fields = field.type.fields if field else ()
        if field:
            found[alias] = (path, field.type)
    return found


def _lines(field, default, depth=0):
    """See LayoutAttribute."""
    kind = field.type
    short = kind.name.rpartition(".")[2]
    if short == "Color32":
        kind, short = catalog.value_type("Color", VERSION), "Color"
        default = [byte / 255 for byte in (default["rgba"].to_bytes(4, "little") if isinstance(default, dict) else ())]

    def line(word, name, value=""):
        low, high = (str(limit).replace("inf", "Infinity") for limit in field.limits or ("", ""))
        text = str(value).replace('"', '""').replace("\n", " ")
        return f"{depth}\t{field.name}\t{word}\t{name}\t{text}\t{low}\t{high}\n"

    if short == "LayerMask":
        yield line("LayerMask", short, default.get("m_Bits", 0) if isinstance(default, dict) else default or 0)
    elif kind.kind == "array":
        yield line("Generic", "vector")
        for name, item in [("*", None), *(("data", item) for item in default or ())]:
            yield from _lines(catalog.SerializedField(name, kind.element), item, depth + 1)
    elif kind.kind == "struct":
        yield line("Generic", short)
        parts = [part for part in kind.fields if part.name != "serializedVersion"]
        if isinstance(default, list):
            default = dict(zip((part.name for part in parts), default, strict=False))
        # A shorthand for a whole struct, such as a constant for a curve, is left at the struct's own defaults.
        given = default if isinstance(default, dict) else {}
        for part in parts:
            yield from _lines(part, given.get(part.name, part.default), depth + 1)
    elif kind.kind == "reference":
        yield line("ObjectReference", f"PPtr<{short}>", f"{default['fileID']} {default['guid']}" if default else "")
    elif kind.kind == "string":
        yield line("String", "string", default or "")
    elif kind.kind == "enum":
        names = re.findall(r"\w+", default) if isinstance(default, str) else []
        yield line("Enum", "Enum", sum(kind.members[name] for name in names) if names else default or 0)
    elif kind.kind == "float":
        number = float(default or 0)
        yield line("Float", kind.name, number if math.isfinite(number) else str(number).replace("inf", "Infinity"))
    else:
        yield line(KINDS.get(kind.kind, "Integer"), kind.name, int(default) if isinstance(default, int) else 0)
