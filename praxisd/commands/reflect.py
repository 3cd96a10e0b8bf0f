"""`reflect`."""

from collections.abc import Iterator

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.core import history
from praxisd.core.signals import ADVICE
from praxisd.core.state import Item, JournalState
from praxisd.reflection.health import Finding, Health, in_words
from praxisd.reflection.signals import DESCRIPTIONS, Signal, ceiling, shown
from praxisd.text import one_line

_BARS = "▁▂▃▄▅▆▇█"
_SPARKS = 20
_ARROWS = {"rising": "↗", "steady": "→", "falling": "↘", None: " "}
_COLOURS = {"HEALTHY": "green", "WATCH": "yellow", "CONCERN": "red", "ALERT": "red", None: "dim"}


@command("reflect", "reflect --format json")
@docs_option
@format_option
def reflect(call: Call, docs: str | None, as_json: bool) -> None:
    """Judge whether the writing is alive or has turned mechanical.

    Each entry is scored against the earlier ones of its role. Repeats, and entries that cite
    nothing concrete, set the level: HEALTHY, WATCH, CONCERN or ALERT.
    """
    state = call.journal(docs)
    health = history.health(call.core, state, call.now)
    doubts = [f"{call.shown(d.document.path)}: {d.doubt}" for d in state.present if d.doubt]
    if as_json:
        call.say_json(
            {"journal": str(state.root), **health_fields(state, health), "unsure": doubts}
        )
        return
    call.say(
        call.paint(f"Reflection in {call.shown(state.root)}", bold=True),
        *(f"  {line}" for line in health_lines(call, health)),
        *(line for finding in health.findings for line in _finding(call, state, finding)),
        *(f"\nNot read with certainty: {one_line(doubt, 600)}" for doubt in doubts),
    )


def health_fields(state: JournalState, health: Health) -> dict[str, object]:
    def finding_fields(finding: Finding) -> dict[str, object]:
        return {
            "kind": finding.kind,
            "level": finding.level,
            "message": finding.message,
            "entries": [_entry_fields(entry, state.by_id.get(entry)) for entry in finding.entries],
            "resembles": finding.resembles,
        }

    return {
        "level": health.level,
        "summary": in_words(health),
        "scored": health.scored,
        "signals": {name: signal.value for name, signal in health.signals.items()},
        "trends": {name: signal.trend for name, signal in health.signals.items()},
        "history": {name: signal.history for name, signal in health.signals.items()},
        "findings": list(map(finding_fields, health.findings)),
    }


def health_lines(call: Call, health: Health) -> list[str]:
    lines = [call.paint(in_words(health), _COLOURS[health.level], bold=True)]
    for name, signal in health.signals.items():
        title, meaning = DESCRIPTIONS[name]
        if signal.value is not None:
            sparks = call.paint(f"{_sparkline(name, signal):<{_SPARKS}}", "blue")
            figure = f"{_ARROWS[signal.trend]} {shown(name, signal.value):>4}"
            lines.append(f"{title:<10}  {sparks}  {figure} {meaning}")
        elif health.scored:
            lines.append(f"{title:<10}  {call.paint('too little to measure', 'dim')}")
    return lines


def _sparkline(name: str, signal: Signal) -> str:
    scale = (len(_BARS) - 1) / ceiling(name, signal)
    return "".join(_BARS[round(value * scale)] for value in signal.history[-_SPARKS:])


def _entry_fields(entry: str, item: Item | None) -> dict[str, object]:
    return {
        "id": entry,
        "title": item and item.record.title,
        "path": item and item.document.path,
        "line": item and item.entry.first + 1,
    }


def _finding(call: Call, state: JournalState, finding: Finding) -> Iterator[str]:
    def named(entry: str) -> str:
        if not (item := state.by_id.get(entry)):
            return f"{call.paint(entry, 'cyan')}  (no longer in the journal)"
        where = call.paint(f"{call.shown(item.document.path)}:{item.entry.first + 1}", "dim")
        return f"{call.paint(entry, 'cyan')}  {one_line(item.record.title, 60)}  {where}"

    yield ""
    yield f"{call.paint(finding.level, _COLOURS[finding.level], bold=True)}: {finding.message}"
    yield from (f"  {named(entry)}" for entry in finding.entries)
    if finding.resembles:
        yield f"  The first is most like {named(finding.resembles)}"
    yield f"  {ADVICE[finding.kind]}."
