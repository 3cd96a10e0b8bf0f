"""`calibrate`."""

from collections.abc import Iterator

import click

from praxisd.commands.call import Call, RunHere
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.core import history
from praxisd.outcomes.calibration import Advice


@command("calibrate", "calibrate --apply")
@click.option("--apply", is_flag=True, help="Write the recommended limits into the settings.")
@docs_option
@format_option
def calibrate(call: Call, apply: bool, docs: str | None, as_json: bool) -> None:
    """Recommend limits, from each document's history and the outcomes meanwhile."""
    if apply and call.core.resident:
        raise RunHere
    state = call.journal(docs)
    advice = history.calibrate(call.core, state, call.now)
    changes = [each for each in advice if each.recommended != each.current]
    applied = apply and bool(changes)
    if applied:
        history.apply(call.core, state, changes)
    if as_json:
        fields = {"documents": advice, "recommendations": changes, "applied": applied}
        call.say_json({"journal": str(state.root), **fields})
        return
    if applied:
        closing = f"Written to {call.shown(call.core.places.config)}."
    elif changes:
        closing = "Add --apply to write these into the settings."
    elif not advice:
        closing = f"Too little to judge: {call.shown(state.root)} has no document with limits."
    elif all(each.action == "unsure" for each in advice):
        closing = "There is too little history to recommend anything yet."
    else:
        closing = "No change is recommended."
    call.say(*(line for each in advice for line in _described(call, each)), closing)


def _described(call: Call, advice: Advice) -> Iterator[str]:
    name = call.paint(call.shown(advice.path), bold=True)
    if advice.action == "unsure":
        yield f"{name}: {advice.reason}"
        return
    pairs = [
        (n, getattr(advice.current, n), getattr(advice.recommended, n)) for n in ("soft", "hard")
    ]
    limits = ", ".join(
        f"{limit} {old}" + (f" → {new}" if new != old else "") for limit, old, new in pairs if old
    )
    action = call.paint(advice.action, "green" if advice.action == "keep" else "yellow")
    yield f"{name}: {action} ({limits}), with {advice.confidence} confidence"
    yield from (f"  {line[0].upper()}{line[1:]}." for line in (advice.reason, *advice.evidence))
