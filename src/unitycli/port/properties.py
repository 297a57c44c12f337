"""The primitives that read and write properties, and answer questions about classes."""

from collections.abc import Sequence
from typing import Protocol

from unitycli.engine.values import ComponentType, ObjectId, Property, Value, ValueType


class Properties(Protocol):
    """The properties of any object whose id this call has seen: components, GameObjects, assets and importers."""

    def read_all(self, ids: Sequence[ObjectId]) -> list[list[Property]]:
        """Each object's top-level serialized properties, without Unity's bookkeeping (m_GameObject and the like)."""

    def read(self, target: ObjectId, names: Sequence[str]) -> list[Property]:
        """Properties by scripting name or serialized path, exact or else ignoring case; either may go on into members
        and elements (`center.y`, `items[2].speed`, `items.Array.data[2]`, `items.Array.size`).

        An unknown name is `not_found`, with the nearest name and the serialized paths.
        """

    def write(self, target: ObjectId, values: Sequence[tuple[Property, Value]]) -> None:
        """Set, in order, properties that `read` gave, to values that fit their types.

        Inside a prefab instance the edit becomes an override.
        """

    def managed_type(self, target: ObjectId, field: ValueType, class_name: str) -> ValueType:
        """The struct type of a class that a managed field can hold. Its name is what `Managed.type` takes."""


class Types(Protocol):
    def component(self, name: str) -> ComponentType:
        """By short or full name. Unknown: `invalid_parameter`. Ambiguous: `duplicate_name` with `candidates`."""

    def is_a(self, name: str, base: str) -> bool | None:
        """Whether a class (full name) is or derives from `base` (short or full name); None if that cannot be known."""

    def assembly(self, name: str) -> str:
        """The assembly of a class as a UnityEvent names it: `UnityEngine` for the engine's. Empty if not known."""

    def overloads(self, name: str, method: str) -> list[list[str]] | None:
        """The parameter types (`int`, `float`, `bool`, `string`, or a class name) of each instance method of that name,
        inherited ones and setters such as `set_enabled` included. None if that cannot be known.
        """
