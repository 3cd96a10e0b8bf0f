"""`archive`."""

import click

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.picking import desk_for, name
from praxisd.core import archiving, restoring
from praxisd.core.archiving import Plan
from praxisd.text import counted, one_line


@command("archive --dry-run", "archive", "archive --undo")
@click.option("--dry-run", is_flag=True, help="Show what would move, and stop.")
@click.option("--undo", is_flag=True, help="Take back the latest run.")
@docs_option
@format_option
def archive(call: Call, dry_run: bool, undo: bool, docs: str | None, as_json: bool) -> None:
    """Move whole entries out of documents that are over a limit, and old ones out of the log.

    The least recently touched go first, and a pinned one never.
    """
    if dry_run and undo:
        raise click.UsageError("--dry-run does not go with --undo.")
    state = call.journal(docs)
    if dry_run:
        _report(call, archiving.plan(state, call.now), dry_run, as_json)
        return
    with desk_for(call, state.root) as desk:
        if not undo:
            plan = archiving.plan(desk.state, call.now)
            if plan.moves:
                archiving.carry_out(desk, plan.moves)
            _report(call, plan, dry_run, as_json)
            return
        records = list(map(desk.record, restoring.undo_archive(desk)))
    if as_json:
        call.say_json(
            {"restored": [{"id": r.id, "title": r.title, "path": r.path} for r in records]}
        )
    else:
        call.say(*(f"Restored: {name(call, r)}  ({call.shown(r.path)})" for r in records))


def _report(call: Call, plan: Plan, dry_run: bool, as_json: bool) -> None:
    if as_json:
        moved = [
            {
                "id": record.id,
                "title": record.title,
                "role": record.role,
                "from": record.path,
                "lines": [entry.first + 1, entry.stop],
                "to": move.archive,
                "reason": reason,
            }
            for move in plan.moves
            for entry, record, reason in move.taken
        ]
        refused = [{"path": state.document.path, "reason": state.doubt} for state in plan.refused]
        call.say_json({"dry_run": dry_run, "moved": moved, "refused": refused})
        return
    for source, target, taken in plan.moves:
        call.say(
            f"{'Would move' if dry_run else 'Moved'} {counted(len(taken), 'entry', 'entries')} "
            f"from {call.shown(source.document.path)} to {call.shown(target)}:",
            *(f"  {name(call, r)}  (lines {e.first + 1}-{e.stop}, {why})" for e, r, why in taken),
        )
    for state in plan.refused:
        call.say(f"Refused {call.shown(state.document.path)}: {one_line(state.doubt, 300)}.")
    if not plan.moves:
        call.say("Nothing to archive.")
    elif not dry_run:
        call.say("`praxisctl archive --undo` takes it back.")
