"""What is remembered about intent queues, which other programs may rewrite at will."""

from praxisd.store.database import Database


class QueueStore:
    def __init__(self, database: Database, journal: str) -> None:
        self._database = database
        self._journal = journal

    def named(self) -> str | None:
        sql = "SELECT path FROM named_queues WHERE journal = ?"
        return next((path for (path,) in self._database.rows(sql, (self._journal,))), None)

    def name(self, path: str) -> None:
        sql = "INSERT OR REPLACE INTO named_queues VALUES (?, ?)"
        self._database.write(lambda db: db.execute(sql, (self._journal, path)))

    def queued_questions(self) -> set[tuple[str, str]]:
        sql = "SELECT entry, untouched_since FROM queued_questions WHERE journal = ?"
        return set(self._database.rows(sql, (self._journal,)))

    def note_question(self, entry: str, untouched_since: str) -> None:
        sql = "INSERT OR REPLACE INTO queued_questions VALUES (?, ?, ?)"
        self._database.write(lambda db: db.execute(sql, (self._journal, entry, untouched_since)))
