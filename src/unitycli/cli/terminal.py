"""The process that the user started, as a command sees it."""

import os
import signal
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from unitycli.protocol import relay, streams

STDIN, STDOUT, STDERR = 0, 1, 2


class RunLocally(BaseException):
    """Makes the launcher run the whole command again in its own process. Raise it before any output."""


class Terminal(ABC):
    """The user's streams, working directory and environment."""

    seed: str  # for request ids
    directory: Path  # the user's working directory; the process's own may be the bridge's
    terminals: set[int]  # which of STDIN, STDOUT and STDERR are terminals
    columns: int  # 0 if unknown
    environment: Mapping[str, str]  # only the variables in `relay.ENVIRONMENT`, each empty if it is not set
    is_local: bool
    interrupted = False  # Ctrl-C was pressed; locally, only within `deferring_interrupts`

    @abstractmethod
    def write_bytes(self, stream: int, data: bytes) -> None: ...

    @abstractmethod
    def read_input(self) -> bytes: ...

    def write(self, text: str, stream: int = STDOUT) -> None:
        self.write_bytes(stream, text.encode(errors="backslashreplace"))

    def flush(self) -> None:  # noqa: B027
        """Sends standard output, which may be held back until this is called or the command ends."""

    @contextmanager
    def deferring_interrupts(self) -> Iterator[None]:
        """Makes a first Ctrl-C within the block only set `interrupted`."""
        yield


class LocalTerminal(Terminal):
    """The terminal of a command that runs in the user's own process."""

    is_local = True

    def __init__(self, seed: str, given_input: bytes | None = None) -> None:
        self.seed = seed
        try:
            self.directory = Path.cwd()
        except FileNotFoundError:
            self.directory = Path(os.sep)
        self.terminals = set(filter(os.isatty, (STDIN, STDOUT, STDERR)))
        self.columns = streams.terminal_columns()
        self.environment = {name: os.environ.get(name, "") for name in relay.ENVIRONMENT}
        self._input = given_input

    def write_bytes(self, stream: int, data: bytes) -> None:
        streams.write(stream, data)

    def read_input(self) -> bytes:
        return streams.read_input() if self._input is None else self._input

    @contextmanager
    def deferring_interrupts(self) -> Iterator[None]:
        def note(number: int, frame: object) -> None:
            self.interrupted = True
            signal.signal(signal.SIGINT, before)

        before = signal.signal(signal.SIGINT, note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)
