"""The messages that the Unity package sends."""

from typing import Any, Literal

from msgspec import Struct

# Changes only when a bridge and a package of different versions can no longer talk at all.
LINK_VERSION = 1


class EditorState(Struct, frozen=True, rename="camel"):
    """What the Editor is doing. It is sent in the hello, and again whenever it changes."""

    is_compiling: bool = False
    is_updating: bool = False
    is_playing: bool = False
    is_paused: bool = False
    compilation_failed: bool = False
    is_busy: bool = False  # compiling, importing or changing mode: it declines ordinary turns


class Identity(Struct, frozen=True, rename="camel"):
    """Which Editor, and which of its script domains, is at the other end."""

    pid: int
    session: str  # the same for as long as the Editor's process lives
    domain: int  # one more after each reload
    unity_version: str
    is_batch_mode: bool


class Versions(Struct, frozen=True, rename="camel"):
    """The part of a hello that every version of the package sends alike."""

    link_version: int
    package_version: str


class Introduction(Struct, frozen=True):
    identity: Identity
    state: EditorState


class Hello(Versions, frozen=True):
    """The first message on each of the two connections, which share the name in `connection`."""

    connection: str
    channel: Literal["requests", "replies"]
    editor: Introduction


class PrimitiveFailure(Struct, frozen=True):
    code: str
    message: str
    details: Any = None


class PackageMessage(Struct, frozen=True):
    """The reply to request number `seq`, or an event."""

    seq: int = 0
    result: Any = None
    error: PrimitiveFailure | None = None
    event: str = ""
    data: Any = None
