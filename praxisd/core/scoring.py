"""Decides which of a journal's entries are due a score, and scores them."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.journal.git import repository_of
from praxisd.journal.ledger import Record
from praxisd.journal.roles import RoleName
from praxisd.reflection.monitor import REMEMBERED
from praxisd.reflection.order import oldest_first
from praxisd.reflection.passage import Passage, passage_of
from praxisd.reflection.references import Reference, missing_from
from praxisd.reflection.scoring import HISTORY, score
from praxisd.store.scores import Changed, Scored, streams_of

# An entry may be written in several steps, or mended after a finding.
_STILL_OPEN = 10
_CACHED_PASSAGES = 3 * HISTORY


class Scorer:
    def __init__(self, core: Core, root: Path) -> None:
        self._core = core
        self._root = root
        self._history = core.journal(root).store
        self._passage = lru_cache(_CACHED_PASSAGES)(self._read)

    def after(
        self,
        before: dict[str, Scored],
        changes: list[Changed],
        state: JournalState,
        records: dict[str, Record],
    ) -> dict[str, Scored]:
        """The scores by entry, oldest first, once these changes are taken in."""
        rows, streams = dict(before), streams_of(before.values())
        changed = {change.entry for change in changes}
        mended = [
            record
            for stream in streams.values()
            for row in stream[-_STILL_OPEN:]
            if row.entry in changed and (record := records.get(row.entry))
            if record.digest != row.digest and record.role == row.role
        ]
        arrivals = {
            c.entry: c.time for c in reversed(changes) if c.entry not in rows and self._is_new(c)
        }
        due = mended + _in_order_of_writing(state, arrivals)
        passages = {record.digest: self._passage(record.digest) for record in due}
        missing = self._missing(passages.values())
        expected = self._core.settings.signals.expect_evidence

        for record in due:
            passage, stream, old = (
                passages[record.digest],
                streams[record.role],
                rows.get(record.id),
            )
            if passage.is_stub:
                continue
            place = stream.index(old) if old else len(stream)
            earlier = stream[:place]
            result = score(
                passage,
                [passages.get(r.digest) or self._passage(r.digest) for r in earlier[-HISTORY:]],
                [row.score for row in earlier],
                missing=missing,
                expect_evidence=expected and record.role == "reflections",
            )
            if record.role == "curiosity" and not passage.questions and result.repetition < 0.5:
                result = replace(result, new_questions=1)  # with or without a question mark
            time = old.time if old else arrivals[record.id]
            rows[record.id] = Scored(record.id, record.role, record.digest, time, result)
            stream[place : place + 1] = [rows[record.id]]
        for stream in streams.values():
            for row in stream[:-REMEMBERED]:
                del rows[row.entry]
        return rows

    def _is_new(self, change: Changed) -> bool:
        if change.change != "developed":
            return change.change in ("seen", "added")
        # A bare heading is not scored, so its entry is still new when the text arrives.
        versions = self._history.versions(change.entry)
        return bool(versions) and self._passage(versions[0].digest).is_stub

    def _missing(self, passages: Iterable[Passage]) -> Collection[Reference]:
        cited = {reference for passage in passages for reference in passage.references}
        repository = repository_of(self._root) if cited else None
        # A home folder that is kept in git holds settings, not the code that its journal cites.
        if not repository or repository == self._core.places.home.resolve():
            return ()
        return missing_from(repository, cited)

    def _read(self, digest: str) -> Passage:
        """Empty if the text has been erased."""
        return passage_of(self._history.text(digest).decode())


def _in_order_of_writing(state: JournalState, arrivals: dict[str, float]) -> list[Record]:
    """Of many that came at once, as when a journal is adopted, only the latest are scored."""
    ranked = []
    for document in state.present if arrivals else ():
        if document.document.role == "self":
            continue
        places = [n for n, record in enumerate(document.records) if record.id in arrivals]
        order = oldest_first([document.reading.entries[place] for place in places])
        for rank, (day, position) in enumerate(order[-HISTORY:], -min(len(order), HISTORY)):
            record = document.records[places[position]]
            ranked.append(((arrivals[record.id], day, rank), record))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    taken: Counter[RoleName] = Counter()
    latest = []
    for _, record in ranked:
        taken[record.role] += 1
        if taken[record.role] <= HISTORY:
            latest.append(record)
    return latest[::-1]
