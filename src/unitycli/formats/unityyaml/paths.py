"""Parses and writes Unity's property paths, such as `items.Array.data[2].speed`."""

from collections.abc import Sequence
from functools import lru_cache

from unitycli.errors import ToolError
from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.unityyaml.faults import MAX_NESTING
from unitycli.formats.unityyaml.values import PropertyPath, PropertyStep

ARRAY_SIZE = ("Array", "size")
_SEGMENT = lazy_regex(r"([^\[\]]+)((?:\[-?[0-9]{1,19}\])*)")


def parse_property_path(text: str) -> PropertyPath:
    """Splits a path into its steps, or raises `invalid_parameter`.

    `items.Array.data[2].speed` and `items[2].speed` both give `("items", 2, "speed")`. `items.Array.size` keeps its
    three names.
    """
    steps: list[PropertyStep] = []
    for segment in short_property_path(text).split("."):
        match = _SEGMENT.fullmatch(segment)
        if match is None or len(steps) + segment.count("[") > MAX_NESTING:
            raise ToolError(
                "invalid_parameter",
                f"{text[:200]!r} is not a property path. Write one like 'm_Mass' or 'items[2].speed'.",
                {"parameter": "property"},
            )
        steps.append(match[1])
        if match[2]:
            steps.extend(map(int, match[2][1:-1].split("][")))
    return tuple(steps)


def format_property_path(path: Sequence[PropertyStep], *, short: bool = False) -> str:
    """Writes a path as Unity does in an override or, if `short`, with `[2]` for `.Array.data[2]`."""
    text = ""
    for step in path:
        if isinstance(step, str):
            text += f".{step}" if text else step
        elif short or text == "managedReferences":
            text += f"[{step}]"
        else:
            text += f".Array.data[{step}]"
    return text


def short_property_path(text: str) -> str:
    """Turns `items.Array.data[2].speed` into `items[2].speed`."""
    return text.replace(".Array.data[", "[")


def paths_overlap(first: str, second: str) -> bool:
    """Says whether two of Unity's property paths are the same, or one leads into the other."""
    return f"{first}.".startswith(f"{second}.") or second.startswith(f"{first}.")


@lru_cache(maxsize=8192)
def property_steps(property_path: str) -> PropertyPath:
    """Parses a property path that was read from a file, and caches the result. A malformed one has no steps."""
    try:
        return parse_property_path(property_path)
    except ToolError:
        return ()
