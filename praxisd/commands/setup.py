"""`init` and `uninstall`."""

import os
from collections.abc import Iterator
from pathlib import Path

import click
from tomlkit import TOMLDocument

from praxisd.commands import outcome, service
from praxisd.commands.call import Call
from praxisd.commands.declare import command, format_option
from praxisd.core.discovery import archives_of, discover
from praxisd.core.registry import Registry, document_table, journal_table, real
from praxisd.errors import PraxisError, SettingsError
from praxisd.hosts import HOSTS, install, praxis_echo
from praxisd.hosts.host import Host
from praxisd.hosts.install import Change
from praxisd.journal.roles import ROLES, Document
from praxisd.journal.templates import blank_document

host_option = click.option(
    "--host",
    "hosts",
    multiple=True,
    type=click.Choice(list(HOSTS), case_sensitive=False),
    callback=lambda _context, _parameter, names: [HOSTS[name] for name in dict.fromkeys(names)],
    help="Only this host. May be repeated.",
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")


class Steps:
    """Carries out changes, or only lists them, and reports them either way."""

    def __init__(self, call: Call, *, dry_run: bool = False) -> None:
        self._call = call
        self.dry_run = dry_run
        self.done: list[dict[str, str | None]] = []
        self.notes: list[str] = []

    def note(self, action: str, path: Path | str, what: str, backup: Path | None = None) -> None:
        kept = str(backup) if backup else None
        self.done.append({"action": action, "path": str(path), "what": what, "backup": kept})

    def apply(self, changes: list[Change]) -> None:
        for change in changes:
            exists = change.path.exists()
            action = "remove" if change.content is None else "update" if exists else "create"
            self.note(action, change.path, change.what, None if self.dry_run else change.apply())

    def report(self, as_json: bool, nothing: str) -> None:
        call = self._call
        if as_json:
            call.say_json({"dry_run": self.dry_run, "changes": self.done, "notes": self.notes})
            return
        for step in self.done:
            action = f"would {step['action']}" if self.dry_run else f"{step['action']}d"
            backup = f"; backup in {os.path.basename(step['backup'])}" if step["backup"] else ""
            path = call.shown(step["path"] or "")
            call.say(f"{call.paint(action, 'green')} {path} ({step['what']}{backup})")
        call.say(*([] if self.done else [nothing]), *self.notes)


def plan_hooks(call: Call, hosts: list[Host], registry: Registry, new: set[str]) -> list[Change]:
    """`new` are the documents that will exist by the time the plan is carried out."""
    documents = {
        root: discover(root, journal, registry.settings, call.core.places)
        for root, journal in registry.journals.items()
    }
    present = {
        root: [d for d in found if not d.escapes() and (d.path in new or os.path.exists(d.path))]
        for root, found in documents.items()
    }
    everything = [document for found in present.values() for document in found]
    personal = present[registry.personal] if registry.personal else []
    return [c for host in hosts for c in install.plan_install(host, call.env, everything, personal)]


@command("init", "init --docs ~/notes", "init --no-docs", "init --dry-run", local=True)
@click.option("--docs", metavar="DIR", help="The journal's folder. Default: yours, else ~.")
@host_option
@click.option("--no-hooks", is_flag=True, help="Leave the hosts alone.")
@click.option("--no-docs", is_flag=True, help="Create no documents.")
@dry_run_option
@format_option
def init(
    call: Call,
    docs: str | None,
    hosts: list[Host],
    no_hooks: bool,
    no_docs: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Create the missing documents, and set up the agent hosts that are installed.

    It can be run again at any time. It keeps everything that is not ours.
    """
    core, places, file = call.core, call.core.places, call.core.settings_file
    registry = core.registry
    root = registry.named(docs, call.cwd, call.env) or registry.personal or real(places.home)
    if root.exists() and not root.is_dir():
        raise PraxisError(f"{root} is a file; to adopt it, use `praxisctl track FILE --as ROLE`")
    found = discover(root, registry.journals.get(root), registry.settings, places)
    conventional = [d for d in found if os.path.basename(d.path) in ROLES[d.role].files]
    missing = [] if no_docs else [d for d in conventional if not os.path.lexists(d.path)]
    has_journal = bool(docs or missing or any(os.path.exists(d.path) for d in found))
    hosts = (
        []
        if no_hooks
        else hosts or [h for h in HOSTS.values() if install.is_installed(h, call.env)]
    )

    # Everything is planned, and so checked, before anything is written.
    draft = file.draft()
    before = draft.as_string()
    if has_journal:
        _register(call, draft, root, missing)
    planned = Registry(file.settings_in(draft), places)
    changes = plan_hooks(call, hosts, planned, {document.path for document in missing})
    if HOSTS["claude"] in hosts:
        changes += praxis_echo.plan_removal(call.env)

    steps = Steps(call, dry_run=dry_run)
    if not no_docs:
        _create_documents(steps, root, missing)
    if draft.as_string() != before:
        steps.note("update" if before else "create", file.path, f"journal {call.shown(root)}")
        if not dry_run:
            with file.editing() as live:
                _register(call, live, root, missing)
    steps.apply(changes)
    if has_journal and not dry_run:
        core.refresh(root, call.now)
    if has_journal and root == planned.personal:
        _take_over_totals(call, steps, root)
        steps.notes += outcome.take_over(call, root, dry_run=dry_run)
    if not hosts and not no_hooks:
        steps.notes.append(
            "No agent host was found. Install one and run this again, or pass --host."
        )
    elif changes and not dry_run:
        steps.notes.append("The pulse arrives with your agent's next session.")
    if changes:
        steps.notes += _host_notes(call, hosts, {change.path for change in changes})
    if not has_journal and not registry.journals:
        steps.notes.append("Next: `praxisctl track FILE --as ROLE` adopts the notes you have.")
    if steps.done and not dry_run:
        steps.notes += service.offer(call)
    steps.report(as_json, "Everything is set up already.")


@command("uninstall", local=True)
@host_option
@dry_run_option
@format_option
def uninstall(call: Call, hosts: list[Host], dry_run: bool, as_json: bool) -> None:
    """Take our hooks, rules and skills out of the hosts. Documents and history stay."""
    steps = Steps(call, dry_run=dry_run)
    steps.apply(
        [c for host in hosts or HOSTS.values() for c in install.plan_uninstall(host, call.env)]
    )
    steps.notes += service.reminder(call)
    steps.report(as_json, "No host has anything of ours.")


def _host_notes(call: Call, hosts: list[Host], changed: set[Path]) -> Iterator[str]:
    for host in hosts:
        for folder in install.foreign_skills(host, call.env):
            yield f"{call.shown(folder)} is not ours, so our skill of that name was left out."
        if host.next_step and host.settings_folder(call.env) / host.hooks_file in changed:
            yield host.next_step


def _register(call: Call, draft: TOMLDocument, root: Path, created: list[Document]) -> None:
    places = call.core.places
    journal = journal_table(draft, root, places)
    if not any(other.get("personal") for other in draft.unwrap()["journal"]):
        journal["personal"] = True
    for document in created:
        table = document_table(journal, root, Path(document.path), places)
        table["role"] = document.role
        if ROLES[document.role].archive:
            table.setdefault("auto_archive", True)


def _create_documents(steps: Steps, root: Path, missing: list[Document]) -> None:
    for document in missing:
        steps.note("create", document.path, document.role)
        if not steps.dry_run:
            Path(document.path).parent.mkdir(parents=True, exist_ok=True)
            with open(document.path, "x", encoding="utf-8") as file:
                file.write(blank_document(document.role))
    archives = archives_of(root)
    folders = [archives / role.archive for role in ROLES.values() if role.archive]
    if not all(map(Path.is_dir, folders)):
        steps.note("create", archives, "a folder for each role's archive")
        for folder in [] if steps.dry_run else folders:
            folder.mkdir(parents=True, exist_ok=True)


def _take_over_totals(call: Call, steps: Steps, root: Path) -> None:
    try:
        found = praxis_echo.totals(call.env)
    except SettingsError as error:
        steps.notes.append(f"praxis-echo's totals were not taken over: {error}")
        return
    if found is None:
        return
    path, flow = found
    if steps.dry_run or call.core.journal(root).store.take_over(flow, str(path), call.now.time):
        steps.notes.append(
            f"{'Would take' if steps.dry_run else 'Took'} over praxis-echo's totals: "
            f"graduations {flow.graduations}, dissolutions {flow.dissolutions}, "
            f"archival operations {flow.archival_ops}."
        )
