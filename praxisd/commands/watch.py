"""`watch`, and following a journal for as long as the caller listens."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click
from msgspec import json

from praxisd.clock import Now
from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.wire import Wire
from praxisd.errors import PraxisError, SettingsError
from praxisd.notify.message import Notice
from praxisd.notify.monitor import Monitor
from praxisd.store.events import EntryChange, Event
from praxisd.text import inert, quoted

_MOST_FOLLOWERS = 64
_POLL_SECONDS = 0.25
_HEARTBEAT_SECONDS = 5
# What happens while the command, and perhaps the daemon, is still starting is shown too.
_GRACE_SECONDS = 2
_COLOURS = {"entry": "dim", "intent": "cyan", "lost": "red"}


def follow(call: Call, root: Path) -> Iterator[None]:
    """Yields at once, and then whenever something may have changed.

    Each caller reads the database at its own pace, so a slow one holds nothing up.
    """
    core, monitor = call.core, call.core.part(Monitor)
    if monitor.followers >= _MOST_FOLLOWERS:
        raise PraxisError(f"{_MOST_FOLLOWERS} callers are watching already; end one of them")
    if isinstance(call.channel, Wire):
        call.channel.wait_for_ever()
    with monitor.following(root) as checked:
        while not monitor.closed:
            checked.clear()
            call.now = Now(core.clock(), call.now.zone)
            yield
            if not call.channel.confirm():
                return
            if core.resident:
                checked.wait(_HEARTBEAT_SECONDS)
            else:
                time.sleep(_POLL_SECONDS)
                with suppress(SettingsError):  # they may be in the middle of an edit
                    monitor.check()
    raise PraxisError(f"the daemon has ended ({monitor.closed})")


@command("watch", "watch --current --format json")
@click.option("--current", is_flag=True, help="Begin with the events that are still true.")
@docs_option
@format_option
def watch(call: Call, current: bool, docs: str | None, as_json: bool) -> None:
    """Print events and changes to entries as they happen, one to a line.

    Without --docs, that is for every journal and project.
    """
    root, store = call.journal(docs).root, call.core.part(Monitor).events
    began = call.now.time - _GRACE_SECONDS
    recent, last_change = store.last_before(began, "events"), store.last_before(began, "versions")
    last_event = 0 if current else recent
    for turn, _ in enumerate(follow(call, root)):
        if turn == 0 and call.columns:
            call.complain("Watching. Ctrl-C ends it.")
        events = store.after(last_event, standing=turn == 0)
        changes = store.changes_after(last_change)
        last_event = max([recent, last_event, *(event.number for event in events)])
        last_change = changes[-1].number if changes else last_change
        for event in [*(_as_event(call, c) for c in changes if c.change != "seen"), *events]:
            if not docs or event.source == str(root):
                call.say(_json_line(call, event) if as_json else _text_line(call, event))


def _as_event(call: Call, change: EntryChange) -> Event:
    where = inert(call.shown(change.path), 300)
    message = f"{change.change.capitalize()}: {quoted(change.title, 120)} ({where})"
    name = f"{change.entry}-{change.number}"
    return Event(0, name, "entry", change.time, message, change.journal, change.entry)


def _json_line(call: Call, event: Event) -> str:
    condition = call.core.part(Monitor).standing.get(event.identity)
    return json.encode(Notice(event, condition).as_json()).decode()


def _text_line(call: Call, event: Event) -> str:
    kind = call.paint(f"{event.type:<7}", _COLOURS.get(event.type, "yellow"))
    moment = datetime.fromtimestamp(event.time, call.now.zone)
    return f"{moment:%Y-%m-%d %H:%M:%S}  {kind}  {event.message}"
