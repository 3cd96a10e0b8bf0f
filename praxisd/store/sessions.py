"""Sessions, their baselines and what each has been told, in the database."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct, json

from praxisd.journal.ledger import Flow
from praxisd.store.database import Database

MANUAL = "manual"  # the host of a session that `pulse` began by hand
_KEEP_SECONDS = 400 * 24 * 3600


class Tally(Struct, frozen=True):
    """A journal at one moment, as much as a review needs."""

    counts: dict[str, int]  # "thoughts.active"
    digests: dict[str, str]  # by path
    flow: Flow


class Review(Struct, frozen=True):
    changed: list[str]
    deltas: dict[str, int]
    graduations: int
    dissolutions: int
    moved: bool


class Session(NamedTuple):
    id: str
    host: str
    directory: str
    transcript: str
    started: float
    last_seen: float
    ended: float | None


class SessionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, session: str) -> Session | None:
        rows = self._database.rows("SELECT * FROM sessions WHERE id = ?", (session,))
        return Session(*rows[0]) if rows else None

    def idle(self, since: float) -> list[Session]:
        sql = "SELECT * FROM sessions WHERE ended IS NULL AND last_seen < ? ORDER BY last_seen"
        return [Session(*row) for row in self._database.rows(sql, (since,))]

    def open(self, journal: str) -> list[Session]:
        """The most recently active first."""
        rows = self._database.rows(
            """SELECT sessions.* FROM sessions CROSS JOIN baselines ON id = session
               WHERE ended IS NULL AND journal = ? ORDER BY last_seen DESC""",
            (journal,),
        )
        return [Session(*row) for row in rows]

    def latest(self, journal: str, count: int) -> list[tuple[Session, Review | None]]:
        """Newest first. A session that is still open has no review."""
        rows = self._database.rows(
            """SELECT sessions.*, review FROM baselines JOIN sessions ON id = session
               WHERE journal = ? ORDER BY started DESC, sessions.rowid DESC LIMIT ?""",
            (journal, count),
        )
        return [
            (Session(*row), json.decode(review, type=Review) if review and row[-1] else None)
            for *row, review in rows
        ]

    def journals(self, session: str) -> list[str]:
        sql = "SELECT journal FROM baselines WHERE session = ?"
        return [journal for (journal,) in self._database.rows(sql, (session,))]

    def baseline(self, session: str, journal: str) -> Tally:
        sql = "SELECT tally FROM baselines WHERE session = ? AND journal = ?"
        return json.decode(self._database.rows(sql, (session, journal))[0][0], type=Tally)

    def touch(self, session: Session, baselines: dict[str, Tally]) -> None:
        """Open or reopen a session. A baseline that it has already stays."""

        def work(db: Connection) -> None:
            db.execute(
                """INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id)
                   DO UPDATE SET directory = ?3, transcript = ?4, last_seen = ?6, ended = ?7""",
                session,
            )
            db.executemany(
                "INSERT OR IGNORE INTO baselines VALUES (?, ?, ?, NULL)",
                ((session.id, root, json.encode(t).decode()) for root, t in baselines.items()),
            )

        self._database.write(work)

    def end(self, session: str, time: float, reviews: dict[str, Review], still: set[str]) -> None:
        """`still` are the journals whose frozen count this session adds to, if it has not yet."""

        def work(db: Connection) -> None:
            sql = "UPDATE sessions SET ended = ? WHERE id = ? AND ended IS NULL"
            if not db.execute(sql, (time, session)).rowcount:
                return
            db.executemany(
                """UPDATE journals SET frozen_sessions = frozen_sessions + 1 WHERE root IN
                   (SELECT journal FROM baselines
                    WHERE session = ? AND journal = ? AND review IS NULL)""",
                ((session, root) for root in still),
            )
            db.executemany(
                "UPDATE baselines SET review = ? WHERE session = ? AND journal = ?",
                ((json.encode(r).decode(), session, root) for root, r in reviews.items()),
            )
            db.execute("DELETE FROM sessions WHERE ended < ?", (time - _KEEP_SECONDS,))

        self._database.write(work)

    def told_digest(self, session: str, agent: str) -> str | None:
        """None if this context has had no pulse."""
        sql = "SELECT digest FROM contexts WHERE session = ? AND agent = ?"
        return next((digest for (digest,) in self._database.rows(sql, (session, agent))), None)

    def told(self, session: str, agent: str) -> set[str] | None:
        sql = "SELECT told FROM contexts WHERE session = ? AND agent = ?"
        rows = self._database.rows(sql, (session, agent))
        return json.decode(rows[0][0], type=set[str]) if rows else None

    def record_told(
        self, session: str, agent: str, digest: str, told: list[str], once: list[str], time: float
    ) -> None:
        def work(db: Connection) -> None:
            context = (session, agent, digest, json.encode(told).decode())
            db.execute("INSERT OR REPLACE INTO contexts VALUES (?, ?, ?, ?)", context)
            db.executemany(
                "INSERT OR IGNORE INTO mentions VALUES (?, ?)", ((k, time) for k in once)
            )

        self._database.write(work)

    def forget_context(self, session: str) -> None:
        sql = "DELETE FROM contexts WHERE session = ?"
        self._database.write(lambda db: db.execute(sql, (session,)))

    def mentioned(self, keys: Iterable[str]) -> set[str]:
        sql = "SELECT key FROM mentions WHERE key IN (SELECT value FROM json_each(?))"
        return {key for (key,) in self._database.rows(sql, (json.encode(list(keys)).decode(),))}
