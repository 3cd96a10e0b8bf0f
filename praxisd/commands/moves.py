"""Moving ideas along: `add`, `note`, `promote`, `close`, `pin` and `snooze`."""

from datetime import datetime, timedelta

import click

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.entries import describe_hit, hit_line
from praxisd.commands.picking import (
    claim,
    desk_for,
    entry_argument,
    is_live,
    journals,
    name,
    pick,
    place,
    role_type,
)
from praxisd.commands.scan import describe
from praxisd.core import editing
from praxisd.core.search import catalogue_of
from praxisd.core.state import Item
from praxisd.errors import PraxisError
from praxisd.journal.compose import Draft
from praxisd.journal.roles import ROLES, RoleName
from praxisd.journal.source import MAX_BYTES
from praxisd.text import one_line


@command(
    "add thoughts 'Retries hide the first error' --body 'Only the last failure is logged.'",
    "add reflections 'I trust green tests' --section Patterns",
)
@click.argument("role", type=role_type, metavar="ROLE")
@click.argument("title")
@click.option("--body", default="", metavar="TEXT", help="What follows the title; - reads stdin.")
@click.option("--section", default="", metavar="NAME", help="The section or group to add it to.")
@click.option("--file", metavar="FILE", help="Which document, if the role has several.")
@docs_option
@format_option
def add(
    call: Call,
    role: RoleName,
    title: str,
    body: str,
    section: str,
    file: str | None,
    docs: str | None,
    as_json: bool,
) -> None:
    """Add an entry, in the document's own layout and order.

    ROLE is curiosity, learning, thoughts, reflections, praxis, self or log.
    """
    states = journals(call, docs)
    having = (s for s in states if any(found.document.role == role for found in s.present))
    state = states[0] if file else next(having, states[0])
    claim(call, state.root)
    draft = Draft(_typed(title), _text(call, body))
    similar = [] if role == "log" else catalogue_of(call.core, state.root).near(state, draft)
    with desk_for(call, state.root) as desk:
        target = desk.document_for(role, file and str(call.path(file)))
        item = editing.add(desk, target, draft, section)
    _report(call, "Added", item, as_json, similar=list(map(describe_hit, similar)))
    if not as_json:
        for hit in similar:
            call.say(f"Similar: {hit_line(call, hit)}")


@command("note 4adfab 'The first error was a DNS failure, three times out of four.'")
@entry_argument
@click.argument("text")
@docs_option
@format_option
def note(call: Call, entry: str, text: str, docs: str | None, as_json: bool) -> None:
    """Develop an entry: add a dated note to it. A TEXT of - reads stdin."""
    state, record = pick(call, docs, entry, is_live)
    claim(call, state.root)
    text = _text(call, text)
    with desk_for(call, state.root) as desk:
        _report(call, "Noted", editing.note(desk, record.id, text), as_json)


@command("promote 4adfab", "promote 4adfab --to self")
@entry_argument
@click.option("--to", type=role_type, help="A later stage than the next.")
@docs_option
@format_option
def promote(call: Call, entry: str, to: RoleName | None, docs: str | None, as_json: bool) -> None:
    """Carry an entry to the next stage. It keeps its id and its history."""
    state, record = pick(call, docs, entry, is_live)
    with desk_for(call, state.root) as desk:
        item = editing.promote(desk, record.id, to)
    _report(call, f"Promoted to {ROLES[item.document.role].name}", item, as_json)


@command("close 4adfab --reason 'The worker now logs every failure.'")
@entry_argument
@click.option("--reason", default="", metavar="TEXT", help="Why; it is written into the entry.")
@docs_option
@format_option
def close(call: Call, entry: str, reason: str, docs: str | None, as_json: bool) -> None:
    """Dissolve a thought, mark a question explored, or retire a policy."""
    state, record = pick(call, docs, entry, is_live)
    with desk_for(call, state.root) as desk:
        item = editing.close(desk, record.id, _typed(reason))
    _report(call, f"Closed as {one_line(item.entry.closed)}", item, as_json)


@command("pin 4adfab", "pin 4adfab --off")
@entry_argument
@click.option("--off", is_flag=True, help="Take the pin away.")
@docs_option
@format_option
def pin(call: Call, entry: str, off: bool, docs: str | None, as_json: bool) -> None:
    """Keep an entry from ever being archived."""
    state, record = pick(call, docs, entry)
    with desk_for(call, state.root) as desk:
        _report(
            call, "Unpinned" if off else "Pinned", editing.pin(desk, record.id, not off), as_json
        )


@command("snooze 4adfab", "snooze 4adfab --days 30", "snooze 4adfab --until 2030-01-01")
@entry_argument
@click.option("--days", type=click.IntRange(0, 36500), default=7, help="Default: 7; 0 wakes it.")
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), help="The day on which it wakes.")
@docs_option
@format_option
def snooze(
    call: Call, entry: str, days: int, until: datetime | None, docs: str | None, as_json: bool
) -> None:
    """Stop calling an entry stale for a while. Its age stays as it is."""
    state, record = pick(call, docs, entry, is_live)
    day = until.date() if until else call.now.today + timedelta(days)
    with desk_for(call, state.root) as desk:
        _report(call, f"Snoozed until {day}", editing.snooze(desk, record.id, day), as_json)


def _report(call: Call, done: str, item: Item, as_json: bool, **more: object) -> None:
    if as_json:
        call.say_json(describe(item, call.now) | more)
    else:
        call.say(f"{done}: {name(call, item.record)}  ({place(call, item)})")


def _text(call: Call, given: str) -> str:
    if given != "-":
        return _typed(given)
    data = bytearray()
    while chunk := call.channel.read():
        data += chunk
        if len(data) > MAX_BYTES:
            raise PraxisError(f"the text is larger than {MAX_BYTES // 10**6} MB")
    return _typed(data.decode("utf-8-sig", "surrogateescape"))


def _typed(text: str) -> str:
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in set(text)):
        raise PraxisError("the text is not UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
