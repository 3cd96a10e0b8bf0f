"""What each receiver has still to get, and how the last attempt went."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from praxisd.store.database import Database
from praxisd.store.events import EVENT_COLUMNS, Event


class Backlog(NamedTuple):
    events: int
    oldest: float
    newest: float


class Health(NamedTuple):
    delivered: float | None = None
    error: str = ""
    not_before: float = 0
    halted: bool = False
    dropped: int = 0


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def backlogs(self) -> dict[str, Backlog]:
        rows = self._database.rows(
            """SELECT receiver, count(*), min(time), max(time)
               FROM outbox CROSS JOIN events ON number = event GROUP BY receiver"""
        )
        return {receiver: Backlog(*rest) for receiver, *rest in rows}

    def waiting(self, receiver: str) -> list[tuple[Event, str | None]]:
        """Oldest first, each with the id of the message that it was tried in."""
        rows = self._database.rows(
            f"""SELECT {EVENT_COLUMNS}, outbox.message FROM outbox CROSS JOIN events
                ON number = event WHERE receiver = ? ORDER BY event""",
            (receiver,),
        )
        return [(Event(*event), message) for *event, message in rows]

    def bundle(self, receiver: str, message: str, events: Iterable[Event]) -> None:
        sql = "UPDATE outbox SET message = ? WHERE receiver = ? AND event = ?"
        rows = [(message, receiver, event.number) for event in events]
        self._database.write(lambda db: db.executemany(sql, rows))

    def health(self, receiver: str) -> Health:
        rows = self._database.rows("SELECT * FROM receivers WHERE id = ?", (receiver,))
        return Health(*rows[0][1:]) if rows else Health()

    def report(self, receiver: str, health: Health, done: Iterable[Event] = ()) -> None:
        """Record an attempt. The events that are `done` are not tried again."""
        rows = [(receiver, event.number) for event in done]

        def work(db: Connection) -> None:
            db.execute(
                "INSERT OR REPLACE INTO receivers VALUES (?, ?, ?, ?, ?, ?)", (receiver, *health)
            )
            db.executemany("DELETE FROM outbox WHERE receiver = ? AND event = ?", rows)

        self._database.write(work)

    def forget(self, receivers: Collection[str]) -> None:
        def work(db: Connection) -> None:
            for receiver in receivers:
                db.execute("DELETE FROM outbox WHERE receiver = ?", (receiver,))
                db.execute("DELETE FROM receivers WHERE id = ?", (receiver,))

        self._database.write(work)
