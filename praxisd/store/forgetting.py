"""Taking history out of the database: what is past its retention, and what the user erases."""

import os
from collections.abc import Collection
from sqlite3 import Connection

from msgspec import msgpack
from msgspec.structs import replace

from praxisd.journal.ledger import Frame, Ledger
from praxisd.store.database import Database
from praxisd.store.search import unindex
from praxisd.text import inert

_QUOTED = 40
_SCRUB_EVENTS = """UPDATE events SET message = 'About an entry that has since been erased'
                   WHERE source = ? AND instr(message, '"' || ?)"""
_NOT_THE_LAST = "number < (SELECT max(number) FROM versions WHERE journal = ?1 AND entry = ?2)"


def prune(database: Database, root: str, ledger: Ledger, before: float) -> None:
    """Forget entries that left their documents before then, and versions replaced before then."""
    gone = {
        r.id for r in ledger.records.values() if r.gone and r.gone < before and r.fate != "lost"
    }
    frames = {r.frame for r in ledger.records.values() if r.id not in gone}

    def work(db: Connection) -> None:
        _forget_entries(db, root, gone)
        db.execute(
            """DELETE FROM versions WHERE journal = ?1 AND time < ?2 AND EXISTS
               (SELECT 1 FROM versions AS later WHERE later.journal = ?1 AND later.time < ?2
                AND later.entry = versions.entry AND later.number > versions.number)""",
            (root, before),
        )
        for (key,) in db.execute("SELECT key FROM frames WHERE journal = ?", (root,)).fetchall():
            if key not in frames:
                db.execute("DELETE FROM frames WHERE journal = ? AND key = ?", (root, key))
        db.execute("DELETE FROM archive_runs WHERE journal = ? AND time < ?", (root, before))
        _forget_unused_texts(db)

    database.write(work)


def erase(database: Database, root: str, entry: str, *, keep_last: bool) -> None:
    """Leave no trace of an entry's text in the database's files."""

    def work(db: Connection) -> None:
        which = f"journal = ?1 AND entry = ?2 AND {_NOT_THE_LAST if keep_last else 'true'}"
        digests = f"SELECT digest FROM versions WHERE {which}"
        sql = f"SELECT digest, text FROM texts WHERE digest IN ({digests})"
        texts = dict(db.execute(sql, (root, entry)).fetchall())
        for (title,) in db.execute(
            f"SELECT DISTINCT title FROM versions WHERE {which}", (root, entry)
        ).fetchall():
            # Messages quote a title's beginning.
            db.execute(_SCRUB_EVENTS, (root, inert(title)[:_QUOTED]))
        db.execute(f"DELETE FROM versions WHERE {which}", (root, entry))
        if not keep_last:
            _forget_entries(db, root, [entry])
        _scrub_frames(db, root, {line for text in texts.values() for line in text.splitlines()})
        _forget_unused_texts(db)
        unindex(db, root, texts)
        db.execute("INSERT INTO search (search) VALUES ('optimize')")
        _new_revision(db, root)

    database.write(work, required=True)
    database.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def _forget_entries(db: Connection, root: str, ids: Collection[str]) -> None:
    rows = [(root, entry) for entry in ids]
    db.executemany("DELETE FROM entries WHERE journal = ? AND id = ?", rows)
    db.executemany("DELETE FROM versions WHERE journal = ? AND entry = ?", rows)
    if ids:
        _new_revision(db, root)


def _new_revision(db: Connection, root: str) -> None:
    db.execute("UPDATE journals SET revision = ? WHERE root = ?", (os.urandom(8).hex(), root))


def _forget_unused_texts(db: Connection) -> None:
    db.execute("DELETE FROM texts WHERE digest NOT IN (SELECT digest FROM versions)")


def _scrub_frames(db: Connection, root: str, lines: set[bytes]) -> None:
    """An entry's lines are in a frame if they once stood outside any entry."""
    lines = {line for line in lines if len(line.strip()) > 3}
    for key, blob in db.execute(
        "SELECT key, frame FROM frames WHERE journal = ?", (root,)
    ).fetchall():
        if any(line in blob for line in lines):
            frame = msgpack.decode(blob, type=Frame)
            gaps = [
                b"".join(line for line in gap.splitlines(True) if line.rstrip(b"\r\n") not in lines)
                for gap in frame.gaps
            ]
            spared = [line for line in frame.lines_after if line not in lines]
            blob = msgpack.encode(replace(frame, gaps=gaps, lines_after=spared))
            db.execute(
                "UPDATE frames SET frame = ? WHERE journal = ? AND key = ?", (blob, root, key)
            )
