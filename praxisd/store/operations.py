"""Rewrites in progress and archive runs, in the database."""

from sqlite3 import Connection

from msgspec import Struct, msgpack

from praxisd.journal.ledger import Intent
from praxisd.journal.roles import Dialect
from praxisd.store.database import Database


class Step(Struct, frozen=True):
    """One file's part of an operation."""

    path: str
    dialect: Dialect
    old: bytes
    new: bytes
    remove_if_empty: bool = False


class ArchiveFile(Struct, frozen=True):
    path: str
    document: str
    size_before: int
    digest_after: str
    ids: list[str]


class ArchiveRun(Struct, frozen=True):
    files: list[ArchiveFile]
    automatic: bool


class Operation(Struct, frozen=True, tag=True):
    """Steps that add come before steps that take away, so that no instant lacks an entry."""

    steps: list[Step]
    intent: Intent
    token: str  # in the names of its temporary files
    run: ArchiveRun | None = None
    undoes: int | None = None
    prepared: list[int] = []  # the inode of each step's new file, once all are on the disk


class Displaced(Struct, frozen=True, tag=True):
    """A file that a rewrite pushed aside. A writer that had it open may still add to it."""

    path: str
    dialect: Dialect
    kept: list[str]  # the places where it may be
    seen: bytes  # its content that is accounted for
    since: float
    exact: bool  # false if a crash may have kept us from noting what we had carried over


Work = Operation | Displaced
_work = msgpack.Decoder(Work)


class OperationStore:
    def __init__(self, database: Database, root: str) -> None:
        self._database = database
        self._root = root

    def pending(self) -> list[tuple[int, Work]]:
        sql = "SELECT number, work FROM pending WHERE journal = ? ORDER BY number"
        return [(n, _work.decode(work)) for n, work in self._database.rows(sql, (self._root,))]

    def add(self, work: Work) -> int:
        return self._database.write(lambda db: self._add(db, work), required=True)

    def update(self, number: int, work: Work) -> None:
        sql, row = "UPDATE pending SET work = ? WHERE number = ?", (msgpack.encode(work), number)
        self._database.write(lambda db: db.execute(sql, row), required=True)

    def drop(self, number: int) -> None:
        self._database.write(
            lambda db: db.execute("DELETE FROM pending WHERE number = ?", (number,))
        )

    def finish(self, number: int, done: Operation, displaced: list[Displaced], time: float) -> None:
        def work(db: Connection) -> None:
            db.execute("DELETE FROM pending WHERE number = ?", (number,))
            for file in displaced:
                self._add(db, file)
            runs = db.execute("DELETE FROM archive_runs WHERE number = ?", (done.undoes,)).rowcount
            if done.run:
                row = (self._root, time, done.run.automatic, msgpack.encode(done.run))
                db.execute("INSERT INTO archive_runs VALUES (NULL, ?, ?, ?, ?)", row)
            sql = "UPDATE journals SET archival_ops = archival_ops + ? WHERE root = ?"
            db.execute(sql, (bool(done.run) - runs, self._root))

        self._database.write(work, required=True)

    def runs(self, *, since: float = 0, untold: bool = False) -> list[tuple[int, ArchiveRun]]:
        """Newest first."""
        rows = self._database.rows(
            """SELECT number, run FROM archive_runs WHERE journal = ? AND untold >= ? AND time >= ?
               ORDER BY number DESC""",
            (self._root, untold, since),
        )
        return [(number, msgpack.decode(run, type=ArchiveRun)) for number, run in rows]

    def mark_told(self, before: float) -> None:
        sql = "UPDATE archive_runs SET untold = 0 WHERE journal = ? AND untold AND time <= ?"
        self._database.write(lambda db: db.execute(sql, (self._root, before)))

    def _add(self, db: Connection, work: Work) -> int:
        row = (self._root, msgpack.encode(work))
        return db.execute("INSERT INTO pending VALUES (NULL, ?, ?)", row).lastrowid or 0
