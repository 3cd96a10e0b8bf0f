"""`status`: once, live, or as one line."""

from collections import Counter
from contextlib import suppress

import click
from msgspec import json

from praxisd.commands.call import Call
from praxisd.commands.dashboard import dashboard, report
from praxisd.commands.declare import command, docs_option
from praxisd.commands.watch import follow
from praxisd.core.findings import Rank
from praxisd.core.pulse import briefings_of
from praxisd.core.state import JournalState
from praxisd.errors import SettingsError

_CLEAR_SCREEN = "\x1b[H\x1b[2J"
_WARNINGS = {
    Rank.LOSS: ("entries lost", "red"),
    Rank.BROKEN: ("{} unreadable", "red"),
    Rank.OVER_LIMIT: ("{} over limit", "red"),
    Rank.DUE: ("{} due", "cyan"),
    Rank.FROZEN: ("frozen", "yellow"),
    Rank.STALE: ("{} stale", "yellow"),
    Rank.NEAR_LIMIT: ("{} near limit", "yellow"),
}


@command("status", "status --live", "status --format line")
@click.option("--live", is_flag=True, help="Draw it again whenever it changes.")
@docs_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "line"], case_sensitive=False),
    default="text",
    help="How to print the answer. `line` is for a status bar or a prompt.",
)
def status(call: Call, live: bool, docs: str | None, form: str) -> None:
    """Show the dashboard: counts against limits, flow, stale entries and sessions."""
    state = call.journal(docs)
    if live:
        _redraw(call, state, form)
    elif form == "json":
        call.say_json(report(call, state))
    else:
        call.say(_frame(call, state, form))


def _redraw(call: Call, state: JournalState, form: str) -> None:
    drawn = ""
    clear = _CLEAR_SCREEN if call.columns and form == "text" else ""
    for _ in follow(call, state.root):
        with suppress(SettingsError):
            frame = _frame(call, call.core.refresh(state.root, call.now), form)
            if frame != drawn:
                call.say(clear + frame)
                drawn = frame


def _frame(call: Call, state: JournalState, form: str) -> str:
    if form == "json":
        return json.encode(report(call, state)).decode()
    return _line(call, state) if form == "line" else "\n".join(dashboard(call, state))


def _line(call: Call, state: JournalState) -> str:
    """Only numbers and our own words: prompts and tmux expand what they are given."""
    if not state.present:
        return "praxis: no documents"
    ranks = Counter(f.rank for b in briefings_of(call.core, [state], call.now) for f in b.findings)
    warnings = [
        call.paint(words.format(ranks[rank]), colour)
        for rank, (words, colour) in _WARNINGS.items()
        if ranks[rank]
    ]
    counted_ones = [d for d in state.present if d.document.role not in ("log", "self")]
    unsure = sum(bool(d.doubt and not d.error) for d in counted_ones)
    live = f"{sum(d.live for d in counted_ones):,} live" + (" (unsure)" if unsure else "")
    return "praxis: " + " · ".join([live, *warnings])
