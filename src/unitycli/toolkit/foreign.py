"""Tools that are described and checked elsewhere, such as custom tools in C#."""

from collections.abc import Iterator
from typing import Any

from unitycli.port import IdSlot
from unitycli.toolkit.arguments import Args
from unitycli.toolkit.results import Result
from unitycli.toolkit.tool import Tool


class RawArgs(Args):
    """The argument type of an action that takes a call's arguments as they were sent."""

    given: dict[str, Any]


class Verbatim(Result, kw_only=True):
    """A result that is any JSON value, and may have a message. Nothing is added to it."""

    data: Any
    message: str | None = None

    def id_slots(self, data: Any) -> Iterator[IdSlot]:
        return iter(())


class ForeignTool(Tool):
    """A tool that has one unnamed action that takes `RawArgs`, and brings its descriptor's parameters ready-made."""

    parameters: tuple[dict[str, Any], ...] = ()
    schema_version = "1.0"
