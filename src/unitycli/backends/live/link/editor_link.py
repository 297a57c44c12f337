"""The bridge's end of the link to the Unity package, which outlives the Editor's reloads and the Editor itself."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from unitycli.backends.live.link.connection import Disconnected, EditorConnection
from unitycli.backends.live.link.package_messages import EditorState, Identity, PackageMessage
from unitycli.backends.live.link.states import TRANSITIONS, LinkEvent, LinkState
from unitycli.backends.live.link.turn import Turn
from unitycli.backends.live.process.installed_package import installed_version
from unitycli.backends.live.process.package_presence import announced_pid
from unitycli.errors import EditorBusy, ToolError, editor_required
from unitycli.port import Call, Effect
from unitycli.port.unity import editor_lost
from unitycli.protocol.location import STATE_FOLDER
from unitycli.storage.layout import Layout
from unitycli.storage.outcome import Receipt
from unitycli.storage.outcome_store import OutcomeStore
from unitycli.version import VERSION

# Seconds.
QUIET_LIMIT = 20.0  # the Editor rolls a turn back after hearing nothing for this long
PATIENCE = 1.0  # how long one attempt waits for the main thread
USUAL_RELOAD = 30.0  # after this long without the Editor, look whether the project still has the package
LONGEST_RELOAD = 600.0
HEARTBEAT_WAIT = 0.75


class EditorLink:
    """Knows whether an Editor is there, and gives out turns on its main thread, one at a time.

    Any thread may use it but the event loop's, which only calls `attach`, `receive` and `detach`.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.state = LinkState.WAITING
        self.editor_state = EditorState()
        self.identity: Identity | None = None  # of the Editor that was last connected
        self.package_version: str | None = None
        self.refusal: str | None = None  # why the Editor's package cannot talk to this bridge
        self._folder = root / STATE_FOLDER
        self._outcomes = OutcomeStore(Layout(str(root)))
        self._connection: EditorConnection | None = None
        self._detached_at = time.monotonic()
        self._last_present = -math.inf
        self._turn_lock = threading.Lock()
        self._changed = threading.Condition()
        self._subscribers: defaultdict[str, list[Callable[[Any], None]]] = defaultdict(list)

    @property
    def connected(self) -> bool:
        return self.state is LinkState.CONNECTED

    def present(self) -> bool:
        """Tells whether calls belong to an Editor: one is connected, reloading or about to find a new bridge."""
        present = self.connected or self._expected()
        if present:
            self._last_present = time.monotonic()
        return present

    def check_not_lost(self, call: Call) -> None:
        """Fails a call that arrived while an Editor was present, so that it does not fall through to the files."""
        if call.received < self._last_present:
            raise editor_lost(started=False)

    def begin(self, call: Call, *, while_busy: bool = False, quiet_limit: float = QUIET_LIMIT) -> Turn:
        """Takes a turn on the main thread, or raises `EditorBusy`, in which case nothing can still run."""
        connection = self._connection
        if connection is None and not self.present():
            if self.state is LinkState.WAITING:
                raise editor_required("This call")
            raise editor_lost(started=False)
        if connection is None:
            raise EditorBusy("The Editor is reloading its scripts.")
        if self.editor_state.is_busy and not while_busy:
            raise EditorBusy("The Editor is compiling, importing or changing Play Mode.")
        if not self._turn_lock.acquire(timeout=PATIENCE):
            raise EditorBusy("The Editor is running another call.")
        writes = call.effect.writes and not call.dry_run
        terms = {"name": call.label, "requestId": call.request_id, "writes": writes, "whileBusy": while_busy}
        if call.batch_id and call.effect is not Effect.IRREVERSIBLE:
            # The commands of a batch share an index of names, which the user's own code would not keep up to date.
            terms["batch"] = call.batch_id
        try:
            connection.ask("begin", terms | {"quietMs": round(quiet_limit * 1000)}, PATIENCE)
        except TimeoutError:
            connection.tell("rollback")
            self._turn_lock.release()
            raise EditorBusy("The Editor's main thread is not responding. Is a dialog open?") from None
        except (Disconnected, ToolError):
            self._turn_lock.release()
            raise EditorBusy("The Editor is compiling or reloading its scripts.") from None
        return Turn(connection, call, self._outcomes, self._turn_lock.release)

    def turn(
        self, name: str, *, request_id: str = "", writes: bool = False, while_busy: bool = False, timeout: float = 30
    ) -> Turn:
        """Takes a turn as `begin` does, but waits through compiles and reloads for up to `timeout` seconds."""
        call = Call(request_id=request_id, label=name, effect=Effect.OBJECTS if writes else Effect.READ)
        deadline = time.monotonic() + timeout
        while True:
            try:
                return self.begin(call, while_busy=while_busy)
            except EditorBusy as busy:
                if time.monotonic() >= deadline:
                    raise ToolError("tool_timeout", f"{busy} The call did not start.", {"started": False}) from None
                self.wait_for(lambda: self.connected and not self.editor_state.is_busy, 0.1)

    def has_receipt(self, receipt: Receipt) -> bool | None:
        """Tells whether a commit took effect, or gives None if its Editor is gone. May raise `EditorBusy`."""
        if not self.present():
            return None
        with self.begin(Call(request_id="", label="outcome", effect=Effect.READ), while_busy=True) as turn:
            if turn.identity.session != receipt.session:
                return None
            return bool(turn.call("commits.has", receipt=receipt.token))

    def status(self) -> dict[str, Any] | None:
        """Gives the fields of `editor.status` within a second, whatever the Editor does, or None without one."""
        heartbeat = self._heartbeat()
        if not self.present():
            return None
        state, identity = self.editor_state, self.identity
        status: dict[str, Any] = {
            "state": self._status_word(heartbeat),
            "isPlaying": state.is_playing,
            "isCompiling": state.is_compiling,
            "isUpdating": state.is_updating,
            "isPaused": state.is_paused,
            "compilationFailed": state.compilation_failed,
            "isBatchMode": bool(identity and identity.is_batch_mode),
        }
        if identity:
            status |= {"unityVersion": identity.unity_version, "pid": identity.pid}
            status["packageVersion"] = self.package_version
        if heartbeat and "stalledMs" in heartbeat:
            status["stalledMs"] = heartbeat["stalledMs"]
        if heartbeat and status["state"] == "stalled":
            if "running" in heartbeat:
                status["hint"] = f"The Editor's main thread is still at work on '{heartbeat['running']}'."
            else:
                status["hint"] = "The Editor's main thread is not responding. Look for a dialog or a progress bar."
        if mismatch := self.version_mismatch():
            status["warning"] = mismatch
        return status

    def version_mismatch(self) -> str | None:
        """Gives a message with the remedy if the package and unitycli have different versions."""
        if self.package_version in (None, VERSION):
            return None
        return (
            f"The project's Unity package is version {self.package_version}, but unitycli is {VERSION}. "
            "Run `unitycli install` to make them match, or upgrade unitycli if it is the older."
        )

    def wait_for(self, predicate: Callable[[], object], timeout: float) -> bool:
        """Waits until `predicate` holds, testing it after each event and each change of connection."""
        with self._changed:
            return bool(self._changed.wait_for(predicate, timeout))

    def subscribe(self, event: str, callback: Callable[[Any], None]) -> None:
        """Has `callback` called with the data of each such event. It runs on the event loop, so it must not block.

        Besides what the package sends there are `connected` and `disconnected`, whose data is the `Identity`.
        """
        self._subscribers[event].append(callback)

    def attach(self, connection: EditorConnection) -> None:
        """Makes this the Editor's connection, in place of any earlier one."""
        if self._connection:
            self.detach(self._connection)
        self.identity, self.editor_state = connection.identity, connection.hello.editor.state
        self._connection = connection
        self._advance(LinkEvent.DIAL_IN)
        self._announce("connected", connection.identity)

    def receive(self, connection: EditorConnection, message: PackageMessage) -> None:
        """Handles a reply or an event. Events from a connection that has been replaced are dropped."""
        if message.seq:
            connection.deliver(message)
        elif message.event == "goodbye":
            connection.goodbye = message.data
        elif connection is self._connection:
            if message.event == "state":
                self.editor_state = msgspec.convert(message.data, EditorState)
            self._announce(message.event, message.data)

    def detach(self, connection: EditorConnection) -> None:
        """Closes a connection that has ended or been replaced."""
        if connection is self._connection:
            self._detached_at = self._last_present = time.monotonic()
            self._advance(LinkEvent.QUIT if connection.goodbye == "quit" else LinkEvent.HANG_UP)
            self._connection = None
            self._announce("disconnected", connection.identity)
        connection.close()

    def _advance(self, event: LinkEvent) -> None:
        self.state = TRANSITIONS[self.state][event]

    def _expected(self) -> bool:
        """Tells whether an Editor that is not connected is likely to dial in."""
        if self.refusal or self.state is LinkState.CLOSED:
            return False
        away = time.monotonic() - self._detached_at
        if away > LONGEST_RELOAD or announced_pid(self._folder) is None:
            return False
        return away < USUAL_RELOAD or installed_version(self.root) is not None

    def _announce(self, event: str, data: Any) -> None:
        for callback in self._subscribers.get(event, ()):
            callback(data)
        with self._changed:
            self._changed.notify_all()

    def _heartbeat(self) -> dict[str, Any] | None:
        connection = self._connection
        if connection is None:
            return None
        try:
            heartbeat: dict[str, Any] | None = connection.ask("heartbeat", timeout=HEARTBEAT_WAIT)
        except Disconnected:
            return None
        except TimeoutError:
            return {"stalledMs": round(HEARTBEAT_WAIT * 1000)}
        return heartbeat

    def _status_word(self, heartbeat: dict[str, Any] | None) -> str:
        if heartbeat is None:
            return "reloading"
        if self.editor_state.is_compiling and self.editor_state.is_busy:
            return "compiling"
        if self.editor_state.is_updating:
            return "importing"
        if "stalledMs" in heartbeat:
            return "stalled"
        return "playing" if self.editor_state.is_playing else "ready"
