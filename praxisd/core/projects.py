"""What projects add to a pulse and to the owner's notifications."""

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.findings import Alert, Briefing, Listener


def brief(core: Core, listener: Listener, now: Now) -> Briefing:
    return Briefing()


def alerts(core: Core, now: Now) -> list[Alert]:
    return []


def watched_files(core: Core) -> list[str]:
    """An edit to one of these may change the alerts."""
    return []
