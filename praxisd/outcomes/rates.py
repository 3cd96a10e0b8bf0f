"""How often things succeed, how sure that is, and where it is clearly too seldom."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import sqrt

from msgspec import Struct

from praxisd.outcomes.outcome import Outcome

FEWEST = 5  # stated results, before anything is concluded from them
_Z = 1.96
RECENT_SECONDS = 90 * 24 * 3600
_RECENT_IN_A_DOMAIN = 20
_WEAK_BELOW = 0.65  # what even the top of its interval must stay under


class Rate(Struct, frozen=True):
    """Successes among stated results, with Wilson's 95% interval. None if none was stated."""

    successes: int
    stated: int
    rate: float | None
    low: float | None
    high: float | None


class Weakness(Struct, frozen=True):
    domain: str
    success: Rate
    lesson: str  # from its latest outcome that did not succeed


def rate_of(outcomes: Sequence[Outcome]) -> Rate:
    stated = sum(outcome.result != "unknown" for outcome in outcomes)
    successes = sum(outcome.result == "success" for outcome in outcomes)
    if not stated:
        return Rate(0, 0, None, None, None)
    centre = (successes + _Z**2 / 2) / (stated + _Z**2)
    margin = _Z * sqrt(successes * (stated - successes) / stated + _Z**2 / 4) / (stated + _Z**2)
    shares = (successes / stated, max(0.0, centre - margin), centre + margin)
    return Rate(successes, stated, *(round(share, 3) for share in shares))


def weaknesses(outcomes: Sequence[Outcome], now: float) -> list[Weakness]:
    """The domains whose recent record is too poor to be bad luck."""
    # A surprise may be a good one.
    judged = (o for o in outcomes if o.result not in ("unknown", "surprising"))
    recent = [outcome for outcome in judged if outcome.time > now - RECENT_SECONDS]
    found = []
    for domain, members in grouped(recent, lambda outcome: outcome.domain).items():
        latest = members[-_RECENT_IN_A_DOMAIN:]
        success = rate_of(latest)
        if domain and success.stated >= FEWEST and (success.high or 0) < _WEAK_BELOW:
            lesson = next((outcome.lesson for outcome in setbacks(latest) if outcome.lesson), "")
            found.append(Weakness(domain, success, lesson))
    return sorted(found, key=lambda weakness: weakness.success.high or 0)


def setbacks(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [o for o in reversed(outcomes) if o.result not in ("success", "unknown")]


def grouped(outcomes: Sequence[Outcome], key: Callable[[Outcome], str]) -> dict[str, list[Outcome]]:
    members = defaultdict(list)
    for outcome in outcomes:
        members[key(outcome)].append(outcome)
    return members


def in_words(success: Rate) -> str:
    if success.rate is None:
        return "no stated result"
    return (
        f"{success.successes:,} of {success.stated:,} succeeded "
        f"({success.successes / success.stated:.0%}, "
        f"likely {success.low:.0%}–{success.high:.0%})"
    )
