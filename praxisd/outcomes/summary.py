"""The operational self-model: what goes well, what does not, and how sure that is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean, median
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

from praxisd.outcomes.outcome import RESULTS, Cost, Outcome, Result, total
from praxisd.outcomes.rates import FEWEST, Rate, Weakness, grouped, rate_of, setbacks, weaknesses
from praxisd.text import counted

Verdict: TypeAlias = Literal["overconfident", "underconfident", "in line", "too few to judge"]

_FAILURES_SHOWN = 5
_BAND_EDGES = (0.5, 0.7, 0.9)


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
        failures=setbacks(outcomes)[:_FAILURES_SHOWN],
        confidence=_confidence(outcomes),
        weak=weaknesses(outcomes, now),
        unstated_sessions=len(unstated),
        unstated_cost=total(unstated),
    )


def _groups(outcomes: Sequence[Outcome], key: Callable[[Outcome], str]) -> list[Group]:
    groups = []
    for name, members in grouped(outcomes, key).items():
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
    if whole.success.stated < FEWEST:
        return "too few to judge"
    if whole.expected > (whole.success.high or 0):
        return "overconfident"
    return "underconfident" if whole.expected < (whole.success.low or 0) else "in line"


def cost_in_words(cost: Cost) -> str:
    return f"{counted(cost.tokens, 'token')}, {counted(cost.tool_rounds, 'tool round')}"


def confidence_in_words(confidence: Confidence) -> str:
    success = confidence.success
    return (
        f"Confidence: {confidence.verdict} (expected {confidence.expected:.0%}, "
        f"achieved {success.rate:.0%}, in {counted(success.stated, 'task')})"
    )
