"""Reads and sets the properties of one object, by the names and in the forms that callers use."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from unitycli.engine.values import Kind, ObjectId, Property, Value
from unitycli.errors import invalid
from unitycli.port import Component, Node
from unitycli.toolkit import Change
from unitycli.tools.properties.coercion import Coercion
from unitycli.tools.properties.presenting import PropertyRow, present_value, property_row
from unitycli.tools.properties.transforms import ComputedProperties
from unitycli.tools.summaries.scalars import short_name
from unitycli.tools.targets.area import Area


class _Assignment(NamedTuple):
    name: str  # as the caller gave it
    prop: Property
    value: Value


class Inspector:
    """The properties of a component, an asset's object, an importer or settings. `label` names it in previews."""

    def __init__(self, area: Area, target: ObjectId, label: str, computed: ComputedProperties | None = None) -> None:
        self.area, self.target, self.label = area, target, label
        self._computed = computed

    @classmethod
    def of(cls, area: Area, node: Node, component: Component) -> "Inspector":
        label = f"{node.path}:{short_name(component.type)}"
        return cls(area, component.id, label, ComputedProperties(area, node, component))

    def is_stored(self, name: str) -> bool:
        """Tells a stored property from a computed one, which can depend on other objects, as `position` does."""
        return not (self._computed and self._computed.has(name))

    def computed(self, name: str) -> Property | None:
        return self._computed.read(name) if self._computed else None

    def read(self, names: Sequence[str]) -> list[Property]:
        computed = [self.computed(name) for name in names]
        stored_names = [name for name, prop in zip(names, computed, strict=True) if prop is None]
        stored = iter(self.area.editor.properties.read(self.target, stored_names) if stored_names else ())
        return [prop or next(stored) for prop in computed]

    def read_all(self) -> list[Property]:
        (stored,) = self.area.editor.properties.read_all([self.target])
        computed = self._computed.read_all() if self._computed else []
        return sorted({prop.name: prop for prop in (*stored, *computed)}.values(), key=lambda prop: prop.name)

    def rows(self, names: Sequence[str] | None = None) -> list[PropertyRow]:
        """Describes the named properties in full, or all of them with long values cut."""
        found = self.read_all() if names is None else self.read(names)
        return [property_row(self.area.editor, prop, brief=names is None) for prop in found]

    def plan(self, values: dict[str, Any]) -> "PropertyEdit":
        """Checks every name and value, and changes nothing."""
        names = sorted(values)
        assignments = []
        for name, prop in zip(names, self.read(names), strict=True):
            if not prop.writable:
                raise invalid(name, f"'{prop.name}' of {self.label} is read-only.")
            value = Coercion(self.area, self.target, prop.value).value(values[name], prop.type, prop.value, name)
            if prop.type.kind is Kind.ENUM and not prop.path and not prop.type.flags:
                _check_member(name, value, prop)
            assignments.append(_Assignment(name, prop, value))
        return PropertyEdit(self, assignments)

    def write(self, assignments: Sequence[_Assignment]) -> None:
        for is_computed, run in groupby(assignments, key=lambda each: self.computed(each.name) is not None):
            if is_computed and self._computed:
                for name, _, value in run:
                    self._computed.write(name, value)
            else:
                self.area.editor.properties.write(self.target, [(prop, value) for _, prop, value in run])


def _check_member(name: str, value: Value, prop: Property) -> None:
    if value not in prop.type.members.values():
        raise invalid(name, f"'{name}' takes one of {', '.join(prop.type.members)}.")


class PropertyEdit:
    """Checked values, ready to be written."""

    def __init__(self, inspector: Inspector, assignments: list[_Assignment]) -> None:
        self._inspector, self._assignments = inspector, assignments

    def changes(self) -> list[Change]:
        editor = self._inspector.area.editor
        return [
            Change(
                op="set",
                target=self._inspector.label,
                property=prop.name,
                from_=present_value(editor, prop.value, prop.type, brief=True),
                to=present_value(editor, value, prop.type, brief=True),
            )
            for _, prop, value in self._assignments
        ]

    def apply(self) -> None:
        self._inspector.write(self._assignments)

    def read_back(self) -> list[PropertyRow]:
        """Reads the written properties again, and warns of a number that came out otherwise."""
        found = self._inspector.read([name for name, _, _ in self._assignments])
        for prop, (_, _, given) in zip(found, self._assignments, strict=True):
            if prop.type.kind in (Kind.FLOAT, Kind.INT) and _is_other_number(prop.value, given):
                self._inspector.area.ctx.warnings.append(
                    f"'{prop.name}' is now {prop.value}, not {given}: Unity limits it, or another value bears on it."
                )
        return [property_row(self._inspector.area.editor, prop, brief=True) for prop in found]


def _is_other_number(found: Value, given: Value) -> bool:
    if isinstance(found, float | int) and isinstance(given, float | int):
        return not math.isclose(found, given, rel_tol=1e-4, abs_tol=1e-5)
    return False
