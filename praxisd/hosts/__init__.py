"""The agent hosts: what each sends, what it delivers, and how it is set up."""

from praxisd.hosts.claude import CLAUDE
from praxisd.hosts.codebuddy import CODEBUDDY
from praxisd.hosts.codex import CODEX
from praxisd.hosts.cursor import CURSOR
from praxisd.hosts.dsh import DSH
from praxisd.hosts.gemini import GEMINI
from praxisd.hosts.host import Event, Host

HOSTS: dict[str, Host] = {
    host.name: host for host in (CLAUDE, CODEX, CURSOR, CODEBUDDY, GEMINI, DSH)
}


def sender(event: Event, named: Host) -> Host:
    """Cursor also runs the hooks that were written for Claude Code."""
    return CURSOR if event.cursor_version else named
