"""What is true of a journal now, of all that its owner should know."""

from collections.abc import Iterator
from typing import NamedTuple

from praxisd.clock import Now
from praxisd.core import intents
from praxisd.core.core import Core
from praxisd.core.findings import Alert
from praxisd.core.state import DocumentState, JournalState
from praxisd.places import Places
from praxisd.store.events import Condition
from praxisd.text import counted, inert, kilobytes, one_line, quoted


class Survey(NamedTuple):
    conditions: list[Condition]
    unknown: tuple[str, ...] = ()  # the scopes that could not be looked at


def of_alerts(alerts: list[Alert], scope: str) -> Survey:
    return Survey(
        [Condition(a.type, a.key, one_line(a.message, 500), a.source, scope) for a in alerts]
    )


def of_documents(state: JournalState, now: Now, places: Places) -> Survey:
    def survey() -> Survey:
        # A file that is gone or empty may be in the middle of a save.
        unknown = tuple(d.document.path for d in state.documents if d.doubt or not d.reading.size)
        return Survey([*_pressures(state, places), *_stale(state, now, places)], unknown)

    return state.for_today("conditions", now, survey)


def of_intents(core: Core, state: JournalState, now: Now) -> Survey:
    conditions, unknown = [], []
    for queue in intents.queues(core, state.root):
        pending, _, error = queue.read()
        unknown += [queue.path] if error else []
        conditions += [
            Condition(
                "intent",
                intents.key_of(queue, intent),
                intents.announcement(intent),
                str(state.root),
                queue.path,
                intent=intent.record,
            )
            for intent in pending
            if intent.is_due(now.time)
        ]
    return Survey(conditions, tuple(unknown))


def _shown(path: str, places: Places) -> str:
    return inert(places.abbreviate(path), 300)


def _stale(state: JournalState, now: Now, places: Places) -> Iterator[Condition]:
    for item in state.stale(now):
        (document, entry, record), days = item, counted(item.days(now), "day")
        where = f"{_shown(document.path, places)}:{entry.first + 1}"
        message = f"Stale, untouched for {days}: {quoted(record.title, 120)} ({where})"
        key = f"stale:{document.path}:{record.id}"
        yield Condition("stale", key, message, str(state.root), document.path)


def _pressures(state: JournalState, places: Places) -> Iterator[Condition]:
    root = str(state.root)
    if state.is_frozen:
        sessions = counted(state.flow.frozen_sessions, "session")
        message = f"The pipeline in {_shown(root, places)} is frozen: no movement for {sessions}"
        yield Condition("frozen", "frozen", message, root, root)
    for document in state.present:
        yield from _limits(document, root, _shown(document.document.path, places))


def _limits(state: DocumentState, root: str, name: str) -> Iterator[Condition]:
    path, limits, reading = state.document.path, state.document.limits, state.reading
    has = f"{name} has {counted(state.live, 'live entry', 'live entries')}"
    if hard := state.pressure == "hard":
        yield Condition("limit", f"hard:{path}", f"{has} (hard limit {limits.hard})", root, path)
    if state.pressure:
        # It stands beneath the hard limit, so that coming down from that is no event.
        message = f"{has} (soft limit {limits.soft})"
        yield Condition("limit", f"soft:{path}", message, root, path, silent=hard)
    budgets = (
        (reading.size, limits.max_bytes, kilobytes),
        (reading.lines, limits.max_lines, _lines),
    )
    if over := [f"{unit(size)} of {unit(most)}" for size, most, unit in budgets if 0 < most < size]:
        message = f"{name} is over its size budget: {over[0]}"
        yield Condition("size", f"size:{path}", message, root, path)


def _lines(number: int) -> str:
    return counted(number, "line")
