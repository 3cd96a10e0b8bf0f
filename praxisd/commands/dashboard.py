"""The dashboard, as text and as JSON."""

import os
from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import asdict

from praxisd.clock import stamp_at
from praxisd.commands.call import Call
from praxisd.commands.outcome import overview, summary_fields
from praxisd.commands.pipeline import no_documents
from praxisd.commands.reflect import health_fields, health_lines
from praxisd.commands.scan import stale_of, summarise
from praxisd.core import history, outcomes
from praxisd.core.briefing import MARKS, summary
from praxisd.core.findings import Finding, Rank
from praxisd.core.pulse import briefings_of, damage_briefing
from praxisd.core.state import DocumentState, JournalState
from praxisd.store.sessions import Review, Session
from praxisd.text import counted, kilobytes, one_line

_CELLS = 20
_SESSIONS = 5
_MOST_STALE = 20
_COLOURS = {"": "green", "soft": "yellow", "hard": "red"}


def report(call: Call, state: JournalState) -> dict[str, object]:
    flow = state.flow
    return {
        "journal": str(state.root),
        "documents": list(map(summarise, state.present)),
        "flow": {
            "last_movement": flow.last_movement and stamp_at(flow.last_movement),
            "graduations": flow.graduations,
            "dissolutions": flow.dissolutions,
            "archival_ops": flow.archival_ops,
            "frozen_sessions": flow.frozen_sessions,
            "frozen": state.is_frozen,
        },
        "stale_thoughts": stale_of(state, "thoughts", call.now),
        "stale_questions": stale_of(state, "curiosity", call.now),
        "reflection": health_fields(state, history.health(call.core, state, call.now)),
        "outcomes": summary_fields(outcomes.summary(call.core, state.root, call.now)),
        "warnings": [finding.text for finding in _findings(call, state)],
        "sessions": [
            {
                "id": session.id,
                "host": session.host,
                "started": stamp_at(session.started),
                "ended": session.ended and stamp_at(session.ended),
                **(asdict(review) if review else {}),
            }
            for session, review in call.core.sessions.latest(str(state.root), _SESSIONS)
        ],
    }


def dashboard(call: Call, state: JournalState) -> Iterator[str]:
    yield call.paint(f"Pipeline in {call.shown(state.root)}", bold=True)
    names = [one_line(os.path.basename(d.document.path), 30) for d in state.present]
    for name, document in zip(names, state.present, strict=True):
        yield f"  {name:<{max(map(len, names))}}  {_gauge(call, document)}"
    if not names:
        yield f"  {no_documents(call, state)}"

    sessions = call.core.sessions.latest(str(state.root), _SESSIONS)
    health = history.health(call.core, state, call.now)
    shown_elsewhere = (Rank.STALE, Rank.NEAR_LIMIT)
    parts = {
        "Flow": _flow(call, state) if names else [],
        "Stale": _stale(call, state),
        "Reflection": health_lines(call, health) if names else [],
        "Outcomes": overview(outcomes.summary(call.core, state.root, call.now)),
        "Needs attention": [
            f.text for f in _findings(call, state) if f.rank not in shown_elsewhere
        ],
        "Recent sessions": [_session(call, *session) for session in sessions],
    }
    for heading, lines in parts.items():
        if lines:
            yield from ("", call.paint(heading, bold=True), *(f"  {line}" for line in lines))


def _findings(call: Call, state: JournalState) -> list[Finding]:
    briefings = [damage_briefing(call.core), *briefings_of(call.core, [state], call.now)]
    return [finding for briefing in briefings for finding in briefing.findings]


def _gauge(call: Call, state: DocumentState) -> str:
    limits, size = state.document.limits, state.reading.size
    if state.doubt:
        return f"{call.paint('?' * _CELLS, 'dim')}  {summary(state, call.now)}"
    if limits.hard:
        share, colour = state.live / limits.hard, _COLOURS[state.pressure]
        figure = f"{state.live}/{limits.hard}"
    else:
        share = size / limits.max_bytes if limits.max_bytes else 0
        colour = "red" if share > 1 else "blue"
        figure = kilobytes(size).replace(" bytes", " B")
    filled = min(_CELLS, round(share * _CELLS))
    bar = call.paint("█" * filled, colour) + call.paint("░" * (_CELLS - filled), "dim")
    mark = MARKS[state.pressure]
    counts = summary(state, call.now).removesuffix(mark)
    return f"{bar}  {figure:<7}  {counts}{call.paint(mark, colour) if mark else ''}".rstrip()


def _flow(call: Call, state: JournalState) -> list[str]:
    flow = state.flow
    moved = call.now.day_at(flow.last_movement) if flow.last_movement else "none seen yet"
    still = f" ({counted(flow.frozen_sessions, 'session')} since)" if flow.frozen_sessions else ""
    return [
        f"Last movement: {moved}{still}",
        f"Graduations: {flow.graduations}   Dissolutions: {flow.dissolutions}   "
        f"Archival operations: {flow.archival_ops}",
    ]


def _stale(call: Call, state: JournalState) -> list[str]:
    stale = state.stale(call.now)
    lines = [
        f"{call.paint(item.record.id, 'cyan')}  {counted(item.days(call.now), 'day'):>9}  "
        f"{one_line(item.record.title, 60)}  "
        + call.paint(
            f"{one_line(os.path.basename(item.document.path))}:{item.entry.first + 1}", "dim"
        )
        for item in stale[:_MOST_STALE]
    ]
    if len(stale) > _MOST_STALE:
        lines.append(f"… and {len(stale) - _MOST_STALE:,} more: praxisctl list --stale")
    return lines


def _session(call: Call, session: Session, review: Review | None) -> str:
    started = datetime.fromtimestamp(session.started, call.now.zone)
    outcome = "open"
    if review:
        deltas = [f"{delta:+} {name.replace('.', ' ')}" for name, delta in review.deltas.items()]
        outcome = ", ".join(["moved" if review.moved else "no movement", *deltas])
    return f"{started:%Y-%m-%d %H:%M}  {session.host:<9}  {outcome}"
