"""What a journal's past says: how its entries moved, its health, and whether its limits fit."""

from collections.abc import Iterable
from datetime import date, datetime, time
from pathlib import Path

from praxisd.clock import Now
from praxisd.core import outcomes
from praxisd.core.core import Core
from praxisd.core.registry import document_table, journal_table
from praxisd.core.standing import Standings
from praxisd.core.state import DocumentState, JournalState
from praxisd.errors import PraxisError
from praxisd.outcomes.calibration import WINDOW_SECONDS, Advice, advise
from praxisd.outcomes.stays import Stay, stays_of
from praxisd.reflection.health import Health, health_of
from praxisd.reflection.signals import lifecycle, written_signals
from praxisd.store.scores import ScoreStore

_MOST_SESSIONS = 2000


def stays(core: Core, state: JournalState, documents: Iterable[DocumentState]) -> list[Stay]:
    """Of the entries that were ever in these documents."""
    paths = [document.document.path for document in documents]
    return stays_of(ScoreStore(core.database, str(state.root)).steps(paths)) if paths else []


def health(core: Core, state: JournalState, now: Now) -> Health:
    def assess() -> Health:
        rows, findings, _ = core.part(Standings).of(state, now)
        signals = written_signals([row.score for row in rows])
        signals["thought_lifecycle"] = lifecycle(
            _thoughts(core, state, now), _end_of(now.today, now)
        )
        return health_of(len(rows), signals, [finding for _, finding in findings])

    return state.for_today("health", now, assess)


def _end_of(day: date, now: Now) -> float:
    return datetime.combine(day, time.max, now.zone).timestamp()


def _thoughts(core: Core, state: JournalState, now: Now) -> list[tuple[float, float | None]]:
    """When each thought came and left."""
    documents = [d for d in state.present if d.document.role == "thoughts"]
    paths = {document.document.path for document in documents}
    ages = {record.id: record.age.since for d in documents for record in d.records}
    spans: list[tuple[float, float | None]] = []
    for stay in stays(core, state, documents):
        if stay.path not in paths or stay.next_path in paths or stay.exit == "removed":
            continue
        if not stay.arrived and stay.end == stay.start and stay.entry in ages:
            # It was closed before anybody looked, and its own date is all that is known.
            closed = min(stay.start, _end_of(now.day_of(ages[stay.entry]), now))
            spans.append((closed, closed))
        else:
            spans.append((stay.start, stay.end))
    return spans


def calibrate(core: Core, state: JournalState, now: Now) -> list[Advice]:
    """Advice for each document that has a limit on its entries."""
    limited = [
        d
        for d in state.present
        if not d.doubt and (d.document.limits.soft or d.document.limits.hard)
    ]
    history, since = stays(core, state, limited), now.time - WINDOW_SECONDS
    sessions = [s.last_seen for s, _ in core.sessions.latest(str(state.root), _MOST_SESSIONS)]
    results = outcomes.recorded(core, state.root, now, since)
    # Without hooks there are no sessions, so a day on which something happened stands for one.
    events = [*(stay.end or stay.start for stay in history), *(stay.start for stay in history)]
    by_day = {now.day_at(t): t for t in sorted(events + [outcome.time for outcome in results])}
    for day in map(now.day_at, sessions):
        by_day.pop(day, None)
    moments = sorted(t for t in (*sessions, *by_day.values()) if t > since)
    return [advise(document.document, history, moments, results) for document in limited]


def apply(core: Core, state: JournalState, changes: list[Advice]) -> None:
    """Write the recommended limits into the settings, for these documents alone."""
    if state.root not in core.registry.journals:
        raise PraxisError(
            f"{state.root} has no settings of its own to change; "
            "set it up with `praxisctl init --docs DIR` first"
        )
    with core.settings_file.editing() as draft:
        journal = journal_table(draft, state.root, core.places)
        for advice in changes:
            table = document_table(journal, state.root, Path(advice.path), core.places)
            table.setdefault("role", advice.role)
            for name in ("soft", "hard"):
                if (limit := getattr(advice.recommended, name)) != getattr(advice.current, name):
                    table[name] = limit
