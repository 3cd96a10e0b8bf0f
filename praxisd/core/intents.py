"""What intents add to a pulse and to the owner's notifications."""

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.findings import Alert, Briefing
from praxisd.core.state import JournalState


def brief(core: Core, state: JournalState, now: Now, docs: str) -> Briefing:
    return Briefing()


def alerts(core: Core, state: JournalState, now: Now) -> list[Alert]:
    return []
