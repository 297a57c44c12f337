"""Listens for this user's processes alone: on a Unix socket, or on a named pipe on Windows."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeAlias

from unitycli.protocol.state.uniqueness import project_key

Serve: TypeAlias = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]

_BUFFER_BYTES = 1024 * 1024

if sys.platform == "win32":
    import _winapi
    from asyncio.windows_utils import PipeHandle

    from unitycli.protocol.channel import PIPE_FOLDER
    from unitycli.system.windows import owner_only_attributes

    _PIPE_REJECT_REMOTE_CLIENTS = 0x8
    _WAITING_INSTANCES = 8

    def is_listening(name: str) -> bool:
        return "\\" not in name and "/" not in name and os.path.exists(PIPE_FOLDER + name)

    @asynccontextmanager
    async def listen(root: Path, serve: Serve) -> AsyncIterator[str]:
        """Gives the pipe's name. asyncio's own pipe server takes no security descriptor, and is not in byte mode."""
        name = f"unitycli-{project_key(str(root))}-{os.urandom(8).hex()}"
        pipes = [_instance(name, first=number == 0) for number in range(_WAITING_INSTANCES)]
        tasks = [asyncio.create_task(_accept(name, pipe, serve)) for pipe in pipes]
        try:
            yield name
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _instance(name: str, *, first: bool = False) -> PipeHandle:
        access = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
        if first:
            access |= _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
        mode, count, size = _PIPE_REJECT_REMOTE_CLIENTS, _winapi.PIPE_UNLIMITED_INSTANCES, 64 * 1024
        security = owner_only_attributes()
        return PipeHandle(_winapi.CreateNamedPipe(PIPE_FOLDER + name, access, mode, count, size, size, 0, security))

    async def _accept(name: str, pipe: PipeHandle, serve: Serve) -> None:
        loop: Any = asyncio.get_running_loop()
        try:
            while True:
                try:
                    await loop._proactor.accept_pipe(pipe)
                except OSError:  # the client has left already
                    pipe.close()
                else:
                    reader = asyncio.StreamReader(_BUFFER_BYTES)
                    loop._make_duplex_pipe_transport(pipe, asyncio.StreamReaderProtocol(reader, serve))
                pipe = _instance(name)
        finally:
            pipe.close()

else:
    import stat
    import tempfile

    # macOS allows a socket's path 104 bytes.
    _MAX_TEMP_BYTES = 55

    def is_listening(name: str) -> bool:
        if not name.startswith("/"):  # .NET keeps a named pipe as a socket in the temporary folder
            name = os.path.join(tempfile.gettempdir(), f"CoreFxPipe_{name}")
        return os.path.exists(name)

    @asynccontextmanager
    async def listen(root: Path, serve: Serve) -> AsyncIterator[str]:
        """Gives the socket's path. The caller holds the project's claim, so its other sockets are leftovers."""
        folder, key = _private_folder(), project_key(str(root))
        for leftover in folder.glob(f"{key}-*"):
            leftover.unlink(missing_ok=True)
        path = folder / f"{key}-{os.getpid()}"
        server = await asyncio.start_unix_server(serve, path, limit=_BUFFER_BYTES, backlog=512)
        try:
            path.chmod(0o600)
            yield str(path)
        finally:
            server.close()
            path.unlink(missing_ok=True)

    def _private_folder() -> Path:
        temp = tempfile.gettempdir()
        if len(os.fsencode(temp)) > _MAX_TEMP_BYTES:
            temp = "/tmp"
        folder = Path(temp, f"unitycli-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        found = folder.lstat()
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
            return folder
        return Path(tempfile.mkdtemp(prefix="unitycli-", dir=temp))
