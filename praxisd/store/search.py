"""The full-text index of one journal's entries, by the digest of their text."""

import re
from collections.abc import Callable, Collection
from functools import partial
from sqlite3 import Connection

from praxisd.store.database import Database

# Scripts that have no spaces are indexed letter by letter, and found as phrases.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
)
# Ranking costs time for every match, and says little about words that most entries have.
MOST_RANKED = 1500
_TITLE_WEIGHT = 4.0


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def query_for(terms: Collection[str], *, joiner: str = "AND", prefix: bool = False) -> str:
    """Each term is a quoted phrase, so nothing in it is query syntax."""
    phrases = ('"' + _spaced(term).replace('"', " ") + '"' + "*" * prefix for term in terms)
    return f" {joiner} ".join(phrases)


class SearchIndex:
    def __init__(self, database: Database, root: str) -> None:
        self._database = database
        self._root = root

    def cover(self, digests: Collection[str], text_of: Callable[[str], tuple[str, str]]) -> None:
        """Hold exactly these entries. `text_of` gives the title and text of one."""
        sql = "SELECT digest FROM indexed WHERE journal = ?"
        have = {digest for (digest,) in self._database.rows(sql, (self._root,))}
        new = [(key, *map(_spaced, text_of(key))) for key in digests if key not in have]
        old = have.difference(digests)

        def add(db: Connection, batch: list[tuple[str, ...]]) -> None:
            for key, title, body in batch:
                row = db.execute(
                    "INSERT OR IGNORE INTO indexed VALUES (NULL, ?, ?)", (self._root, key)
                )
                if row.rowcount:
                    sql = "INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)"
                    db.execute(sql, (row.lastrowid, title, body))

        if old:
            self._database.write(lambda db: unindex(db, self._root, old))
        # In batches, so that hooks get their turn at the database.
        for start in range(0, len(new), 500):
            self._database.write(partial(add, batch=new[start : start + 500]))

    def find(self, query: str, limit: int) -> list[str]:
        """Digests, the best match first."""
        rows = self._database.rows(
            f"""SELECT digest FROM (
                    SELECT digest, bm25(search, {_TITLE_WEIGHT}, 1.0) AS score
                    FROM search CROSS JOIN indexed ON number = search.rowid
                    WHERE search MATCH ? AND journal = ? ORDER BY search.rowid DESC LIMIT ?)
                ORDER BY score LIMIT ?""",
            (query, self._root, MOST_RANKED, limit),
        )
        return [digest for (digest,) in rows]


def unindex(db: Connection, root: str, digests: Collection[str]) -> None:
    for digest in digests:
        sql = "DELETE FROM indexed WHERE journal = ? AND digest = ? RETURNING number"
        for (number,) in db.execute(sql, (root, digest)).fetchall():
            db.execute("DELETE FROM search WHERE rowid = ?", (number,))
