"""The life of a session: its baseline, its end and its review."""

import os
from pathlib import Path

from praxisd.clock import Now
from praxisd.core import upkeep
from praxisd.core.core import Core
from praxisd.core.findings import Listener
from praxisd.core.state import JournalState
from praxisd.store.sessions import MANUAL as MANUAL
from praxisd.store.sessions import Review, Session, Tally

# How stale `last_seen` may be, so that most hooks write nothing.
_TOUCH_SECONDS = 60


def attend(core: Core, listener: Listener, states: list[JournalState], now: Now) -> None:
    """Note that a session is alive. Its baseline for a journal is taken the first time."""
    old = core.sessions.get(listener.session)
    known = core.sessions.journals(old.id) if old else []
    baselines = {str(state.root): state.tally for state in states if str(state.root) not in known}
    transcript = listener.transcript or (old.transcript if old else "")
    fresh = old and not old.ended and abs(now.time - old.last_seen) < _TOUCH_SECONDS
    if baselines or not fresh or (old and old.transcript != transcript):
        session = Session(
            listener.session,
            listener.host,
            listener.directory,
            transcript,
            now.time,
            now.time,
            None,
        )
        core.sessions.touch(session, baselines)


def attend_by_hand(core: Core, state: JournalState, now: Now) -> None:
    """A `pulse` by hand starts a session that lasts until `review`, unless one is open."""
    session = open_by_hand(core, state)
    if not session or abs(now.time - session.last_seen) >= _TOUCH_SECONDS:
        name = session.id if session else f"{MANUAL}-{os.urandom(6).hex()}"
        attend(core, Listener(MANUAL, name, str(state.root)), [state], now)


def open_by_hand(core: Core, state: JournalState) -> Session | None:
    return next((s for s in core.sessions.open(str(state.root)) if s.host == MANUAL), None)


def review(core: Core, session_id: str, state: JournalState) -> Review:
    return _compare(core.sessions.baseline(session_id, str(state.root)), state.tally)


def end(core: Core, session_id: str, now: Now, *, counts: bool = True) -> None:
    """Review a session in each of its journals. If it `counts`, it may add to their freeze."""
    roots = core.sessions.journals(session_id)
    states = {root: core.refresh(Path(root), now, asked=False) for root in roots}
    reviews = {root: review(core, session_id, state) for root, state in states.items()}
    still = {
        root for root in roots if counts and not (reviews[root].moved or states[root].is_empty)
    }
    session = core.sessions.get(session_id)
    core.sessions.end(session_id, now.time, reviews, still)
    if session and counts and not session.ended:
        for root in roots:
            upkeep.after_session(core, Path(root), session, now)


def end_idle(core: Core, now: Now) -> None:
    """Review the sessions whose end event never came."""
    for session in core.sessions.idle(now.time - core.settings.session_idle_minutes * 60):
        # Someone who only looked at the pulse did not sit through a session.
        end(core, session.id, now, counts=session.host != MANUAL)


def _compare(before: Tally, after: Tally) -> Review:
    paths = dict.fromkeys([*after.digests, *before.digests])
    deltas = {name: count - before.counts.get(name, 0) for name, count in after.counts.items()}
    return Review(
        changed=[path for path in paths if before.digests.get(path) != after.digests.get(path)],
        deltas={name: delta for name, delta in deltas.items() if delta},
        graduations=after.flow.graduations - before.flow.graduations,
        dissolutions=after.flow.dissolutions - before.flow.dissolutions,
        moved=after.flow.movements != before.flow.movements,
    )
