"""`service`."""

import shutil

from praxisd.commands.call import Call
from praxisd.commands.declare import command, format_option, group
from praxisd.errors import PraxisError
from praxisd.launch import daemon_info, install_service, uninstall_service
from praxisd.service import service_of


def reminder(call: Call) -> list[str]:
    """What `uninstall` says about the service."""
    installed = service_of(call.core.places, call.env).is_installed()
    return ["The service is still there: `praxisctl service uninstall`."] if installed else []


def offer(call: Call) -> list[str]:
    """What `init` says about the service."""
    found = service_of(call.core.places, call.env)
    if found.is_installed() or not shutil.which(found.command[0], path=call.env.get("PATH")):
        return []
    return ["To be notified while no agent is running: `praxisctl service install`."]


@group("service install", "service status")
def service() -> None:
    """Keep the daemon running from login on, under systemd or launchd."""


@command("service install", local=True)
@format_option
def install(call: Call, as_json: bool) -> None:
    """Install and start the service. It takes over from a daemon that is running."""
    found = service_of(call.core.places, call.env)
    if not found.is_available():
        raise PraxisError(
            f"{found.manager} does not answer for this user (`{' '.join(found.command)}`). "
            "Run this in a login session, or run `praxisctl start` at login"
        )
    pid = install_service(found)
    if as_json:
        call.say_json({"manager": found.manager, "files": list(map(str, found.paths)), "pid": pid})
    else:
        call.say(
            *(f"{call.paint('installed', 'green')} {call.shown(path)}" for path in found.paths),
            f"praxisd is running under {found.manager} (pid {pid}), and starts when you log in.",
        )


@command("service uninstall", local=True)
@format_option
def uninstall(call: Call, as_json: bool) -> None:
    """Stop and remove the service. Commands start the daemon on demand again."""
    found = service_of(call.core.places, call.env)
    removed = [path for path in found.paths if path.exists()]
    if removed:
        uninstall_service(found)
    if as_json:
        call.say_json({"removed": list(map(str, removed))})
    else:
        lines = [f"{call.paint('removed', 'green')} {call.shown(path)}" for path in removed]
        call.say(*lines or ["The service is not installed."])


@command("service status", local=True)
@format_option
def status(call: Call, as_json: bool) -> None:
    """Say whether the service is installed, enabled and running."""
    found, info = service_of(call.core.places, call.env), daemon_info(call.core.places)
    installed = found.is_installed()
    enabled = installed and found.is_enabled()
    pid = info.pid if info and info.supervised else None
    if as_json:
        facts = {"installed": installed, "enabled": enabled, "running": bool(pid), "pid": pid}
        call.say_json({"manager": found.manager, **facts})
    elif installed:
        login = "starts at login" if enabled else "does not start at login"
        running = f"is running (pid {pid})" if pid else "is not running"
        call.say(f"The {found.manager} service is installed, {login}, and {running}.")
    else:
        call.say("The service is not installed. `praxisctl service install` does that.")


for subcommand in (install, uninstall, status):
    service.add_command(subcommand)
