"""A frame is a signed 32-bit little-endian byte count, then that many bytes."""

# The launcher imports this file, and must not pay for `typing` or `asyncio`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import StreamReader

HEADER_BYTES = 4
MAX_FRAME_BYTES = 16 * 1024 * 1024


class FrameError(ValueError):
    """The byte count is out of range, so nothing after it can be trusted."""


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(HEADER_BYTES, "little") + payload


def payload_size(header: bytes, limit: int = MAX_FRAME_BYTES) -> int:
    """Reads a frame's byte count. It raises `FrameError` if that is out of range."""
    size = int.from_bytes(header, "little", signed=True)
    if not 0 <= size <= limit:
        raise FrameError(f"A frame holds 0 to {limit} bytes, but this one announces {size}.")
    return size


async def read_frame(reader: "StreamReader", limit: int = MAX_FRAME_BYTES) -> bytes:
    """Reads one frame's payload, and no byte past its end."""
    return await reader.readexactly(payload_size(await reader.readexactly(HEADER_BYTES), limit))


class FrameBuffer:
    """Collects bytes as they arrive and hands out whole payloads, in time linear in the bytes."""

    def __init__(self) -> None:
        self._data = bytearray()

    @property
    def is_empty(self) -> bool:
        return not self._data

    def feed(self, data: bytes) -> None:
        self._data += data

    def take(self) -> bytes | None:
        """Removes and returns the next payload, or None if it has not all arrived."""
        if len(self._data) < HEADER_BYTES:
            return None
        end = HEADER_BYTES + payload_size(bytes(self._data[:HEADER_BYTES]))
        if len(self._data) < end:
            return None
        payload = bytes(self._data[HEADER_BYTES:end])
        del self._data[:end]
        return payload
