"""One run of a command: who asked, from where, and the way back to them."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Protocol

import click
from msgspec import json

from praxisctl import SESSION_VARIABLES
from praxisd.clock import Now, zone_named
from praxisd.core import sessions
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.text import one_line


class Channel(Protocol):
    """The caller's standard streams, here or at the other end of the socket."""

    def write(self, descriptor: int, data: bytes) -> None: ...

    def read(self) -> bytes:
        """The next piece of standard input; empty at its end."""

    def confirm(self) -> bool:
        """Whether the caller has printed all that was written so far."""


class RunHere(Exception):
    """Raised before any output by a command that only the caller's own process may carry out."""


class Call:
    def __init__(
        self, core: Core, channel: Channel, cwd: str, env: Mapping[str, str], columns: int
    ) -> None:
        self.core = core
        self.channel = channel
        self.cwd = cwd
        self.env = env
        self.columns = columns  # zero if the output is not a terminal
        self.now = Now(core.clock(), zone_named(env.get("TZ")))

    def say(self, *lines: str) -> None:
        self.channel.write(1, _encoded(lines))

    def complain(self, *lines: str) -> None:
        self.channel.write(2, _encoded(lines))

    def say_json(self, value: object) -> None:
        data = json.encode(value)
        self.channel.write(1, (json.format(data) if self.columns else data) + b"\n")

    @cached_property
    def _coloured(self) -> bool:
        wanted = self.env.get("FORCE_COLOR") or (self.columns and self.env.get("TERM") != "dumb")
        return bool(wanted) and not self.env.get("NO_COLOR")

    def paint(self, text: str, colour: str | None = None, *, bold: bool = False) -> str:
        if not self._coloured:
            return text
        return (
            click.style(text, dim=True)
            if colour == "dim"
            else click.style(text, colour, bold=bold or None)
        )

    @property
    def session_id(self) -> str | None:
        """The conversation that the caller is an agent of, if its host says."""
        return next(filter(None, map(self.env.get, SESSION_VARIABLES)), None)

    def shown(self, path: Path | str) -> str:
        return one_line(self.core.places.abbreviate(path), 400)

    def path(self, given: str) -> Path:
        """An argument as an absolute path, with symlinks resolved in all but its last part."""
        path = self.core.places.expand(given) if given[:1] == "~" else Path(self.cwd, given)
        return Path(os.path.realpath(path.parent), path.name)

    def root(self, docs: str | None) -> Path:
        return self.core.registry.select(docs, self.cwd, self.env)

    def journal(self, docs: str | None) -> JournalState:
        """The journal that the caller means, as it is now."""
        sessions.end_idle(self.core, self.now)
        return self.core.refresh(self.root(docs), self.now)


def _encoded(lines: tuple[str, ...]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="replace")
