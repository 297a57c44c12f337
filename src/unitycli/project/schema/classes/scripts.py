"""The serialized fields of the project's classes, worked out from their source by Unity's rules."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from unitycli.engine import catalog
from unitycli.engine.catalog import ClassEntry, SerializedField, SerializedType, UnityClass, UnityVersion
from unitycli.engine.catalog.serialized import INTEGERS, NO_DEFAULT, PRIMITIVES, UNKNOWN, array_of
from unitycli.engine.class_ids import MONO_BEHAVIOUR
from unitycli.formats import csharp
from unitycli.project.schema.classes.initialisers import default_from
from unitycli.project.schema.classes.layout import ClassLayout, Declared
from unitycli.project.schema.classes.sources import (
    NOT_SERIALIZED,
    Meaning,
    Part,
    Sources,
    Symbol,
    is_interface,
    split_generic,
)

_FRAMEWORK_NAMES = {
    "Boolean": "bool", "Single": "float", "Double": "double", "String": "string", "Char": "char", "SByte": "sbyte",
    "Byte": "byte", "Int16": "short", "UInt16": "ushort", "Int32": "int", "UInt32": "uint", "Int64": "long",
    "UInt64": "ulong",
}  # fmt: skip
_LISTS = ("List", "System.Collections.Generic.List")
# Unity stops serializing nested classes at this depth.
_MAX_DEPTH = 10
_MAX_CONSTANT_DEPTH = 8
# Base classes that add no field which the catalog lacks.
_PLAIN_BASES = ("MonoBehaviour", "ScriptableObject", "UIBehaviour")


class Scope(NamedTuple):
    """Where a type is written, with what its type parameters stand for there."""

    part: Part
    arguments: tuple[tuple[str, str, "Scope"], ...] = ()

    def substituted(self, text: str) -> tuple[str, "Scope"]:
        found = next(((given, scope) for name, given, scope in self.arguments if name == text), None)
        return found[1].substituted(found[0]) if found else (text, self)

    def key(self) -> tuple[object, ...]:
        return (id(self.part.declaration), *((text, scope.key()) for _, text, scope in self.arguments))


class Level(NamedTuple):
    """A class, or one of its bases."""

    symbol: Symbol
    arguments: tuple[tuple[str, str, Scope], ...]


def _bound(symbol: Symbol, text: str, scope: Scope) -> Level:
    given = split_generic(text)[1]
    pairs = zip(symbol.first.type_parameters, given, strict=False)
    # A type that is nested in a generic one sees its parameters too.
    inherited = scope.arguments if symbol.first.outer else ()
    return Level(symbol, (*((name, argument, scope) for name, argument in pairs), *inherited))


def keyword(text: str) -> str:
    return _FRAMEWORK_NAMES.get(text.removeprefix("System."), text)


def _serialized_name(field: csharp.FieldDeclaration) -> str:
    return f"<{field.name}>k__BackingField" if field.is_property else field.name


class Scripts:
    def __init__(self, sources: Sources, version: UnityVersion) -> None:
        self._sources, self._version = sources, version
        self._structs: dict[tuple[object, ...], SerializedType] = {}

    def _levels(self, level: Level) -> tuple[list[Level], Meaning | None, bool]:
        """The class and its bases on disk, nearest first; the catalog's type under them; and whether that is all."""
        levels = [level]
        ancestors = list(self._sources.lineage(level.symbol))[1:]
        for base in ancestors:
            if not isinstance(base, Symbol):
                return levels, base, base is not None
            _, text, part = self._sources.base_of(levels[-1].symbol)
            levels.append(_bound(base, text, Scope(part, levels[-1].arguments)))
        return levels, None, True

    def layout(self, symbol: Symbol) -> ClassLayout:
        """Of a class that may derive from UnityEngine.Object. `bases` go as far as they are known."""
        levels, root, is_known = self._levels(Level(symbol, ()))
        base = catalog.describe(root, self._version) if isinstance(root, ClassEntry) else UnityClass("", "", 0)
        requires, excludes = list(base.requires), list(base.excludes)
        for level in reversed(levels):
            requires += self._required(level.symbol)
            if level.symbol.has_attribute("DisallowMultipleComponent"):
                excludes.append(level.symbol.first.full_name)
        described = replace(
            base,
            name=symbol.first.name,
            full_name=symbol.first.full_name,
            class_id=MONO_BEHAVIOUR,
            bases=(
                *(level.symbol.first.full_name for level in levels[1:]),
                *filter(None, [base.full_name]),
                *base.bases,
            ),
            guid="",
            assembly="",
            package="",
            abstract=symbol.has_modifier("abstract"),
            creatable=isinstance(root, ClassEntry),
            requires=tuple(dict.fromkeys(requires)),
            excludes=tuple(excludes),
        )
        is_intact = not any(self._sources.has_errors(part.path) for level in levels for part in level.symbol.parts)
        own = tuple(self._declared(levels, 0))
        return ClassLayout(
            described, own, closed=is_known and is_intact and base.name in _PLAIN_BASES, bases_known=is_known
        )

    def _required(self, symbol: Symbol) -> Iterator[str]:
        for part in symbol.parts:
            for attribute in part.declaration.attributes:
                for argument in attribute.arguments if attribute.name == "RequireComponent" else ():
                    if argument.typeof:
                        yield self.name_of(argument.typeof, part)

    def supertypes(self, symbol: Symbol) -> set[str]:
        """The full names of the type, its base classes and its interfaces, as far as they are on disk."""
        names, pending = set(), [symbol]
        while pending:
            current = pending.pop()
            if current.first.full_name not in names:
                names.add(current.first.full_name)
                written = ((text, part) for part in current.parts for text in part.declaration.bases)
                bases = (self._sources.meaning(text, part, is_base=True) for text, part in written)
                pending += [base for base in bases if isinstance(base, Symbol)]
        return names

    def overloads(self, symbol: Symbol, method: str) -> list[list[str]]:
        """The parameter types of the instance methods, or of the setter, of that name in the source."""
        found = []
        for level in self._sources.lineage(symbol):
            for part in level.parts if isinstance(level, Symbol) else ():
                written = [
                    [parameter.type for parameter in each.parameters]
                    for each in part.declaration.methods
                    if each.name == method and "static" not in each.modifiers
                ] + [
                    [each.type]
                    for each in part.declaration.properties
                    if f"set_{each.name}" == method and each.has_setter and "static" not in each.modifiers
                ]
                found += [[self.name_of(text, part) for text in types] for types in written]
        return [list(types) for types in dict.fromkeys(map(tuple, found))]

    def name_of(self, text: str, part: Part) -> str:
        """The keyword or full name of a type; as written, if it is not known."""
        found = None if keyword(text) in PRIMITIVES else self._sources.meaning(text, part)
        if isinstance(found, Symbol):
            return found.first.full_name
        return found.full_name if isinstance(found, ClassEntry) else (found and found.name) or keyword(text)

    def _attributes(self, field: csharp.FieldDeclaration) -> list[csharp.Attribute]:
        return [
            attribute
            for attribute in field.attributes
            if (attribute.target == "field" or not field.is_property)
            and self._sources.compiled(attribute.condition) is not False
        ]

    def _is_serialized(self, field: csharp.FieldDeclaration, part: Part) -> bool | None:
        """Going by its declaration but not its type. None if that depends on an `#if`."""
        if {"static", "const", "readonly", "event"}.intersection(field.modifiers) or not field.has_setter:
            return False
        marks = {attribute.name: attribute.condition for attribute in self._attributes(field)}
        opt_in = [marks[name] for name in ("SerializeField", "SerializeReference") if name in marks]
        is_public = "public" in field.modifiers and not field.is_property
        if not (is_public or opt_in):
            return False
        conditions = [field.condition, *([] if is_public else opt_in[:1])]
        if "NonSerialized" in marks:
            if marks["NonSerialized"] in ("", field.condition):
                return False
            conditions.append(f"!({marks['NonSerialized']})")
        # What holds for the whole class must hold, or the class would not be in use.
        verdicts = [self._sources.compiled(each) for each in conditions if each != part.declaration.condition]
        return False if False in verdicts else None if None in verdicts else True

    def _declared(self, levels: list[Level], depth: int) -> Iterator[Declared]:
        seen = set()
        # Unity runs the constructor too, and it may set any field.
        has_code = any(part.declaration.has_default_constructor for level in levels for part in level.symbol.parts)
        for level in reversed(levels):
            for part in level.symbol.parts:
                for field in part.declaration.fields:
                    name, is_serialized = _serialized_name(field), self._is_serialized(field, part)
                    if is_serialized is not False and name not in seen:
                        seen.add(name)
                        scope = Scope(part, level.arguments)
                        resolve = partial(self._field, field, scope, depth, bool(is_serialized), has_code)
                        yield Declared(name, (field.name,) if field.is_property else (), cache(resolve))

    def _field(
        self, field: csharp.FieldDeclaration, scope: Scope, depth: int, is_compiled: bool, has_code: bool
    ) -> SerializedField | None:
        attributes = self._attributes(field)
        is_managed = any(attribute.name == "SerializeReference" for attribute in attributes)
        kind = self._type(field.type + "[]" * ("fixed" in field.modifiers), scope, depth, is_managed)
        # Unity skips a field of the class that declares it, but not a list of them.
        if kind is None or (kind.kind == "struct" and kind.name == scope.part.declaration.full_name):
            return None
        former = [
            each.arguments[0].value for each in attributes if each.name == "FormerlySerializedAs" and each.arguments
        ]
        if "fixed" in field.modifiers:
            return SerializedField(field.name, kind, NO_DEFAULT)
        is_unknown = (kind.element or kind) is UNKNOWN
        lookup = partial(self._constant, scope.part, 0)
        return SerializedField(
            _serialized_name(field),
            kind,
            default=NO_DEFAULT
            if is_unknown or has_code or not is_compiled
            else default_from(field.initializer, kind, lookup),
            aliases=(field.name,) if field.is_property else (),
            former_names=tuple(name for name in former if isinstance(name, str)),
            optional=is_unknown or not is_compiled,
        )

    def _type(self, text: str, scope: Scope, depth: int, is_managed: bool) -> SerializedType | None:
        """None if Unity does not serialize a field of this type, and UNKNOWN if its source is not on disk."""
        is_nullable = text.endswith("?")
        text, scope = scope.substituted(text.removesuffix("?"))
        name, arguments = split_generic(text)
        if text.endswith("[]") or (name in _LISTS and len(arguments) == 1):
            element = self._type(text[:-2] if text.endswith("[]") else arguments[0], scope, depth, is_managed)
            return None if element is None or element.kind == "array" else array_of(element)
        if text.endswith(("]", ")", "*")):
            return None
        if primitive := PRIMITIVES.get(keyword(text)):
            return None if is_managed or (is_nullable and primitive.kind != "string") else primitive
        if text in ("object", "System.Object", "decimal", "dynamic"):
            return SerializedType("managed", "") if is_managed else None
        found = self._sources.meaning(text, scope.part)
        # Unity passes over [SerializeReference] on a field of one of its own classes.
        if is_managed and not self._is_object(found):
            return SerializedType("managed", found.first.full_name if isinstance(found, Symbol) else "")
        if isinstance(found, ClassEntry):
            return SerializedType("reference", found.full_name)
        if isinstance(found, Symbol):
            is_value = found.first.kind in ("struct", "enum")
            return None if is_nullable and is_value else self._of_symbol(_bound(found, text, scope), depth)
        if found is None:
            return None if is_interface(text) else UNKNOWN
        is_class = found.name.endswith(("UnityEvent", "AnimationCurve", "Gradient", "RectOffset"))
        return None if found is NOT_SERIALIZED or (is_nullable and not is_class) else found

    def _is_object(self, found: Meaning | None) -> bool:
        return isinstance(list(self._sources.lineage(found))[-1] if isinstance(found, Symbol) else found, ClassEntry)

    def _of_symbol(self, level: Level, depth: int) -> SerializedType | None:
        symbol = level.symbol
        if symbol.first.kind == "enum":
            return self._enum(symbol)
        if symbol.first.kind not in ("class", "struct"):
            return None
        _, root, is_known = self._levels(level)
        if isinstance(root, ClassEntry):
            return SerializedType("reference", symbol.first.full_name)
        if not symbol.has_attribute("Serializable"):
            return None if is_known else UNKNOWN
        if symbol.has_modifier("abstract"):
            return None
        return UNKNOWN if depth == _MAX_DEPTH else self._struct(level, depth + 1)

    def struct(self, symbol: Symbol) -> SerializedType:
        return self._struct(Level(symbol, ()), 0)

    def _struct(self, level: Level, depth: int) -> SerializedType:
        key = (Scope(level.symbol.parts[0], level.arguments).key(), depth)
        if key not in self._structs:
            levels, root, is_known = self._levels(level)
            inherited = root.fields if isinstance(root, SerializedType) else ()
            own = filter(None, (declared.resolve() for declared in self._declared(levels, depth)))
            is_intact = not any(self._sources.has_errors(part.path) for each in levels for part in each.symbol.parts)
            name = level.symbol.first.full_name
            self._structs[key] = SerializedType(
                "struct", name, fields=(*inherited, *own), closed=is_known and is_intact
            )
        return self._structs[key]

    def _enum(self, symbol: Symbol) -> SerializedType:
        part = symbol.parts[0]
        storage = keyword(next(iter(part.declaration.bases), "int"))
        return SerializedType(
            "enum",
            part.declaration.full_name,
            members=self._members(part, 0),
            flags=symbol.has_attribute("Flags"),
            storage=storage if storage in INTEGERS else "int",
        )

    def _members(self, part: Part, depth: int) -> dict[str, int]:
        members: dict[str, int] = {}
        previous: csharp.Constant = -1

        def lookup(name: str) -> csharp.Constant:
            return members[name] if name in members else self._constant(part, depth, name)

        for member in part.declaration.members:
            if self._sources.compiled(member.condition) is False:
                continue
            value: csharp.Constant = member.value
            if value is None and member.expression:
                value = csharp.constant(member.expression, lookup)
            elif not member.expression:
                value = previous + 1 if isinstance(previous, int) else None
            if isinstance(previous := value, int):
                members[member.name] = previous
        return members

    def _constant(self, part: Part, depth: int, name: str) -> csharp.Constant:
        """The value of a `const`, a `static readonly` or an enum's member, as seen from `part`."""
        owner_name, _, member = name.rpartition(".")
        owner = self._sources.meaning(owner_name, part) if owner_name else self._sources.symbol(part)
        if isinstance(owner, SerializedType):
            return owner.members.get(member)
        if not isinstance(owner, Symbol) or depth == _MAX_CONSTANT_DEPTH:
            return None
        if owner.first.kind == "enum":
            return self._members(owner.parts[0], depth + 1).get(member) if owner_name else None
        for level in self._sources.lineage(owner):
            for holder in level.parts if isinstance(level, Symbol) else ():
                for field in holder.declaration.fields:
                    if field.name == member and (
                        "const" in field.modifiers or {"static", "readonly"} <= set(field.modifiers)
                    ):
                        return csharp.constant(field.initializer, partial(self._constant, holder, depth + 1))
        return None
