"""Finding entries by their words: live, closed, archived and lost."""

import threading
from pathlib import Path
from typing import NamedTuple

from praxisd.core import archives
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.errors import DocumentError
from praxisd.journal.compose import Draft
from praxisd.journal.ledger import Record
from praxisd.journal.matching import likeness, telling_words
from praxisd.journal.pieces import bare
from praxisd.journal.reading import read
from praxisd.journal.roles import Dialect, RoleName
from praxisd.store.search import SearchIndex, query_for

_NEAR = 0.5
_MOST_TERMS = 40


class Hit(NamedTuple):
    id: str | None  # None for an entry that was archived before praxisd knew the journal
    title: str
    role: RoleName
    state: str
    path: str
    line: int | None  # None for one that is in no file
    digest: str


class _Archived(NamedTuple):
    data: bytes
    hits: list[tuple[Hit, bytes]]


class Catalogue:
    """Where each indexed text is now, for one journal."""

    def __init__(self, core: Core, root: Path) -> None:
        self._root = root
        self._store = core.journal(root).store
        self._index = SearchIndex(core.database, str(root))
        self._lock = threading.Lock()
        self._as_of: object = None
        self._archives: dict[str, tuple[object, _Archived]] = {}
        self._hits: dict[str, list[Hit]] = {}
        self._texts: dict[str, bytes] = {}  # of archived entries that the ledger lacks

    def find(self, state: JournalState, terms: list[str], limit: int) -> list[Hit]:
        """The entries that have every term, or else words that begin with them."""
        queries = (query_for(terms[:_MOST_TERMS], prefix=prefix) for prefix in (False, True))
        return next(filter(None, (self._query(state, query, limit) for query in queries)), [])

    def near(self, state: JournalState, draft: Draft) -> list[Hit]:
        """The entries that say much the same, or have much the same title."""
        own = [telling_words(draft.title), telling_words(f"{draft.title}\n{draft.body}")]
        terms = [*sorted(own[0]), *sorted(own[1] - own[0])][:_MOST_TERMS]

        def is_near(hit: Hit) -> bool:
            theirs = map(telling_words, (hit.title, self.text(hit)))
            pairs = zip(own, theirs, strict=True)
            return any(likeness(len(a & b), len(a), len(b)) >= _NEAR for a, b in pairs)

        found = self._query(state, query_for(terms, joiner="OR"), 10) if terms else []
        return [hit for hit in found if hit.role != "log" and is_near(hit)][:3]

    def text(self, hit: Hit) -> str:
        return (self._texts.get(hit.digest) or self._store.text(hit.digest)).decode()

    def _query(self, state: JournalState, query: str, limit: int) -> list[Hit]:
        with self._lock:
            self._update(state)
            found = (
                hit for key in self._index.find(query, limit) for hit in self._hits.get(key, ())
            )
            return [self._located(hit) for hit in found][:limit]

    def _update(self, state: JournalState) -> None:
        files = archives.files_of(self._root)
        marks = archives.signatures(files)
        if self._as_of == (state.revision, marks):
            return
        known, self._archives = self._archives, {}
        for (path, role), mark in zip(files.items(), marks, strict=True):
            old = known.get(path)
            self._archives[path] = old if old and old[0] == mark else (mark, self._read(path, role))

        hits = [
            Hit(
                record.id,
                record.title,
                record.role,
                item.state,
                record.path,
                entry.first + 1,
                record.digest,
            )
            for item in state.items()
            for _, entry, record in (item,)
        ]
        gone = {self._bare_text(r): r for r in state.gone if r.fate != "absorbed"} if files else {}
        self._texts, shelved = {}, set()
        for _, archived in self._archives.values():
            for hit, text in archived.hits:
                if record := gone.get(bare(text)):
                    shelved.add(record.id)
                    hit = hit._replace(id=record.id, title=record.title)
                hits.append(hit)
                self._texts[hit.digest] = text
        hits += (
            Hit(r.id, r.title, r.role, state_of(r), r.archive or r.path, None, r.digest)
            for r in state.gone
            if r.id not in shelved and r.fate not in ("absorbed", "reread")
        )
        self._hits = {}
        for hit in hits:
            self._hits.setdefault(hit.digest, []).append(hit)
        self._index.cover(
            self._hits, lambda key: (self._hits[key][0].title, self.text(self._hits[key][0]))
        )
        self._as_of = (state.revision, marks)

    def _bare_text(self, record: Record) -> bytes:
        return bare(self._store.text(record.digest))

    def _read(self, path: str, role: RoleName) -> _Archived:
        data = archives.read_if_possible(self._root, path)
        try:
            entries = read(data, Dialect(role)).entries
        except DocumentError:
            entries = []
        hits = [
            (
                Hit(None, e.facts.title, role, "archived", path, e.first + 1, e.digest),
                data[e.start : e.end],
            )
            for e in entries
        ]
        return _Archived(data, hits)

    def _located(self, hit: Hit) -> Hit:
        """An archive of mixed layouts may not read as the entries that went into it."""
        if hit.line is None and hit.path in self._archives:
            data = self._archives[hit.path][1].data
            if (start := data.find(bare(self._store.text(hit.digest)))) >= 0:
                return hit._replace(line=len(data[:start].splitlines()) + 1)
        return hit


class _Catalogues(dict[Path, Catalogue]):
    def __init__(self, _: Core) -> None:
        super().__init__()


def catalogue_of(core: Core, root: Path) -> Catalogue:
    catalogues = core.part(_Catalogues)
    if root not in catalogues:
        catalogues[root] = Catalogue(core, root)
    return catalogues[root]


def state_of(record: Record) -> str:
    """In a word, for an entry that is in no document, or not whole."""
    if not record.gone:
        return "cut"
    return record.fate if record.fate in ("lost", "archived") else "removed"
