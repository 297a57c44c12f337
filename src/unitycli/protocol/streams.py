"""The standard streams of the process that the user started."""

import os
import sys

from unitycli.protocol.frames import MAX_FRAME_BYTES


def terminal_columns() -> int:
    """Returns the terminal's width, or 0 if there is no terminal."""
    for number in (1, 2):
        if os.isatty(number):
            try:
                return os.get_terminal_size(number).columns
            except OSError:  # on Windows, NUL counts as a terminal
                pass
    return 0


def read_input() -> bytes:
    """Reads standard input, up to one byte more than a request can hold."""
    return sys.stdin.buffer.read(MAX_FRAME_BYTES + 1) if sys.stdin else b""


def write(number: int, data: bytes) -> None:
    """Writes UTF-8 to standard output (1) or standard error (2), whatever the locale.

    Python turns it into wide characters for a Windows console of any code page.
    """
    stream = sys.stdout if number == 1 else sys.stderr
    if stream:
        stream.buffer.write(data)
        stream.buffer.flush()
