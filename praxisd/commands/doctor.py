"""`doctor`."""

import os
import shlex
import sqlite3
from collections.abc import Iterator

from praxisctl import VERSION
from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.core import intents, projects
from praxisd.core.briefing import docs_argument
from praxisd.core.checks import Check
from praxisd.core.state import JournalState
from praxisd.errors import PraxisError, SettingsError
from praxisd.hosts.checks import check_hosts
from praxisd.launch import DaemonInfo, daemon_info, is_running
from praxisd.notify.courier import Courier
from praxisd.notify.receivers import DESKTOP, receivers_of
from praxisd.service import service_of
from praxisd.store.database import is_damage
from praxisd.text import counted, one_line, quoted

_MARKS = {"ok": ("ok", "green"), "note": ("note", "yellow"), "fault": ("FAULT", "red")}
_RESTART = "`praxisctl stop`, then `praxisctl start`"


@command("doctor", local=True)
@docs_option
@format_option
def doctor(call: Call, docs: str | None, as_json: bool) -> int:
    """Check the set-up, and give the remedy for each fault. The status is 1 if there is one."""
    checks = list(_examine(call, docs))
    faults = sum(check.status == "fault" for check in checks)
    if as_json:
        call.say_json({"ok": not faults, "checks": [check._asdict() for check in checks]})
        return bool(faults)
    width = max(len(check.subject) for check in checks)
    for check in checks:
        word, colour = _MARKS[check.status]
        mark = call.paint(f"{word:<5}", colour)
        call.say(f"{mark}  {check.subject:<{width}}  {one_line(check.detail, 600)}")
        if check.remedy:
            call.say(f"{'':<{width + 7}}  → {one_line(check.remedy, 600)}")
    call.say("", f"{counted(faults, 'fault')}." if faults else "Nothing is wrong.")
    return bool(faults)


def _examine(call: Call, docs: str | None) -> Iterator[Check]:
    """A part that cannot be examined is a fault of its own, and hides no other."""
    parts = {
        "settings": _settings(call),
        "state": _state(call),
        "daemon": _daemon(call),
        "service": _service(call),
        "hosts": _hosts(call),
        "documents": _journals(call, docs),
        "project": _project(call),
        "outbox": _outbox(call),
    }
    for subject, checks in parts.items():
        try:
            yield from checks
        except SettingsError as error:
            if subject == "settings":
                yield Check(subject, "fault", str(error), "correct that file")
        except (PraxisError, OSError, sqlite3.Error) as error:
            cause, _, remedy = str(error).partition("; ")
            if is_damage(error):
                remedy = "`praxisctl status` sets the damaged database aside"
            yield Check(subject, "fault", cause, remedy or "put that right, and run this again")


def _project(call: Call) -> Iterator[Check]:
    if found := projects.overview(call.core, call.cwd):
        state = "enabled" if found.enabled else "paused"
        yield Check("project", "ok", f"{call.shown(found.root)} is {state}")


def _settings(call: Call) -> Iterator[Check]:
    path, settings = call.core.places.config, call.core.settings
    if not path.exists():
        yield Check("settings", "ok", "the defaults")
    elif settings.notify.webhook and path.stat().st_mode & 0o044:
        detail = f"{call.shown(path)} holds webhooks, and others may read it"
        yield Check("settings", "fault", detail, f"chmod 600 {shlex.quote(str(path))}")
    else:
        yield Check("settings", "ok", call.shown(path))


def _state(call: Call) -> Iterator[Check]:
    database, folder = call.core.database, call.shown(call.core.places.state)
    if database.is_volatile():
        detail = f"{folder} cannot be written ({database.unwritable})"
        yield Check("state", "fault", detail, "free some space, or run this outside the sandbox")
    else:
        yield Check("state", "ok", folder)
    for path in database.damaged_files():
        detail = f"a damaged database was set aside as {call.shown(path)}"
        yield Check("state", "fault", detail, "recover what you need from it, and delete it")


def _daemon(call: Call) -> Iterator[Check]:
    places = call.core.places
    try:
        info = daemon_info(places)
    except PermissionError as error:
        detail = f"{call.shown(places.socket)} cannot be used: {error.strerror or error}"
        yield Check("socket", "fault", detail, "allow it in the sandbox, or run this outside")
        return
    if info:
        yield from _running(call, info)
    elif is_running(places):
        detail = f"a daemon is running, but does not answer at {call.shown(places.socket)}"
        yield Check("socket", "fault", detail, "wait five seconds, then `praxisctl start`")
    elif service_of(places, call.env).is_installed() or call.core.settings.notify.webhook:
        yield Check("daemon", "fault", "not running, so nobody is notified", "praxisctl start")
    else:
        yield Check("daemon", "note", "not running; the next command or hook starts it")


def _running(call: Call, info: DaemonInfo) -> Iterator[Check]:
    places = call.core.places
    yield Check("daemon", "ok", f"running (pid {info.pid})")
    if info.outdated:
        detail = f"the daemon ({info.version}) is older than this install ({VERSION})"
        remedy = "praxisctl service install" if info.supervised else "praxisctl start"
        yield Check("version", "fault", detail, remedy)
    else:
        yield Check("version", "ok", info.version)
    yield Check("socket", "ok", call.shown(places.socket))
    if info.watcher_error:
        detail = f"it failed ({info.watcher_error}), so edits are noticed late"
        remedy = "raise fs.inotify.max_user_watches and max_user_instances with sysctl"
        yield Check("watcher", "fault", detail, f"{remedy}; see {call.shown(places.log)}")
    else:
        yield Check("watcher", "ok", f"following {counted(info.folders, 'folder')}")
    if info.settings != str(places.config):
        detail = f"the daemon obeys other settings: {info.settings}"
        remedy = "praxisctl service install" if info.supervised else _RESTART
        yield Check("daemon", "fault", detail, remedy)
    elif not info.desktop and DESKTOP in receivers_of(call.core):
        yield Check("desktop", "fault", "the daemon was started outside this desktop", _RESTART)


def _service(call: Call) -> Iterator[Check]:
    service, remedy = service_of(call.core.places, call.env), "praxisctl service install"
    if not service.is_installed():
        detail = "not installed; after a login, nobody is notified until a command or hook runs"
        yield Check("service", "note", detail, remedy if service.is_available() else "")
    elif not service.is_available():
        detail = f"installed, but {service.manager} does not answer"
        yield Check("service", "fault", detail, "log in, or `praxisctl service uninstall`")
    elif not service.is_enabled():
        yield Check("service", "fault", "installed, but it does not start at login", remedy)
    elif not service.runs_this_install():
        yield Check("service", "fault", "it runs another install of praxisd", remedy)
    else:
        yield Check("service", "ok", f"under {service.manager}, from login on")


def _hosts(call: Call) -> Iterator[Check]:
    yield from check_hosts(call.core, call.env, call.now)


def _journals(call: Call, docs: str | None) -> Iterator[Check]:
    registered = call.core.registry.journals
    for root in [call.root(docs)] if docs or not registered else registered:
        state = call.core.refresh(root, call.now)
        if root in registered and not os.path.isdir(root):
            remedy = f"bring it back, or `praxisctl untrack {shlex.quote(str(root))}`"
            yield Check("documents", "fault", f"the folder {call.shown(root)} is gone", remedy)
        elif not state.present:
            yield Check("documents", "note", f"none in {call.shown(root)}", "praxisctl init")
        else:
            yield from _documents(call, state)
        yield from _queues(call, state)


def _documents(call: Call, state: JournalState) -> Iterator[Check]:
    if clear := sum(not document.doubt for document in state.present):
        yield Check("documents", "ok", f"{clear} read in {call.shown(state.root)}")
    for document in state.present:
        name = call.shown(document.document.path)
        if document.error:
            cause, _, remedy = document.error.partition("; ")
            remedy = remedy or "make it a file that you can read"
            yield Check("documents", "fault", f"{name} cannot be read: {cause}", remedy)
        elif document.doubt:
            remedy = (
                f"see `praxisctl scan{docs_argument(state.root, call.core.places)}`; "
                "`praxisctl track` with --layout or --level settles it"
            )
            yield Check("documents", "fault", f"{name} is uncertain: {document.doubt}", remedy)


def _queues(call: Call, state: JournalState) -> Iterator[Check]:
    for queue in intents.queues(call.core, state.root):
        (pending, _, error), name = queue.read(), call.shown(queue.path)
        if error:
            cause, _, remedy = error.rpartition("; ") if "; " in error else (error, "", "repair it")
            yield Check("intents", "fault", f"{name} cannot be read: {cause}", remedy)
        for intent in pending:
            if intent.scheduled is None:
                detail = f"{quoted(intent.topic)} in {name} has a time that cannot be understood"
                yield Check("intents", "fault", detail, "write it as 2026-03-01T09:00:00Z")


def _outbox(call: Call) -> Iterator[Check]:
    outbox = call.core.part(Courier).outbox
    backlogs, receivers = outbox.backlogs(), receivers_of(call.core)
    if not receivers:
        yield Check("outbox", "note", "no desktop and no webhook", "praxisctl notify add URL")
    for name, receiver in receivers.items():
        health, waiting = outbox.health(name), backlogs[name].events if name in backlogs else 0
        facts = [
            f"{receiver.title}: {health.error or 'no failure'}",
            *([f"{counted(waiting, 'event')} waiting"] if waiting else []),
            *([f"gave up on {counted(health.dropped, 'message')}"] if health.dropped else []),
            *(["nothing more is sent"] if health.halted else []),
        ]
        if not health.error:
            yield Check("outbox", "ok", "; ".join(facts))
        elif name == DESKTOP and not health.delivered:
            # A server has a session bus too, and nobody expects a desktop there.
            remedy = "start a notification server, or set `desktop = false` under [notify]"
            yield Check("outbox", "note", "; ".join(facts), remedy)
        else:
            remedy = f"check the receiver, then `praxisctl notify test {name}`"
            yield Check("outbox", "fault", "; ".join(facts), remedy)
