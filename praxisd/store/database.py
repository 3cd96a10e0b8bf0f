"""The SQLite file: opening, migrating, writing, and going on when it cannot be written."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from praxisd.errors import StateError
from praxisd.files import locked
from praxisd.places import Places

T = TypeVar("T")

_MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED


def _is_unwritable(error: Exception) -> bool:
    return isinstance(error, OSError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNWRITABLE


class Database:
    """One connection, shared by the threads of a process.

    Any process may write, under SQLite's lock. One that cannot works on a copy in memory, so
    that its answers are the same and only their record is lost.
    """

    def __init__(self, places: Places) -> None:
        self.path = places.state / "praxisd.db"
        self.unwritable = ""  # why this process is working in memory
        self._places = places
        self._damaged = places.state / "damaged"
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            return self._connect().execute(sql, parameters).fetchall()

    def write(self, work: Callable[[sqlite3.Connection], T], *, required: bool = False) -> T:
        """Run `work` in one transaction.

        What is `required` reaches the disk before this returns, or is a StateError.
        """
        with self._lock:
            connection = self._connect()
            if not self.unwritable:
                try:
                    return _transact(connection, work, durable=required)
                except sqlite3.Error as error:
                    if not _is_unwritable(error):
                        raise
                    connection.close()
                    connection = self._connection = self._copy_to_memory(error)
            if required:
                self.require_writable()
            return _transact(connection, work, durable=False)

    def is_volatile(self) -> bool:
        with self._lock:
            self._connect()
            return bool(self.unwritable)

    def require_writable(self) -> None:
        if self.is_volatile():
            raise StateError(
                f"nothing was changed, because {self.path.parent} cannot be written "
                f"({self.unwritable}). In a sandbox, use the `praxisctl mcp` tools or run this "
                "outside it; otherwise free some space"
            )

    def return_to_disk(self) -> None:
        """Stop working in memory, if the file can be written again."""
        with self._lock, suppress(OSError, sqlite3.Error):
            if self.unwritable:
                with closing(self._open()) as probe:
                    (version,) = probe.execute("PRAGMA user_version").fetchone()
                    probe.execute(f"PRAGMA user_version = {version}")
                self.close()

    def set_aside(self) -> None:
        """Keep a damaged file under another name, so that a new one can begin."""
        with self._lock, locked(self.path.with_suffix(".db.lock")):
            self.close()
            # Another process may have dealt with it already.
            with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(self.path)) as check:
                if check.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                    return
            self._damaged.mkdir(exist_ok=True)
            name = f"{time.time_ns()}.db"
            for suffix in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").rename(self._damaged / (name + suffix))

    def damaged_files(self) -> list[Path]:
        folder = self._damaged
        return sorted(folder.glob("*.db")) if os.path.isdir(folder) else []

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self.unwritable = None, ""

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            try:
                self._connection = self._open()
            except (OSError, sqlite3.Error) as error:
                if not _is_unwritable(error):
                    raise
                self._connection = self._copy_to_memory(error)
        return self._connection

    def _open(self) -> sqlite3.Connection:
        self._places.prepare_state()
        # SQLite does not wait for a rival that is switching a new file to WAL.
        with locked(self.path.with_suffix(".db.lock")):
            connection = _connection_to(self.path.as_uri())
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute("PRAGMA synchronous = NORMAL")
                self._migrate(connection)
            except BaseException:
                connection.close()
                raise
        return connection

    def _copy_to_memory(self, cause: Exception) -> sqlite3.Connection:
        memory = _connection_to(":memory:")
        # Where a reader may not create the WAL's index, there is no writer, and no WAL to miss.
        for mode in ("mode=ro", "immutable=1"):
            with (
                suppress(sqlite3.DatabaseError),
                closing(_connection_to(f"{self.path.as_uri()}?{mode}")) as stored,
            ):
                stored.execute("PRAGMA user_version")
                stored.backup(memory)
                break
        self._migrate(memory)
        self.unwritable = getattr(cause, "strerror", None) or str(cause)
        return memory

    def _migrate(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        scripts = {int(script.name.partition("_")[0]): script for script in _MIGRATIONS}
        if version > max(scripts):
            raise StateError(f"{self.path} was written by a newer praxisd; upgrade this one")
        for number, script in scripts.items():
            if number > version:
                sql = script.read_text(encoding="utf-8")
                connection.executescript(f"BEGIN; {sql} PRAGMA user_version = {number}; COMMIT;")


def _connection_to(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False
    )
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def _transact(
    connection: sqlite3.Connection, work: Callable[[sqlite3.Connection], T], *, durable: bool
) -> T:
    if durable:
        connection.execute("PRAGMA synchronous = FULL")
    try:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            return work(connection)
    finally:
        if durable:
            connection.execute("PRAGMA synchronous = NORMAL")
