"""Reads the catalog's data files. `data/README.md` describes their format."""

import os

from unitycli.engine.catalog.serialized import UnityVersion

LATEST: UnityVersion = (9999,)


def read(name: str) -> str:
    """The text of one data file."""
    # importlib.resources would cost more to import than the whole catalog costs to load.
    with open(os.path.join(os.path.dirname(__file__), "data", name), encoding="utf-8") as file:
        return file.read()


def blocks(text: str) -> list[str]:
    """Each unindented line, with the indented lines under it joined on by tabs."""
    return [block for block in text.replace("\n  ", "\t").split("\n") if block and block[0] != "#"]


def parse_version(text: str) -> UnityVersion:
    """`2022.3.52f1` gives (2022, 3, 52). Text that is no version gives the latest."""
    numbers = []
    for part in text.split(".")[:3]:
        digits = part[: len(part) - len(part.lstrip("0123456789"))]
        if not digits:
            break
        numbers.append(int(digits))
    return tuple(numbers) or LATEST


def split_range(text: str, version: UnityVersion) -> tuple[str, bool]:
    """Takes an `@first..end` suffix off `text`, and says whether it includes `version`. Commas join ranges."""
    rest, marked, spans = text.rpartition("@")
    if not marked:
        return text, True
    return rest.rstrip(), any(_includes(span, version) for span in spans.split(","))


def _includes(span: str, version: UnityVersion) -> bool:
    first, _, end = span.partition("..")
    has_begun = not first or version >= parse_version(first)
    has_ended = bool(end) and version >= parse_version(end)
    return has_begun and not has_ended


def words_for(text: str, version: UnityVersion) -> list[str]:
    """The words of `text`, less those whose range leaves out `version`."""
    return [word for word, applies in (split_range(word, version) for word in text.split()) if applies]
