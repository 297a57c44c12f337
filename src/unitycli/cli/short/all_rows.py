"""Runs a paged read for `--format csv`, and prints all its rows."""

from collections.abc import Callable
from typing import Any

from unitycli.cli.output.csv_rows import as_csv
from unitycli.cli.output.formats import printable
from unitycli.cli.session import Session
from unitycli.cli.terminal import STDERR, STDOUT
from unitycli.protocol.messages import Response

_PAGE_SIZE = 5000


def show_all_rows(session: Session, call: Callable[[dict[str, Any]], Response], args: dict[str, Any]) -> None:
    """Asks for page after page, unless a page size is given: a sheet would not show that rows are missing."""
    rows: list[dict[str, Any]] = []
    warnings: dict[str, None] = {}
    page = {"page_size": _PAGE_SIZE, **args}
    while True:
        response = call(page)
        if not response["ok"]:
            session.emit(response)
            return
        data = response["data"]
        lists = (each for each in data.values() if isinstance(each, list) and len(each) == data.get("returnedCount"))
        rows += max(lists, key=lambda each: bool(each) and isinstance(each[0], dict), default=[])
        notes = (*response.get("warnings", ()), *data.get("unreadable", ()), data.get("cannotKnow"))
        warnings |= dict.fromkeys(filter(None, notes))
        if "page_size" in args or not data.get("hasMore"):
            break
        page["cursor"] = data["nextCursor"]
    session.set_exit_code(response)
    text = as_csv(rows)
    # Excel reads a file as UTF-8 only if it starts with a byte order mark.
    needs_mark = not text.isascii() and STDOUT not in session.terminal.terminals
    session.terminal.write("\ufeff" * needs_mark + text)
    for warning in warnings:
        session.terminal.write(f"Warning: {printable(warning)}\n", STDERR)
