"""Runs `unitycli merge` as Git calls it, once for each file, without loading the rest of the command line."""

import gc

from unitycli.errors import ToolError
from unitycli.protocol.streams import write
from unitycli.tools.conflicts.driver import merge_files

_OPTIONS = {"--output": "output", "-o": "output", "--path": "path"}


def run_merge(words: list[str]) -> int | None:
    """Returns the exit code, or None to leave the words to the full command line, which also reports all errors."""
    files: list[str] = []
    options: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.partition("=")
        if name in _OPTIONS:
            options[_OPTIONS[name]] = value if equals else next(remaining, "")
        else:
            files.append(word)
    if len(files) != 3 or any(each.startswith("-") for each in files) or not all(options.values()):
        return None
    base, ours, theirs = files
    path = options.get("path", ours)
    gc.disable()
    try:
        result = merge_files(base, ours, theirs, options.get("output", ours), path)
    except ToolError:  # Nothing has been written.
        return None
    if result["conflicts"] or result["warnings"]:
        from unitycli.cli.views.conflicts import driver_report

        write(1, driver_report(path, result).encode())
    return 1 if result["conflicts"] else 0
