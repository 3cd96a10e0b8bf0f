"""Where a journal's writing stands, from its stored scores. Each role is a stream of its own."""

import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.journal.ledger import Record
from praxisd.reflection.health import Finding, finding_of
from praxisd.reflection.verdict import LEVELS, rut_in
from praxisd.store.scores import Mark, Scored, ScoreStore, streams_of

if TYPE_CHECKING:
    from praxisd.core.scoring import Scorer

# A stream that its writer has left for this long, while writing elsewhere, is no longer judged.
_LEFT_AFTER_SECONDS = 14 * 24 * 3600


class Standing(NamedTuple):
    rows: list[Scored]  # oldest first
    findings: list[tuple[Scored, Finding]]  # each with its latest entry; the worst first
    was_alarmed: bool


class Standings:
    """One for each core."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._journals: dict[Path, _Scores] = {}
        self._lock = threading.Lock()

    def of(self, state: JournalState, now: Now) -> Standing:
        def update() -> Standing:
            with self._lock:
                if state.root not in self._journals:
                    self._journals[state.root] = _Scores(self._core, state.root)
                scores = self._journals[state.root]
            return scores.update(state, now)

        return state.for_today("standing", now, update)

    def forget_unused(self) -> None:
        loaded = {journal.root for journal in self._core.loaded()}
        with self._lock:
            self._journals = {root: s for root, s in self._journals.items() if root in loaded}


class _Scores:
    def __init__(self, core: Core, root: Path) -> None:
        self._core = core
        self._root = root
        self._store = ScoreStore(core.database, str(root))
        self._mark = Mark()
        self._rows: dict[str, Scored] = {}

    @cached_property
    def _scorer(self) -> "Scorer":
        # Importing it would take a tenth of a hook that has no daemon and nothing to score.
        from praxisd.core.scoring import Scorer

        return Scorer(self._core, self._root)

    def update(self, state: JournalState, now: Now) -> Standing:
        journal = self._core.journal(self._root)
        with journal.lock:
            while True:
                if (mark := self._store.mark()) != self._mark:
                    self._mark, self._rows = mark, {row.entry: row for row in self._store.load()}
                if not (changes := self._store.changes_after(mark.scored_to)):
                    break
                if journal.store.head()[0] != state.revision:  # somebody has written since
                    state = self._core.refresh(self._root, now, asked=False)
                    continue
                records, before = journal.ledger.records, self._rows
                rows = self._scorer.after(before, changes, state, records)
                alarmed = mark.alarmed or bool(_findings(list(rows.values()), records))
                new_mark = Mark(changes[-1].number, alarmed)
                if self._store.commit(mark, new_mark, before, rows):
                    self._mark, self._rows = new_mark, rows
                    break
            scored = list(self._rows.values())
            return Standing(scored, _findings(scored, journal.ledger.records), self._mark.alarmed)


def _findings(rows: list[Scored], records: dict[str, Record]) -> list[tuple[Scored, Finding]]:
    found = []
    for stream in streams_of(rows).values():
        scores = [row.score for row in stream]
        if stream[-1].time < rows[-1].time - _LEFT_AFTER_SECONDS or not (rut := rut_in(scores)):
            continue
        latest = stream[rut.positions[-1]]
        # Deleting or closing the offending entries is one way to deal with a finding.
        if (record := records.get(latest.entry)) and not (record.gone or record.closed):
            found.append((latest, finding_of(rut, [row.entry for row in stream], scores)))
    return sorted(found, key=lambda pair: -LEVELS.index(pair[1].level))
