"""One line of progress, on a terminal only."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from unitycli.cli.output.text import inline, width
from unitycli.cli.terminal import STDERR, Terminal


@contextmanager
def showing_progress(terminal: Terminal, label: str) -> Iterator[Callable[[Any], None] | None]:
    """Yields the function that redraws the line, or None if standard error is no terminal."""
    if STDERR not in terminal.terminals:
        yield None
        return
    started, shown = time.monotonic(), 0

    def update(progress: Any) -> None:
        nonlocal shown
        facts = progress if isinstance(progress, dict) else {"progress": progress}
        state = "cancelling" if terminal.interrupted else ", ".join(f"{key} {inline(facts[key])}" for key in facts)
        line = inline(f"{label}: {time.monotonic() - started:.0f} s, {state}".rstrip(", "))[:400]
        while width(line) >= max(terminal.columns or 80, 2):
            line = line[:-1]
        terminal.write(f"\r{line}{' ' * (shown - width(line))}", STDERR)
        shown = width(line)

    try:
        yield update
    finally:
        if shown:
            terminal.write(f"\r{' ' * shown}\r", STDERR)
