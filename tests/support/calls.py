"""Calls tools the way users do: in this process, through a real bridge, or by the command line."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from unitycli.client.connection import connect
from unitycli.protocol.calling import control
from unitycli.protocol.calling.client import Client
from unitycli.protocol.calling.transport import BridgeTransport
from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.messages import error_in
from unitycli.protocol.state.allowlist import Allowlist
from unitycli.protocol.state.endpoint import read_endpoint
from unitycli.protocol.state.uniqueness import is_claimed

COMMAND = [sys.executable, "-m", "unitycli"]


class Caller:
    """`Caller(project)` dispatches in this process; with `bridge=True` it starts a bridge, and stops it on closing."""

    def __init__(self, project, *, bridge=False):
        self.project = Path(project)
        self.bridge = bridge
        self.client = Client(BridgeTransport(self.project)) if bridge else connect(self.project, no_bridge=True)

    def invoke(self, tool, /, *, request_id=None, timeout_ms=None, wait=True, full=True, **args):
        """The whole response, whether it is a success or not."""
        return self.client.call(tool, args, request_id=request_id, timeout_ms=timeout_ms, wait=wait, full=full)

    def call(self, tool, /, **args):
        """The response's data. A failure raises `ToolError`; a crash fails the test with its traceback."""
        response = self.invoke(tool, **args)
        if error := error_in(response):
            crash = self.project / STATE_FOLDER / "last-crash.txt"
            assert "failed unexpectedly" not in error.message, crash.read_text("utf-8")
            raise error
        return response.get("data")

    def enable(self, *tools):
        defaults = [entry["id"] for entry in self.client.catalog() if entry["default"]]
        Allowlist(self.project, defaults).change(tools, enabled=True)

    def close(self):
        self.client.close()
        if self.bridge:
            stop_bridge(self.project)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


class Ran(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def cli(*words, project=None, stdin=None, env=None):
    """Runs `unitycli` in the project's folder. The `project` fixture stops the bridge that this may start."""
    done = subprocess.run(
        [*COMMAND, *map(str, words)],
        cwd=project,
        input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
        env=os.environ | (env or {}),
        capture_output=True,
        check=False,
    )
    return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())


def stop_bridge(project):
    if is_claimed(str(project)):
        control.stop(project)


def kill_bridge(project):
    """Ends it as a crash would, and gives its process id."""
    pid = read_endpoint(project).pid
    os.kill(pid, 9)
    eventually(lambda: not is_claimed(str(project)) or read_endpoint(project).pid != pid)
    return pid


def eventually(condition, seconds=60):
    """Waits for a true value, and gives it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come true"
        time.sleep(0.01)
    return value
