"""What is worth telling an agent or its owner, and in which order."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from praxisd.journal.source import digest


class Rank(IntEnum):
    """Worst first. When a pulse is too long, the last are left out."""

    RECOVERY = 5  # a few short lines that say where the agent is
    LOSS = 10
    BROKEN = 20
    PROJECT = 30
    OVER_LIMIT = 40
    DUE = 50
    FROZEN = 60
    QUALITY = 70
    PROJECT_DETAIL = 75
    STALE = 80
    NEAR_LIMIT = 90
    NOTICE = 100
    CLOSING = 1000  # comes last, yet is never left out


class Finding(NamedTuple):
    rank: Rank
    key: str  # the same for as long as this is the same piece of news
    text: str  # one line: the fact, where it is, and what deals with it
    once: bool = False  # heard by one session only, and never again under this key
    label: str = ""  # neighbours with one label share a line, as a list after it
    corrects: str = ""  # news only to a context that was told this other key


class Alert(NamedTuple):
    """Something that the owner should know, for as long as it is true."""

    type: str
    key: str  # an event fires when a key appears
    message: str
    source: str  # the journal's or the project's folder


class Listener(NamedTuple):
    """The context that a hook speaks into."""

    host: str
    session: str
    directory: str
    agent: str = ""  # a subagent's id
    transcript: str = ""
    event: str = ""  # the host's name for it
    source: str = ""  # why the session starts


class Briefing:
    """One subject's part of a pulse."""

    def __init__(self, overview: Iterable[str] = (), findings: Iterable[Finding] = ()) -> None:
        self.overview = list(overview)  # shown only in a context's first pulse
        self.findings = sorted(findings, key=lambda finding: finding.rank)
        self.digest = digest("\0".join(finding.key for finding in self.findings).encode())
