"""`nudge` and `intents`."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import click
from msgspec import Raw

from praxisd.clock import Now
from praxisd.commands.call import Call, RunHere
from praxisd.commands.declare import command, docs_option, format_option, group
from praxisd.core.intent_queue import (
    LONGEST_TOPIC,
    Intent,
    IntentQueue,
    Priority,
    queue_time,
    same_topic,
)
from praxisd.core.intents import named_queue, own_queue, queues
from praxisd.errors import PraxisError
from praxisd.store.queues import QueueStore
from praxisd.text import one_line, quoted

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 24 * 3600, "w": 7 * 24 * 3600}
_all_option = click.option("--all", "everything", is_flag=True, help="Also the finished ones.")


@command(
    'nudge "Why the import slows down"',
    'nudge "Reread the retry policy" --when +1d --priority high',
)
@click.argument("argument", metavar="[TOPIC]", required=False)
@click.option("--topic", metavar="TOPIC", help="The same as the argument.")
@click.option("--when", default="+2h", help="now, +30m, +2h (the default), +1d, or ISO 8601.")
@click.option(
    "--priority", type=click.Choice(get_args(Priority), case_sensitive=False), default="normal"
)
@docs_option
@format_option
def nudge(
    call: Call,
    argument: str | None,
    topic: str | None,
    when: str,
    priority: Priority,
    docs: str | None,
    as_json: bool,
) -> None:
    """Queue a topic to come back to. At most ten can be pending."""
    if argument and topic:
        raise click.UsageError("give the topic once: as the argument, or with --topic")
    if len(given := argument or topic or "") > LONGEST_TOPIC:
        raise click.UsageError(f"a topic has at most {LONGEST_TOPIC:,} characters")
    if not (topic := one_line(given, LONGEST_TOPIC)):
        raise click.UsageError("give a topic")
    scheduled, root = _moment(when, call.now), call.root(docs)
    queue = _named_queue(call, root) or own_queue(root)
    _require_reach(call, root, queue)
    intent, added = queue.add(topic, priority, call.now.time, scheduled, "praxisctl")
    if as_json:
        call.say_json({"added": added, **_described(call, queue, intent)})
    else:
        what = "Queued" if added else "Already pending:"
        call.say(f"{what} {quoted(intent.topic)} ({intent.id}), {_timing(call, intent)}.")
        if root not in call.core.registry.journals:
            call.say(f"Nobody is told of it until `praxisctl init` sets up {call.shown(root)}.")


@group("intents", "intents complete 3fa2c1", invoke_without_command=True)
@_all_option
@docs_option
@format_option
def intents(call: Call, everything: bool, docs: str | None, as_json: bool) -> None:
    """List the pending intents, or complete or cancel one."""
    _list(call, everything, docs, as_json)


@command("intents list --all", name="list")
@_all_option
@docs_option
@format_option
def list_(call: Call, everything: bool, docs: str | None, as_json: bool) -> None:
    """List the pending intents, the soonest first."""
    _list(call, everything, docs, as_json)


def _finishing(verb: str, status: str) -> click.Command:
    @command(f"intents {verb} 3fa2c1", name=verb, help=f"Mark an intent as {status}.")
    @click.argument("wanted", metavar="ID|TOPIC")
    @docs_option
    @format_option
    def finish(call: Call, wanted: str, docs: str | None, as_json: bool) -> None:
        root = call.root(docs)
        for queue, intent in _intents(call, root, everything=False):
            if intent.id == wanted.strip().lower() or same_topic(intent.topic, wanted):
                _require_reach(call, root, queue)
                queue.set_status(intent.id, status)
                if as_json:
                    call.say_json({"id": intent.id, "topic": intent.topic, "status": status})
                else:
                    call.say(f"{status.capitalize()} {quoted(intent.topic)}.")
                return
        raise PraxisError(f"no pending intent is {quoted(wanted)}; `praxisctl intents` lists them")

    return finish


intents.add_command(list_)
intents.add_command(_finishing("complete", "completed"))
intents.add_command(_finishing("cancel", "cancelled"))


def _list(call: Call, everything: bool, docs: str | None, as_json: bool) -> None:
    found = _intents(call, call.root(docs), everything=everything)
    if as_json:
        call.say_json([_described(call, queue, intent) for queue, intent in found])
        return
    for _, intent in found:
        timing = _timing(call, intent) if intent.is_pending else intent.status
        call.say(
            f"{call.paint(intent.id, 'cyan')}  {timing:<26}  {intent.priority:<6}  "
            + one_line(intent.topic, 100)
        )
    if not found:
        call.say("No intent is pending. `praxisctl nudge TOPIC` queues one.")


def _intents(call: Call, root: Path, *, everything: bool) -> list[tuple[IntentQueue, Intent]]:
    named, found = _named_queue(call, root), list[tuple[IntentQueue, Intent]]()
    for queue in [named] if named else queues(call.core, root):
        pending, finished, error = queue.read()
        if error:
            raise PraxisError(f"{queue.path} cannot be read: {error}")
        found += ((queue, intent) for intent in pending + (finished if everything else []))
    return found


def _named_queue(call: Call, root: Path) -> IntentQueue | None:
    """The caller's `$PRAXIS_ECHO_QUEUE`, which is remembered so that hooks and timers follow it."""
    if not (given := call.env.get("PRAXIS_ECHO_QUEUE")):
        return None
    path, store = str(call.path(given)), QueueStore(call.core.database, str(root))
    if store.named() != path:
        if call.core.resident:
            raise RunHere
        store.name(path)
    return named_queue(path)


def _require_reach(call: Call, root: Path, queue: IntentQueue) -> None:
    """For a caller, the daemon writes only inside a registered journal."""
    inside = Path(os.path.realpath(queue.path)) == Path(own_queue(root).path)
    if call.core.resident and not (inside and root in call.core.registry.journals):
        raise RunHere


def _moment(when: str, now: Now) -> float:
    text = when.strip().lower()
    try:
        if text == "now":
            return now.time
        if delay := re.fullmatch(r"\+?(\d+) ?([smhdw])", text):
            moment = datetime.fromtimestamp(now.time + int(delay[1]) * _UNITS[delay[2]], UTC)
        else:
            moment = datetime.fromisoformat(text.upper())
        moment = moment.replace(tzinfo=moment.tzinfo or now.zone).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise click.UsageError(
            f"--when {quoted(when)} is not a time; write +30m, +2h, +1d or 2026-03-01T09:00"
        ) from None
    return max(moment.timestamp(), 0)


def _timing(call: Call, intent: Intent) -> str:
    if intent.scheduled is None:
        return "its time is not ISO 8601"
    if intent.is_due(call.now.time):
        return "due now"
    try:
        return f"due {datetime.fromtimestamp(intent.scheduled, call.now.zone):%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):  # the end of the calendar, written to mean never
        return f"due {queue_time(intent.scheduled)}"


def _described(call: Call, queue: IntentQueue, intent: Intent) -> dict[str, object]:
    return {
        "id": intent.id,
        "topic": intent.topic,
        "priority": intent.priority,
        "status": intent.status,
        "scheduled_at": queue_time(intent.scheduled) if intent.scheduled else None,
        "due": intent.is_due(call.now.time),
        "queue": queue.path,
        "record": Raw(intent.record),
    }
