"""Events, and the changes to entries that `watch` shows beside them."""

import os
from collections.abc import Collection, Mapping, Sequence
from sqlite3 import Connection
from typing import Literal, NamedTuple, TypeAlias

from praxisd.store.database import Database

Identity: TypeAlias = tuple[str, str]  # a condition's source and key

_KEEP_SECONDS = 30 * 24 * 3600
EVENT_COLUMNS = "number, id, type, time, events.message, source, key"


class Condition(NamedTuple):
    """An alert, with what the daemon needs to follow it."""

    type: str
    key: str
    message: str
    source: str
    scope: str  # what must be readable to know whether it is still true
    silent: bool = False  # true, but implied by a worse one
    intent: bytes | None = None  # the queue's record, as JSON


class Event(NamedTuple):
    number: int
    id: str
    type: str
    time: float
    message: str
    source: str
    key: str

    @property
    def identity(self) -> Identity:
        return self.source, self.key


class EntryChange(NamedTuple):
    number: int
    time: float
    journal: str
    entry: str
    change: str
    path: str
    title: str


class EventStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        conditions: Mapping[Identity, Condition],
        unknown: Collection[str],
        receivers: Mapping[str, Sequence[str]],
        time: float,
    ) -> None:
        """Fire what has become true, and end what no longer is, in one transaction.

        Events of an `unknown` scope or source stay as they are. `receivers` are listed by source.
        """

        def work(db: Connection) -> None:
            rows = db.execute("SELECT source, key, number, scope FROM events WHERE ended IS NULL")
            standing = {(source, key): (number, scope) for source, key, number, scope in rows}
            for identity, (number, scope) in standing.items():
                if not (identity in conditions or scope in unknown or identity[0] in unknown):
                    db.execute("UPDATE events SET ended = ? WHERE number = ?", (time, number))
                    db.execute("DELETE FROM outbox WHERE event = ?", (number,))
            for identity, new in conditions.items():
                if identity not in standing:
                    _fire(db, new, () if new.silent else receivers[new.source], time)
            db.execute("DELETE FROM events WHERE ended < ?", (time - _KEEP_SECONDS,))

        self._database.write(work)

    def ended_after_firing(self, kind: str, since: float) -> set[Identity]:
        sql = "SELECT source, key FROM events WHERE ended >= ?1 AND time >= ?1 AND type = ?2"
        return set(self._database.rows(sql, (since, kind)))

    def last_before(self, time: float, table: Literal["events", "versions"]) -> int:
        sql = f"SELECT number FROM {table} WHERE time < ? ORDER BY number DESC LIMIT 1"
        return next((number for (number,) in self._database.rows(sql, (time,))), 0)

    def after(self, number: int, *, standing: bool = False) -> list[Event]:
        sql = f"""SELECT {EVENT_COLUMNS} FROM events
                  WHERE number > ? AND NOT silent AND (ended IS NULL OR NOT ?) ORDER BY number"""
        return [Event(*row) for row in self._database.rows(sql, (number, standing))]

    def changes_after(self, number: int) -> list[EntryChange]:
        sql = """SELECT number, time, journal, entry, change, path, title FROM versions
                 WHERE number > ? ORDER BY number"""
        return [EntryChange(*row) for row in self._database.rows(sql, (number,))]


def new_id() -> str:
    return os.urandom(12).hex()


def _fire(db: Connection, new: Condition, receivers: Sequence[str], time: float) -> None:
    number = db.execute(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (new_id(), new.type, time, new.message, new.source, new.key, new.scope, new.silent),
    ).lastrowid
    db.executemany("INSERT INTO outbox VALUES (?, ?, NULL)", ((number, r) for r in receivers))
