"""The top-level fields that a class serializes."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from msgspec import Struct

from unitycli.engine.catalog import SerializedField, UnityClass
from unitycli.formats.unityyaml.managed_references import TABLE


class ScriptField(Struct, frozen=True):
    """A field of a script. Its type may take a search of the project to find, so that waits until it is needed."""

    name: str
    aliases: tuple[str, ...]
    resolve: Callable[[], SerializedField | None]
    """None if Unity does not serialize the type."""


class ClassLayout:
    """The fields of a class: the catalog's in `described.fields`, and after them a script's own.

    If it is `closed` these are all the fields, so that any other key in a file is stale data.
    """

    def __init__(
        self,
        described: UnityClass,
        own_fields: tuple[ScriptField, ...] = (),
        *,
        closed: bool = False,
        bases_known: bool = True,
    ) -> None:
        self.described, self.closed, self.bases_known = described, closed, bases_known
        self.own = {own.name: own for own in own_fields}
        self.current = {field.name: field for field in described.fields}
        self.known = {field.name: field for field in described.other_fields} | self.current
        # The catalog knows only some fields of the classes that it cannot create, and not their defaults.
        self.has_defaults = described.creatable or bool(own_fields)

    @cached_property
    def by_alias(self) -> dict[str, list[str]]:
        """The fields that a scripting name stands for, in this Unity version or another."""
        names: dict[str, list[str]] = {}
        fields: list[SerializedField | ScriptField] = [*self.known.values(), *self.own.values()]
        for field in fields:
            for alias in field.aliases:
                names.setdefault(alias, []).append(field.name)
        return names

    @cached_property
    def order(self) -> list[str]:
        """The keys of the class, in the order in which Unity writes them."""
        return ["m_GameObject", *self.current, *self.own, TABLE]

    def fields(self) -> list[SerializedField]:
        """All the fields that this Unity version writes. This works out the type of each of a script's fields."""
        return [*self.described.fields, *filter(None, (own.resolve() for own in self.own.values()))]


catalog_layout = lru_cache(maxsize=1024)(ClassLayout)
