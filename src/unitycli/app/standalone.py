"""Runs a command line in the user's own process, where most of a short call's time goes on imports."""

from unitycli.system.collector import collect_garbage_rarely


def run_locally(words: list[str], seed: str, given_input: bytes | None) -> int:
    """Runs the command and returns its exit code. `given_input` is standard input, if that was read already."""
    collect_garbage_rarely()  # before the imports, which make many objects too
    from unitycli.cli.main import run
    from unitycli.cli.terminal import LocalTerminal
    from unitycli.client.connection import connect

    return run(words, LocalTerminal(seed, given_input), connect)
