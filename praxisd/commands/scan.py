"""`scan`: how each document was read."""

from collections.abc import Iterator

from msgspec import Raw, json

from praxisd.clock import Now, Stamp
from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.pipeline import no_documents
from praxisd.core.checkpoints import document_hashes
from praxisd.core.state import DocumentState, Item, JournalState
from praxisd.journal.age import EXPLANATIONS
from praxisd.journal.roles import RoleName
from praxisd.text import counted, one_line

_COUNTED: tuple[RoleName, ...] = ("learning", "thoughts", "curiosity", "reflections", "praxis")


@command("scan", "scan --docs . --format json")
@docs_option
@format_option
def scan(call: Call, docs: str | None, as_json: bool) -> None:
    """Show which lines were taken for each entry, and why one is stale."""
    state, now = call.journal(docs), call.now
    if as_json:
        call.say_json(state.for_today("scan", now, lambda: Raw(json.encode(_report(state, now)))))
    elif state.present:
        call.say(*(line for document in state.present for line in _lines(call, document)))
    else:
        call.say(no_documents(call, state))


def why_stale(item: Item, now: Now) -> str:
    age = item.record.age
    return (
        f"untouched for {counted(item.days(now), 'day')}, going by {EXPLANATIONS[age.basis]} "
        f"({now.day_of(age.since)}); the limit is {item.document.limits.stale_days}"
    )


def describe(item: Item, now: Now) -> dict[str, object]:
    """An entry in JSON."""
    document, entry, record = item
    stale = item.is_stale(now)
    return {
        "id": record.id,
        "title": record.title,
        "role": document.role,
        "path": document.path,
        "state": item.state,
        "closed_as": entry.closed or None,
        "section": entry.section.title or None,
        "lines": [entry.first + 1, entry.stop],
        "bytes": [entry.start, entry.end],
        "started": _day(entry.dated, now),
        "touched": _day(record.age.since, now),
        "touched_basis": record.age.basis,
        "age_days": item.days(now),
        "stale": stale,
        "stale_reason": why_stale(item, now) if stale else None,
        "pinned": item.pinned,
        "snoozed_until": record.snoozed_until,
        "ambiguous_date": entry.facts.unclear_date or None,
    }


def stale_of(state: JournalState, role: RoleName, now: Now) -> list[dict[str, object]]:
    return [
        {
            "id": item.record.id,
            "title": item.record.title,
            "last_touched": _day(item.record.age.since, now),
            "started": _day(item.entry.dated, now),
            "age_days": item.days(now),
        }
        for item in state.stale(now)
        if item.document.role == role
    ]


def summarise(state: DocumentState) -> dict[str, object]:
    """A document in JSON, without its entries."""
    return {
        "role": state.document.role,
        "path": state.document.path,
        "layout": "unreadable" if state.error else state.reading.layout,
        "certain": not state.doubt,
        "reason": state.doubt or None,
        "live": None if state.error else state.live,
        "closed": None if state.error else state.closed,
        "bytes": state.reading.size,
        "limits": state.document.limits,
    }


def _day(stamp: Stamp | None, now: Now) -> str | None:
    return now.day_of(stamp).isoformat() if stamp else None


def _report(state: JournalState, now: Now) -> dict[str, object]:
    logs = (document for document in state.present if document.document.role == "log")
    stamps = [stamp for log in logs for stamp in log.date_range or ()]
    return {
        "journal": str(state.root),
        **{role: state.counts(role) for role in _COUNTED},
        "session_log": {
            **state.counts("log"),
            "oldest": _day(min(stamps, default=None), now),
            "newest": _day(max(stamps, default=None), now),
        },
        "stale_thoughts": stale_of(state, "thoughts", now),
        "stale_questions": stale_of(state, "curiosity", now),
        "document_hashes": document_hashes(state),
        "documents": [
            summarise(document) | {"entries": [describe(item, now) for item in document.items]}
            for document in state.present
        ],
    }


def _lines(call: Call, state: DocumentState) -> Iterator[str]:
    name = f"{call.paint(call.shown(state.document.path), bold=True)}  {state.document.role}"
    if state.error:
        yield f"{name}: {call.paint('cannot be read', 'red')}: {one_line(state.error, 400)}"
        return
    yield f"{name}, {state.reading.layout}: {state.live} live, {state.closed} closed"
    if state.doubt:
        yield call.paint(f"  Unsure: {state.doubt}.", "yellow")
        yield "  To settle it, give `praxisctl track` this file with --layout or --level."
    for item in state.items:
        _, entry, record = item
        lines = f"{entry.first + 1}-{entry.stop}"
        yield (
            f"  {call.paint(record.id, 'cyan')}  {lines:>11}  "
            f"{one_line(entry.closed or 'live'):<9}  {call.now.day_of(record.age.since)}  "
            f"{one_line(record.title, 90)}"
        )
        if item.is_stale(call.now):
            yield call.paint(f"{'':10}stale: {why_stale(item, call.now)}", "yellow")
        if written := entry.facts.unclear_date:
            yield f"{'':10}{one_line(written)} is ambiguous and was not used; write YYYY-MM-DD"
