"""The table of commands, and the one way from a command line to its answer."""

import sqlite3
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import click

from praxisctl import VERSION
from praxisd.commands.call import Call
from praxisd.commands.declare import Command, Group, Shown
from praxisd.errors import PraxisError, cause_of
from praxisd.store.database import is_damage
from praxisd.text import one_line

# Heading in `--help`, then each command's module. A module is imported when it is first needed,
# and holds the command under the same name (with "_" after one that Python uses).
COMMANDS: dict[str, dict[str, str]] = {
    "Set-up": {
        "demo": "demo",
        "init": "setup",
        "uninstall": "setup",
        "track": "tracking",
        "untrack": "tracking",
        "doctor": "doctor",
        "start": "lifetime",
        "stop": "lifetime",
        "service": "service",
        "mcp": "mcp",
    },
    "Pipeline": {
        "pulse": "pipeline",
        "checkpoint": "pipeline",
        "review": "pipeline",
        "status": "status",
        "scan": "scan",
        "archive": "archive",
    },
    "Entries": {
        **dict.fromkeys(("list", "show", "search", "history"), "entries"),
        **dict.fromkeys(("add", "note", "promote", "close", "pin", "snooze"), "moves"),
        **dict.fromkeys(("lost", "restore", "dismiss", "erase"), "losses"),
    },
    "Live": {"watch": "watch", "notify": "notify", "nudge": "intents", "intents": "intents"},
    "Signals": {
        "reflect": "reflect",
        "outcome": "outcome",
        "calibrate": "calibrate",
        "report": "report",
    },
    "Projects": {"project": "project"},
}
_MODULES = {name: module for group in COMMANDS.values() for name, module in group.items()}


class _Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = vars(import_module(f"praxisd.commands.{_MODULES[cmd_name]}"))
        found: click.Command = module.get(f"{cmd_name}_") or module[cmd_name]
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in COMMANDS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(heading):
                formatter.write_dl(
                    [
                        (f"{name:<10}", c.get_short_help_str(200))
                        for name, c in commands.items()
                        if c
                    ]
                )


def _show_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        raise Shown(f"praxisctl {VERSION}")


root = _Root(
    "praxisctl",
    help="Looks after the notes that AI agents keep for themselves.",
    epilog="demo\ninit\nstatus",
    context_settings={"help_option_names": ["-h", "--help"], "terminal_width": 90},
    params=[
        click.Option(
            ["--version"],
            is_flag=True,
            is_eager=True,
            expose_value=False,
            callback=_show_version,
            help="Show the version and exit.",
        )
    ],
)


class Invocation(NamedTuple):
    command: click.Command
    arguments: Mapping[str, Any]


def parse(argv: list[str]) -> Invocation:
    # Hooks repeat a few short command lines, and parsing costs more than answering them.
    return (_parse_cached if sum(map(len, argv)) < 200 else _parse)(tuple(argv))


def _parse(argv: tuple[str, ...]) -> Invocation:
    command: click.Command = root
    name, rest, parent = "praxisctl", list(argv), None
    while isinstance(command, click.Group):
        if parent and command.invoke_without_command and _has_no_subcommand(rest):
            break
        if not rest:
            rest = ["--help"]
        parent = command.make_context(name, rest[:1], parent)
        found = command.get_command(parent, rest[0])
        if found is None:
            from difflib import get_close_matches

            close = get_close_matches(rest[0], command.list_commands(parent), 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise click.UsageError(f"there is no command {one_line(rest[0])!r}.{hint}", parent)
        name, rest, command = rest[0], rest[1:], found
    strict: dict[str, Any] = {"allow_extra_args": False} if isinstance(command, click.Group) else {}
    return Invocation(command, command.make_context(name, rest, parent, **strict).params)


def _has_no_subcommand(arguments: list[str]) -> bool:
    return not arguments or arguments[0].startswith("-")


_parse_cached = lru_cache(maxsize=128)(_parse)


def is_local(argv: list[str]) -> bool:
    """Whether only the caller's own process may run this. Help and usage errors are not."""
    try:
        command = parse(argv).command
    except (Shown, click.ClickException):
        return False
    return isinstance(command, Command) and command.local


def runs_in_daemon(argv: list[str]) -> bool:
    """Whether this is worth starting a daemon for."""
    try:
        parse(argv)
    except (Shown, click.ClickException):
        return False
    return not is_local(argv)


def run(argv: list[str], call: Call) -> int:
    """Run a command line and return its exit status."""
    try:
        command, arguments = parse(argv)
        assert command.callback
        try:
            return command.callback(call, **arguments) or 0
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            call.core.database.set_aside()
            return command.callback(call, **arguments) or 0
    except Shown as shown:
        call.say(str(shown))
        return 0
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else f"praxisctl {argv[0]}"
        call.complain(f"praxisctl: {error.format_message()}", f"See `{where} --help`.")
        return 2
    except ConnectionError:
        raise
    except (PraxisError, OSError, sqlite3.OperationalError) as error:
        lines = _cause(error).split("\n")
        call.complain("praxisctl: " + "\n".join(one_line(line, 1000) for line in lines))
        return 1


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {cause_of(error)}"
    return str(error)
