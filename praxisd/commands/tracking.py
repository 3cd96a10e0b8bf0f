"""`track` and `untrack`: adopting a file of any name."""

import os
from pathlib import Path
from typing import get_args

import click

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.scan import summarise
from praxisd.commands.setup import Steps, plan_hooks
from praxisd.core.discovery import discover
from praxisd.core.registry import document_table, journal_table, name_within, real
from praxisd.errors import PraxisError
from praxisd.hosts import HOSTS, install
from praxisd.hosts.host import Host
from praxisd.journal.git import repository_of
from praxisd.journal.roles import ROLES, Layout, RoleName
from praxisd.text import kilobytes

# Claude Code loads only this much of its own memory file, and says nothing about the rest.
_HOST_LOAD_LIMITS = {"memory.md": {"max_bytes": 25_000, "max_lines": 200}}
_ROOM_TO_GROW = 1.5
_count = click.IntRange(min=0)


@command(
    "track tasks/lessons.md --as praxis",
    "track open-questions.md --as curiosity --stale-days 30",
    local=True,
)
@click.argument("file")
@click.option(
    "--as",
    "role",
    required=True,
    type=click.Choice(list(ROLES), case_sensitive=False),
    help="Its stage in the pipeline.",
)
@docs_option
@click.option("--limits", is_flag=True, help="Apply the role's count limits and staleness.")
@click.option("--soft", type=_count, metavar="N", help="Warn at this many live entries.")
@click.option("--hard", type=_count, metavar="N", help="Over the limit at this many.")
@click.option("--stale-days", type=_count, metavar="N", help="Stale after more days than this.")
@click.option("--max-bytes", type=_count, metavar="N", help="The size budget; 0 for none.")
@click.option("--layout", type=click.Choice(get_args(Layout)), help="Do not infer the layout.")
@click.option("--level", type=click.IntRange(1, 6), help="Entries are headings of this depth.")
@click.option("--auto-archive/--no-auto-archive", default=None, help="Archive between sessions.")
@format_option
def track(
    call: Call,
    file: str,
    role: RoleName,
    docs: str | None,
    limits: bool,
    as_json: bool,
    **chosen: int | str | None,
) -> None:
    """Adopt a Markdown file of any name, or change how one is treated.

    It gets history and a size budget, and no count limit or staleness unless you ask.
    """
    core, path = call.core, call.path(file)
    if not path.is_file():
        raise PraxisError(f"{path} is not a file")
    root = _journal_for(call, path, docs)
    hosts = _hooked_hosts(call)
    role_limits = core.settings.limits(role)
    with core.settings_file.editing() as draft:
        journal = journal_table(draft, root, core.places)
        if (name := name_within(root, path, core.places)) in journal.get("ignore", ()):
            journal["ignore"].remove(name)
        table = document_table(journal, root, path, core.places)
        if "role" not in table:
            table.update(_size_budget(path, role_limits.max_bytes))
        table["role"] = role
        if path.is_symlink():
            table["links_to"] = str(real(path))
        if limits:
            names = ("soft", "hard", "stale_days", "keep_days")
            table.update({key: n for key in names if (n := getattr(role_limits, key))})
        table.update({key: value for key, value in chosen.items() if value is not None})
    Steps(call).apply(plan_hooks(call, hosts, core.registry, set()))

    state = next(d for d in core.refresh(root, call.now).documents if d.document.path == str(path))
    if as_json:
        call.say_json({"journal": str(root), **summarise(state)})
        return
    budget = state.document.limits.max_bytes
    call.say(
        f"Tracking {call.shown(path)} as {role}, in the journal at {call.shown(root)}.",
        f"It cannot be read: {state.error}"
        if state.error
        else f"{state.live} live and {state.closed} closed entries ({state.reading.layout}). "
        f"Size budget: {kilobytes(budget) if budget else 'none'}.",
    )
    if state.reading.doubt:
        call.say(f"Unsure: {state.doubt}. See `praxisctl scan`; --layout or --level settles it.")
    if not hosts:
        call.say("No agent hears of it yet: `praxisctl init --no-docs` adds the hooks.")


@command("untrack tasks/lessons.md", local=True)
@click.argument("file")
@format_option
def untrack(call: Call, file: str, as_json: bool) -> None:
    """Stop looking after a file, or a journal's whole folder. Files and history stay."""
    core, path = call.core, call.path(file)
    hosts = _hooked_hosts(call)
    whole = real(path) in core.registry.journals
    roots = [real(path)] if whole else _holders(call, path)
    if not roots:
        raise PraxisError(f"{path} is not tracked; `praxisctl scan` lists what is")
    with core.settings_file.editing() as draft:
        for root in roots:
            journal = journal_table(draft, root, core.places)
            if not whole:
                table = document_table(journal, root, path, core.places)
                journal["document"].remove(table)
                if str(path) in _paths(call, root, conventional_only=True):
                    journal.setdefault("ignore", []).append(name_within(root, path, core.places))
            unused = not (
                journal.get("personal") or journal.get("document") or journal.get("ignore")
            )
            if whole or (unused and not any(map(os.path.exists, _paths(call, root, True)))):
                draft["journal"].remove(journal)
    Steps(call).apply(plan_hooks(call, hosts, core.registry, set()))
    if as_json:
        call.say_json({"path": str(path)})
    else:
        call.say(f"No longer tracking {call.shown(path)}.")


def _hooked_hosts(call: Call) -> list[Host]:
    return [host for host in HOSTS.values() if install.is_hooked(host, call.env)]


def _paths(call: Call, root: Path, conventional_only: bool) -> list[str]:
    registry = call.core.registry
    journal = None if conventional_only else registry.journals[root]
    return [d.path for d in discover(root, journal, registry.settings, call.core.places)]


def _holders(call: Call, path: Path) -> list[Path]:
    return [root for root in call.core.registry.journals if str(path) in _paths(call, root, False)]


def _journal_for(call: Call, path: Path, docs: str | None) -> Path:
    """A project's notes belong to that project, so that only sessions there hear of them."""
    if docs:
        return call.root(docs)
    if holders := _holders(call, path):
        return holders[0]
    home, cwd = real(call.core.places.home), Path(call.cwd)
    registered = call.core.registry.holding(str(path.parent))
    around = filter(None, (registered, repository_of(path.parent)))
    if projects := [root for root in around if root != home]:
        return max(projects, key=lambda root: len(root.parts))
    if cwd not in (home, Path("/")):
        return cwd if path.is_relative_to(cwd) else repository_of(cwd) or path.parent
    return home if path.is_relative_to(home) else path.parent


def _size_budget(path: Path, usual: int) -> dict[str, int]:
    """A file that is large when it is adopted is warned of its growth, not of its size."""
    if known := _HOST_LOAD_LIMITS.get(path.name.casefold()):
        return known
    roomy = int(path.stat().st_size * _ROOM_TO_GROW) // 1000 * 1000
    return {"max_bytes": roomy} if 0 < usual < roomy else {}
