"""One run of the command line: its project, its client, and how it prints."""

import itertools
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from unitycli.cli.output import formats
from unitycli.cli.terminal import STDERR, STDOUT, RunLocally, Terminal
from unitycli.errors import ToolError
from unitycli.protocol import messages
from unitycli.protocol.calling.client import Client
from unitycli.protocol.calling.transport import unavailable
from unitycli.protocol.frames import MAX_FRAME_BYTES
from unitycli.protocol.location import find_project
from unitycli.protocol.messages import Response
from unitycli.protocol.state.uniqueness import is_claimed

# Takes the project, whether to do without the bridge, and the source of request ids.
Connect: TypeAlias = Callable[[Path, bool, Callable[[], str]], Client]

FAILURE, NO_BRIDGE, WORK_FAILED, INTERRUPTED = 1, 2, 3, 130


def misuse(message: str) -> ToolError:
    return ToolError("invalid_arguments", message)


def with_usage(message: str, command: str, usage: list[str]) -> ToolError:
    return ToolError("invalid_arguments", f"{message} See `{command} --help`.", {"usage": usage})


class Session:
    def __init__(self, terminal: Terminal, connect: Connect) -> None:
        self.terminal = terminal
        self.format = "human"
        self.project: str | None = None
        self.no_bridge = False
        self.errors_to_stderr = False  # as one sentence, in the human format; else errors are documents like any other
        self.only_describing = False
        self.exit_code = 0
        self.connect = connect
        self._requests = itertools.count()

    @cached_property
    def root(self) -> Path:
        start = self.path(self.project or ".")
        found = find_project(str(start))
        if found is None:
            where = "is in no Unity project" if start.exists() else "does not exist"
            remedy = "Work in a folder that has Assets, Packages and ProjectSettings, or name one with --project."
            raise unavailable(start, f"{start} {where}", remedy)
        return Path(found)

    @cached_property
    def client(self) -> Client:
        return self.connect(self.root, self.no_bridge, lambda: f"{self.terminal.seed}{next(self._requests):04x}")

    @cached_property
    def tools(self) -> Client:
        """For describing tools, which also works outside a project. Help alone starts no bridge."""
        root = find_project(str(self.path(self.project or ".")))
        if root and (not self.only_describing or not self.terminal.is_local or is_claimed(root)):
            return self.client
        return self.connect(Path(root or self.terminal.directory), True, messages.new_id)

    def path(self, given: str) -> Path:
        """A path from the command line."""
        return self.terminal.directory / given

    def read_text(self, file: str | None) -> str:
        """From standard input if there is no `file`."""
        if file is None:
            data = self.terminal.read_input()
        else:
            path = self.path(file)
            # /dev/stdin and the like mean something only in the user's own process.
            if path.parts[1:2] in (("dev",), ("proc",)) or not path.is_file():
                self.require_local()
            try:
                with path.open("rb") as stream:
                    data = stream.read(MAX_FRAME_BYTES + 1)
            except OSError as error:
                self.require_local()
                raise misuse(f"{path} cannot be read: {error.strerror}.") from None
        if len(data) > MAX_FRAME_BYTES:
            raise misuse(f"The input is larger than {MAX_FRAME_BYTES >> 20} MB. Split it into several calls.")
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise misuse("The input is not UTF-8. In PowerShell, save it with `-Encoding utf8`.") from None

    def require_local(self) -> None:
        """The first line of a command that needs the user's own process: its streams, environment or permissions."""
        if not self.terminal.is_local:
            raise RunLocally

    def call(self, tool: str, args: dict[str, Any], **options: Any) -> Response:
        """`Client.call`, which Ctrl-C cancels."""
        client = self.client
        with self.terminal.deferring_interrupts():
            return client.call(tool, args, should_cancel=lambda: self.terminal.interrupted, **options)

    def emit(self, document: Any) -> None:
        """Prints it in the chosen format, and takes the exit code from it."""
        self.judge(document)
        error = messages.error_in(document)
        if error and self.errors_to_stderr and self.format == "human":
            self.terminal.write(f"Error: {formats.printable(error.message)} [{error.code}]\n", STDERR)
        else:
            self.terminal.write(formats.render(document, self.format), STDOUT)

    def fail(self, error: ToolError) -> None:
        self.emit({"ok": False, "error": messages.error_fields(error)})

    def judge(self, document: Any) -> None:
        """Takes the exit code from a response or a job status."""
        response = document.get("result", document) if isinstance(document, dict) else {}
        if error := messages.error_in(response):
            codes = {
                "bridge_unavailable": NO_BRIDGE,
                "cancelled": INTERRUPTED if self.terminal.interrupted else FAILURE,
            }
            self.exit_code = codes.get(error.code, FAILURE)
        elif isinstance(response, dict) and response.get("failed") is True:
            self.exit_code = WORK_FAILED

    def close(self) -> None:
        for client in {vars(self)[name] for name in ("client", "tools") if name in vars(self)}:
            client.close()
