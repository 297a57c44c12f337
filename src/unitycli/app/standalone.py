"""Runs a command line in the user's own process, where most of a short call's time goes on imports."""

import gc
import sys


def collect_garbage_rarely() -> None:
    """A scene is millions of objects without cycles, which the default thresholds would scan again and again."""
    gc.set_threshold(50_000, 10, 10)


def run_locally(words: list[str], seed: str, given_input: bytes | None) -> int:
    collect_garbage_rarely()
    _import_msgspec_alone()
    from unitycli.cli.main import run
    from unitycli.cli.terminal import LocalTerminal
    from unitycli.client.connection import connect

    return run(words, LocalTerminal(seed, given_input), connect)


def _import_msgspec_alone() -> None:
    """It does without `typing_extensions`, but loads it if it is installed, and `inspect` and `ast` with it."""
    if sys.modules.setdefault("typing_extensions", None) is None:  # type: ignore[arg-type]
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]
