"""The whole page. It has no script and asks for nothing, and its policy holds it to that."""

from collections.abc import Iterator
from datetime import datetime
from importlib.resources import files

from praxisd.clock import Now
from praxisd.core import history, outcomes
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.outcomes.summary import Summary
from praxisd.reflection.health import Health
from praxisd.report import pipeline, signals
from praxisd.report.markup import Markup, tag, theirs
from praxisd.report.project import project
from praxisd.text import counted, one_line

OPENING = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="praxisd">
"""
_HEAD = """<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
"""


def page(core: Core, state: JournalState, directory: str, now: Now) -> str:
    """`directory` says which project to show."""
    stays = history.stays(core, state, pipeline.staged(state))
    health, summary = history.health(core, state, now), outcomes.summary(core, state.root, now)
    name = core.places.abbreviate(state.root)
    made = datetime.fromtimestamp(now.time, now.zone)
    body = tag(
        "main",
        tag("h1", "The journal in ", theirs(name, 300)),
        tag("p.note", f"As it stood on {made:%Y-%m-%d at %H:%M}"),
        tag("div.tiles", _tiles(state, health, summary, now)),
        pipeline.flow(state, stays),
        pipeline.waiting(state, stays, now),
        pipeline.limits(state, stays, now),
        signals.reflection(state, health),
        signals.outcomes(summary, now),
        project(core, directory),
    )
    style = Markup(files("praxisd.report").joinpath("style.css").read_text(encoding="utf-8"))
    title = tag("title", f"praxisd: {one_line(name)}")
    return f"{OPENING}{_HEAD}{title}\n{tag('style', style)}\n{body}\n</html>\n"


def _tiles(state: JournalState, health: Health, summary: Summary, now: Now) -> Iterator[Markup]:
    def tile(name: str, figure: str, style: str, note: str) -> Markup:
        return tag("div.card", tag("h3", name), tag(f"p.big.{style}", figure), tag("p.note", note))

    documents, flow, success = pipeline.staged(state), state.flow, summary.success
    over = sum(document.pressure == "hard" for document in documents)
    yield tile(
        "Live entries",
        f"{sum(document.live for document in documents):,}",
        "bad" if over else "plain",
        f"{len(state.stale(now)):,} stale"
        + (f"; {counted(over, 'document')} full" if over else ""),
    )
    yield tile(
        "Last movement",
        str(now.day_at(flow.last_movement)) if flow.last_movement else "None yet",
        "warn" if state.is_frozen else "plain",
        f"{counted(flow.graduations, 'graduation')}, {counted(flow.dissolutions, 'dissolution')}",
    )
    yield tile(
        "Reflection",
        (health.level or "Unsure").title(),
        signals.LEVEL_STYLES[health.level],
        f"from {counted(health.scored, 'entry', 'entries')}",
    )
    yield tile(
        "Success",
        "Unknown" if success.rate is None else f"{success.rate:.0%}",
        "plain",
        f"of {counted(success.stated, 'stated result')}",
    )
