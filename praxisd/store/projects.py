"""Which projects there are, and the hashes last taken of their evidence."""

import os
from collections.abc import Mapping
from contextlib import suppress

from msgspec import DecodeError, msgpack

from praxisd.project.evidence import Remembered
from praxisd.store.database import Database


class ProjectStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def roots(self) -> list[str]:
        return [os.fsdecode(root) for (root,) in self._database.rows("SELECT root FROM projects")]

    def add(self, root: str) -> None:
        if not self._database.rows("SELECT 1 FROM projects WHERE root = ?", (os.fsencode(root),)):
            self._write("INSERT OR IGNORE INTO projects VALUES (?, NULL)", root)

    def forget(self, root: str) -> None:
        self._write("DELETE FROM projects WHERE root = ?", root)

    def fingerprints(self, root: str) -> Remembered:
        sql = "SELECT fingerprints FROM projects WHERE root = ?"
        for (packed,) in self._database.rows(sql, (os.fsencode(root),)):
            with suppress(DecodeError):
                found: Remembered = msgpack.decode(packed or b"", type=Remembered)
                return found
        return {}

    def keep_fingerprints(self, root: str, remembered: Mapping[str, object]) -> None:
        sql = "UPDATE projects SET fingerprints = ?2 WHERE root = ?1"
        self._write(sql, root, msgpack.encode(remembered))

    def _write(self, sql: str, root: str, *values: object) -> None:
        self._database.write(lambda db: db.execute(sql, (os.fsencode(root), *values)))
