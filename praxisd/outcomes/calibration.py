"""Whether a document's limits suit the way that it is used, and how work went meanwhile."""

from collections.abc import Sequence
from math import ceil, sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

from praxisd.journal.roles import Document, RoleName
from praxisd.outcomes.outcome import Outcome
from praxisd.outcomes.rates import FEWEST, in_words, rate_of
from praxisd.outcomes.stays import Occupancy, Stay
from praxisd.text import counted

WINDOW_SECONDS = 180 * 24 * 3600
FEWEST_SAMPLES = 10
_AMPLE_SAMPLES = 30
_AMPLE_SECONDS = 14 * 24 * 3600
# Every count is tried as the dividing line, so the usual 1.64 would find harm by chance.
_CLEAR_Z = 2.5
_MOST_GROWTH = 1.5

Action = Literal["raise", "lower", "keep", "unsure"]


class Bounds(Struct, frozen=True):
    soft: int
    hard: int


class Advice(Struct, frozen=True):
    path: str
    role: RoleName
    action: Action  # "unsure" if there is too little history
    current: Bounds
    recommended: Bounds
    confidence: Literal["low", "medium", "high"] | None
    reason: str
    evidence: list[str]
    samples: int
    outcomes: int


class _Split(NamedTuple):
    """Outcomes on either side of a count of live entries."""

    z: float  # how much better it went below, in standard errors
    line: int
    below: list[Outcome]
    above: list[Outcome]


def advise(
    document: Document, stays: Sequence[Stay], moments: Sequence[float], outcomes: Sequence[Outcome]
) -> Advice:
    """`moments` are the times at which the journal was in use, oldest first."""
    now = Bounds(document.limits.soft, document.limits.hard)
    soft, hard = now.soft or now.hard, now.hard or now.soft
    occupancy = Occupancy(stays, document.path)
    known_since = occupancy.arrivals[0] if occupancy.arrivals else float("inf")
    times = [time for time in moments if time >= known_since]
    counts = sorted(map(occupancy.at, times))
    matched = [
        (occupancy.at(o.time), o)
        for o in outcomes
        if o.time >= known_since and o.result != "unknown"
    ]
    evidence: list[str] = []

    def answer(action: Action, reason: str, new_soft: int = 0, new_hard: int = 0) -> Advice:
        # A limit that is turned off stays off.
        new = Bounds(now.soft and (new_soft or soft), now.hard and (new_hard or hard))
        return Advice(
            document.path,
            document.role,
            "keep" if new == now and action != "unsure" else action,
            now,
            new,
            None if action == "unsure" else _confidence(times, len(matched)),
            reason,
            evidence,
            len(counts),
            len(matched),
        )

    if not occupancy.arrivals:
        return answer("unsure", "too little history: it has held no entry yet")
    if len(counts) < FEWEST_SAMPLES:
        reason = f"too little history: {len(counts)} of the {FEWEST_SAMPLES} sessions needed"
        return answer("unsure", reason)

    at_soft, at_hard = (sum(n >= limit for n in counts) / len(counts) for limit in (soft, hard))
    left = sum(
        s.path == document.path and s.end is not None and s.end > max(s.start, times[0])
        for s in stays
    )
    evidence += [
        f"{counted(len(counts), 'session')}: {counts[0]} to {counts[-1]} live entries, at the soft "
        f"limit in {at_soft:.0%} and at the hard limit in {at_hard:.0%}",
        f"{counted(left, 'entry', 'entries')} left it meanwhile",
    ]
    splits = (_split(matched, count) for count in sorted({count for count, _ in matched}))
    worst = max(splits, key=lambda split: split.z, default=None)
    harmful = worst if worst and worst.z >= _CLEAR_Z else None
    shown = harmful or _split(matched, soft)
    for side, some in (("fewer than", shown.below), ("at least", shown.above)):
        if some:
            evidence.append(f"with {side} {shown.line} entries, {in_words(rate_of(some))}")

    if harmful:
        safe = max(count for count, _ in matched if count < harmful.line)
        new_hard = min(hard, max(harmful.line, 2))
        new_soft = max(1, min(soft, (safe + harmful.line + 1) // 2, new_hard - 1))
        reason = f"work went clearly worse with {harmful.line} or more live entries"
        return answer("lower", reason, new_soft, new_hard)
    if at_hard > 0.25 or at_soft > 0.5:
        pressed = rate_of(shown.above)
        judged = pressed.stated >= FEWEST
        if judged and ((pressed.rate or 0) < 0.5 or shown.z > 1):
            return answer("keep", "it is often full, and work does not go well then")
        if not left and not (judged and (pressed.rate or 0) >= 0.75):
            return answer("keep", "it is full because nothing leaves; more room would hide that")
        usual, busy = (counts[int(share * (len(counts) - 1))] for share in (0.75, 0.95))
        new_soft = min(max(soft, usual + 1), ceil(soft * _MOST_GROWTH))
        new_hard = min(max(hard, busy + 2, new_soft + 1), ceil(hard * _MOST_GROWTH))
        return answer("raise", "it is often full, with no sign of harm", new_soft, new_hard)
    ample = len(counts) >= _AMPLE_SAMPLES and times[-1] - times[0] >= _AMPLE_SECONDS
    if ample and counts[-1] and (roomy := counts[-1] * 2 + 1) < soft:
        reason = "it stays so far below its limits that a pile-up would go unnoticed"
        return answer("lower", reason, roomy, ceil(hard * roomy / soft))
    return answer("keep", "the limits fit how it is used")


def _split(matched: list[tuple[int, Outcome]], count: int) -> _Split:
    below, above = [o for n, o in matched if n < count], [o for n, o in matched if n >= count]
    z = 0.0
    if min(len(below), len(above)) >= FEWEST:
        low, high = rate_of(below), rate_of(above)
        pooled = (low.successes + high.successes) / len(matched)
        error = sqrt(pooled * (1 - pooled) * (1 / len(below) + 1 / len(above)))
        z = ((low.rate or 0) - (high.rate or 0)) / error if error else 0.0
    return _Split(z, count, below, above)


def _confidence(times: Sequence[float], outcomes: int) -> Literal["low", "medium", "high"]:
    if len(times) >= _AMPLE_SAMPLES and outcomes >= 20:
        return "high"
    return "medium" if len(times) >= _AMPLE_SAMPLES or outcomes >= 10 else "low"
