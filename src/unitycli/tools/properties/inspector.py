"""Reads and sets the properties of one object, by the names and in the forms that callers use."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from unitycli.engine.values import Kind, ObjectId, Property, Value
from unitycli.errors import invalid
from unitycli.port import Component, Node
from unitycli.toolkit import Result
from unitycli.tools.properties.coercion import Coercion
from unitycli.tools.properties.presenting import member, present
from unitycli.tools.properties.transforms import ComputedProperties
from unitycli.tools.targets.area import Area
from unitycli.tools.targets.summaries import short_name


class Inspector:
    """A component, an asset's object, an importer or a settings object. `label` names it in previews."""

    def __init__(self, area: Area, target: ObjectId, label: str, computed: ComputedProperties | None = None) -> None:
        self.area, self.target, self.label = area, target, label
        self._computed = computed

    @classmethod
    def of(cls, area: Area, node: Node, component: Component) -> "Inspector":
        label = f"{node.path}:{short_name(component.type)}"
        return cls(area, component.id, label, ComputedProperties(area, node, component))

    def is_stored(self, name: str) -> bool:
        """If not, it can depend on other objects, as a RectTransform's `localPosition` does on its parent's size."""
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

    def members(self, names: Sequence[str] | None = None) -> list[Result]:
        """The named properties in full, or all of them with long values cut."""
        found = self.read_all() if names is None else self.read(names)
        return [member(self.area.editor, prop, brief=names is None) for prop in found]

    def plan(self, values: dict[str, Any]) -> "Edit":
        """Checks every name and value, and changes nothing."""
        names = sorted(values)
        steps = []
        for name, prop in zip(names, self.read(names), strict=True):
            if not prop.writable:
                raise invalid(name, f"'{prop.name}' of {self.label} is read-only.")
            value = Coercion(self.area, self.target, prop.value).value(values[name], prop.type, prop.value, name)
            if prop.type.kind is Kind.ENUM and not prop.path and not prop.type.flags:
                _check_member(name, value, prop)
            steps.append((name, prop, value))
        return Edit(self, steps)

    def write(self, steps: Sequence[tuple[str, Property, Value]]) -> None:
        for is_computed, run in groupby(steps, key=lambda step: self.computed(step[0]) is not None):
            if is_computed and self._computed:
                for name, _, value in run:
                    self._computed.write(name, value)
            else:
                self.area.editor.properties.write(self.target, [(prop, value) for _, prop, value in run])


def _check_member(name: str, value: Value, prop: Property) -> None:
    if value not in prop.type.members.values():
        raise invalid(name, f"'{name}' takes one of {', '.join(prop.type.members)}.")


class Edit:
    """Checked values, ready to be written."""

    def __init__(self, inspector: Inspector, steps: list[tuple[str, Property, Value]]) -> None:
        self._inspector, self._steps = inspector, steps

    def changes(self) -> list[Result]:
        """For `Context.intend`."""
        editor = self._inspector.area.editor
        return [
            {
                "op": "set",
                "target": self._inspector.label,
                "property": prop.name,
                "from": present(editor, prop.value, prop.type, brief=True),
                "to": present(editor, value, prop.type, brief=True),
            }
            for _, prop, value in self._steps
        ]

    def apply(self) -> None:
        self._inspector.write(self._steps)

    def read_back(self) -> list[Result]:
        found = self._inspector.read([name for name, _, _ in self._steps])
        for prop, (_, _, given) in zip(found, self._steps, strict=True):
            if prop.type.kind in (Kind.FLOAT, Kind.INT) and _is_other_number(prop.value, given):
                self._inspector.area.ctx.warnings.append(
                    f"'{prop.name}' is now {prop.value}, not {given}: Unity limits it, or another value bears on it."
                )
        return [member(self._inspector.area.editor, prop, brief=True) for prop in found]


def _is_other_number(found: Value, given: Value) -> bool:
    if isinstance(found, float | int) and isinstance(given, float | int):
        return not math.isclose(found, given, rel_tol=1e-4, abs_tol=1e-5)
    return False
