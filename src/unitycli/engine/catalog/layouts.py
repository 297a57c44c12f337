"""Builds the fields of a class, a struct or an enum for one Unity version, when first asked."""

from functools import cache, lru_cache

import msgspec
from msgspec.structs import replace

from unitycli.engine.catalog import classes
from unitycli.engine.catalog.serialized import (
    PRIMITIVES,
    SERIALIZED_VERSION,
    UNKNOWN,
    SerializedField,
    SerializedType,
    UnityClass,
    UnityVersion,
    array_of,
)
from unitycli.engine.catalog.text import blocks, parse_version, read, split_range, words_for

# A search stops at the first file that has the name, so the most used come first.
FILES = (
    "core", "physics", "rendering", "ui", "media", "physics2d", "textmeshpro", "packages", "assets", "particles",
    "scenes", "constraints",
)  # fmt: skip


@cache
def _index(file: str) -> dict[str, str]:
    return {block.partition(":")[0].rpartition(" ")[2]: block for block in blocks(read(file + ".txt"))}


def _block(name: str) -> str | None:
    return next((block for file in FILES if (block := _index(file).get(name))), None)


class _Layout:
    """Collects the lines of a block, and of the blocks that it builds on."""

    def __init__(self, version: UnityVersion) -> None:
        self.version = version
        self.fields: list[SerializedField] = []
        self.other_fields: list[SerializedField] = []
        self.nested_aliases: dict[str, str] = {}
        self.related: dict[str, list[str]] = {"requires": [], "excludes": []}
        self.leading_version = 1

    def add(self, block: str, applies: bool = True) -> None:
        for line in block.split("\t")[1:]:
            if line[0] != "#":
                # A range that ends the line follows a space; one that belongs to an alias does not.
                text, current = split_range(line, self.version) if " @" in line else (line, True)
                self._add_line(text, applies and current)

    def _add_line(self, line: str, applies: bool) -> None:
        word, _, rest = line.partition(" ")
        if word == "use":
            self.add(_block(rest) or "", applies)
        elif word == "default":
            name, _, value = rest.partition(" ")
            default = msgspec.json.decode(value)
            self.fields = [replace(field, default=default) if field.name == name else field for field in self.fields]
        elif ": " in line:
            (self.fields if applies else self.other_fields).append(self._field(line))
        elif not applies:
            return
        elif word == "alias":
            alias, _, path = rest.partition(" = ")
            self.nested_aliases[alias] = path
        elif word in self.related:
            self.related[word] += [_full_name(name) for name in rest.split()]
        elif word == "leadingVersion":
            self.leading_version = self._number_for_version(rest)
        elif word == SERIALIZED_VERSION:
            number = self._number_for_version(rest)
            if number != 1:
                self.fields.append(SerializedField(SERIALIZED_VERSION, PRIMITIVES["int"], number))
        else:
            raise ValueError(f"The catalog has a line that it cannot read: {line}")

    def _number_for_version(self, text: str) -> int:
        """`2 2022.3:4` is 2 until Unity 2022.3, and 4 from then on."""
        pairs = [word.rpartition(":") for word in text.split()]
        return [int(number) for since, _, number in pairs if not since or self.version >= parse_version(since)][-1]

    def _field(self, line: str) -> SerializedField:
        line, _, aliases = line.partition(" as ")
        line, _, default = line.partition(" = ")
        name, _, spelling = line.partition(": ")
        spelling, _, span = spelling.partition(" in ")
        low, _, high = span.partition("..")
        field_type = value_type(spelling, self.version)
        if field_type is None:
            raise ValueError(f"The catalog names a type that it does not define: {line}")
        return SerializedField(
            name,
            field_type,
            msgspec.json.decode(default) if default else None,
            tuple(words_for(aliases, self.version)),
            limits=(float(low), float(high or "inf")) if span else None,
        )


def _full_name(name: str) -> str:
    found = classes.entry(name)
    if found is None:
        raise ValueError(f"The catalog names a class that it does not list: {name}")
    return found.full_name


def _members(text: str) -> dict[str, int]:
    """The members of an enum. `F1..15` stands for F1 to F15, and `Name=4` sets the count."""
    members, value = {}, 0
    for word in text.split():
        word, _, given = word.partition("=")
        value = int(given) if given else value
        first, _, last = word.partition("..")
        names = [word]
        if last:
            stem = first.rstrip("0123456789")
            names = [f"{stem}{number}" for number in range(int(first.removeprefix(stem)), int(last) + 1)]
        for name in names:
            members[name] = value
            value += 1
    return members


@lru_cache(maxsize=2048)
def value_type(name: str, version: UnityVersion) -> SerializedType | None:
    """The type of a field, by C# keyword or by name without namespace: `Vector3`, `Image.Type`, `Sprite[]`."""
    if name.endswith("[]"):
        element = value_type(name[:-2], version)
        return array_of(element) if element else None
    if name in PRIMITIVES:
        return PRIMITIVES[name]
    if name == UNKNOWN.name:
        return UNKNOWN
    if found := classes.entry(name):
        return SerializedType("reference", found.full_name)
    block = _block(name)
    if block is None:
        return None
    header, _, rest = block.partition(":")
    kind, *namespace, _ = header.split()
    full_name = ".".join([*namespace, name])
    if kind in ("enum", "flags"):
        return SerializedType("enum", full_name, members=_members(rest), flags=kind == "flags")
    if kind not in ("struct", "inline"):
        return None
    layout = _Layout(version)
    layout.add(block)
    return SerializedType("struct", full_name, fields=tuple(layout.fields), inline=kind == "inline")


def saves(class_name: str, field_name: str, version: UnityVersion) -> bool:
    """Whether this Unity version writes the field for one of the catalog's classes."""
    entry = classes.entry(class_name)
    return entry is not None and any(field.name == field_name for field in describe(entry, version).fields)


@lru_cache(maxsize=1024)
def describe(entry: classes.ClassEntry, version: UnityVersion) -> UnityClass:
    """A class with its fields and those of its bases, as this Unity version saves them."""
    chain = classes.lineage(entry)
    layout = _Layout(version)
    traits: list[str] = []
    for level in reversed(chain):
        block = _block(level.name) or ""
        traits = block.partition("\t")[0].partition(":")[2].split()
        if "standalone" in traits:
            layout.fields.clear()
            layout.other_fields.clear()
        if "single" in traits:
            layout.related["excludes"].append(level.full_name)
        layout.add(block)
    return UnityClass(
        name=entry.name,
        full_name=entry.full_name,
        class_id=entry.class_id,
        bases=tuple(base.full_name for base in chain[1:]),
        guid=entry.guid,
        assembly=entry.assembly,
        package="".join(words_for(entry.packages, version)),
        abstract=entry.abstract,
        creatable="creatable" in traits,
        fields=tuple(layout.fields),
        other_fields=tuple(layout.other_fields),
        nested_aliases=layout.nested_aliases,
        leading_version=layout.leading_version,
        requires=tuple(dict.fromkeys(layout.related["requires"])),
        excludes=tuple(layout.related["excludes"]),
    )
