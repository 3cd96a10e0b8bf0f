"""What a pulse says about a journal."""

import os
import shlex
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.findings import Briefing, Finding, Rank
from praxisd.core.state import DocumentState, Item, JournalState
from praxisd.journal.roles import ROLES
from praxisd.places import Places
from praxisd.text import counted, inert, kilobytes, quoted

MARKS = {"": "", "soft": " ⚡ approaching limit", "hard": " ⚠ OVER LIMIT"}


def brief(core: Core, state: JournalState, now: Now, docs: str) -> Briefing:
    def compose() -> Briefing:
        voice = _Voice(state, now, core.places, docs)
        return Briefing(voice.overview(), voice.findings())

    return state.for_today(("briefing", docs), now, compose)


@lru_cache(maxsize=64)
def docs_argument(root: Path, places: Places) -> str:
    folder = places.abbreviate(root)
    after_home = folder.removeprefix("~") or "/"
    return " --docs " + inert(
        folder if shlex.quote(after_home) == after_home else shlex.quote(str(root))
    )


def summary(document: DocumentState, now: Now) -> str:
    """A document's counts, in praxis-echo's words."""
    if document.error:
        return "unreadable"
    if document.doubt and not document.reading.entries:
        return "not counted (layout unclear)"
    counts, live = document.counts, document.live
    match document.document.role:
        case "learning":
            text = counted(live, "active thread")
        case "reflections":
            text = f"{live} total (observations: {counts['observations']})"
        case "log":
            text = counted(live, "entry", "entries")
            if document.date_range:
                text += " ({} → {})".format(*map(now.day_of, document.date_range))
        case _:
            text = ", ".join(f"{count} {name}" for name, count in counts.items())
    return f"{text} (unsure)" if document.doubt else text + MARKS[document.pressure]


class _Voice:
    def __init__(self, state: JournalState, now: Now, places: Places, docs: str) -> None:
        self._state = state
        self._now = now
        self._places = places
        self._docs = docs

    def overview(self) -> Iterator[str]:
        if self._docs and self._state.present:
            yield f"In {self._path(str(self._state.root))}:"
        for document in self._state.present:
            role, path = ROLES[document.document.role], document.document.path
            if role.name == "self" or (
                role.name == "log" and not (document.live or document.doubt)
            ):
                continue
            conventional = os.path.basename(path).casefold() in map(str.casefold, role.files)
            where = "" if conventional else f" in {self._path(path)}"
            yield f"{role.label + ':':<12} {summary(document, self._now)}{where}"

    def findings(self) -> Iterator[Finding]:
        for document in self._state.present:
            yield from self._trouble(document)
            yield from self._limits(document)
        yield from map(self._stale, self._state.stale(self._now))
        if self._state.is_frozen:
            yield Finding(
                Rank.FROZEN,
                f"frozen:{self._state.root}:{self._now.today}",
                f"⚠ The pipeline is frozen: nothing in {self._path(str(self._state.root))} has "
                f"moved for {counted(self._state.flow.frozen_sessions, 'session')}. Develop, "
                f"promote or close one entry: praxisctl list{self._docs}",
                once=True,
            )

    def _path(self, path: str) -> str:
        return inert(self._places.abbreviate(path), 300)

    def _trouble(self, state: DocumentState) -> Iterator[Finding]:
        path = state.document.path
        if state.error:
            text = f"⚠ {self._path(path)} cannot be read: {inert(state.error, 300)}"
            yield Finding(Rank.BROKEN, f"unreadable:{path}", text)
        elif state.doubt:
            text = (
                f"{self._path(path)} was not counted with certainty: {state.doubt}. "
                f"See praxisctl scan{self._docs}"
            )
            yield Finding(Rank.NOTICE, f"unsure:{path}:{state.doubt}", text, once=True)
        if state.records and state.records[-1].born_closed:
            _, entry, record = state.items[-1]
            text = (
                f"{quoted(record.title)} ({self._path(path)}:{entry.first + 1}) was added under "
                f"{quoted(record.section)}, so it counts as closed. If it is live, move it up"
            )
            yield Finding(Rank.QUALITY, f"misplaced:{path}:{record.id}", text, once=True)
        if state.document.limits.stale_days:
            for _, entry, record in state.items:
                written = entry.facts.unclear_date
                if written and not entry.closed and record.age.basis == "sight":
                    text = (
                        f"{self._path(path)}:{entry.first + 1} has the date {quoted(written)}, "
                        "which could mean more than one day. Write it as YYYY-MM-DD"
                    )
                    yield Finding(Rank.NOTICE, f"date:{path}:{record.id}", text, once=True)

    def _limits(self, state: DocumentState) -> Iterator[Finding]:
        document, reading = state.document, state.reading
        limits, name = document.limits, self._path(document.path)
        has = f"{name} has {counted(state.live, 'live entry', 'live entries')}"
        triage = f"praxisctl list --role {document.role}{self._docs}"
        if state.pressure == "hard":
            advice = (
                f"Merge or retire some: {triage}"
                if document.role == "praxis"
                else f"Promote or close some ({triage}), or run praxisctl archive{self._docs}"
            )
            text = f"⚠ OVER LIMIT: {has} (hard limit {limits.hard}). {advice}"
            yield Finding(Rank.OVER_LIMIT, f"hard:{document.path}", text)
        elif state.pressure == "soft":
            hard = f", hard limit {limits.hard}" if limits.hard else ""
            text = f"⚡ {has} (soft limit {limits.soft}{hard}). Move one on before adding: {triage}"
            yield Finding(Rank.NEAR_LIMIT, f"soft:{document.path}", text)

        over = ""
        if 0 < limits.max_bytes < reading.size:
            over = (
                f"{kilobytes(reading.size)}, over its size budget of {kilobytes(limits.max_bytes)}"
            )
        elif 0 < limits.max_lines < reading.lines:
            over = f"{reading.lines:,} lines, over its size budget of {limits.max_lines:,}"
        if over:
            outside = reading.size - sum(entry.end - entry.start for entry in reading.entries)
            advice = (
                f"{kilobytes(outside)} of it is outside any entry: shorten that"
                if outside * 4 > reading.size
                else f"Shorten it, or close what is finished and run praxisctl archive{self._docs}"
            )
            yield Finding(Rank.OVER_LIMIT, f"size:{document.path}", f"⚠ {name} is {over}. {advice}")

    def _stale(self, item: Item) -> Finding:
        document, entry, record = item
        return Finding(
            Rank.STALE,
            f"stale:{document.path}:{record.id}",
            f"⚠ Stale, untouched for {counted(item.days(self._now), 'day')}: "
            f"{quoted(record.title)} ({self._path(document.path)}:{entry.first + 1}). "
            f"praxisctl note, promote or close {record.id}",
        )
