"""Runs the real command line in this process, where a test can say which streams are terminals."""

from support.calls import Ran
from unitycli.cli.main import run
from unitycli.cli.terminal import STDERR, STDOUT, Terminal
from unitycli.client.connection import connect
from unitycli.protocol import messages, relay


class FakeTerminal(Terminal):
    is_local = True
    columns = 100

    def __init__(self, directory, *, stdin=b"", terminals=(), **environment):
        self.seed = messages.new_id()
        self.directory = directory
        self.terminals = set(terminals)
        self.environment = dict.fromkeys(relay.ENVIRONMENT, "") | {"TERM": "xterm"} | environment
        self.written = {STDOUT: b"", STDERR: b""}
        self._stdin = stdin

    def write_bytes(self, stream, data):
        self.written[stream] += data

    def read_input(self):
        return self._stdin

    def run(self, *words):
        code = run(["--no-bridge", *map(str, words)], self, connect)
        return Ran(code, self.written[STDOUT].decode(), self.written[STDERR].decode())
