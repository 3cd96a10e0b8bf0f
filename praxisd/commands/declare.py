"""How a command is declared: a click command whose function takes a `Call` first."""

from collections.abc import Callable
from typing import Any, TypeAlias

import click

Action: TypeAlias = Callable[..., int | None]


class Shown(Exception):
    """The whole answer is this text, as with `--help`."""


def _show_help(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        raise Shown(context.get_help())


class _Declared(click.Command):
    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        # click would print to this process's output, which in the daemon is not the caller's.
        option = super().get_help_option(ctx)
        if option:
            option.callback = _show_help
        return option

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            with formatter.section("Examples"):
                for example in self.epilog.split("\n"):
                    formatter.write(f"  praxisctl {example}\n")


class Command(_Declared):
    local = False


class LocalCommand(Command):
    local = True


class Group(_Declared, click.Group):
    command_class = Command


def command(
    *examples: str, name: str | None = None, local: bool = False, **settings: Any
) -> Callable[[Action], click.Command]:
    """Declare a command. Parsing it must depend on its arguments alone, as results are cached.

    A `local` one runs in the caller's process: it changes settings, acts on the caller's
    surroundings or writes to a path that the caller chose.
    """
    cls = LocalCommand if local else Command
    return click.command(name, cls=cls, epilog="\n".join(examples), **settings)


def group(*examples: str, name: str | None = None, **settings: Any) -> Callable[[Action], Group]:
    """Declare a command that has subcommands, which are given to it with `add_command`.

    With `invoke_without_command`, its own function answers when no subcommand is named.
    """
    return click.group(name, cls=Group, epilog="\n".join(examples), **settings)


docs_option = click.option(
    "--docs", metavar="DIR", help="The journal's folder, if not the one for this directory."
)
format_option = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    callback=lambda _context, _parameter, value: value == "json",
    help="How to print the answer.",
)
