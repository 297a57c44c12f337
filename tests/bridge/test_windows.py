import ctypes
import os
import subprocess
import sys
import time
from threading import Timer

import pytest

from support.calls import COMMAND, eventually
from unitycli.protocol.calling.spawn import Spawned
from unitycli.protocol.channel import Channel
from unitycli.protocol.location import ENDPOINT_FILE
from unitycli.protocol.state.endpoint import read_endpoint
from unitycli.system.files import replace_file

pytestmark = pytest.mark.skipif(os.name != "nt", reason="about Windows")

# Runs a command on a console with code page 437, and prints what the screen then holds.
ON_A_LEGACY_CONSOLE = """
import ctypes, msvcrt, os, subprocess, sys
kernel = ctypes.WinDLL("kernel32")
assert kernel.SetConsoleOutputCP(437)
console = os.open("CONOUT$", os.O_RDWR)
subprocess.run(sys.argv[1:], stdout=console, check=True)
screen, count = ctypes.create_unicode_buffer(1000), ctypes.c_ulong()
handle = ctypes.c_void_p(msvcrt.get_osfhandle(console))
assert kernel.ReadConsoleOutputCharacterW(handle, screen, 999, 0, ctypes.byref(count))
sys.stdout.buffer.write(screen.value.encode())
"""


def admitted(handle):
    """The accounts that an object's access list allows in."""
    advapi, dacl = ctypes.WinDLL("advapi32"), 4
    descriptor, size, text = ctypes.create_string_buffer(4096), ctypes.c_ulong(), ctypes.c_wchar_p()
    assert advapi.GetKernelObjectSecurity(ctypes.c_void_p(handle), dacl, descriptor, 4096, ctypes.byref(size))
    assert advapi.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, dacl, ctypes.byref(text), None)
    return {rule.rstrip(")").split(";")[-1] for rule in text.value.split("(")[1:]}


def test_pipe_and_endpoint_are_for_their_owner_alone(served):
    import msvcrt

    from unitycli.system.windows import user_sid

    # Windows writes the built-in administrator's id as LA.
    owner = "LA" if user_sid().endswith("-500") else user_sid()
    endpoint = read_endpoint(served.project)
    channel = Channel(endpoint.pipe_name, endpoint.pid)
    assert admitted(channel._stream._handle) == {owner}
    channel.close()
    with (served.project / ENDPOINT_FILE).open("rb") as file:
        # Wine keeps only Unix modes, and adds the system account when it makes a list of them.
        assert admitted(msvcrt.get_osfhandle(file.fileno())) - {"SY"} == {owner}


def test_a_pipe_whose_process_is_gone_is_not_trusted(served):
    with pytest.raises(ConnectionRefusedError):
        Channel(read_endpoint(served.project).pipe_name, 2**31 - 4)


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    path = tmp_path / "endpoint.json"
    path.write_bytes(b"old")
    Timer(0.05, path.open("rb").close).start()
    replace_file(path, b"new", private=True)
    assert path.read_bytes() == b"new"


def test_a_new_bridge_outwaits_a_reader_of_the_old_endpoint_file(project):
    (project / ENDPOINT_FILE).parent.mkdir(parents=True)
    (project / ENDPOINT_FILE).write_bytes(b"{}")
    with (project / ENDPOINT_FILE).open("rb"):
        bridge = Spawned(project)
        eventually(lambda: list((project / ENDPOINT_FILE).parent.glob("*.tmp")))
        time.sleep(2.2)
    eventually(lambda: bridge.ended or read_endpoint(project))
    assert not bridge.ended, bridge.failure


@pytest.mark.parametrize("options", [(), ("--no-bridge",)])
def test_other_alphabets_on_a_legacy_console(served, options):
    words = ["invoke", "--tool", "__test.echo", "--json", '{"text":"Привет"}', *options]
    done = subprocess.run(
        [sys.executable, "-c", ON_A_LEGACY_CONSOLE, *COMMAND, *words],
        cwd=served.project,
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
    assert "echo: Привет" in done.stdout.decode(), done.stderr
