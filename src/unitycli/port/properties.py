"""The primitives that read and write properties, and answer questions about classes."""

from collections.abc import Sequence
from typing import Protocol

from unitycli.engine.values import ComponentType, ObjectId, Property, Value, ValueType


class Properties(Protocol):
    """The properties of any object whose id this call has seen: components, GameObjects, assets and importers."""

    def read_all(self, ids: Sequence[ObjectId]) -> list[list[Property]]:
        """Reads each object's top-level properties, without Unity's bookkeeping (m_GameObject and the like)."""

    def read(self, target: ObjectId, names: Sequence[str]) -> list[Property]:
        """Reads properties by scripting name or serialized path, matched exactly or else ignoring case.

        Either may go on into members and elements: `center.y`, `items[2].speed`, `items.Array.data[2]`,
        `items.Array.size`. An unknown name is `not_found`, with the nearest name and the serialized paths.
        """

    def write(self, target: ObjectId, values: Sequence[tuple[Property, Value]]) -> None:
        """Sets, in order, properties that `read` gave, to values that fit their types.

        Inside a prefab instance the edit becomes an override.
        """

    def managed_type(self, target: ObjectId, field: ValueType, class_name: str) -> ValueType:
        """Gives the struct type of a class that a [SerializeReference] field can hold, named for `Managed.type`."""


class Types(Protocol):
    """Answers questions about the classes of Unity, of packages and of the project's scripts."""

    def component(self, name: str) -> ComponentType:
        """Describes a component class, by short or full name.

        An unknown name is `invalid_parameter`. An ambiguous one is `duplicate_name`, with `candidates`.
        """

    def is_a(self, name: str, base: str) -> bool | None:
        """Tells whether a class (full name) is or derives from `base` (short or full name); None if not known."""

    def assembly(self, name: str) -> str:
        """Gives a class's assembly as a UnityEvent names it, `UnityEngine` for the engine's; empty if not known."""

    def overloads(self, name: str, method: str) -> list[list[str]] | None:
        """Lists the parameter types of each instance method of that name; None if that cannot be known.

        A type is `int`, `float`, `bool`, `string` or a class name. Inherited methods count, and so do setters such as
        `set_enabled`.
        """
