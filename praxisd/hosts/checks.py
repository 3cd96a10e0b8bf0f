"""What `doctor` says about each host."""

import shlex
import shutil
from collections.abc import Iterator, Mapping

from praxisd.clock import Now
from praxisd.core.checks import Check
from praxisd.core.core import Core
from praxisd.errors import PraxisError
from praxisd.hosts import HOSTS, cordis, install, rules, trust
from praxisd.hosts.codex import CODEX
from praxisd.hosts.hookfile import OURS, HookFile
from praxisd.hosts.host import Host
from praxisd.store.hooks import HookStore
from praxisd.text import counted

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def check_hosts(core: Core, env: Mapping[str, str], now: Now) -> list[Check]:
    hosts = [host for host in HOSTS.values() if install.is_installed(host, env)]
    if not hosts:
        return [Check("Hosts", "note", "no agent host was found", "praxisctl init --host HOST")]
    checks: list[Check] = []
    for host in hosts:
        try:
            checks += _check_host(core, host, env, now)
        except (PraxisError, OSError) as error:
            checks.append(
                Check(host.title, "fault", str(error), "mend that file, then run praxisctl init")
            )
    return checks


def _check_host(core: Core, host: Host, env: Mapping[str, str], now: Now) -> Iterator[Check]:
    firings = HookStore(core.database).firings(host.name)
    file = core.places.abbreviate(host.settings_folder(env) / host.hooks_file)
    remedy = f"praxisctl init --no-docs --host {host.name}"
    hooked = install.is_hooked(host, env)
    if not hooked:
        detail = f"no hooks in {file}; that is right only if you use the plugin"
        yield Check(host.title, "note", detail, remedy)
    elif trouble := _trouble(host, env):
        yield Check(host.title, "fault", f"{trouble} ({file})", remedy)
    else:
        yield Check(host.title, "ok", f"hooks in {file}")
    if (hooked or firings) and host.off_switch:
        name, value = host.off_switch
        if HookFile(host, host.settings_folder(env)).setting(name) is value:
            yield Check(host.title, "fault", f"{name} turns every hook off", f"remove it in {file}")
    if firings:
        ago = (
            f"{event} {_ago(now.time - firings[event]) if event in firings else 'never'}"
            for event, *_ in host.wiring
        )
        yield Check(f"{host.title} hooks", "ok", "last fired: " + ", ".join(ago))
    elif hooked:
        yield Check(f"{host.title} hooks", "note", "never fired", "start a new session there")
    if host is CODEX and (hooked or trust.has_plugin(env)):
        yield from _check_trust(env, hooked)


def _trouble(host: Host, env: Mapping[str, str]) -> str:
    folder = host.settings_folder(env)
    if host.hooks_format == "cordis":
        programs = {cordis.installed_program(folder / host.hooks_file) or ""}
    else:
        lines = HookFile(host, folder).lines(OURS)
        # With no documents there is no write to hear of.
        needed = (wiring.event for wiring in host.wiring if wiring.moment != "write")
        if missing := [event for event in needed if event not in lines]:
            return f"there is no hook for {', '.join(missing)}"
        programs = {shlex.split(line)[0] for line in lines.values()}
    if gone := [name for name in programs if not shutil.which(name, path=env.get("PATH"))]:
        return f"the hooks run {gone[0]}, which is gone"
    return "" if rules.has_rules(host, env) else "the hooks are there, but not the agent's rules"


def _check_trust(env: Mapping[str, str], hooked: bool) -> Iterator[Check]:
    subject, remedy = "Codex trust", "start Codex, and review the praxisctl hooks with /hooks"
    try:
        hooks = trust.our_hooks(env)
    except PraxisError as error:
        if hooked and not trust.was_ever_given(env):
            yield Check(subject, "fault", "Codex skips the hooks, as they are not trusted", remedy)
        elif hooked:
            yield Check(subject, "note", f"unknown: {error}", remedy)
        return
    # Either install of a hook is enough.
    events = {hook.event_name for hook in hooks}
    if skipped := sorted(events - {hook.event_name for hook in hooks if hook.runs}):
        detail = f"Codex skips the hooks that are not trusted or are off: {', '.join(skipped)}"
        yield Check(subject, "fault", detail, remedy)
    elif hooks:
        yield Check(subject, "ok", "the hooks are trusted")
    elif hooked:
        yield Check(subject, "fault", "Codex does not load the hooks", remedy)


def _ago(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
