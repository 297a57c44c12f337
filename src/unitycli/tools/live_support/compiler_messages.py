"""The C# compiler's lines of text as data."""

import re

from unitycli.toolkit import Result

_LINE = re.compile(
    r"(?:(?P<file>.+?)\((?P<line>\d+),(?P<column>\d+)\): )?(?:error|warning) (?P<code>\w+): (?P<message>.*)", re.DOTALL
)


def compiler_message(text: str) -> Result:
    """`file`, `line`, `column` and `code` as far as the text has them, and `message`."""
    match = _LINE.match(text.strip())
    if match is None:
        return {"message": text.strip()}
    place = match["file"] and {
        "file": match["file"].replace("\\", "/"),
        "line": int(match["line"]),
        "column": int(match["column"]),
    }
    return {**(place or {}), "code": match["code"], "message": match["message"]}
