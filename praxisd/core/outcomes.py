"""Recording outcomes, and charging each with what its session used."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.outcomes.outcome import Charges, Outcome, checked
from praxisd.outcomes.rates import RECENT_SECONDS, Weakness, weaknesses
from praxisd.store.outcomes import OutcomeStore
from praxisd.store.sessions import Session

# Summaries and transcripts are imported where they are used, since no hook needs them.
if TYPE_CHECKING:
    from praxisd.outcomes.summary import Summary

_EVER = float("-inf")
_HOUR = 3600
_REMEMBERED = 32


def record(core: Core, root: Path, outcome: Outcome) -> Outcome:
    """Unless it has a cost, it takes what its session has used since the one before it."""
    outcome = checked(outcome)
    session = core.sessions.get(outcome.session) if outcome.cost is None else None
    charges = _charges(core, session) if session else None
    return core.part(Book).store.add(str(root), outcome, charges)


def session_in(core: Core, root: Path, directory: str) -> str:
    """For a host that gives its agent no session id: the only session open in its directory."""
    candidates = [
        session.id
        for session in core.sessions.open(str(root))
        if session.transcript and Path(directory).is_relative_to(session.directory)
    ]
    return candidates[0] if len(candidates) == 1 else ""


def recorded(core: Core, root: Path, now: Now, since: float = _EVER) -> list[Outcome]:
    """Oldest first."""
    book = core.part(Book)
    book.settle(now.time)
    return book.store.load(str(root), since)


def summary(core: Core, root: Path, now: Now) -> "Summary":
    book = core.part(Book)
    book.settle(now.time)
    return book.summary(root, now)


class Book:
    """One for each core. What it works out stands until the outcomes change, or for an hour."""

    def __init__(self, core: Core) -> None:
        self.store = OutcomeStore(core.database)
        self._core = core
        self._settled_to = _EVER
        self._weak = lru_cache(_REMEMBERED)(self._find_weak)
        self._summary = lru_cache(_REMEMBERED)(self._summarise)

    def settle(self, until: float) -> None:
        """Count the transcripts of the sessions that have ended."""
        # With a margin, since an end is dated when its hook begins and stored a little later.
        for session in self.store.unsettled(self._settled_to - 60, until):
            self.store.settle(session, _charges(self._core, session))
        self._settled_to = until

    def weak(self, root: Path, now: Now) -> list[Weakness]:
        """This reads no transcript, so a hook may ask."""
        return self._weak(str(root), self.store.revision(str(root)), now.time // _HOUR)

    def summary(self, root: Path, now: Now) -> "Summary":
        return self._summary(str(root), self.store.revision(str(root)), now.time // _HOUR)

    def _find_weak(self, root: str, _revision: int, hour: float) -> list[Weakness]:
        return weaknesses(self.store.load(root, hour * _HOUR - RECENT_SECONDS), hour * _HOUR)

    def _summarise(self, root: str, _revision: int, hour: float) -> "Summary":
        from praxisd.outcomes.summary import summarise

        return summarise(self.store.load(root), self.store.unstated(root), hour * _HOUR)


def _charges(core: Core, session: Session) -> Charges | None:
    from praxisd.outcomes.transcripts import READERS, charges_in

    if not (core.settings.signals.transcripts and session.transcript and session.host in READERS):
        return None
    try:
        return charges_in(Path(session.transcript), session.host, session.id) or None
    except (OSError, ValueError):
        return None
