"""Keeps a journal's scores up with its entries. Each role's entries are one writer's stream."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.journal.git import repository_of
from praxisd.journal.ledger import Record
from praxisd.journal.roles import RoleName
from praxisd.reflection.health import Finding, finding_of
from praxisd.reflection.monitor import REMEMBERED
from praxisd.reflection.order import oldest_first
from praxisd.reflection.passage import Passage, passage_of
from praxisd.reflection.references import missing_from
from praxisd.reflection.scoring import HISTORY, score
from praxisd.reflection.verdict import LEVELS, rut_in
from praxisd.store.scores import Mark, Scored, ScoreStore

# An entry may be written in several steps, or mended after a finding.
_STILL_OPEN = 10
# A stream that its writer has left for this long, while writing elsewhere, is no longer judged.
_LEFT_AFTER_SECONDS = 14 * 24 * 3600
_CACHED_PASSAGES = 3 * HISTORY
_ERASED = passage_of("")


class Standing(NamedTuple):
    rows: list[Scored]  # oldest first
    findings: list[tuple[Scored, Finding]]  # each with its latest entry; the worst first
    was_alarmed: bool


class Scorekeeper:
    """One for each core."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._journals: dict[Path, _Scores] = {}
        self._lock = threading.Lock()

    def standing(self, state: JournalState, now: Now) -> Standing:
        return state.for_today("standing", now, lambda: self._of(state.root).update(now))

    def forget_unused(self) -> None:
        loaded = {journal.root for journal in self._core.loaded()}
        with self._lock:
            self._journals = {root: s for root, s in self._journals.items() if root in loaded}

    def _of(self, root: Path) -> "_Scores":
        with self._lock:
            if root not in self._journals:
                self._journals[root] = _Scores(self._core, root)
            return self._journals[root]


class _Scores:
    def __init__(self, core: Core, root: Path) -> None:
        self._core = core
        self._root = root
        self._store = ScoreStore(core.database, str(root))
        self._mark = Mark()
        self._rows: dict[str, Scored] = {}
        self._passage = lru_cache(_CACHED_PASSAGES)(self._read)

    def update(self, now: Now) -> Standing:
        journal = self._core.journal(self._root)
        with journal.lock:
            while True:
                if (mark := self._store.mark()) != self._mark:
                    self._mark, self._rows = mark, {row.entry: row for row in self._store.load()}
                changes = self._store.changes_after(mark.scored_to)
                if not changes:
                    break
                # After the changes were listed, so that the state has all of them.
                state = self._core.refresh(self._root, now, asked=False)
                if self._catch_up(state, journal.ledger.records, changes):
                    break
            rows = list(self._rows.values())
            return Standing(rows, _findings(rows, journal.ledger.records), self._mark.alarmed)

    def _catch_up(
        self,
        state: JournalState,
        records: dict[str, Record],
        changes: list[tuple[int, str, float, str]],
    ) -> bool:
        rows = dict(self._rows)
        streams = _streams(list(rows.values()))
        changed = {entry for _, entry, _, _ in changes}
        mended = [
            (row.role, record, row.time)
            for stream in streams.values()
            for row in stream[-_STILL_OPEN:]
            if row.entry in changed and (record := records.get(row.entry))
            if record.digest != row.digest and record.role == row.role
        ]
        # A bare heading is not scored, so its entry is still new when the text arrives.
        newcomers = {entry for _, entry, _, change in changes if change in ("seen", "added")}
        developed = {entry for _, entry, _, change in changes if change == "developed"}
        arrivals = {
            entry: time
            for _, entry, time, _ in reversed(changes)
            if entry not in rows and entry in records
            if entry in newcomers or (entry in developed and self._began_bare(entry))
        }
        new = [(r.role, r, arrivals[r.id]) for r in _in_order_of_writing(state, arrivals)]
        scored = list(self._scored(mended + new, rows, streams))

        dropped = [row.entry for stream in streams.values() for row in stream[:-REMEMBERED]]
        for entry in dropped:
            del rows[entry]
        alarmed = self._mark.alarmed or bool(_findings(list(rows.values()), records))
        mark = Mark(changes[-1][0], alarmed)
        stored = self._store.commit(self._mark, mark, scored, dropped)
        if stored:
            self._mark, self._rows = mark, rows
        return stored

    def _scored(
        self,
        due: list[tuple[RoleName, Record, float]],
        rows: dict[str, Scored],
        streams: dict[RoleName, list[Scored]],
    ) -> Iterator[Scored]:
        """Score these, and put each in its place in `rows` and `streams`."""
        passages = {record.id: self._passage(record.digest) for _, record, _ in due}
        cited = {reference for p in passages.values() if p for reference in p.references}
        repository = repository_of(self._root) if cited else None
        # A home folder that is kept in git holds settings, not the code that its journal cites.
        checked = repository and repository != self._core.places.home.resolve()
        missing = missing_from(repository, cited) if repository and checked else ()
        expected = self._core.settings.signals.expect_evidence
        for role, record, time in due:
            if (passage := passages[record.id]) is None or passage.is_stub:
                continue
            stream = streams[role]
            place = stream.index(rows[record.id]) if record.id in rows else len(stream)
            earlier = stream[:place]
            history = [
                passages.get(row.entry) or self._passage(row.digest) or _ERASED
                for row in earlier[-HISTORY:]
            ]
            result = score(
                passage,
                history,
                [row.score for row in earlier],
                missing=missing,
                expect_evidence=expected and role == "reflections",
            )
            if role == "curiosity" and not passage.questions and result.repetition < 0.5:
                result = replace(result, new_questions=1)  # with or without a question mark
            rows[record.id] = Scored(record.id, role, record.digest, time, result)
            stream[place : place + 1] = [rows[record.id]]
            yield rows[record.id]

    def _began_bare(self, entry: str) -> bool:
        versions = self._core.journal(self._root).store.versions(entry)
        first = self._passage(versions[0].digest) if versions else None
        return first is not None and first.is_stub

    def _read(self, digest: str) -> Passage | None:
        text = self._core.journal(self._root).store.text(digest)
        return passage_of(text.decode()) if text else None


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


def _streams(rows: list[Scored]) -> dict[RoleName, list[Scored]]:
    streams = defaultdict(list)
    for row in rows:
        streams[row.role].append(row)
    return streams


def _findings(rows: list[Scored], records: dict[str, Record]) -> list[tuple[Scored, Finding]]:
    found = []
    for stream in _streams(rows).values():
        scores = [row.score for row in stream]
        if stream[-1].time < rows[-1].time - _LEFT_AFTER_SECONDS or not (rut := rut_in(scores)):
            continue
        latest = stream[rut.positions[-1]]
        # Deleting the offending entries is one way to deal with a finding.
        if (record := records.get(latest.entry)) and record.gone is None:
            found.append((latest, finding_of(rut, [row.entry for row in stream], scores)))
    return sorted(found, key=lambda pair: -LEVELS.index(pair[1].level))
