"""A client's blocking connection: a Unix socket, or a named pipe on Windows.

It uses the C modules behind `socket` and `multiprocessing`, whose own imports would double the launcher's run time.
"""

import os
import sys

from unitycli.protocol.frames import FrameBuffer, frame

_CHUNK_BYTES = 64 * 1024
_CONNECT_SECONDS = 5

if sys.platform == "win32":
    import _winapi

    PIPE_FOLDER = "\\\\.\\pipe\\"
    # The server may learn who we are, but not act as us.
    _SECURITY_IDENTIFICATION_ONLY = 0x00110000

    class _Pipe:
        def __init__(self, name: str, pid: int) -> None:
            if not name.startswith("unitycli-") or "\\" in name or "/" in name:
                raise ConnectionRefusedError("this is not the pipe of a bridge")
            try:
                # Anyone can take the name of a pipe whose bridge has died. Only its owner can open the process so.
                _winapi.CloseHandle(_winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, pid))
            except (OSError, OverflowError):
                raise ConnectionRefusedError("the bridge's process has ended") from None
            self._timeout = _winapi.INFINITE
            access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
            flags = _winapi.FILE_FLAG_OVERLAPPED | _SECURITY_IDENTIFICATION_ONLY
            while True:
                try:
                    self._handle = _winapi.CreateFile(PIPE_FOLDER + name, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
                    return
                except OSError as error:
                    if error.winerror != _winapi.ERROR_PIPE_BUSY:
                        raise
                _winapi.WaitNamedPipe(PIPE_FOLDER + name, _CONNECT_SECONDS * 1000)

        def settimeout(self, seconds: float | None) -> None:
            self._timeout = _winapi.INFINITE if seconds is None else min(int(seconds * 1000), 2**31)

        def sendall(self, data: bytes) -> None:
            self._complete(_winapi.WriteFile(self._handle, data, overlapped=True)[0])

        def recv(self, size: int) -> bytes:
            operation = _winapi.ReadFile(self._handle, size, overlapped=True)[0]
            self._complete(operation)
            return operation.getbuffer() or b""

        def close(self) -> None:
            _winapi.CloseHandle(self._handle)

        def _complete(self, operation: "_winapi.Overlapped") -> None:
            try:
                # Of the ways to wait, this is the one that Ctrl-C can end.
                if _winapi.WaitForMultipleObjects([operation.event], False, self._timeout) == _winapi.WAIT_TIMEOUT:
                    raise TimeoutError("timed out")
            except BaseException:
                operation.cancel()
                operation.GetOverlappedResult(True)
                raise
            operation.GetOverlappedResult(True)

    _connect = _Pipe
else:
    import _socket

    def _connect(name: str, pid: int) -> _socket.socket:
        # The endpoint file may have come with a cloned project, and name anything.
        is_ours = name.startswith("/") and os.path.basename(os.path.dirname(name)).startswith("unitycli-")
        if not is_ours or "\0" in name or os.stat(name).st_uid != os.getuid():
            raise ConnectionRefusedError("this is not the socket of a bridge of yours")
        stream = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        try:
            stream.settimeout(_CONNECT_SECONDS)
            stream.connect(name)
        except BaseException:
            stream.close()
            raise
        return stream


class Channel:
    """Sends and receives frames.

    Every method but `close` raises `OSError` when the other end has gone, and `TimeoutError` when it is silent.
    """

    def __init__(self, pipe_name: str, pid: int) -> None:
        self._stream = _connect(pipe_name, pid)
        self._buffer = FrameBuffer()
        self._timeout: float | None = -1  # no caller asks for this, so the first timeout is always set

    def set_timeout(self, seconds: float | None) -> None:
        if seconds != self._timeout:
            self._stream.settimeout(seconds)
            self._timeout = seconds

    def send(self, *payloads: bytes) -> None:
        self._stream.sendall(b"".join(map(frame, payloads)))

    def receive(self) -> bytes:
        while (payload := self._buffer.take()) is None:
            data = self._stream.recv(_CHUNK_BYTES)
            if not data:
                raise ConnectionResetError("the bridge closed the connection")
            self._buffer.feed(data)
        return payload

    def close(self) -> None:
        self._stream.close()
