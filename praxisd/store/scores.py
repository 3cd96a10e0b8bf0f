"""Each journal's reflection scores, and the history that signals are drawn from."""

from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import json, msgpack

from praxisd.journal.ledger import Change
from praxisd.journal.roles import RoleName
from praxisd.outcomes.stays import Step
from praxisd.reflection.score import Score
from praxisd.store.database import Database

_scores = msgpack.Decoder(Score)


class Scored(NamedTuple):
    entry: str
    role: RoleName
    digest: str
    time: float
    score: Score


class Changed(NamedTuple):
    number: int
    entry: str
    time: float
    change: Change


def streams_of(rows: Iterable[Scored]) -> defaultdict[RoleName, list[Scored]]:
    streams = defaultdict(list)
    for row in rows:
        streams[row.role].append(row)
    return streams


class Mark(NamedTuple):
    scored_to: int = 0
    alarmed: bool = False


class ScoreStore:
    def __init__(self, database: Database, root: str) -> None:
        self._database = database
        self._root = root

    def mark(self) -> Mark:
        sql = "SELECT scored_to, alarmed FROM signal_marks WHERE journal = ?"
        return next((Mark(*row) for row in self._database.rows(sql, (self._root,))), Mark())

    def load(self) -> list[Scored]:
        """Oldest first."""
        sql = (
            "SELECT entry, role, digest, time, score FROM scores WHERE journal = ? ORDER BY number"
        )
        rows = self._database.rows(sql, (self._root,))
        return [Scored._make((*row, _scores.decode(score))) for *row, score in rows]

    def changes_after(self, number: int) -> list[Changed]:
        # The plus keeps SQLite from walking the journal's whole index.
        sql = "SELECT number, entry, time, change FROM versions WHERE number > ? AND +journal = ?"
        rows = self._database.rows(f"{sql} ORDER BY number", (number, self._root))
        return list(map(Changed._make, rows))

    def steps(self, paths: Iterable[str]) -> list[Step]:
        """Every version of the entries that were ever in one of these documents."""
        rows = self._database.rows(
            """SELECT entry, time, change, path, closed FROM versions
               WHERE journal = ?1 AND entry IN
               (SELECT entry FROM versions
                WHERE journal = ?1 AND path IN (SELECT value FROM json_each(?2)))
               ORDER BY number""",
            (self._root, json.encode(list(paths)).decode()),
        )
        return list(map(Step._make, rows))

    def commit(
        self, old: Mark, new: Mark, before: dict[str, Scored], after: dict[str, Scored]
    ) -> bool:
        """False if another process has scored these first."""
        root, dropped = self._root, before.keys() - after.keys()
        scored = [row for entry, row in after.items() if row is not before.get(entry)]

        def work(db: Connection) -> bool:
            db.execute("INSERT OR IGNORE INTO signal_marks (journal) VALUES (?)", (root,))
            claimed = db.execute(
                """UPDATE signal_marks SET scored_to = ?, alarmed = ?
                   WHERE journal = ? AND scored_to = ?""",
                (*new, root, old.scored_to),
            )
            if not claimed.rowcount:
                return False
            db.executemany(
                """INSERT INTO scores VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)
                   ON CONFLICT (journal, entry) DO UPDATE SET digest = ?4, score = ?6""",
                ((root, *row[:4], msgpack.encode(row.score)) for row in scored),
            )
            db.executemany(
                "DELETE FROM scores WHERE journal = ? AND entry = ?", ((root, e) for e in dropped)
            )
            return True

        return self._database.write(work)
