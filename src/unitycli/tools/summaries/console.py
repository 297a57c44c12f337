"""How the console's entries and the C# compiler's messages appear in results."""

import re
from typing import Annotated, Any, Literal

from msgspec import UNSET, UnsetType

from unitycli.toolkit import Record

_LINE = re.compile(
    r"(?:(?P<file>.+?)\((?P<line>\d+),(?P<column>\d+)\): )?(?:error|warning) (?P<code>\w+): (?P<message>.*)", re.DOTALL
)
ENTRY_TYPES = ["error", "warning", "log"]
LONGEST_ENTRY = 1000


class CompilerMessage(Record, kw_only=True):
    file: str | UnsetType = UNSET
    line: int | UnsetType = UNSET
    column: int | UnsetType = UNSET
    code: Annotated[str | UnsetType, "such as CS0103"] = UNSET
    message: str


class ConsoleEntry(Record, kw_only=True):
    type: Literal["error", "warning", "log"]
    message: str
    stack_trace: Annotated[str, "empty unless asked for"]
    index: int
    file: str | UnsetType = UNSET
    line: int | UnsetType = UNSET


def compiler_message(text: str) -> CompilerMessage:
    """Splits a line that the compiler printed into its parts, as far as it has them."""
    match = _LINE.match(text.strip())
    if match is None:
        return CompilerMessage(message=text.strip())
    parsed = CompilerMessage(code=match["code"], message=match["message"])
    if match["file"]:
        parsed.file = match["file"].replace("\\", "/")
        parsed.line, parsed.column = int(match["line"]), int(match["column"])
    return parsed


def console_entries(
    page: dict[str, Any], *, traces: bool = False, max_length: int = LONGEST_ENTRY
) -> list[ConsoleEntry]:
    """Gives the entries in an answer of the primitive `console.read`, newest first."""

    def cut(text: str) -> str:
        return text if len(text) <= max_length else f"{text[:max_length]}... ({len(text)} characters; see max_length)"

    entries = []
    for row in reversed(page["entries"]):
        trace = cut(row["stackTrace"]) if traces else ""
        entry = ConsoleEntry(type=row["type"], message=cut(row["message"]), stack_trace=trace, index=row["index"])
        if row.get("file"):
            entry.file, entry.line = row["file"], row["line"]
        entries.append(entry)
    return entries
