"""Each journal's ledger and entry history, in the database."""

import os
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import astuple

from praxisd.journal.ledger import Flow, Frame, Ledger, Record, Sheet, Update, Version
from praxisd.store.database import Database

_FLOW = ", ".join(Flow.__struct_fields__)
_VERSION = ", ".join(Version.__struct_fields__)
_records = msgpack.Decoder(Record)
_sheets = msgpack.Decoder(Sheet)
_HEAD = f"""SELECT revision, EXISTS (SELECT 1 FROM pending WHERE journal = root), {_FLOW}
            FROM journals WHERE root = ?"""


class Head(NamedTuple):
    revision: str
    pending: bool  # whether a rewrite has left work to do
    flow: Flow


class LedgerStore:
    def __init__(self, database: Database, root: str) -> None:
        self._database = database
        self._root = root

    def head(self) -> Head:
        for revision, pending, *flow in self._database.rows(_HEAD, (self._root,)):
            return Head(revision, bool(pending), Flow(*flow))
        return Head("", False, Flow())

    def load(self) -> Ledger:
        # One statement, so that another process's write is seen whole or not at all.
        rows = self._database.rows(
            """SELECT 'revision', revision FROM journals WHERE root = ?1
               UNION ALL SELECT 'sheet', sheet FROM sheets WHERE journal = ?1
               UNION ALL SELECT 'entry', record FROM entries WHERE journal = ?1""",
            (self._root,),
        )
        ledger = Ledger()
        for kind, value in rows:
            if kind == "entry":
                record = _records.decode(value)
                ledger.records[record.id] = record
            elif kind == "sheet":
                sheet = _sheets.decode(value)
                ledger.sheets[sheet.path] = sheet
            else:
                ledger.revision = value
        return ledger

    def text(self, digest: str) -> bytes:
        rows = self._database.rows("SELECT text FROM texts WHERE digest = ?", (digest,))
        return bytes(rows[0][0]) if rows else b""

    def frame(self, key: str) -> Frame:
        sql = "SELECT frame FROM frames WHERE journal = ? AND key = ?"
        return msgpack.decode(self._database.rows(sql, (self._root, key))[0][0], type=Frame)

    def latest(self, count: int) -> list[Version]:
        """The last changes to any entry, oldest first."""
        sql = f"""SELECT {_VERSION} FROM versions NOT INDEXED WHERE journal = ?
                  ORDER BY number DESC LIMIT ?"""
        return [Version(*row) for row in self._database.rows(sql, (self._root, count))[::-1]]

    def versions(self, entry: str) -> list[Version]:
        sql = f"SELECT {_VERSION} FROM versions WHERE journal = ? AND entry = ? ORDER BY number"
        return [Version(*row) for row in self._database.rows(sql, (self._root, entry))]

    def commit(self, ledger: Ledger, update: Update, *, required: bool = False) -> bool:
        """Store `update` and apply it to `ledger`, unless another process has written first."""
        revision = os.urandom(8).hex()
        stored = self._database.write(
            lambda db: self._store(db, update, ledger.revision, revision), required=required
        )
        if stored:
            ledger.apply(update, revision)
        return stored

    def _store(self, db: Connection, update: Update, expected: str, revision: str) -> bool:
        root = self._root
        db.execute("INSERT OR IGNORE INTO journals (root) VALUES (?)", (root,))
        claimed = db.execute(
            "UPDATE journals SET revision = ? WHERE root = ? AND revision = ?",
            (revision, root, expected),
        )
        if not claimed.rowcount:
            return False
        if update.movements:
            db.execute(
                """UPDATE journals SET movements = movements + ?, last_movement = ?,
                       graduations = graduations + ?, dissolutions = dissolutions + ?,
                       frozen_sessions = 0
                   WHERE root = ?""",
                (update.movements, update.time, update.graduations, update.dissolutions, root),
            )
        for copy, original in update.merged.items():
            db.execute("DELETE FROM entries WHERE journal = ? AND id = ?", (root, copy))
            db.execute(
                "UPDATE versions SET entry = ? WHERE journal = ? AND entry = ?",
                (original, root, copy),
            )
        db.executemany(
            "INSERT OR REPLACE INTO sheets VALUES (?, ?, ?)",
            ((root, path, msgpack.encode(sheet)) for path, sheet in update.sheets.items()),
        )
        db.executemany(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
            ((root, entry, msgpack.encode(record)) for entry, record in update.records.items()),
        )
        db.executemany(
            f"INSERT INTO versions (journal, {_VERSION}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((root, *astuple(version)) for version in update.versions),
        )
        db.executemany(
            "INSERT OR IGNORE INTO texts (digest, text) VALUES (?, ?)", update.texts.items()
        )
        db.executemany(
            "INSERT OR REPLACE INTO frames VALUES (?, ?, ?)",
            ((root, key, msgpack.encode(frame)) for key, frame in update.frames.items()),
        )
        return True

    def take_over(self, totals: Flow, source: str, time: float) -> bool:
        """Add the totals that another tool kept, once for each `source`."""

        def add(db: Connection) -> bool:
            mention = (f"imported:{source}", time)
            if not db.execute("INSERT OR IGNORE INTO mentions VALUES (?, ?)", mention).rowcount:
                return False
            db.execute("INSERT OR IGNORE INTO journals (root) VALUES (?)", (self._root,))
            db.execute(
                """UPDATE journals SET last_movement = coalesce(last_movement, ?),
                       graduations = graduations + ?, dissolutions = dissolutions + ?,
                       archival_ops = archival_ops + ?,
                       frozen_sessions = CASE movements WHEN 0 THEN ? ELSE frozen_sessions END
                   WHERE root = ?""",
                (*astuple(totals)[1:], self._root),
            )
            return True

        return self._database.write(add, required=True)
