"""When hooks fired, and which of two hooks for one event came first."""

from sqlite3 import Connection

from praxisd.store.database import Database

# How stale a firing may be, so that most hooks write nothing.
_FIRING_SECONDS = 60
_SAME_EVENT_SECONDS = 10


class HookStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def fired(self, host: str, event: str, time: float) -> None:
        sql = "SELECT 1 FROM hook_firings WHERE host = ? AND event = ? AND abs(time - ?) < ?"
        if not self._database.rows(sql, (host, event, time, _FIRING_SECONDS)):
            sql = "INSERT OR REPLACE INTO hook_firings VALUES (?, ?, ?)"
            self._database.write(lambda db: db.execute(sql, (host, event, time)))

    def firings(self, host: str) -> dict[str, float]:
        sql = "SELECT event, time FROM hook_firings WHERE host = ?"
        return dict(self._database.rows(sql, (host,)))

    def reset_context(self, session: str, time: float) -> None:
        """Forget what a session was told, unless another hook has just done so for this event."""

        def work(db: Connection) -> None:
            sql = "DELETE FROM context_resets WHERE abs(time - ?) > ?"
            db.execute(sql, (time, _SAME_EVENT_SECONDS))
            sql = "INSERT OR IGNORE INTO context_resets VALUES (?, ?)"
            if db.execute(sql, (session, time)).rowcount:
                db.execute("DELETE FROM contexts WHERE session = ?", (session,))

        self._database.write(work)

    def moved_on(self, session: str) -> None:
        """The session's next reset is a new one, however soon it comes."""
        if self._database.rows("SELECT 1 FROM context_resets WHERE session = ?", (session,)):
            sql = "DELETE FROM context_resets WHERE session = ?"
            self._database.write(lambda db: db.execute(sql, (session,)))
