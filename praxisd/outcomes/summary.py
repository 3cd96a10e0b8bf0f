"""The operational self-model: what goes well, what does not, and how sure that is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, median
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

from praxisd.outcomes.outcome import RESULTS, Cost, Outcome, Result
from praxisd.outcomes.transcripts import total
from praxisd.text import counted

Verdict: TypeAlias = Literal["overconfident", "underconfident", "in line", "too few to judge"]

_Z = 1.96
_FAILURES_SHOWN = 5
_BAND_EDGES = (0.5, 0.7, 0.9)
_FEWEST = 5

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


class Group(Struct, frozen=True):
    name: str
    count: int
    success: Rate
    usual_cost: Cost | None  # medians


class Band(Struct, frozen=True):
    """The outcomes that were begun with about the same confidence."""

    expected: float
    success: Rate


class Confidence(Struct, frozen=True):
    expected: float
    success: Rate
    brier: float  # the mean squared error of the forecasts; a coin's is 0.25
    verdict: Verdict
    bands: list[Band]


class Weakness(Struct, frozen=True):
    domain: str
    success: Rate
    lesson: str  # from its latest outcome that did not succeed


class Summary(Struct, frozen=True):
    count: int
    results: dict[Result, int]
    success: Rate
    domains: list[Group]
    types: list[Group]
    cost: Cost
    failures: list[Outcome]  # the latest that were partial, failed or surprising; newest first
    confidence: Confidence | None
    weak: list[Weakness]  # the weakest first
    unstated_sessions: int  # that did work and recorded no outcome; their result is unknown
    unstated_cost: Cost


def summarise(outcomes: Sequence[Outcome], unstated: Sequence[Cost], now: float) -> Summary:
    """`outcomes` are oldest first. `unstated` are the costs of sessions that recorded none."""
    results = Counter(outcome.result for outcome in outcomes)
    return Summary(
        count=len(outcomes),
        results={result: results[result] for result in RESULTS},
        success=rate_of(outcomes),
        domains=_groups(outcomes, lambda outcome: outcome.domain),
        types=_groups(outcomes, lambda outcome: outcome.type),
        cost=total(outcome.cost for outcome in outcomes if outcome.cost),
        failures=_setbacks(outcomes)[:_FAILURES_SHOWN],
        confidence=_confidence(outcomes),
        weak=weaknesses(outcomes, now),
        unstated_sessions=len(unstated),
        unstated_cost=total(unstated),
    )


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
    recent = [o for o in outcomes if o.result != "unknown" and o.time > now - RECENT_SECONDS]
    found = []
    for domain, members in _by(recent, lambda outcome: outcome.domain).items():
        latest = members[-_RECENT_IN_A_DOMAIN:]
        success = rate_of(latest)
        if domain and success.stated >= _FEWEST and (success.high or 0) < _WEAK_BELOW:
            lesson = next((outcome.lesson for outcome in _setbacks(latest) if outcome.lesson), "")
            found.append(Weakness(domain, success, lesson))
    return sorted(found, key=lambda weakness: weakness.success.high or 0)


def _setbacks(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [o for o in reversed(outcomes) if o.result not in ("success", "unknown")]


def _by(outcomes: Sequence[Outcome], key: Callable[[Outcome], str]) -> dict[str, list[Outcome]]:
    members = defaultdict(list)
    for outcome in outcomes:
        members[key(outcome)].append(outcome)
    return members


def _groups(outcomes: Sequence[Outcome], key: Callable[[Outcome], str]) -> list[Group]:
    groups = []
    for name, members in _by(outcomes, key).items():
        costs = [astuple(outcome.cost) for outcome in members if outcome.cost]
        usual = Cost(*(round(median(column)) for column in zip(*costs, strict=True)))
        groups.append(Group(name, len(members), rate_of(members), usual if costs else None))
    return sorted(groups, key=lambda group: (-group.count, group.name))


def _confidence(outcomes: Sequence[Outcome]) -> Confidence | None:
    pairs = [
        (o.confidence, o) for o in outcomes if o.confidence is not None and o.result != "unknown"
    ]
    if not pairs:
        return None

    def band(members: list[tuple[float, Outcome]]) -> Band:
        return Band(round(fmean(p for p, _ in members), 3), rate_of([o for _, o in members]))

    by_band = defaultdict(list)
    for pair in sorted(pairs, key=lambda pair: pair[0]):
        by_band[sum(pair[0] >= edge for edge in _BAND_EDGES)].append(pair)
    whole = band(pairs)
    return Confidence(
        whole.expected,
        whole.success,
        round(fmean((p - (o.result == "success")) ** 2 for p, o in pairs), 3),
        _verdict(whole),
        list(map(band, by_band.values())),
    )


def _verdict(whole: Band) -> Verdict:
    if whole.success.stated < _FEWEST:
        return "too few to judge"
    if whole.expected > (whole.success.high or 0):
        return "overconfident"
    return "underconfident" if whole.expected < (whole.success.low or 0) else "in line"


def in_words(success: Rate) -> str:
    if success.rate is None:
        return "no stated result"
    return (
        f"{success.successes:,} of {success.stated:,} succeeded "
        f"({success.rate:.0%}, likely {success.low:.0%}–{success.high:.0%})"
    )


def cost_in_words(cost: Cost) -> str:
    return f"{counted(cost.tokens, 'token')}, {counted(cost.tool_rounds, 'tool round')}"


def confidence_in_words(confidence: Confidence) -> str:
    success = confidence.success
    return (
        f"Confidence: {confidence.verdict} (expected {confidence.expected:.0%}, "
        f"achieved {success.rate:.0%}, in {counted(success.stated, 'task')})"
    )
