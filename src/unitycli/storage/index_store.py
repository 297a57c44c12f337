"""Holds the index: one SQLite file, which is only a cache.

SQLite has no checksums, so a seal beside the file says how our last commit left it. A file that anything else has
written, copied or cut short no longer fits its seal, and is started afresh. Where the file cannot be written, the
index is kept in memory. Only the holder of the project's lock uses it.
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from unitycli.errors import EditorBusy, ToolError
from unitycli.storage import disk
from unitycli.storage.layout import STATE, Layout
from unitycli.version import VERSION

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")

FILE = f"{STATE}/index/index.sqlite"
_SEAL = f"{STATE}/index/seal"
_PACKED_FILES_OF_0_4 = ("files", "classes", "references")
_MOST_REMEMBERED, _KEPT_TEXTS = 100_000, 5000
_SCHEMA = """
CREATE TABLE settings(name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE remembered(id INTEGER PRIMARY KEY, key TEXT UNIQUE, value BLOB);

CREATE TABLE folders(path TEXT PRIMARY KEY, stamp INT, unread INT) WITHOUT ROWID;
CREATE TABLE names(folder TEXT PRIMARY KEY, names BLOB);
CREATE TABLE paths(key TEXT, path TEXT, PRIMARY KEY(key, path)) WITHOUT ROWID;

CREATE TABLE surveyed(folder TEXT PRIMARY KEY, fingerprint INT, files INT, unpaired TEXT, marks BLOB);
CREATE TABLE outside(path TEXT PRIMARY KEY, mark INT) WITHOUT ROWID;
CREATE TABLE changes(need INTEGER PRIMARY KEY, revision INT);
CREATE TABLE results(
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, derivation TEXT, stale INT, size INT, value BLOB,
    UNIQUE(path, derivation));
CREATE INDEX results_by_state ON results(derivation, stale);
CREATE TABLE needs(result INT, need INT, PRIMARY KEY(result, need)) WITHOUT ROWID;
CREATE INDEX needs_by_need ON needs(need);
CREATE TABLE keys(result INT, topic TEXT, key TEXT, PRIMARY KEY(result, topic, key)) WITHOUT ROWID;
CREATE INDEX keys_by_key ON keys(topic, key);
CREATE TABLE bundles(need INT, bundle INT, PRIMARY KEY(need, bundle)) WITHOUT ROWID;
CREATE TRIGGER forget AFTER DELETE ON results BEGIN
    DELETE FROM needs WHERE result = old.id; DELETE FROM keys WHERE result = old.id;
END;
"""


class IndexCall:
    """What the current call has done with the index."""

    def __init__(self) -> None:
        self.is_surveyed = False
        self.completed: set[str] = set()  # the derivations that have all their results for the files on disk
        self.rehearsed: dict[str, object] = {}  # the pending writes that lie over the stored index, by place


class IndexStore:
    """Runs SQL on the index. A call's statements are one transaction, which `end_call` commits."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._connection: sqlite3.Connection | None = None
        self._is_in_memory = self._avoids_file = self._is_open = False
        self._seal = b""
        self._changes = 0
        self._settled: disk.Stamp | None = None  # of the file, when it last fitted its seal
        self._is_verified = False
        self._texts: dict[str, str] = {}
        # During a rehearsal, the statements that are to outlast it.
        self._lasting: list[tuple[str, Sequence[Any]]] | None = None
        self.call = IndexCall()
        # Grows when the index is no longer as this process left it, so that what it keeps in memory is void.
        self.generation = 0

    def verify(self) -> None:
        """Brings `generation` up to date. For a call that then answers from memory, it costs one `stat`."""
        if self._is_open or self._is_verified:
            return
        with suppress(OSError):
            stamp = disk.stamp(self._layout.absolute(FILE))
            self._is_verified = stamp is not None and stamp == self._settled
            self._settled = stamp if stamp and stamp.is_settled() else None
        if not self._is_verified:
            self._begin()

    def _begin(self) -> "sqlite3.Connection":
        """Starts the call's transaction, unless it has started."""
        if not self._is_open:
            import sqlite3

            believed = self.generation if self._is_verified else None
            try:
                if not self._avoids_file:
                    self._begin_on_file()
            except (OSError, ToolError, UnicodeError, sqlite3.Error):
                if not self._is_in_memory:
                    self._void()
            if not self._is_open:
                self._connection = self._connection or _connect(":memory:", is_new=True)
                self._connection.execute("BEGIN")
                self._is_in_memory = self._is_open = True
            if believed not in (None, self.generation):
                raise EditorBusy("Another program changed the index while the call ran.")
        assert self._connection
        return self._connection

    def _begin_on_file(self) -> None:
        path, seal = self._layout.absolute(FILE), disk.head(self._layout.absolute(_SEAL), 256)
        is_sealed = seal.startswith(self._state())
        if self._connection is None or self._is_in_memory or not is_sealed or seal != self._seal:
            folder = self._layout.state_folder("index")
            if not is_sealed or disk.is_link(path):
                is_sealed = False
                for name in (os.path.basename(path), *_PACKED_FILES_OF_0_4):
                    disk.remove(os.path.join(folder, name))
            connection = _connect(path, is_new=not is_sealed)
            connection.execute("BEGIN IMMEDIATE")
            if self._is_in_memory or not is_sealed or seal != self._seal:
                self._void()
            self._connection, self._seal = connection, seal
            self._changes = 0 if is_sealed else -1
            self._is_open = True
            if is_sealed and _is_from_before_boot(self._layout.absolute(_SEAL)):
                self._check_after_boot(connection)
        else:
            self._connection.execute("BEGIN IMMEDIATE")
            self._is_open = True

    def _check_after_boot(self, connection: "sqlite3.Connection") -> None:
        """No commit waits for the disk, so a power cut may have left half of one."""
        disk.remove(self._layout.absolute(_SEAL))
        self._changes = -1
        if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            self._void()
            self._begin_on_file()

    def _state(self) -> bytes:
        """Describes the file as it is now, with the program and the folder that it is for."""
        root = disk.stamp(self._layout.root)
        facts = (VERSION, self._layout.root, root and root.inode, disk.stamp(self._layout.absolute(FILE)))
        return disk.digest(ascii(facts).encode(), _SCHEMA.encode()).encode()

    def _void(self) -> None:
        self.close()
        self._is_in_memory, self._seal, self._settled = False, b"", None
        self.generation += 1

    def _fail(self) -> EditorBusy:
        """Gives up the file. The error makes the dispatcher run the call again."""
        with suppress(OSError, ToolError):
            disk.remove(os.path.join(self._layout.state_folder("index"), os.path.basename(_SEAL)))
        self._void()
        self._avoids_file = True
        return EditorBusy("The index could not be read or written, and is being rebuilt.")

    def read(self, statement: str, *values: object) -> list[Any]:
        """Returns the rows of a query."""
        connection = self._begin()
        try:
            return connection.execute(statement, values).fetchall()
        except UnicodeEncodeError:
            return []  # No such text is stored.
        except connection.DatabaseError as error:
            raise self._fail() from error

    def write(self, statement: str, rows: Iterable[Sequence[object]] = ((),), *, lasting: bool = True) -> None:
        """Runs a statement for each row. Unless it is `lasting`, a rehearsal takes it back."""
        connection = self._begin()
        if lasting and self._lasting is not None:
            rows = list(rows)
            self._lasting.append((statement, rows))
        try:
            connection.executemany(statement, rows)
        except connection.DatabaseError as error:
            raise self._fail() from error

    def setting(self, name: str) -> Any:
        """Returns a single stored value, or None."""
        rows = self.read("SELECT value FROM settings WHERE name = ?", name)
        return rows[0][0] if rows else None

    def set(self, name: str, value: object, *, lasting: bool = True) -> None:
        self.write("REPLACE INTO settings VALUES (?, ?)", [(name, value)], lasting=lasting)

    def remembered(self, key: str, kind: type[T], compute: Callable[[], T]) -> T:
        """Returns what `compute` gave for this key, which must cover all that it depends on, in any process."""
        for (stored,) in self.read("SELECT value FROM remembered WHERE key = ?", key):
            with suppress(msgspec.DecodeError):
                return msgspec.msgpack.decode(stored, type=kind)
        value = compute()
        with suppress(OverflowError, UnicodeEncodeError):
            self.write("REPLACE INTO remembered(key, value) VALUES (?, ?)", [(key, msgspec.msgpack.encode(value))])
            self.write("DELETE FROM remembered WHERE id < (SELECT max(id) FROM remembered) - ?", [(_MOST_REMEMBERED,)])
        return value

    def remembered_text(self, key: str, compute: Callable[[], str]) -> str:
        """Like `remembered`, for a short text that calls need so often that it also stays in memory."""
        if key not in self._texts:
            if len(self._texts) >= _KEPT_TEXTS:
                self._texts.clear()
            self._texts[key] = self.remembered(key, str, compute)
        return self._texts[key]

    def rehearse(self) -> None:
        """From now on, statements that are not `lasting` hold only until `end_rehearsal`, or the call's end."""
        if self._lasting is None:
            self.read("SAVEPOINT rehearsal")
            self._lasting = []

    def end_rehearsal(self) -> None:
        if self._lasting is not None:
            lasting, self._lasting = self._lasting, None
            self.call.rehearsed = {}
            self.read("ROLLBACK TO rehearsal")
            self.read("RELEASE rehearsal")
            for statement, rows in lasting:
                self.write(statement, rows)

    def forget_call(self) -> None:
        """Drops what the call believes about the disk, which it has written to."""
        self.end_rehearsal()
        self.call = IndexCall()

    def end_call(self) -> None:
        """Commits. A failure only loses the index."""
        self._is_verified = False
        if not self._is_open:
            return
        assert self._connection
        with suppress(EditorBusy):
            self.forget_call()
            self.read("COMMIT")
            self._is_open = False
            if not self._is_in_memory:
                if self._changes != self._connection.total_changes:
                    self._changes = self._connection.total_changes
                    self._write_seal()
                if sys.platform == "win32":  # An open file would keep the user from deleting Library.
                    self.close()

    def _write_seal(self) -> None:
        path = self._layout.absolute(_SEAL)
        # The random part tells apart two commits within one tick of the file system's clock.
        self._seal = self._state() + os.urandom(8).hex().encode()
        try:
            disk.remove(path)
            disk.create(path, self._seal, durable=False)
        except OSError as error:
            raise self._fail() from error

    def snapshot(self) -> bytes | None:
        """Returns a copy of the index for `adopt` in another process; None if this SQLite is too old to make one."""
        connection = self._begin()
        return connection.serialize() if hasattr(connection, "serialize") else None

    def adopt(self, snapshot: bytes) -> None:
        """Works on a copy in memory from now on."""
        self._void()
        self._connection = _connect(":memory:", is_new=False)
        self._connection.deserialize(snapshot)
        self._is_in_memory = self._avoids_file = True

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_open, self._lasting = None, False, None
        self.call = IndexCall()


def _connect(path: str, *, is_new: bool) -> "sqlite3.Connection":
    import sqlite3

    connection = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    # A process that dies within a commit leaves a file that does not fit its seal, so no journal file is needed.
    setup = "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY;"
    connection.executescript(f"{setup} BEGIN; {_SCHEMA} COMMIT;" if is_new else setup)
    return connection


def _is_from_before_boot(path: str) -> bool:
    stamp = disk.stamp(path)
    return stamp is not None and stamp.modified < time.time_ns() - time.monotonic_ns()
