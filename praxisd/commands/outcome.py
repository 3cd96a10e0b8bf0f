"""`outcome`."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from praxisd.clock import stamp_at
from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option, group
from praxisd.core import outcomes, sessions
from praxisd.core.outcomes import Book
from praxisd.errors import PraxisError
from praxisd.outcomes import vigil_pulse
from praxisd.outcomes.outcome import RESULTS, Cost, Outcome, label
from praxisd.outcomes.rates import in_words
from praxisd.outcomes.summary import Group, Summary, confidence_in_words, cost_in_words
from praxisd.text import counted, one_line

_COLOURS = {"success": "green", "partial": "yellow", "failed": "red", "surprising": "magenta"}
_MOST_GROUPS = 15
_NONE_YET = "No outcomes yet. `praxisctl outcome record` adds one."


@group("outcome record --intended 'Fix the flaky test' --result success", "outcome summary")
def outcome() -> None:
    """Record how tasks went, and see what goes well and what does not."""


def _probability(_context: click.Context, _: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        share = float(text.strip().removesuffix("%").replace(",", ".")) / (
            100 if "%" in text else 1
        )
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise click.BadParameter("give a number from 0 to 1, as 0.8, or a percentage, as 80%")
    return share


@command(
    "outcome record --intended 'Migrate orders' --result failed --domain database",
    "outcome record --intended 'Fix the flaky test' --result success --confidence 0.6",
)
@click.option("--intended", required=True, help="What the task was meant to do.")
@click.option(
    "--result",
    type=click.Choice(RESULTS, case_sensitive=False),
    default="unknown",
    help="How it went. Unknown, unless you say.",
)
@click.option("--happened", default="", help="What happened.")
@click.option("--lesson", default="", help="What to do differently, or again.")
@click.option("--type", metavar="NAME", default="", help="The kind of task, such as bugfix.")
@click.option("--domain", metavar="NAME", default="", help="Its field, such as database.")
@click.option(
    "--confidence",
    metavar="P",
    callback=_probability,
    help="How likely success seemed beforehand: 0.8, or 80%.",
)
@click.option("--session", metavar="ID", help="The conversation to take the cost from.")
@docs_option
@format_option
def record(
    call: Call, docs: str | None, session: str | None, as_json: bool, **stated: object
) -> None:
    """Record what was intended, what happened, and the lesson.

    Its tokens and tool rounds are counted from the session's transcript.
    """
    root = _root(call, docs)
    if session and not call.core.sessions.get(session):
        raise PraxisError(f"no session {session!r} is known; `praxisctl status` lists the latest")
    session = session or call.session_id or outcomes.session_in(call.core, root, call.cwd)
    draft = replace(Outcome(time=call.now.time, intended="", session=session), **stated)
    stored = outcomes.record(call.core, root, draft)
    if as_json:
        call.say_json(outcome_fields(stored))
    else:
        cost = f" ({cost_in_words(stored.cost)})" if stored.cost else ""
        call.say(f"Recorded outcome {stored.id}: {stored.result}{cost}.")


@command("outcome list", "outcome list --domain database --result failed", name="list")
@click.option("--result", type=click.Choice(RESULTS, case_sensitive=False), help="Only these.")
@click.option("--type", metavar="NAME", help="Only this kind of task.")
@click.option("--domain", metavar="NAME", help="Only this field.")
@click.option("--limit", type=click.IntRange(1), help="The latest N. Default: 20; in JSON, all.")
@docs_option
@format_option
def list_(
    call: Call, docs: str | None, limit: int | None, as_json: bool, **wanted: str | None
) -> None:
    """List the outcomes, oldest first."""
    everything = outcomes.recorded(call.core, _root(call, docs), call.now)
    filters = {name: label(value) for name, value in wanted.items() if value is not None}
    found = [o for o in everything if all(getattr(o, n) == v for n, v in filters.items())]
    shown = found[-(limit or (0 if as_json else 20)) :]
    if as_json:
        call.say_json(list(map(outcome_fields, shown)))
        return
    lines = [line for each in shown for line in _described(call, each)]
    if len(shown) < len(found):
        lines.insert(0, f"… {len(found) - len(shown):,} earlier: add --limit {len(found)}")
    call.say(*lines or ["No outcome matches." if everything else _NONE_YET])


@command("outcome summary")
@docs_option
@format_option
def summary(call: Call, docs: str | None, as_json: bool) -> None:
    """Show success by domain and type, cost, setbacks, and confidence against results."""
    found = outcomes.summary(call.core, _root(call, docs), call.now)
    if as_json:
        call.say_json(summary_fields(found))
        return
    confidence = found.confidence
    parts = {
        "Outcomes": overview(found),
        "By domain": _groups(found.domains),
        "By type": _groups(found.types),
        "Confidence beforehand": [
            f"expected {band.expected:.0%}: {in_words(band.success)}"
            for band in (confidence.bands if confidence else ())
        ],
        "Recent setbacks": [line for each in found.failures for line in _described(call, each)],
    }
    blocks = (
        "\n  ".join([call.paint(heading, bold=True), *lines])
        for heading, lines in parts.items()
        if lines
    )
    call.say("\n\n".join(blocks))


@command("outcome import ~/notes/caliber/outcomes.json", name="import", local=True)
@click.argument("file")
@docs_option
@format_option
def import_(call: Call, file: str, docs: str | None, as_json: bool) -> None:
    """Import vigil-pulse's outcomes.json. What is there already is skipped."""
    found = vigil_pulse.read_outcomes(call.path(file))
    new = call.core.part(Book).store.add_imported(str(call.root(docs)), found)
    if as_json:
        call.say_json({"imported": new, "skipped": len(found) - new})
    else:
        call.say(f"Imported {counted(new, 'outcome')}; {len(found) - new:,} known already.")


@command("outcome forget 12")
@click.argument("number", metavar="ID", type=click.IntRange(1, 2**62))
@docs_option
def forget(call: Call, number: int, docs: str | None) -> None:
    """Delete an outcome that is wrong, or that holds a secret."""
    if not call.core.part(Book).store.forget(str(call.root(docs)), number):
        raise PraxisError(f"there is no outcome {number}; `praxisctl outcome list` shows them")
    call.say(f"Forgot outcome {number}.")


for _subcommand in (record, list_, summary, import_, forget):
    outcome.add_command(_subcommand)


def take_over(call: Call, root: Path, *, dry_run: bool) -> list[str]:
    """Import vigil-pulse's outcomes during `init`. Returns what to tell the user."""
    store, notes = call.core.part(Book).store, []
    for path in filter(Path.is_file, (root / name for name in vigil_pulse.FILES)):
        try:
            found = vigil_pulse.read_outcomes(path)
        except (PraxisError, OSError) as error:
            notes.append(f"vigil-pulse's outcomes were not taken over: {one_line(str(error), 600)}")
            continue
        # A dry run must not create the database in order to find it empty.
        known = store.origins(str(root)) if call.core.database.path.exists() else set()
        if new := len(found.keys() - known):
            if not dry_run:
                store.add_imported(str(root), found)
            verb = "Would take" if dry_run else "Took"
            notes.append(f"{verb} over {counted(new, 'outcome')} from {call.shown(path)}.")
    return notes


def outcome_fields(outcome: Outcome) -> dict[str, object]:
    fields = asdict(outcome) | {"time": stamp_at(outcome.time)}
    del fields["cost"]
    return fields | (
        asdict(outcome.cost) if outcome.cost else dict.fromkeys(Cost.__struct_fields__)
    )


def summary_fields(found: Summary) -> dict[str, object]:
    return asdict(found) | {"failures": list(map(outcome_fields, found.failures))}


def overview(found: Summary) -> list[str]:
    lines = [_NONE_YET]
    if found.count:
        others = [f"{n:,} {name}" for name, n in found.results.items() if n and name != "success"]
        lines = ["; ".join([in_words(found.success), *([", ".join(others)] if others else [])])]
    lines += (f"Weak in {weak.domain}: {in_words(weak.success)}" for weak in found.weak)
    if found.confidence:
        lines.append(confidence_in_words(found.confidence))
    if found.cost.tokens or found.cost.tool_rounds:
        lines.append(f"Cost: {cost_in_words(found.cost)}")
    if found.unstated_sessions:
        lines.append(
            f"Result unknown: {counted(found.unstated_sessions, 'session')} recorded no outcome "
            f"({cost_in_words(found.unstated_cost)})"
        )
    return lines


def _root(call: Call, docs: str | None) -> Path:
    sessions.end_idle(call.core, call.now)
    return call.root(docs)


def _groups(groups: list[Group]) -> list[str]:
    if not any(each.name for each in groups):
        return []
    shown = groups[:_MOST_GROUPS]
    names = [each.name or "(none)" for each in shown]
    lines = []
    for name, each in zip(names, shown, strict=True):
        usual = f"; usually {cost_in_words(each.usual_cost)}" if each.usual_cost else ""
        lines.append(f"{name:<{max(map(len, names))}}  {in_words(each.success)}{usual}")
    more = len(groups) - len(shown)
    return [*lines, f"… and {more:,} more: add --format json"] if more else lines


def _described(call: Call, outcome: Outcome) -> Iterator[str]:
    result = call.paint(f"{outcome.result:<10}", _COLOURS.get(outcome.result, "dim"))
    about = [outcome.domain, outcome.type, cost_in_words(outcome.cost) if outcome.cost else ""]
    notes = ", ".join(filter(None, about))
    yield (
        f"{call.paint(f'{outcome.id:>4}', 'cyan')}  {call.now.day_at(outcome.time)}  {result}  "
        + one_line(outcome.intended, 100)
        + (call.paint(f"  ({notes})", "dim") if notes else "")
    )
    for name, text in (("Happened", outcome.happened), ("Lesson", outcome.lesson)):
        if text:
            yield f"      {name}: {one_line(text, 300)}"
