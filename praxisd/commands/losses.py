"""`lost`, `restore`, `dismiss` and `erase`."""

from pathlib import Path

import click

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.entries import describe_gone
from praxisd.commands.picking import desk_for, entry_argument, is_gone, journals, name, pick
from praxisd.core import editing, lookup, losses, restoring
from praxisd.journal.ledger import Record

entries_argument = click.argument("entries", nargs=-1, metavar="[ENTRY]...")
all_option = click.option("--all", "every", is_flag=True, help="Every entry that `lost` lists.")


@command("lost")
@docs_option
@format_option
def lost(call: Call, docs: str | None, as_json: bool) -> None:
    """List the entries that vanished without being closed, moved or archived."""
    records = [record for group in _chosen(call, docs, (), every=True).values() for record in group]
    if as_json:
        call.say_json(list(map(describe_gone, records)))
    elif records:
        for record in records:
            how = (
                f"gone since {call.now.day_at(record.gone)} from" if record.gone else "cut short in"
            )
            call.say(f"{name(call, record)}  ({how} {call.shown(record.path)})")
        call.say("", "`praxisctl restore ID` or `--all` puts back; `praxisctl dismiss` lets go.")
    else:
        call.say("Nothing is lost.")


@command("restore --all", "restore 4adfab", "restore 4adfab --version 2")
@entries_argument
@all_option
@click.option("--version", type=int, metavar="N", help="Give one entry an earlier text of its own.")
@docs_option
@format_option
def restore(
    call: Call,
    entries: tuple[str, ...],
    every: bool,
    version: int | None,
    docs: str | None,
    as_json: bool,
) -> None:
    """Put lost, deleted or archived entries back in their place, keeping what came since."""
    if version is not None and (every or len(entries) != 1):
        raise click.UsageError("--version goes with exactly one entry.")
    chosen = _chosen(call, docs, entries, every=every)
    for root, records in chosen.items():
        with desk_for(call, root) as desk:
            if version is None or records[0].gone:
                restoring.restore(desk, [record.id for record in records])
            if version is not None:
                editing.revert(desk, records[0].id, version)
    _report(call, "restored", chosen, as_json)


@command("dismiss 4adfab", "dismiss --all")
@entries_argument
@all_option
@docs_option
@format_option
def dismiss(
    call: Call, entries: tuple[str, ...], every: bool, docs: str | None, as_json: bool
) -> None:
    """Say that lost entries were deleted on purpose. They can still be restored."""
    chosen = _chosen(call, docs, entries, every=every)
    for root, records in chosen.items():
        with desk_for(call, root) as desk:
            restoring.dismiss(desk, [record.id for record in records])
    _report(call, "dismissed", chosen, as_json)


@command("erase 4adfab --yes", "erase 4adfab --keep-current --yes", local=True)
@entry_argument
@click.option("--keep-current", is_flag=True, help="Erase only its earlier versions.")
@click.option("--yes", is_flag=True, help="Go ahead. This cannot be undone.")
@docs_option
@format_option
def erase(
    call: Call, entry: str, keep_current: bool, yes: bool, docs: str | None, as_json: bool
) -> None:
    """Remove an entry for good: from its document or archive, its history and the index."""
    state, record = pick(call, docs, entry)
    if not yes:
        raise click.UsageError(
            f"{name(call, record)} would be erased for good. To do it, add --yes."
        )
    with desk_for(call, state.root) as desk:
        restoring.erase(desk, record.id, keep_current=keep_current)
    if as_json:
        call.say_json({"erased": record.id})
    else:
        what = f"the earlier versions of {record.id}" if keep_current else record.id
        call.say(f"Erased {what}. Copies in git, backups and transcripts are beyond our reach.")


def _chosen(
    call: Call, docs: str | None, entries: tuple[str, ...], *, every: bool
) -> dict[Path, list[Record]]:
    if bool(entries) == every:
        raise click.UsageError("Give ids or titles, or --all.")
    states = journals(call, docs)
    chosen = {
        state.root: losses.lost(call.core, state, call.now)[:] if every else [] for state in states
    }
    for entry in entries:
        state, record = lookup.find(states, entry, is_gone)
        chosen[state.root].append(record)
    return {root: records for root, records in chosen.items() if records}


def _report(call: Call, done: str, chosen: dict[Path, list[Record]], as_json: bool) -> None:
    records = [record for group in chosen.values() for record in group]
    if as_json:
        call.say_json({done: [{"id": r.id, "title": r.title, "path": r.path} for r in records]})
    else:
        lines = [f"{done.capitalize()}: {name(call, r)}  ({call.shown(r.path)})" for r in records]
        call.say(*lines or ["Nothing is lost."])
