"""Outcomes, and what each session's transcript has been charged to, in the database."""

from collections.abc import Mapping
from hashlib import blake2b
from sqlite3 import Connection

from msgspec import json
from msgspec.structs import astuple, replace

from praxisd.outcomes.outcome import Charges, Cost, Outcome, total
from praxisd.store.database import Database
from praxisd.store.sessions import Session

_FIELDS = Outcome.__struct_fields__
_DAY = 24 * 3600
_KEEP_CHARGES_DAYS = 400
_costs = json.Decoder(Cost)


class OutcomeStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def revision(self, journal: str) -> int:
        sql = "SELECT outcomes_revision FROM signal_marks WHERE journal = ?"
        rows = self._database.rows(sql, (journal,))
        return int(rows[0][0]) if rows else 0

    def load(self, journal: str, since: float = float("-inf")) -> list[Outcome]:
        """Oldest first."""
        sql = f"SELECT {', '.join(_FIELDS)} FROM outcomes WHERE journal = ? AND time > ?"
        return [
            Outcome(**dict(zip(_FIELDS, row, strict=False)), cost=_decoded(cost))
            for *row, cost in self._database.rows(f"{sql} ORDER BY time, id", (journal, since))
        ]

    def add(self, journal: str, outcome: Outcome, charges: Charges | None) -> Outcome:
        """Its cost is those of the `charges` that nothing has taken yet."""

        def work(db: Connection) -> Outcome:
            cost = outcome.cost if charges is None else _claim(db, charges, outcome.time)
            if charges is not None and cost:
                cost += _take_unstated(db, outcome.session)
            priced = replace(outcome, cost=cost)
            return replace(priced, id=_insert(db, journal, priced, None))

        return self._database.write(work, required=True)

    def add_imported(self, journal: str, outcomes: Mapping[str, Outcome]) -> int:
        """How many of them were new."""

        def work(db: Connection) -> int:
            return sum(bool(_insert(db, journal, o, origin)) for origin, o in outcomes.items())

        return self._database.write(work, required=True)

    def origins(self, journal: str) -> set[str]:
        sql = "SELECT origin FROM outcomes WHERE journal = ? AND origin IS NOT NULL"
        return {origin for (origin,) in self._database.rows(sql, (journal,))}

    def forget(self, journal: str, outcome_id: int) -> bool:
        def work(db: Connection) -> bool:
            _revise(db, journal)
            sql = "DELETE FROM outcomes WHERE journal = ? AND id = ?"
            return bool(db.execute(sql, (journal, outcome_id)).rowcount)

        found = self._database.write(work, required=True)
        # Its text would otherwise stay in the write-ahead log.
        self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        return found

    def unsettled(self, since: float, until: float) -> list[Session]:
        """The sessions that ended between these times, and have not been counted since."""
        rows = self._database.rows(
            """SELECT sessions.* FROM sessions LEFT JOIN spending ON session = id
               WHERE sessions.ended BETWEEN ? AND ? AND transcript != ''
                   AND sessions.ended IS NOT spending.ended
               ORDER BY started""",
            (since, until),
        )
        return list(map(Session._make, rows))

    def settle(self, session: Session, charges: Charges | None) -> None:
        """Give the rest of a session's cost to its last outcome; with none, keep it as unstated."""

        def work(db: Connection) -> None:
            db.execute(
                """INSERT INTO spending SELECT id, ?, NULL FROM sessions WHERE id = ?
                   ON CONFLICT (session) DO UPDATE SET ended = excluded.ended""",
                (session.ended, session.id),
            )
            if not charges:
                return
            rest = _claim(db, charges, session.last_seen)
            last = "SELECT id, cost FROM outcomes WHERE session = ? ORDER BY id DESC LIMIT 1"
            unstated = "SELECT rowid, cost FROM spending WHERE session = ?"
            for table, query in (("outcomes", last), ("spending", unstated)):
                if found := db.execute(query, (session.id,)).fetchone():
                    cost = _encoded((_decoded(found[1]) or Cost()) + rest)
                    db.execute(f"UPDATE {table} SET cost = ? WHERE rowid = ?", (cost, found[0]))
                    break
            journals = """SELECT journal FROM outcomes WHERE session = ?1
                          UNION SELECT journal FROM baselines WHERE session = ?1"""
            for (journal,) in db.execute(journals, (session.id,)).fetchall():
                _revise(db, journal)
            oldest = session.last_seen // _DAY - _KEEP_CHARGES_DAYS
            db.execute("DELETE FROM charges WHERE day < ?", (oldest,))

        self._database.write(work)

    def unstated(self, journal: str) -> list[Cost]:
        """The cost of each session that ended without recording an outcome."""
        rows = self._database.rows(
            """SELECT cost FROM baselines JOIN spending USING (session)
               WHERE journal = ? AND cost IS NOT NULL""",
            (journal,),
        )
        return [cost for (text,) in rows if (cost := _costs.decode(text)).tokens]


def _insert(db: Connection, journal: str, outcome: Outcome, origin: str | None) -> int:
    """Its id, or zero if one from this origin is there already."""
    _revise(db, journal)
    values = (*astuple(outcome)[1:-1], _encoded(outcome.cost), journal, origin)
    names = ", ".join([*_FIELDS[1:], "journal", "origin"])
    sql = f"INSERT OR IGNORE INTO outcomes ({names}) VALUES ({', '.join('?' * len(values))})"
    cursor = db.execute(sql, values)
    return cursor.rowcount and (cursor.lastrowid or 0)


def _revise(db: Connection, journal: str) -> None:
    db.execute(
        """INSERT INTO signal_marks (journal, outcomes_revision) VALUES (?, 1)
           ON CONFLICT (journal) DO UPDATE SET outcomes_revision = outcomes_revision + 1""",
        (journal,),
    )


def _claim(db: Connection, charges: Charges, time: float) -> Cost:
    def is_new(key: str) -> bool:
        number = int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)
        sql = "INSERT OR IGNORE INTO charges VALUES (?, ?)"
        return bool(db.execute(sql, (number, time // _DAY)).rowcount)

    return total(cost for key, cost in charges.items() if is_new(key))


def _take_unstated(db: Connection, session: str) -> Cost:
    """What a resumed session had used before, while it had recorded nothing."""
    rows = db.execute("SELECT cost FROM spending WHERE session = ?", (session,)).fetchall()
    db.execute("UPDATE spending SET cost = NULL WHERE session = ?", (session,))
    return total(_decoded(text) or Cost() for (text,) in rows)


def _encoded(cost: Cost | None) -> str | None:
    return None if cost is None else json.encode(cost).decode()


def _decoded(text: str | None) -> Cost | None:
    return None if text is None else _costs.decode(text)
