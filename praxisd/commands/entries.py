"""Reading entries: `list`, `show`, `search` and `history`."""

from datetime import datetime
from itertools import groupby

import click

from praxisd.clock import stamp_at
from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.picking import entry_argument, journals, name, pick, place, role_type
from praxisd.commands.scan import describe, why_stale
from praxisd.core import losses
from praxisd.core.search import Hit, catalogue_of, state_of
from praxisd.core.state import Item
from praxisd.errors import PraxisError
from praxisd.journal.ledger import Record, Version
from praxisd.journal.roles import ROLES
from praxisd.text import counted, lines_of, one_line

_LATEST = 30
_FATES = {
    "lost": "lost",
    "dismissed": "deleted on purpose",
    "deleted": "deleted after it was finished",
    "absorbed": "part of other text now",
    "archived": "archived",
    "git": "taken away by git",
    "reread": "no longer read as an entry",
}


@command("list", "list --role thoughts --stale", "list --state closed", name="list")
@click.option("--role", "roles", multiple=True, type=role_type, help="May be repeated.")
@click.option(
    "--state",
    "wanted",
    type=click.Choice(["live", "closed", "archived", "lost", "all"], case_sensitive=False),
    default="live",
    help="Default: live.",
)
@click.option("--stale", is_flag=True, help="Only stale entries, the oldest first.")
@docs_option
@format_option
def list_(
    call: Call, roles: tuple[str, ...], wanted: str, stale: bool, docs: str | None, as_json: bool
) -> None:
    """List entries, with their ids and ages. The log is listed only with --role log."""
    state, now = call.journal(docs), call.now

    counted_roles = {found.document.role for found in state.present} - {"log"}
    shown_roles = roles or (counted_roles and set(ROLES) - {"log"}) or set(ROLES)

    def fits(record: Record, its_state: str) -> bool:
        return record.role in shown_roles and wanted in (its_state, "all")

    items = [i for i in (state.stale(now) if stale else state.items()) if fits(i.record, i.state)]
    archived = (record for record in state.gone if record.fate == "archived")
    absent = () if stale else (*losses.lost(call.core, state, now), *archived)
    gone = [record for record in absent if record.fate and fits(record, record.fate)]
    if as_json:
        call.say_json([*(describe(item, now) for item in items), *map(describe_gone, gone)])
    elif items or gone:
        call.say(*(_line(call, item) for item in items), *(_gone_line(call, r) for r in gone))
    else:
        call.say("No such entries.")


@command("show 4adfab", "show 'first error'", "show 4adfab --version 1")
@entry_argument
@click.option("--version", type=click.IntRange(min=1), metavar="N", help="As `history` numbers it.")
@docs_option
@format_option
def show(call: Call, entry: str, version: int | None, docs: str | None, as_json: bool) -> None:
    """Print an entry, given its id or a piece of its title."""
    state, record = pick(call, docs, entry)
    store, digest = call.core.journal(state.root).store, record.digest
    if version:
        versions = store.versions(record.id)
        if version > len(versions):
            raise PraxisError(f"{record.id} has versions 1 to {len(versions)}")
        digest = versions[version - 1].digest
    text, item = store.text(digest).decode(), state.by_id.get(record.id)
    if as_json:
        call.say_json(
            (describe(item, call.now) if item else describe_gone(record)) | {"text": text}
        )
        return
    call.say(_line(call, item) if item else _gone_line(call, record))
    if item and item.is_stale(call.now):
        call.say(call.paint(f"Stale: {why_stale(item, call.now)}", "yellow"))
    call.say("", *lines_of(text))


@command("search retry timeout", "search 'cold start' --limit 5")
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=20, metavar="N", help="Default: 20.")
@docs_option
@format_option
def search(call: Call, words: tuple[str, ...], limit: int, docs: str | None, as_json: bool) -> None:
    """Find live, closed, archived and lost entries that have all these words, best first."""
    terms = " ".join(words).split()
    if not terms:
        raise PraxisError("there is nothing to search for")
    hits: list[tuple[Hit, str]] = []
    for state in journals(call, docs):
        catalogue = catalogue_of(call.core, state.root)
        found = catalogue.find(state, terms, limit - len(hits))
        hits += ((hit, _excerpt(catalogue.text(hit), terms)) for hit in found)
    if as_json:
        call.say_json([describe_hit(hit) | {"excerpt": excerpt} for hit, excerpt in hits])
        return
    for hit, excerpt in hits:
        call.say(hit_line(call, hit), *([f"{'':8}{call.paint(excerpt, 'dim')}"] if excerpt else []))
    if not hits:
        call.say("Nothing was found.")


@command("history", "history 4adfab")
@click.argument("entry", required=False)
@docs_option
@format_option
def history(call: Call, entry: str | None, docs: str | None, as_json: bool) -> None:
    """Show an entry's versions and its path through the pipeline, or the latest changes."""
    if entry is None:
        latest = call.core.journal(call.journal(docs).root).store.latest(_LATEST)
        if as_json:
            call.say_json([_describe_version(version) for version in latest])
        else:
            call.say(
                *[f"{v.entry}  {_version_line(call, v)}" for v in latest] or ["No history yet."]
            )
        return
    state, record = pick(call, docs, entry)
    store = call.core.journal(state.root).store
    versions = store.versions(record.id)
    roles = {found.document.path: found.document.role for found in state.documents}
    path = [role for role, _ in groupby(roles.get(v.path, record.role) for v in versions)]
    if as_json:
        described = [
            _describe_version(v) | {"version": n, "text": store.text(v.digest).decode()}
            for n, v in enumerate(versions, 1)
        ]
        call.say_json(
            {"id": record.id, "title": record.title, "stages": path, "versions": described}
        )
        return
    end = _FATES[record.fate] if record.fate else one_line(record.closed)
    call.say(name(call, record), "Path: " + " → ".join([*path, *filter(None, [end])]), "")
    call.say(*(f"{n:>3}  {_version_line(call, v)}" for n, v in enumerate(versions, 1)))
    call.say("", f"`praxisctl show {record.id} --version N` prints one.")


def describe_gone(record: Record) -> dict[str, object]:
    return {
        "id": record.id,
        "title": record.title,
        "role": record.role,
        "path": record.archive or record.path,
        "state": state_of(record),
        "section": record.section or None,
        "gone": record.gone and stamp_at(record.gone),
    }


def describe_hit(hit: Hit) -> dict[str, object]:
    return {key: value for key, value in hit._asdict().items() if key != "digest"}


def hit_line(call: Call, hit: Hit) -> str:
    where = call.shown(hit.path) + (f":{hit.line}" if hit.line else "")
    entry_id = call.paint(hit.id or "     -", "cyan")
    return f"{entry_id}  {one_line(hit.title, 90)}  ({hit.state}, {where})"


def _line(call: Call, item: Item) -> str:
    record, now = item.record, call.now
    asleep = record.snoozed_until and now.today < now.day_of(record.snoozed_until)
    marks = [
        one_line(item.entry.closed),
        call.paint("stale", "yellow") if item.is_stale(now) else "",
        "pinned" if item.pinned else "",
        f"snoozed until {record.snoozed_until}" if asleep else "",
        counted(item.days(now), "day"),
        place(call, item),
    ]
    return f"{name(call, record)}  ({', '.join(filter(None, marks))})"


def _gone_line(call: Call, record: Record) -> str:
    fate = _FATES[record.fate or "lost"]
    return f"{name(call, record)}  ({fate}, {call.shown(record.archive or record.path)})"


def _excerpt(text: str, terms: list[str]) -> str:
    body = text.partition("\n")[2]
    lowered = body.lower()
    at = next((at for term in terms if (at := lowered.find(term.lower())) >= 0), None)
    return (
        ""
        if at is None
        else one_line(body[max(body.rfind("\n", 0, at), at - 40, 0) : at + 80], 100)
    )


def _describe_version(version: Version) -> dict[str, object]:
    return {
        "id": version.entry,
        "time": stamp_at(version.time),
        "change": version.change,
        "title": version.title,
        "path": version.path,
        "section": version.section or None,
        "closed_as": version.closed or None,
    }


def _version_line(call: Call, version: Version) -> str:
    time = datetime.fromtimestamp(version.time, call.now.zone)
    section = f", {one_line(version.section, 30)}" if version.section else ""
    return (
        f"{time:%Y-%m-%d %H:%M}  {version.change:<9}  {one_line(version.title, 60)}  "
        f"({call.shown(version.path)}{section})"
    )
